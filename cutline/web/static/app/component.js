// The Streamlit component that hosts a panel: the frame, a page of blocks, the explorer or a lesson.

/** @type {WeakMap<Element, Promise<any>>} */
const panels = new WeakMap();

/** A first visit waits for Plotly; later ones end before this fades in. @param {Element} parent @param {string} words */
function showWaiting(parent, words) {
  const notice = Object.assign(document.createElement("p"), { textContent: words, className: "cl-waiting" });
  parent.appendChild(notice).animate({ opacity: [0, 1] }, { delay: 300, duration: 300, fill: "both" });
  return notice;
}

/** @param {{data: any, parentElement: Element, setStateValue: (name: string, value: unknown) => void}} component */
export default function render({ data, parentElement, setStateValue }) {
  const base = new URL(data.assets, document.baseURI).href;
  document.documentElement.lang = data.language;
  window.cutlineStyles ??= new Promise((onload) => {
    const href = base + data.styleSheet;
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload }));
  });
  // Streamlit calls this again for each change of data or theme, so the panel is made only once.
  if (!panels.has(parentElement)) {
    const root = parentElement.appendChild(document.createElement("div"));
    const send = (/** @type {object} */ change) => setStateValue("change", change);
    // The frame has no chart, and should not wait for Plotly.
    const isFrame = data.module === "app/frame";
    const plotly = isFrame || import(`${base}app/plotly.js`).then((module) => module.loading);
    const loaded = Promise.all([import(`${base}${data.module}.js`), plotly, window.cutlineStyles]);
    const notice = isFrame ? undefined : showWaiting(parentElement, data.waiting);
    loaded.then(() => notice?.remove());
    panels.set(
      parentElement,
      loaded.then(([module, plotly]) => new module.Panel(plotly, root, send)),
    );
  }
  const panel = panels.get(parentElement);
  panel.then((ready) => ready.update(data.content));
  // The cleanup may be called while the component is still on the page.
  return () => setTimeout(() => parentElement.isConnected || panel.then((ready) => ready.destroy()), 1000);
}
