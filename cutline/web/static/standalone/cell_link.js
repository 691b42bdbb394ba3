// Passes what a cell's explorer shows on to Python. It draws nothing.

export default {
  /** @param {{model: any}} widget */
  render({ model }) {
    const hear = (/** @type {MessageEvent} */ { data }) => {
      if (data?.cutline !== model.get("identity")) return;
      model.set("shown", data.shown);
      model.save_changes();
    };
    addEventListener("message", hear);
    return () => removeEventListener("message", hear);
  },
};
