// Copies the visitor's reviews into their browser as they change, and gives them back when the server has lost them.
// A copy is always taken from the server, never from what one tab believes.

import { fill } from "../shared/format.js";
import { CHANGED, request, whenGone } from "../shared/server.js";
import { openAddress } from "../shared/streamlit.js";
import * as database from "./database.js";
import { keepingHtml } from "./keeping_view.js";
import { morph } from "./morph.js";
import { isNews, MOST_MEGABYTES, recent } from "./reviews.js";

/** @type {Awaited<ReturnType<typeof database.read>>} */
const NO_COPY = {};
const MOST_RESTORES_UNSEEN = 3;

/** @type {import("../shared/server.js").Connection} */
let connection;
let redraw = () => {};
/** @type {Awaited<ReturnType<typeof database.overview>>} */
let stored = { isOn: undefined, kept: [] };
/** @type {boolean | undefined} Where the switch was put, until that is stored. */
let wish;
let isRefused = false;
let hasResumed = false;
/** Restores after which the page was still drawn without its data, as when the cookie has changed under it. */
let restoresUnseen = 0;
/** @type {Map<string, string>} For each review whose copy is missing or behind, the key of the reason. */
const unkept = new Map();
/** @type {Map<string, string>} For each review whose copy could not be opened, the reason. */
const unrestored = new Map();
/** @type {Set<string>} */
const restoring = new Set();
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

export function startKeeping() {
  whenGone(restore);
  addEventListener(CHANGED, (event) => {
    // It does not wait its turn, since the tab may be about to close.
    const kept = keep(/** @type {CustomEvent} */ (event).detail);
    inTurn(() => kept);
  });
  // Another tab may have kept or forgotten something.
  addEventListener("focus", () => inTurn(async () => {}));
  document.addEventListener("change", ({ target }) => {
    if (target instanceof HTMLInputElement && target.dataset.testid === "keep-in-browser") choose(target.checked);
  });
  document.addEventListener("click", ({ target, detail }) => {
    // By the second half of a double click, the next review has moved under the pointer.
    if (!(target instanceof HTMLButtonElement) || detail > 1) return;
    if (target.dataset.forget) forget([target.dataset.forget]);
    if ("forgetAll" in target.dataset && confirm(connection.keeping.words.confirm_forget_all)) {
      forget(ownReviews().map((review) => review.id));
    }
  });
}

/** Call it for each drawing of the frame. @param {typeof connection} next @param {() => void} onChange */
export function follow(next, onChange) {
  if (!next.gone || next.data !== connection?.data) {
    document.documentElement.classList.remove("cl-no-copy");
    restoresUnseen = 0;
  }
  connection = next;
  redraw = onChange;
  if (next.gone) restoreOrGiveUp(next.data);
  inTurn(async () => {
    stored = await database.overview();
    if (connection.mayResume && !hasResumed) resume();
    await keepAll();
  });
}

/** Storage that fails must never stop the app. @param {() => Promise<unknown>} work */
function inTurn(work) {
  queue = queue
    .then(work)
    .then(database.overview)
    .then((overview) => {
      stored = overview;
    })
    .catch(() => {})
    .then(showKeeping);
}

function ownReviews() {
  return recent(connection.keeping.held, stored.kept).filter((review) => review.canBeKept);
}

/** @param {boolean} isOn */
function choose(isOn) {
  const { held, words } = connection.keeping;
  const hasOnlyCopies = stored.kept.some((copy) => !held.some((review) => review.id === copy.id));
  if (!isOn && hasOnlyCopies && !confirm(words.confirm_off)) {
    showKeeping();
    return;
  }
  wish = isOn;
  inTurn(async () => {
    unkept.clear();
    isRefused = false;
    try {
      await database.choose(isOn);
      stored = await database.overview();
    } catch {
      isRefused = true;
    }
    if (wish === isOn) wish = undefined;
    await keepAll();
  });
}

async function keepAll() {
  if (!stored.isOn) return;
  for (const review of connection.keeping.held) {
    // One that has failed is tried again at its next change, not at every drawing.
    if (!review.canBeKept || !isNews(review, stored.kept) || unkept.has(review.id)) continue;
    const record = await request(connection, review.id, "record");
    if (record.ok) await keep(await record.json());
  }
}

/** While the switch is off, nothing is written. @param {import("./reviews.js").Review} review */
async function keep(review) {
  const { id } = review;
  try {
    let outcome = await database.write(review);
    if (outcome === "needs_content") {
      const content = await request(connection, id, "content", { name: review.sha256 });
      if (!content.ok) return;
      outcome = await database.write(review, await content.blob());
    }
    if (outcome === "too_large") unkept.set(id, "too_large");
    else unkept.delete(id);
  } catch {
    unkept.set(id, "failed");
  }
}

/** Here and on the server, or the next drawing would keep it again. @param {string[]} ids */
function forget(ids) {
  inTurn(async () => {
    await Promise.allSettled(ids.map((id) => request(connection, id, "forget")));
    unkept.clear(); // there may be room now
    await database.remove(ids).finally(redraw);
  });
}

/** @param {string} id @returns {Promise<boolean>} Whether the server has it again. */
async function restore(id) {
  unrestored.delete(id);
  await queue;
  const copy = await database.read(id).catch(() => NO_COPY);
  if (!copy.review) return false;
  const body = new Blob([JSON.stringify(copy.review), "\n", copy.content]);
  const answer = await request(connection, id, "restore", {}, body)
    .then((response) => response.json())
    .catch(() => ({ error: connection.unreachable }));
  if (answer.error) unrestored.set(id, answer.error);
  return !answer.error;
}

/** @param {string} id */
async function restoreOrGiveUp(id) {
  if (restoring.has(id)) return;
  restoring.add(id);
  const isBack = await restore(id);
  restoring.delete(id);
  if (isBack) restoresUnseen += 1;
  if (restoresUnseen > MOST_RESTORES_UNSEEN) unrestored.set(id, connection.keeping.words.reload);
  if (isBack && !unrestored.has(id)) redraw();
  else if (connection.data === id) document.documentElement.classList.add("cl-no-copy");
  showKeeping();
}

/** An address that names no data leads to the last review, as it does while the server has it. */
function resume() {
  hasResumed = true;
  const [last] = ownReviews();
  if (!last) return;
  const url = new URL(location.href);
  url.searchParams.set("data", last.id);
  openAddress(url, false);
}

/** Fill the places that the server's HTML leaves for it. */
export function showKeeping() {
  if (!connection) return;
  const { held, words } = connection.keeping;
  const reviews = recent(held, stored.kept);
  for (const place of document.querySelectorAll(".cl-keeping")) {
    const view = { reviews, isOn: wish ?? stored.isOn, isRefused, open: connection.data };
    morph(place, keepingHtml(view, words, connection.language), true);
  }
  const line = document.querySelector(".cl-keeping-trouble");
  const text = trouble(reviews.find((review) => review.id === connection.data));
  if (line && line.textContent !== text) Object.assign(line, { textContent: text, hidden: !text });
}

/**
 * A copy that falls behind is told of on every page, and one that was never made only where the switch is.
 * @param {import("./reviews.js").Recent} [review]
 */
function trouble(review) {
  if (!review) return "";
  const { words } = connection.keeping;
  const values = { file: review.name, limit: String(MOST_MEGABYTES), why: unrestored.get(review.id) };
  if (connection.gone) return values.why ? fill(words.not_restored, values) : "";
  if (!unkept.has(review.id) || !stored.isOn) return "";
  if (review.isKept) return fill(words.behind, values);
  return document.querySelector(".cl-keeping") ? fill(words[unkept.get(review.id)], values) : "";
}
