// A page of blocks: Python's HTML, with its charts and controls brought to life.

import { Chart } from "../charts/chart.js";
import { isCurrent } from "../shared/server.js";
import { listen } from "./controls.js";
import { morph } from "./morph.js";

export class Panel {
  /** @param {any} plotly @param {HTMLElement} root */
  constructor(plotly, root) {
    this.plotly = plotly;
    this.root = root;
    /** @type {Map<HTMLElement, Chart>} */
    this.charts = new Map();
    listen(root);
  }

  /** @param {{html: string, version: number}} data */
  update({ html, version }) {
    morph(this.root, html, isCurrent(version));
    for (const [element, chart] of this.charts) {
      if (!element.isConnected && this.charts.delete(element)) chart.destroy();
    }
    for (const element of this.root.querySelectorAll(".cl-chart")) {
      if (!this.charts.has(element)) this.charts.set(element, Chart.within(this.plotly, element));
      this.charts.get(element).refresh();
    }
  }

  destroy() {
    for (const chart of this.charts.values()) chart.destroy();
  }
}
