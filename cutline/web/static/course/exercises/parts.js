// What an exercise is made of, and the synthetic data that several exercises draw.

import { Counts, Curve } from "../curve.js";
import { range } from "../numbers.js";

/**
 * @typedef {import("../chance.js").Random} Random
 * @typedef {import("../markup.js").Translate} Translate
 * @typedef {import("../markup.js").Table} Table
 *
 * @typedef {object} Field One thing to find.
 * @property {string} name Its label is `exercise.ask.<name>`.
 * @property {"number" | "percent" | "count" | "score" | "choice"} kind A count, a score and a choice must be exact.
 * @property {number} answer For a choice, the index of the option.
 * @property {import("../numbers.js").Step[]} steps The working that leads to it.
 * @property {Record<string, number>} slips What each known mistake gives, by its key under `exercise.slip`.
 * @property {string[]} [options]
 *
 * @typedef {object} Problem
 * @property {Record<string, string | number>} [values] For its prompt.
 * @property {Table[]} [tables]
 * @property {Field[]} fields
 * @property {Curve} [curve] An ROC curve to draw.
 * @property {boolean} [drawsLine] Whether the first two fields are the ends of a cost line.
 * @property {import("../curve.js").Case[]} [ranked] Shown in the key.
 *
 * @typedef {(random: Random, t: Translate) => Problem | undefined} Exercise Undefined asks for another draw.
 */

/**
 * @param {string} name @param {number} answer @param {Field["steps"]} [steps] @param {Field["slips"]} [slips]
 * @param {Field["kind"]} [kind] @returns {Field}
 */
export function ask(name, answer, steps = [], slips = {}, kind = "number") {
  return { name, kind, answer, steps, slips };
}

/** @param {string} name @param {string[]} options @param {number} answer @param {Field["slips"]} [slips] @returns {Field} */
export function choose(name, options, answer, slips = {}) {
  return { ...ask(name, answer, [], slips, "choice"), options };
}

/** Distinct scores, highest first. @param {Random} random @param {number} count @returns {number[]} */
export function drawScores(random, count) {
  return random.some(range(0.05, 0.95, 0.05), count).sort((a, b) => b - a);
}

/**
 * Cases that a model ranks better than chance, though not perfectly.
 * @param {Random} random @param {number} positives @param {number} negatives
 * @param {boolean} [hasTie] Whether one positive and one negative share a score. @returns {Curve}
 */
export function drawCases(random, positives, negatives, hasTie = false) {
  for (;;) {
    const scores = drawScores(random, positives + negatives);
    const positiveScores = random.some(scores, positives);
    const others = scores.filter((score) => !positiveScores.includes(score));
    if (hasTie) others[random.whole(0, negatives - 1)] = random.one(positiveScores);
    const curve = Curve.of(positiveScores, others);
    if (curve.auc > 0.6 && curve.wrong > 1) return curve;
  }
}

/** @param {Random} random @returns {Counts} */
export function drawCounts(random) {
  const positives = random.one([20, 25, 30, 40]);
  const total = random.one([100, 200]);
  const fn = random.whole(2, positives / 2 - 1);
  const fp = random.whole(3, 30);
  return new Counts(positives - fn, fn, fp, total - positives - fp);
}

/** Unequal, with the miss dearer more often than not. @param {Random} random @returns {import("../curve.js").Costs} */
export function drawCosts(random) {
  const cheap = random.whole(1, 3);
  const dear = random.whole(4, 9);
  return random.whole(0, 3) ? { fn: dear, fp: cheap } : { fn: cheap, fp: dear };
}

/** @param {import("../curve.js").Costs} costs @returns {import("../curve.js").Costs} */
export function swapped({ fn, fp }) {
  return { fn: fp, fp: fn };
}

/** @param {string[]} header @param {(string | number)[][]} rows @returns {Table} */
export function given(header, rows) {
  return { header, rows: rows.map((row) => row.map(String)) };
}

/** @param {Record<string, number[]>} lists By their names. @returns {Table} */
export function listsTable(lists) {
  return {
    rows: Object.entries(lists).map(([name, scores]) => [name, scores.join(", ")]),
    textColumns: 2,
    name: "lists",
  };
}

/** @param {Curve} curve @param {Translate} t @returns {Table} */
export function casesTable({ positives, negatives }, t) {
  return listsTable({
    [t("exercise.positive_scores")]: positives,
    [t("exercise.negative_scores")]: negatives,
  });
}

/** @param {Counts} counts @param {Translate} t @returns {Table} */
export function countsTable({ tp, fn, fp, tn }, t) {
  const positive = t("lesson.positive");
  const negative = t("lesson.negative");
  return given(
    [t("lesson.averages.corner"), positive, negative],
    [
      [positive, tp, fn],
      [negative, fp, tn],
    ],
  );
}
