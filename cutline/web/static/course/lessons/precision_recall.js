// Lesson 12: when one P-R curve encloses another, the break-even point and F1, and why the curve is drawn in steps.

import { Counts, Curve } from "../curve.js";
import { formula, range, rate, result } from "../numbers.js";
import { DIAGONAL, precisionPlot, precisionSteps, rateSteps, ring, spots, stroke } from "./parts.js";

const B_RANKS = [2, 4, 6, 8, 10, 13, 15, 20];
const BEST_LAST = 10;
const WORST_LAST = 20;
// Between two thresholds of a third model lie this many positives, each with five negatives.
const GAP = 12;

/** Twenty cases whose positives have these ranks. @param {number[]} ranks @returns {Curve} */
function ranked(ranks) {
  return new Curve(range(1, WORST_LAST).map((rank) => ({ isPositive: ranks.includes(rank), score: -rank })));
}

const A = ranked([1, 2, 4, 5, 6, 8, 11, 16]);
const A_RECALLS = A.steps.map(({ to }) => to.recall);
const A_PRECISIONS = A.steps.map(({ to }) => to.precision);

/** Model B, with its late positives pushed up so that the last has this rank. @param {number} last */
function rival(last) {
  return ranked(B_RANKS.map((rank, index) => Math.min(rank, last - (B_RANKS.length - 1 - index))));
}

/** What flagging a random part of the cases in the gap gives on average. @param {number} hits @returns {Counts} */
function inGap(hits) {
  return new Counts(4 + hits, 16 - hits, 1 + 5 * hits, 199 - 5 * hits);
}

/** The precision that a straight line across the gap claims. @param {number} hits @returns {number} */
function onLine(hits) {
  return inGap(0).precision + (hits / GAP) * (inGap(GAP).precision - inGap(0).precision);
}

/** @type {import("./parts.js").Lesson} */
export const precisionRecall = {
  sliders: ({ say }) => ({
    flagged: { label: say("flagged"), stops: range(1, A.cases.length), start: 5, plays: true },
    last: { label: say("last"), stops: range(BEST_LAST, WORST_LAST), start: WORST_LAST },
    gap: { label: say("gap"), stops: range(0, GAP), start: GAP / 2, write: (hits) => `${hits}/${GAP}` },
  }),

  plots: ({ t, say }) => ({
    curves: precisionPlot(t, say("caption")),
    gap: { ...precisionPlot(t, say("gap_caption")), title: say("gap_chart") },
  }),

  drags: () => ({
    curves: { slider: "flagged", x: A_RECALLS, y: A_PRECISIONS },
    gap: { slider: "gap", x: range(0, GAP).map((hits) => inGap(hits).recall) },
  }),

  frame({ flagged, last, gap }, { t, say }) {
    const B = rival(last);
    const point = A.points[flagged];
    const mixed = inGap(gap);
    const path = range(0, GAP, 0.25).map(inGap);
    const start = path[0];
    const end = path.at(-1);
    const recalls = [start.recall, end.recall];
    const precisions = [start.precision, end.precision];
    const marks = {
      curves: [
        DIAGONAL,
        stroke(...precisionSteps(B), "second", { dash: "dash" }),
        stroke(...precisionSteps(A), "accent"),
        spots(A_RECALLS, A_PRECISIONS, "accent", 5),
        spots(B.breakEven().recall, B.breakEven().precision, "second", 14, "diamond"),
        spots(A.breakEven().recall, A.breakEven().precision, "accent", 11, "diamond"),
        ring(point.recall, point.precision),
      ],
      gap: [
        stroke(recalls, precisions, "fn", { size: 2, dash: "dash" }),
        stroke([0, start.recall, ...recalls], [start.precision, ...precisions, end.precision], "accent"),
        stroke(
          path.map((point) => point.recall),
          path.map((point) => point.precision),
          "ink",
          { size: 2, dash: "dot" },
        ),
        spots(recalls, precisions, "accent", 12),
        spots(mixed.recall, onLine(gap), "fn", 10, "square"),
        ring(mixed.recall, mixed.precision),
      ],
    };
    const row = (/** @type {string} */ name, /** @type {(curve: Curve) => number} */ measure) => [
      name,
      ...[A, B].map((curve) => ({
        text: rate(measure(curve)),
        strong: measure(curve) > Math.min(measure(A), measure(B)),
      })),
    ];
    const rows = [
      row(say("break_even"), (curve) => curve.breakEven().precision),
      row(say("best_f1"), (curve) => curve.bestF(1).f1),
      row(t("metric.average_precision.name"), (curve) => curve.averagePrecision),
    ];
    const ahead = B.rises.find(({ to }, index) => to.precision > A.rises[index].to.precision);
    const { tp, fp, positives } = point;
    return {
      marks,
      sentence: ahead ? say("crosses", { recall: `${ahead.to.tp}/${positives}` }) : say("encloses"),
      tables: [{ header: ["", "A", "B"], rows }],
      formulas: [
        formula(
          say("f1_here", { precision: `${tp}/${tp + fp}`, recall: `${tp}/${positives}` }),
          ...rateSteps(point).f1,
          result(point.f1),
        ),
        formula(say("in_gap", { line: rate(onLine(gap)) }), ...rateSteps(mixed).precision, result(mixed.precision)),
      ],
    };
  },

  quiz: () => ({
    high: rate(inGap(0).precision),
    low: rate(inGap(GAP).precision),
    line: rate(onLine(GAP / 2)),
    real: rate(inGap(GAP / 2).precision),
    tp: inGap(GAP / 2).tp,
    fp: inGap(GAP / 2).fp,
  }),
};
