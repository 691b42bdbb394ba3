// A small synthetic example for the explorer, counted here case by case, with the catalogue's English words.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { Model } from "../../cutline/web/static/explorer/model.js";

// Score, whether it is positive, and an amount. At 0.4 the four cells all differ: TP 4, FP 2, FN 1, TN 5.
export const CASES = [
  [0.9, true, 100],
  [0.8, true, 50],
  [0.7, false, 10],
  [0.6, true, 30],
  [0.5, false, 20],
  [0.4, true, 15],
  [0.35, false, 5],
  [0.3, false, 40],
  [0.25, false, 8],
  [0.2, true, 5],
  [0.1, false, 60],
  [0.05, false, 7],
];
export const THRESHOLDS = [Infinity, ...CASES.map(([score]) => score)];

/** A table of the English catalogue. Its entries are strings on one line, which TOML writes as JSON does. */
function section(name) {
  const folder = new URL("../../cutline/text/en/", import.meta.url);
  const files = readdirSync(folder).map((file) => readFileSync(new URL(file, folder), "utf8"));
  const tables = files.flatMap((file) => file.split(/^(?=\[)/m)).filter((table) => table.startsWith(`[${name}]`));
  const entries = [...tables.join("\n").matchAll(/^(\w+) = (".*")$/gm)];
  return Object.fromEntries(entries.map(([, key, text]) => [key, JSON.parse(text)]));
}

const TEXT = { ...section("live"), flag_nothing: "flag nothing", flag_all: "flag all" };
const TEXT_WITHOUT_COSTS = section("mistakes.live");

/** The cases of one cell at a threshold. */
export function casesIn(cell, threshold) {
  const isPositive = cell === "tp" || cell === "fn";
  const isFlagged = cell === "tp" || cell === "fp";
  return CASES.filter(([score, truth]) => truth === isPositive && score >= threshold === isFlagged);
}

export function amountIn(cell, threshold) {
  return casesIn(cell, threshold).reduce((total, [, , amount]) => total + amount, 0);
}

export function place(threshold) {
  const shown = threshold === Infinity ? "none" : String(threshold);
  return { index: THRESHOLDS.indexOf(threshold), threshold: shown, x: Math.min(threshold, 1) };
}

/** The model and its view of the payload. `priced` names the cells that the amount prices. */
export function example(options = {}) {
  const { threshold = 0.4, low, costs, prevalence = null, review = null, priced = [], allows = () => true } = options;
  const sums = (indices) => {
    const thresholds = indices.map((index) => THRESHOLDS[index]);
    return {
      tp: thresholds.map((at) => casesIn("tp", at).length),
      fp: thresholds.map((at) => casesIn("fp", at).length),
      amounts: Object.fromEntries(priced.map((cell) => [cell, thresholds.map((at) => amountIn(cell, at))])),
      positives: 5,
      negatives: 7,
    };
  };
  const all = [...THRESHOLDS.keys()];
  const allowed = all.filter((index) => allows(THRESHOLDS[index]));
  const points = {
    ...sums(all),
    shown: THRESHOLDS.map((at) => place(at).threshold),
    exact: THRESHOLDS.map((at) => (at === Infinity ? "inf" : String(at))),
    x: THRESHOLDS.map((at) => place(at).x),
    allowed: THRESHOLDS.map((at) => Number(allows(at))),
    choice: { ...sums(allowed), index: allowed },
    complete: true,
  };
  const state = {
    ...place(threshold),
    low: low === undefined ? null : place(low),
    costs: { fn: 10, fp: 3, tp: 0, tn: 0, ...costs },
    prevalence,
    review,
  };
  const data = {
    points,
    state,
    text: TEXT,
    textWithoutCosts: TEXT_WITHOUT_COSTS,
    label: "fraud",
    sign: 1,
    axis: { low: 0, high: 1, isLog: false },
    hasScores: true,
    hasLimits: allowed.length < all.length,
    hasUnit: false,
    columns: Object.fromEntries(priced.map((cell) => [cell, "amount"])),
    names: { threshold: "Threshold", low: "Review from", fn: "Miss", fp: "Alarm", prevalence: "Prevalence" },
    reasons: { precision: "nothing is flagged" },
    money: "$#",
    volume: 1200,
    scope: "a month",
    part: null,
    choosingPart: null,
    colors: { tp: "tp", fp: "fp", fn: "fn", tn: "tn", accent: "accent", second: "second" },
    histogram: { up: [0.5, 1], down: [-1, -0.5] },
    envelope: { x: [0, 0.5, 1], y: [0, 0.2, 0] },
    ...options.data,
  };
  return [new Model(points, state), data];
}

/** Equal but for rounding, for numbers and for arrays and objects of them. */
export function assertClose(actual, expected) {
  const tidy = (value) =>
    JSON.parse(JSON.stringify(value, (_, part) => (typeof part === "number" ? Number(part.toFixed(9)) : part)));
  assert.deepEqual(tidy(actual), tidy(expected));
}
