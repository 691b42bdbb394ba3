// The explorer's controls and state. Everything moves here while a control is held; Python hears on release.

import { VIEWS } from "./explorer_marks.js";
import { costFault, Model, nearest } from "./explorer_model.js";
import { part, showReadout } from "./explorer_readout.js";
import { amount, fill, parseTyped } from "./format.js";
import { LiveChart } from "./live_chart.js";

/** @typedef {import("./explorer_model.js").State} State */

const SLIDER_LENGTH = 1000;
// A held arrow key changes a slider many times a second; only the last is worth a trip to the server.
const QUIET_MS = 200;
/** @type {Record<string, number>} */
const ARROWS = { ArrowRight: -1, ArrowUp: -1, ArrowLeft: 1, ArrowDown: 1 };

/** @param {number} value @returns {number} */
const twoDigits = (value) => Number(value.toPrecision(2));

export class Panel {
  /** @param {any} plotly @param {HTMLElement} root @param {(change: object) => void} [send] Absent in a report. */
  constructor(plotly, root, send) {
    this.plotly = plotly;
    this.root = root;
    this.send = send;
    /** @type {Record<string, LiveChart>} */
    this.charts = {};
  }

  /** @param {any} data What `explorer/payload.py` builds. */
  update(data) {
    const isNew = data.identity !== this.data?.identity || data.html !== this.data.html;
    // An answer to an earlier change must not pull a control away from where the user has since put it.
    if (isNew || (!this.isChanging && data.answers >= this.sent)) {
      this.data = data;
      this.sent = data.answers;
      this.state = structuredClone(data.state);
      this.prepare(data.points);
      if (isNew) this.mount();
      this.render();
      this.drawCharts();
    }
    for (const chart of Object.values(this.charts)) chart.refresh();
  }

  /** @param {import("./explorer_model.js").Points} points */
  prepare({ exact, tp, fp, x, positives, negatives }) {
    this.scores = exact.map(parseTyped);
    // Half by score and half along the ROC curve, so that no stretch of the slider is dead on any kind of score.
    const along = (/** @type {number} */ index) =>
      (tp[index] / (positives || 1) + fp[index] / (negatives || 1)) / (positives && negatives ? 2 : 1);
    const raw = x.map((own, index) => own + 1 - along(index));
    this.stops = raw.map((each) => (SLIDER_LENGTH * (each - raw.at(-1))) / (raw[0] - raw.at(-1)));
  }

  mount() {
    this.destroy();
    this.isChanging = false;
    this.root.innerHTML = this.data.html;
    this.charts = {};
    for (const element of this.root.querySelectorAll("[data-chart]")) {
      const name = element.dataset.chart;
      this.charts[name] = new LiveChart(this.plotly, element, this.data.figures[name]);
      if (!this.data.hasScores) continue;
      const move = (/** @type {number} */ x, /** @type {number} */ y) =>
        this.moveTo(VIEWS[name].pick(this.model(), x, y));
      this.charts[name].onDrag(move, () => this.commit());
    }
    if (this.data.hasScores) this.bindThreshold();
    for (const cell of ["fn", "fp", "tp", "tn"]) {
      const setCost = (/** @type {number} */ cost) => this.setCost(cell, cost);
      this.bind(
        `cost-${cell}`,
        (position) => setCost(twoDigits(10 ** position)),
        (text) => setCost(parseTyped(text)),
      );
    }
    this.bind(
      "prevalence",
      (logit) => this.change({ prevalence: twoDigits(1 / (1 + Math.exp(-logit))) }),
      (text) => this.typePrevalence(text),
    );
    part(this.root, "reset")?.addEventListener("click", () => {
      this.change(structuredClone(this.data.state));
      this.commit();
    });
  }

  /** @param {string} name @returns {HTMLInputElement | null} */
  input(name) {
    return this.root.querySelector(`[data-testid="${name}"]`);
  }

  /** @param {string} name @param {(position: number) => void} onSlide @param {(text: string) => void} onType */
  bind(name, onSlide, onType) {
    const [slider, box] = [this.input(name), this.input(`${name}-value`)];
    slider?.addEventListener("input", () => onSlide(slider.valueAsNumber));
    slider?.addEventListener("change", () => this.commitSoon());
    for (const event of ["pointerup", "blur"]) slider?.addEventListener(event, () => this.commit());
    box?.addEventListener("input", () => box.classList.add("cl-editing"));
    box?.addEventListener("blur", () => box.classList.remove("cl-editing"));
    box?.addEventListener("change", () => {
      box.classList.remove("cl-editing");
      onType(box.value);
      this.commit();
    });
  }

  bindThreshold() {
    const slide = (/** @type {number} */ position) =>
      this.moveTo(nearest(this.stops.length, (index) => Math.abs(this.stops[index] - position)));
    this.bind("threshold", slide, (text) => this.typeThreshold(text));
    this.input("threshold").addEventListener("keydown", (event) => {
      if (!(event.key in ARROWS) || event.altKey || event.metaKey) return;
      event.preventDefault();
      const index = this.state.index + ARROWS[event.key] * (event.shiftKey ? 10 : 1);
      this.moveTo(Math.min(Math.max(index, 0), this.stops.length - 1));
      this.commitSoon();
    });
    const cheapest = part(this.root, "cheapest");
    cheapest.addEventListener("click", () => {
      if (cheapest.getAttribute("aria-disabled") === "true") return;
      this.moveTo(this.model().cheapest());
      this.commit();
    });
  }

  /** @param {number} index */
  moveTo(index) {
    const { shown, x } = this.data.points;
    this.change({ index, threshold: shown[index], x: x[index] });
  }

  /** @param {string} text */
  typeThreshold(text) {
    const { points, axis } = this.data;
    if (text.trim() === points.shown[0]) return this.moveTo(0);
    const typed = parseTyped(text);
    if (Number.isNaN(typed)) return this.refuse(fill(this.data.text.not_a_number, { text }));
    const threshold = Number.isFinite(typed) ? String(typed) : typed > 0 ? "inf" : "-inf";
    const index = Math.max(
      this.scores.findLastIndex((score) => score >= typed),
      0,
    );
    const next = index + 1;
    const isKnown =
      points.complete ||
      next === this.scores.length ||
      (index ? typed >= parseTyped(points.shown[index]) : typed > this.scores[1]) ||
      (points.tp[index] === points.tp[next] && points.fp[index] === points.fp[next]);
    if (isKnown) {
      const [low, high, value] = [axis.low, axis.high, Math.min(Math.max(typed, axis.low), axis.high)].map(
        axis.isLog ? Math.log : Number,
      );
      return this.change({ index, threshold, x: (value - low) / (high - low) });
    }
    if (this.send) return this.commit(threshold);
    this.moveTo(this.scores[index] - typed < typed - this.scores[next] ? index : next);
    this.say(fill(this.data.text.snapped, { typed: threshold, threshold: this.state.threshold }));
  }

  /** @param {string} cell @param {number} cost */
  setCost(cell, cost) {
    const costs = { ...this.state.costs, [cell]: cost };
    const fault = costFault(costs);
    if (fault) this.refuse(this.data.errors[fault]);
    else this.change({ costs });
  }

  /** @param {string} text A percentage, or nothing for the file's own. */
  typePrevalence(text) {
    const prevalence = text.trim() ? Number((parseTyped(text.replace(/[%％]/, "")) / 100).toPrecision(14)) : null;
    if (prevalence === null || (prevalence > 0 && prevalence < 1)) this.change({ prevalence });
    else this.refuse(this.data.errors.bad_prevalence);
  }

  /** @param {Partial<State>} change */
  change(change) {
    Object.assign(this.state, change);
    this.isChanging = true;
    this.say("");
    this.render();
  }

  /** @param {string} message */
  refuse(message) {
    this.say(message);
    this.render();
  }

  /** @param {string} message */
  say(message) {
    Object.assign(part(this.root, "message"), { textContent: message, hidden: !message });
  }

  commitSoon() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.commit(), QUIET_MS);
  }

  /** @param {string} [typed] A threshold whose counts only Python has. */
  commit(typed) {
    clearTimeout(this.timer);
    if (!this.isChanging && typed === undefined) return;
    this.isChanging = false;
    this.sent += 1;
    const { threshold, costs, prevalence } = this.state;
    this.send?.({ number: this.sent, identity: this.data.identity, threshold: typed ?? threshold, costs, prevalence });
  }

  /** @returns {Model} */
  model() {
    return new Model(this.data.points, this.state);
  }

  render() {
    const model = this.model();
    const { index, threshold, costs, prevalence } = this.state;
    this.showControl("threshold", this.stops[index], threshold);
    for (const [cell, cost] of Object.entries(costs))
      this.showControl(`cost-${cell}`, Math.log10(Math.max(cost, 1e-9)), String(cost));
    const typed = prevalence === null ? "" : String(Number((100 * prevalence).toPrecision(12)));
    this.showControl(
      "prevalence",
      Math.log(model.prevalence / (1 - model.prevalence)),
      typed,
      amount(100 * model.prevalence),
    );
    showReadout(this.root, model, this.data);
    // A mouse reports several moves a frame, and the charts are the slow part.
    this.frame ??= requestAnimationFrame(() => this.drawCharts());
  }

  drawCharts() {
    cancelAnimationFrame(this.frame);
    this.frame = undefined;
    const model = this.model();
    for (const [name, chart] of Object.entries(this.charts)) {
      const { marks, yRange } = VIEWS[name].draw(model, this.data);
      chart.draw(marks, yRange);
    }
  }

  /** @param {string} name @param {number} position @param {string} text @param {string} [placeholder] */
  showControl(name, position, text, placeholder = "") {
    const [slider, box] = [this.input(name), this.input(`${name}-value`)];
    if (box && !box.classList.contains("cl-editing")) Object.assign(box, { value: text, placeholder });
    if (!slider) return;
    slider.setAttribute("aria-valuetext", text || placeholder);
    // Values are rounded, so a stepped slider that is being moved would be pulled back at every key press.
    const isBeingStepped = name !== "threshold" && slider === document.activeElement;
    if (!isBeingStepped) slider.value = String(position);
  }

  destroy() {
    clearTimeout(this.timer);
    for (const chart of Object.values(this.charts)) chart.destroy();
  }
}
