// The menu of every table: copy it, or save it as CSV or LaTeX. Tables come and go, so the document listens.

import { saveText } from "./save.js";
import { asCsv, asTabbed } from "./spreadsheet.js";
import { asHtml, asLatex } from "./table_formats.js";

/** @typedef {import("./table_formats.js").Sheet} Sheet */

const STATUS_MS = 2500;

/**
 * `navigator.clipboard` is missing over plain http and refused in many frames, whereas the old command works in both.
 * @param {Sheet} sheet @param {Element} table @returns {boolean} Whether the browser agreed.
 */
function copy(sheet, table) {
  const fill = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData.setData("text/html", asHtml(sheet));
    event.clipboardData.setData("text/plain", asTabbed([sheet.header, ...sheet.rows]));
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  getSelection().selectAllChildren(table); // Safari copies only while something is selected
  const isCopied = document.execCommand("copy");
  getSelection().removeAllRanges();
  document.removeEventListener("copy", fill);
  return isCopied;
}

/** @param {HTMLElement} button @param {HTMLElement} menu */
function carryOut(button, menu) {
  /** @type {Sheet} */
  const sheet = JSON.parse(button.parentElement.dataset.sheet);
  const { fileName, copied, notCopied } = menu.dataset;
  const format = button.dataset.tableAs;
  if (format === "csv") saveText(`${fileName}.csv`, "text/csv", asCsv([sheet.header, ...sheet.rows]));
  if (format === "tex") saveText(`${fileName}.tex`, "application/x-tex", asLatex(sheet));
  if (format === "copy") {
    const status = menu.parentElement.querySelector(".cl-table-status");
    status.textContent = copy(sheet, menu.parentElement.querySelector("table")) ? copied : notCopied;
    setTimeout(() => status.replaceChildren(), STATUS_MS);
  }
}

/** @returns {HTMLDetailsElement | null} */
const openMenu = () => document.querySelector(".cl-table-menu[open]");

/** @param {HTMLDetailsElement} menu */
function close(menu) {
  menu.open = false;
  menu.querySelector("summary").focus();
}

export function listenToTableMenus() {
  document.addEventListener("click", ({ target }) => {
    const menu = openMenu();
    if (!(menu && target instanceof HTMLElement && target.dataset.tableAs)) return;
    carryOut(target, menu);
    close(menu);
  });
  document.addEventListener("keydown", ({ key }) => {
    const menu = openMenu();
    if (menu && key === "Escape") close(menu);
  });
  for (const type of ["pointerdown", "focusin"]) {
    document.addEventListener(type, (event) => {
      const menu = openMenu();
      if (menu && !event.composedPath().includes(menu)) menu.open = false;
    });
  }
}
