// What follows from one operating point and a set of costs. The counts come from Python; only ratios are taken here.

/** @typedef {{fn: number, fp: number, tp: number, tn: number}} Cells */
/**
 * @typedef {object} Sums What lies above each of some falling thresholds.
 * @property {number[]} tp
 * @property {number[]} fp
 * @property {Partial<Record<keyof Cells, number[]>>} amounts For the cells that a column prices.
 * @property {number} positives
 * @property {number} negatives
 */
/**
 * @typedef {object} Details From "flag nothing" down to the lowest score.
 * @property {string[]} shown Each threshold, with enough digits to flag the same rows when typed back.
 * @property {string[]} exact
 * @property {number[]} x Places on the score axis, from 0 to 1.
 * @property {number[]} allowed 1 where the threshold is within the limits.
 * @property {number[]} [allowedLow] The same for a band's low end.
 * @property {Sums & {index: number[]}} choice The points that can be the cheapest, on the rows that choose.
 * @property {boolean} complete Whether every distinct score is here.
 */
/** @typedef {Sums & Details} Points */
/** @typedef {{index: number, threshold: string, x: number}} Place */
/** @typedef {{costs: Cells, prevalence: number | null, review: {cost: number, capacity: number | null} | null}} Terms */
/** @typedef {Place & Terms & {low: Place | null}} State `low` is where a review band starts. */

const ROUNDING = 1e-13;

/**
 * Why the costs are refused, as a catalogue key. A factor on a column and a constant cannot be compared.
 * @param {Cells} costs @param {Record<string, string>} columns @returns {string | undefined}
 */
export function costFault({ fn, fp, tp, tn }, columns) {
  if (![fn, fp, tp, tn].every((cost) => Math.abs(cost) <= 1e15)) return "cost_not_finite";
  if ((columns.fn && fn < 0) || (columns.fp && fp < 0)) return "cost_negative";
  const [miss, alarm] = [columns.fn === columns.tp ? fn - tp : 1, columns.fp === columns.tn ? fp - tn : 1];
  if (miss < 0) return "cost_miss_below_hit";
  if (alarm < 0) return "cost_alarm_below_rejection";
  return miss || alarm ? undefined : "cost_no_penalty";
}

/** A reviewed row is decided rightly, so negatives are flagged from the `high` index and positives caught from `low`. */
class Ledger {
  /** @param {Sums} points @param {Terms} terms */
  constructor(points, terms) {
    this.sums = points;
    this.terms = terms;
    const { positives, negatives } = points;
    this.prevalence = terms.prevalence ?? positives / (positives + negatives);
    // What one row of each class stands for, as a share of all cases in deployment.
    this.positiveWeight = positives ? this.prevalence / positives : 0;
    this.negativeWeight = negatives ? (1 - this.prevalence) / negatives : 0;
    const { costs } = terms;
    const missStake = this.prevalence * (costs.fn - costs.tp);
    this.probabilityCost = missStake / (missStake + (1 - this.prevalence) * (costs.fp - costs.tn));
  }

  /** @param {number} high @param {number} [low] @returns {Cells} */
  counts(high, low = high) {
    const { tp, fp, positives, negatives } = this.sums;
    return { tp: tp[low], fp: fp[high], fn: positives - tp[low], tn: negatives - fp[high] };
  }

  /** @param {number} high @param {number} [low] @returns {Cells} */
  shares(high, low = high) {
    const { tp, fp, fn, tn } = this.counts(high, low);
    const [positive, negative] = [this.positiveWeight, this.negativeWeight];
    return { tp: tp * positive, fn: fn * positive, fp: fp * negative, tn: tn * negative };
  }

  /** @param {number} index @returns {number} */
  flagged(index) {
    return this.sums.tp[index] * this.positiveWeight + this.sums.fp[index] * this.negativeWeight;
  }

  /** What each cell adds to the cost per row. @param {number} high @param {number} [low] @returns {Cells} */
  charges(high, low = high) {
    const [{ amounts }, { costs }, own] = [this.sums, this.terms, this.counts(high, low)];
    return {
      tp: costs.tp * (amounts.tp?.[low] ?? own.tp) * this.positiveWeight,
      fn: costs.fn * (amounts.fn?.[low] ?? own.fn) * this.positiveWeight,
      fp: costs.fp * (amounts.fp?.[high] ?? own.fp) * this.negativeWeight,
      tn: costs.tn * (amounts.tn?.[high] ?? own.tn) * this.negativeWeight,
    };
  }

  /** @param {number} high @param {number} [low] @returns {number} */
  cost(high, low = high) {
    const { tp, fp, fn, tn } = this.charges(high, low);
    return tp + fp + fn + tn + (this.terms.review?.cost ?? 0) * (this.flagged(low) - this.flagged(high));
  }

  /** @param {number} high @param {number} low @returns {boolean} */
  isWithinCapacity(high, low) {
    return this.flagged(low) - this.flagged(high) <= (this.terms.review?.capacity ?? 1) + ROUNDING;
  }
}

export class Model extends Ledger {
  /** @param {Points} points @param {State} state */
  constructor(points, state) {
    super(points, state);
    this.points = points;
    this.state = state;
    /** @type {[number, number]} The high and the low end, which are the same without a band. */
    this.ends = [state.index, state.low?.index ?? state.index];
    this.isPlain = !state.low && !Object.keys(points.amounts).length;
    /** @type {[number, number] | []} The cheapest ends for the choosing rows; empty if none are within the limits. */
    this.best = this.isPlain ? this.cheapestAt(new Ledger(points.choice, state).probabilityCost) : this.cheapestEnds();
  }

  /** Until then, a cost is just a number of mistakes. @returns {boolean} */
  hasCosts() {
    const { fn, fp, tp, tn } = this.state.costs;
    return fn !== 1 || fp !== 1 || tp !== 0 || tn !== 0;
  }

  /** @param {number} [high] @param {number} [low] @returns {Record<string, number>} NaN where a rate is undefined. */
  rates(high, low = high) {
    const own = this.counts(high, low);
    // At the file's own prevalence the counts themselves give each ratio without rounding.
    const { tp, fp, fn, tn } = this.state.prevalence === null ? own : this.shares(high, low);
    return {
      recall: own.tp / this.points.positives,
      fpr: own.fp / this.points.negatives,
      specificity: own.tn / this.points.negatives,
      precision: tp / (tp + fp),
      accuracy: (tp + tn) / (tp + fp + fn + tn),
      f1: (2 * tp) / (2 * tp + fp + fn),
    };
  }

  /** The share of the positives' amounts that is caught. @param {number} index @returns {number} */
  amountCaught(index) {
    const missed = this.points.amounts.fn;
    return missed ? 1 - missed[index] / missed[0] : NaN;
  }

  /** At this P(+); the highest threshold among equals. @param {number} at @returns {[number, number] | []} */
  cheapestAt(at) {
    const { index, tp, fp, positives, negatives } = this.points.choice;
    const loss = (/** @type {number} */ own) =>
      (at * (positives - tp[own])) / (positives || 1) + ((1 - at) * fp[own]) / (negatives || 1);
    const best = index[index.reduce((best, _, own) => (loss(own) * (1 + ROUNDING) < loss(best) ? own : best), 0)];
    return best === undefined ? [] : [best, best];
  }

  /** Each low end takes the best high end in a sliding window, as in Python. @returns {[number, number] | []} */
  cheapestEnds() {
    const { choice, allowed, allowedLow = allowed } = this.points;
    const ledger = new Ledger(choice, this.state);
    const slack = ROUNDING * Math.max(Math.abs(ledger.cost(0)), Math.abs(ledger.cost(choice.index.length - 1)));
    /** @type {number[]} High ends, each cheaper than all that follow it. */
    const highs = [];
    /** @type {[number, number] | []} */
    let best = [];
    let least = Infinity;
    choice.index.forEach((at, low) => {
      if (!this.state.low) highs.length = 0;
      if (allowed[at]) {
        while (highs.length && ledger.cost(highs.at(-1), low) >= ledger.cost(low) - slack) highs.pop();
        highs.push(low);
      }
      while (highs.length && !ledger.isWithinCapacity(highs[0], low)) highs.shift();
      const cost = highs.length && allowedLow[at] ? ledger.cost(highs[0], low) : Infinity;
      if (cost < least - slack) [least, best] = [cost, [choice.index[highs[0]], at]];
    });
    return best;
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
