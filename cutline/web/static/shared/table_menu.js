// The menu of every table: copy it, or save it as CSV or LaTeX. Tables come and go, so the document listens.

import { closeDownloadMenusWhenDone } from "./download_menu.js";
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

export function listenToTableMenus() {
  document.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLElement && target.dataset.tableAs) carryOut(target, target.closest(".cl-table-menu"));
  });
  closeDownloadMenusWhenDone();
}
