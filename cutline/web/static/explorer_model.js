// What follows from one operating point and a set of costs. The counts come from Python; only ratios are taken here.

/**
 * @typedef {object} Points From "flag nothing" down to the lowest score.
 * @property {string[]} shown Each threshold, with enough digits to flag the same rows when typed back.
 * @property {string[]} exact
 * @property {number[]} tp
 * @property {number[]} fp
 * @property {number[]} x Places on the score axis, from 0 to 1.
 * @property {number[]} allowed 1 where the threshold is within the limits.
 * @property {Choice} choice
 * @property {number} positives
 * @property {number} negatives
 * @property {boolean} complete Whether every distinct score is here.
 */
/**
 * The points that can be the cheapest within the limits, with their counts on the rows that choose.
 * @typedef {{index: number[], tp: number[], fp: number[], positives: number, negatives: number}} Choice
 */
/** @typedef {{fn: number, fp: number, tp: number, tn: number}} Cells */
/** @typedef {{index: number, threshold: string, x: number, costs: Cells, prevalence: number | null}} State */

const ROUNDING = 1e-13;

/** Why the costs are refused, as a catalogue key. @param {Cells} costs @returns {string | undefined} */
export function costFault({ fn, fp, tp, tn }) {
  if (![fn, fp, tp, tn].every((cost) => Math.abs(cost) <= 1e15)) return "cost_not_finite";
  if (fn < tp) return "cost_miss_below_hit";
  if (fp < tn) return "cost_alarm_below_rejection";
  return fn === tp && fp === tn ? "cost_no_penalty" : undefined;
}

export class Model {
  /** @param {Points} points @param {State} state */
  constructor(points, state) {
    this.points = points;
    this.state = state;
    const { positives, negatives } = points;
    this.prevalence = state.prevalence ?? positives / (positives + negatives);
    // What one row of each class stands for, as a share of all cases in deployment.
    this.positiveWeight = positives ? this.prevalence / positives : 0;
    this.negativeWeight = negatives ? (1 - this.prevalence) / negatives : 0;
    this.probabilityCost = this.probabilityCostOf(points);
  }

  /** @param {{positives: number, negatives: number}} rows @returns {number} */
  probabilityCostOf({ positives, negatives }) {
    const { costs } = this.state;
    const prevalence = this.state.prevalence ?? positives / (positives + negatives);
    const missStake = prevalence * (costs.fn - costs.tp);
    return missStake / (missStake + (1 - prevalence) * (costs.fp - costs.tn));
  }

  /** Until then, a cost is just a number of mistakes. @returns {boolean} */
  hasCosts() {
    const { fn, fp, tp, tn } = this.state.costs;
    return fn !== 1 || fp !== 1 || tp !== 0 || tn !== 0;
  }

  /** @param {number} index @returns {Cells} */
  counts(index) {
    const { tp, fp, positives, negatives } = this.points;
    return { tp: tp[index], fp: fp[index], fn: positives - tp[index], tn: negatives - fp[index] };
  }

  /** @param {number} index @returns {Cells} */
  shares(index) {
    const { tp, fp, fn, tn } = this.counts(index);
    const [positive, negative] = [this.positiveWeight, this.negativeWeight];
    return { tp: tp * positive, fn: fn * positive, fp: fp * negative, tn: tn * negative };
  }

  /** @param {number} index @returns {number} */
  cost(index) {
    const { tp, fp, fn, tn } = this.shares(index);
    const costs = this.state.costs;
    return tp * costs.tp + fp * costs.fp + fn * costs.fn + tn * costs.tn;
  }

  /** @param {number} index @returns {Record<string, number>} NaN where a rate is undefined. */
  rates(index) {
    const own = this.counts(index);
    // At the file's own prevalence the counts themselves give each ratio without rounding.
    const { tp, fp, fn, tn } = this.state.prevalence === null ? own : this.shares(index);
    return {
      recall: own.tp / this.points.positives,
      fpr: own.fp / this.points.negatives,
      specificity: own.tn / this.points.negatives,
      precision: tp / (tp + fp),
      accuracy: (tp + tn) / (tp + fp + fn + tn),
      f1: (2 * tp) / (2 * tp + fp + fn),
    };
  }

  /**
   * The point that the choosing rows find cheapest at this P(+); the highest threshold among equals.
   * @param {number} [at] @returns {number | undefined} Undefined if no threshold is within the limits.
   */
  cheapest(at = this.probabilityCostOf(this.points.choice)) {
    const { index, tp, fp, positives, negatives } = this.points.choice;
    const loss = (/** @type {number} */ own) =>
      (at * (positives - tp[own])) / (positives || 1) + ((1 - at) * fp[own]) / (negatives || 1);
    return index[index.reduce((best, _, own) => (loss(own) * (1 + ROUNDING) < loss(best) ? own : best), 0)];
  }
}

/** The index in 0..length with the least distance. @param {number} length @param {(index: number) => number} distance */
export function nearest(length, distance) {
  let [best, least] = [0, Infinity];
  for (let index = 0; index < length; index += 1) {
    const own = distance(index);
    if (own < least) [best, least] = [index, own];
  }
  return best;
}
