// The explorer's controls and state. Everything moves here while a control is held; Python hears on release.

import { LiveChart } from "../charts/live_chart.js";
import { amount, fill, parseTyped, typeable } from "../shared/format.js";
import { isCurrent, SENDING, send } from "../shared/server.js";
import { thresholdWords } from "./claims.js";
import { VIEWS } from "./marks.js";
import { CELLS, costFault, Model, nearest } from "./model.js";
import { Places } from "./places.js";
import { part, showReadout } from "./readout.js";

/** @typedef {import("./model.js").State} State */

/** The sliders of the threshold, and of a band's low end. */
const HANDLES = ["threshold", "review-from"];
const HIGH = 0;
const LOW = 1;
// A held arrow key changes a slider many times a second; only the last is worth a trip to the server.
const QUIET_MS = 200;
/** @type {Record<string, number>} */
const ARROWS = { ArrowRight: -1, ArrowUp: -1, ArrowLeft: 1, ArrowDown: 1 };

/** @param {number} value @returns {number} */
const twoDigits = (value) => Number(value.toPrecision(2));

export class Panel {
  /** @param {any} plotly @param {HTMLElement} root @param {unknown} [isInApp] Absent in a report. */
  constructor(plotly, root, isInApp) {
    this.plotly = plotly;
    this.root = root;
    this.isInApp = Boolean(isInApp);
    /** @type {Record<string, LiveChart>} */
    this.charts = {};
    /** @type {Set<string>} The settings that have moved here and that Python has not been told of. */
    this.unsent = new Set();
    /** Whether the threshold is the cheapest by choice, and so moves with the costs. */
    this.follows = false;
    this.view = 0;
    this.withdrawMessage = () => {
      if (this.data) this.say("");
    };
    addEventListener(SENDING, this.withdrawMessage);
  }

  /** @param {any} payload What `explorer/payload.py` builds. */
  update(payload) {
    const isNew = payload.identity !== this.payload?.identity || payload.views.length !== this.payload.views.length;
    if (isNew) this.unsent.clear();
    if (isNew || payload.measured !== this.payload.measured) this.view = payload.measured;
    // An answer to an earlier change must not pull a control away from where the user has since put it.
    if (isNew || (isCurrent(payload.version) && !this.unsent.has("threshold"))) {
      const held = this.unsent.size ? { costs: this.state.costs, prevalence: this.state.prevalence } : {};
      this.payload = payload;
      this.follows = payload.follows;
      this.open(held);
    }
    for (const chart of Object.values(this.charts)) chart.refresh();
  }

  /** Show the rows of the current view. @param {Partial<State>} kept */
  open(kept) {
    const data = { ...this.payload, ...this.payload.views[this.view] };
    const isNew = data.identity !== this.data?.identity || data.html !== this.data.html;
    /** @type {any} */
    this.data = data;
    /** @type {State} */
    this.state = { ...structuredClone(data.state), ...kept };
    this.places = new Places(data);
    if (isNew) this.mount();
    for (const button of this.root.querySelectorAll("[data-view]")) {
      button.ariaPressed = String(Number(button.dataset.view) === this.view);
    }
    this.render();
    this.drawCharts();
  }

  /** Looking at other rows changes no setting. @param {number} view */
  switchTo(view) {
    const { threshold, low, costs, prevalence } = this.state;
    this.view = view;
    this.open({ costs, prevalence });
    if (threshold !== this.state.threshold) this.typeThreshold(HIGH, threshold);
    if (low && low.threshold !== this.state.low.threshold) this.typeThreshold(LOW, low.threshold);
    this.unsent.clear();
    this.root.querySelector(`[data-view="${view}"]`).focus();
  }

  mount() {
    this.unmount();
    this.root.innerHTML = this.data.html;
    this.charts = {};
    for (const element of this.root.querySelectorAll("[data-chart]")) {
      const name = element.dataset.chart;
      this.charts[name] = new LiveChart(this.plotly, element, this.data.figures[name]);
      if (!this.data.hasScores) continue;
      const { rows } = VIEWS[name];
      if (rows) this.charts[name].ownRows = () => rows(this.model(), this.data);
      this.charts[name].onDrag(
        (x, y) => this.drag(VIEWS[name].pick(this.model(), x, y)),
        () => {
          this.dragged = undefined;
          this.commit();
        },
      );
    }
    if (this.data.hasScores) this.bindThreshold();
    for (const cell of CELLS) {
      this.bind(
        `cost-${cell}`,
        (position) => this.setCost(cell, twoDigits(10 ** position)),
        (text) => this.typeCost(cell, text),
      );
    }
    this.bind(
      "prevalence",
      (logit) => this.change("prevalence", { prevalence: twoDigits(1 / (1 + Math.exp(-logit))) }),
      (text) => this.typePrevalence(text),
    );
    part(this.root, "reset")?.addEventListener("click", () => {
      this.unsent.clear();
      this.view = this.payload.measured;
      this.say("");
      this.update(this.payload);
    });
    for (const button of this.root.querySelectorAll("[data-view]")) {
      button.addEventListener("click", () => this.switchTo(Number(button.dataset.view)));
    }
  }

  /** @param {string} name @returns {HTMLInputElement | null} */
  input(name) {
    return this.root.querySelector(`[data-testid="${name}"]`);
  }

  /** @param {string} name @param {(position: number) => void} onSlide @param {(text: string) => void} onType */
  bind(name, onSlide, onType) {
    const slider = this.input(name);
    const box = this.input(`${name}-value`);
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
    for (const [end, name] of HANDLES.entries()) {
      const slide = (/** @type {number} */ position) => {
        const { stops } = this.places;
        this.place(end, this.places.at(nearest(stops.length, (index) => Math.abs(stops[index] - position))));
      };
      this.bind(name, slide, (text) => this.typeThreshold(end, text));
      this.input(name)?.addEventListener("keydown", (event) => {
        if (!(event.key in ARROWS) || event.altKey || event.metaKey) return;
        event.preventDefault();
        const index = this.model().ends[end] + ARROWS[event.key] * (event.shiftKey ? 10 : 1);
        this.place(end, this.places.at(Math.min(Math.max(index, 0), this.places.stops.length - 1)));
        this.commitSoon();
      });
    }
    const cheapest = part(this.root, "cheapest");
    cheapest.addEventListener("click", () => {
      if (cheapest.getAttribute("aria-disabled") === "true") return;
      this.commit();
      this.change("threshold", this.cheapest());
      this.unsent.clear();
      if (this.isInApp) this.tell("goal", this.data.name, "cost");
    });
  }

  /** @returns {Partial<State>} Empty if nothing is within the limits. */
  cheapest() {
    const [high, low] = this.model().best.map((index) => this.places.at(index));
    if (!high) return {};
    return { ...high, low: this.state.low ? low : null };
  }

  /** A drag on a chart keeps the end that it started nearer to. @param {number} index */
  drag(index) {
    const [high, low] = this.model().ends.map((end) => this.places.stops[end]);
    const isNearerLow = this.state.low && this.places.stops[index] < (high + low) / 2;
    this.dragged ??= isNearerLow ? LOW : HIGH;
    this.place(this.dragged, this.places.at(index));
  }

  /** One end of a band pushes the other along. @param {number} end @param {import("./model.js").Place} place */
  place(end, { index, threshold, x }) {
    const place = { index, threshold, x };
    const { low } = this.state;
    const crosses = end === LOW ? index < this.state.index : low && index > low.index;
    if (crosses) this.change("threshold", { ...place, low: place });
    else if (end === LOW) this.change("threshold", { low: place });
    else this.change("threshold", place);
  }

  /** @param {number} end @param {string} text */
  typeThreshold(end, text) {
    const typed = this.places.typed(text);
    if (!typed) return this.refuse(fill(this.data.errors.not_a_number, { text }));
    // In the app, Python sends the counts that are not known here.
    if (typed.isKnown || this.isInApp) return this.place(end, typed);
    const nearby = this.places.at(typed.index);
    this.place(end, nearby);
    this.say(fill(this.data.text.snapped, { typed: typed.threshold, threshold: nearby.threshold }));
  }

  /** @param {string} cell @param {string} text */
  typeCost(cell, text) {
    const cost = parseTyped(text);
    if (Number.isNaN(cost)) this.refuse(fill(this.data.errors.not_a_number, { text }));
    else this.setCost(cell, cost);
  }

  /** @param {string} cell @param {number} cost */
  setCost(cell, cost) {
    const costs = { ...this.state.costs, [cell]: cost };
    const fault = costFault(costs, this.data.columns);
    if (fault) this.refuse(this.data.errors[fault]);
    else this.change(`cost_${cell}`, { costs });
  }

  /** @param {string} text A percentage, or nothing for the file's own. */
  typePrevalence(text) {
    const prevalence = text.trim() ? Number((parseTyped(text.replace(/[%％]/, "")) / 100).toPrecision(14)) : null;
    if (prevalence > 0 && prevalence < 0.01 && !/[%％]/.test(text)) {
      const readings = { typed: typeable(100 * prevalence), likely: typeable(10_000 * prevalence) };
      this.refuse(fill(this.data.errors.percent_or_share, readings));
    } else if (prevalence === null || (prevalence > 0 && prevalence < 1)) this.change("prevalence", { prevalence });
    else this.refuse(this.data.errors.bad_percent_within);
  }

  /** @param {string} setting @param {Partial<State>} change */
  change(setting, change) {
    Object.assign(this.state, change);
    this.unsent.add(setting);
    if (setting === "threshold") this.follows = false;
    if (this.follows) Object.assign(this.state, this.cheapest());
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
    const line = part(this.root, "message");
    if (line.textContent !== message) Object.assign(line, { textContent: message, hidden: !message });
  }

  commitSoon() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.commit(), QUIET_MS);
  }

  /** Only what has moved is sent, so that this tab never undoes another's work. */
  commit() {
    clearTimeout(this.timer);
    if (this.isInApp) this.tellUnsent();
    this.unsent.clear();
  }

  tellUnsent() {
    const { threshold, low, costs, prevalence } = this.state;
    for (const setting of this.unsent) {
      if (setting === "threshold") {
        this.tell("threshold", this.data.name, threshold);
        if (low) this.tell("threshold", this.data.lowName, low.threshold);
      } else if (setting === "prevalence") {
        this.tell("set", setting, prevalence === null ? "" : `${typeable(100 * prevalence)}%`);
      } else {
        const cell = /** @type {keyof typeof costs} */ (setting.replace("cost_", ""));
        this.tell("set", setting, String(costs[cell]));
      }
    }
  }

  /** @param {string} action @param {string} name @param {string} value */
  async tell(action, name, value) {
    const refusal = await send(action, name, value);
    if (!refusal) return;
    this.update(this.payload);
    this.say(refusal);
  }

  /** @returns {Model} */
  model() {
    return new Model(this.data.points, this.state);
  }

  render() {
    const model = this.model();
    const { low, costs, prevalence } = this.state;
    const ends = low ? [this.state, low] : [this.state];
    for (const [end, { index, threshold }] of ends.entries()) {
      this.showControl(HANDLES[end], this.places.stops[index], thresholdWords(threshold, this.data));
    }
    for (const [cell, cost] of Object.entries(costs))
      this.showControl(`cost-${cell}`, Math.log10(Math.max(cost, 1e-9)), typeable(cost));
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
    const slider = this.input(name);
    const box = this.input(`${name}-value`);
    const isStale = box && (box.value !== text || box.placeholder !== placeholder);
    if (isStale && !box.classList.contains("cl-editing")) Object.assign(box, { value: text, placeholder });
    if (!slider) return;
    const spoken = text || placeholder;
    if (slider.getAttribute("aria-valuetext") !== spoken) slider.setAttribute("aria-valuetext", spoken);
    // Values are rounded, so a stepped slider that is being moved would be pulled back at every key press.
    const isBeingStepped = !HANDLES.includes(name) && slider === document.activeElement;
    if (!isBeingStepped && slider.valueAsNumber !== position) slider.value = String(position);
  }

  destroy() {
    removeEventListener(SENDING, this.withdrawMessage);
    this.unmount();
  }

  unmount() {
    clearTimeout(this.timer);
    for (const chart of Object.values(this.charts)) chart.destroy();
  }
}
