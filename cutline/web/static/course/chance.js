// Synthetic samples, and how far a sample can be trusted. The tests hold this to `metrics_core`.

import { mean, range, sum, turningPoint } from "./numbers.js";

export const Z_95 = 1.959963984540054;

/** Whole-number arithmetic, so that a seed gives the same draws in every browser. */
export class Random {
  /** @param {string} seed */
  constructor(seed) {
    this.state = 0;
    for (const character of seed) this.state = mixed(this.state + character.codePointAt(0));
  }

  /** @returns {number} Between 0 and 1, and never either. */
  share() {
    this.state = (this.state + 0x9e3779b9) >>> 0;
    return (mixed(this.state) + 0.5) / 2 ** 32;
  }

  /** Both ends included. @param {number} low @param {number} high @returns {number} */
  whole(low, high) {
    return low + Math.floor(this.share() * (high - low + 1));
  }

  /** @template T @param {T[]} items @returns {T} */
  one(items) {
    return items[this.whole(0, items.length - 1)];
  }

  /** None twice. @template T @param {T[]} items @param {number} count @returns {T[]} */
  some(items, count) {
    const left = [...items];
    return range(1, count).flatMap(() => left.splice(this.whole(0, left.length - 1), 1));
  }

  /** @returns {number} */
  normal() {
    return Math.sqrt(-2 * Math.log(this.share())) * Math.cos(2 * Math.PI * this.share());
  }
}

/** MurmurHash3's finaliser. @param {number} value @returns {number} */
function mixed(value) {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> 0;
}

/** @param {number} x @returns {number} */
export function sigmoid(x) {
  return 1 / (1 + Math.exp(-x));
}

/** @param {number} share @returns {number} */
export function logit(share) {
  return Math.log(share / (1 - share));
}

/** By the Taylor series of the normal distribution function. @param {number} share @returns {number} */
export function normalQuantile(share) {
  const below = (/** @type {number} */ x) => {
    let total = 0;
    let term = x;
    for (let odd = 3; Math.abs(term) > 1e-16; odd += 2) {
      total += term;
      term *= (x * x) / odd;
    }
    return 0.5 + (total * Math.exp((-x * x) / 2)) / Math.sqrt(2 * Math.PI);
  };
  return turningPoint((x) => below(x) >= share, -5, 5);
}

/**
 * Evenly spaced quantiles of a normal distribution: a sample with no luck in it.
 * @param {number} count @param {number} centre @param {number} spread @returns {number[]}
 */
export function bell(count, centre, spread) {
  return range(0.5, count - 0.5).map((place) => centre + spread * normalQuantile(place / count));
}

/**
 * The chance that a threshold which misses this many of a sample's positives has a true recall below the goal.
 * @param {number} misses @param {number} positives @param {number} goal @returns {number}
 */
export function chanceOfFallingShort(misses, positives, goal) {
  let term = goal ** positives;
  let total = 0;
  for (let count = 0; count <= misses; count += 1) {
    total += term;
    term *= ((positives - count) / (count + 1)) * ((1 - goal) / goal);
  }
  return total;
}

/** The fewest positives that can promise a recall. @param {number} goal @param {number} confidence */
export function positivesNeeded(goal, confidence) {
  return Math.ceil(Math.log(1 - confidence) / Math.log(goal));
}

/** @typedef {{positives: number[], negatives: number[]}} ByCase */

/** For each case, the share of the other class that it is rightly ordered against. @param {ByCase} scores */
export function placements({ positives, negatives }) {
  const beaten = (/** @type {number[]} */ ofClass, /** @type {number[]} */ others) =>
    ofClass.map((score) => {
      let wins = 0;
      for (const other of others) {
        if (score > other) wins += 1;
        else if (score === other) wins += 0.5;
      }
      return wins / others.length;
    });
  return { positives: beaten(positives, negatives), negatives: beaten(negatives, positives).map((share) => 1 - share) };
}

/** @param {number[]} values @returns {number} The sample variance. */
export function variance(values) {
  const centre = mean(values);
  return sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1);
}

/** @typedef {{value: number, error: number}} Estimate With its standard error. */

/** DeLong's estimate, from placements or from two models' differences in them. @param {ByCase} placed */
export function delong({ positives, negatives }) {
  const error = Math.sqrt(variance(positives) / positives.length + variance(negatives) / negatives.length);
  return { value: mean(positives), error };
}

/** Its ends at 95%, none above 1. @param {Estimate} estimate @returns {number[]} */
export function interval({ value, error }) {
  return [value - Z_95 * error, Math.min(value + Z_95 * error, 1)];
}
