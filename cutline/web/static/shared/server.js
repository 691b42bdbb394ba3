// The way to Cutline's server. Requests go one after the other, so a download holds every edit made before it.

import { saveFile } from "./save.js";
import { openAddress } from "./streamlit.js";

/**
 * @typedef {object} Connection What the app's frame sends.
 * @property {string} address
 * @property {import("./streamlit.js").Route} route What the frame was drawn for.
 * @property {string} data The workspace's id.
 * @property {Record<string, string>} headers
 * @property {string} language
 * @property {number} mostBytes
 * @property {string} tooLarge
 * @property {string} unreachable
 * @property {{held: import("../app/reviews.js").Summary[], words: Record<string, string>}} keeping
 * @property {boolean} [mayResume] Whether a sample is shown that nobody asked for.
 * @property {{uploadTo: string, dataPage: string}} [gone] Set if the server does not have the data.
 */
/** @typedef {{error?: string, data?: string, version?: number, review?: object}} Answer */

/** The window's event for each request, which makes earlier refusals old news. */
export const SENDING = "cutline-sending";
/** The window's event for a change that was accepted. Its `detail` is the record to keep. */
export const CHANGED = "cutline-changed";
const GONE = 410;
// A request that is to outlive its page may be no larger.
const MOST_KEEPALIVE_BYTES = 32_000;

/** @type {Connection} */
let connection;
let redraw = () => {};
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let waiting = 0;
let version = 0;
/** @type {string | undefined} Data that a change has opened and that the changes behind it do not know of. */
let opened;
/** @type {(data: string) => Promise<boolean>} */
let restore = async () => false;

/** @param {typeof restore} attempt Brings back data that the server has lost, and says whether it could. */
export function whenGone(attempt) {
  restore = attempt;
}

/** @param {Connection} next @param {() => void} onChange Has Streamlit draw the page again. */
export function connect(next, onChange) {
  if (next.data !== connection?.data || next.gone) version = 0;
  if (next.data === opened && !waiting) opened = undefined;
  connection = next;
  redraw = onChange;
}

/** Whether a drawing of this version holds every change made here. @param {number} drawn @returns {boolean} */
export function isCurrent(drawn) {
  return !waiting && drawn >= version;
}

/** @returns {string | undefined} The id of the data that the frame was last drawn for. */
export function dataInUse() {
  return connection?.data;
}

/** @returns {Promise<unknown>} Settles once every change made so far is accepted or refused, and has said so. */
export async function allAnswered() {
  await queue;
  return new Promise((resolve) => setTimeout(resolve));
}

/**
 * Follow a link once all changes are in. A link within the data that it was drawn for leads to any data that a change
 * has opened since. A link to other data leads there.
 * @param {string} address @param {string} [drawnFor]
 */
export async function go(address, drawnFor = dataInUse()) {
  const url = new URL(address, document.baseURI);
  await queue;
  if (url.searchParams.get("data") === drawnFor) url.searchParams.set("data", dataInAddress() ?? drawnFor);
  show(url);
}

function dataInAddress() {
  return new URLSearchParams(location.search).get("data");
}

/** @param {URL} url */
function show(url) {
  openAddress(url, url.href !== location.href);
}

/**
 * @param {string} action @param {string} name @param {string | File[]} [value] @param {string} [then] An address.
 * @returns {Promise<string | undefined>} Why it was refused, if it was.
 */
export function send(action, name, value = "", then = "") {
  dispatchEvent(new Event(SENDING));
  const target = connection;
  const destination = then || target.gone?.dataPage;
  waiting += 1;
  document.documentElement.classList.add("cl-sending");
  const answered = queue.then(() => post(target, action, name, value)).catch(() => ({ error: target.unreachable }));
  queue = answered;
  return answered.then((/** @type {Answer} */ answer) => {
    waiting -= 1;
    if (!waiting) delete document.documentElement.dataset.action;
    document.documentElement.classList.toggle("cl-sending", waiting > 0);
    if (answer.data === connection.data) version = answer.version;
    if (answer.data && answer.data !== target.data) opened = answer.data;
    if (answer.review) dispatchEvent(new CustomEvent(CHANGED, { detail: answer.review }));
    if (answer.data && (destination || answer.data !== target.data)) {
      const url = new URL(destination || location.href, document.baseURI);
      url.searchParams.set("data", answer.data);
      show(url);
    } else if (!waiting) redraw();
    return answer.error;
  });
}

/**
 * One request, outside the queue.
 * @param {Connection} target @param {string} data @param {string} action
 * @param {Record<string, string>} [query] @param {Blob} [body]
 */
export function request(target, data, action, query = {}, body = new Blob()) {
  const url = new URL(`${target.address}/${encodeURIComponent(data)}/${action}`, document.baseURI);
  url.search = String(new URLSearchParams({ ...query, lang: target.language }));
  const keepalive = ["set", "threshold", "matrix"].includes(action) && body.size < MOST_KEEPALIVE_BYTES;
  return fetch(url, { method: "POST", headers: target.headers, body, keepalive });
}

/** @param {Connection} target @param {string} action @param {string} name @param {string | File[]} value */
async function post(target, action, name, value) {
  document.documentElement.dataset.action = action;
  let data = opened === dataInAddress() ? opened : target.data;
  if (target.gone && action === "upload") data = target.gone.uploadTo;
  const body = new Blob(typeof value === "string" ? [value] : value);
  if (body.size > target.mostBytes) return { error: target.tooLarge };
  /** @type {Record<string, string>} */
  const query = { name };
  if (typeof value !== "string") query.files = JSON.stringify(value.map((file) => [file.name, file.size]));
  let response = await request(target, data, action, query, body);
  if (response.status === GONE && (await restore(data))) response = await request(target, data, action, query, body);
  const file = response.headers.get("content-disposition")?.split("''")[1];
  if (!file) return response.json();
  const address = URL.createObjectURL(await response.blob());
  saveFile(decodeURIComponent(file), address);
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
  return {};
}
