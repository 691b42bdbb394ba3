import assert from "node:assert/strict";
import test from "node:test";
import {
  comparison,
  lead,
  matrix,
  readersChanges,
  withFittingWords,
  writtenRates,
} from "../../cutline/web/static/explorer/claims.js";
import { example } from "./example.js";

const BAND = { threshold: 0.7, low: 0.35, review: { cost: 0.5, capacity: null } };

function said(claim, options) {
  const [model, data] = example(options);
  return claim(model, withFittingWords(model, data));
}

const ofCells = (options, key) =>
  Object.fromEntries(Object.entries(said(matrix, options).cells).map(([name, cell]) => [name, cell[key]]));

test("the lead gives the recall, and the false alarms among all rows", () => {
  assert.match(said(lead), /^At 0.4 .* catches 80% of “fraud” .* 167 false alarms per 1,000 rows\.$/);
  assert.match(said(lead, { prevalence: 0.999 }), /catches 80% .* 2.9 false alarms per 10,000 rows/);
  assert.match(said(lead, { threshold: Infinity }), /flags nothing/);
  assert.match(said(lead, { threshold: 0.8 }), /catches 40% .* 0 false alarms per 1,000 rows/);
  assert.match(said(lead, { data: { hasScores: false } }), /^The model catches 80%/);
  assert.match(said(lead, { data: { part: "test" } }), /These are the “test” rows/);
  assert.match(said(lead, { priced: ["fn"] }), /hold 97.5% of their “amount”/);
});

test("a band catches from its low end and raises alarms from its high end", () => {
  assert.match(said(lead, BAND), /33.3% of rows reviewed, 80% of “fraud” are caught, with 83 false alarms/);
});

test("each rate is written under its own name", () => {
  const { recall, precision, specificity, accuracy, f1, cost_per_row } = said(writtenRates);
  const texts = [recall, precision, specificity, accuracy, f1, cost_per_row].map(({ text }) => text);
  assert.deepEqual(texts, ["0.800", "0.667", "0.714", "0.750", "0.727", "$1.33"]);
  assert.deepEqual(said(writtenRates, { threshold: Infinity }).precision, { text: "—", reason: "nothing is flagged" });
});

test("the comparison names the cheaper threshold and what it saves at the volume", () => {
  const { text, isCheapest } = said(comparison);
  assert.match(text, /costs \$1,600 a month\. The cheapest on these rows, 0.2, costs \$100 less here\.$/);
  assert.equal(isCheapest, false);
  assert.match(
    said(comparison, { threshold: 0.2 }).text,
    /costs \$1,500 a month\. It is the cheapest on these rows\.$/,
  );
  assert.equal(said(comparison, { threshold: 0.2 }).isCheapest, true);
});

test("a rule that breaks the limits is never the cheapest, even if it costs less", () => {
  const allows = (at) => at >= 0.6;
  const { text, isCheapest } = said(comparison, { allows });
  assert.match(text, /breaks the limits\. The cheapest on these rows within the limits, 0.6, costs \$700 more/);
  assert.equal(isCheapest, false);
  assert.doesNotMatch(said(comparison, { allows, threshold: 0.8 }).text, /breaks/);
  assert.match(said(comparison, { allows: () => false }).text, /a month\. No threshold meets the limits\.$/);
});

test("a recommended rule is named until something moves, and is not called the cheapest", () => {
  const [model, data] = example({ data: { isRecommended: true } });
  assert.match(comparison(model, data).text, /recommended for new cases\. The cheapest on these rows, 0.2,/);
  for (const moved of [{ threshold: 0.2 }, { costs: { fn: 11 } }, { prevalence: 0.1 }]) {
    assert.doesNotMatch(comparison(example(moved)[0], data).text, /recommended/);
  }
  assert.doesNotMatch(said(comparison).text, /recommended/);
});

test("an equal cost on held-out rows is no saving", () => {
  const options = { costs: { fn: 9 }, data: { choosingPart: "validation" } };
  assert.match(said(comparison, { ...options, threshold: 0.2 }).text, /rows, 0.4, costs the same here/);
});

test("at a volume, a cell says what its cost is for, and the matrix what its counts are of", () => {
  const options = { data: { hasVolume: true } };
  assert.equal(ofCells(options, "detail").fn, "8.3%\n$1,000 a month");
  assert.equal(said(matrix, options).note, "counts are the file's rows");
});

test("held-out rows say which rows chose", () => {
  assert.match(said(comparison, { data: { choosingPart: "validation" } }).text, /on the “validation” rows, 0.2,/);
});

test("a band's comparison counts the reviews and the reviewers", () => {
  assert.match(
    said(comparison, BAND).text,
    /costs \$1,500 a month\. The cheapest band on these rows costs about \$1,100 less here\.$/,
  );
  assert.match(said(comparison, { ...BAND, review: { cost: 0.5, capacity: 0.25 } }).text, /more than the reviewers/);
});

test("until a cost is set, the comparison counts mistakes", () => {
  const options = { threshold: 0.3, costs: { fn: 1, fp: 1 }, data: { money: "#", volume: 12 } };
  assert.match(
    said(comparison, options).text,
    /makes 5 mistakes a month\. The cheapest on these rows, 0.8, makes 2 fewer here\.$/,
  );
});

test("the matrix keeps misses and false alarms apart, in counts, shares and costs", () => {
  assert.deepEqual(ofCells({}, "count"), { tp: 4, fp: 2, fn: 1, tn: 5 });
  const { fn, fp } = ofCells({}, "detail");
  assert.deepEqual([fn, fp], ["8.3%\ncost $1,000", "16.7%\ncost $600"]);
  assert.deepEqual(ofCells({}, "isCostliest"), { tp: false, fp: false, fn: true, tn: false });
  assert.equal(ofCells({}, "heat").fp.toFixed(2), "0.60");
  assert.equal(said(matrix).note, "");
  assert.match(said(matrix, { prevalence: 0.02 }).note, /at 2% prevalence/);
});

test("with a band, the reviewed rows stand in cells of their own", () => {
  const wide = { ...BAND, low: 0.25 };
  assert.deepEqual(ofCells(wide, "count"), { tp: 2, fp: 1, fn: 1, tn: 2, positives: 2, negatives: 4 });
  assert.equal(ofCells(wide, "detail").negatives, "33.3%\ncost $200");
});

test("a reader's changes are told from the author's choice", () => {
  const [authors, data] = example();
  assert.equal(readersChanges(authors, data), "");
  const [readers] = example({ threshold: 0.6, costs: { fn: 90 }, prevalence: 0.05 });
  assert.match(
    readersChanges(readers, data),
    /Threshold 0.6 instead of 0.4; Miss 90 instead of 10; Prevalence 5 instead of 41.7\./,
  );
});

test("what a review catches counts in the amount caught", () => {
  assert.match(said(lead, { ...BAND, priced: ["fn"] }), /hold 97.5% of/);
});

test("each end of a band is held to its own limits", () => {
  const [model, data] = example(BAND);
  const [high, low] = model.ends;
  model.points.allowedLow = model.points.allowed.map((_, index) => Number(index !== high));
  assert.doesNotMatch(comparison(model, data).text, /breaks the limits/);
  model.points.allowedLow[low] = 0;
  assert.match(comparison(model, data).text, /breaks the limits/);
});
