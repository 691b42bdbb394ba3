// A lesson's sliders, charts and formulas. Every move works out the frame anew, from all the sliders as they stand.

import { literal } from "../../charts/chart.js";
import { LiveChart } from "../../charts/live_chart.js";
import { html, put, table, worked } from "../markup.js";
import { least } from "../numbers.js";

/**
 * @typedef {import("../place.js").Place} Place
 * @typedef {import("./parts.js").Frame} Frame
 * @typedef {import("../markup.js").Translate} Translate
 * @typedef {{colors: Record<string, string>, backdrop: import("../../charts/chart.js").Figure}} Look From `course/payload.py`.
 */

const WHOLE_PLAY_MS = 9000;
const SLOWEST_STEP_MS = 900;

/** @param {Place} place */
export function lessonMarkup({ lesson, sliders, setting }) {
  const { t, say } = setting;
  const controls = Object.entries(sliders).map(
    ([
      name,
      { label, stops, plays },
    ]) => html`<div class="cl-lesson-slider ${plays && "cl-playable"}" data-slider="${name}">
      <div class="cl-control">
        <span class="cl-control-label">${label}</span><b data-part="value"></b>
        <input type="range" min="0" max="${stops.length - 1}" data-testid="${name}" data-focus="slider ${name}" aria-label="${label}">
      </div>
      ${
        plays &&
        html`<div class="cl-lesson-buttons">
          <button type="button" class="cl-button" data-step="-1" aria-label="${t("lesson.back")}">‹</button>
          <button type="button" class="cl-button cl-primary" data-play>${t("lesson.play")}</button>
          <button type="button" class="cl-button" data-step="1" aria-label="${t("lesson.forward")}">›</button>
        </div>`
      }
    </div>`,
  );
  const charts = Object.entries(lesson.plots(setting)).map(([name, { title, caption, square }]) => {
    const saves = ["SVG", "PNG"].map(
      (format) =>
        html`<button type="button" class="cl-save" data-save="${format.toLowerCase()}" aria-label="${t("chart.save", { title, format })}">${format}</button>`,
    );
    return html`<figure class="cl-chart ${square ? "cl-square" : "cl-wide"}" data-chart="${name}">
      <div class="cl-chart-head"><span class="cl-chart-title">${title}</span>${saves}</div>
      <div class="cl-plot" role="img" aria-label="${title}"></div>
      ${caption && html`<figcaption>${caption}</figcaption>`}
    </figure>`;
  });
  const terms = lesson.terms?.map((term) => html`<p><b>${say(`${term}_term`)}</b> ${say(`${term}_means`)}</p>`);
  const quiz = lesson.quiz(setting);
  return html`<p>${say("text")}</p>
    ${terms && html`<div class="cl-terms">${terms}</div>`}
    <div class="cl-bench">
      <div class="cl-controls">${controls}<button type="button" class="cl-button" data-part="reset">${t("lesson.reset")}</button></div>
      <div class="cl-stage">${charts}<div class="cl-readout" data-part="readout"></div></div>
      <p class="cl-lead" data-part="sentence" aria-live="polite"></p>
    </div>
    <div class="cl-quiz">
      <p><b>${t("lesson.predict")}</b> ${say("question", quiz)}</p>
      <details data-part="answer"><summary>${t("lesson.show_answer")}</summary><p>${say("answer", quiz)}</p></details>
    </div>
    <p class="cl-lesson-note">${say("note")}</p>`;
}

/** @param {Frame["matrix"]} matrix @param {Look["colors"]} colors @param {Translate} t */
function matrixMarkup({ title, cells }, colors, t) {
  const classes = [t("lesson.positive"), t("lesson.negative")];
  const cell = (
    /** @type {keyof typeof cells} */ outcome,
  ) => html`<td class="cl-cell" style="--cl-outcome: ${colors[outcome]}">
    <span>${t(`metric.${outcome}.name`)}</span><span class="cl-cell-count" data-testid="${outcome}">${cells[outcome]}</span></td>`;
  const actual = classes.map((name) => html`<th scope="row"><small>${t("axis.actual")}</small><div>${name}</div></th>`);
  return html`<table class="cl-matrix"><caption class="cl-chart-title">${title}</caption>
    <tr><td></td>${classes.map((name) => html`<th scope="col"><small>${t("axis.predicted")}</small> ${name}</th>`)}</tr>
    <tr>${actual[0]}${cell("tp")}${cell("fn")}</tr><tr>${actual[1]}${cell("fp")}${cell("tn")}</tr>
  </table>`;
}

/** @param {Frame} frame @param {Look["colors"]} colors @param {Translate} t */
function readout({ ranking, matrix, tables, formulas }, colors, t) {
  const cases = ranking?.map(
    ({ isPositive, score, state }) =>
      html`<li data-state="${state}" style="--cl-outcome: ${isPositive ? colors.tp : colors.fp}"><b>${isPositive ? "+" : "−"}</b>${score}</li>`,
  );
  return html`${cases && html`<div><span class="cl-chart-title">${t("lesson.ranked_cases")}</span><ol class="cl-ranking">${cases}</ol></div>`}
    ${matrix && matrixMarkup(matrix, colors, t)}${tables?.map(table)}${formulas && worked(formulas)}`;
}

/** @param {import("./parts.js").Plot} plot @param {Look["backdrop"]} blank */
function backdrop({ x, y, square = false, roomBelow = 0 }, blank) {
  const { data, layout } = structuredClone(blank);
  Object.assign(layout.xaxis, x, { title: { ...layout.xaxis.title, text: literal(x.title) } });
  Object.assign(layout.yaxis, y, { title: { ...layout.yaxis.title, text: literal(y.title) } });
  // A moving axis has its ticks painted over the backdrop, where Plotly leaves them no room.
  if (y.showticklabels === false) layout.yaxis.title.standoff = layout.margin.l;
  layout.margin.b += roomBelow;
  return { data, layout: { ...layout, meta: { square } } };
}

export class LiveLesson {
  /**
   * @param {any} plotly @param {HTMLElement} root Holds `lessonMarkup`. @param {Place} place Its position is moved.
   * @param {Look} look @param {() => void} onMove
   */
  constructor(plotly, root, place, look, onMove) {
    this.root = root;
    /** @type {Place} */
    this.place = place;
    this.colors = look.colors;
    this.onMove = onMove;
    /** @type {Map<string, LiveChart>} */
    this.charts = new Map();
    for (const [name, plot] of Object.entries(place.lesson.plots(place.setting))) {
      this.charts.set(
        name,
        new LiveChart(plotly, root.querySelector(`[data-chart="${name}"]`), backdrop(plot, look.backdrop)),
      );
      if (this.drag(name)) this.charts.get(name).onDrag((x, y) => this.dragTo(name, x, y), onMove);
    }
    for (const element of root.querySelectorAll("[data-slider]")) this.mountSlider(element);
    root.querySelector('[data-part="reset"]').addEventListener("click", () => {
      this.pause();
      for (const [name, { start }] of Object.entries(place.sliders)) place.position[name] = start;
      this.show();
      onMove();
    });
    this.refresh();
    this.show();
  }

  /** @param {string} plot */
  drag(plot) {
    return this.place.lesson.drags?.(this.place.position, this.place.setting)[plot];
  }

  /** To the nearest stop, on the axes that the drag gives. @param {string} plot @param {number} x @param {number} y */
  dragTo(plot, x, y) {
    const drag = this.drag(plot);
    const distance = (/** @type {number} */ index) =>
      Math.hypot(drag.x ? drag.x[index] - x : 0, drag.y ? drag.y[index] - y : 0);
    this.pause();
    this.move(drag.slider, least([...(drag.x ?? drag.y).keys()], distance));
  }

  /** @param {HTMLElement} element */
  mountSlider(element) {
    const name = element.dataset.slider;
    const input = element.querySelector("input");
    const moveTo = (/** @type {number} */ index) => {
      this.pause();
      this.move(name, index);
      this.onMove();
    };
    input.addEventListener("input", () => moveTo(input.valueAsNumber));
    for (const button of element.querySelectorAll("[data-step]")) {
      button.addEventListener("click", () => moveTo(this.indexOf(name) + Number(button.dataset.step)));
    }
    const button = element.querySelector("[data-play]");
    button?.addEventListener("click", () => (this.player ? moveTo(this.indexOf(name)) : this.play(name, button)));
  }

  /** @param {string} name @returns {number} */
  indexOf(name) {
    return this.place.sliders[name].stops.indexOf(this.place.position[name]);
  }

  /** @param {string} name @param {number} index */
  move(name, index) {
    const stop = this.place.sliders[name].stops[index];
    if (stop === undefined || stop === this.place.position[name]) return;
    this.place.position[name] = stop;
    this.show();
  }

  show() {
    const { lesson, sliders, position, setting } = this.place;
    for (const [name, { write = String }] of Object.entries(sliders)) {
      const element = this.root.querySelector(`[data-slider="${name}"]`);
      element.querySelector("input").valueAsNumber = this.indexOf(name);
      element.querySelector("input").ariaValueText = write(position[name]);
      element.querySelector('[data-part="value"]').textContent = write(position[name]);
    }
    const frame = lesson.frame(position, setting);
    for (const [name, chart] of this.charts) {
      chart.draw(
        frame.marks[name].map((mark) => ({ ...mark, color: this.colors[mark.color] })),
        frame.yRanges?.[name],
      );
    }
    put(this.root.querySelector('[data-part="readout"]'), readout(frame, this.colors, setting.t));
    // Setting the same text again would have a screen reader repeat it.
    const sentence = this.root.querySelector('[data-part="sentence"]');
    if (sentence.textContent !== frame.sentence) sentence.textContent = frame.sentence;
  }

  /** @param {string} name @param {HTMLElement} button */
  play(name, button) {
    const last = this.place.sliders[name].stops.length - 1;
    const advance = () => {
      this.move(name, this.indexOf(name) + 1);
      if (this.indexOf(name) < last) return;
      this.pause();
      this.onMove();
    };
    this.player = { button, timer: setInterval(advance, Math.min(WHOLE_PLAY_MS / last, SLOWEST_STEP_MS)) };
    button.textContent = this.place.setting.t("lesson.pause");
    if (this.indexOf(name) === last) this.move(name, 0);
    else advance();
  }

  pause() {
    if (!this.player) return;
    clearInterval(this.player.timer);
    this.player.button.textContent = this.place.setting.t("lesson.play");
    this.player = undefined;
  }

  /** After a change of size or theme. */
  refresh() {
    for (const chart of this.charts.values()) chart.refresh();
  }

  destroy() {
    this.pause();
    for (const chart of this.charts.values()) chart.destroy();
  }
}
