// All that the scripts take from Streamlit's front end beyond its public interface. `app/streamlit.css` has the styles'
// share, and `tests/browser/test_streamlit.py` names what a new version has broken.
//
// Streamlit draws an address when it hears `popstate`. `st.switch_page` cannot take that event's place: it runs the
// script twice, and adds the new query on the old page to the history, where Back then stops.

/** @typedef {{page: string, data: string | null, lang: string | null}} Route The parts of an address that Python reads. */

const SECONDS_BEFORE_LOADING = 5;

/** @type {Route | undefined} */
let drawn;
/** @type {ReturnType<typeof setInterval> | undefined} */
let watch;

/** Have Streamlit draw an address without loading it anew. @param {URL | string} address @param {boolean} isNewEntry */
export function openAddress(address, isNewEntry) {
  history[isNewEntry ? "pushState" : "replaceState"]({}, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** Call it for each drawing of the frame. @param {Route} route */
export function noteDrawn(route) {
  if (!drawn) addEventListener("popstate", loadUnlessDrawn);
  drawn = route;
}

/** @param {() => void} callback */
export function whenReconnected(callback) {
  const app = appElement();
  if (!app) return;
  new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") callback();
  }).observe(app, { attributeFilter: ["data-test-connection-state"] });
}

/** If a Streamlit does not follow the address, a plain page load does, so that no page stays under another's address. */
function loadUnlessDrawn() {
  let idleSeconds = 0;
  clearInterval(watch);
  watch = setInterval(() => {
    idleSeconds = isBusy() ? 0 : idleSeconds + 1;
    if (isAddressDrawn()) clearInterval(watch);
    else if (idleSeconds === SECONDS_BEFORE_LOADING) location.reload();
  }, 1000);
}

function isAddressDrawn() {
  const withoutSlash = (/** @type {string} */ path) => path.replace(/\/$/, "");
  const query = new URLSearchParams(location.search);
  const isSamePage = withoutSlash(new URL(drawn.page, document.baseURI).pathname) === withoutSlash(location.pathname);
  return isSamePage && query.get("data") === drawn.data && query.get("lang") === drawn.lang;
}

/** Whether a drawing may still come, or a page load would cut off a change or find no server. */
function isBusy() {
  const { testScriptState = "notRunning", testConnectionState = "CONNECTED" } = appElement()?.dataset ?? {};
  const isSending = document.documentElement.classList.contains("cl-sending");
  return isSending || testScriptState === "running" || testConnectionState !== "CONNECTED";
}

/** @returns {HTMLElement | null} */
function appElement() {
  return document.querySelector(".stApp");
}
