// Whether an answer is right, and which known slip a wrong one matches.

import { parseTyped } from "../../shared/format.js";

/**
 * @typedef {import("./parts.js").Field} Field
 * @typedef {{verdict: "right" | "close" | "wrong" | "unreadable" | "comma"} | {verdict: "slip", slip: string}} Judgement
 */

// Three decimals are right whether rounded or cut off. Two are neither right nor a mistake.
const RIGHT = 0.000999;
const CLOSE = 0.0051;

/** The size of the tolerances: 0 where only the very number will do. @param {Field} field @returns {number} */
function scale({ kind }) {
  if (kind === "percent") return 10;
  return kind === "number" ? 1 : 0;
}

/** Whether the answer and every slip can be told apart at two decimals. @param {Field} field @returns {boolean} */
export function isFair(field) {
  const values = [field.answer, ...Object.values(field.slips)].sort((a, b) => a - b);
  const areApart = values.slice(1).every((value, index) => value - values[index] > 2 * CLOSE * scale(field));
  return areApart && values.every(Number.isFinite);
}

/** A decimal, a percentage or a fraction. @param {string} text @param {Field} field @returns {number} */
export function readAnswer(text, field) {
  const plain = text.normalize("NFKC").replace("⁄", "/");
  const parts = (field.kind === "percent" ? plain.replace(/%\s*$/, "") : plain).split("/");
  const [above, below = 1] = parts.map(parseTyped);
  return parts.length > 2 ? Number.NaN : above / below;
}

/** @param {Field} field @param {string} text @returns {Judgement} */
export function judge(field, text) {
  const typed = readAnswer(text, field);
  if (!Number.isFinite(typed)) return { verdict: "unreadable" };
  const isNear = (/** @type {number} */ value, /** @type {number} */ within) =>
    Math.abs(typed - value) <= within * scale(field) + 1e-9;
  if (isNear(field.answer, RIGHT)) return { verdict: "right" };
  if (isNear(field.answer, CLOSE)) return { verdict: "close" };
  // 3,550 reads as thousands, but a student who was asked for three decimals is unlikely to mean that.
  const isCommaInDoubt = field.kind !== "count" && typed !== readAnswer(text.replaceAll(",", "."), field);
  if (isCommaInDoubt && !text.includes(".")) return { verdict: "comma" };
  const slip = Object.keys(field.slips).find((name) => isNear(field.slips[name], CLOSE));
  return slip ? { verdict: "slip", slip } : { verdict: "wrong" };
}

/**
 * A click on the grid of an ROC curve that has been drawn for `done` steps. A straight run may be taken at once.
 * @param {import("../curve.js").Curve} curve @param {number} done @param {number} fp @param {number} tp
 * @returns {Judgement & {done: number}}
 */
export function judgeStep({ steps, points }, done, fp, tp) {
  const { from, hits, alarms } = steps[done];
  const up = tp - from.tp;
  const right = fp - from.fp;
  const reached = points.findIndex((point) => point.tp === tp && point.fp === fp);
  const isStraight = steps.slice(done, reached).every((step) => step.hits * alarms === step.alarms * hits);
  if (reached > done && isStraight) return { verdict: "right", done: reached };
  const slips = {
    tie_split: hits && alarms && ((up === hits && !right) || (right === alarms && !up)),
    step_turned: up === alarms && right === hits,
    corner_cut: reached > done,
  };
  const slip = Object.entries(slips).find(([, isMade]) => isMade)?.[0];
  return slip ? { verdict: "slip", slip, done } : { verdict: "wrong", done };
}
