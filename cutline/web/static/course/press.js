// Pressing the mouse on a button first leaves the box that was being typed in. What that shows must not move the button.

/** Calls `react` on each `change`; if a press caused it, at the release. @param {Element} element @param {() => void} react */
export function onChangeAfterPress(element, react) {
  let isPressing = false;
  // A press moves the focus in the same task as its `mousedown`.
  const notePress = () => {
    isPressing = true;
    setTimeout(() => {
      isPressing = false;
    });
  };
  element.addEventListener("focusin", () => addEventListener("mousedown", notePress, true));
  element.addEventListener("focusout", () => removeEventListener("mousedown", notePress, true));
  element.addEventListener("change", (event) => {
    const isTyped = /** @type {HTMLInputElement} */ (event.target).type === "text";
    if (isTyped && isPressing) addEventListener("mouseup", react, { capture: true, once: true });
    else react();
  });
}
