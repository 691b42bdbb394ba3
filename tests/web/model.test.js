import assert from "node:assert/strict";
import test from "node:test";
import { costFault, Model, nearest } from "../../cutline/web/static/explorer/model.js";
import { Places } from "../../cutline/web/static/explorer/places.js";
import { amountIn, assertClose, CASES, casesIn, example, THRESHOLDS } from "./example.js";

test("each rate has its own numerator and denominator", () => {
  const [model] = example();
  assert.deepEqual(model.counts(...model.ends), { tp: 4, fp: 2, fn: 1, tn: 5 });
  const rates = { recall: 4 / 5, fpr: 2 / 7, specificity: 5 / 7, precision: 4 / 6, accuracy: 9 / 12, f1: 8 / 11 };
  assertClose(model.rates(...model.ends), rates);
});

test("rarer positives lower precision, and leave recall and specificity alone", () => {
  const [model] = example({ prevalence: 0.1 });
  const { recall, specificity, precision } = model.rates(...model.ends);
  assertClose([recall, specificity, precision], [4 / 5, 5 / 7, 0.08 / (0.08 + (0.9 * 2) / 7)]);
});

test("each cell pays its own cost, or its cost times its amounts", () => {
  const costs = { tp: 2, tn: -1 };
  assertClose(example({ costs })[0].charges(6), { tp: 8 / 12, fn: 10 / 12, fp: 6 / 12, tn: -5 / 12 });
  const [priced] = example({ costs, priced: ["tp", "fn", "fp", "tn"] });
  assertClose(priced.charges(6), { tp: 390 / 12, fn: 50 / 12, fp: 90 / 12, tn: -120 / 12 });
  assertClose(priced.amountCaught(6), 195 / 200);
});

test("dearer misses lower the cheapest threshold, and dearer false alarms raise it", () => {
  const cheapest = (fn, fp) => THRESHOLDS[example({ costs: { fn, fp } })[0].best[0]];
  assert.deepEqual([cheapest(10, 1), cheapest(2, 1), cheapest(1, 10)], [0.2, 0.4, 0.8]);
  assert.equal(cheapest(1, 1), 0.8, "the highest among equals");
});

test("the cheapest band is that of a search of all bands", () => {
  for (const capacity of [null, 0.1, 0.3]) {
    for (const priced of [[], ["fn"], ["fn", "fp"]]) {
      const size = (cell, at) => (priced.includes(cell) ? amountIn(cell, at) : casesIn(cell, at).length);
      const costs = THRESHOLDS.flatMap((high, index) =>
        THRESHOLDS.slice(index).map((low) => {
          const reviewed = CASES.filter(([score]) => low <= score && score < high).length;
          if (reviewed / 12 > (capacity ?? 1)) return Infinity;
          return (10 * size("fn", low) + 3 * size("fp", high) + 0.5 * reviewed) / 12;
        }),
      );
      const [model] = example({ low: 0.3, priced, review: { cost: 0.5, capacity } });
      assertClose(model.cost(...model.best), Math.min(...costs));
    }
  }
});

test("the cheapest stays within the limits", () => {
  for (const priced of [[], ["fn"]]) {
    assert.equal(THRESHOLDS[example({ priced, allows: (at) => at >= 0.6 })[0].best[0]], 0.6);
    assert.deepEqual(example({ priced, allows: () => false })[0].best, []);
  }
});

test("costs that reward a mistake are refused, each for its own reason", () => {
  const fault = (costs, columns = {}) => costFault({ fn: 1, fp: 1, tp: 0, tn: 0, ...costs }, columns);
  assert.equal(fault({ fn: 0 }), undefined);
  assert.equal(fault({ tp: 2 }), "cost_miss_below_hit");
  assert.equal(fault({ tn: 2 }), "cost_alarm_below_rejection");
  assert.equal(fault({ fn: 0, fp: 0 }), "cost_no_penalty");
  assert.equal(fault({ fp: Infinity }), "cost_not_finite");
  assert.equal(fault({ fn: -1 }, { fn: "amount" }), "cost_negative");
  assert.equal(fault({ tp: 2 }, { fn: "amount" }), undefined);
});

test("the nearest is the first among equals", () => {
  assert.equal(
    nearest(4, (index) => [3, 1, 1, 2][index]),
    1,
  );
});

test("a typed threshold flags the scores that reach it", () => {
  const places = new Places(example()[1]);
  assert.deepEqual(places.typed("0.45"), { index: 5, threshold: "0.45", x: 0.45, isKnown: true });
  assert.deepEqual(
    ["0.4", "2", "-1", "flag nothing"].map((text) => places.typed(text).index),
    [6, 0, 12, 0],
  );
  assert.equal(places.typed("high"), undefined);
});

test("where low scores are positive, a typed threshold is in the file's units", () => {
  const { index, threshold } = new Places(example({ data: { sign: -1 } })[1]).typed("-0.4");
  assert.deepEqual([index, threshold], [6, "-0.4"]);
});

test("between thinned points the counts are not known, and the nearer point is offered", () => {
  const [, data] = example();
  data.points.complete = false;
  const typed = ["0.48", "0.42", "0.4", "0.95"].map((text) => new Places(data).typed(text));
  assert.deepEqual(
    typed.map(({ index }) => index),
    [5, 6, 6, 0],
  );
  assert.deepEqual(
    typed.map(({ isKnown }) => isKnown),
    [false, false, true, true],
  );
});

test("the slider runs from flagging all on the left to flagging nothing on the right", () => {
  const { stops } = new Places(example()[1]);
  assertClose([stops[0], stops.at(-1)], [1000, 0]);
  assert.ok(stops.slice(1).every((stop, index) => stop < stops[index]));
});

test("only what a mistake costs beyond the right decision is at stake", () => {
  assertClose(example({ costs: { tp: 4, tn: 1 } })[0].probabilityCost, (5 * 6) / (5 * 6 + 7 * 2));
});

test("the cheapest is found at the prevalence of the rows that choose, not of those shown", () => {
  const [{ points, state }] = example();
  const rarer = new Model({ ...points, negatives: 700 }, state);
  assert.equal(THRESHOLDS[rarer.best[0]], 0.2);
});

test("on a logarithmic axis, each factor of ten takes the same room", () => {
  const places = new Places(example({ data: { axis: { low: 0.001, high: 10, isLog: true } } })[1]);
  assertClose(
    ["0.0001", "0.01", "0.1"].map((text) => places.typed(text).x),
    [0, 0.25, 0.5],
  );
});

test("a column on one class's costs does not excuse the other's", () => {
  const costs = { fn: 1, fp: 1, tp: 0, tn: 0 };
  assert.equal(costFault({ ...costs, tn: 2 }, { fn: "amount" }), "cost_alarm_below_rejection");
  assert.equal(costFault({ ...costs, tp: 2 }, { tn: "amount" }), "cost_miss_below_hit");
});

test("a review decides rightly, so a band's cells still hold every row", () => {
  assert.deepEqual(example()[0].counts(3, 9), { tp: 4, fp: 1, fn: 1, tn: 6 });
});
