import assert from "node:assert/strict";
import test from "node:test";
import { VIEWS } from "../../cutline/web/static/explorer/marks.js";
import { assertClose, example, THRESHOLDS } from "./example.js";

/** The first of a chart's marks that has this look. */
function mark(chart, look, options) {
  const { marks } = VIEWS[chart].draw(...example(options));
  return marks.find((candidate) => Object.entries(look).every(([key, value]) => candidate[key] === value));
}

const spot = ({ x, y }) => [x[0], y[0]];
const ring = (chart, options) => spot(mark(chart, { symbol: "ring" }, options));
const diamond = (chart, options) => spot(mark(chart, { symbol: "diamond" }, options));
const extent = (values) => [Math.min(...values), Math.max(...values)];
const picked = (chart, x, y) => THRESHOLDS[VIEWS[chart].pick(example()[0], x, y)];
// P(+) at the example's costs: 5 positives at 10 against 7 negatives at 3.
const PROBABILITY_COST = 50 / 71;

test("the histogram has each outcome in its own quarter, under its own name", () => {
  const quarters = {
    tp: { x: [0.4, 1], y: [0, 1], text: "caught →" },
    fn: { x: [0, 0.4], y: [0, 1], text: "← missed" },
    fp: { x: [0.4, 1], y: [-1, 0], text: "false alarms →" },
    tn: { x: [0, 0.4], y: [-1, 0], text: "← cleared" },
  };
  for (const [color, { x, y, text }] of Object.entries(quarters)) {
    const area = mark("histogram", { color });
    assertClose([extent(area.x), extent(area.y)], [x, y]);
    assert.equal(Math.sign(mark("histogram", { text }).y[0]), y[0] + y[1]);
  }
});

test("a band's reviewed scores lie between the missed and the caught", () => {
  const band = { threshold: 0.7, low: 0.3, review: { cost: 1, capacity: null } };
  const spans = ["fn", "second", "tp"].map((color) => extent(mark("histogram", { color }, band).x));
  assertClose(spans.flat(), [0, 0.3, 0.3, 0.7, 0.7, 1]);
  assertClose(
    ["tn", "fp"].flatMap((color) => extent(mark("histogram", { color }, band).x)),
    [0, 0.3, 0.7, 1],
  );
});

test("the shade covers the thresholds that break the limits", () => {
  assertClose(extent(mark("histogram", { color: "ink" }, { allows: (at) => at <= 0.4 }).x), [0.4, 1]);
  assert.equal(mark("histogram", { color: "ink" }), undefined);
});

test("ROC has the false-alarm rate across and recall up, and equal cost along its dashed line", () => {
  assertClose(ring("roc"), [2 / 7, 4 / 5]);
  assertClose(diamond("roc"), [5 / 7, 1]);
  const { x, y } = mark("roc", { dash: "dash" });
  assertClose(
    x.map((fpr, end) => 3 * 7 * fpr + 10 * 5 * (1 - y[end])),
    [16, 16],
  );
});

test("P-R has recall across and precision up, over the prevalence", () => {
  assertClose(ring("precisionRecall"), [4 / 5, 4 / 6]);
  assertClose(diamond("precisionRecall"), [1, 5 / 10]);
  assertClose(mark("precisionRecall", { dash: "dot" }, { prevalence: 0.1 }).y, [0.1, 0.1]);
  const { x, y } = mark("precisionRecall", { color: "accent" });
  assertClose(x.slice(0, 8), [0, 0.2, 0.2, 0.4, 0.4, 0.4, 0.4, 0.6]);
  assertClose(y.slice(0, 8), [1, 1, 1, 1, 2 / 3, 2 / 3, 3 / 4, 3 / 4]);
});

test("cost by threshold marks this rule, the cheapest and flagging nothing", () => {
  assertClose(ring("costByThreshold"), [0.4, 16 / 12]);
  assertClose(diamond("costByThreshold"), [0.2, 15 / 12]);
  assertClose(mark("costByThreshold", { text: "flag nothing" }).y, [50 / 12]);
});

test("a cost line runs from the false-alarm rate to the miss rate", () => {
  assertClose(mark("costCurve", { size: 1.5 }).y, [2 / 7, 1 / 5]);
  assertClose(ring("costCurve"), [PROBABILITY_COST, 16 / 71]);
  assert.ok(mark("costCurve", { text: "P(+) = 0.704" }));
});

test("the gain chart has the share flagged across, and the cases and the amount caught up", () => {
  assertClose(ring("caught"), [6 / 12, 4 / 5]);
  assertClose(mark("caught", { color: "second" }, { priced: ["fn"] }).y[6], 195 / 200);
});

test("a click on a rule's ring picks that rule", () => {
  for (const chart of ["roc", "precisionRecall", "costByThreshold", "caught"]) {
    for (const threshold of [0.8, 0.6, 0.35]) assert.equal(picked(chart, ...ring(chart, { threshold })), threshold);
  }
  assert.deepEqual([picked("histogram", 0.62), picked("histogram", 1.1)], [0.6, Infinity]);
  assert.deepEqual([picked("costCurve", 0.05), picked("costCurve", 0.95)], [0.8, 0.2]);
});

test("the P-R curve passes through the ring, also at another prevalence", () => {
  const { y } = mark("precisionRecall", { color: "accent" }, { prevalence: 0.1, threshold: 0.6 });
  assertClose(y[7], 0.06 / (0.06 + 0.9 / 7));
  assertClose(ring("precisionRecall", { prevalence: 0.1, threshold: 0.6 }), [0.6, y[7]]);
});

test("flagging nothing is the rising diagonal of cost space, and flagging all the falling one", () => {
  const [nothingX, nothingY] = spot(mark("costCurve", { text: "flag nothing" }));
  const [allX, allY] = spot(mark("costCurve", { text: "flag all" }));
  assertClose([nothingY, allY], [nothingX, 1 - allX]);
});

test("the gain chart's key names each line by its colour", () => {
  const { marks } = VIEWS.caught.draw(...example({ priced: ["fn"] }));
  const colorOf = (text) => marks[marks.findIndex((candidate) => candidate.text === text) - 1].color;
  assert.deepEqual([colorOf("of the cases"), colorOf("of the amount")], ["accent", "second"]);
});

test("a band's labels stand at their own ends, and only a band is called reviewed", () => {
  const band = { threshold: 0.7, low: 0.3, review: { cost: 1, capacity: null } };
  const labels = ["← missed", "← cleared", "reviewed", "caught →", "false alarms →"];
  assertClose(
    labels.map((text) => mark("histogram", { text }, band).x[0]),
    [0.3, 0.3, 0.5, 0.7, 0.7],
  );
  assert.equal(mark("histogram", { text: "reviewed" }), undefined);
});

test("the cost axis holds the rule and any gain, and the shade fills its height", () => {
  const options = { threshold: Infinity, costs: { tp: -20 }, allows: (at) => at <= 0.4 };
  const { yRange } = VIEWS.costByThreshold.draw(...example(options));
  assertClose(yRange[0], (-100 + 15) / 12);
  assert.ok(yRange[1] > 50 / 12);
  assertClose(extent(mark("costByThreshold", { color: "ink" }, options).y), yRange);
});

test("an upright line stands at each end of a band", () => {
  const { marks } = VIEWS.histogram.draw(...example({ threshold: 0.7, low: 0.3, review: { cost: 1, capacity: null } }));
  assertClose(
    marks.filter(({ size }) => size === 2).flatMap(({ x }) => x),
    [0.3, 0.3, 0.7, 0.7],
  );
});

test("limits that cut both ways shade both sides, and only a wide shade is labelled", () => {
  const { marks } = VIEWS.costByThreshold.draw(...example({ allows: (at) => at >= 0.5 && at <= 0.8 }));
  assertClose(
    marks.filter(({ color }) => color === "ink").flatMap(({ x }) => extent(x)),
    [0.8, 1, 0, 0.4],
  );
  assertClose(
    marks.filter(({ text }) => text === "outside the limits").flatMap(({ x }) => x),
    [0.2],
  );
});

test("the label of flagging nothing turns downwards only near the top of its chart", () => {
  const side = (options) => mark("costByThreshold", { text: "flag nothing" }, options).anchor[1];
  assert.equal(side({ costs: { fn: 1, fp: 10, tp: -5 } }), 1);
  assert.equal(side({ threshold: Infinity, costs: { tp: -20 } }), -1);
});
