// Exercises on paper: the worksheet, and the worked key that goes with it.

import { LESSON_KEYS } from "../lessons/list.js";
import { describeStep } from "../lessons/roc.js";
import { html, table, worked } from "../markup.js";
import { brief, formula, result } from "../numbers.js";
import { costGrid, rocGrid } from "./grid.js";
import { pose } from "./list.js";

/**
 * @typedef {import("./list.js").Posed} Posed
 * @typedef {import("../markup.js").Translate} Translate
 */

/** @param {Posed} problem */
export function statement({ title, prompt, tables = [] }) {
  return html`<h3>${title}</h3><p>${prompt}</p>${tables.map(table)}`;
}

/** @param {Posed} problem @param {Translate} t */
export function working({ name, fields, ranked, curve }, t) {
  const formulas = fields.map(({ name: field, steps, answer, options }) =>
    formula(t(`exercise.ask.${field}`), ...steps, options?.[answer] ?? result(answer, brief)),
  );
  const order = ranked?.map(({ isPositive, score }) => `${score}\u00a0(${isPositive ? "+" : "−"})`).join(", ");
  return html`<p>${t(`exercise.${name}.how`)}</p>
    ${ranked && html`<p>${t("exercise.ranked", { order })}</p>`}
    ${curve ? html`<ol>${curve.steps.map((step) => html`<li>${describeStep(step, t)}</li>`)}</ol>` : worked(formulas)}`;
}

/** @param {Posed} problem @param {Translate} t */
function blanks({ fields }, t) {
  const blank = (/** @type {Posed["fields"][number]} */ { name, options }) =>
    html`<p>${t(`exercise.ask.${name}`)} ${options?.map((option) => html`<span>☐ ${option}</span>`) ?? html`<i></i>`}</p>`;
  return html`<div class="cl-blanks">${fields.map(blank)}</div>`;
}

/** @param {Posed} problem @param {boolean} isKey @param {Translate} t */
function onPaper(problem, isKey, t) {
  const { curve, drawsLine, fields } = problem;
  return html`<article class="cl-exercise" data-exercise="${problem.name}">
    <div class="cl-stack">${statement(problem)}${isKey ? working(problem, t) : blanks(problem, t)}</div>
    ${curve && rocGrid(curve, isKey ? curve.steps.length : 0, t)}
    ${drawsLine && costGrid(isKey ? fields.map((field) => field.answer) : [], t)}
  </article>`;
}

/** @param {import("../place.js").Place} place @param {Translate} t */
export function sheet({ view, seed, chosen }, t) {
  const isKey = view === "key";
  const other = isKey ? "worksheet" : "key";
  const boxes = LESSON_KEYS.map(
    (
      key,
      index,
    ) => html`<label><input type="checkbox" value="${key}" data-focus="choose ${key}" ${chosen.includes(key) && "checked"}>
      ${index + 1} ${t(`lesson.${key}.name`)}</label>`,
  );
  return html`<div class="cl-sheet-tools cl-stack">
      <div class="cl-lesson-buttons">
        <button type="button" class="cl-button cl-primary" data-print>${t("exercise.print")}</button>
        <button type="button" class="cl-button" data-view="${other}">${t(`exercise.${other}`)}</button>
        <button type="button" class="cl-button" data-view="lesson">${t("exercise.back")}</button>
      </div>
      <fieldset data-part="chosen"><legend>${t("exercise.include")}</legend>${boxes}</fieldset>
    </div>
    <div class="cl-sheet" data-sheet="${view}">
      <h2 class="cl-lesson-title" tabindex="-1">${t(`exercise.${view}`)} · ${t("exercise.set", { seed })}</h2>
      ${!isKey && html`<div class="cl-blanks"><p>${t("exercise.name")} <i></i></p><p>${t("exercise.date")} <i></i></p></div>`}
      <p class="cl-caption">${t("exercise.rules")}${t("format.sentence_gap")}${t("exercise.notation")}</p>
      ${chosen.flatMap((key) => pose(key, seed, t)).map((problem) => onPaper(problem, isKey, t))}
    </div>`;
}
