// Arithmetic as a student reads it: "=" stands only between things that are equal, and "≈" wherever one is rounded.

import * as format from "../shared/format.js";

/** @typedef {string | {text: string, isRounded: boolean}} Step A plain string is exact. */
/** @typedef {{name: string, steps: string[]}} Formula Each step after the first begins with its sign. */

/** Without the residue of binary arithmetic. @param {number} value @returns {number} */
export function tidy(value) {
  return Number(value.toFixed(10));
}

/** A hair further from 0, so that a half rounds up as in school, and not to even. @param {number} value */
function pastHalf(value) {
  return value * (1 + 1e-12);
}

/** @param {number} value @param {number} [digits] @returns {string} */
export function amount(value, digits) {
  return format.amount(pastHalf(value), digits);
}

/** @param {number} value @returns {string} */
export function rate(value) {
  return format.rate(pastHalf(value));
}

/** @param {number} value @returns {string} */
export function percent(value) {
  return format.percent(pastHalf(value));
}

/** @param {number[]} values @returns {number} */
export function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}

/** @param {number[]} values @returns {number} */
export function mean(values) {
  return sum(values) / values.length;
}

/** Both ends included. @param {number} first @param {number} last @param {number} [step] @returns {number[]} */
export function range(first, last, step = 1) {
  return Array.from({ length: Math.round((last - first) / step) + 1 }, (_, index) => tidy(first + index * step));
}

/** The first among equals. @template T @param {T[]} items @param {(item: T) => number} size @returns {T} */
export function least(items, size) {
  return items.reduce((best, item) => (size(item) < size(best) - 1e-12 ? item : best));
}

/** Where `isPast` turns true. @param {(x: number) => boolean} isPast @param {number} low @param {number} high */
export function turningPoint(isPast, low, high) {
  let before = low;
  let after = high;
  while (after - before > 1e-12) {
    const middle = (before + after) / 2;
    if (isPast(middle)) after = middle;
    else before = middle;
  }
  return after;
}

/** In lowest terms, from whole numbers. @param {number} above @param {number} below @returns {string} */
export function fraction(above, below) {
  let common = above;
  let rest = below;
  while (rest) [common, rest] = [rest, common % rest];
  return below === common ? String(above / common) : `${above / common}/${below / common}`;
}

/** @param {number} value @param {(value: number) => string} [write] @returns {Exclude<Step, string>} */
export function result(value, write = rate) {
  const text = write(tidy(value));
  return { text, isRounded: Math.abs(Number(text.replace(/[,%]/g, "")) - value) > 1e-9 };
}

/** In full if that is short, and otherwise to four digits. @param {number} value @returns {string} */
export function brief(value) {
  return amount(tidy(value), Number(value.toFixed(4)) === tidy(value) ? 9 : 4);
}

/**
 * A step with numbers in it. A list of numbers is written as their sum.
 * @param {TemplateStringsArray} parts @param {...(number | number[] | string)} values @returns {Step}
 */
export function filled(parts, ...values) {
  const texts = values.map((value) => (typeof value === "string" ? value : [value].flat().map(brief).join(" + ")));
  const isRounded = values.flat().some((value) => typeof value === "number" && result(value, brief).isRounded);
  return { text: String.raw({ raw: parts }, ...texts).replaceAll("+ -", "− "), isRounded };
}

/** @param {string} name @param {...Step} steps @returns {Formula} */
export function formula(name, ...steps) {
  const all = steps.map((step) => (typeof step === "string" ? { text: step, isRounded: false } : step));
  const sign = (/** @type {number} */ at) => {
    if (at === 0) return "";
    return all[at].isRounded || all[at - 1].isRounded ? "≈ " : "= ";
  };
  return { name, steps: all.map((step, at) => sign(at) + step.text) };
}

/** Such as "AUC ≈ 0.778". @param {string} name @param {number} value @returns {string} */
export function stated(name, value) {
  return formula("", name, result(value)).steps.join(" ");
}
