// Brings a report's charts and explorer to life, and lays them out again for paper.

import { bringToLife } from "./standalone.js";

const { refresh } = bringToLife(window.Plotly);

// Printing does not wait for resize observers, so the page takes the paper's width first and is redrawn at once.
window.addEventListener("beforeprint", () => {
  document.documentElement.classList.add("cl-printing");
  refresh();
});
window.addEventListener("afterprint", () => {
  document.documentElement.classList.remove("cl-printing");
  refresh();
});
