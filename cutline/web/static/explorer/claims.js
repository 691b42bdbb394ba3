// What the explorer says about a rule, as text and numbers. `readout.js` puts it on the page.

import { amount, apportioned, fill, money, percent, rate, typeable } from "../shared/format.js";
import { CELLS } from "./model.js";
import { NO_THRESHOLD } from "./places.js";

/** @typedef {import("./model.js").Model} Model */
/** @typedef {import("./model.js").State} State */
/** @typedef {{count: number, share: number, cost: number}} Tally The cost is per row of all rows. */
/** @typedef {{count: number, detail: string, heat: number, isCostliest: boolean}} MatrixCell `heat` is from 0 to 1. */

/** Until costs are set, the words speak of mistakes. @param {Model} model @param {any} data @returns {any} */
export function withFittingWords(model, data) {
  if (data.hasUnit || model.hasCosts()) return data;
  return { ...data, text: { ...data.text, ...data.textWithoutCosts } };
}

/** @param {string} shown @param {any} data @returns {string} */
export function thresholdWords(shown, { text }) {
  return shown === NO_THRESHOLD ? text.flag_nothing : shown;
}

/** What the rule catches, and on which rows. @param {Model} model @param {any} data @returns {string} */
export function lead(model, data) {
  const { text, columns } = data;
  const sentences = [effect(model, data)];
  const caught = model.amountCaught(model.ends[1]);
  if (caught > 0) sentences.push(fill(text.amount_caught, { share: percent(caught), column: columns.fn }));
  if (data.part) sentences.push(fill(text.on_part, data));
  return sentences.join(text.gap);
}

/** @param {Model} model @param {any} data @returns {string} */
function effect(model, { text, label, hasScores }) {
  const shares = model.shares(...model.ends);
  // Rare events need a larger crowd for the false alarms to be a whole number.
  const crowd = [1e3, 1e4, 1e5].find((size) => !shares.fp || shares.fp * size >= 1) ?? 1e6;
  const values = {
    threshold: model.state.threshold,
    label,
    recall: percent(model.rates(...model.ends).recall),
    alarms: amount(shares.fp * crowd, 2),
    crowd: amount(crowd),
    reviewed: percent(model.reviewed(...model.ends)),
  };
  if (!model.points.positives) return fill(text.sentence_no_positives, values);
  if (!hasScores) return fill(text.sentence_decisions, values);
  if (model.state.low) return fill(text.sentence_band, values);
  return fill(shares.tp + shares.fp ? text.sentence : text.sentence_nothing, values);
}

/**
 * Each rate and the cost per row as they are written, with the reason where one is undefined.
 * @param {Model} model @param {any} data @returns {Record<string, {text: string, reason?: string}>}
 */
export function writtenRates(model, data) {
  /** @type {ReturnType<typeof writtenRates>} */
  const written = { cost_per_row: { text: money(model.cost(...model.ends), data.money) } };
  for (const [metric, value] of Object.entries(model.rates(...model.ends))) {
    written[metric] = { text: rate(value) };
    if (Number.isNaN(value)) written[metric].reason = data.reasons[metric];
  }
  return written;
}

/**
 * What a report's reader has changed, so that a printed page never passes their figures off as the author's.
 * @param {Model} model @param {any} data @returns {string} Empty if nothing.
 */
export function readersChanges(model, data) {
  const { positives, negatives } = model.points;
  const filePrevalence = Number((positives / (positives + negatives)).toPrecision(3));
  /** @param {State} state @returns {Record<string, string>} */
  const written = ({ threshold, low, costs, prevalence }) => ({
    threshold: thresholdWords(threshold, data),
    low: thresholdWords(low?.threshold, data),
    ...Object.fromEntries(CELLS.map((cell) => [cell, typeable(costs[cell])])),
    prevalence: typeable(100 * (prevalence ?? filePrevalence)),
  });
  const before = written(data.state);
  const now = written(model.state);
  const changes = Object.keys(now)
    .filter((key) => now[key] !== before[key])
    .map((key) => fill(data.text.change, { name: data.names[key], now: now[key], before: before[key] }));
  return changes.length ? fill(data.text.changed, { changes: changes.join(data.text.list_gap) }) : "";
}

/** Whether the points here are sure to hold the cheapest rule. @param {Model} model @param {any} data */
function holdsTheCheapest({ isPlain, points, state }, data) {
  if (isPlain || !(state.low || state.costs.tp || state.costs.tn)) return true; // the convex hull is enough
  if (points.complete && data.choosingPart === null) return true;
  const terms = (/** @type {State} */ { costs, prevalence }) => JSON.stringify([costs, prevalence]);
  return terms(state) === terms(data.state);
}

/** Until something is moved. @param {Model} model @param {any} data @returns {boolean} */
function showsTheRecommended({ state }, data) {
  const rule = (/** @type {State} */ { index, low, costs, prevalence }) =>
    JSON.stringify([index, low?.index, costs, prevalence]);
  return Boolean(data.isRecommended) && rule(state) === rule(data.state);
}

/**
 * What the rule costs, and how that compares with the cheapest within the limits. It describes, and never advises.
 * @param {Model} model @param {any} data @returns {{text: string, isCheapest: boolean}}
 */
export function comparison(model, data) {
  const { text, volume, hasScores, hasLimits, choosingPart } = data;
  const { ends, best, points, state } = model;
  const cost = model.cost(...ends) * volume;
  const difference = cost - model.cost(best[0], best[1]) * volume;
  const saving = Math.abs(difference) <= 1e-12 * Math.abs(cost) ? 0 : difference;
  const isWithinLimits = Boolean(points.allowed[ends[0]] && (points.allowedLow?.[ends[1]] ?? true));
  const isOverCapacity = !model.isWithinCapacity(...ends);
  // On rows that did not choose, an equal cost does not make a rule the chosen one.
  const isHeldOut = choosingPart !== null;
  const isAsGood = isHeldOut ? String(ends) === String(best) : saving === 0 && !isOverCapacity;
  const isCheapest = !best.length || (isAsGood && isWithinLimits);

  const rows = isHeldOut ? fill(text.on_choosing_rows, data) : text.on_these_rows;
  const where = hasLimits ? fill(text.within_limits, { rows }) : rows;
  const values = {
    scope: data.scope,
    cost: money(cost, data.money),
    saving: money(Math.abs(saving), data.money),
    threshold: thresholdWords(points.shown[best[0]], data),
    where,
  };
  const sentences = [fill(text.costs, values)];
  if (showsTheRecommended(model, data)) sentences.push(text.is_recommended);
  if (hasScores && !isWithinLimits && best.length) sentences.push(text.breaks_limits);
  if (isOverCapacity) sentences.push(text.over_capacity);
  if (hasScores && (!isCheapest || holdsTheCheapest(model, data))) {
    sentences.push(fill(text[verdictKey(model, isCheapest, saving)], values));
  }
  if (hasLimits && state.prevalence !== data.state.prevalence) sentences.push(text.limits_as_set);
  return { text: sentences.join(text.gap), isCheapest };
}

/** @param {Model} model @param {boolean} isCheapest @param {number} saving @returns {string} In the catalogue. */
function verdictKey(model, isCheapest, saving) {
  if (!model.best.length) return "none_allowed";
  if (isCheapest) return "is_cheapest";
  const prefix = model.state.low ? "band_" : "";
  if (saving === 0) return `${prefix}costs_same`;
  return saving > 0 ? `${prefix}costs_less` : `${prefix}costs_more`;
}

/**
 * With a band, the four cells hold only what is decided without a review, and `positives` and `negatives` the rest.
 * @param {Model} model @returns {Record<string, Tally>}
 */
function tallies(model) {
  const [high, low] = model.ends;
  /** @param {number} index @param {typeof CELLS[number]} cell @returns {Tally} */
  const tally = (index, cell) => ({
    count: model.counts(index)[cell],
    share: model.shares(index)[cell],
    cost: model.charges(index)[cell],
  });
  const cells = { tp: tally(high, "tp"), fp: tally(high, "fp"), fn: tally(low, "fn"), tn: tally(low, "tn") };
  if (!model.state.low) return cells;
  /** @param {Tally} all @param {Tally} automatic @returns {Tally} */
  const reviewed = (all, automatic) => {
    const share = all.share - automatic.share;
    const cost = all.cost - automatic.cost + model.state.review.cost * share;
    return { count: all.count - automatic.count, share, cost };
  };
  return {
    ...cells,
    positives: reviewed(tally(low, "tp"), cells.tp),
    negatives: reviewed(tally(high, "tn"), cells.tn),
  };
}

/** @param {Model} model @param {any} data @returns {{cells: Record<string, MatrixCell>, note: string}} */
export function matrix(model, data) {
  const tallied = Object.entries(tallies(model));
  const highestCost = Math.max(...tallied.map(([, tally]) => tally.cost));
  const costWords = data.hasVolume ? data.text.cell_cost_at_volume : data.text.cell_cost;
  /** @type {Record<string, MatrixCell>} */
  const cells = {};
  const counts = tallied.map(([, tally]) => tally.count);
  const shownCounts = data.isEstimated ? apportioned(counts) : counts;
  for (const [index, [cell, { share, cost }]] of tallied.entries()) {
    const costLine = fill(costWords, { cost: money(cost * data.volume, data.money), scope: data.scope });
    cells[cell] = {
      count: shownCounts[index],
      detail: `${percent(share)}\n${costLine}`,
      heat: cost > 0 ? cost / highestCost : 0,
      isCostliest: cost > 0 && cost === highestCost,
    };
  }
  return { cells, note: matrixNote(model, data) };
}

/** Says what the counts are of, where the rest of a cell is of something else. @param {Model} model @param {any} data */
function matrixNote({ state: { prevalence } }, { text, hasVolume, isEstimated }) {
  if (isEstimated && prevalence !== null) return fill(text.estimated_reweighted, { prevalence: percent(prevalence) });
  if (isEstimated) return text.estimated;
  if (prevalence !== null) return fill(text.reweighted, { prevalence: percent(prevalence) });
  return hasVolume ? text.counts_of_file : "";
}
