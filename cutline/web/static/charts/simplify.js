// Thousands of a curve's points fall on a few hundred pixels, and each costs time to stroke.

/** How far the drawn line may lie from any point, in pixels. */
export const TOLERANCE = 0.6;

/**
 * The corners, in pixels, of a line that passes within the tolerance of every point (Douglas and Peucker, 1973).
 * Points that are not finite are left out, as a canvas would leave them out.
 * @param {ArrayLike<number>} xs @param {ArrayLike<number>} ys
 * @param {(x: number) => number} toX @param {(y: number) => number} toY @returns {number[][]}
 */
export function simplified(xs, ys, toX, toY) {
  const { x, y } = spacedOut(xs, ys, toX, toY);
  if (!x.length) return [];
  const corners = [[x[0], y[0]]];
  const ends = [x.length - 1];
  let start = 0;
  while (ends.length) {
    const end = ends.at(-1);
    const stray = farthestStray(x, y, start, end);
    if (stray === undefined) {
      corners.push([x[end], y[end]]);
      start = ends.pop();
    } else ends.push(stray);
  }
  return corners;
}

/**
 * The points in pixels, without those within half the tolerance of the last one kept.
 * @param {ArrayLike<number>} xs @param {ArrayLike<number>} ys
 * @param {(x: number) => number} toX @param {(y: number) => number} toY @returns {{x: number[], y: number[]}}
 */
function spacedOut(xs, ys, toX, toY) {
  const x = [];
  const y = [];
  for (let index = 0; index < xs.length; index += 1) {
    const across = toX(xs[index]);
    const down = toY(ys[index]);
    if (!Number.isFinite(across + down)) continue;
    const last = x.length - 1;
    if (last >= 0 && (across - x[last]) ** 2 + (down - y[last]) ** 2 < (TOLERANCE / 2) ** 2) continue;
    x.push(across);
    y.push(down);
  }
  return { x, y };
}

/**
 * The point between two others that lies farthest from their chord, if it is more than half the tolerance away.
 * @param {number[]} x @param {number[]} y @param {number} start @param {number} end @returns {number | undefined}
 */
function farthestStray(x, y, start, end) {
  const run = x[end] - x[start];
  const rise = y[end] - y[start];
  const squaredLength = run ** 2 + rise ** 2 || 1;
  let farthest;
  let most = (TOLERANCE / 2) ** 2;
  for (let index = start + 1; index < end; index += 1) {
    const across = x[index] - x[start];
    const down = y[index] - y[start];
    const along = Math.min(Math.max((across * run + down * rise) / squaredLength, 0), 1);
    const squaredDistance = (across - along * run) ** 2 + (down - along * rise) ** 2;
    if (squaredDistance > most) {
      most = squaredDistance;
      farthest = index;
    }
  }
  return farthest;
}
