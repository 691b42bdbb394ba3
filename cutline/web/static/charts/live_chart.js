// A chart whose moving marks are drawn on a canvas over Plotly's: calling Plotly at every frame is too slow.

import { amount } from "../shared/format.js";
import { TAP_PIXELS } from "../shared/touch.js";
import { Chart, faded, literal } from "./chart.js";
import { simplified } from "./simplify.js";

/**
 * Something drawn in the axes' own units. The colour "ink" is the page's text colour.
 * @typedef {object} Mark
 * @property {"line" | "area" | "dots" | "text"} kind
 * @property {ArrayLike<number>} x
 * @property {ArrayLike<number>} y
 * @property {string} [color]
 * @property {number} [opacity]
 * @property {number} [size] A line's width or a dot's diameter.
 * @property {"dot" | "dash"} [dash]
 * @property {"circle" | "ring" | "square" | "diamond"} [symbol]
 * @property {string} [text]
 * @property {boolean} [clears] Whether the text rubs out the lines under it.
 * @property {number[]} [anchor] Which way the text leans from its point: -1, 0 or 1 across and up.
 * @property {string} [name] Its series in the CSV; by default the chart's title.
 * @property {boolean} [isAid] Whether it only guides the eye, and stays out of the CSV.
 */

const DASHES = { dot: [2, 4], dash: [7, 5] };
const TEXT_GAP = 5;

/** @param {number[]} range @returns {number[]} */
function roundTicks([low, high]) {
  const rough = (high - low) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((each) => each * power >= rough * 0.999);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, index) => (first + index) * step);
}

/** Comparing marks takes far less time than painting them. @param {any} one @param {any} other @returns {boolean} */
function isSame(one, other) {
  if (Object.is(one, other)) return true;
  if (typeof one !== "object" || typeof other !== "object") return false;
  if (!Array.isArray(one)) return Object.keys({ ...one, ...other }).every((key) => isSame(one[key], other[key]));
  if (one.length !== other.length) return false;
  // The marks that move are drawn last.
  for (let index = one.length - 1; index >= 0; index -= 1) {
    if (one[index] !== other[index] && !isSame(one[index], other[index])) return false;
  }
  return true;
}

export class LiveChart extends Chart {
  /** @param {any} plotly @param {HTMLElement} element @param {import("./chart.js").Figure} figure */
  constructor(plotly, element, figure) {
    super(plotly, element, figure);
    this.canvas = this.frame.appendChild(document.createElement("canvas"));
    /** @type {Mark[]} */
    this.marks = [];
    /** @type {number[] | undefined} Set when the y axis moves too; its ticks are then drawn here. */
    this.yRange = undefined;
    /** @type {(() => import("./chart_data.js").Rows) | undefined} Set where the marks do not stand at their values. */
    this.ownRows = undefined;
  }

  rows() {
    return this.ownRows ? this.ownRows() : super.rows();
  }

  config() {
    return { staticPlot: true };
  }

  /** @param {import("./chart.js").Look} look @param {number} width @param {number} height */
  layout(look, width, height) {
    const layout = super.layout(look, width, height);
    const margin = layout.margin;
    margin.l = Math.round((margin.l * look.size) / 12);
    margin.b = Math.round((margin.b * look.size) / 12);
    const spare = width - margin.l - margin.r - (height - margin.t - margin.b);
    if (layout.meta.square) margin[spare > 0 ? "r" : "b"] += Math.abs(spare);
    return layout;
  }

  refresh() {
    if (!super.refresh()) return false;
    if (this.isPrinting()) return true;
    const { width, height, margin } = this.plot.layout;
    this.area = {
      left: margin.l,
      top: margin.t,
      width: width - margin.l - margin.r,
      height: height - margin.t - margin.b,
    };
    this.density = window.devicePixelRatio;
    this.canvas.width = width * this.density;
    this.canvas.height = height * this.density;
    this.paint();
    return true;
  }

  /** @param {Mark[]} marks @param {number[]} [yRange] */
  draw(marks, yRange) {
    const isStill = isSame([marks, yRange], [this.marks, this.yRange]);
    this.marks = marks;
    this.yRange = yRange;
    if (this.area && !isStill) this.paint();
  }

  /** @param {(x: number, y: number) => void} onMove In the axes' units. @param {() => void} onRelease */
  onDrag(onMove, onRelease) {
    const pick = (/** @type {PointerEvent} */ event) => {
      const [[left, right], [bottom, top]] = this.ranges();
      const across = (event.offsetX - this.area.left) / this.area.width;
      const down = (event.offsetY - this.area.top) / this.area.height;
      onMove(left + across * (right - left), top - down * (top - bottom));
    };
    /** @type {PointerEvent} */
    let pressed;
    let isDragging = false;
    const begin = (/** @type {PointerEvent} */ event) => {
      isDragging = true;
      pick(event);
    };
    const travel = (/** @type {PointerEvent} */ event) => [
      Math.abs(event.clientX - pressed.clientX),
      Math.abs(event.clientY - pressed.clientY),
    ];
    this.canvas.classList.add("cl-draggable");
    // A finger may have come to scroll, so it counts only once it has moved sideways or has tapped.
    this.canvas.addEventListener("pointerdown", (event) => {
      this.canvas.setPointerCapture(event.pointerId);
      pressed = event;
      if (event.pointerType !== "touch") begin(event);
    });
    this.canvas.addEventListener("pointermove", (event) => {
      if (!this.canvas.hasPointerCapture(event.pointerId)) return;
      const [across, down] = travel(event);
      if (isDragging || across > Math.max(down, TAP_PIXELS)) begin(event);
    });
    this.canvas.addEventListener("pointerup", (event) => {
      const isTap = this.canvas.hasPointerCapture(event.pointerId) && Math.hypot(...travel(event)) <= TAP_PIXELS;
      if (isTap && !isDragging) begin(event);
    });
    this.canvas.addEventListener("lostpointercapture", () => {
      if (isDragging) onRelease();
      isDragging = false;
    });
  }

  /** @returns {number[][]} */
  ranges() {
    return [this.figure.layout.xaxis.range, this.yRange ?? this.figure.layout.yaxis.range];
  }

  paint() {
    const context = this.canvas.getContext("2d");
    const { left, top, width, height } = this.area;
    const [[x0, x1], [y0, y1]] = this.ranges();
    const toX = (/** @type {number} */ x) => left + ((x - x0) / (x1 - x0)) * width;
    const toY = (/** @type {number} */ y) => top + ((y1 - y) / (y1 - y0)) * height;
    context.reset();
    context.scale(this.density, this.density);
    context.font = `${this.look.size}px ${this.look.font}`;
    context.lineJoin = "round";
    for (const tick of this.yRange ? roundTicks(this.yRange) : []) {
      context.fillStyle = faded(this.look.ink, 0.35);
      context.fillRect(left - 4, toY(tick) - 0.5, 4, 1);
      context.fillStyle = this.look.ink;
      context.textAlign = "right";
      context.textBaseline = "middle";
      context.fillText(amount(tick), left - 6, toY(tick), left - 22);
    }
    for (const mark of this.marks) {
      context.save();
      context.fillStyle = context.strokeStyle = !mark.color || mark.color === "ink" ? this.look.ink : mark.color;
      context.globalAlpha = mark.opacity ?? 1;
      if (mark.kind === "text") this.paintText(context, mark, toX(mark.x[0]), toY(mark.y[0]));
      else if (mark.kind === "dots") paintDots(context, mark, toX, toY);
      else {
        context.beginPath();
        context.rect(left, top - 1, width, height + 2);
        context.clip();
        paintPath(context, mark, toX, toY);
      }
      context.restore();
    }
  }

  /** @param {CanvasRenderingContext2D} context @param {Mark} mark @param {number} x @param {number} y */
  paintText(context, mark, x, y) {
    const [across, up] = mark.anchor ?? [0, 0];
    const { left, width } = this.area;
    const length = Math.min(context.measureText(mark.text).width, width);
    const start = x + across * TEXT_GAP + ((across - 1) * length) / 2;
    context.textAlign = "left";
    context.textBaseline = /** @type {const} */ (["top", "middle", "bottom"])[up + 1];
    /** @type {[string, number, number, number]} */
    const place = [mark.text, Math.max(left, Math.min(start, left + width - length)), y - up * TEXT_GAP, width];
    if (mark.clears) {
      context.globalCompositeOperation = "destination-out";
      context.lineWidth = 7;
      context.strokeText(...place);
      context.globalCompositeOperation = "source-over";
    }
    context.fillText(...place);
  }

  /** @param {Record<string, any>} layout */
  whole(layout) {
    const { data } = super.whole(layout);
    if (this.yRange) Object.assign(layout.yaxis, { range: this.yRange, showticklabels: true, ticks: "outside" });
    return { data: [...data, ...this.marks.map((mark) => asTrace(mark, layout.font.color))], layout };
  }
}

/** @typedef {(value: number) => number} Scale */

/** @param {CanvasRenderingContext2D} context @param {Mark} mark @param {Scale} toX @param {Scale} toY */
function paintPath(context, mark, toX, toY) {
  context.beginPath();
  for (const [x, y] of simplified(mark.x, mark.y, toX, toY)) context.lineTo(x, y);
  if (mark.kind === "area") return context.fill();
  context.lineWidth = mark.size ?? 2;
  context.setLineDash(DASHES[mark.dash] ?? []);
  context.stroke();
}

/** @param {CanvasRenderingContext2D} context @param {Mark} mark @param {Scale} toX @param {Scale} toY */
function paintDots(context, mark, toX, toY) {
  const radius = (mark.size ?? 10) / 2;
  for (let index = 0; index < mark.x.length; index += 1) {
    const x = toX(mark.x[index]);
    const y = toY(mark.y[index]);
    context.beginPath();
    if (mark.symbol === "square") context.rect(x - radius, y - radius, 2 * radius, 2 * radius);
    else if (mark.symbol === "diamond") {
      for (const [across, down] of [
        [1, 0],
        [0, 1],
        [-1, 0],
        [0, -1],
      ]) {
        context.lineTo(x + 1.3 * radius * across, y + 1.3 * radius * down);
      }
    } else context.arc(x, y, radius, 0, 2 * Math.PI);
    if (mark.symbol === "ring") {
      context.lineWidth = 2;
      context.stroke();
      context.beginPath();
      context.arc(x, y, 2.5, 0, 2 * Math.PI);
    }
    context.fill();
  }
}

/** The same mark for Plotly, so that a download or a print is all vectors. @param {Mark} mark @param {string} ink */
function asTrace(mark, ink) {
  const color = !mark.color || mark.color === "ink" ? ink : mark.color;
  const meta = { series: literal(mark.name ?? ""), isAid: mark.isAid, isOutline: true };
  const trace = { type: "scatter", x: Array.from(mark.x), y: Array.from(mark.y), opacity: mark.opacity ?? 1, meta };
  if (mark.kind === "area") return { ...trace, mode: "none", fill: "toself", fillcolor: color };
  if (mark.kind === "line") return { ...trace, mode: "lines", line: { color, width: mark.size ?? 2, dash: mark.dash } };
  if (mark.kind === "dots") {
    const symbol = mark.symbol === "ring" ? "circle-open-dot" : mark.symbol;
    const marker = { color, symbol, size: mark.size ?? 10, line: { width: mark.symbol === "ring" ? 2 : 0 } };
    return { ...trace, mode: "markers", marker, cliponaxis: false };
  }
  const [across, up] = mark.anchor ?? [0, 0];
  const textposition = `${["bottom", "middle", "top"][up + 1]} ${["left", "center", "right"][across + 1]}`;
  // Plotly sets text hard against its point, where the canvas leaves a gap.
  const text = across ? `\u2002${mark.text}\u2002` : mark.text;
  return { ...trace, mode: "text", text: [literal(text)], textposition, textfont: { color }, cliponaxis: false };
}
