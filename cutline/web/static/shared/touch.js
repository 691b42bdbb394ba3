// A browser moves a slider to wherever a finger lands on it, even when the finger has come to scroll.

export const TAP_PIXELS = 8;

/** Holds every slider of the page still under a finger, until the finger moves sideways or turns out to have tapped. */
export function letFingersScrollPastSliders() {
  /** @type {{slider: HTMLInputElement, x: number, y: number, before: string, wanted?: string} | undefined} */
  let held;

  /** @param {PointerEvent} event */
  function hold({ target, pointerType, clientX, clientY }) {
    held = undefined;
    if (pointerType !== "touch" || !(target instanceof HTMLInputElement) || target.type !== "range") return;
    held = { slider: target, x: clientX, y: clientY, before: target.value };
  }

  /** @param {Event} event */
  function withhold(event) {
    if (event.target !== held?.slider) return;
    event.stopImmediatePropagation();
    if (event.type === "input") held.wanted = held.slider.value;
    held.slider.value = held.before;
  }

  /** @param {string[]} types The events that the slider is owed. */
  function release(types) {
    const { slider, wanted } = held;
    held = undefined;
    if (wanted === undefined) return;
    slider.value = wanted;
    for (const type of types) slider.dispatchEvent(new Event(type, { bubbles: true }));
  }

  /** @param {PointerEvent} event */
  function releaseIfSideways({ clientX, clientY }) {
    if (!held) return;
    const across = Math.abs(clientX - held.x);
    if (across > TAP_PIXELS && across > Math.abs(clientY - held.y)) release(["input"]);
  }

  /** A scroll ends in no `pointerup`, so this is a tap. */
  function releaseTap() {
    if (held) release(["input", "change"]);
  }

  /** The browser's own last `change` follows this event, and is withheld too. */
  function forgetScroll() {
    const ended = held;
    setTimeout(() => {
      if (held === ended) held = undefined;
    });
  }

  addEventListener("pointerdown", hold, true);
  addEventListener("pointermove", releaseIfSideways, true);
  addEventListener("pointerup", releaseTap, true);
  for (const type of ["input", "change"]) addEventListener(type, withhold, true);
  for (const type of ["touchend", "touchcancel"]) addEventListener(type, forgetScroll, true);
}
