// A page of blocks: Python's HTML, with its charts brought to life.

import { Chart } from "./chart.js";

/** @param {any} plotly @param {HTMLElement} root @returns {Chart[]} */
export function mountCharts(plotly, root) {
  return [...root.querySelectorAll(".cl-chart > script")].map(
    (script) => new Chart(plotly, script.parentElement, JSON.parse(script.textContent)),
  );
}

export class Panel {
  /** @param {any} plotly @param {HTMLElement} root */
  constructor(plotly, root) {
    this.plotly = plotly;
    this.root = root;
    /** @type {Chart[]} */
    this.charts = [];
    this.html = "";
  }

  /** @param {{html: string}} data */
  update({ html }) {
    if (html !== this.html) {
      const title = (/** @type {Element} */ details) => details.firstElementChild.textContent;
      const opened = new Set([...this.root.querySelectorAll("details[open]")].map(title));
      this.destroy();
      this.html = html;
      this.root.innerHTML = html;
      for (const details of this.root.querySelectorAll("details")) details.open = opened.has(title(details));
      this.charts = mountCharts(this.plotly, this.root);
    }
    for (const chart of this.charts) chart.refresh();
  }

  destroy() {
    for (const chart of this.charts) chart.destroy();
  }
}
