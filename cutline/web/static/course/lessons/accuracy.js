// Lesson 2: as positives get rare, accuracy misleads, ROC stands still and P-R falls.

import { bell } from "../chance.js";
import { Curve } from "../curve.js";
import { filled, formula, percent, rate, result, stated } from "../numbers.js";
import {
  DIAGONAL,
  guide,
  inRocSpace,
  label,
  precisionPlot,
  precisionSteps,
  remembered,
  ring,
  rocPlot,
  spots,
  stroke,
} from "./parts.js";

const PREVALENCES = [0.005, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.125, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5];
const EVEN = 0.5;
const RARE = 0.01;
const THRESHOLD = 0;
const scores = remembered((count, centre) => bell(count, centre, 1));

/** The same scores, weighted so that this share of the cases is positive. */
const modelAt = remembered(
  (prevalence) =>
    new Curve([
      ...scores(50, 1).map((score) => ({ isPositive: true, score, weight: prevalence / 50 })),
      ...scores(1000, -1).map((score) => ({ isPositive: false, score, weight: (1 - prevalence) / 1000 })),
    ]),
);

/** @type {import("./parts.js").Lesson} */
export const accuracy = {
  sliders: ({ t, say }) => ({
    prevalence: { label: t("lesson.prevalence"), stops: PREVALENCES, start: EVEN, write: percent },
    beta: { label: say("beta"), stops: [0.25, 0.35, 0.5, 0.7, 1, 1.5, 2, 3, 4], start: 1 },
  }),

  plots: ({ t, say }) => ({
    roc: rocPlot(t, say("roc_caption")),
    precision_recall: precisionPlot(t, say("pr_caption")),
  }),

  frame({ prevalence: p, beta }, { say }) {
    const curve = modelAt(p);
    const point = curve.at(THRESHOLD);
    const lazy = curve.points[0];
    const best = curve.bestF(beta);
    const { recall, fpr } = point;
    const marks = {
      roc: [
        DIAGONAL,
        stroke(...inRocSpace(curve.points), "accent"),
        ring(fpr, recall),
        label(1, 0.02, stated("AUC", curve.auc), -1, 1),
      ],
      precision_recall: [
        guide([0, 1], [p, p]),
        stroke(...precisionSteps(curve), "accent"),
        spots(best.recall, best.precision, "second", 14, "diamond"),
        ring(recall, point.precision),
        label(0, p, stated("AP", curve.averagePrecision), 1, 1),
      ],
    };
    const formulas = [
      formula(
        say("model_accuracy"),
        "p·TPR + (1 − p)(1 − FPR)",
        filled`${p} × ${recall} + ${1 - p} × ${1 - fpr}`,
        result(point.accuracy),
      ),
      formula(say("lazy_accuracy"), "1 − p", filled`1 − ${p}`, result(lazy.accuracy)),
      formula(
        say("model_precision"),
        "p·TPR / (p·TPR + (1 − p)·FPR)",
        filled`${p} × ${recall} / (${p} × ${recall} + ${1 - p} × ${fpr})`,
        result(point.precision),
      ),
      formula(
        say("best_f_beta", { precision: stated("P", best.precision), recall: stated("R", best.recall) }),
        "(1 + β²)·P·R / (β²·P + R)",
        filled`(1 + ${beta}²) × ${best.precision} × ${best.recall} / (${beta}² × ${best.precision} + ${best.recall})`,
        result(best.fBeta(beta)),
      ),
    ];
    const verdict = lazy.accuracy > point.accuracy ? "lazy_wins" : "model_wins";
    return {
      marks,
      formulas,
      sentence: say(verdict, { model: percent(point.accuracy), lazy: percent(lazy.accuracy) }),
    };
  },

  quiz() {
    const even = modelAt(EVEN);
    const rare = modelAt(RARE);
    return {
      rare: percent(RARE),
      lazy: percent(rare.points[0].accuracy),
      model: percent(rare.at(THRESHOLD).accuracy),
      auc: rate(rare.auc),
      precision_before: rate(even.at(THRESHOLD).precision),
      precision_after: rate(rare.at(THRESHOLD).precision),
    };
  },
};
