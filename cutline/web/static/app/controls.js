// Fields, buttons, links and menus: each sends what it names, and shows a refusal beside itself.

import { go, send } from "../shared/server.js";

/** @param {HTMLElement} root */
export function listen(root) {
  root.addEventListener("input", ({ target }) => {
    if (target instanceof HTMLElement && target.matches("input[type=text], textarea")) target.dataset.typed = "";
    if (target instanceof HTMLInputElement && target.type === "range") {
      target.dataset.typed = "";
      target.labels[0].querySelector("strong").firstChild.nodeValue = textOf(target);
    }
  });
  root.addEventListener("change", ({ target }) => {
    const input = /** @type {HTMLInputElement} */ (target);
    if (!input.dataset.action) return;
    const files = input.type === "file" && [...input.files];
    if (files) input.value = "";
    if (files && !files.length) return;
    submit(input, files || textOf(input));
  });
  root.addEventListener("click", (event) => {
    const target = event.target instanceof Element && event.target.closest("a[href], button[data-action]");
    if (target instanceof HTMLButtonElement) click(target);
    if (target instanceof HTMLAnchorElement && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      // Only a menu of the bar lists other data.
      const menu = target.closest(".cl-menu");
      menu?.removeAttribute("open");
      go(target.href, Boolean(menu));
    }
  });
}

/** A slider runs over powers of ten. @param {HTMLInputElement} input @returns {string} */
function textOf(input) {
  if (input.type === "range") return String(Number((10 ** input.valueAsNumber).toPrecision(2)));
  return input.type === "checkbox" && !input.checked ? "" : input.value;
}

/** A second click does nothing while the first is under way. @param {HTMLButtonElement} button */
async function click(button) {
  if (button.ariaBusy === "true") return;
  /** @type {HTMLTextAreaElement | null} */
  const source = document.querySelector(`textarea[data-name="${button.dataset.takes}"]`);
  const isTaken = await submit(button, source ? source.value : button.value);
  if (source && isTaken) source.value = "";
}

/** What was typed stays until it is accepted. @param {HTMLElement} control @param {string | File[]} value */
async function submit(control, value) {
  const { action, name, then } = control.dataset;
  control.ariaBusy = "true";
  const error = await send(action, name, value, then);
  control.ariaBusy = null;
  const field = control.closest(".cl-field");
  field.querySelector(".cl-refusal")?.remove();
  control.ariaInvalid = error ? "true" : null;
  if (error) {
    const refusal = Object.assign(document.createElement("p"), { className: "cl-refusal", textContent: error });
    field.appendChild(refusal).role = "alert";
    field.closest(".cl-menu")?.setAttribute("open", "");
    refusal.scrollIntoView({ block: "nearest" });
  } else {
    if (textOf(/** @type {HTMLInputElement} */ (control)) === value) delete control.dataset.typed;
    if (action === "upload" || action === "paste") document.querySelector(".cl-frame").scrollIntoView();
  }
  return !error;
}

/** An open menu closes on a click elsewhere, and on Escape. */
export function closeMenusWhenLeft() {
  const open = () => document.querySelector(".cl-menu[open]");
  document.addEventListener("click", (event) => {
    if (!event.composedPath().includes(open())) open()?.removeAttribute("open");
  });
  // A menu opens under its name, but never beyond the window's edge.
  const keepInside = () => {
    const spare = open() && innerWidth - 16 - open().getBoundingClientRect().left - open().lastElementChild.clientWidth;
    open()?.style.setProperty("--cl-shift", `${Math.min(spare, 0)}px`);
  };
  document.addEventListener("toggle", keepInside, true);
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !open()) return;
    open().querySelector("summary").focus();
    open().removeAttribute("open");
  });
}
