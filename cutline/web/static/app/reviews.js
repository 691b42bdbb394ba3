// Decisions about kept reviews that need no browser: what may be stored, and what the recent data is.

/**
 * @typedef {object} Summary
 * @property {string} id
 * @property {number} revision Counts the changes, and goes on counting after a restore.
 * @property {number} changed In seconds since 1970.
 * @property {string} name
 * @property {number} rows
 * @property {number} size Of the files, in bytes.
 * @property {boolean} [canBeKept] False for a sample.
 */
/** @typedef {Summary & {sha256: string}} Review The record that `ui/session/keeping.py` writes and reads. */
/** @typedef {Summary & {isKept: boolean}} Recent */

export const MOST_MEGABYTES = 500;

/** Whether it is ahead of its copy, so that a slow tab undoes nothing. @param {Summary} review @param {Summary[]} kept */
export function isNews(review, kept) {
  return !kept.some((copy) => copy.id === review.id && copy.revision >= review.revision);
}

/** No other review is ever removed to make room. @param {Summary} review @param {Summary[]} kept */
export function fits(review, kept) {
  const others = kept.filter((copy) => copy.id !== review.id);
  return others.reduce((sum, copy) => sum + copy.size, review.size) <= MOST_MEGABYTES * 2 ** 20;
}

/**
 * The visitor's own data, the last changed first, and then the samples.
 * @param {Summary[]} held By the server. @param {Summary[]} kept By the browser. @returns {Recent[]}
 */
export function recent(held, kept) {
  /** @type {Map<string, Recent>} */
  const byId = new Map(kept.map((copy) => [copy.id, { ...copy, canBeKept: true, isKept: true }]));
  for (const review of held) {
    if (isNews(review, kept)) byId.set(review.id, { ...review, isKept: byId.has(review.id) });
  }
  return [...byId.values()].sort((a, b) => Number(b.canBeKept) - Number(a.canBeKept) || b.changed - a.changed);
}
