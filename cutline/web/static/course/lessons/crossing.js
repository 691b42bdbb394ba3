// Lesson 7: when two ROC curves cross, the costs decide which model is better.

import { bell } from "../chance.js";
import { Curve, envelope, normalizedCost, probabilityCost } from "../curve.js";
import { amount, formula, rate, result, turningPoint } from "../numbers.js";
import {
  costPlot,
  costSteps,
  DIAGONAL,
  inRocSpace,
  label,
  missCostDrag,
  missCostSlider,
  probabilityCostFormula,
  probabilityCostMarks,
  remembered,
  rocPlot,
  spots,
  stroke,
} from "./parts.js";

const CLASS_SIZE = 200;
const PREVALENCE = 0.5;
const TOP = 0.3;
const QUIZ_MISS = 5;

// A is sure of most positives and lost on the rest; B is sure of none and lost on none.
const models = remembered(() => {
  const negatives = bell(CLASS_SIZE, 0, 1);
  const [a, b] = [bell(CLASS_SIZE, 2.6, 1.9), bell(CLASS_SIZE, 1.05, 0.4)].map((positives) =>
    Curve.of(positives, negatives),
  );
  return /** @type {const} */ ([
    { name: "A", curve: a, color: "accent", symbol: "circle", line: {} },
    { name: "B", curve: b, color: "second", symbol: "diamond", line: { dash: "dash" } },
  ]);
});

/** Each model's cost per case at its own cheapest threshold. @param {number} fn @returns {number[]} */
function leastCosts(fn) {
  return models().map(({ curve }) => curve.cheapest({ fn, fp: 1 }).cost({ fn, fp: 1 }));
}

/** @type {import("./parts.js").Lesson} */
export const crossing = {
  sliders: ({ t }) => ({ c01: missCostSlider(t) }),

  plots: ({ t, say }) => ({ roc: rocPlot(t, say("roc_caption")), cost: costPlot(t, say("cost_caption"), [0, 1], TOP) }),

  drags: () => ({ cost: missCostDrag(PREVALENCE) }),

  frame({ c01 }, { t, say }) {
    const costs = { fn: c01, fp: 1 };
    const x = probabilityCost(costs, PREVALENCE);
    const roc = [DIAGONAL];
    const cost = probabilityCostMarks(x, TOP);
    const formulas = [probabilityCostFormula(t, costs, PREVALENCE)];
    for (const [index, { name, curve, color, symbol, line }] of models().entries()) {
      const best = curve.cheapest(costs);
      const lowest = envelope(curve.points);
      const row = 0.16 - 0.1 * index;
      roc.push(
        stroke(...inRocSpace(curve.points), color, line),
        spots([best.fpr, 0.42], [best.recall, row], color, 15, symbol),
        label(0.45, row, say("legend", { name, auc: rate(curve.auc) }), 1),
      );
      cost.push(stroke(lowest.x, lowest.y, color, line), spots(x, normalizedCost(best, x), color, 15, symbol));
      formulas.push(formula(say("least_cost", { name }), ...costSteps(best, costs), result(best.cost(costs), amount)));
    }
    const [a, b] = leastCosts(c01);
    let verdict = "tied";
    if (a < b) verdict = "a_cheaper";
    if (b < a) verdict = "b_cheaper";
    return { marks: { roc, cost }, formulas, sentence: say(verdict, { a: amount(a), b: amount(b) }) };
  },

  quiz() {
    const [a, b] = leastCosts(QUIZ_MISS);
    const [auc_a, auc_b] = models().map(({ curve }) => rate(curve.auc));
    const turn = turningPoint((fn) => leastCosts(fn)[1] < leastCosts(fn)[0], 1, QUIZ_MISS);
    return { miss: QUIZ_MISS, auc_a, auc_b, a: amount(a), b: amount(b), crossing: amount(turn) };
  },
};
