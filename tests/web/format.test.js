import assert from "node:assert/strict";
import test from "node:test";
import { literal } from "../../cutline/web/static/charts/chart.js";
import { html } from "../../cutline/web/static/course/markup.js";
import {
  amount,
  apportioned,
  fill,
  money,
  parseTyped,
  percent,
  rate,
  typeable,
} from "../../cutline/web/static/shared/format.js";

test("a rate that is not perfect never looks it, and a small one never looks like none", () => {
  assert.deepEqual([0.99996, 1, 0.00042, 0, NaN].map(rate), ["0.99996", "1.000", "0.00042", "0.000", "—"]);
  assert.deepEqual([0.99996, 0.125, 0.00042].map(percent), ["99.996%", "12.5%", "0.042%"]);
});

test("estimated counts are whole, and sum to their rounded total", () => {
  assert.deepEqual(apportioned([1.4, 1.35, 1.25, 0]), [2, 1, 1, 0]);
  assert.deepEqual(apportioned([279.19, 100.81, 401.6, 5218.4]), [279, 101, 402, 5218]);
});

test("money keeps its sign and its unit", () => {
  assert.deepEqual([money(-1234.5, "$#"), money(0.012345, "# €"), amount(3e-9)], ["-$1,234", "0.0123 €", "3e-9"]);
});

test("what a box shows reads back as the same number", () => {
  for (const value of [0, 0.125, 1234.5678, 1e6, -3, 2.5e-9]) assert.equal(parseTyped(typeable(value)), value);
  assert.deepEqual(["0,5", "1,500", "5%", "−2", "", "1,2,3"].map(parseTyped), [0.5, 1500, 0.05, -2, NaN, NaN]);
});

test("only a count of one is singular", () => {
  const rows = (count) => fill("{count} {count|row|rows}", { count });
  assert.deepEqual(["0", "1", "1.5"].map(rows), ["0 rows", "1 row", "1.5 rows"]);
});

test("users' text stays text", () => {
  assert.equal(fill("{name}", { name: "{other} $&", other: "x" }), "{other} $&");
  assert.equal(
    html`<p title="${'"'}">${"<b>&"}${html`<i></i>`}</p>`.source,
    '<p title="&#34;">&#60;b&#62;&#38;<i></i></p>',
  );
  assert.equal(literal("<b>$x$ %{y}"), "&#60;b&#62;&#36;x&#36; %&#123;y}");
});

test("Chinese is spaced by what fills it, and English as it is written", () => {
  const values = { name: "AUC", cost: "40 元", label: "“猫”" };
  assert.equal(fill("{name}由 {cost} 改为 {label} 后", values), "AUC 由 40 元改为“猫”后");
  assert.equal(fill("{cost} {label} is", values), "40 元 “猫” is");
});
