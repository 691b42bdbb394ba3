// Lesson 4: the AUC is the share of positive-negative pairs that are in the right order.

import { Curve } from "../curve.js";
import { formula, result, stated, tidy } from "../numbers.js";
import { area, box, DIAGONAL, inRocSpace, label, pairSteps, rocPlot, stroke } from "./parts.js";

const COLORS = { "✓": "accent", "✗": "fn", "½": "muted" };
// Room left of the grid for the positives' scores, which change places and so cannot be ticks.
const LABEL_ROOM = 0.24;
const CELL_GAP = 0.004;
// Beyond this many characters the negatives' scores stand upright, and need a deeper margin.
const CHARACTERS_ACROSS = 20;
const CHARACTER_PIXELS = 6;

/**
 * Highest scores at the bottom left, so that the right pairs take the shape of the area under the ROC curve.
 * @param {Curve} curve @param {number} moved The outlined positive's score.
 */
function grid({ positives, negatives }, moved) {
  const width = 1 / negatives.length;
  const height = 1 / positives.length;
  const edges = (/** @type {number} */ index, /** @type {number} */ size) => [
    index * size + CELL_GAP,
    (index + 1) * size - CELL_GAP,
  ];
  const rows = positives.flatMap((positive, row) => [
    label(0, (row + 0.5) * height, String(positive), -1),
    ...negatives.flatMap((negative, column) => {
      /** @type {"✓" | "✗" | "½"} */
      let verdict = "½";
      if (positive > negative) verdict = "✓";
      if (positive < negative) verdict = "✗";
      const cell = box(edges(column, width), edges(row, height), COLORS[verdict], 0.3);
      return [cell, label((column + 0.5) * width, (row + 0.5) * height, verdict)];
    }),
  ]);
  const left = 0.01 - LABEL_ROOM;
  const bottom = positives.indexOf(moved) * height;
  const top = bottom + height;
  return [...rows, stroke([left, 0.997, 0.997, left, left], [bottom, bottom, top, top, bottom], "ink", { size: 2 })];
}

/** @type {import("./parts.js").Lesson} */
export const ranking = {
  hasCaseTable: true,

  /** Stops on every score and between them: all the places that a case can take in the ranking. */
  sliders({ say, cases }) {
    const scores = cases.steps.map((step) => step.to.threshold).reverse();
    const gaps = scores.slice(1).map((score, index) => score - scores[index]);
    const beyond = (gaps.length ? Math.min(...gaps) : 1) / 2;
    const stops = [
      scores[0] - beyond,
      ...scores.flatMap((score, index) => [score, score + (gaps[index] / 2 || beyond)]),
    ];
    return { score: { label: say("score"), stops: stops.map(tidy), start: cases.positives.at(-1) } };
  },

  plots({ t, say, cases }) {
    const ticktext = cases.negatives.map(String);
    const longest = Math.max(...ticktext.map((tick) => tick.length));
    const isCrowded = ticktext.length * longest > CHARACTERS_ACROSS;
    const ticks = { ticktext, tickvals: ticktext.map((_, index) => (index + 0.5) / ticktext.length) };
    const x = {
      title: say("negative_scores"),
      range: [-LABEL_ROOM, 1],
      tickangle: isCrowded ? -90 : 0,
      showline: false,
      ...ticks,
    };
    const y = {
      title: say("positive_scores"),
      range: [-0.02, 1.02],
      showticklabels: false,
      showline: false,
      ticks: "",
    };
    const roomBelow = isCrowded ? CHARACTER_PIXELS * (longest - 1) : 0;
    return {
      pairs: { title: say("chart"), caption: say("caption"), x, y, square: true, roomBelow },
      roc: rocPlot(t, say("roc_caption")),
    };
  },

  frame({ score }, { t, say, cases }) {
    const curve = Curve.of([...cases.positives.slice(0, -1), score], cases.negatives);
    const { pairs, right, wrong, tied, auc } = curve;
    const [x, y] = inRocSpace(curve.points);
    const steps = pairSteps(curve);
    const size = curve.cases.length;
    const roc = [
      DIAGONAL,
      area([...x, 1], [...y, 0], COLORS["✓"]),
      area([...x, 0], [...y, 1], COLORS["✗"]),
      stroke(x, y, "accent"),
      label(0.97, 0.05, stated("AUC", auc), -1, 1),
    ];
    return {
      marks: { pairs: grid(curve, score), roc },
      sentence: say("sentence", { pairs, right, wrong, tied }),
      formulas: [
        formula(t("metric.auc.name"), ...steps.auc, result(auc)),
        formula(t("metric.rank_loss.name"), ...steps.rankLoss, result(1 - auc)),
        formula(t("metric.rank_loss_all_pairs.name"), ...steps.allPairs, result(wrong / (size * (size - 1)))),
      ],
    };
  },

  quiz: ({ cases }) => ({ pairs: cases.pairs, halves: 2 * cases.pairs }),
};
