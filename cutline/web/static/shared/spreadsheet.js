// Rows of text as a spreadsheet reads them. `exports.csv_bytes` does the same in Python.

const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r])/;
const SIGNED_NUMBER = /^\s*[+-]?[\d.,]+(e[+-]?\d+)?%?\s*$/i;

/** Whether a spreadsheet would run it. @param {string} text @returns {boolean} */
export function isFormula(text) {
  return FORMULA.test(text) && !SIGNED_NUMBER.test(text);
}

/** @param {string} text @returns {string} */
const defused = (text) => (isFormula(text) ? `'${text}` : text);
/** @param {string} text @returns {string} */
const quoted = (text) => `"${text.replaceAll('"', '""')}"`;

/** @param {string | number | null | undefined} value @returns {string} */
function csvField(value) {
  if (typeof value === "string") return quoted(defused(value));
  return Number.isFinite(value) ? String(value) : "";
}

/**
 * With a byte-order mark, so that Excel reads UTF-8.
 * @param {(string | number | null | undefined)[][]} rows @returns {string}
 */
export function asCsv(rows) {
  return `\ufeff${rows.map((row) => `${row.map(csvField).join(",")}\r\n`).join("")}`;
}

/** @param {string} text @returns {string} */
function tabbedField(text) {
  const line = defused(text.replace(/[\t\r\n]+/g, " "));
  return line.startsWith('"') ? quoted(line) : line;
}

/** For the clipboard. @param {string[][]} rows @returns {string} */
export function asTabbed(rows) {
  return rows.map((row) => `${row.map(tabbedField).join("\t")}\n`).join("");
}
