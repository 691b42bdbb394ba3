// A lesson. Python has worked out a frame for every stop of each slider; this shows the one that is asked for.

import { mountCaseTable } from "./lesson_cases.js";
import { LiveChart } from "./live_chart.js";

/**
 * @typedef {{marks: Record<string, number[]>, yRange: number[] | null, sentence: string, readout: string}} Frame
 * @typedef {{stops: number[], labels: string[], frames: Frame[]}} Track
 * @typedef {{slider: string, x: number[] | null, y: number[] | null}} Drag
 * @typedef {Record<string, number>} Position The index of each slider's stop.
 * @typedef {object} Content
 * @property {string} html
 * @property {string} lesson
 * @property {string} cases
 * @property {Position} position Where the other sliders stand in each track's frames.
 * @property {Record<string, Track>} tracks
 * @property {import("./live_chart.js").Mark[]} marks Frames refer to these by index.
 * @property {Record<string, Drag>} drags
 */

// A held arrow key fires a change at every repeat; Python needs only the last.
const SETTLE_MS = 150;
const WHOLE_PLAY_MS = 9000;
const SLOWEST_STEP_MS = 900;

/** @param {Drag} drag @param {number} x @param {number} y @returns {number} The index of the nearest stop. */
function nearestStop(drag, x, y) {
  const distances = (drag.x ?? drag.y).map((_, index) =>
    Math.hypot(drag.x ? drag.x[index] - x : 0, drag.y ? drag.y[index] - y : 0),
  );
  return distances.indexOf(Math.min(...distances));
}

export class Panel {
  /** @param {any} plotly @param {HTMLElement} root @param {(change: object) => void} send */
  constructor(plotly, root, send) {
    this.plotly = plotly;
    this.root = root;
    this.send = send;
    /** @type {Map<string, LiveChart>} */
    this.charts = new Map();
    /** @type {Position} */
    this.position = {};
    /** Whether a slider has moved to where Python has not yet followed. */
    this.isAhead = false;
    this.lastMoved = "";
    /** @type {Frame | undefined} */
    this.frame = undefined;
  }

  /** @param {Content} content */
  update(content) {
    const isNewPage = content.html !== this.content?.html;
    this.content = content;
    if (isNewPage) this.mount();
    if (isNewPage || !this.movedSliders().length) this.isAhead = false;
    if (!this.isAhead) this.position = { ...content.position };
    for (const chart of this.charts.values()) chart.refresh();
    this.show();
  }

  mount() {
    const focused = this.root.querySelector(":focus")?.dataset.focus;
    const wasEditing = this.part("editor")?.hasAttribute("open");
    this.destroy();
    this.root.innerHTML = this.content.html;
    for (const element of this.root.querySelectorAll("[data-chart]")) this.mountChart(element);
    for (const element of this.root.querySelectorAll("[data-slider]")) this.mountSlider(element);
    for (const button of this.root.querySelectorAll("[data-open]")) {
      button.addEventListener("click", () => this.go({ lesson: button.dataset.open }));
    }
    this.part("reset").addEventListener("click", () => this.go({}));
    const editor = this.part("editor");
    if (editor) {
      editor.toggleAttribute("open", Boolean(wasEditing));
      mountCaseTable(editor.querySelector("form"), (cases) => this.go({ cases }));
    }
    if (focused) this.root.querySelector(`[data-focus="${focused}"]`)?.focus({ preventScroll: true });
  }

  /** @param {HTMLElement} element */
  mountChart(element) {
    const name = element.dataset.chart;
    const chart = new LiveChart(this.plotly, element, JSON.parse(element.querySelector("script").textContent));
    this.charts.set(name, chart);
    if (!this.content.drags[name]) return;
    chart.onDrag(
      (x, y) => {
        const drag = this.content.drags[name];
        this.pause();
        this.move(drag.slider, nearestStop(drag, x, y));
      },
      () => this.settle(),
    );
  }

  /** @param {HTMLElement} element */
  mountSlider(element) {
    const name = element.dataset.slider;
    const input = element.querySelector("input");
    input.addEventListener("input", () => {
      this.pause();
      this.move(name, input.valueAsNumber);
    });
    input.addEventListener("change", () => this.settle());
    for (const button of element.querySelectorAll("[data-step]")) {
      button.addEventListener("click", () => {
        this.pause();
        this.move(name, this.position[name] + Number(button.dataset.step));
        this.settle();
      });
    }
    const button = element.querySelector("[data-play]");
    button?.addEventListener("click", () => {
      if (this.player) this.settle();
      else this.play(name, button);
    });
  }

  /** @param {string} name @returns {HTMLElement | null} */
  part(name) {
    return this.root.querySelector(`[data-part="${name}"]`);
  }

  /** @returns {string[]} The sliders that are not where Python last saw them. */
  movedSliders() {
    return Object.keys(this.position).filter((name) => this.position[name] !== this.content.position[name]);
  }

  /** @param {string} name @param {number} index */
  move(name, index) {
    clearTimeout(this.settling);
    this.position[name] = Math.max(0, Math.min(index, this.content.tracks[name].stops.length - 1));
    this.lastMoved = name;
    this.isAhead = true;
    this.show();
  }

  show() {
    const { tracks, marks } = this.content;
    const moved = this.movedSliders();
    const leading = moved.includes(this.lastMoved) ? this.lastMoved : (moved[0] ?? Object.keys(tracks)[0]);
    const frame = tracks[leading].frames[this.position[leading]];
    for (const element of this.root.querySelectorAll("[data-slider]")) {
      const name = element.dataset.slider;
      const [input, label] = [element.querySelector("input"), tracks[name].labels[this.position[name]]];
      input.valueAsNumber = this.position[name];
      input.setAttribute("aria-valuetext", label);
      element.querySelector('[data-part="value"]').textContent = label;
    }
    if (frame === this.frame) return;
    this.frame = frame;
    for (const [name, chart] of this.charts) {
      const own = frame.marks[name].map((index) => marks[index]);
      chart.draw(own, frame.yRange ?? undefined);
    }
    this.part("readout").innerHTML = frame.readout;
    // Setting the same text again would have a screen reader repeat it.
    const sentence = this.part("sentence");
    if (sentence.textContent !== frame.sentence) sentence.textContent = frame.sentence;
  }

  /** @param {string} name @param {HTMLElement} button */
  play(name, button) {
    const last = this.content.tracks[name].stops.length - 1;
    const advance = () => {
      this.move(name, this.position[name] + 1);
      if (this.position[name] === last) this.settle();
    };
    this.player = { button, timer: setInterval(advance, Math.min(WHOLE_PLAY_MS / last, SLOWEST_STEP_MS)) };
    button.textContent = button.dataset.pause;
    if (this.position[name] === last) this.move(name, 0);
    else advance();
  }

  pause() {
    if (!this.player) return;
    clearInterval(this.player.timer);
    this.player.button.textContent = this.player.button.dataset.play;
    this.player = undefined;
  }

  /** Tell Python where the sliders have come to rest. */
  settle() {
    this.pause();
    clearTimeout(this.settling);
    const values = Object.entries(this.position).map(([name, index]) => [name, this.content.tracks[name].stops[index]]);
    this.settling = setTimeout(() => this.report(Object.fromEntries(values)), SETTLE_MS);
  }

  /** Go to a lesson or a table of cases, with the sliders at their defaults. @param {object} query */
  go(query) {
    this.pause();
    clearTimeout(this.settling);
    // If Python is there already it sends nothing new, so moves that it has not heard of are undone here.
    this.isAhead = false;
    this.update(this.content);
    this.report(query);
  }

  /** @param {object} query */
  report(query) {
    const { lesson, cases } = this.content;
    // Streamlit ignores a value that equals the last, though the address may have changed since.
    this.send({ query: { lesson, cases, ...query }, sentAt: Date.now() });
  }

  destroy() {
    this.pause();
    clearTimeout(this.settling);
    for (const chart of this.charts.values()) chart.destroy();
    this.charts.clear();
  }
}
