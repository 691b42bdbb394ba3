// The course as one file. Its place is the fragment of the address, which a browser sends to no server.

import { letFingersScrollPastSliders } from "../shared/touch.js";
import { Course } from "./course.js";
import { mountGlossary } from "./glossary.js";
import { html, put, translator } from "./markup.js";
import { queryText } from "./place.js";

/** @type {Record<string, import("./course.js").Content & import("./glossary.js").Content>} By language. */
const contents = JSON.parse(document.querySelector("#contents").textContent);
const header = document.querySelector("header");
const lessons = document.querySelector("#lessons");
const glossary = document.querySelector("#glossary");
const ownLanguage = document.documentElement.dataset.language;
const course = new Course(window.Plotly, lessons, write);
let language = ownLanguage;
let glossaryLanguage = "";

/** @param {Record<string, string>} query @param {string} [lang] @returns {string} */
function address(query, lang = language) {
  return `#${queryText({ ...query, ...(lang !== ownLanguage && { lang }) })}`;
}

/** @param {Record<string, string>} query @param {boolean} isNewPage */
function write(query, isNewPage) {
  if (lessons.hidden) return;
  if (address(query) !== location.hash) history[isNewPage ? "pushState" : "replaceState"]({}, "", address(query));
  showHeader();
}

function otherLanguage() {
  return Object.keys(contents).find((code) => code !== language);
}

/** Where the header's links lead, by their `data-focus`. @returns {Record<string, string>} */
function headerAddresses() {
  const inLesson = course.place.query();
  const inGlossary = { ...inLesson, view: "glossary" };
  return {
    learn: address(inLesson),
    glossary: address(inGlossary),
    language: address(glossary.hidden ? inLesson : inGlossary, otherLanguage()),
  };
}

function showHeader() {
  const t = translator(contents[language].words);
  const addresses = headerAddresses();
  const other = otherLanguage();
  const link = (/** @type {string} */ page, /** @type {boolean} */ isCurrent) =>
    html`<li><a href="${addresses[page]}" data-focus="${page}" ${isCurrent && html`aria-current="page"`}>${t(`page.${page}`)}</a></li>`;
  document.title = t("course.title");
  put(
    header,
    html`<h1>${t("course.title")}</h1>
      <nav aria-label="${t("app.pages")}"><ul>${link("learn", !lessons.hidden)}${link("glossary", !glossary.hidden)}</ul></nav>
      <a href="${addresses.language}" lang="${other}" data-focus="language">${contents[other].words["app.language_name"]}</a>`,
  );
}

function follow() {
  // A link written as for the app, with "?", works too.
  const { lang, ...query } = Object.fromEntries(new URLSearchParams(location.hash.slice(1) || location.search));
  const wasInGlossary = glossary.contains(document.activeElement);
  language = Object.keys(contents).includes(lang) ? lang : ownLanguage;
  document.documentElement.lang = language === "zh" ? "zh-Hans" : language;
  lessons.hidden = query.view === "glossary";
  glossary.hidden = !lessons.hidden;
  course.open(contents[language], lessons.hidden ? { ...query, view: "" } : query);
  if (lessons.hidden && glossaryLanguage !== language) {
    glossaryLanguage = language;
    mountGlossary(glossary, contents[language], (lesson) => address({ lesson }));
  }
  if (wasInGlossary && glossary.hidden) course.showTitle();
  showHeader();
}

/** Printing does not wait for resize observers, so a lesson's charts are redrawn at once. @param {boolean} isPrinting */
function print(isPrinting) {
  document.documentElement.classList.toggle("cl-printing", isPrinting && !course.place.isOnPaper);
  course.live?.refresh();
}

// A slider may have moved since the header was written.
header.addEventListener("click", ({ target }) => {
  const link = /** @type {Element} */ (target).closest("a");
  if (link) link.href = headerAddresses()[link.dataset.focus];
});
// A link from the glossary names only its lesson, and must not drop a table that was typed.
glossary.addEventListener("click", ({ target }) => {
  const link = /** @type {Element} */ (target).closest("a");
  if (link) link.href = address({ lesson: link.dataset.lesson, ...course.place.carried() });
});
letFingersScrollPastSliders();
addEventListener("popstate", follow);
addEventListener("beforeprint", () => print(true));
addEventListener("afterprint", () => print(false));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => course.live?.refresh());
follow();
