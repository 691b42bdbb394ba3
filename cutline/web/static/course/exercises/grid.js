// The unit square on which an exercise is drawn: plain SVG, so that it prints and its points take the keyboard.

import { html } from "../markup.js";
import { fraction, range } from "../numbers.js";

/** @typedef {import("../markup.js").Translate} Translate @typedef {import("../markup.js").Html} Html */

const LEFT = 58;
const TOP = 22;
const SIDE = 240;
const toX = (/** @type {number} */ x) => LEFT + SIDE * x;
const toY = (/** @type {number} */ y) => TOP + SIDE * (1 - y);

/** @typedef {{title: string, parts: number, write: (part: number) => string}} Scale */

/** @param {Scale} x @param {Scale} y @param {number[][]} path @param {Html[]} [buttons] @returns {Html} */
function grid(x, y, path, buttons) {
  const across = range(0, x.parts).map((part) => {
    const at = toX(part / x.parts);
    return html`<path d="M${at} ${toY(0)}V${TOP}"/><text x="${at}" y="${toY(0) + 22}" text-anchor="middle">${x.write(part)}</text>`;
  });
  const up = range(0, y.parts).map((part) => {
    const at = toY(part / y.parts);
    return html`<path d="M${LEFT} ${at}H${toX(1)}"/><text x="${LEFT - 10}" y="${at + 4}" text-anchor="end">${y.write(part)}</text>`;
  });
  const corners = path.map(([right, high]) => [toX(right), toY(high)]);
  return html`<svg class="cl-grid" viewBox="0 0 322 310" role="${buttons ? "group" : "img"}" aria-label="${x.title}, ${y.title}">
    <g aria-hidden="true">${across}${up}
      <text x="${toX(0.5)}" y="304" text-anchor="middle">${x.title}</text>
      <text transform="translate(13 ${toY(0.5)}) rotate(-90)" text-anchor="middle">${y.title}</text>
    </g>
    <polyline points="${corners.join(" ")}"/>
    ${corners.map(([cx, cy]) => html`<circle class="cl-drawn" cx="${cx}" cy="${cy}" r="5"/>`)}${buttons}
  </svg>`;
}

/**
 * @param {import("../curve.js").Curve} curve @param {number} done The steps that are drawn.
 * @param {Translate} t @param {boolean} [isLive] Whether its points can be clicked. @returns {Html}
 */
export function rocGrid(curve, done, t, isLive = false) {
  const { positives, negatives, tp: atTp, fp: atFp } = curve.points[done];
  const x = { title: t("axis.fpr"), parts: negatives, write: (/** @type {number} */ fp) => fraction(fp, negatives) };
  const y = { title: t("axis.tpr"), parts: positives, write: (/** @type {number} */ tp) => fraction(tp, positives) };
  const buttons = range(0, negatives).flatMap((fp) =>
    range(0, positives).map(
      (tp) => html`<circle role="button" tabindex="${fp === atFp && tp === atTp ? 0 : -1}" data-point="${fp},${tp}"
        data-focus="point ${fp},${tp}" aria-label="FPR ${x.write(fp)}, TPR ${y.write(tp)}"
        cx="${toX(fp / negatives)}" cy="${toY(tp / positives)}" r="20"/>`,
    ),
  );
  const path = curve.points.slice(0, done + 1).map((point) => [point.fpr, point.recall]);
  return grid(x, y, path, isLive ? buttons : undefined);
}

/** @param {number[]} ends The heights at P(+) = 0 and 1. NaN leaves an end out. @param {Translate} t @returns {Html} */
export function costGrid(ends, t) {
  const scale = (/** @type {string} */ key) => ({
    title: t(`metric.${key}.name`),
    parts: 10,
    write: (/** @type {number} */ part) => (part % 2 ? "" : String(part / 10)),
  });
  const path = ends.map((height, x) => [x, height]).filter(([, height]) => height >= 0 && height <= 1);
  return grid(scale("probability_cost"), scale("normalized_cost"), path);
}
