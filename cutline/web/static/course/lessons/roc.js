// Lesson 3: walk down the ranking to build the ROC curve, and add up its trapezoids.

import { formula, fraction, range, rate, result, sum } from "../numbers.js";
import { area, DIAGONAL, inRocSpace, ring, rocPlot, spots, stroke } from "./parts.js";

/** @typedef {import("../curve.js").Curve["steps"][number]} Step */

// A few steps in, so that the lesson opens with something on its chart.
const OPENING_STEP = 3;

/** The area that a step adds, in halves of a pair. @param {Step} step @returns {number} */
function halfPairs({ from, to, alarms }) {
  return alarms * (from.tp + to.tp);
}

/** @param {Step} step @returns {"up" | "right" | "diagonal"} */
function direction({ hits, alarms }) {
  if (hits && alarms) return "diagonal";
  return hits ? "up" : "right";
}

/** @param {Step} step @param {import("../markup.js").Translate} t @returns {string} */
export function describeStep(step, t) {
  const { to, hits, alarms } = step;
  const values = { score: to.threshold, rise: `${hits}/${to.positives}`, run: `${alarms}/${to.negatives}` };
  return t(`lesson.roc.${direction(step)}`, values);
}

/** @param {Step} step @param {boolean} isLatest */
function trapezoid({ from, to }, isLatest) {
  const x = [from.fpr, from.fpr, to.fpr, to.fpr];
  const y = [0, from.recall, to.recall, 0];
  return [area(x, y, isLatest ? "second" : "accent"), stroke(x, y, "accent", { size: 1 })];
}

/** How far the walk has come with a case. @param {number} score @param {number} threshold @returns {string} */
function progress(score, threshold) {
  if (score === threshold) return "current";
  return score > threshold ? "passed" : "waiting";
}

/** @type {import("./parts.js").Lesson} */
export const roc = {
  hasCaseTable: true,

  sliders({ say, cases }) {
    const last = cases.steps.length;
    const stops = range(0, last);
    const start = Math.min(OPENING_STEP, last);
    return { step: { label: say("step"), stops, start, write: (step) => `${step} / ${last}`, plays: true } };
  },

  plots: ({ t }) => ({ roc: rocPlot(t) }),

  drags(_, { cases }) {
    const [x, y] = inRocSpace(cases.points);
    return { roc: { slider: "step", x, y } };
  },

  frame({ step }, { t, say, cases }) {
    const taken = cases.steps.slice(0, step);
    const here = cases.points[step];
    const isLast = step === cases.steps.length;
    const latest = taken.at(-1) ?? { from: here, to: here, hits: 0, alarms: 0 };
    const [x, y] = inRocSpace(cases.points.slice(0, step + 1));
    const marks = [
      DIAGONAL,
      ...taken.filter(halfPairs).flatMap((step) => trapezoid(step, step === latest)),
      stroke(x, y, "accent"),
      stroke(x.slice(-2), y.slice(-2), "second", { size: 6 }),
      spots(x, y, "accent", 9),
      ring(here.fpr, here.recall),
    ];
    const { tp, fp, positives, negatives } = here;
    const halves = 2 * cases.pairs;
    const added = taken.map(halfPairs).filter(Boolean);
    const formulas = [
      formula(say("place"), "(FP / m⁻, TP / m⁺)", `(${fp}/${negatives}, ${tp}/${positives})`),
      formula(
        say("trapezoid"),
        say("trapezoid_rule"),
        `½ × ${latest.alarms}/${negatives} × (${latest.from.tp}/${positives} + ${tp}/${positives})`,
        fraction(halfPairs(latest), halves),
      ),
      formula(
        isLast ? t("metric.auc.name") : say("area_so_far"),
        "½ Σᵢ (FPRᵢ₊₁ − FPRᵢ)(TPRᵢ + TPRᵢ₊₁)",
        ...(added.length > 1 ? [added.map((halfPairsAdded) => fraction(halfPairsAdded, halves)).join(" + ")] : []),
        fraction(sum(added), halves),
        result(sum(added) / halves),
      ),
    ];
    const ranking = cases.cases.map((scored) => ({
      ...scored,
      state: progress(scored.score, here.threshold),
    }));
    const ending = isLast ? t("format.sentence_gap") + say("done", { auc: rate(cases.auc) }) : "";
    return {
      marks: { roc: marks },
      formulas,
      ranking,
      sentence: step ? describeStep(latest, t) + ending : say("start"),
    };
  },

  quiz: ({ cases }) => ({
    adding: cases.steps.filter(halfPairs).length,
    steps: cases.steps.length,
    auc: rate(cases.auc),
  }),
};
