// Brings drawn HTML up to date in place, so that focus, typing, open panels and unchanged charts survive.

// The browser's own state, which the server's HTML knows nothing of.
const KEPT = new Set(["open", "style", "data-typed", "aria-busy", "aria-invalid"]);
// The browser draws these itself.
const OWN = ".cl-keeping, .cl-keeping-trouble";

/** @param {Element} root @param {string} html @param {boolean} isCurrent Whether its values hold the user's last change. */
export function morph(root, html, isCurrent) {
  const template = Object.assign(document.createElement("template"), { innerHTML: html });
  morphChildren(root, template.content, isCurrent);
}

/** Nodes of one kind can be made into each other. @param {Node} node @returns {string} */
function kindOf(node) {
  if (!(node instanceof HTMLElement)) return node.nodeName;
  if (node.matches(".cl-chart")) return node.dataset.source ?? node.outerHTML;
  if (node.matches(OWN)) return node.className;
  const title = node.matches(".cl-details") ? node.firstElementChild.textContent : "";
  return [node.nodeName, node.classList[0], node.dataset.key, title].join();
}

/** @param {Element} drawn @param {ParentNode} wanted @param {boolean} isCurrent */
function morphChildren(drawn, wanted, isCurrent) {
  const old = [...drawn.childNodes].filter((node) => !(node instanceof Element && node.matches(".cl-refusal")));
  const kinds = old.map(kindOf);
  const refusal = drawn.querySelector(":scope > .cl-refusal");
  let at = 0;
  for (const node of [...wanted.childNodes]) {
    // Spaces between elements match only in place, or they would pull the match past an element that stays.
    const match = kinds.indexOf(kindOf(node), at);
    if (match < 0 || (match > at && !(node instanceof Element))) {
      for (const chart of node instanceof HTMLElement ? charts(node) : []) chart.dataset.source = chart.outerHTML;
      drawn.insertBefore(node, old[at] ?? refusal);
      continue;
    }
    for (const gone of old.slice(at, match)) gone.remove();
    at = match + 1;
    morphNode(old[match], node, isCurrent);
  }
  for (const gone of old.slice(at)) gone.remove();
}

/** @param {HTMLElement} element @returns {HTMLElement[]} */
function charts(element) {
  return element.matches(".cl-chart") ? [element] : [...element.querySelectorAll(".cl-chart")];
}

/** @param {Node} drawn @param {Node} wanted @param {boolean} isCurrent */
function morphNode(drawn, wanted, isCurrent) {
  if (!(drawn instanceof Element && wanted instanceof Element)) {
    if (drawn.nodeValue !== wanted.nodeValue) drawn.nodeValue = wanted.nodeValue;
    return;
  }
  if (drawn.matches(`.cl-chart, ${OWN}`)) return;
  const input = /** @type {HTMLInputElement} */ (drawn);
  const shown = input.value;
  if (wanted.hasAttribute("open") && !drawn.hasAttribute("data-opened")) drawn.setAttribute("open", "");
  for (const name of drawn.getAttributeNames())
    if (!KEPT.has(name) && !wanted.hasAttribute(name)) drawn.removeAttribute(name);
  for (const { name, value } of wanted.attributes) {
    if (!KEPT.has(name) && drawn.getAttribute(name) !== value) drawn.setAttribute(name, value);
  }
  morphChildren(drawn, wanted, isCurrent);
  if (drawn.matches("[type=radio], [type=checkbox]") && isCurrent) input.checked = wanted.hasAttribute("checked");
  if (!drawn.hasAttribute("data-value")) return;
  const value = isCurrent && !drawn.hasAttribute("data-typed") ? drawn.getAttribute("data-value") : shown;
  if (input.value !== value) input.value = value;
}
