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

// What people add to a term's name, as in "AUC值" and "AUC score".
const PADDING = /(?<=.) ?(值|指标|分数|得分|系数|是什么|\b(?:score|value|metric))$/;

/** Lower case and singular, with one space for any run of punctuation. Searches and entries alike are put so. @param {string} text @returns {string} */
function plain(text) {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/['’]/g, "")
    .replace(/[^\p{L}\p{N}+]+/gu, " ")
    .replace(/\btype ?(i|one|1)\b/g, "type 1")
    .replace(/\btype ?(ii|two|2)\b/g, "type 2")
    .replace(/\bmatrices\b/g, "matrix")
    .replace(/(?<=[a-z]{2})ies\b/g, "y")
    .replace(/(?<=ss)es\b|(?<=[a-z][a-rt-z])s\b/g, "")
    .trim();
}

/** The entries that match, best first. @param {Entry[]} entries @param {string} search @returns {Entry[]} */
export function matching(entries, search) {
  const wanted = plain(search);
  const matches = ranked(entries, wanted);
  if (matches.some((entry) => isNamed(entry, wanted))) return matches;
  return [...new Set([...ranked(entries, wanted.replace(PADDING, "")), ...matches])];
}

/** @param {Entry} entry @param {string} wanted @returns {boolean} */
function isNamed(entry, wanted) {
  return entry.names.some((name) => plain(name).replaceAll(" ", "") === wanted.replaceAll(" ", ""));
}

/** Exact names first, then names that hold the search, then meanings. @param {Entry[]} entries @param {string} wanted */
function ranked(entries, wanted) {
  // "AP" is not in "gap": a word in letters must start a word. Chinese has no spaces to go by.
  const holds = (/** @type {string} */ text) =>
    wanted
      .split(" ")
      .every((word) =>
        /^[a-z]/.test(word) ? new RegExp(`(?<![a-z])${word.replaceAll("+", "\\+")}`).test(text) : text.includes(word),
      );
  const rank = (/** @type {Entry} */ entry) => {
    const names = entry.names.map(plain);
    const meanings = [entry.meaning, entry.otherMeaning].map(plain);
    return [isNamed(entry, wanted), names.some(holds), meanings.some(holds)].indexOf(true);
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
    const columns = ["name", "meaning", ...(group.some((entry) => entry.metric) ? ["range", "helps", "misleads"] : [])];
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
    const matches = input.value.trim() ? matching(entries, input.value) : undefined;
    root.querySelector('[role="status"]').textContent = matches
      ? t(matches.length ? "glossary.found" : "glossary.none", { count: matches.length })
      : "";
    put(
      root.querySelector('[data-part="entries"]'),
      html`${matches ? matches.length > 0 && section(matches) : groups}`,
    );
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
