// Fields, buttons, links and menus: each sends what it names, and shows a refusal beside itself.

import { allAnswered, go, send } from "../shared/server.js";
import { holdsDraft, isChangeUnapplied, showRefusal, withdrawRefusal, withdrawSeenRefusals } from "./refusals.js";

/**
 * @typedef {object} Host The panel that holds the controls.
 * @property {HTMLElement} root
 * @property {string | undefined} drawnFor The data that it shows.
 * @property {() => void} draw Puts the values in force back into the controls.
 */

/** @param {Host} host */
export function listen(host) {
  const { root } = host;
  root.addEventListener("input", ({ target }) => {
    if (!(target instanceof HTMLElement && target.matches("[type=text], [type=range], textarea"))) return;
    target.dataset.typed = "";
    if (target instanceof HTMLInputElement && target.type === "range") {
      target.labels[0].querySelector("strong").firstChild.nodeValue = textOf(target);
    }
  });
  root.addEventListener("change", ({ target }) => {
    const input = /** @type {HTMLInputElement} */ (target);
    if (!input.dataset.action) return;
    // The next line may be typed before the box is emptied, and must not run on from this one.
    if (input.dataset.action === "agree" && input.matches(":focus")) input.select();
    if (input.type !== "file") {
      submit(host, input, textOf(input));
      return;
    }
    const files = [...input.files];
    input.value = "";
    if (files.length) submit(host, input, files);
  });
  // Typing that was undone fires no change, and must not keep later values out of the box.
  root.addEventListener("focusout", ({ target }) => {
    const control = /** @type {HTMLElement} */ (target);
    const hasLeft = document.activeElement !== control;
    if (hasLeft && control.dataset.action && !control.ariaBusy && !control.ariaInvalid) delete control.dataset.typed;
  });
  root.addEventListener("click", (event) => {
    if (!(event.target instanceof Element)) return;
    const target = event.target.closest("a[href], button[data-action]");
    // In a list, another button has moved under the pointer by the second half of a double click.
    if (event.detail > 1 && target?.closest(".agreed")) return;
    if (target instanceof HTMLButtonElement) click(host, target);
    if (target instanceof HTMLAnchorElement && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      target.closest(".cl-menu")?.removeAttribute("open");
      withdrawSeenRefusals();
      go(target.href, host.drawnFor);
    }
  });
}

/** A slider runs over powers of ten. @param {HTMLInputElement} input @returns {string} */
function textOf(input) {
  if (input.type === "range") return String(Number((10 ** input.valueAsNumber).toPrecision(2)));
  return input.type === "checkbox" && !input.checked ? "" : input.value;
}

/** A second click does nothing while the first is under way. @param {Host} host @param {HTMLButtonElement} button */
async function click(host, button) {
  if (button.ariaBusy === "true") return;
  if (button.dataset.action === "download") {
    button.ariaBusy = "true";
    await allAnswered();
    button.ariaBusy = null;
    if (isChangeUnapplied()) {
      showRefusal(button, document.querySelector(".cl-frame").dataset.notDownloaded);
      return;
    }
  }
  /** @type {HTMLTextAreaElement | null} */
  const source = document.querySelector(`textarea[data-name="${button.dataset.takes}"]`);
  const isAccepted = await submit(host, button, source ? source.value : button.value);
  if (source && isAccepted) source.value = "";
}

/**
 * @param {Host} host @param {HTMLElement} control @param {string | File[]} value
 * @returns {Promise<boolean>} Whether it was accepted.
 */
async function submit(host, control, value) {
  const { action, name, then } = control.dataset;
  control.ariaBusy = "true";
  const reason = await send(action, name, value, then);
  control.ariaBusy = null;
  const hasTypedOn = textOf(/** @type {HTMLInputElement} */ (control)) !== value;
  const keepsDraft = Boolean(reason) && holdsDraft(control);
  if (!hasTypedOn && !keepsDraft) delete control.dataset.typed;
  if (reason) {
    showRefusal(control, reason);
    host.draw();
    return false;
  }
  withdrawRefusal(control);
  if (action === "upload" || action === "paste") document.querySelector(".cl-frame").scrollIntoView();
  return true;
}

/** A reload fires no change in the box that is being typed in. What is not valid is refused as ever. */
export function sendTypingWhenLeft() {
  const typing = ".cl-editing, .cl-field-number [data-typed], [data-action=set][data-typed]";
  // A phone may skip the first of these.
  for (const name of ["beforeunload", "pagehide"]) {
    addEventListener(name, () => {
      const box = document.activeElement;
      if (box?.matches(typing) && !box.ariaBusy) box.dispatchEvent(new Event("change", { bubbles: true }));
    });
  }
}

/** An open menu closes on a click elsewhere, and on Escape. */
export function closeMenusWhenLeft() {
  const open = () => document.querySelector(".cl-menu[open]");
  document.addEventListener("click", (event) => {
    if (!event.composedPath().includes(open())) open()?.removeAttribute("open");
  });
  // A menu opens under its name, but never beyond the window's edge.
  const keepInside = () => {
    const menu = open();
    if (!menu) return;
    const spare = innerWidth - 16 - menu.getBoundingClientRect().left - menu.lastElementChild.clientWidth;
    menu.style.setProperty("--cl-shift", `${Math.min(spare, 0)}px`);
  };
  document.addEventListener("toggle", keepInside, true);
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !open()) return;
    open().querySelector("summary").focus();
    open().removeAttribute("open");
  });
}
