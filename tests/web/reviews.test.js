import assert from "node:assert/strict";
import test from "node:test";
import { fits, isNews, MOST_MEGABYTES, recent } from "../../cutline/web/static/app/reviews.js";

const review = (id, more) => ({ id, revision: 3, changed: 0, name: id, rows: 9, size: 1, canBeKept: true, ...more });

test("only a later revision replaces a copy", () => {
  const verdicts = [2, 3, 4].map((revision) => isNews(review("a", { revision }), [review("a")]));
  assert.deepEqual(verdicts, [false, false, true]);
  assert.ok(isNews(review("b", { revision: 0 }), [review("a")]));
});

test("the limit is on all reviews together, and a review's own copy makes way for it", () => {
  const half = MOST_MEGABYTES * 2 ** 19;
  const kept = [review("a", { size: half }), review("b", { size: half })];
  assert.ok(fits(review("b", { size: half }), kept));
  assert.ok(!fits(review("b", { size: half + 1 }), kept));
  assert.ok(!fits(review("c"), kept));
});

test("recent data lists each review once, the last changed first and the samples last", () => {
  const held = [review("sample", { canBeKept: false, changed: 9 }), review("both", { revision: 4, changed: 5 })];
  const kept = [review("both", { changed: 1 }), review("old", { changed: 2 })];
  assert.deepEqual(
    recent([...held, review("new", { changed: 3 })], kept).map(({ id, isKept }) => `${id} ${isKept}`),
    ["both true", "new false", "old true", "sample false"],
  );
});
