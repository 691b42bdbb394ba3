// Exercises on costs, cost lines and calibration.

import { Counts, meeting, normalizedCost, probabilityCost } from "../curve.js";
import { isoCostSlope } from "../lessons/costs.js";
import { costSteps, probabilityCostSteps } from "../lessons/parts.js";
import { filled, fraction, least, range, sum, tidy } from "../numbers.js";
import { ask, choose, countsTable, drawCosts, drawCounts, given, swapped } from "./parts.js";

/**
 * @typedef {import("./matrix.js").Exercises} Exercises
 * @typedef {import("./parts.js").Random} Random
 * @typedef {import("./parts.js").Translate} Translate
 * @typedef {import("../curve.js").Costs} Costs
 * @typedef {{fpr: number, tpr: number, fnr: number}} Point
 */

const NAMES = ["A", "B", "C"];
const named = (/** @type {Costs} */ costs) => ({ c01: costs.fn, c10: costs.fp });

/** @template T @param {T[]} items @param {(item: T) => number} size @returns {number} NaN if the least two tie. */
function indexOfLeast(items, size) {
  const best = least(items, size);
  return items.filter((item) => size(item) < size(best) + 0.002).length > 1 ? Number.NaN : items.indexOf(best);
}

/** ROC points above chance, each higher and further right than the last. @param {Random} random @param {number} count */
function drawPoints(random, count) {
  const [across, up] = [range(0.05, 0.45, 0.05), range(0.5, 0.95, 0.05)].map((all) => random.some(all, count).sort());
  return across.map((fpr, index) => ({ fpr, tpr: up[index], fnr: tidy(1 - up[index]) }));
}

/** @param {Point[]} points */
function pointsTable(points) {
  return given(
    ["", "FPR", "TPR"],
    points.map(({ fpr, tpr }, index) => [NAMES[index], fpr, tpr]),
  );
}

/** @param {string} name @param {Point} point @param {number} x P(+). @param {string} [written] */
function askHeight(name, point, x, written = String(x)) {
  const steps = ["FNR · P(+) + FPR · (1 − P(+))", `${point.fnr} × ${written} + ${point.fpr} × (1 − ${written})`];
  const slips = {
    ends_swapped: normalizedCost(point, 1 - x),
    tpr_for_fnr: normalizedCost({ ...point, fnr: point.tpr }, x),
  };
  return ask(name, normalizedCost(point, x), steps, slips);
}

/** @param {string} name @param {Counts} counts @param {Costs} costs */
function askCost(name, counts, costs) {
  const cost = counts.cost(costs);
  return ask(name, cost, costSteps(counts, costs), {
    costs_swapped: counts.cost(swapped(costs)),
    total_cost: cost * counts.total,
  });
}

/** Two matrices of which swapping the costs would pick the wrong one. @param {Counts[]} pair @param {Costs} costs */
function askCheaper(pair, costs) {
  const [cheaper, mistaken] = [costs, swapped(costs)].map((matrix) =>
    indexOfLeast(pair, (counts) => counts.cost(matrix)),
  );
  const choice = choose("cheaper", NAMES.slice(0, 2), cheaper, { costs_swapped: mistaken });
  return [askCost("cost_a", pair[0], costs), askCost("cost_b", pair[1], costs), choice];
}

/** @type {Exercises} */
export const costs = {
  cost(random, t) {
    const counts = drawCounts(random);
    const prices = drawCosts(random);
    const field = askCost("cost", counts, prices);
    field.slips.costs_ignored = 1 - counts.accuracy;
    return { values: named(prices), tables: [countsTable(counts, t)], fields: [field] };
  },

  cheaper(random, t) {
    const high = drawCounts(random);
    const prices = drawCosts(random);
    const caught = random.whole(1, high.fn);
    const alarms = random.whole(2, 20);
    const pair = [high, new Counts(high.tp + caught, high.fn - caught, high.fp + alarms, high.tn - alarms)];
    const rows = pair.map(({ tp, fn, fp, tn }, index) => [NAMES[index], tp, fn, fp, tn]);
    const tables = [given([t("metric.threshold.name"), "TP", "FN", "FP", "TN"], rows)];
    return { values: named(prices), tables, fields: askCheaper(pair, prices) };
  },

  slope(random) {
    const counts = drawCounts(random);
    const prices = drawCosts(random);
    const { value, steps } = isoCostSlope(counts, prices);
    const slips = {
      costs_swapped: isoCostSlope(counts, swapped(prices)).value,
      sizes_ignored: prices.fp / prices.fn,
      upside_down: 1 / value,
    };
    const values = { ...named(prices), positives: counts.positives, negatives: counts.negatives };
    return { values, fields: [ask("slope", value, steps, slips)] };
  },
};

/** @type {Exercises} */
export const costCurve = {
  line(random) {
    const [{ fpr, tpr, fnr }] = drawPoints(random, 1);
    const fields = [
      ask("left", fpr, ["FPR"], { ends_swapped: fnr }),
      ask("right", fnr, ["FNR", "1 − TPR", `1 − ${tpr}`], { ends_swapped: fpr, tpr_for_fnr: tpr }),
    ];
    return { values: { fpr, tpr }, fields, drawsLine: true };
  },

  conditions(random) {
    const [point] = drawPoints(random, 1);
    const prices = drawCosts(random);
    const tenths = random.whole(1, 4);
    const p = tenths / 10;
    const stakes = tenths * prices.fn;
    const x = probabilityCost(prices, p);
    const slips = {
      costs_swapped: probabilityCost(swapped(prices), p),
      costs_ignored: p,
      sizes_ignored: probabilityCost(prices, 0.5),
    };
    const fields = [
      ask("probability_cost", x, probabilityCostSteps(prices, p), slips),
      askHeight("height", point, x, fraction(stakes, stakes + (10 - tenths) * prices.fp)),
    ];
    return { values: { ...named(prices), p, fpr: point.fpr, tpr: point.tpr }, fields };
  },

  envelope(random) {
    const points = drawPoints(random, 3);
    const x = random.one([0.2, 0.3, 0.4, 0.6, 0.7, 0.8]);
    const [lowest, highest] = [1, -1].map((sign) => indexOfLeast(points, (point) => sign * normalizedCost(point, x)));
    const heights = points.map((point, index) => askHeight(`height_${NAMES[index].toLowerCase()}`, point, x));
    return {
      values: { x },
      tables: [pointsTable(points)],
      fields: [...heights, choose("lowest", NAMES, lowest, { upper_envelope: highest })],
    };
  },
};

/** @type {Exercises} */
export const crossing = {
  two_models(random) {
    const points = drawPoints(random, 2);
    const prices = drawCosts(random);
    const positives = 20 * random.whole(2, 5);
    const negatives = 200 - positives;
    const pair = points.map(({ fpr, tpr }) => {
      const tp = Math.round(tpr * positives);
      const fp = Math.round(fpr * negatives);
      return new Counts(tp, positives - tp, fp, negatives - fp);
    });
    return {
      values: { ...named(prices), positives, negatives },
      tables: [pointsTable(points)],
      fields: askCheaper(pair, prices),
    };
  },

  meeting(random) {
    const [a, b] = drawPoints(random, 2);
    const x = meeting(a, b);
    const alarms = tidy(b.fpr - a.fpr);
    const misses = tidy(a.fnr - b.fnr);
    const fields = [
      ask("meeting", x, ["ΔFPR / (ΔFPR + ΔTPR)", `${alarms} / (${alarms} + ${misses})`], { ends_swapped: 1 - x }),
      choose("right_of_it", NAMES.slice(0, 2), 1, { wrong_side: 0 }),
    ];
    if (random.whole(0, 1)) return { tables: [pointsTable([a, b])], fields };
    return {
      tables: [pointsTable([b, a])],
      fields: [fields[0], { ...fields[1], answer: 0, slips: { wrong_side: 1 } }],
    };
  },

  useful_range(random) {
    const [point] = drawPoints(random, 1);
    const { fpr, tpr, fnr } = point;
    const from = meeting({ fpr: 0, fnr: 1 }, point);
    const to = meeting(point, { fpr: 1, fnr: 0 });
    const fields = [
      ask("from", from, ["FPR / (FPR + TPR)", `${fpr} / (${fpr} + ${tpr})`], { ends_swapped: 1 - to }),
      ask("to", to, ["(1 − FPR) / (1 − FPR + FNR)", `(1 − ${fpr}) / (1 − ${fpr} + ${fnr})`], {
        ends_swapped: 1 - from,
      }),
    ];
    return { values: { fpr, tpr }, fields };
  },
};

/** @param {{score: number, cases: number, positives: number}[]} bins @param {Translate} t */
function binsTable(bins, t) {
  const header = [t("lesson.score"), t("exercise.cases"), t("exercise.positives")];
  return given(
    header,
    bins.map(({ score, cases, positives }) => [score, cases, positives]),
  );
}

/** @type {Exercises} */
export const calibration = {
  implied(random) {
    const prices = drawCosts(random);
    const { fn, fp } = prices;
    const slips = { costs_swapped: fn / (fn + fp), odds: fp / fn, costs_ignored: 0.5 };
    return {
      values: named(prices),
      fields: [ask("threshold", fp / (fn + fp), ["c10 / (c01 + c10)", `${fp} / (${fn} + ${fp})`], slips)],
    };
  },

  gaps(random, t) {
    const sizes = random.some([20, 30, 50], 3);
    const bins = [0.2, 0.5, 0.8].map((score, index) => {
      const cases = sizes[index];
      return { score, cases, positives: Math.round(score * cases) + random.one([-3, -2, 2, 3, 4]) };
    });
    const gaps = bins.map(({ score, cases, positives }) => positives / cases - score);
    const weighted = gaps.map((gap, index) => (gap * sizes[index]) / 100);
    const terms = bins.map(({ score, cases, positives }) => `${cases} × |${positives}/${cases} − ${score}|`);
    const slips = { gaps_cancel: Math.abs(sum(weighted)), unweighted: sum(gaps.map(Math.abs)) / 3 };
    const field = ask("calibration_error", sum(weighted.map(Math.abs)), [`(${terms.join(" + ")}) / 100`], slips);
    return { tables: [binsTable(bins, t)], fields: [field] };
  },

  distrust(random, t) {
    const prices = drawCosts(random);
    const shares = random.some(range(1, 19), 5).sort((a, b) => a - b);
    const bins = [0.1, 0.3, 0.5, 0.7, 0.9].map((score, index) => ({ score, cases: 20, positives: shares[index] }));
    const rule = prices.fp / (prices.fn + prices.fp);
    const worth = bins.find((bin) => bin.positives / 20 > rule);
    const trusted = bins.find((bin) => bin.score >= rule);
    if (!worth || !trusted || shares.includes(tidy(20 * rule))) return;
    const fields = [
      ask("worth", rule, ["c10 / (c01 + c10)", filled`${prices.fp} / (${prices.fn} + ${prices.fp})`], {
        costs_swapped: 1 - rule,
      }),
      ask("lowest_score", worth.score, [], { trusted: trusted.score }, "score"),
    ];
    return { values: named(prices), tables: [binsTable(bins, t)], fields };
  },
};
