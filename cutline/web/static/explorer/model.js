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

export const CELLS = /** @type {const} */ (["tp", "fn", "fp", "tn"]);
const ROUNDING = 1e-13;

/**
 * Why the costs are refused, as a catalogue key. A factor on a column and a constant cannot be compared.
 * @param {Cells} costs @param {Record<string, string>} columns @returns {string | undefined}
 */
export function costFault({ fn, fp, tp, tn }, columns) {
  if (![fn, fp, tp, tn].every((cost) => Math.abs(cost) <= 1e15)) return "cost_not_finite";
  if ((columns.fn && fn < 0) || (columns.fp && fp < 0)) return "cost_negative";
  const miss = columns.fn === columns.tp ? fn - tp : 1;
  const alarm = columns.fp === columns.tn ? fp - tn : 1;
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
    const { positiveWeight, negativeWeight } = this;
    return { tp: tp * positiveWeight, fn: fn * positiveWeight, fp: fp * negativeWeight, tn: tn * negativeWeight };
  }

  /** @param {number} index @returns {number} */
  flagged(index) {
    return this.sums.tp[index] * this.positiveWeight + this.sums.fp[index] * this.negativeWeight;
  }

  /** The share of rows between a band's ends. @param {number} high @param {number} low @returns {number} */
  reviewed(high, low) {
    return this.flagged(low) - this.flagged(high);
  }

  /** What each cell adds to the cost per row. @param {number} high @param {number} [low] @returns {Cells} */
  charges(high, low = high) {
    const { amounts } = this.sums;
    const { costs } = this.terms;
    const counts = this.counts(high, low);
    return {
      tp: costs.tp * (amounts.tp?.[low] ?? counts.tp) * this.positiveWeight,
      fn: costs.fn * (amounts.fn?.[low] ?? counts.fn) * this.positiveWeight,
      fp: costs.fp * (amounts.fp?.[high] ?? counts.fp) * this.negativeWeight,
      tn: costs.tn * (amounts.tn?.[high] ?? counts.tn) * this.negativeWeight,
    };
  }

  /** @param {number} high @param {number} [low] @returns {number} */
  cost(high, low = high) {
    const { tp, fp, fn, tn } = this.charges(high, low);
    return tp + fp + fn + tn + (this.terms.review?.cost ?? 0) * this.reviewed(high, low);
  }

  /** @param {number} high @param {number} low @returns {boolean} */
  isWithinCapacity(high, low) {
    return this.reviewed(high, low) <= (this.terms.review?.capacity ?? 1) + ROUNDING;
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
    const counts = this.counts(high, low);
    // At the file's own prevalence the counts themselves give each ratio without rounding.
    const { tp, fp, fn, tn } = this.state.prevalence === null ? counts : this.shares(high, low);
    return {
      recall: counts.tp / this.points.positives,
      fpr: counts.fp / this.points.negatives,
      specificity: counts.tn / this.points.negatives,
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

  /**
   * The point of least normalised expected cost (Drummond and Holte, 2006); the highest threshold among equals.
   * @param {number} probabilityCost P(+). @returns {[number, number] | []}
   */
  cheapestAt(probabilityCost) {
    const { index, tp, fp, positives, negatives } = this.points.choice;
    if (!index.length) return [];
    const loss = (/** @type {number} */ point) =>
      (probabilityCost * (positives - tp[point])) / (positives || 1) +
      ((1 - probabilityCost) * fp[point]) / (negatives || 1);
    let best = 0;
    for (let point = 1; point < index.length; point += 1) {
      if (loss(point) * (1 + ROUNDING) < loss(best)) best = point;
    }
    return [index[best], index[best]];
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
      if (cost < least - slack) {
        least = cost;
        best = [choice.index[highs[0]], at];
      }
    });
    return best;
  }
}

/** The index in 0..length with the least distance. @param {number} length @param {(index: number) => number} distance */
export function nearest(length, distance) {
  let best = 0;
  let least = Infinity;
  for (let index = 0; index < length; index += 1) {
    const candidate = distance(index);
    if (candidate < least) {
      best = index;
      least = candidate;
    }
  }
  return best;
}
