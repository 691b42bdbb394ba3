// The way to Cutline's server. Requests go one after the other, so a download holds every edit made before it.

/**
 * @typedef {object} Connection What `ui/frame.py` sends.
 * @property {string} address
 * @property {string} data The workspace's id.
 * @property {Record<string, string>} headers
 * @property {string} language
 * @property {number} mostBytes
 * @property {string} tooLarge
 * @property {string} unreachable
 */
/** @typedef {{error?: string, data?: string, version?: number}} Answer */

/** @type {Connection} */
let connection;
let redraw = () => {};
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let waiting = 0;
let version = 0;
/** @type {string | undefined} Data that a change has opened and that the changes behind it do not know of. */
let opened;

/** @param {Connection} own @param {() => void} onChange Has Streamlit draw the page again. */
export function connect(own, onChange) {
  if (own.data !== connection?.data) version = 0;
  if (own.data === opened && !waiting) opened = undefined;
  connection = own;
  redraw = onChange;
}

/** Whether a drawing of this version holds every change made here. @param {number} drawn @returns {boolean} */
export function isCurrent(drawn) {
  return !waiting && drawn >= version;
}

/**
 * Follow a link once all changes are in. One of them may have opened new data since the link was drawn.
 * @param {string} address @param {boolean} [mayNameOtherData]
 */
export async function go(address, mayNameOtherData = false) {
  const url = new URL(address, document.baseURI);
  const named = url.searchParams.get("data");
  const keepsData = named && (!mayNameOtherData || named === connection.data);
  await queue;
  if (keepsData) url.searchParams.set("data", dataInAddress() ?? named);
  show(url);
}

function dataInAddress() {
  return new URLSearchParams(location.search).get("data");
}

/** Open an address of the app without loading it anew. @param {URL} url */
function show(url) {
  if (url.href !== location.href) history.pushState({}, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
}

/**
 * @param {string} action @param {string} name @param {string | File[]} [value] @param {string} [then] An address.
 * @returns {Promise<string | undefined>} Why it was refused, if it was.
 */
export function send(action, name, value = "", then = "") {
  const own = connection;
  waiting += 1;
  document.documentElement.classList.add("cl-sending");
  const answered = queue.then(() => post(own, action, name, value)).catch(() => ({ error: own.unreachable }));
  queue = answered;
  return answered.then((/** @type {Answer} */ answer) => {
    waiting -= 1;
    if (!waiting) delete document.documentElement.dataset.action;
    document.documentElement.classList.toggle("cl-sending", waiting > 0);
    if (answer.data === connection.data) version = answer.version;
    if (answer.data && answer.data !== own.data) opened = answer.data;
    if (answer.data && (then || answer.data !== own.data)) {
      const url = new URL(then || location.href, document.baseURI);
      url.searchParams.set("data", answer.data);
      show(url);
    } else if (!waiting) redraw();
    return answer.error;
  });
}

/** @param {Connection} own @param {string} action @param {string} name @param {string | File[]} value */
async function post(own, action, name, value) {
  document.documentElement.dataset.action = action;
  const data = opened === dataInAddress() ? opened : own.data;
  const url = new URL(`${own.address}/${data}/${action}`, document.baseURI);
  url.search = String(new URLSearchParams({ name, lang: own.language }));
  const body = new Blob(typeof value === "string" ? [value] : value);
  if (body.size > own.mostBytes) return { error: own.tooLarge };
  if (typeof value !== "string")
    url.searchParams.set("files", JSON.stringify(value.map((each) => [each.name, each.size])));
  const response = await fetch(url, { method: "POST", headers: own.headers, body });
  const file = response.headers.get("content-disposition")?.split("''")[1];
  if (!file) return response.json();
  const link = Object.assign(document.createElement("a"), { download: decodeURIComponent(file) });
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return {};
}
