// The explorer's words and numbers: the sentence, the matrix and the rates.

import { amount, fill, money, percent, rate, typeable } from "../shared/format.js";
import { NO_THRESHOLD } from "./places.js";

/** @typedef {import("./model.js").Model} Model */

const CELLS = /** @type {const} */ (["tp", "fn", "fp", "tn"]);

/** @param {HTMLElement} root @param {string} name @returns {HTMLElement} */
export const part = (root, name) => root.querySelector(`[data-part="${name}"]`);

/** Even the same text, written again, has the page laid out again. @param {Element} element @param {string} text */
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {HTMLElement} root @param {Model} model @param {any} given */
export function showReadout(root, model, given) {
  const data =
    given.hasUnit || model.hasCosts() ? given : { ...given, text: { ...given.text, ...given.textWithoutCosts } };
  const onPart = data.part && fill(data.text.on_part, data);
  write(part(root, "sentence"), joined(data, sentence(model, data), amountCaught(model, data), onPart));
  showChanges(root, model, data);
  showAdvice(root, model, data);
  showMatrix(root, model, data);
  const rates = model.rates(...model.ends);
  for (const element of root.querySelectorAll("[data-rate]")) {
    const key = element.dataset.rate;
    write(element, key === "cost_per_row" ? money(model.cost(...model.ends), data.money) : rate(rates[key]));
    if (Number.isNaN(rates[key])) element.appendChild(document.createElement("small")).textContent = data.reasons[key];
  }
}

/** @param {any} data @param {...(string | false)} sentences @returns {string} */
const joined = ({ text }, ...sentences) => sentences.filter(Boolean).join(text.gap);

/** @param {string} shown @param {any} data @returns {string} */
export const thresholdWords = (shown, { text }) => (shown === NO_THRESHOLD ? text.flag_nothing : shown);

/** @param {Model} model @param {any} data @returns {string} */
function sentence(model, data) {
  const [{ text, label, hasScores }, { threshold, low }, { ends }] = [data, model.state, model];
  const shares = model.shares(...ends);
  // Rare events need a larger crowd for the false alarms to be a whole number.
  const crowd = [1e3, 1e4, 1e5].find((size) => !shares.fp || shares.fp * size >= 1) ?? 1e6;
  const values = {
    threshold,
    label,
    recall: percent(model.rates(...ends).recall),
    alarms: amount(shares.fp * crowd, 2),
    crowd: amount(crowd),
    reviewed: percent(model.flagged(ends[1]) - model.flagged(ends[0])),
  };
  if (!model.points.positives) return fill(text.sentence_no_positives, values);
  if (!hasScores) return fill(text.sentence_decisions, values);
  if (low) return fill(text.sentence_band, values);
  return fill(shares.tp + shares.fp ? text.sentence : text.sentence_nothing, values);
}

/** @param {Model} model @param {any} data @returns {string | false} */
function amountCaught(model, { text, columns }) {
  const share = model.amountCaught(model.ends[1]);
  return share > 0 && fill(text.amount_caught, { share: percent(share), column: columns.fn });
}

/** In a report, so that a printed page never passes a reader's figures off as the author's. */
function showChanges(/** @type {HTMLElement} */ root, /** @type {Model} */ model, /** @type {any} */ data) {
  const notice = part(root, "changed");
  if (!notice) return;
  /** @param {import("./model.js").State} state @returns {Record<string, string>} */
  const words = ({ threshold, low, costs, prevalence }) => ({
    threshold: thresholdWords(threshold, data),
    low: thresholdWords(low?.threshold, data),
    ...Object.fromEntries(CELLS.map((cell) => [cell, typeable(costs[cell])])),
    prevalence: typeable(
      100 *
        (prevalence ??
          Number((model.points.positives / (model.points.positives + model.points.negatives)).toPrecision(3))),
    ),
  });
  const [before, now] = [words(data.state), words(model.state)];
  const changes = Object.keys(now)
    .filter((key) => now[key] !== before[key])
    .map((key) => fill(data.text.change, { name: data.names[key], now: now[key], before: before[key] }));
  notice.hidden = !changes.length;
  notice.textContent = fill(data.text.changed, { changes: changes.join(data.text.list_gap) });
}

/** Whether the points here are sure to hold the cheapest rule. @param {Model} model @param {any} data */
function holdsTheCheapest({ isPlain, points, state }, data) {
  const terms = (/** @type {any} */ own) => JSON.stringify([own.costs, own.prevalence]);
  const isHullEnough = isPlain || !(state.low || state.costs.tp || state.costs.tn);
  return isHullEnough || (points.complete && data.choosingPart === null) || terms(state) === terms(data.state);
}

/** @param {HTMLElement} root @param {Model} model @param {any} data */
function showAdvice(root, model, data) {
  const { text, volume, scope, money: pattern, hasScores, hasLimits, choosingPart } = data;
  const [{ ends, best, points }, { prevalence, low }] = [model, model.state];
  const cost = model.cost(...ends) * volume;
  const saving = cost - model.cost(best[0], best[1]) * volume;
  const isWithin = points.allowed[ends[0]] && (points.allowedLow?.[ends[1]] ?? true);
  const isBest = String(ends) === String(best);
  const isTooMany = !model.isWithinCapacity(...ends);
  const isSame = choosingPart === null ? Math.abs(saving) <= 1e-12 * Math.abs(cost) && !isTooMany : isBest;
  const isCheapest = !best.length || (isSame && isWithin);
  const values = {
    scope,
    cost: money(cost, pattern),
    saving: money(Math.abs(saving), pattern),
    threshold: thresholdWords(points.shown[best[0]], data),
    where: (hasLimits ? text.within_limits : "") + (choosingPart === null ? "" : fill(text.on_choosing_rows, data)),
  };
  const verdict = isCheapest ? "is_cheapest" : saving >= 0 ? "could_save" : "costs_more";
  const key = best.length ? (low ? `band_${verdict}` : verdict) : "none_allowed";
  part(root, "advice").textContent = joined(
    data,
    fill(text.costs, values),
    hasScores && !isWithin && best.length > 0 && text.breaks_limits,
    isTooMany && text.over_capacity,
    hasScores && (!isCheapest || holdsTheCheapest(model, data)) && fill(text[key], values),
    hasLimits && prevalence !== data.state.prevalence && text.limits_as_set,
    data.text.invitation,
  );
  // Not `disabled`, which would take the keyboard's focus away.
  part(root, "cheapest")?.setAttribute("aria-disabled", String(Boolean(isCheapest)));
}

/** @param {HTMLElement} root @param {Model} model @param {any} data */
function showMatrix(root, model, { text, volume, money: pattern }) {
  const [{ review, prevalence }, [high, low]] = [model.state, model.ends];
  /** Each cell's count, share and cost. With a band, the four hold only what is decided without a review. */
  const at = (/** @type {number} */ index, /** @type {typeof CELLS[number]} */ cell) =>
    [model.counts(index), model.shares(index), model.charges(index)].map((each) => each[cell]);
  /** @type {Record<string, number[]>} */
  const cells = { tp: at(high, "tp"), fp: at(high, "fp"), fn: at(low, "fn"), tn: at(low, "tn") };
  const between = (/** @type {number[]} */ all, /** @type {number[]} */ own) => {
    const [count, share, cost] = all.map((each, index) => each - own[index]);
    return [count, share, cost + review.cost * share];
  };
  if (model.state.low) {
    cells.positives = between(at(low, "tp"), cells.tp);
    cells.negatives = between(at(high, "tn"), cells.tn);
  }
  const most = Math.max(...Object.values(cells).map((each) => each[2]));
  for (const [cell, [count, share, cost]] of Object.entries(cells)) {
    const element = root.querySelector(`[data-cell="${cell}"]`);
    showCount(element.querySelector(".cl-cell-count"), count);
    const costLine = fill(text.cell_cost, { cost: money(cost * volume, pattern) });
    write(element.querySelector(".cl-cell-detail"), `${percent(share)}\n${costLine}`);
    element.style.setProperty("--cl-heat", (most > 0 ? Math.max(cost, 0) / most : 0).toFixed(1));
    element.classList.toggle("cl-costliest", most > 0 && cost === most);
  }
  const note = prevalence === null ? "" : fill(text.reweighted, { prevalence: percent(prevalence) });
  write(part(root, "matrix-note"), note);
  part(root, "own-prevalence")?.toggleAttribute("hidden", prevalence === null);
}

/** The commas are the style sheet's, so that a copied count is a plain number. @param {Element} element @param {number} count */
function showCount(element, count) {
  const groups = String(Number(count.toPrecision(Number.isInteger(count) ? 17 : 10))).split(
    /(?<!\.\d*)(?=(?:\d{3})+(?:\.|$))/,
  );
  if (element.textContent === groups.join("")) return;
  element.replaceChildren(
    ...groups.map((digits) => Object.assign(document.createElement("span"), { textContent: digits })),
  );
}
