// Lesson 5: the cost matrix sets a slope, and the line of that slope touches the hull at the cheapest point.

import { hull } from "../curve.js";
import { amount, brief, formula, percent, range, result } from "../numbers.js";
import { costSteps, DIAGONAL, inRocSpace, ring, rocPlot, spots, stroke, TWENTY_CASES } from "./parts.js";

/** Of the lines of equal cost. @param {import("../curve.js").Counts} counts @param {import("../curve.js").Costs} costs */
export function isoCostSlope({ positives, negatives }, { fn, fp }) {
  const steps = ["(c10·m⁻) / (c01·m⁺)", `(${fp} × ${negatives}) / (${fn} × ${positives})`];
  return { steps, value: (fp * negatives) / (fn * positives) };
}

/** @type {import("./parts.js").Lesson} */
export const costs = {
  sliders: ({ t, say }) => ({
    c01: { label: t("cost.fn"), stops: range(1, 10), start: 1 },
    c10: { label: t("cost.fp"), stops: range(1, 10), start: 1 },
    slide: { label: say("slide"), stops: range(0, 1, 0.05), start: 1, write: percent, plays: true },
  }),

  plots: ({ t, say }) => ({ roc: rocPlot(t, say("caption")) }),

  frame({ c01, c10, slide }, { say }) {
    const prices = { fn: c01, fp: c10 };
    const best = TWENTY_CASES.cheapest(prices);
    const cost = best.cost(prices);
    const slope = isoCostSlope(best, prices);
    const ends = [-1, 2];
    // At 0 the line passes through the perfect corner, and at 1 through the cheapest point.
    const intercept = 1 - slide * (best.fnr + slope.value * best.fpr);
    const roc = [
      DIAGONAL,
      spots(...inRocSpace(TWENTY_CASES.points), "muted", 8),
      stroke(...inRocSpace(hull(TWENTY_CASES.points)), "accent", { size: 2.2 }),
      stroke(
        ends,
        ends.map((fpr) => intercept + slope.value * fpr),
        "second",
        { dash: "dash" },
      ),
      ...(slide === 1 ? [ring(best.fpr, best.recall)] : []),
    ];
    const values = { threshold: best.threshold, fn: best.fn, fp: best.fp, cost: brief(slide * cost) };
    return {
      marks: { roc },
      sentence: say(slide === 1 ? "touches" : "out_of_reach", values),
      matrix: { title: say("matrix"), cells: { tp: "c00 = 0", fn: `c01 = ${c01}`, fp: `c10 = ${c10}`, tn: "c11 = 0" } },
      formulas: [
        formula(say("slope"), ...slope.steps, result(slope.value, brief)),
        formula(say("error"), ...costSteps(best, prices), result(cost, brief)),
      ],
    };
  },

  quiz() {
    const dear = { fn: 5, fp: 1 };
    const before = TWENTY_CASES.cheapest({ fn: 1, fp: 1 });
    const after = TWENTY_CASES.cheapest(dear);
    return {
      miss: dear.fn,
      threshold_before: before.threshold,
      threshold_after: after.threshold,
      errors_before: before.fn + before.fp,
      errors_after: after.fn + after.fp,
      cost_before: amount(before.cost(dear)),
      cost_after: amount(after.cost(dear)),
    };
  },
};
