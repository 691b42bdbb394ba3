// Lesson 8: micro F1 hardly notices a rare class, and macro F1 does.

import { byClass } from "../curve.js";
import { filled, formula, range, rate, result } from "../numbers.js";
import { box, guide, label, rateSteps } from "./parts.js";

const CLASSES = ["cat", "dog", "fox"];
const FOXES = 20;
const MOST_FOUND = 18;
const FEWEST_FOUND = 2;
const RIGHT_EDGE = 1.2;
const BAR_COLORS = ["muted", "muted", "second", "accent", "accent"];

/** The foxes that are not found are taken for dogs. @param {number} foxesFound @returns {number[][]} */
function matrixWith(foxesFound) {
  return [
    [475, 24, 1],
    [23, 456, 1],
    [0, FOXES - foxesFound, foxesFound],
  ];
}

/** @param {number[][]} matrix @param {import("../markup.js").Translate} t @returns {import("../markup.js").Table} */
export function animalTable(matrix, t) {
  const names = CLASSES.map((name) => t(`lesson.averages.${name}`));
  const rows = matrix.map((row, actual) => [
    names[actual],
    ...row.map((count, called) => ({ text: String(count), strong: actual === called })),
  ]);
  return { header: [t("lesson.averages.corner"), ...names], rows };
}

/** The symbols of each average, then its numbers. @param {ReturnType<typeof byClass>} averages */
export function averageSteps({ classes, pooled, precision, recall }) {
  const fractions = classes.map(({ tp, fn, fp }) => `${2 * tp}/${2 * tp + fn + fp}`);
  return {
    micro: ["2ΣTPₖ / (2ΣTPₖ + ΣFNₖ + ΣFPₖ)", rateSteps(pooled).f1[1]],
    macro: ["Σ F1ₖ / K", `(${fractions.join(" + ")}) / ${fractions.length}`],
    ofMeans: ["2P̄R̄ / (P̄ + R̄)", filled`2 × ${precision} × ${recall} / (${precision} + ${recall})`],
  };
}

/** @type {import("./parts.js").Lesson} */
export const averages = {
  sliders: ({ say }) => ({
    found: {
      label: say("found"),
      stops: range(0, FOXES),
      start: MOST_FOUND,
      write: (foxesFound) => `${foxesFound} / ${FOXES}`,
    },
  }),

  plots({ t, say }) {
    const ticktext = [...CLASSES, "micro", "macro"].map((name) => say(name));
    const x = { title: t("metric.f1.name"), range: [0, RIGHT_EDGE], tickvals: range(0, 1, 0.2) };
    const y = { title: "", range: [ticktext.length - 0.5, -0.5], tickvals: range(0, ticktext.length - 1), ticktext };
    return { bars: { title: say("chart"), x, y } };
  },

  drags: () => ({
    bars: { slider: "found", x: range(0, FOXES).map((foxesFound) => byClass(matrixWith(foxesFound)).classes[2].f1) },
  }),

  frame({ found: foxesFound }, { t, say }) {
    const all = byClass(matrixWith(foxesFound));
    const micro = all.pooled.f1;
    const macro = all.f1;
    const steps = averageSteps(all);
    const bars = [...all.classes.map((counts) => counts.f1), micro, macro].flatMap((value, row) => [
      box([0, value], [row - 0.3, row + 0.3], BAR_COLORS[row], 0.85),
      label(value, row, rate(value), 1),
    ]);
    return {
      marks: { bars: [guide([0, RIGHT_EDGE], [2.5, 2.5]), ...bars] },
      sentence: say("sentence", { found: foxesFound, foxes: FOXES, micro: rate(micro), macro: rate(macro) }),
      tables: [animalTable(matrixWith(foxesFound), t)],
      formulas: [
        formula(t("metric.f1_micro.name"), ...steps.micro, result(micro)),
        formula(t("metric.f1_macro.name"), ...steps.macro, result(macro)),
        formula(t("metric.f1_of_macro_means.name"), ...steps.ofMeans, result(all.f1OfMeans)),
      ],
    };
  },

  quiz() {
    const before = byClass(matrixWith(MOST_FOUND));
    const after = byClass(matrixWith(FEWEST_FOUND));
    return {
      most: MOST_FOUND,
      fewest: FEWEST_FOUND,
      micro_before: rate(before.pooled.f1),
      micro_after: rate(after.pooled.f1),
      macro_before: rate(before.f1),
      macro_after: rate(after.f1),
    };
  },
};
