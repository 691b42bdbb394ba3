// Lesson 1: a threshold sorts the cases into the four cells of the matrix.

import { formula, range, rate, result } from "../numbers.js";
import { box, guide, label, rateSteps, spots, stroke, TWENTY_CASES, UNIT } from "./parts.js";

const THRESHOLDS = range(0, 1, 0.01);
const POSITIVE_LANE = 1.5;
const NEGATIVE_LANE = 0.5;

/**
 * One class, as the outcome left of the threshold and the outcome right of it.
 * @param {number[]} scores @param {number} cut @param {number} height @param {string[]} outcomes
 * @param {"circle" | "square"} symbol
 */
function lane(scores, cut, height, outcomes, symbol) {
  return outcomes.flatMap((outcome, side) => {
    const inCell = scores.filter((score) => score >= cut === Boolean(side));
    // Neighbours are staggered, so that they can be counted on a narrow chart.
    const heights = inCell.map((score) => height + (scores.indexOf(score) % 2 ? -0.09 : 0.09));
    const lean = side ? 1 : -1;
    const count = `${outcome.toUpperCase()} = ${inCell.length}`;
    return inCell.length
      ? [spots(inCell, heights, outcome, 18, symbol), label(cut + lean / 100, height + 0.34, count, lean)]
      : [];
  });
}

/** @type {import("./parts.js").Lesson} */
export const threshold = {
  sliders: ({ t }) => ({
    threshold: { label: t("metric.threshold.name"), stops: THRESHOLDS, start: 0.5, write: (stop) => stop.toFixed(2) },
  }),

  plots({ t, say }) {
    const lanes = { tickvals: [POSITIVE_LANE, NEGATIVE_LANE], ticktext: [t("lesson.positive"), t("lesson.negative")] };
    const x = { title: t("lesson.score"), range: UNIT, dtick: 0.1, tickangle: 0 };
    const y = { title: t("axis.actual"), range: [0, 2.25], tickangle: -90, ...lanes };
    return { cases: { title: say("chart"), caption: say("caption"), x, y } };
  },

  drags: () => ({ cases: { slider: "threshold", x: THRESHOLDS } }),

  frame({ threshold: cut }, { t, say }) {
    const point = TWENTY_CASES.at(cut);
    const { tp, fn, fp, positives } = point;
    const cases = [
      guide(UNIT, [1, 1]),
      box([cut, UNIT[1]], [0, 2], "accent", 0.1),
      stroke([cut, cut], [0, 2]),
      label(cut, 2, say("cut", { threshold: cut.toFixed(2) }), 0, 1),
      ...lane(TWENTY_CASES.positives, cut, POSITIVE_LANE, ["fn", "tp"], "circle"),
      ...lane(TWENTY_CASES.negatives, cut, NEGATIVE_LANE, ["tn", "fp"], "square"),
    ];
    return {
      marks: { cases },
      sentence: say(tp + fp ? "sentence" : "nothing_flagged", { tp, fn, fp, positives }),
      matrix: { title: t("chart.matrix"), cells: point },
      formulas: /** @type {const} */ (["accuracy", "precision", "recall", "fpr"]).map((key) =>
        formula(t(`metric.${key}.name`), ...rateSteps(point)[key], result(point[key])),
      ),
    };
  },

  quiz() {
    const low = 0.7;
    const high = 0.8;
    const before = TWENTY_CASES.at(low);
    const after = TWENTY_CASES.at(high);
    return {
      low,
      high,
      recall_before: rate(before.recall),
      recall_after: rate(after.recall),
      precision_before: rate(before.precision),
      precision_after: rate(after.precision),
    };
  },
};
