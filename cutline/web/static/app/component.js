// The Streamlit component that hosts a panel: the frame, a page of blocks, the explorer or a lesson.

/** @type {WeakMap<Element, Promise<any>>} */
const panels = new WeakMap();

/** Plotly is loaded once and kept under a name of our own, which nothing else overwrites. @param {string} base */
function loadPlotly(base) {
  window.cutlinePlotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: `${base}plotly.min.js`, onerror: reject });
    script.onload = () => resolve(window.Plotly);
    document.head.append(script);
  });
  return window.cutlinePlotly;
}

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
  if (!document.querySelector("link[data-cutline]")) {
    window.cutlineStyles = Promise.all(
      data.styles.map(
        (/** @type {string} */ name) =>
          new Promise((resolve) => {
            const link = Object.assign(document.createElement("link"), {
              rel: "stylesheet",
              href: base + name,
              onload: resolve,
            });
            link.dataset.cutline = "";
            document.head.append(link);
          }),
      ),
    );
  }
  // Streamlit calls this again for each change of data or theme, so the panel is made only once.
  if (!panels.has(parentElement)) {
    const root = parentElement.appendChild(document.createElement("div"));
    const send = (/** @type {object} */ change) => setStateValue("change", change);
    // The frame has no chart, and should not wait for Plotly.
    const isFrame = data.module === "app/frame";
    const loaded = Promise.all([import(`${base}${data.module}.js`), isFrame || loadPlotly(base), window.cutlineStyles]);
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
