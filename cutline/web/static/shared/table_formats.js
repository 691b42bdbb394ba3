// A table for a word processor and for LaTeX.

import { isFormula } from "./spreadsheet.js";

/** @typedef {{header: string[], rows: string[][], is_text: boolean[]}} Sheet As `views/sheets.py` makes it. */

const RULE = "1px solid black";
// Excel then keeps "007" and "1-2" as they are.
const AS_TEXT = "mso-number-format:'\\@'";
// It stops a spreadsheet from running the text, and unlike an apostrophe it does not show in a document.
const ZERO_WIDTH_SPACE = "\u200b";

/** @param {string} text @returns {string} */
function htmlText(text) {
  const escaped = text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  return isFormula(text) ? ZERO_WIDTH_SPACE + escaped : escaped;
}

/** With the three rules of a journal's table. @param {Sheet} sheet @returns {string} */
export function asHtml({ header, rows, is_text: isText }) {
  /** @param {string} tag @param {string[]} row @param {string[]} borders */
  function htmlRow(tag, row, borders) {
    const cells = row.map((text, column) => {
      const styles = ["padding:2px 6px", `text-align:${isText[column] ? "left" : "right"}`, ...borders];
      if (isText[column] || tag === "th") styles.push(AS_TEXT);
      return `<${tag} style="${styles.join(";")}">${htmlText(text)}</${tag}>`;
    });
    return `<tr>${cells.join("")}</tr>`;
  }

  const head = htmlRow("th", header, [`border-top:${RULE}`, `border-bottom:${RULE}`]);
  const body = rows.map((row, at) => htmlRow("td", row, at === rows.length - 1 ? [`border-bottom:${RULE}`] : []));
  const parts = `<thead>${head}</thead><tbody>${body.join("")}</tbody>`;
  return `<meta charset="utf-8"><table style="border-collapse:collapse">${parts}</table>`;
}

/** @type {Record<string, string>} */
const LATEX = {
  ...Object.fromEntries([..."&%$#_{}"].map((character) => [character, `\\${character}`])),
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  "`": "\\textasciigrave{}",
  '"': '\\texttt{"}',
  // At the start of a row, these would be read as part of the command before it.
  "[": "{[}",
  "*": "{*}",
  // The signs in our own words that pdfLaTeX does not know.
  "−": "$-$",
  "≥": "$\\geq$",
  "≤": "$\\leq$",
  "≠": "$\\neq$",
  "∞": "$\\infty$",
  "✓": "$\\surd$",
  "✗": "$\\times$",
  "√": "$\\surd$",
  "⁺": "$^+$",
  "⁻": "$^-$",
  "₊": "$_+$",
  "₋": "$_-$",
  "₁": "$_1$",
  ᵢ: "$_i$",
  ⱼ: "$_j$",
  ₑ: "$_e$",
  ₒ: "$_o$",
  ₖ: "$_k$",
  ₜ: "$_t$",
  ⁿ: "$^n$",
  "⇐": "$\\Leftarrow$",
  "⇔": "$\\Leftrightarrow$",
  "∫": "$\\int$",
  "⌈": "$\\lceil$",
  "⌉": "$\\rceil$",
  ŷ: "$\\hat{y}$",
  ȳ: "$\\bar{y}$",
  σ: "$\\sigma$",
  Φ: "$\\Phi$",
  Δ: "$\\Delta$",
  β: "$\\beta$",
  κ: "$\\kappa$",
  Σ: "$\\Sigma$",
};

/** @param {string} text @param {boolean} isText Otherwise a leading hyphen is a minus. @returns {string} */
function latexText(text, isText) {
  const signed = isText ? text : text.replace(/^-(?=[\d∞])/, "−");
  const escaped = [...signed.replace(/\s+/g, " ")].map((character) => LATEX[character] ?? character).join("");
  return escaped.replace(/-(?=-)/g, "-{}"); // two hyphens would become a dash
}

/** A `tabular` for the booktabs package. @param {Sheet} sheet @returns {string} */
export function asLatex({ header, rows, is_text: isText }) {
  const latexRow = (/** @type {string[]} */ row) =>
    `${row.map((text, column) => latexText(text, isText[column])).join(" & ")} \\\\`;
  return [
    "% \\usepackage{booktabs}",
    `\\begin{tabular}{${isText.map((holdsText) => (holdsText ? "l" : "r")).join("")}}`,
    "\\toprule",
    latexRow(header),
    "\\midrule",
    ...rows.map(latexRow),
    "\\bottomrule",
    "\\end{tabular}",
    "",
  ].join("\n");
}
