// Hands a file to the user.

/** @param {string} name @param {string} address A data or blob URL. */
export function saveFile(name, address) {
  Object.assign(document.createElement("a"), { download: name, href: address }).click();
}

/** @param {string} name @param {string} type Its media type. @param {string} text */
export function saveText(name, type, text) {
  saveFile(name, `data:${type};charset=utf-8,${encodeURIComponent(text)}`);
}
