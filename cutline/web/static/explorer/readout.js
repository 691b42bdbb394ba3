// Puts the explorer's sentences, matrix and rates on the page.

import { comparison, lead, matrix, readersChanges, withFittingWords, writtenRates } from "./claims.js";

/** @typedef {import("./model.js").Model} Model */

/** @param {HTMLElement} root @param {string} name @returns {HTMLElement} */
export const part = (root, name) => root.querySelector(`[data-part="${name}"]`);

/** Even the same text, written again, has the page laid out again. @param {Element} element @param {string} text */
function write(element, text) {
  if (element.textContent === text) return;
  const { firstChild, lastChild } = element;
  // Keeping the node keeps its box.
  if (firstChild === lastChild && firstChild instanceof Text) firstChild.data = text;
  else element.textContent = text;
}

/** @param {HTMLElement} root @param {Model} model @param {any} view One view of the payload. */
export function showReadout(root, model, view) {
  const data = withFittingWords(model, view);
  write(part(root, "sentence"), lead(model, data));

  const { text, isCheapest } = comparison(model, data);
  write(part(root, "comparison"), text);
  // Not `disabled`, which would take the keyboard's focus away.
  part(root, "cheapest")?.setAttribute("aria-disabled", String(isCheapest));

  const notice = part(root, "changed");
  if (notice) {
    write(notice, readersChanges(model, data));
    notice.hidden = !notice.textContent;
  }
  showMatrix(root, model, data);
  showRates(root, model, data);
}

/** @param {HTMLElement} root @param {Model} model @param {any} data */
function showRates(root, model, data) {
  const rates = writtenRates(model, data);
  for (const element of root.querySelectorAll("[data-rate]")) {
    const { text, reason } = rates[element.dataset.rate];
    write(element, text);
    if (reason) element.appendChild(document.createElement("small")).textContent = reason;
  }
}

/** @param {HTMLElement} root @param {Model} model @param {any} data */
function showMatrix(root, model, data) {
  const { cells, note } = matrix(model, data);
  for (const [name, cell] of Object.entries(cells)) {
    const element = root.querySelector(`[data-cell="${name}"]`);
    showCount(element.querySelector(".cl-cell-count"), cell.count);
    write(element.querySelector(".cl-cell-detail"), cell.detail);
    element.style.setProperty("--cl-heat", cell.heat.toFixed(1));
    element.classList.toggle("cl-costliest", cell.isCostliest);
  }
  write(part(root, "matrix-note"), note);
  part(root, "own-prevalence")?.toggleAttribute("hidden", model.state.prevalence === null);
}

const BEFORE_THOUSANDS = /(?<!\.\d*)(?=(?:\d{3})+(?:\.|$))/;

/** The commas are the style sheet's, so that a copied count is a plain number. @param {Element} element @param {number} count */
function showCount(element, count) {
  // A sum of weights carries the residue of binary arithmetic.
  const text = String(Number.isInteger(count) ? count : Number(count.toPrecision(10)));
  if (element.textContent === text) return;
  const groups = text.split(BEFORE_THOUSANDS);
  if (element.children.length !== groups.length) {
    element.replaceChildren(...groups.map(() => document.createElement("span")));
  }
  for (const [index, digits] of groups.entries()) write(element.children[index], digits);
}
