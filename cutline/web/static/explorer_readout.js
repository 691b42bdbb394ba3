// The explorer's words and numbers: the sentence, the matrix and the rates.

import { amount, fill, money, percent, rate } from "./format.js";

/** @typedef {import("./explorer_model.js").Model} Model */

const CELLS = /** @type {const} */ (["tp", "fn", "fp", "tn"]);

/** @param {HTMLElement} root @param {string} name @returns {HTMLElement} */
export const part = (root, name) => root.querySelector(`[data-part="${name}"]`);

/** @param {HTMLElement} root @param {Model} model @param {any} data */
export function showReadout(root, model, data) {
  part(root, "sentence").textContent = sentence(model, data);
  showAdvice(root, model, data);
  showMatrix(root, model, data);
  const rates = model.rates(model.state.index);
  for (const element of root.querySelectorAll("[data-rate]")) {
    const key = element.dataset.rate;
    element.textContent = key === "cost_per_row" ? money(model.cost(model.state.index), data.money) : rate(rates[key]);
    if (Number.isNaN(rates[key])) element.appendChild(document.createElement("small")).textContent = data.reasons[key];
  }
}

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
function showAdvice(root, model, { text, volume, scope, money: pattern, hasScores, hasLimits }) {
  const best = model.cheapest();
  const cost = model.cost(model.state.index) * volume;
  const saving = cost - model.cost(best) * volume;
  const isCheapest = saving <= 1e-12 * Math.abs(cost);
  const values = {
    scope,
    cost: money(cost, pattern),
    saving: money(saving, pattern),
    threshold: model.points.shown[best],
  };
  const key = isCheapest ? "is_cheapest" : best ? "could_save" : "could_save_by_nothing";
  const advice = fill(text[hasScores ? key : "costs"], values);
  part(root, "advice").textContent = hasScores && hasLimits ? fill(text.without_limits, { advice }) : advice;
  // Not `disabled`, which would take the keyboard's focus away.
  part(root, "cheapest")?.setAttribute("aria-disabled", String(isCheapest));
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
