import assert from "node:assert/strict";
import test from "node:test";
import { simplified, TOLERANCE } from "../../cutline/web/static/charts/simplify.js";

const same = (value) => value;

/** The distance from a point to the nearest of 200 places along each segment. */
function distance([x, y], corners) {
  let least = Infinity;
  for (let index = 1; index < corners.length; index += 1) {
    const [[x0, y0], [x1, y1]] = corners.slice(index - 1, index + 1);
    for (let step = 0; step <= 200; step += 1) {
      least = Math.min(least, Math.hypot(x0 + ((x1 - x0) * step) / 200 - x, y0 + ((y1 - y0) * step) / 200 - y));
    }
  }
  return least;
}

test("a dense curve keeps few corners, and passes within the tolerance of every point", () => {
  const x = Array.from({ length: 1000 }, (_, index) => index / 10);
  const y = x.map((place, index) => 20 * Math.sin(place / 15) + (index === 600 ? 9 : 0));
  const corners = simplified(x, y, same, same);
  assert.ok(corners.length < 30);
  for (const [index, place] of x.entries()) assert.ok(distance([place, y[index]], corners) <= TOLERANCE);
});

test("steps and a line that turns back keep their corners, and what is not finite is left out", () => {
  const corners = simplified([0, 5, 9, 9, Number.NaN, 9], [0, 0, 0, 8, 1, 3], same, (value) => 2 * value);
  assert.deepEqual(corners.flat(), [0, 0, 9, 0, 9, 16, 9, 6]);
  assert.deepEqual(simplified([], [], same, same), []);
});
