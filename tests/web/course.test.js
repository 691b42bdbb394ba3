// The course's arithmetic on cases small enough to do by hand. `tests/course` holds each lesson to `metrics_core`.

import assert from "node:assert/strict";
import test from "node:test";
import { readCases } from "../../cutline/web/static/course/cases.js";
import { chanceOfFallingShort, placements, positivesNeeded } from "../../cutline/web/static/course/chance.js";
import { byClass, Counts, Curve, envelope, hull } from "../../cutline/web/static/course/curve.js";
import { brief, formula, fraction, percent, rate, result } from "../../cutline/web/static/course/numbers.js";
import { assertClose } from "./example.js";

const CURVE = Curve.of([9, 8, 5], [7, 5, 1]);

test("counts give each rate, and a miss and a false alarm each its own cost", () => {
  const counts = new Counts(4, 1, 2, 5);
  assertClose([counts.precision, counts.recall, counts.fpr, counts.fnr], [4 / 6, 4 / 5, 2 / 7, 1 / 5]);
  assertClose([counts.fBeta(2), counts.cost({ fn: 10, fp: 3 })], [20 / 26, 16 / 12]);
});

test("a score at the threshold is flagged, and a tied pair counts half", () => {
  assert.deepEqual([CURVE.at(5).tp, CURVE.at(5).fp, CURVE.at(5.1).tp], [3, 2, 2]);
  assertClose([CURVE.right, CURVE.wrong, CURVE.tied, CURVE.auc], [7, 1, 1, 7.5 / 9]);
  assertClose(placements(CURVE), { positives: [1, 1, 0.5], negatives: [2 / 3, 2.5 / 3, 1] });
});

test("the envelope turns where the hull's corners cost the same", () => {
  assert.deepEqual(
    hull(CURVE.points).map(({ threshold }) => threshold),
    [Infinity, 8, 5, 1],
  );
  assertClose(envelope(CURVE.points), { x: [0, 2 / 3, 1], y: [0, 2 / 9, 0], area: 1 / 9 });
});

test("a matrix has the actual class down and the predicted across", () => {
  const [first] = byClass([
    [5, 3],
    [1, 9],
  ]).classes;
  assert.deepEqual([first.tp, first.fn, first.fp, first.tn], [5, 3, 1, 9]);
});

test("29 positives with no miss promise a recall of 0.9 at 95%, and 28 do not", () => {
  assert.equal(positivesNeeded(0.9, 0.95), 29);
  assert.ok(chanceOfFallingShort(0, 29, 0.9) < 0.05 && chanceOfFallingShort(0, 28, 0.9) > 0.05);
});

test("an equals sign stands only between equals", () => {
  assert.deepEqual(formula("", fraction(2, 8), result(1 / 4)).steps, ["1/4", "= 0.250"]);
  assert.deepEqual(formula("", fraction(2, 6), result(1 / 3)).steps, ["1/3", "≈ 0.333"]);
});

test("a half rounds up, as a student rounds it", () => {
  assert.deepEqual([0.65625, -0.65625, 0.12345, 0.656249, 0.6562].map(brief), [
    "0.6563",
    "-0.6563",
    "0.1235",
    "0.6562",
    "0.6562",
  ]);
  assert.deepEqual([0.8125, 0.1235, 1, 0].map(rate), ["0.813", "0.124", "1.000", "0.000"]);
  assert.deepEqual([0.0625, 1].map(percent), ["6.3%", "100%"]);
});

test("the cases' scores are read like any typed number", () => {
  const { curve, fault } = readCases("p90%,n０．４", String);
  assert.deepEqual([fault, curve.positives, curve.negatives], ["", [0.9], [0.4]]);
});
