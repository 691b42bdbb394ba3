// What a lesson is made of, and the parts that several lessons use.

import { Curve, probabilityCost } from "../curve.js";
import { filled, formula, result, stated } from "../numbers.js";

/**
 * @typedef {import("../../charts/live_chart.js").Mark} Mark Here its colour is a name from `course/payload.py`.
 * @typedef {import("../markup.js").Translate} Translate
 * @typedef {import("../curve.js").Counts} Counts
 * @typedef {import("../curve.js").Costs} Costs
 * @typedef {import("../numbers.js").Formula} Formula
 * @typedef {Record<string, number>} Position The value of each slider, by its name in the address.
 * @typedef {{t: Translate, say: Translate, cases: Curve}} Setting `say` has the lesson's own words.
 * @typedef {{label: string, stops: number[], start: number, write?: (stop: number) => string, plays?: boolean}} Slider
 * @typedef {{title: string, range: number[]} & Record<string, unknown>} Axis The rest goes to Plotly.
 * @typedef {{title: string, caption?: string, x: Axis, y: Axis, square?: boolean, roomBelow?: number}} Plot
 * @typedef {{slider: string, x?: number[], y?: number[]}} Drag Where each stop of a slider lies on a plot.
 *
 * @typedef {object} Frame What is shown at one position.
 * @property {Record<string, Mark[]>} marks By plot.
 * @property {string} sentence
 * @property {Formula[]} [formulas]
 * @property {import("../markup.js").Table[]} [tables]
 * @property {{title: string, cells: Record<Outcome, string | number>}} [matrix]
 * @property {{isPositive: boolean, score: number, state: string}[]} [ranking]
 * @property {Record<string, number[]>} [yRanges] For each plot whose y axis moves.
 * @typedef {"tp" | "fn" | "fp" | "tn"} Outcome
 *
 * @typedef {object} Lesson
 * @property {boolean} [hasCaseTable]
 * @property {string[]} [terms] What it defines: each has a `_term` and a `_means` among its words.
 * @property {(setting: Setting) => Record<string, Slider>} sliders
 * @property {(setting: Setting) => Record<string, Plot>} plots
 * @property {(at: Position, setting: Setting) => Record<string, Drag>} [drags] By plot.
 * @property {(at: Position, setting: Setting) => Frame} frame
 * @property {(setting: Setting) => Record<string, string | number>} quiz The numbers in the question and its answer.
 */

export const UNIT = [-0.02, 1.02];
export const TWENTY_CASES = Curve.of(
  [0.95, 0.89, 0.77, 0.72, 0.65, 0.52, 0.42, 0.21],
  [0.83, 0.6, 0.56, 0.46, 0.37, 0.33, 0.29, 0.25, 0.17, 0.13, 0.09, 0.05],
);
const MISS_COSTS = [0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1, 1.5, 2, 2.5, 3, 4, 5, 7, 10, 15, 20];

/** Work that is done once for each list of numbers. @template T @param {(...numbers: number[]) => T} work */
export function remembered(work) {
  /** @type {Map<string, T>} */
  const done = new Map();
  return (/** @type {number[]} */ ...numbers) => {
    if (!done.has(numbers.join())) done.set(numbers.join(), work(...numbers));
    return done.get(numbers.join());
  };
}

/** @param {number[]} x @param {number[]} y @param {string} [color] @param {Partial<Mark>} [look] @returns {Mark} */
export function stroke(x, y, color, look) {
  return { kind: "line", x, y, color, size: 3, ...look };
}

/** A line to compare with, such as chance. @param {number[]} x @param {number[]} y @returns {Mark} */
export function guide(x, y) {
  return stroke(x, y, "muted", { size: 1.5, dash: "dot" });
}

/** @param {number[]} x @param {number[]} y @param {string} color @param {number} [opacity] @returns {Mark} */
export function area(x, y, color, opacity = 0.25) {
  return { kind: "area", x, y, color, opacity };
}

/** @param {number[]} across @param {number[]} up @param {string} color @param {number} opacity @returns {Mark} */
export function box([left, right], [bottom, top], color, opacity) {
  return area([left, right, right, left], [bottom, bottom, top, top], color, opacity);
}

/**
 * @param {number | number[]} x @param {number | number[]} y @param {string} color @param {number} size
 * @param {Mark["symbol"]} [symbol] @returns {Mark}
 */
export function spots(x, y, color, size, symbol = "circle") {
  return { kind: "dots", x: [x].flat(), y: [y].flat(), color, size, symbol };
}

/** @param {number} x @param {number} y @returns {Mark} */
export function ring(x, y) {
  return spots(x, y, "ink", 20, "ring");
}

/** The text leans by -1, 0 or 1 `across` and `up`. @param {number} x @param {number} y @param {string} text */
export function label(x, y, text, across = 0, up = 0) {
  return /** @type {Mark} */ ({ kind: "text", x: [x], y: [y], text, anchor: [across, up] });
}

/** @param {Counts[]} points @returns {[number[], number[]]} */
export function inRocSpace(points) {
  return [points.map((point) => point.fpr), points.map((point) => point.recall)];
}

/** Each precision holds from the recall before. @param {Curve} curve @returns {[number[], number[]]} */
export function precisionSteps({ rises }) {
  return [
    rises.flatMap(({ from, to }) => [from.recall, to.recall]),
    rises.flatMap(({ to }) => [to.precision, to.precision]),
  ];
}

export const DIAGONAL = guide([0, 1], [0, 1]);

/** @param {string} title @param {number[]} [span] @returns {Axis} */
export function unitAxis(title, span = UNIT) {
  const quarters = [0, 0.25, 0.5, 0.75, 1];
  return { title, range: span, tickvals: quarters, ticktext: quarters.map(String) };
}

/** @param {Translate} t @param {string} [caption] @returns {Plot} */
export function rocPlot(t, caption) {
  return { title: t("chart.roc"), caption, x: unitAxis(t("axis.fpr")), y: unitAxis(t("axis.tpr")), square: true };
}

/** @param {Translate} t @param {string} caption @returns {Plot} */
export function precisionPlot(t, caption) {
  const x = unitAxis(t("metric.recall.name"));
  const y = unitAxis(t("metric.precision.name"));
  return { title: t("chart.precision_recall"), caption, x, y, square: true };
}

/** @param {Translate} t @param {string} caption @param {number[]} across @param {number} top @returns {Plot} */
export function costPlot(t, caption, across, top) {
  const y = { title: t("metric.normalized_cost.name"), range: [0, top] };
  return { title: t("chart.cost_curve"), caption, x: unitAxis(t("lesson.stakes_axis"), across), y };
}

/** For lessons in which a false alarm always costs 1. @param {Translate} t @returns {Slider} */
export function missCostSlider(t, start = 1) {
  return { label: t("cost.fn"), stops: MISS_COSTS, start };
}

/** Dragging P(+) along a cost curve sets the cost of a miss. @param {number} prevalence @returns {Drag} */
export function missCostDrag(prevalence) {
  return { slider: "c01", x: MISS_COSTS.map((fn) => probabilityCost({ fn, fp: 1 }, prevalence)) };
}

/** An upright line at P(+). @param {number} x @param {number} top @returns {Mark[]} */
export function probabilityCostMarks(x, top) {
  return [stroke([x, x], [0, 0.92 * top], "ink", { size: 1.5, dash: "dash" }), label(x, top, stated("P(+)", x), 0, -1)];
}

/** @param {Costs} costs @param {number} p The prevalence. @returns {import("../numbers.js").Step[]} */
export function probabilityCostSteps({ fn, fp }, p) {
  return ["p·c01 / (p·c01 + (1 − p)·c10)", filled`${p} × ${fn} / (${p} × ${fn} + ${1 - p} × ${fp})`];
}

/** @param {Translate} t @param {Costs} costs @param {number} prevalence @returns {Formula} */
export function probabilityCostFormula(t, costs, prevalence) {
  const value = result(probabilityCost(costs, prevalence));
  return formula(t("metric.probability_cost.name"), ...probabilityCostSteps(costs, prevalence), value);
}

/** @param {Counts} counts @param {Costs} costs @returns {import("../numbers.js").Step[]} */
export function costSteps({ fn, fp, total }, costs) {
  return ["(c01·FN + c10·FP) / n", filled`(${costs.fn} × ${fn} + ${costs.fp} × ${fp}) / ${total}`];
}

/** The symbols of each rate, then its counts. @param {Counts} counts */
export function rateSteps({ tp, fn, fp, tn, total }) {
  return {
    accuracy: ["(TP + TN) / n", filled`(${tp} + ${tn}) / ${total}`],
    precision: ["TP / (TP + FP)", filled`${tp} / (${tp} + ${fp})`],
    recall: ["TP / (TP + FN)", filled`${tp} / (${tp} + ${fn})`],
    fpr: ["FP / (FP + TN)", filled`${fp} / (${fp} + ${tn})`],
    f1: ["2TP / (2TP + FN + FP)", filled`2 × ${tp} / (2 × ${tp} + ${fn} + ${fp})`],
  };
}

/** The symbols of each measure of ranking, then its pairs. @param {Curve} curve */
export function pairSteps({ right, wrong, tied, positives, negatives, cases }) {
  const over = `(${positives.length} × ${negatives.length})`;
  return {
    auc: ["(#(s⁺ > s⁻) + ½ #(s⁺ = s⁻)) / (m⁺m⁻)", `(${right} + ½ × ${tied}) / ${over}`],
    rankLoss: ["(#(s⁺ < s⁻) + ½ #(s⁺ = s⁻)) / (m⁺m⁻)", `(${wrong} + ½ × ${tied}) / ${over}`],
    allPairs: ["#(s⁺ < s⁻) / (n(n − 1))", `${wrong} / (${cases.length} × ${cases.length - 1})`],
  };
}
