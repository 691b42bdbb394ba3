// How numbers and sentences are written while a slider is held. `text/numbers.py` does the same in Python.

const DASH = "—";

/** @type {Map<number, Intl.NumberFormat>} */
const formats = new Map();

/** @param {number} value @param {number} decimals @returns {string} */
function grouped(value, decimals) {
  if (!formats.has(decimals))
    formats.set(decimals, new Intl.NumberFormat("en-US", { maximumFractionDigits: decimals }));
  return formats.get(decimals).format(rounded(value, decimals));
}

/** As Python rounds: the binary value, and an exact half to even. @param {number} value @param {number} decimals */
function rounded(value, decimals) {
  const isExactHalf = Math.abs(value * 2 ** (decimals + 1)) % 2 === 1;
  if (!isExactHalf) return Number(value.toFixed(decimals));
  return (2 * Math.round((value * 10 ** decimals) / 2)) / 10 ** decimals;
}

/** @param {number} value @param {number} [digits] @returns {string} */
export function amount(value, digits = 3) {
  if (Number.isNaN(value)) return DASH;
  if (!value) return "0";
  const size = Math.abs(value);
  if (size < 1e-6 || size >= 1e15) return Number(value.toPrecision(digits)).toExponential().replace("e+", "e");
  return grouped(value, Math.max(digits - 1 - Math.floor(Math.log10(size)), 0));
}

/** Enough decimals that a value below 1 does not look like 1. @param {number} value @returns {number} */
function decimalsBelowOne(value) {
  let digits = 3;
  while (value < 1 && digits < 9 && Number(value.toFixed(digits)) >= 1) digits += 1;
  return digits;
}

/** @param {number} value @returns {string} */
export function rate(value) {
  if (Number.isNaN(value)) return DASH;
  if (value && Math.abs(value) < 0.01) return amount(value, 2);
  const decimals = decimalsBelowOne(value);
  return rounded(value, decimals).toFixed(decimals);
}

/** @param {number} value @returns {string} */
export function percent(value) {
  if (Number.isNaN(value)) return DASH;
  if (value && Math.abs(value) < 0.01) return `${amount(100 * value, 2)}%`;
  return `${grouped(100 * value, decimalsBelowOne(value) - 2)}%`;
}

/** @param {number} value @param {string} pattern "#" stands for the digits. @returns {string} */
export function money(value, pattern) {
  return (value < 0 ? "-" : "") + pattern.replace("#", () => amount(Math.abs(value)));
}

/** Whole numbers that sum to the rounded total, by the largest remainders. @param {number[]} sizes @returns {number[]} */
export function apportioned(sizes) {
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const whole = rounded(total, 0);
  const quotas = sizes.map((size) => (Math.max(size, 0) * whole) / total);
  const counts = quotas.map(Math.floor);
  const left = whole - counts.reduce((sum, count) => sum + count, 0);
  const byRemainder = [...sizes.keys()].sort((a, b) => counts[a] - quotas[a] - (counts[b] - quotas[b]));
  for (const index of byRemainder.slice(0, left)) counts[index] += 1;
  return counts;
}

// `toLocaleString` would build one of these at every call.
const ALL_DIGITS = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 14 });

/** For an input box: every digit that was typed, with thousands apart. @param {number} value @returns {string} */
export function typeable(value) {
  return Math.abs(value) < 1e-7 ? String(value) : ALL_DIGITS.format(value);
}

const HAN = "\u3400-\u9fff";
const FULL_WIDTH = "，。、；：？！（）《》“”";
const NARROW = "0-9A-Za-zÀ-ÖØ-öø-ӿ$€£¥%+−∞²-";
const CHINESE = new RegExp(`[${HAN}]`);
const APART = new RegExp(`[${HAN}][${NARROW}]|[${NARROW}][${HAN}]`);
const TOGETHER = new RegExp(
  `[${HAN}]{2}|[${FULL_WIDTH}][${HAN}${FULL_WIDTH}${NARROW}]|[${HAN}${NARROW}][${FULL_WIDTH}]`,
);

/**
 * A Chinese entry's own words and its values, in turn, joined by the rule in `text/spacing.py`.
 * @param {string[]} parts @returns {string}
 */
function spaced(parts) {
  let text = "";
  let gap = "";
  for (const [index, part] of parts.entries()) {
    const isValue = index % 2 === 1;
    const words = isValue ? part : part.replace(/^ +| +$/g, "");
    if (!isValue && part.startsWith(" ")) gap = " ";
    if (!words) continue;
    const neighbours = text.slice(-1) + words[0];
    if (APART.test(neighbours)) gap = " ";
    if (TOGETHER.test(neighbours)) gap = "";
    text += gap + words;
    gap = !isValue && part.endsWith(" ") ? " " : "";
  }
  return text + gap;
}

/**
 * Fill a catalogue entry; `{count|row|rows}` picks a form by whether the count is 1.
 * @param {string} template @param {Record<string, string>} values @returns {string}
 */
export function fill(template, values) {
  const parts = template.split(/\{(\w+(?:\|[^|}]*\|[^}]*)?)\}/).map((part, index) => {
    if (index % 2 === 0) return part;
    const [name, one, other] = part.split("|");
    if (one === undefined) return String(values[name]);
    return values[name] === "1" ? one : other;
  });
  return CHINESE.test(template) ? spaced(parts) : parts.join("");
}

/** @type {[RegExp, string][]} */
const RESPELLINGS = [
  [/。/g, "."],
  [/[−–]/g, "-"],
  [/^[*']|[$€£¥]\s*|\s*[$€£¥]|^\+/g, ""],
  [/^\[\s*([^,\s]+)\s*\]$/, "$1"],
  [/^\((.*)\)$|^(.*\d)-$/, "-$1$2"], // an accountant's negative: (5) or 5-
  [/(?<=\d)[ '](?=\d{3})/g, ""],
  [/∞|infinity/, "inf"],
  [/\s*%$/, "e-2"], // an exponent, because dividing by 100 would round
];
const WITH_POINT = /^-?(([1-9]\d{0,2}(,\d{3})+|\d+)(\.\d*)?|\.\d+)(e[+-]?\d+)?$/;
const WITH_COMMA = /^-?(([1-9]\d{0,2}(\.\d{3})+|\d+)(,\d*)?|,\d+)(e[+-]?\d+)?$/;

/**
 * A typed number, read as `typed_number` reads it in Python. Either mark may be the decimal one; where both readings
 * are possible, as in 1,200, it is the point, as the page itself writes numbers.
 * @param {string} text @returns {number} NaN if it is not a number.
 */
export function parseTyped(text) {
  let plain = text.normalize("NFKC").trim().toLowerCase();
  for (const [pattern, replacement] of RESPELLINGS) plain = plain.replace(pattern, replacement);
  if (plain === "inf") return Infinity;
  if (plain === "-inf") return -Infinity;
  if (WITH_POINT.test(plain)) return Number(plain.replaceAll(",", ""));
  if (WITH_COMMA.test(plain)) return Number(plain.replaceAll(".", "").replace(",", "."));
  return Number.NaN;
}
