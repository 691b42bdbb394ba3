// The glossary and its search, for the app's page and for the course file.

import { go } from "../shared/server.js";
import { html, put, translator } from "./markup.js";

/**
 * @typedef {object} Entry From `views/glossary.py`. A concept has no formula, range, helps or misleads.
 * @property {string} group
 * @property {string} name
 * @property {string} other Its name in the other language.
 * @property {string} also Its synonyms in this one.
 * @property {string[]} names Every name, in both languages.
 * @property {string} meaning
 * @property {string} otherMeaning
 * @property {string} [lesson]
 * @property {{formula: string, range: string, direction: string, helps: string, misleads: string}} [metric]
 * @typedef {{words: Record<string, string>, entries: Entry[]}} Content
 */

/** Lower case, with one space for any run of punctuation. @param {string} text @returns {string} */
function plain(text) {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace("−", "-")
    .replace(/['’]/g, "")
    .replace(/[^\p{L}\p{N}+]+/gu, " ")
    .trim();
}

/** Exact names first, then names that hold the search, then meanings. @param {Entry[]} entries @param {string} search */
export function matching(entries, search) {
  const wanted = plain(search);
  // "AP" is not in "gap": a word in letters must start a word. Chinese has no spaces to go by.
  const holds = (/** @type {string} */ text) =>
    wanted
      .split(" ")
      .every((word) =>
        /^[a-z]/.test(word) ? new RegExp(`(?<![a-z])${word.replaceAll("+", "\\+")}`).test(text) : text.includes(word),
      );
  const rank = (/** @type {Entry} */ entry) => {
    const names = entry.names.map(plain);
    const isNamed = names.some((name) => name.replaceAll(" ", "") === wanted.replaceAll(" ", ""));
    return [isNamed, names.some(holds), [entry.meaning, entry.otherMeaning].map(plain).some(holds)].indexOf(true);
  };
  const ranks = new Map(entries.map((entry) => [entry, wanted ? rank(entry) : -1]));
  return entries.filter((entry) => ranks.get(entry) >= 0).sort((a, b) => ranks.get(a) - ranks.get(b));
}

/** @param {HTMLElement} root @param {Content} content @param {(lesson: string) => string} addressOf */
export function mountGlossary(root, { words, entries }, addressOf) {
  const t = translator(words);
  const row = (/** @type {Entry} */ { name, other, also, meaning, lesson, metric }) => html`<tr>
    <td class="cl-text"><strong>${name}</strong> <small>${other}</small></td>
    <td class="cl-text" colspan="${metric ? 1 : 4}">${meaning}${metric && html` <small>${metric.formula}</small>`}
      <small>${t("glossary.also", { names: also })}</small>
      ${lesson && html`<a href="${addressOf(lesson)}" data-lesson="${lesson}">${t("course.lesson_link", { name: t(`lesson.${lesson}.name`) })}</a>`}</td>
    ${
      metric &&
      html`<td class="cl-text" data-name="${t("glossary.range")}">${metric.range} <small>${metric.direction}</small></td>
        <td class="cl-text" data-name="${t("glossary.helps")}">${metric.helps}</td>
        <td class="cl-text" data-name="${t("glossary.misleads")}">${metric.misleads}</td>`
    }</tr>`;
  const section = (/** @type {Entry[]} */ group) => {
    const columns = ["name", "meaning", ...(group.some((each) => each.metric) ? ["range", "helps", "misleads"] : [])];
    const heads = columns.map(
      (key) =>
        html`<th scope="col" class="cl-text" colspan="${columns.length === 2 && key === "meaning" ? 4 : 1}">${t(`glossary.${key}`)}</th>`,
    );
    return html`<div class="cl-table"><table><thead><tr>${heads}</tr></thead><tbody>${group.map(row)}</tbody></table></div>`;
  };
  const groups = [...new Set(entries.map((entry) => entry.group))].map(
    (group) =>
      html`<h2 class="cl-heading">${t(`glossary.group_${group}`)}</h2>${section(entries.filter((entry) => entry.group === group))}`,
  );
  put(
    root,
    html`<div class="cl cl-stack cl-glossary">
      <div class="cl-field"><label><span>${t("app.search")}</span>
        <input type="text" autocomplete="off" spellcheck="false" value="${root.querySelector("input")?.value}"></label></div>
      <p class="cl-caption" role="status"></p>
      <div class="cl-stack" data-part="entries"></div>
      <p class="cl-caption">${t("glossary.notation")}</p>
    </div>`,
  );
  const input = root.querySelector("input");
  const show = () => {
    const found = input.value.trim() ? matching(entries, input.value) : undefined;
    root.querySelector('[role="status"]').textContent = found
      ? t(found.length ? "glossary.found" : "glossary.none", { count: found.length })
      : "";
    put(root.querySelector('[data-part="entries"]'), html`${found ? found.length > 0 && section(found) : groups}`);
  };
  input.addEventListener("input", show);
  show();
}

export class Panel {
  /** @param {any} _plotly @param {HTMLElement} root */
  constructor(_plotly, root) {
    this.root = root;
    this.title = "";
    root.addEventListener("click", (event) => {
      const link = /** @type {Element} */ (event.target).closest("a");
      if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      go(link.href);
    });
  }

  /** @param {Content & {learn: string}} content `learn` is the Learn page's address. */
  update(content) {
    if (content.words["course.title"] === this.title) return;
    this.title = content.words["course.title"];
    mountGlossary(
      this.root,
      content,
      (lesson) => `${content.learn}${content.learn.includes("?") ? "&" : "?"}lesson=${lesson}`,
    );
  }

  destroy() {}
}
