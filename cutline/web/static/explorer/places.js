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
    const raw = x.map((own, index) => own + 1 - along(index));
    this.stops = raw.map((each) => (SLIDER_LENGTH * (each - raw.at(-1))) / (raw[0] - raw.at(-1)));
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
    const { points, axis, sign } = this.data;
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
    const next = index + 1;
    const isKnown =
      points.complete ||
      next === this.scores.length ||
      (index ? typed >= sign * parseTyped(points.shown[index]) : typed > this.scores[1]) ||
      (points.tp[index] === points.tp[next] && points.fp[index] === points.fp[next]);
    const [low, high, value] = [axis.low, axis.high, Math.min(Math.max(typed, axis.low), axis.high)].map(
      axis.isLog ? Math.log : Number,
    );
    return {
      index: isKnown || this.scores[index] - typed < typed - this.scores[next] ? index : next,
      threshold: String(inFile).replace("Infinity", "∞"),
      x: (value - low) / (high - low),
      isKnown,
    };
  }
}
