// The switch that keeps reviews in the browser, and the list of recent data. Names go in as text nodes only.

import { fill } from "../shared/format.js";
import { MOST_MEGABYTES } from "./reviews.js";

/** @typedef {import("./reviews.js").Recent} Recent */
/** @typedef {Record<string, string>} Words */

// The others are folded away.
const MOST_LISTED = 5;

/** @param {string} tag @param {Record<string, string>} attributes @param {(Node | string)[]} children */
function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/**
 * @param {{reviews: Recent[], isOn?: boolean, isRefused: boolean, open: string}} view `open` is the data in use.
 * @param {Words} words @param {string} language
 */
export function keepingHtml({ reviews, isOn, isRefused, open }, words, language) {
  const parts = [];
  const own = reviews.filter((review) => review.canBeKept);
  if (own.length || isOn) parts.push(theSwitch(isOn, words));
  if (isRefused) parts.push(element("p", { class: "cl-warning", role: "alert" }, words.refused));

  // The data in use is listed so that it can be forgotten.
  const listed = reviews.filter((review) => review.canBeKept || review.id !== open);
  const rows = listed.map((review) => row(review, words, language));
  if (rows.length) parts.push(element("h2", { class: "cl-heading" }, words.recent), ...rows.slice(0, MOST_LISTED));
  if (rows.length > MOST_LISTED) {
    const older = element("div", { class: "cl-stack" }, ...rows.slice(MOST_LISTED));
    parts.push(element("details", { class: "cl-details" }, element("summary", {}, words.older), older));
  }
  if (own.length > 1 || own.some((review) => review.isKept)) {
    const attributes = { type: "button", class: "cl-forget", title: words.forget_tip, "data-forget-all": "" };
    parts.push(element("button", attributes, words.forget_all));
  }
  return element("div", {}, ...parts).innerHTML;
}

/** @param {boolean | undefined} isOn @param {Words} words */
function theSwitch(isOn, words) {
  const box = element("input", { type: "checkbox", "data-testid": "keep-in-browser" });
  box.toggleAttribute("checked", Boolean(isOn));
  const about = fill(isOn ? words.about_on : words.about_off, {
    limit: String(MOST_MEGABYTES),
    address: location.host,
  });
  return element(
    "div",
    { class: "cl-field cl-field-check" },
    element("label", {}, box, element("span", {}, words.switch)),
    element("p", { class: "cl-caption" }, about),
  );
}

/** @param {Recent} review @param {Words} words @param {string} language */
function row(review, words, language) {
  const address = `./data?${new URLSearchParams({ data: review.id, lang: language })}`;
  const facts = [fill(words.rows, { rows: review.rows.toLocaleString("en") })];
  if (review.canBeKept) {
    facts.push(new Date(1000 * review.changed).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" }));
  }
  if (review.isKept) facts.push(words.kept);
  const link = element("a", { href: address }, review.name, " ", element("small", {}, facts.join(" · ")));
  const line = element("div", { class: "cl-recent", "data-key": review.id }, link);
  if (review.canBeKept) {
    const label = fill(words.forget_one, { file: review.name });
    const attributes = { type: "button", class: "cl-forget", title: words.forget_tip, "aria-label": label };
    line.append(element("button", { ...attributes, "data-forget": review.id }, words.forget));
  }
  return line;
}
