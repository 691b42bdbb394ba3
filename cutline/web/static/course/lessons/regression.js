// Lesson 9: which regression errors react to an outlier, a bias, a change of unit and a true value near 0.

import { amount, brief, filled, formula, mean, range, result, sum, tidy } from "../numbers.js";
import { guide, spots, stroke } from "./parts.js";

/** @typedef {{truth: number[], predicted: number[]}} Values */

/** @type {Record<string, number>} */
const START = { outlier: 0, bias: 0, scale: 1, smallest: 10 };
const STOPS = {
  outlier: range(0, 50, 2),
  bias: range(-10, 10),
  scale: [0.1, 0.2, 0.5, 1, 2, 5, 10],
  smallest: [0, 0.1, 0.2, 0.5, 1, 2, 3, 5, 7, 10],
};
const ERRORS = [5, -7, 4, -6, 7, -4, 6, -5];
const OUTLIER_INDEX = 4;
const QUIZ_OUTLIER = 40;
const Y_RANGE = [-16, 120];

/** The smallest true value keeps its error as it moves. @param {Record<string, number>} at @returns {Values} */
function valuesAt({ outlier, bias, scale, smallest }) {
  const truth = [smallest, ...range(20, 80, 10)];
  const predicted = truth.map((value, index) => value + ERRORS[index] + bias + (index === OUTLIER_INDEX ? outlier : 0));
  return { truth: truth.map((value) => tidy(value * scale)), predicted: predicted.map((value) => tidy(value * scale)) };
}

/** @param {Values} values @returns {number[]} */
export function errorsOf({ truth, predicted }) {
  return truth.map((value, index) => tidy(predicted[index] - value));
}

/** Each metric's value and working, by its key in the glossary. @param {Values} values */
export function regressionMetrics(values) {
  const { truth, predicted } = values;
  const errors = errorsOf(values);
  const n = truth.length;
  const deviations = (/** @type {number[]} */ all) => all.map((value) => value - mean(all));
  const sizes = (/** @type {number[]} */ all) => sum(all.map(Math.abs));
  const squares = (/** @type {number[]} */ all) => sum(all.map((value) => value ** 2));
  const signed = tidy(sum(errors));
  const absolute = sizes(errors);
  const squared = squares(errors);
  const spread = sizes(deviations(truth));
  const squaredSpread = squares(deviations(truth));
  const relative = truth.includes(0) ? Number.NaN : sizes(errors.map((error, index) => error / truth[index]));
  const percentage = truth.includes(0)
    ? filled`100 × (${Math.abs(errors[0])} / 0 + …) / ${n}`
    : filled`100 × ${relative} / ${n}`;
  const rmse = Math.sqrt(squared / n);
  const sigma = Math.sqrt(squares(deviations(predicted)) / n);
  return {
    mae: { value: absolute / n, steps: ["Σ |e| / n", filled`${absolute} / ${n}`] },
    mbe: { value: signed / n, steps: ["Σ e / n", filled`${signed} / ${n}`] },
    rae: { value: absolute / spread, steps: ["Σ |e| / Σ |y − ȳ|", filled`${absolute} / ${spread}`] },
    mape_percent: { value: (100 * relative) / n, steps: ["100 · Σ (|e| / |y|) / n", percentage] },
    mse: { value: squared / n, steps: ["Σ e² / n", filled`${squared} / ${n}`] },
    rmse: { value: rmse, steps: ["√(Σ e² / n)", filled`√(${squared} / ${n})`] },
    rse: { value: squared / squaredSpread, steps: ["Σ e² / Σ (y − ȳ)²", filled`${squared} / ${squaredSpread}`] },
    nrmse_std_pred: { value: rmse / sigma, steps: ["RMSE / σ(ŷ)", filled`${rmse} / ${sigma}`] },
  };
}

/** @param {Values} values @param {import("../markup.js").Translate} t @returns {import("../markup.js").Table} */
export function valuesTable({ truth, predicted }, t) {
  return {
    name: "cases",
    header: [t("lesson.regression.case"), ...range(1, truth.length).map(String)],
    rows: [
      ["y", ...truth.map(brief)],
      ["ŷ", ...predicted.map(brief)],
    ],
  };
}

/** @param {number} now @param {number} start @returns {string} Empty if they are the same. */
function change(now, start) {
  if (Math.abs(now - start) < 1e-9) return "";
  return `${now > start ? "▲" : "▼"} ${start ? `×${amount(now / start)}` : amount(Math.abs(now))}`;
}

/** @type {import("./parts.js").Lesson} */
export const regression = {
  sliders: ({ say }) =>
    Object.fromEntries(
      Object.entries(STOPS).map(([name, stops]) => [name, { label: say(name), stops, start: START[name] }]),
    ),

  plots({ say }) {
    const x = { title: say("case"), range: [0.5, ERRORS.length + 0.5], dtick: 1 };
    const y = { title: "", range: Y_RANGE, showticklabels: false, ticks: "" };
    return { values: { title: say("chart"), caption: say("caption"), x, y } };
  },

  drags: (at) => ({
    values: {
      slider: "outlier",
      y: STOPS.outlier.map((outlier) => valuesAt({ ...at, outlier }).predicted[OUTLIER_INDEX]),
    },
  }),

  frame(at, { t, say }) {
    const values = valuesAt(at);
    const { truth, predicted } = values;
    const places = range(1, truth.length);
    const marks = [
      guide([0, truth.length + 1], [0, 0]),
      ...places.map((x, index) => stroke([x, x], [truth[index], predicted[index]], "muted", { size: 2 })),
      spots(places, truth, "accent", 12),
      spots(places, predicted, "second", 11, "diamond"),
    ];
    const starts = Object.values(regressionMetrics(valuesAt(START)));
    const rows = Object.entries(regressionMetrics(values)).map(([key, { value, steps }], index) => {
      const isUndefined = Number.isNaN(value);
      const unit = key === "mape_percent" && !isUndefined ? "%" : "";
      const [symbols, numbers, now] = formula("", ...steps, result(value, brief)).steps;
      const moved = isUndefined ? say("undefined") : change(value, starts[index].value);
      const cells = [
        { text: isUndefined ? brief(value) : now + unit, strong: true },
        { text: moved || say("same"), strong: Boolean(moved) },
      ];
      return { moved, cells: [t(`metric.${key}.name`), `${symbols} ${numbers}`, ...cells] };
    });
    const cases = valuesTable(values, t);
    cases.rows.push(["e", ...errorsOf(values).map(brief)]);
    const header = [t("column.metric"), t("glossary.formula"), say("now"), say("change")];
    return {
      marks: { values: marks },
      sentence: say("sentence", { moved: rows.filter((row) => row.moved).length, count: rows.length }),
      tables: [cases, { name: "metrics", header, rows: rows.map((row) => row.cells), textColumns: 2 }],
      yRanges: { values: Y_RANGE.map((end) => end * at.scale) },
    };
  },

  quiz() {
    const [before, after] = [0, QUIZ_OUTLIER].map((outlier) => regressionMetrics(valuesAt({ ...START, outlier })));
    const growth = (/** @type {keyof typeof before} */ key) => amount(after[key].value / before[key].value);
    return { outlier: QUIZ_OUTLIER, mae: growth("mae"), rmse: growth("rmse"), mse: growth("mse") };
  },
};
