// The course's HTML and words. Whatever is put into `html` stays text, unless `html` made it.

import { fill } from "../shared/format.js";

/** @typedef {(key: string, values?: Record<string, string | number>) => string} Translate */
/** @typedef {string | {text: string, strong?: boolean}} Cell */
/** @typedef {{header?: string[], rows: Cell[][], name?: string, textColumns?: number}} Table */

export class Html {
  /** @param {string} source */
  constructor(source) {
    this.source = source;
  }
}

/** @param {unknown} value @returns {string} */
function sourceOf(value) {
  if (value instanceof Html) return value.source;
  if (Array.isArray(value)) return value.map(sourceOf).join("");
  if (value === undefined || value === false) return "";
  return String(value).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** @param {TemplateStringsArray} parts @param {...unknown} values @returns {Html} */
export function html(parts, ...values) {
  return new Html(String.raw({ raw: parts }, ...values.map(sourceOf)));
}

/** Focus goes back to the control with the same `data-focus`. @param {Element} element @param {Html} content */
export function put(element, content) {
  const focused = element.querySelector(":focus")?.dataset.focus;
  element.innerHTML = content.source;
  if (focused) element.querySelector(`[data-focus="${focused}"]`)?.focus({ preventScroll: true });
}

/** @param {Record<string, string>} words A catalogue. @returns {Translate} */
export function translator(words) {
  return (key, values = {}) =>
    fill(words[key], Object.fromEntries(Object.entries(values).map(([name, value]) => [name, String(value)])));
}

/** The first cell of each row names it. @param {Table} table @returns {Html} */
export function table({ header, rows, name = "", textColumns = 1 }) {
  const kind = (/** @type {number} */ column) => (column < textColumns ? "cl-text" : "");
  const content = (/** @type {Cell} */ cell) => {
    if (typeof cell === "string") return cell;
    return cell.strong ? html`<strong>${cell.text}</strong>` : cell.text;
  };
  const heads = header?.map((text, column) => html`<th scope="col" class="${kind(column)}">${text}</th>`);
  const body = rows.map(([first, ...rest]) => {
    const cells = rest.map((cell, index) => html`<td class="${kind(index + 1)}">${content(cell)}</td>`);
    return html`<tr><th scope="row" class="cl-text">${content(first)}</th>${cells}</tr>`;
  });
  return html`<div class="cl-table" data-table="${name}">
    <table>${heads && html`<thead><tr>${heads}</tr></thead>`}<tbody>${body}</tbody></table>
  </div>`;
}

/** @param {import("./numbers.js").Formula[]} formulas @returns {Html} */
export function worked(formulas) {
  const rows = formulas.map(
    ({ name, steps }) => html`<div><dt>${name}</dt><dd>${steps.map((step) => html`<span>${step}</span> `)}</dd></div>`,
  );
  return html`<dl class="cl-worked">${rows}</dl>`;
}
