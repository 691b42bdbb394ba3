// A page of blocks: Python's HTML, with its charts and controls brought to life.

import { Chart } from "../charts/chart.js";
import { dataInUse, isCurrent } from "../shared/server.js";
import { listen } from "./controls.js";
import { showKeeping } from "./keeping.js";
import { morph } from "./morph.js";
import { withdrawAllRefusals } from "./refusals.js";

export class Panel {
  /** @param {any} plotly @param {HTMLElement} root */
  constructor(plotly, root) {
    this.plotly = plotly;
    this.root = root;
    /** @type {Map<HTMLElement, Chart>} */
    this.charts = new Map();
    /** @type {string | undefined} */
    this.drawnFor = undefined;
    this.content = { html: "", version: 0 };
    listen(this);
  }

  /** @param {{html: string, version: number}} content */
  update(content) {
    if (this.drawnFor !== dataInUse()) withdrawAllRefusals(this.root);
    this.drawnFor = dataInUse();
    this.content = content;
    this.draw();
  }

  draw() {
    morph(this.root, this.content.html, isCurrent(this.content.version));
    showKeeping();
    for (const [element, chart] of this.charts) {
      if (element.isConnected) continue;
      this.charts.delete(element);
      chart.destroy();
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
