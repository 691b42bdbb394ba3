// Lesson 11: bending the scores leaves the ranking alone, and moves the best threshold away from c10 / (c01 + c10).

import { bell, logit, sigmoid } from "../chance.js";
import { Curve } from "../curve.js";
import { amount, filled, formula, percent, range, rate, result, stated } from "../numbers.js";
import { DIAGONAL, label, missCostSlider, remembered, ring, spots, stroke, unitAxis } from "./parts.js";

const START = { shift: -2, stretch: 1, c01: 4 };

/** Scored by their true risk. Each level of risk holds exactly that share of positives. */
const population = remembered(
  () =>
    new Curve(
      bell(400, -1, 2.2)
        .map(sigmoid)
        .flatMap((risk) => [
          { isPositive: true, score: risk, weight: risk },
          { isPositive: false, score: risk, weight: 1 - risk },
        ]),
    ),
);

/** @param {Record<string, number>} at */
function bent({ shift, stretch, c01 }) {
  const scoreOf = (/** @type {number} */ risk) => sigmoid(stretch * logit(risk) + shift);
  const riskOf = (/** @type {number} */ score) => sigmoid((logit(score) - shift) / stretch);
  const costFrom = (/** @type {number} */ risk) => population().at(risk).cost({ fn: c01, fp: 1 });
  const rule = 1 / (c01 + 1);
  // The cheapest threshold is the score that the model gives to a true risk of `rule`.
  return {
    scoreOf,
    costFrom,
    rule,
    meant: riskOf(rule),
    best: scoreOf(rule),
    paid: costFrom(riskOf(rule)),
    least: costFrom(rule),
  };
}

/** @type {import("./parts.js").Lesson} */
export const calibration = {
  sliders: ({ t, say }) => ({
    shift: { label: say("shift"), stops: range(-3, 3, 0.5), start: START.shift },
    stretch: { label: say("stretch"), stops: [0.25, 0.35, 0.5, 0.7, 1, 1.5, 2, 3], start: START.stretch },
    c01: missCostSlider(t, START.c01),
  }),

  plots: ({ t, say }) => ({
    reliability: {
      title: say("chart"),
      caption: say("caption"),
      x: unitAxis(t("lesson.score")),
      y: unitAxis(say("true_share")),
      square: true,
    },
    cost: {
      title: t("chart.cost_by_threshold"),
      caption: say("cost_caption"),
      x: unitAxis(t("metric.threshold.name")),
      y: { title: say("cost_axis"), range: [0, 1], showticklabels: false, ticks: "" },
    },
  }),

  frame(at, { say }) {
    const { scoreOf, costFrom, rule, meant, best, paid, least } = bent(at);
    const risks = [0, ...range(-9, 9, 0.05).map(sigmoid), 1];
    const scores = risks.map(scoreOf);
    const marks = {
      reliability: [
        DIAGONAL,
        stroke(scores, risks, "accent"),
        spots(best, rule, "second", 14, "diamond"),
        ring(rule, meant),
        { ...label(1, 0.02, stated("AUC", population().auc), -1, 1), clears: true },
      ],
      cost: [
        stroke(scores, risks.map(costFrom), "accent"),
        spots(best, least, "second", 14, "diamond"),
        ring(rule, paid),
      ],
    };
    const formulas = [formula(say("rule"), "c10 / (c01 + c10)", filled`1 / (${at.c01} + 1)`, result(rule))];
    const rows = [
      [say("threshold"), rate(rule), rate(best)],
      [say("true_there"), rate(meant), rate(rule)],
      [say("cost_axis"), amount(paid), amount(least)],
    ];
    const isCalibrated = at.shift === 0 && at.stretch === 1;
    let verdict = "miscalibrated";
    if (isCalibrated) verdict = "calibrated";
    else if (paid - least < 1e-12) verdict = "lucky";
    const values = { rule: rate(rule), meant: percent(meant), best: rate(best), extra: percent(paid / least - 1) };
    return {
      marks,
      formulas,
      tables: [{ header: ["", say("by_formula"), say("cheapest")], rows }],
      sentence: say(verdict, values),
      yRanges: { cost: [0, Math.max(3 * least, 1.25 * paid)] },
    };
  },

  quiz() {
    const { rule, meant, best, paid, least } = bent(START);
    const values = { rule: amount(rule), meant: percent(meant), best: rate(best), extra: percent(paid / least - 1) };
    return { ...values, miss: START.c01, auc: rate(population().auc) };
  },
};
