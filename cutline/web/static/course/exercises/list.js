// Each lesson's exercises, drawn from a seed.

import { Random } from "../chance.js";
import { LESSON_KEYS } from "../lessons/list.js";
import { isFair } from "./check.js";
import { calibration, costCurve, costs, crossing } from "./costs.js";
import { precisionRecall, ranking, roc } from "./curves.js";
import { regression } from "./errors.js";
import { labels } from "./labels.js";
import { accuracy, averages, threshold } from "./matrix.js";
import { promise, uncertainty } from "./samples.js";

/** @typedef {import("./parts.js").Problem & {name: string, id: string, title: string, prompt: string}} Posed */

/** @type {Record<string, import("./matrix.js").Exercises>} */
const EXERCISES = {
  threshold,
  accuracy,
  roc,
  ranking,
  costs,
  "cost-curve": costCurve,
  crossing,
  averages,
  regression,
  promise,
  calibration,
  "precision-recall": precisionRecall,
  uncertainty,
  labels,
};

/**
 * Each exercise has a stream of its own, so adding or changing one leaves the others' numbers as they were.
 * @param {string} lesson @param {string} seed @param {import("../markup.js").Translate} t @returns {Posed[]}
 */
export function pose(lesson, seed, t) {
  return Object.entries(EXERCISES[lesson]).map(([name, draw], index) => {
    const id = `${name}/${seed}`;
    const random = new Random(id);
    let problem;
    do problem = draw(random, t);
    while (!problem?.fields.every(isFair));
    const title = `${LESSON_KEYS.indexOf(lesson) + 1}.${index + 1} ${t(`exercise.${name}.title`)}`;
    return { ...problem, name, id, title, prompt: t(`exercise.${name}.prompt`, problem.values) };
  });
}
