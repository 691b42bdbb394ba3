import assert from "node:assert/strict";
import test from "node:test";
import { chartRows } from "../../cutline/web/static/charts/chart_data.js";
import { VIEWS } from "../../cutline/web/static/explorer/marks.js";
import { asCsv, asTabbed } from "../../cutline/web/static/shared/spreadsheet.js";
import { asHtml, asLatex } from "../../cutline/web/static/shared/table_formats.js";
import { casesIn, example } from "./example.js";

/** A sheet with one row: a user's name, and a number. */
const sheetWith = (name, number = "1") => ({ header: ["a", "b"], rows: [[name, number]], is_text: [true, false] });
const latexRow = (...cells) => asLatex(sheetWith(...cells)).split("\n")[5];

test("text that a spreadsheet would run stays text, and a signed number stays a number", () => {
  for (const text of ["=1+1", " +A1", "-2+3", "@SUM(1)", "＝1"]) {
    assert.equal(asCsv([[text]]), `\ufeff"'${text}"\r\n`);
    assert.equal(asTabbed([[text]]), `'${text}\n`);
    assert.ok(asHtml(sheetWith(text)).includes(`>\u200b${text}<`));
  }
  assert.equal(asTabbed([["-0.5", "+1,200", "-3e-9", "-4%"]]), "-0.5\t+1,200\t-3e-9\t-4%\n");
});

test("quotes, tabs and line breaks stay within their cell", () => {
  assert.equal(asCsv([['a,"b"\nc', 0.5, NaN, undefined]]), '\ufeff"a,""b""\nc",0.5,,\r\n');
  assert.equal(asTabbed([["a\t=1\r\n=2", '"=3"']]), 'a =1 =2\t"""=3"""\n');
});

test("markup in a name is copied as text", () => {
  const html = asHtml(sheetWith("<img src=x>&amp;"));
  assert.ok(html.includes(">&#60;img src=x&#62;&#38;amp;</td>"));
  assert.equal(html.match(/<td/g).length, 2);
});

test("LaTeX has booktabs' rules, and reads no name as a command", () => {
  const lines = [
    "\\begin{tabular}{lr}",
    "\\toprule",
    "a & b \\\\",
    "\\midrule",
    "x & 1 \\\\",
    "\\bottomrule",
    "\\end{tabular}",
  ];
  assert.ok(asLatex(sheetWith("x")).endsWith(`${lines.join("\n")}\n`));
  assert.equal(latexRow("\\input{a_b} 5% & #$"), "\\textbackslash{}input\\{a\\_b\\} 5\\% \\& \\#\\$ & 1 \\\\");
  assert.equal(latexRow("[0, 1)\n\n--^"), "{[}0, 1) -{}-\\textasciicircum{} & 1 \\\\");
  assert.equal(latexRow("-1", "-0.5"), "-1 & $-$0.5 \\\\");
});

test("a band's rows hold its limits, and bars on a second axis stay out of the first one's column", () => {
  const titled = (text) => ({ title: { text } });
  const layout = { xaxis: titled("risk"), yaxis: titled("observed"), yaxis2: titled("Count"), meta: {} };
  const band = { x: [0, 1, 1, 0], y: [0.2, 0.9, 0.7, 0.1], fill: "toself", meta: { series: "a &lt;b&gt;" } };
  assert.deepEqual(chartRows({ data: [band, { x: [0.5], y: [40], yaxis: "y2" }], layout }, "title"), [
    ["series", "risk", "value", "low", "high"],
    ["a <b>", 0, undefined, 0.1, 0.2],
    ["a <b>", 1, undefined, 0.7, 0.9],
    ["Count", 0.5, 40, undefined, undefined],
  ]);
});

test("the histogram's rows hold thresholds and shares, and not places and bar heights", () => {
  const [, , ...rows] = VIEWS.histogram.rows(...example());
  assert.ok(rows.length > 5);
  for (const [threshold, positives, negatives] of rows) {
    const flagged = ["tp", "fp"].map((cell) => casesIn(cell, Number(threshold)).length);
    assert.deepEqual([positives, negatives], [flagged[0] / 5, flagged[1] / 7]);
  }
});
