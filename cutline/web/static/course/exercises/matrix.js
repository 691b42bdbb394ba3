// Exercises on the confusion matrix, of two classes and of three.

import { byClass, Counts } from "../curve.js";
import { animalTable, averageSteps } from "../lessons/averages.js";
import { rateSteps } from "../lessons/parts.js";
import { filled, percent, range } from "../numbers.js";
import { ask, casesTable, countsTable, drawCases, drawCounts } from "./parts.js";

/** @typedef {Record<string, import("./parts.js").Exercise>} Exercises */

/** @param {Counts} counts */
export function askRates(counts) {
  const { precision, recall, fpr, f1 } = counts;
  const steps = rateSteps(counts);
  return {
    precision: ask("precision", precision, steps.precision, { recall_for_precision: recall }),
    recall: ask("recall", recall, steps.recall, { precision_for_recall: precision }),
    fpr: ask("fpr", fpr, steps.fpr, { share_of_flags: 1 - precision, specificity: 1 - fpr }),
    f1: ask("f1", f1, steps.f1, { plain_mean: (precision + recall) / 2 }),
  };
}

/** @type {Exercises} */
export const threshold = {
  matrix(random, t) {
    const curve = drawCases(random, 5, 7);
    const { from: strict, to: point } = random.one(curve.steps.slice(2, -2));
    const mirrored = { tp: point.tp, fn: point.fp, fp: point.fn, tn: point.tn };
    const fields = /** @type {const} */ (["tp", "fn", "fp", "tn"]).map((cell) => {
      const slips = Object.entries({ strict: strict[cell], errors_swapped: mirrored[cell] });
      const differing = Object.fromEntries(slips.filter(([, count]) => count !== point[cell]));
      const scores = cell === "tp" || cell === "fn" ? curve.positives : curve.negatives;
      const isFlagged = cell[1] === "p";
      const members = scores.filter((score) => score >= point.threshold === isFlagged);
      return ask(cell, point[cell], [`#{${members.join(", ")}}`], differing, "count");
    });
    if (point.fn !== point.fp && fields.every((field) => field.answer))
      return { values: { threshold: point.threshold }, tables: [casesTable(curve, t)], fields };
  },

  rates(random, t) {
    const counts = drawCounts(random);
    const { precision, recall, fpr } = askRates(counts);
    return { tables: [countsTable(counts, t)], fields: [precision, recall, fpr] };
  },

  limit(random, t) {
    const curve = drawCases(random, 6, 6);
    const goal = random.one([0.6, 0.75, 0.8]);
    const point = curve.points.find((candidate) => candidate.recall >= goal);
    const slips = { just_short: curve.positives[point.tp - 2] };
    const fields = [ask("threshold", point.threshold, [], slips, "score"), askRates(point).precision];
    return { values: { goal }, tables: [casesTable(curve, t)], fields, ranked: curve.cases };
  },
};

/** @type {Exercises} */
export const accuracy = {
  lazy(random, t) {
    const tp = random.whole(12, 30);
    const fn = random.whole(2, 9);
    const fp = random.whole(45, 90);
    const counts = new Counts(tp, fn, fp, 1000 - tp - fn - fp);
    const { negatives, total } = counts;
    const fields = [
      ask("accuracy", counts.accuracy, rateSteps(counts).accuracy, { error_rate: 1 - counts.accuracy }),
      ask("lazy", negatives / total, ["(FP + TN) / n", `(${fp} + ${counts.tn}) / ${total}`], {
        forgot_alarms: counts.tn / total,
      }),
    ];
    return { tables: [countsTable(counts, t)], fields };
  },

  rare(random) {
    const positives = 100 * random.whole(1, 5);
    const tpr = random.one(range(0.7, 0.95, 0.05));
    const fpr = random.whole(2, 10) / 100;
    const negatives = 10_000 - positives;
    const tp = Math.round(tpr * positives);
    const fp = Math.round(fpr * negatives);
    const { precision } = askRates(new Counts(tp, positives - tp, fp, negatives - fp));
    precision.slips.even_classes = tpr / (tpr + fpr);
    const fields = [
      ask("tp", tp, ["TPR · m⁺", `${tpr} × ${positives}`], {}, "count"),
      ask("fp", fp, ["FPR · m⁻", `${fpr} × ${negatives}`], { fpr_of_all: Math.round(fpr * 10_000) }, "count"),
      precision,
    ];
    return { values: { prevalence: percent(positives / 10_000), tpr, fpr }, fields };
  },

  f_beta(random, t) {
    const counts = drawCounts(random);
    const beta = random.one([0.5, 2, 3]);
    const { tp, fn, fp } = counts;
    const square = beta ** 2;
    const steps = [
      "(1 + β²)TP / ((1 + β²)TP + β²FN + FP)",
      filled`${1 + square} × ${tp} / (${1 + square} × ${tp} + ${square} × ${fn} + ${fp})`,
    ];
    const slips = { beta_unsquared: counts.fBeta(Math.sqrt(beta)), beta_inverted: counts.fBeta(1 / beta) };
    const fields = [askRates(counts).f1, ask("f_beta", counts.fBeta(beta), steps, slips)];
    return { values: { beta }, tables: [countsTable(counts, t)], fields };
  },
};

/** The third class is rare. @param {import("./parts.js").Random} random @returns {number[][]} */
function drawAnimals(random) {
  const many = () => random.whole(20, 45);
  const few = () => random.whole(0, 6);
  return [
    [many(), few(), few()],
    [few(), many(), few()],
    [few(), few(), random.whole(1, 5)],
  ];
}

/** @type {Exercises} */
export const averages = {
  one_class(random, t) {
    const matrix = drawAnimals(random);
    const { precision, recall, f1 } = askRates(byClass(matrix).classes[2]);
    return { tables: [animalTable(matrix, t)], fields: [precision, recall, f1] };
  },

  micro_macro(random, t) {
    const matrix = drawAnimals(random);
    const all = byClass(matrix);
    const steps = averageSteps(all);
    const fields = [
      ask("micro", all.pooled.f1, steps.micro, { macro_for_micro: all.f1 }),
      ask("macro", all.f1, steps.macro, { micro_for_macro: all.pooled.f1, other_macro: all.f1OfMeans }),
    ];
    return { tables: [animalTable(matrix, t)], fields };
  },

  macro_means(random, t) {
    const matrix = drawAnimals(random);
    const all = byClass(matrix);
    const terms = (/** @type {"fp" | "fn"} */ error) =>
      `(${all.classes.map((counts) => `${counts.tp}/${counts.tp + counts[error]}`).join(" + ")}) / 3`;
    const fields = [
      ask("macro_precision", all.precision, ["Σ Pₖ / K", terms("fp")], {
        recall_for_precision: all.recall,
        micro_for_macro: all.pooled.precision,
      }),
      ask("macro_recall", all.recall, ["Σ Rₖ / K", terms("fn")], {
        precision_for_recall: all.precision,
        micro_for_macro: all.pooled.recall,
      }),
      ask("f1_of_means", all.f1OfMeans, averageSteps(all).ofMeans, { other_macro: all.f1 }),
    ];
    return { tables: [animalTable(matrix, t)], fields };
  },
};
