// The course: the list of lessons, and whichever lesson or sheet the address names. The app and the file both mount it.

import { caseTable, mountCaseTable } from "./cases.js";
import { mountExercises } from "./exercises/exercise.js";
import { pose } from "./exercises/list.js";
import { sheet } from "./exercises/sheet.js";
import { LiveLesson, lessonMarkup } from "./lessons/lesson.js";
import { LESSON_KEYS } from "./lessons/list.js";
import { html, put, translator } from "./markup.js";
import { Place, SEED } from "./place.js";
import { onChangeAfterPress } from "./press.js";

/**
 * @typedef {Record<string, string>} Query
 * @typedef {import("./lessons/lesson.js").Look & {words: Record<string, string>, download?: string}} Content
 */

// A held arrow key moves a slider at every repeat, and browsers limit how often the address may change.
const SETTLE_MS = 150;

export class Course {
  /**
   * @param {any} plotly @param {HTMLElement} root
   * @param {(query: Query, isNewPage: boolean) => void} writeAddress Back returns to where a new page was opened from.
   */
  constructor(plotly, root, writeAddress) {
    this.plotly = plotly;
    this.root = root;
    this.writeAddress = writeAddress;
    root.addEventListener("click", ({ target }) => this.click(/** @type {Element} */ (target).closest("button")));
  }

  /** Whether it is shown in this content's language. @param {Content} content @returns {boolean} */
  speaks(content) {
    return this.content?.words["course.title"] === content.words["course.title"];
  }

  /** Follow the address. A place that is shown already stays as it is. @param {Content} content @param {Query} query */
  open(content, query) {
    const isTranslated = !this.speaks(content);
    this.content = content;
    this.t = translator(content.words);
    const place = new Place(new URLSearchParams(query), this.t);
    const summary = (/** @type {Place} */ shown) => JSON.stringify([shown.query(), shown.warnings]);
    if (!isTranslated && summary(place) === summary(this.place)) return this.live?.refresh();
    this.show(place);
    if (place.view === "exercises") this.showExercises();
  }

  /** @param {Query} query @param {boolean} isNewPage */
  go(query, isNewPage) {
    if (this.settling) this.settle();
    this.show(new Place(new URLSearchParams(query), this.t));
    this.settle(isNewPage);
  }

  settle(isNewPage = false) {
    clearTimeout(this.settling);
    this.settling = undefined;
    this.writeAddress(this.place.query(), isNewPage);
  }

  /** @param {Place} place */
  show(place) {
    const wasEditing = this.part("editor")?.hasAttribute("open");
    this.destroy();
    this.place = place;
    const warnings = place.warnings.map((text) => html`<p class="cl-warning" role="alert">${text}</p>`);
    const page = place.isOnPaper ? html`${warnings}${sheet(place, this.t)}` : this.lessonPage(warnings, wasEditing);
    put(this.root, html`<div class="cl cl-lesson" data-lesson="${place.isOnPaper ? "" : place.key}">${page}</div>`);
    if (place.isOnPaper) this.mountSheet();
    else this.mountLesson();
  }

  /** @param {import("./markup.js").Html[]} warnings @param {boolean} isEditing */
  lessonPage(warnings, isEditing) {
    const { t, place } = this;
    const names = LESSON_KEYS.map((key, index) => html`<b>${index + 1}</b> ${t(`lesson.${key}.name`)}`);
    const list = LESSON_KEYS.map(
      (key, index) =>
        html`<button type="button" class="cl-button" data-open="${key}" data-focus="open ${key}" aria-current="${key === place.key ? "page" : "false"}">${names[index]}</button>`,
    );
    const next = LESSON_KEYS[LESSON_KEYS.indexOf(place.key) + 1];
    return html`<nav class="cl-lesson-list" aria-label="${t("lesson.list")}">${list}</nav>
      <div class="cl-lesson-head">
        <h2 class="cl-lesson-title" tabindex="-1">${place.setting.say("title")}</h2>
        <button type="button" class="cl-button" data-view="exercises">${t("exercise.title")} ↓</button>
        ${this.content.download && html`<a class="cl-button" href="${this.content.download}" download title="${t("course.download_tip")}">${t("course.download")}</a>`}
      </div>
      ${warnings}${lessonMarkup(place)}
      ${place.lesson.hasCaseTable && caseTable(place.cases, isEditing || place.hasBadCases, t)}
      <section class="cl-stack cl-homework">
        <div class="cl-lesson-head">
          <h2 class="cl-lesson-title" data-part="exercises-title" tabindex="-1">${t("exercise.title")}</h2>
          <label>${t("exercise.seed")} <input type="text" data-part="seed" value="${place.seed}" autocomplete="off"></label>
          <button type="button" class="cl-button" data-reseed>${t("exercise.new_numbers")}</button>
          <button type="button" class="cl-button" data-view="worksheet">${t("exercise.worksheet")}</button>
          <button type="button" class="cl-button" data-view="key">${t("exercise.key")}</button>
        </div>
        <p class="cl-warning" data-part="bad-seed" role="alert" hidden>${t("exercise.bad_seed")}</p>
        <p class="cl-caption">${t("exercise.rules")}${t("format.sentence_gap")}${t("exercise.private")}</p>
        <div class="cl-exercises" data-part="exercises"></div>
      </section>
      ${next && html`<button type="button" class="cl-button" data-next="${next}">${t("course.next", { name: t(`lesson.${next}.name`) })}</button>`}`;
  }

  mountLesson() {
    const { place, root, t } = this;
    this.live = new LiveLesson(this.plotly, root, place, this.content, () => {
      clearTimeout(this.settling);
      if (place.view === "exercises") place.view = "lesson";
      this.settling = setTimeout(() => this.settle(), SETTLE_MS);
    });
    const editor = this.part("editor")?.querySelector("form");
    if (editor)
      mountCaseTable(editor, place.cases, t, (cases) =>
        this.go({ lesson: place.key, ...place.carried(), cases }, true),
      );
    mountExercises(this.part("exercises"), pose(place.key, place.seed, t), t);
    const seed = /** @type {HTMLInputElement} */ (this.part("seed"));
    onChangeAfterPress(seed, () => this.reseed(seed.value.trim().replace(/\s+/g, " ")));
    const list = root.querySelector("nav");
    const current = root.querySelector('[aria-current="page"]');
    list.scrollLeft = current.offsetLeft - (list.clientWidth - current.clientWidth) / 2;
  }

  mountSheet() {
    this.part("chosen").addEventListener("change", ({ target }) => {
      const ticked = [...this.part("chosen").querySelectorAll("input")].filter((box) => box.checked);
      if (ticked.length) this.go({ ...this.place.query(), lessons: ticked.map((box) => box.value).join() }, false);
      else Object.assign(target, { checked: true });
    });
  }

  /** @param {string} seed */
  reseed(seed) {
    /** @type {HTMLInputElement} */ (this.part("seed")).value = seed;
    this.part("bad-seed").hidden = SEED.test(seed);
    if (!SEED.test(seed)) return;
    Object.assign(this.place, { seed, view: "exercises" });
    mountExercises(this.part("exercises"), pose(this.place.key, seed, this.t), this.t);
    this.settle();
  }

  /** @param {HTMLButtonElement | null} button */
  click(button) {
    const { open, next, view, reseed, print } = button?.dataset ?? {};
    // A sheet would come from another set than the one that the box names.
    if ((view === "worksheet" || view === "key") && this.part("bad-seed")?.hidden === false) {
      this.part("seed").focus();
      return;
    }
    if (open || next) this.go({ lesson: open ?? next, ...this.place.carried() }, true);
    if (view === "exercises") {
      this.place.view = view;
      this.showExercises();
      this.settle();
    } else if (view) this.go({ ...this.place.query(), view }, true);
    if (next || (view && view !== "exercises")) this.showTitle();
    if (reseed !== undefined) this.reseed(String(1000 + Math.floor(9000 * Math.random())));
    if (print !== undefined) window.print();
  }

  showTitle() {
    this.root.querySelector("h2").focus({ preventScroll: true });
    this.root.scrollIntoView();
  }

  showExercises() {
    this.part("exercises-title").focus({ preventScroll: true });
    this.part("exercises-title").scrollIntoView();
  }

  /** @param {string} name @returns {HTMLElement | null} */
  part(name) {
    return this.root.querySelector(`[data-part="${name}"]`);
  }

  destroy() {
    clearTimeout(this.settling);
    this.settling = undefined;
    this.live?.destroy();
    this.live = undefined;
  }
}
