// Plotly, loaded once. The page asks for this module before Streamlit has anything to draw.

/** @type {Promise<any>} */
export const loading = new Promise((resolve, reject) => {
  const source = new URL("../plotly.min.js", import.meta.url).href;
  const script = Object.assign(document.createElement("script"), { src: source, onerror: reject });
  script.onload = () => resolve(window.Plotly);
  document.head.append(script);
});
