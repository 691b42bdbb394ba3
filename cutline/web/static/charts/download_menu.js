// One button for all of a chart's downloads.

/** @param {string} tag @param {object} properties @returns {HTMLElement} */
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** Puts a menu where the buttons stand, and the buttons into it. @param {HTMLElement[]} buttons One for each format. */
export function gatherDownloads(buttons) {
  const [first, ...others] = buttons;
  const label = [first.ariaLabel, ...others.map((button) => button.textContent)].join(" / ");
  const opener = create("button", { type: "button", className: "cl-save", title: label, ariaLabel: label });
  const formats = create("div", {});
  const menu = create("div", { className: "cl-downloads" });
  first.before(menu);
  formats.append(...buttons);
  menu.append(opener, formats);

  /** @param {Event} event */
  function closeIfOutside(event) {
    if (!event.composedPath().includes(menu)) setOpen(false);
  }

  /** @param {boolean} isOpen */
  function setOpen(isOpen) {
    formats.hidden = !isOpen;
    opener.ariaExpanded = String(isOpen);
    for (const type of ["pointerdown", "focusin"]) {
      if (isOpen) document.addEventListener(type, closeIfOutside, true);
      else document.removeEventListener(type, closeIfOutside, true);
    }
  }

  function close() {
    setOpen(false);
    opener.focus();
  }

  setOpen(false);
  opener.addEventListener("click", () => {
    opener.focus(); // Safari does not focus a clicked button, and Escape would go elsewhere
    setOpen(opener.ariaExpanded === "false");
  });
  formats.addEventListener("click", close);
  menu.addEventListener("keydown", (event) => {
    if (event.key === "Escape") close();
  });
}
