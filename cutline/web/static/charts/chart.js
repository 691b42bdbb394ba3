// A Plotly figure in a `.cl-chart` element: drawn when it has room, in the page's colours, with downloads.

import { gatherDownloads } from "../shared/download_menu.js";
import { saveFile, saveText } from "../shared/save.js";
import { asCsv } from "../shared/spreadsheet.js";
import { chartRows } from "./chart_data.js";
import { withResolution } from "./png.js";

/** @typedef {{data: Record<string, any>[], layout: Record<string, any>}} Figure */
/** @typedef {{ink: string, font: string, size: number}} Look */

const CONFIG = { displayModeBar: false, showSendToCloud: false, typesetMath: false, showTips: false };
/** @type {Look} */
const PAPER_LOOK = {
  ink: "rgb(20, 24, 31)",
  font: 'Helvetica, Arial, "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", sans-serif',
  size: 11,
};
// One column of a journal, 89 mm, in CSS pixels.
const COLUMN_WIDTH = 336;
const LEGEND_CHARACTERS = 45;
const LEGEND_LINE_HEIGHT = 19;
const PIXELS_PER_INCH = 96;
const PNG_DOTS_PER_INCH = 600;

/** @param {string} color As `rgb(...)`. @param {number} opacity @returns {string} */
export function faded(color, opacity) {
  return `rgba(${color.match(/[\d.]+/g).slice(0, 3)}, ${opacity})`;
}

/** Text as Plotly must get it to show it as typed. @param {string} text @returns {string} */
export function literal(text) {
  return text.replace(/[&<>$]|(?<=%)\{/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A name that is too long for a column breaks before its figures. @param {string} name @returns {string} */
function wrapped(name) {
  return name.length > LEGEND_CHARACTERS ? name.replace(/^(.*): /, "$1:<br>") : name;
}

/** The figure made taller, with the names one under another above the plot. @param {Figure} figure @returns {Figure} */
function withLegendAbove({ data, layout }) {
  const traces = data.map((trace) => (trace.showlegend ? { ...trace, name: wrapped(trace.name) } : trace));
  const lines = traces.filter((trace) => trace.showlegend).flatMap((trace) => trace.name.split("<br>"));
  const room = LEGEND_LINE_HEIGHT * lines.length;
  const legend = { x: 0, y: 1.01, yanchor: "bottom", itemwidth: 36, traceorder: "normal" };
  const margin = { ...layout.margin, t: layout.margin.t + room };
  return { data: traces, layout: { ...layout, legend, margin, showlegend: true, height: layout.height + room } };
}

export class Chart {
  /** For an element that holds its own figure. @param {any} plotly @param {HTMLElement} element @returns {Chart} */
  static within(plotly, element) {
    return new Chart(plotly, element, JSON.parse(element.querySelector("script").textContent));
  }

  /** @param {any} plotly @param {HTMLElement} element @param {Figure} figure */
  constructor(plotly, element, figure) {
    this.plotly = plotly;
    this.figure = figure;
    this.title = element.querySelector(".cl-chart-title").textContent;
    /** @type {Map<string, string>} What a download says in place of the app's own phrases. */
    this.paperWords = new Map(Object.entries(JSON.parse(element.dataset.paperWords ?? "{}")));
    /** @type {HTMLElement} */
    this.frame = element.querySelector(".cl-plot");
    /** @type {HTMLElement & {layout?: Record<string, any>}} Plotly keeps what it drew on the element. */
    this.plot = this.frame.appendChild(document.createElement("div"));
    this.drawnAs = "";
    this.hasBeenPainted = false;
    requestAnimationFrame(() => {
      setTimeout(() => {
        this.hasBeenPainted = true;
        if (!this.drawnAs) this.refresh();
      });
    });
    this.observer = new ResizeObserver(() => this.refresh());
    this.observer.observe(this.frame);
    const buttons = [...element.querySelectorAll("[data-save]")];
    for (const button of buttons) button.addEventListener("click", () => this.save(button.dataset.save));
    gatherDownloads(buttons);
  }

  /** Draw again if the size or the theme has changed. @returns {boolean} Whether it drew. */
  refresh() {
    if (!this.drawnAs && !this.isPrinting() && this.canWait()) return false;
    const { clientWidth: width, clientHeight: height } = this.frame;
    const style = getComputedStyle(this.frame);
    const state = [width, height, style.color, this.isPrinting()].join();
    if (!width || !height || state === this.drawnAs) return false;
    this.drawnAs = state;
    /** @type {Look} */
    this.look = { ink: style.color, font: style.fontFamily, size: Number.parseFloat(style.fontSize) };
    const layout = this.layout(this.look, width, height);
    const figure = this.isPrinting() ? this.whole(layout) : { data: structuredClone(this.figure.data), layout };
    this.plotly.react(this.plot, figure.data, figure.layout, { ...CONFIG, ...this.config() });
    return true;
  }

  /** A folded chart waits until the observer reports it, and one below the window until the page is painted. */
  canWait() {
    if (this.frame.closest("details:not([open])")) return true;
    return !this.hasBeenPainted && this.frame.getBoundingClientRect().top > innerHeight;
  }

  /** @returns {boolean} */
  isPrinting() {
    return document.documentElement.classList.contains("cl-printing");
  }

  /** All that is shown, as one Plotly figure. @param {Record<string, any>} layout @returns {Figure} */
  whole(layout) {
    return { data: structuredClone(this.figure.data), layout };
  }

  /** @returns {object} */
  config() {
    return {};
  }

  /** @param {Look} look @param {number} width @param {number} height @returns {Record<string, any>} */
  layout(look, width, height) {
    const layout = structuredClone(this.figure.layout);
    const rule = faded(look.ink, 0.35);
    for (const [name, axis] of Object.entries(layout)) {
      if (!/^[xy]axis/.test(name)) continue;
      Object.assign(axis, { linecolor: rule, tickcolor: rule, gridcolor: faded(look.ink, 0.1) });
      axis.title.font = { size: look.size };
    }
    const font = { color: look.ink, family: look.font, size: look.size };
    return { ...layout, width, height, font, paper_bgcolor: "rgba(0,0,0,0)", plot_bgcolor: "rgba(0,0,0,0)" };
  }

  /** The figure as it is downloaded: dark on white, whatever the page's theme. @returns {Figure} */
  forPaper() {
    const isSquare = this.figure.layout.meta?.square || this.figure.layout.yaxis.scaleanchor;
    const isList = !isSquare && this.figure.layout.yaxis.showgrid;
    let height = 270;
    if (isList) height = this.frame.clientHeight;
    if (isSquare) height = COLUMN_WIDTH - 16;
    const { data, layout } = this.whole(this.layout(PAPER_LOOK, COLUMN_WIDTH, height));
    for (const trace of data) {
      trace.showlegend ??= false;
      trace.name = this.paperWords.get(trace.name) ?? trace.name;
    }
    for (const [name, { title }] of Object.entries(layout)) {
      if (/^[xy]axis/.test(name)) title.text = this.paperWords.get(title.text) ?? title.text;
    }
    return { data, layout: { ...layout, paper_bgcolor: "white" } };
  }

  /** What the CSV holds. @returns {import("./chart_data.js").Rows} */
  rows() {
    return chartRows(this.forPaper(), literal(this.title));
  }

  /** @param {string} format "svg", "png" or "csv" */
  async save(format) {
    const name = `${this.title}.${format}`;
    if (format === "csv") return saveText(name, "text/csv", asCsv(this.rows()));
    const figure = withLegendAbove(this.forPaper());
    const { width, height } = figure.layout;
    const scale = format === "png" ? PNG_DOTS_PER_INCH / PIXELS_PER_INCH : 1;
    const image = await this.plotly.toImage({ ...figure, config: CONFIG }, { format, width, height, scale });
    saveFile(name, format === "png" ? withResolution(image, PNG_DOTS_PER_INCH) : image);
  }

  destroy() {
    this.observer.disconnect();
    this.plotly.purge(this.plot);
  }
}
