// A review in a notebook's cell: it fits its frame, takes the notebook's theme, and tells what the explorer shows.

import { bringToLife } from "./standalone.js";

/** @returns {Promise<any>} */
async function unpackPlotly() {
  const packed = atob(document.querySelector("#plotly").textContent);
  const bytes = Uint8Array.from(packed, (character) => character.charCodeAt(0));
  const source = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  document.head.append(Object.assign(document.createElement("script"), { textContent: source }));
  return window.Plotly;
}

// Null where the notebook keeps its outputs on another origin; the frame then scrolls.
const frame = /** @type {HTMLElement | null} */ (frameElement);
const { explorers, refresh } = bringToLife(await unpackPlotly());

function followTheme() {
  const [red] = parent.getComputedStyle(frame).color.match(/[\d.]+/);
  document.documentElement.dataset.theme = Number(red) > 128 ? "dark" : "light";
  refresh();
}

if (frame) {
  followTheme();
  new MutationObserver(() => setTimeout(followTheme, 300)).observe(parent.document.body, { attributes: true });
  new ResizeObserver(() => frame.style.setProperty("height", `${document.body.offsetHeight + 2}px`)).observe(
    document.body,
  );
}

for (const explorer of explorers) {
  const tell = () => {
    const { threshold, low, costs, prevalence } = explorer.state;
    const shown = { threshold, low: low?.threshold ?? null, costs, prevalence, follows: explorer.follows };
    parent.postMessage({ cutline: document.body.dataset.identity, shown }, "*");
  };
  for (const event of ["change", "click", "pointerup", "keyup"]) explorer.root.addEventListener(event, tell);
}
