// The browser's own storage. Each function is one transaction, so a failure or another tab leaves nothing half done.
//
// `reviews` holds the records and `contents` their files, both by id. `choices` holds the switch. Later releases
// must open this layout.

import { fits, isNews } from "./reviews.js";

/** @typedef {import("./reviews.js").Review} Review */

const STORES = ["reviews", "contents", "choices"];

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * @template T
 * @param {IDBTransactionMode} mode @param {(stores: Record<string, IDBObjectStore>) => Promise<T>} work
 * @returns {Promise<T>} Once it is written.
 */
async function transact(mode, work) {
  const opening = indexedDB.open("cutline", 1);
  opening.onupgradeneeded = () => {
    for (const name of STORES) opening.result.createObjectStore(name);
  };
  const database = await result(opening);
  const transaction = database.transaction(STORES, mode);
  database.close(); // it waits for the transaction
  const written = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const working = work(Object.fromEntries(STORES.map((name) => [name, transaction.objectStore(name)])));
  working.catch(() => transaction.error || transaction.abort());
  const [outcome] = await Promise.all([working, written]);
  return outcome;
}

/** @returns {Promise<{isOn: boolean | undefined, kept: Review[]}>} `isOn` is undefined until the visitor chooses. */
export function overview() {
  return transact("readonly", async ({ reviews, choices }) => ({
    isOn: await result(choices.get("keep")),
    kept: await result(reviews.getAll()),
  }));
}

/** Switching off removes every review. @param {boolean} isOn */
export function choose(isOn) {
  return transact("readwrite", async ({ reviews, contents, choices }) => {
    choices.put(isOn, "keep");
    if (isOn) return;
    reviews.clear();
    contents.clear();
  });
}

/** @param {string} id @returns {Promise<{review?: Review, content?: Blob}>} */
export function read(id) {
  return transact("readonly", async ({ reviews, contents }) => ({
    review: await result(reviews.get(id)),
    content: await result(contents.get(id)),
  }));
}

/**
 * @param {Review} review @param {Blob} [content] Needed only where the files are not those of the copy.
 * @returns {Promise<"done" | "too_large" | "needs_content">}
 */
export function write(review, content) {
  return transact("readwrite", async ({ reviews, contents, choices }) => {
    /** @type {Review[]} */
    const kept = await result(reviews.getAll());
    if (!(await result(choices.get("keep"))) || !isNews(review, kept)) return "done";
    if (!fits(review, kept)) return "too_large";
    if (content) contents.put(content, review.id);
    else if (!kept.some((copy) => copy.id === review.id && copy.sha256 === review.sha256)) return "needs_content";
    reviews.put(review, review.id);
    return "done";
  });
}

/** @param {string[]} ids */
export function remove(ids) {
  return transact("readwrite", async ({ reviews, contents }) => {
    for (const id of ids) {
      reviews.delete(id);
      contents.delete(id);
    }
  });
}
