// Brings a report's charts and explorer to life, and lays them out again for paper.

import { bringToLife } from "./standalone.js";

const { refresh } = bringToLife(window.Plotly);

/** @type {HTMLDetailsElement[]} */
let closed = [];

// Printing does not wait for resize observers, so the page takes the paper's width first and is redrawn at once.
window.addEventListener("beforeprint", () => {
  closed = [...document.querySelectorAll("details")].filter((each) => each.matches(".cl-details:not([open])"));
  for (const details of closed) details.open = true;
  document.documentElement.classList.add("cl-printing");
  refresh();
});
window.addEventListener("afterprint", () => {
  for (const details of closed) details.open = false;
  document.documentElement.classList.remove("cl-printing");
  refresh();
});
