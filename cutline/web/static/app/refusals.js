// Why a change was refused, shown beside its control.
//
// A refused control goes back to the value in force, and the refusal goes with the visitor's next change. A draft of
// text would be a loss, so it stays in its box, and its refusal with it, until it is corrected.

/** @param {Element} control @returns {boolean} */
export const holdsDraft = (control) => control.matches("textarea, [data-action=agree]");

/** @param {HTMLElement} control @param {string} reason */
export function showRefusal(control, reason) {
  withdrawRefusal(control);
  const refusal = document.createElement("p");
  refusal.className = "cl-refusal";
  refusal.role = "alert";
  refusal.textContent = reason;
  if (holdsDraft(control)) {
    refusal.dataset.draft = "";
    control.ariaInvalid = "true";
  }
  control.closest(".cl-field").append(refusal);
  control.closest(".cl-menu")?.setAttribute("open", "");
  refusal.scrollIntoView({ block: "nearest" });
}

/** @param {Element} part The control, or anything else in its field. */
export function withdrawRefusal(part) {
  const field = part.closest(".cl-field");
  field.querySelector("[aria-invalid]")?.removeAttribute("aria-invalid");
  field.querySelector(".cl-refusal")?.remove();
}

/** Call it whenever the visitor acts. A refusal that comes later, even within the same click, is still news. */
export function markRefusalsSeen() {
  for (const refusal of document.querySelectorAll(".cl-refusal")) refusal.dataset.seen = "";
}

export function withdrawSeenRefusals() {
  for (const refusal of document.querySelectorAll(".cl-refusal[data-seen]:not([data-draft])")) refusal.remove();
}

/** For when other data is opened: its drafts go too. @param {HTMLElement} root */
export function withdrawAllRefusals(root) {
  for (const control of root.querySelectorAll("[aria-invalid]")) delete control.dataset.typed;
  for (const refusal of root.querySelectorAll(".cl-refusal")) withdrawRefusal(refusal);
}

/** Whether the visitor may believe that a refused change is in force. @returns {boolean} */
export function isChangeUnapplied() {
  return document.querySelector(".cl-refusal[data-draft], .cl-refusal:not([data-seen])") !== null;
}
