// What follows from scored cases. The course runs with no server, so the tests hold this to `metrics_core`.

import { least, sum } from "./numbers.js";

/** @typedef {{isPositive: boolean, score: number, weight?: number}} Case */
/** @typedef {{fn: number, fp: number}} Costs Of a miss (c01) and of a false alarm (c10). */
/** @typedef {{fpr: number, fnr: number}} Rates */

export class Counts {
  /** @param {number} tp @param {number} fn @param {number} fp @param {number} tn @param {number} [threshold] */
  constructor(tp, fn, fp, tn, threshold = Number.NaN) {
    this.tp = tp;
    this.fn = fn;
    this.fp = fp;
    this.tn = tn;
    this.threshold = threshold;
    this.positives = tp + fn;
    this.negatives = fp + tn;
    this.total = tp + fn + fp + tn;
    this.accuracy = (tp + tn) / this.total;
    this.precision = tp / (tp + fp);
    this.recall = tp / this.positives;
    this.fnr = fn / this.positives;
    this.fpr = fp / this.negatives;
    this.f1 = this.fBeta(1);
  }

  /** @param {number} beta @returns {number} */
  fBeta(beta) {
    const hits = (1 + beta ** 2) * this.tp;
    return hits / (hits + beta ** 2 * this.fn + this.fp);
  }

  /** Per case. @param {Costs} costs @returns {number} */
  cost(costs) {
    return (costs.fn * this.fn + costs.fp * this.fp) / this.total;
  }
}

export class Curve {
  /** @param {Case[]} cases With both classes. */
  constructor(cases) {
    /** Highest score first. */
    this.cases = [...cases].sort((a, b) => b.score - a.score);
    this.positives = this.cases.filter((scored) => scored.isPositive).map((scored) => scored.score);
    this.negatives = this.cases.filter((scored) => !scored.isPositive).map((scored) => scored.score);
    const walk = [[0, 0, Infinity]];
    for (const { isPositive, score, weight = 1 } of this.cases) {
      const [tp, fp, last] = walk.at(-1);
      if (score === last) walk.pop();
      walk.push(isPositive ? [tp + weight, fp, score] : [tp, fp + weight, score]);
    }
    const [positives, negatives] = walk.at(-1);
    /** Flag nothing, then every distinct score from the top. */
    this.points = walk.map(([tp, fp, score]) => new Counts(tp, positives - tp, fp, negatives - fp, score));
    /** From each point to the next. */
    this.steps = this.points.slice(1).map((to, index) => {
      const from = this.points[index];
      return { from, to, hits: to.tp - from.tp, alarms: to.fp - from.fp };
    });
    this.pairs = positives * negatives;
    this.tied = sum(this.steps.map((step) => step.hits * step.alarms));
    this.right = sum(this.steps.map((step) => step.from.tp * step.alarms));
    this.wrong = this.pairs - this.right - this.tied;
    this.auc = (this.right + this.tied / 2) / this.pairs;
    /** The points of the P-R curve. */
    this.rises = this.steps.filter((step) => step.hits);
    this.averagePrecision = sum(this.rises.map((step) => step.hits * step.to.precision)) / positives;
  }

  /** @param {number[]} positives @param {number[]} negatives @returns {Curve} */
  static of(positives, negatives) {
    return new Curve([
      ...positives.map((score) => ({ isPositive: true, score })),
      ...negatives.map((score) => ({ isPositive: false, score })),
    ]);
  }

  /** @param {number} threshold @returns {Counts} */
  at(threshold) {
    return this.points.findLast((point) => point.threshold >= threshold);
  }

  /** The highest threshold among equals. @param {Costs} costs @returns {Counts} */
  cheapest(costs) {
    return least(this.points, (point) => point.cost(costs));
  }

  /** @param {number} beta @returns {Counts} */
  bestF(beta) {
    return least(this.points, (point) => -point.fBeta(beta));
  }

  /** Where as many cases are flagged as there are positives; for cases with no tie there. @returns {Counts} */
  breakEven() {
    return this.points.find((point) => point.tp + point.fp === point.positives);
  }
}

/** The corners of the convex hull. @param {Counts[]} points In the curve's order. @returns {Counts[]} */
export function hull(points) {
  /** @type {Counts[]} */
  const corners = [];
  for (const next of points) {
    while (corners.length > 1) {
      const [a, b] = corners.slice(-2);
      if ((b.tp - a.tp) * (next.fp - a.fp) > (next.tp - a.tp) * (b.fp - a.fp)) break;
      corners.pop();
    }
    corners.push(next);
  }
  return corners;
}

/** P(+). @param {Costs} costs @param {number} prevalence @returns {number} */
export function probabilityCost(costs, prevalence) {
  return (prevalence * costs.fn) / (prevalence * costs.fn + (1 - prevalence) * costs.fp);
}

/** The height of a point's cost line. @param {Rates} point @param {number} x P(+). @returns {number} */
export function normalizedCost(point, x) {
  return point.fnr * x + point.fpr * (1 - x);
}

/** The P(+) at which two cost lines meet. @param {Rates} a @param {Rates} b @returns {number} */
export function meeting(a, b) {
  return (b.fpr - a.fpr) / (b.fpr - a.fpr + a.fnr - b.fnr);
}

/** The lower envelope of the points' cost lines. @param {Counts[]} points In the curve's order. */
export function envelope(points) {
  const corners = hull(points);
  const turns = corners.slice(1).map((corner, index) => meeting(corners[index], corner));
  const x = [...new Set([0, ...turns, 1])];
  const y = x.map((at) => Math.min(...corners.map((corner) => normalizedCost(corner, at))));
  return { x, y, area: sum(x.slice(1).map((at, index) => ((at - x[index]) * (y[index] + y[index + 1])) / 2)) };
}

/** Each class against the rest, and their pooled counts. @param {number[][]} matrix Actual down, predicted across. */
export function byClass(matrix) {
  const total = sum(matrix.flat());
  const classes = matrix.map((row, index) => {
    const tp = row[index];
    const called = sum(matrix.map((row) => row[index]));
    return new Counts(tp, sum(row) - tp, called - tp, total - sum(row) - called + tp);
  });
  const added = (/** @type {Exclude<keyof Counts, "fBeta" | "cost">} */ key) =>
    sum(classes.map((counts) => counts[key]));
  const [precision, recall, f1] = [added("precision"), added("recall"), added("f1")].map((all) => all / matrix.length);
  const pooled = new Counts(added("tp"), added("fn"), added("fp"), added("tn"));
  return { classes, pooled, precision, recall, f1, f1OfMeans: (2 * precision * recall) / (precision + recall) };
}
