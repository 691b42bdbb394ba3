// The explorer's words and numbers: the sentence, the matrix and the rates.

import { amount, fill, money, percent, rate } from "./format.js";

/** @typedef {import("./explorer_model.js").Model} Model */

export const NO_THRESHOLD = "none";
const CELLS = /** @type {const} */ (["tp", "fn", "fp", "tn"]);

/** @param {HTMLElement} root @param {string} name @returns {HTMLElement} */
export const part = (root, name) => root.querySelector(`[data-part="${name}"]`);

/** @param {HTMLElement} root @param {Model} model @param {any} given */
export function showReadout(root, model, given) {
  const data =
    given.hasUnit || model.hasCosts() ? given : { ...given, text: { ...given.text, ...given.textWithoutCosts } };
  part(root, "sentence").textContent = joined(data, sentence(model, data), data.part && fill(data.text.on_part, data));
  showAdvice(root, model, data);
  showMatrix(root, model, data);
  const rates = model.rates(model.state.index);
  for (const element of root.querySelectorAll("[data-rate]")) {
    const key = element.dataset.rate;
    element.textContent = key === "cost_per_row" ? money(model.cost(model.state.index), data.money) : rate(rates[key]);
    if (Number.isNaN(rates[key])) element.appendChild(document.createElement("small")).textContent = data.reasons[key];
  }
}

/** @param {any} data @param {...(string | false)} sentences @returns {string} */
const joined = ({ text }, ...sentences) => sentences.filter(Boolean).join(text.gap);

/** @param {string} shown @param {any} data @returns {string} */
export const thresholdWords = (shown, { text }) => (shown === NO_THRESHOLD ? text.flag_nothing : shown);

/** @param {Model} model @param {any} data @returns {string} */
function sentence(model, { text, label, hasScores }) {
  const { index, threshold } = model.state;
  const shares = model.shares(index);
  // Rare events need a larger crowd for the false alarms to be a whole number.
  const crowd = [1e3, 1e4, 1e5].find((size) => !shares.fp || shares.fp * size >= 1) ?? 1e6;
  const values = {
    threshold,
    label,
    recall: percent(model.rates(index).recall),
    alarms: amount(shares.fp * crowd, 2),
    crowd: amount(crowd),
  };
  if (!model.points.positives) return fill(text.sentence_no_positives, values);
  if (!hasScores) return fill(text.sentence_decisions, values);
  return fill(shares.tp + shares.fp ? text.sentence : text.sentence_nothing, values);
}

/** @param {HTMLElement} root @param {Model} model @param {any} data */
function showAdvice(root, model, data) {
  const { text, volume, scope, money: pattern, hasScores, hasLimits, choosingPart } = data;
  const { index, prevalence } = model.state;
  const best = model.cheapest();
  const cost = model.cost(index) * volume;
  const saving = cost - model.cost(best) * volume;
  const isAllowed = model.points.allowed[index];
  const isSame = choosingPart === null ? Math.abs(saving) <= 1e-12 * Math.abs(cost) : index === best;
  const isCheapest = best === undefined || (isSame && isAllowed);
  const values = {
    scope,
    cost: money(cost, pattern),
    saving: money(Math.abs(saving), pattern),
    threshold: thresholdWords(model.points.shown[best], data),
    where: (hasLimits ? text.within_limits : "") + (choosingPart === null ? "" : fill(text.on_choosing_rows, data)),
  };
  const key =
    best === undefined ? "none_allowed" : isCheapest ? "is_cheapest" : saving >= 0 ? "could_save" : "costs_more";
  part(root, "advice").textContent = joined(
    data,
    fill(text.costs, values),
    hasScores && !isAllowed && best !== undefined && text.breaks_limits,
    hasScores && fill(text[key], values),
    hasLimits && prevalence !== data.state.prevalence && text.limits_as_set,
    data.text.invitation,
  );
  // Not `disabled`, which would take the keyboard's focus away.
  part(root, "cheapest")?.setAttribute("aria-disabled", String(Boolean(isCheapest)));
}

/** @param {HTMLElement} root @param {Model} model @param {any} data */
function showMatrix(root, model, { text, volume, money: pattern }) {
  const { index, costs, prevalence } = model.state;
  const [counts, shares] = [model.counts(index), model.shares(index)];
  const most = Math.max(...CELLS.map((cell) => shares[cell] * costs[cell]));
  for (const cell of CELLS) {
    const element = root.querySelector(`[data-cell="${cell}"]`);
    const cost = shares[cell] * costs[cell];
    showCount(element.querySelector(".cl-cell-count"), counts[cell]);
    const costLine = fill(text.cell_cost, { cost: money(cost * volume, pattern) });
    element.querySelector(".cl-cell-detail").textContent = `${percent(shares[cell])}\n${costLine}`;
    element.style.setProperty("--cl-heat", String(most > 0 ? Math.max(cost, 0) / most : 0));
    element.classList.toggle("cl-costliest", most > 0 && cost === most);
  }
  const note = prevalence === null ? "" : fill(text.reweighted, { prevalence: percent(prevalence) });
  part(root, "matrix-note").textContent = note;
  part(root, "own-prevalence")?.toggleAttribute("hidden", prevalence === null);
}

/** The commas are the style sheet's, so that a copied count is a plain number. @param {Element} element @param {number} count */
function showCount(element, count) {
  const groups = String(Number(count.toPrecision(Number.isInteger(count) ? 17 : 10))).split(
    /(?<!\.\d*)(?=(?:\d{3})+(?:\.|$))/,
  );
  element.replaceChildren(
    ...groups.map((digits) => Object.assign(document.createElement("span"), { textContent: digits })),
  );
}
