// The download menu of a chart or a table: a `details` element. Menus come and go, so the document listens.

/** @param {string} tag @param {object} properties @returns {HTMLElement} */
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** Puts a menu where the buttons stand, and the buttons into it. @param {HTMLElement[]} buttons One for each format. */
export function gatherDownloads(buttons) {
  const [first, ...others] = buttons;
  const label = [first.ariaLabel, ...others.map((button) => button.textContent)].join(" / ");
  const opener = create("summary", { className: "cl-save", title: label, ariaLabel: label });
  const formats = create("div", {});
  const menu = create("details", { className: "cl-downloads" });
  first.before(menu);
  formats.append(...buttons);
  menu.append(opener, formats);
  closeDownloadMenusWhenDone();
}

/** @returns {HTMLDetailsElement | null} */
const openMenu = () => document.querySelector(".cl-downloads[open]");

/** @param {HTMLDetailsElement} menu */
function close(menu) {
  menu.open = false;
  menu.querySelector("summary").focus();
}

/** @param {MouseEvent} event */
function closeOnChoice({ target }) {
  const menu = openMenu();
  if (target instanceof HTMLButtonElement && menu?.contains(target)) close(menu);
}

/** @param {KeyboardEvent} event */
function closeOnEscape({ key }) {
  const menu = openMenu();
  if (menu && key === "Escape") close(menu);
}

/** @param {Event} event */
function closeIfOutside(event) {
  const menu = openMenu();
  if (menu && !event.composedPath().includes(menu)) menu.open = false;
}

/** Calling it again adds nothing, since the listeners are the same. */
export function closeDownloadMenusWhenDone() {
  document.addEventListener("click", closeOnChoice);
  document.addEventListener("keydown", closeOnEscape);
  document.addEventListener("pointerdown", closeIfOutside);
  document.addEventListener("focusin", closeIfOutside);
}
