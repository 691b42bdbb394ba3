// Hands a file that was made in the browser to the user.

/** @param {string} name @param {string} address A data URL. */
export function saveFile(name, address) {
  Object.assign(document.createElement("a"), { download: name, href: address }).click();
}

/** @param {string} name @param {string} type Its media type. @param {string} text */
export function saveText(name, type, text) {
  saveFile(name, `data:${type};charset=utf-8,${encodeURIComponent(text)}`);
}
