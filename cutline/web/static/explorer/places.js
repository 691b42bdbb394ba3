// Where a threshold stands: among the points, on the score axis and on its slider.

import { parseTyped } from "../shared/format.js";

/** @typedef {import("./model.js").Place} Place */

export const NO_THRESHOLD = "none";
const SLIDER_LENGTH = 1000;

export class Places {
  /** @param {any} data One view of the payload. */
  constructor(data) {
    this.data = data;
    /** @type {import("./model.js").Points} */
    const { exact, tp, fp, x, positives, negatives } = data.points;
    this.scores = exact.map(parseTyped);
    // Half by score and half along the ROC curve, so that no stretch of the slider is dead on any kind of score.
    const along = (/** @type {number} */ index) =>
      (tp[index] / (positives || 1) + fp[index] / (negatives || 1)) / (positives && negatives ? 2 : 1);
    const raw = x.map((place, index) => place + 1 - along(index));
    this.stops = raw.map((stop) => (SLIDER_LENGTH * (stop - raw.at(-1))) / (raw[0] - raw.at(-1)));
  }

  /** @param {number} index @returns {Place} */
  at(index) {
    const { shown, x } = this.data.points;
    return { index, threshold: shown[index], x: x[index] };
  }

  /**
   * @param {string} text
   * @returns {(Place & {isKnown: boolean}) | undefined} Undefined if it is no number. If its counts are not known
   * here, the index is that of the nearest point.
   */
  typed(text) {
    const { sign } = this.data;
    // Where low scores are positive, all but the file's own units are negated.
    const inFile = parseTyped(text);
    const typed = sign * inFile;
    const isNothing = [NO_THRESHOLD, this.data.text.flag_nothing].includes(text.trim());
    if (isNothing || (typed === Infinity && this.scores[0] === Infinity)) return { ...this.at(0), isKnown: true };
    if (Number.isNaN(typed)) return undefined;
    const index = Math.max(
      this.scores.findLastIndex((score) => score >= typed),
      0,
    );
    const isKnown = this.flagsTheSameRows(typed, index);
    const isNextNearer = !isKnown && typed - this.scores[index + 1] <= this.scores[index] - typed;
    return {
      index: isNextNearer ? index + 1 : index,
      threshold: String(inFile).replace("Infinity", "∞"),
      x: this.onAxis(typed),
      isKnown,
    };
  }

  /**
   * Whether a threshold is sure to flag what the point above it flags. Scores between points may have been left out.
   * @param {number} threshold @param {number} index @returns {boolean}
   */
  flagsTheSameRows(threshold, index) {
    const { points, sign } = this.data;
    const next = index + 1;
    if (points.complete || next === this.scores.length) return true;
    if (points.tp[index] === points.tp[next] && points.fp[index] === points.fp[next]) return true;
    return index === 0 ? threshold > this.scores[1] : threshold >= sign * parseTyped(points.shown[index]);
  }

  /** @param {number} score @returns {number} From 0 to 1. */
  onAxis(score) {
    const { low, high, isLog } = this.data.axis;
    const scaled = isLog ? Math.log : Number;
    const inside = Math.min(Math.max(score, low), high);
    return (scaled(inside) - scaled(low)) / (scaled(high) - scaled(low));
  }
}
