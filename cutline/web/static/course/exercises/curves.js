// Exercises on the ROC curve, on pairs and on the P-R curve.

import { Counts } from "../curve.js";
import { pairSteps, rateSteps } from "../lessons/parts.js";
import { range, sum, tidy } from "../numbers.js";
import { askRates } from "./matrix.js";
import { ask, casesTable, drawCases, given } from "./parts.js";

/** @typedef {import("./matrix.js").Exercises} Exercises */

/** @type {Exercises} */
export const roc = {
  draw(random, t) {
    const curve = drawCases(random, 4, 5, true);
    return { tables: [casesTable(curve, t)], fields: [], curve, ranked: curve.cases };
  },

  point(random, t) {
    const curve = drawCases(random, 4, 5);
    const { to: point } = random.one(curve.steps.slice(2, -2));
    const { fpr, recall, precision, threshold } = point;
    const fields = [
      ask("x", fpr, rateSteps(point).fpr, { axes_swapped: recall, specificity: 1 - fpr }),
      ask("y", recall, rateSteps(point).recall, { axes_swapped: fpr, precision_for_recall: precision }),
    ];
    return { values: { threshold }, tables: [casesTable(curve, t)], fields, ranked: curve.cases };
  },

  trapezoids(random) {
    const x = [0, ...random.some(range(0.1, 0.6, 0.1), 2).sort(), 1];
    const y = [0, ...random.some(range(0.4, 0.9, 0.1), 2).sort(), 1];
    const strips = [1, 2, 3].map((end) => ({ width: tidy(x[end] - x[end - 1]), left: y[end - 1], right: y[end] }));
    const [under, over] = /** @type {const} */ (["left", "right"]).map((side) =>
      sum(strips.map((strip) => strip.width * strip[side])),
    );
    const terms = strips.map(({ width, left, right }) => `½ × ${width} × (${left} + ${right})`).join(" + ");
    const fields = [ask("auc", (under + over) / 2, [terms], { rectangles_under: under, rectangles_over: over })];
    const rows = [
      ["FPR", ...x],
      ["TPR", ...y],
    ];
    const isAboveChance = y[1] > x[1] && y[2] > x[2];
    if (isAboveChance) return { tables: [given(undefined, rows)], fields };
  },
};

/** @type {Exercises} */
export const ranking = {
  pairs(random, t) {
    const curve = drawCases(random, 4, random.whole(4, 5), true);
    const { auc, right, wrong, tied, pairs } = curve;
    const steps = pairSteps(curve);
    const fields = [
      ask("auc", auc, steps.auc, {
        tie_whole: (right + tied) / pairs,
        tie_dropped: right / pairs,
        loss_for_auc: 1 - auc,
      }),
      ask("rank_loss", 1 - auc, steps.rankLoss, {
        tie_whole: (wrong + tied) / pairs,
        tie_dropped: wrong / pairs,
        auc_for_loss: auc,
      }),
    ];
    return { tables: [casesTable(curve, t)], fields, ranked: curve.cases };
  },

  all_pairs(random, t) {
    const curve = drawCases(random, 3, random.whole(4, 5), true);
    const { wrong, tied, pairs, positives, negatives, cases } = curve;
    const ordered = cases.length * (cases.length - 1);
    const beatenBy = positives.map((score) => negatives.filter((other) => other > score).length);
    const fields = [
      ask("wrong_pairs", wrong, [beatenBy.join(" + ")], { tie_is_wrong: wrong + tied }, "count"),
      ask("all_pairs", wrong / ordered, pairSteps(curve).allPairs, {
        other_loss: 1 - curve.auc,
        unordered: (2 * wrong) / ordered,
        mixed_pairs: wrong / pairs,
      }),
    ];
    return { tables: [casesTable(curve, t)], fields, ranked: cases };
  },

  order_only(random) {
    const positives = 10 * random.whole(2, 6);
    const negatives = 50 * random.whole(1, 4);
    const auc = random.whole(65, 95) / 100;
    const pairs = positives * negatives;
    const fields = [
      ask(
        "wrong_pairs",
        Math.round((1 - auc) * pairs),
        ["(1 − AUC) · m⁺m⁻", `(1 − ${auc}) × ${positives} × ${negatives}`],
        { right_pairs: Math.round(auc * pairs) },
        "count",
      ),
      ask("halved", auc, ["AUC"], { size_matters: auc / 2 }),
      ask("reversed", 1 - auc, ["1 − AUC", `1 − ${auc}`], { order_kept: auc }),
    ];
    return { values: { positives, negatives, auc }, fields };
  },
};

/** @type {Exercises} */
export const precisionRecall = {
  average_precision(random, t) {
    const curve = drawCases(random, 4, 5);
    const tops = curve.rises.map(({ to }) => to);
    const terms = tops.map(({ tp, fp }) => `${tp}/${tp + fp}`).join(" + ");
    const straight =
      sum(tops.map((top, index) => (top.precision + (tops[index - 1]?.precision ?? 1)) / 2)) / tops.length;
    const steps = ["Σᵢ (Rᵢ − Rᵢ₋₁) Pᵢ", `(${terms}) / ${tops.length}`];
    const fields = [
      ask("average_precision", curve.averagePrecision, steps, { straight_line: straight, auc_for_ap: curve.auc }),
    ];
    return { tables: [casesTable(curve, t)], fields, ranked: curve.cases };
  },

  break_even(random, t) {
    const curve = drawCases(random, 5, 6);
    const even = curve.breakEven();
    const point = random.one(curve.points.slice(3, -1));
    const fields = [
      ask("break_even", even.precision, rateSteps(even).precision, { threshold_for_value: even.threshold }),
      askRates(point).f1,
    ];
    return { values: { threshold: point.threshold }, tables: [casesTable(curve, t)], fields, ranked: curve.cases };
  },

  halfway(random, t) {
    const positives = 20;
    const tp = random.whole(3, 6);
    const fp = random.whole(1, 2);
    const hits = random.whole(4, 6);
    const alarms = random.whole(12, 30);
    const [high, middle, low] = [0, 1, 2].map(
      (halves) => new Counts(tp + halves * hits, positives - tp - halves * hits, fp + halves * alarms, 0),
    );
    const { recall, precision } = askRates(middle);
    precision.slips.straight_line = (high.precision + low.precision) / 2;
    const rows = [
      ["A", high.tp, high.fp],
      ["B", low.tp, low.fp],
    ];
    return {
      values: { positives },
      tables: [given([t("metric.threshold.name"), "TP", "FP"], rows)],
      fields: [recall, precision],
    };
  },
};
