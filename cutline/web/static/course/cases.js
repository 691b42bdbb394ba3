// The table of cases that a teacher edits, and the way it is written in an address: "p0.9,n0.4".

import { parseTyped } from "../shared/format.js";
import { Curve } from "./curve.js";
import { html } from "./markup.js";

/** @typedef {import("./markup.js").Translate} Translate */

// More cases or digits than these would not be legible in the grid of pairs.
const LIMITS = { most: 20, decimals: 4, largest: 9999 };
export const WORKED_EXAMPLE = "p0.9,p0.8,n0.7,p0.6,p0.5,n0.5,n0.4,p0.3,n0.2,n0.1";

/** Rows that were typed and not yet used, by the table that they began as. @type {Map<string, string[][]>} */
const drafts = new Map();

/** Each as its class and its score; the class is empty if it is neither. @param {string} text @returns {string[][]} */
function rowsOf(text) {
  return text.split(",").map((entry) => entry.match(/^\s*([pn]?)(.*)$/s).slice(1));
}

/** @param {string[][]} rows @param {Translate} t @returns {string} Why they cannot be used, or nothing. */
function faultOf(rows, t) {
  if (rows.length > LIMITS.most) return t("lesson.table.too_many", { ...LIMITS, count: rows.length });
  for (const [index, [kind, text]] of rows.entries()) {
    const score = parseTyped(text);
    const values = { ...LIMITS, row: index + 1, text };
    if (!kind) return t("lesson.table.no_class", values);
    if (Number.isNaN(score)) return t(text.trim() ? "lesson.table.not_a_number" : "lesson.table.no_score", values);
    const isLegible = Math.abs(score) <= LIMITS.largest && Number(score.toFixed(LIMITS.decimals)) === score;
    if (!isLegible) return t("lesson.table.illegible", values);
  }
  return new Set(rows.map(([kind]) => kind)).size < 2 ? t("lesson.table.one_class") : "";
}

/** With a fault, the curve is the example's. @param {string} text @param {Translate} t */
export function readCases(text, t) {
  const fault = faultOf(rowsOf(text), t);
  const cases = rowsOf(fault ? WORKED_EXAMPLE : text).map(([kind, score]) => ({
    isPositive: kind === "p",
    score: parseTyped(score),
  }));
  return { curve: new Curve(cases), fault };
}

/** @param {string[]} row @param {Translate} t */
function rowMarkup([kind, score], t) {
  const option = (/** @type {string} */ value, /** @type {string} */ text) =>
    html`<option value="${value}" ${value === kind && "selected"}>${text}</option>`;
  return html`<li>
    <select aria-label="${t("lesson.table.class")}">${!kind && option("", "?")}${option("p", t("lesson.positive"))}${option("n", t("lesson.negative"))}</select>
    <input type="text" value="${score}" autocomplete="off" aria-label="${t("lesson.score")}">
    <button type="button" class="cl-button" data-edit="remove" aria-label="${t("lesson.table.remove")}">×</button>
  </li>`;
}

/** @param {string} text @param {boolean} isOpen @param {Translate} t */
export function caseTable(text, isOpen, t) {
  return html`<details class="cl-details" data-part="editor" ${(isOpen || drafts.has(text)) && "open"}>
    <summary>${t("lesson.table.title")}</summary>
    <div><form class="cl-stack">
      <p class="cl-caption">${t("lesson.table.help", LIMITS)}</p>
      <ol class="cl-case-table">${(drafts.get(text) ?? rowsOf(text)).map((row) => rowMarkup(row, t))}</ol>
      <p class="cl-caption" data-part="unused" ${!drafts.has(text) && "hidden"}>${t("lesson.table.unused")}</p>
      <p class="cl-warning" role="alert" hidden></p>
      <div class="cl-lesson-buttons">
        <button type="submit" class="cl-button cl-primary" data-focus="apply">${t("lesson.table.apply")}</button>
        <button type="button" class="cl-button" data-edit="add">${t("lesson.table.add")}</button>
        <button type="reset" class="cl-button" data-focus="restore">${t("lesson.table.restore")}</button>
      </div>
    </form></div>
  </details>`;
}

/**
 * Nothing is used until it is applied, so rows stay put while typing.
 * @param {HTMLFormElement} form @param {string} text @param {Translate} t @param {(cases: string) => void} apply
 */
export function mountCaseTable(form, text, t, apply) {
  const list = form.querySelector("ol");
  const warning = form.querySelector('[role="alert"]');
  const add = form.querySelector('[data-edit="add"]');
  const rows = () =>
    [...list.children].map((row) => [row.querySelector("select").value, row.querySelector("input").value]);
  const limitRows = () => add.setAttribute("aria-disabled", String(list.children.length >= LIMITS.most));
  const keep = () => {
    drafts.set(text, rows());
    form.querySelector('[data-part="unused"]').hidden = false;
    limitRows();
  };
  const use = (/** @type {string} */ cases) => {
    drafts.delete(text);
    drafts.delete(cases);
    apply(cases);
  };
  limitRows();
  form.addEventListener("input", keep);
  add.addEventListener("click", () => {
    if (add.getAttribute("aria-disabled") === "true") return;
    list.insertAdjacentHTML("beforeend", rowMarkup(["p", ""], t).source);
    list.lastElementChild.querySelector("input").focus();
    keep();
  });
  list.addEventListener("click", (event) => {
    if (!(event.target instanceof Element && event.target.matches('[data-edit="remove"]'))) return;
    const row = event.target.closest("li");
    (row.nextElementSibling?.querySelector("button") ?? add).focus();
    row.remove();
    keep();
  });
  form.addEventListener("reset", () => use(WORKED_EXAMPLE));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (document.activeElement instanceof HTMLInputElement) form.querySelector('[type="submit"]').focus();
    warning.textContent = faultOf(rows(), t);
    warning.hidden = !warning.textContent;
    if (warning.textContent) return;
    const entries = rows().map(([kind, score]) => kind + parseTyped(score));
    use(entries.join());
  });
}
