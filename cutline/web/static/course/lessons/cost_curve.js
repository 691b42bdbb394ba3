// Lesson 6: each ROC point is a line in cost space, and the cost curve is their lower envelope.

import { envelope, normalizedCost, probabilityCost } from "../curve.js";
import { formula, fraction, percent, range, rate, result } from "../numbers.js";
import {
  area,
  costPlot,
  DIAGONAL,
  guide,
  inRocSpace,
  label,
  missCostDrag,
  missCostSlider,
  probabilityCostFormula,
  probabilityCostMarks,
  ring,
  rocPlot,
  spots,
  stroke,
  TWENTY_CASES,
} from "./parts.js";

const POINTS = TWENTY_CASES.points;
const WHOLE = envelope(POINTS);
// Beside and above the unit square, so that no line runs through a label.
const LABEL_ROOM = 0.16;
const TOP = 1.1;
const LABEL_AT = 0.56;
const heightOfEnvelope = Math.min(...POINTS.map((point) => normalizedCost(point, LABEL_AT)));

/** @param {import("../curve.js").Counts[]} points */
function addedLines(points) {
  if (!points.length) return [];
  const { x, y } = envelope(points);
  const lines = points.map(({ fpr, fnr }) => stroke([0, 1], [fpr, fnr], "muted", { size: 1, opacity: 0.7 }));
  return [...lines, stroke(x, y, "accent", { size: 5 })];
}

/** @param {import("../curve.js").Counts[]} points */
function shading(points) {
  if (!points.length) return [];
  const { x, y } = envelope(points);
  return [area([...x, 1], [...y, 0], "accent")];
}

/** @type {import("./parts.js").Lesson} */
export const costCurve = {
  terms: ["axis", "envelope"],

  sliders: ({ t, say }) => ({
    point: { label: say("point"), stops: range(1, POINTS.length), start: 7 },
    lines: { label: say("lines"), stops: range(0, POINTS.length), start: 0, plays: true },
    c01: missCostSlider(t),
    prevalence: { label: t("lesson.prevalence"), stops: range(0.05, 0.95, 0.05), start: 0.4, write: percent },
  }),

  plots: ({ t, say }) => ({
    roc: rocPlot(t, say("roc_caption")),
    cost: costPlot(t, say("cost_caption"), [-LABEL_ROOM, 1 + LABEL_ROOM], TOP),
  }),

  drags({ prevalence }) {
    const [x, y] = inRocSpace(POINTS);
    return { roc: { slider: "point", x, y }, cost: missCostDrag(prevalence) };
  },

  frame({ point: chosen, lines: count, c01, prevalence }, { t, say }) {
    const point = POINTS[chosen - 1];
    const added = POINTS.slice(0, count);
    const costs = { fn: c01, fp: 1 };
    const x = probabilityCost(costs, prevalence);
    const height = normalizedCost(point, x);
    const roc = [
      DIAGONAL,
      stroke(...inRocSpace(POINTS), "muted", { size: 2.2 }),
      spots(...inRocSpace(POINTS), "muted", 7),
      spots(...inRocSpace(added), "accent", 10, "square"),
      spots(point.fpr, point.recall, "second", 14),
      ring(point.fpr, point.recall),
    ];
    const cost = [
      ...[0, 1].map((end) => guide([end, end], [0, 1])),
      stroke(WHOLE.x, WHOLE.y, "accent", { size: 2, dash: "dash" }),
      ...addedLines(added),
      ...probabilityCostMarks(x, TOP),
      stroke([0, 1], [point.fpr, point.fnr], "second"),
      spots([0, 1], [point.fpr, point.fnr], "second", 12),
      label(-0.015, point.fpr, "FPR", -1),
      label(1.015, point.fnr, "FNR", 1),
      stroke([LABEL_AT, LABEL_AT], [0.1, heightOfEnvelope], "ink", { size: 1 }),
      { ...label(LABEL_AT, 0.065, say("envelope_label")), clears: true },
      // After the label, which would rub it out.
      ...shading(added),
      ring(x, height),
    ];
    const { tp, fn, fp, positives, negatives } = point;
    const fpr = fraction(fp, negatives);
    const tpr = fraction(tp, positives);
    const fnr = fraction(fn, positives);
    // Every stop of both sliders is a whole number of twentieths.
    const misses = Math.round(400 * prevalence * c01);
    const alarms = Math.round(400 * (1 - prevalence));
    const share = fraction(misses, misses + alarms);
    const rest = fraction(alarms, misses + alarms);
    const formulas = [
      probabilityCostFormula(t, costs, prevalence),
      formula(say("height"), "FNR · P(+) + FPR · (1 − P(+))", `${fnr} × ${share} + ${fpr} × ${rest}`, result(height)),
    ];
    if (count) {
      const name = say(count === POINTS.length ? "expected_cost" : "area_so_far", { count });
      formulas.push(formula(name, "∫ min (FNR · x + FPR · (1 − x)) dx", result(envelope(added).area)));
    }
    return { marks: { roc, cost }, formulas, sentence: say("sentence", { fpr, tpr, fnr }) };
  },

  quiz: () => ({ points: POINTS.length, useful: WHOLE.x.length - 1, area: rate(WHOLE.area) }),
};
