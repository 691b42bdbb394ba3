// Exercises on the screen. Each answer is checked as soon as it is entered.

import { describeStep } from "../lessons/roc.js";
import { html, put } from "../markup.js";
import { onChangeAfterPress } from "../press.js";
import { judge, judgeStep, readAnswer } from "./check.js";
import { costGrid, rocGrid } from "./grid.js";
import { statement, working } from "./sheet.js";

/**
 * @typedef {import("./list.js").Posed} Posed
 * @typedef {import("../markup.js").Translate} Translate
 */

/** What a student has entered. It outlasts a visit to another lesson, and ends with the page. @type {Map<string, string>} */
const entered = new Map();
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** @param {HTMLElement} element @param {Posed[]} problems @param {Translate} t */
export function mountExercises(element, problems, t) {
  put(element, html`${problems.map((problem) => card(problem, t))}`);
  for (const [index, form] of element.querySelectorAll("form").entries()) {
    if (problems[index].curve) mountCurve(form, problems[index], t);
    else mountFields(form, problems[index], t);
  }
}

/** @param {Posed} problem @param {Translate} t */
function card(problem, t) {
  const fields = problem.fields.map(({ name, options, kind }) => {
    const label = t(`exercise.ask.${name}`);
    const id = `cl-${problem.name}-${name}`;
    const choices = options?.map(
      (option, index) => html`<label><input type="radio" name="${name}" value="${index}"> ${option}</label>`,
    );
    const control = choices
      ? html`<span id="${id}-label">${label}</span><span role="radiogroup" aria-labelledby="${id}-label">${choices}</span>`
      : html`<label for="${id}">${label}</label><input type="text" id="${id}" name="${name}" aria-describedby="${id}-said"
          inputmode="${kind === "count" ? "numeric" : "text"}" autocomplete="off" spellcheck="false">`;
    return html`<div class="cl-answer" data-field="${name}">${control}<p id="${id}-said" role="status"></p></div>`;
  });
  return html`<form class="cl-exercise" data-exercise="${problem.name}" aria-label="${problem.title}">
    ${statement(problem)}${fields}
    ${(problem.curve || problem.drawsLine) && html`<div data-part="grid"></div>`}
    ${problem.curve && html`<div class="cl-answer"><p role="status"></p></div>`}
    <button type="${problem.curve ? "reset" : "submit"}" class="cl-button">${t(problem.curve ? "exercise.again" : "exercise.check")}</button>
    <details><summary>${t("exercise.show_working")}</summary><div class="cl-stack">${working(problem, t)}</div></details>
  </form>`;
}

/** @param {HTMLElement} answer @param {string} verdict @param {string} text */
function tell(answer, verdict, text) {
  answer.dataset.verdict = verdict;
  const status = answer.querySelector('[role="status"]');
  if (status.textContent !== text) status.textContent = text;
}

/** @param {import("./check.js").Judgement} judged @param {Translate} t @returns {string} */
function wordsFor(judged, t) {
  return judged.verdict === "slip"
    ? t("exercise.slipped", { slip: t(`exercise.slip.${judged.slip}`) })
    : t(`exercise.${judged.verdict}`);
}

/** @param {HTMLFormElement} form @param {Posed} problem @param {Translate} t */
function mountFields(form, { id, fields, drawsLine }, t) {
  const control = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
  const check = (isAskedFor = false) => {
    for (const field of fields) {
      const answer = form.querySelector(`[data-field="${field.name}"]`);
      const text = control(field.name).value.trim();
      const judged = judge(field, text);
      if (text) tell(answer, judged.verdict, wordsFor(judged, t));
      else tell(answer, "", isAskedFor ? t("exercise.empty") : "");
    }
    if (!drawsLine) return;
    const ends = fields.map((field) => readAnswer(control(field.name).value, field));
    put(form.querySelector('[data-part="grid"]'), costGrid(ends, t));
  };
  for (const { name } of fields) control(name).value = entered.get(`${id}/${name}`) ?? "";
  check();
  form.addEventListener("input", ({ target }) => {
    const input = /** @type {HTMLInputElement} */ (target);
    entered.set(`${id}/${input.name}`, input.value);
    tell(input.closest(".cl-answer"), "", "");
  });
  onChangeAfterPress(form, () => check());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    check(!(document.activeElement instanceof HTMLInputElement));
  });
}

/** @param {HTMLFormElement} form @param {Posed} problem @param {Translate} t */
function mountCurve(form, { id, curve }, t) {
  const grid = form.querySelector('[data-part="grid"]');
  const answer = form.querySelector(".cl-answer");
  let done = Number(entered.get(id) ?? 0);
  const show = () => {
    entered.set(id, String(done));
    put(grid, rocGrid(curve, done, t, true));
    if (done === curve.steps.length) tell(answer, "right", t("exercise.complete"));
    else if (done) tell(answer, "right", describeStep(curve.steps[done - 1], t));
    else tell(answer, "", t("exercise.how_to_draw"));
  };
  const pointOf = (/** @type {Event} */ { target }) =>
    /** @type {SVGElement} */ (target).dataset.point?.split(",").map(Number);
  const pick = (/** @type {number[]} */ [fp, tp]) => {
    if (done === curve.steps.length || (fp === curve.points[done].fp && tp === curve.points[done].tp)) return;
    const judged = judgeStep(curve, done, fp, tp);
    done = judged.done;
    if (judged.verdict === "right") show();
    else tell(answer, judged.verdict, judged.verdict === "slip" ? wordsFor(judged, t) : t("exercise.wrong_step"));
  };
  grid.addEventListener("click", (event) => pointOf(event) && pick(pointOf(event)));
  grid.addEventListener("keydown", (event) => {
    const point = pointOf(event);
    const move = ARROWS[event.key];
    if (move) grid.querySelector(`[data-point="${point[0] + move[0]},${point[1] + move[1]}"]`)?.focus();
    else if (event.key === "Enter" || event.key === " ") pick(point);
    else return;
    event.preventDefault();
  });
  form.addEventListener("reset", () => {
    done = 0;
    show();
  });
  show();
}
