// Brings a report's charts and explorer to life, and lays them out again for paper.

import { mountCharts } from "./blocks.js";
import { Panel } from "./explorer.js";

const charts = mountCharts(window.Plotly, document.body);
for (const root of document.querySelectorAll("[data-explorer]")) {
  const explorer = new Panel(window.Plotly, root);
  explorer.update(JSON.parse(root.nextElementSibling.textContent));
  charts.push(...Object.values(explorer.charts));
}

function refresh() {
  for (const chart of charts) chart.refresh();
}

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
window.matchMedia("(prefers-color-scheme: dark)").addEventListener("change", refresh);
