// Brings a report's charts and explorer to life, and lays them out again for paper.

import { Chart } from "./chart.js";
import { Panel } from "./explorer.js";

const charts = [...document.querySelectorAll(".cl-chart")].map((element) => Chart.within(window.Plotly, element));
/** @type {Panel[]} */
const explorers = [];
for (const root of document.querySelectorAll("[data-explorer]")) {
  const explorer = new Panel(window.Plotly, root);
  explorer.update(JSON.parse(root.nextElementSibling.textContent));
  explorers.push(explorer);
}

function refresh() {
  for (const chart of [...charts, ...explorers.flatMap((each) => Object.values(each.charts))]) chart.refresh();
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
