// The charts and explorers of a page that has no server behind it: a report, or a notebook's cell.

import { Chart } from "../charts/chart.js";
import { Panel } from "../explorer/explorer.js";
import { listenToTableMenus } from "../shared/table_menu.js";
import { letFingersScrollPastSliders } from "../shared/touch.js";

/** @param {any} plotly @returns {{explorers: Panel[], refresh: () => void}} */
export function bringToLife(plotly) {
  const charts = [...document.querySelectorAll(".cl-chart")].map((element) => Chart.within(plotly, element));
  const explorers = [...document.querySelectorAll("[data-explorer]")].map((root) => {
    const explorer = new Panel(plotly, root);
    explorer.update(JSON.parse(root.nextElementSibling.textContent));
    return explorer;
  });
  const refresh = () => {
    const liveCharts = explorers.flatMap((explorer) => Object.values(explorer.charts));
    for (const chart of [...charts, ...liveCharts]) chart.refresh();
  };
  letFingersScrollPastSliders();
  listenToTableMenus();
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", refresh);
  return { explorers, refresh };
}
