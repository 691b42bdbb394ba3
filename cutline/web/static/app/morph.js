// Brings drawn HTML up to date in place, so that focus, typing, open panels and unchanged charts survive.

// The browser's own state, which the server's HTML knows nothing of.
const KEPT = new Set(["open", "style", "data-typed", "aria-busy", "aria-invalid"]);

/** @param {Element} root @param {string} html @param {boolean} isCurrent Whether its values hold the user's last change. */
export function morph(root, html, isCurrent) {
  const template = Object.assign(document.createElement("template"), { innerHTML: html });
  morphChildren(root, template.content, isCurrent);
}

/** Nodes of one kind can be made into each other. @param {Node} node @returns {string} */
function kindOf(node) {
  if (!(node instanceof HTMLElement)) return node.nodeName;
  if (node.matches(".cl-chart")) return node.dataset.source ?? node.outerHTML;
  const title = node.matches(".cl-details") ? node.firstElementChild.textContent : "";
  return [node.nodeName, node.classList[0], node.dataset.key, title].join();
}

/** @param {Element} own @param {ParentNode} wanted @param {boolean} isCurrent */
function morphChildren(own, wanted, isCurrent) {
  const old = [...own.childNodes].filter((node) => !(node instanceof Element && node.matches(".cl-refusal")));
  const kinds = old.map(kindOf);
  const refusal = own.querySelector(":scope > .cl-refusal");
  let at = 0;
  for (const node of [...wanted.childNodes]) {
    // Spaces between elements match only in place, or they would pull the match past an element that stays.
    const found = node instanceof Element ? kinds.indexOf(kindOf(node), at) : kinds[at] === node.nodeName ? at : -1;
    if (found < 0) {
      for (const chart of node instanceof HTMLElement ? charts(node) : []) chart.dataset.source = chart.outerHTML;
      own.insertBefore(node, old[at] ?? refusal);
      continue;
    }
    for (const gone of old.slice(at, found)) gone.remove();
    at = found + 1;
    morphNode(old[found], node, isCurrent);
  }
  for (const gone of old.slice(at)) gone.remove();
}

/** @param {HTMLElement} element @returns {HTMLElement[]} */
function charts(element) {
  return element.matches(".cl-chart") ? [element] : [...element.querySelectorAll(".cl-chart")];
}

/** @param {Node} own @param {Node} wanted @param {boolean} isCurrent */
function morphNode(own, wanted, isCurrent) {
  if (!(own instanceof Element && wanted instanceof Element)) {
    if (own.nodeValue !== wanted.nodeValue) own.nodeValue = wanted.nodeValue;
    return;
  }
  if (own.matches(".cl-chart")) return;
  const input = /** @type {HTMLInputElement} */ (own);
  const shown = input.value;
  if (wanted.hasAttribute("open") && !own.hasAttribute("data-opened")) own.setAttribute("open", "");
  for (const name of own.getAttributeNames())
    if (!KEPT.has(name) && !wanted.hasAttribute(name)) own.removeAttribute(name);
  for (const { name, value } of wanted.attributes) {
    if (!KEPT.has(name) && own.getAttribute(name) !== value) own.setAttribute(name, value);
  }
  morphChildren(own, wanted, isCurrent);
  if (own.matches("[type=radio], [type=checkbox]") && isCurrent) input.checked = wanted.hasAttribute("checked");
  if (!own.hasAttribute("data-value")) return;
  const value = isCurrent && !own.hasAttribute("data-typed") ? own.getAttribute("data-value") : shown;
  if (input.value !== value) input.value = value;
}
