// The moving marks of the explorer's charts, and the point that a click on each one picks.

import { rate } from "../shared/format.js";
import { nearest } from "./model.js";

/** @typedef {import("../charts/live_chart.js").Mark} Mark */
/** @typedef {import("./model.js").Model} Model */
/** @typedef {{marks: Mark[], yRange?: number[]}} Scene */
/** @typedef {{draw: (model: Model, data: any) => Scene, pick: (model: Model, x: number, y: number) => number}} View */

/** @param {number} x @param {number} y @returns {Mark} */
const ring = (x, y) => ({ kind: "dots", x: [x], y: [y], symbol: "ring", size: 15 });
/** @param {number} x @param {number} y @param {any} data @returns {Mark} */
const diamond = (x, y, data) => ({
  kind: "dots",
  x: [x],
  y: [y],
  symbol: "diamond",
  size: 9,
  color: data.colors.second,
});
/** @param {number[]} x @param {number[]} y @param {Partial<Mark>} [style] @returns {Mark} */
const guide = (x, y, style) => ({ kind: "line", x, y, size: 1.3, dash: "dot", opacity: 0.55, ...style });
/** @param {number} x @param {number} y @param {string} text @param {number[]} anchor @returns {Mark} */
const label = (x, y, text, anchor) => ({ kind: "text", x: [x], y: [y], text, anchor, clears: true });

/** @param {number[]} x @param {number[]} y @param {string} color @param {number} opacity @returns {Mark} */
const area = (x, y, color, opacity) => ({ kind: "area", x, y, color, opacity });
/** @param {number[]} x @param {number[]} y @param {any} data @returns {Mark} */
const curve = (x, y, data) => ({ kind: "line", x, y, color: data.colors.accent, size: 2.2 });

/** @param {Model} model @param {number} x @returns {number} */
const pickByScore = ({ points }, x) => (x > 1 ? 0 : nearest(points.x.length, (index) => Math.abs(points.x[index] - x)));

/** The bars between two places on the axis, as one outline. @param {number[]} heights @param {number} from @param {number} to */
function bars(heights, from, to) {
  const clamp = (/** @type {number} */ x) => Math.min(Math.max(x, from), to);
  const x = heights.flatMap((_, bin) => [clamp(bin / heights.length), clamp((bin + 1) / heights.length)]);
  return { x: [from, ...x, to], y: [0, ...heights.flatMap((height) => [height, height]), 0] };
}

/** Shades the thresholds that break the limits. @param {Model} model @param {any} data @param {number[]} span @returns {Mark[]} */
function shading({ points: { x, allowed }, state }, { text }, [low, high]) {
  if (state.low) return [];
  /** @type {Mark[]} */
  const marks = [];
  for (let from = allowed.indexOf(0); from >= 0; ) {
    const to = allowed.indexOf(1, from);
    const [right, left] = [from ? x[from] : 1, to < 0 ? 0 : x[to]];
    marks.push(area([left, right, right, left], [low, low, high, high], "ink", 0.13));
    if (right - left > 0.3)
      marks.push({ ...label((left + right) / 2, high, text.outside_limits, [0, -1]), opacity: 0.8 });
    from = to < 0 ? -1 : allowed.indexOf(0, to);
  }
  return marks;
}

/** @type {View} */
const histogram = {
  draw(model, data) {
    const [{ x }, { up, down }, { colors, text }] = [model.state, data.histogram, data];
    const from = model.state.low?.x ?? x;
    const parts = { fn: bars(up, 0, from), tp: bars(up, x, 1), tn: bars(down, 0, from), fp: bars(down, x, 1) };
    const reviewed = from < x ? [bars(up, from, x), bars(down, from, x)] : [];
    return {
      marks: [
        ...Object.entries(parts).map(([cell, { x, y }]) => area(x, y, colors[cell], 0.9)),
        ...reviewed.map(({ x, y }) => area(x, y, colors.second, 0.75)),
        ...(x - from > 0.16 ? [label((from + x) / 2, 1.3, text.reviewed, [0, -1])] : []),
        { kind: "line", x: [from, from], y: [-1.3, 1.3], size: 2 },
        ...shading(model, data, [-1.3, 1.3]).filter(({ kind }) => kind === "area"),
        guide([0, 1], [0, 0], { dash: undefined, size: 1 }),
        { kind: "line", x: [x, x], y: [-1.3, 1.3], size: 2 },
        ...(from > 0.16
          ? [label(from, 1.3, `← ${text.missed}`, [-1, -1]), label(from, -1.3, `← ${text.cleared}`, [-1, 1])]
          : []),
        ...(x < 0.84 ? [label(x, 1.3, `${text.caught} →`, [1, -1]), label(x, -1.3, `${text.alarms} →`, [1, 1])] : []),
      ],
    };
  },
  pick: pickByScore,
};

/** @type {View} */
const roc = {
  draw(model, data) {
    const { fpr, recall } = model.rates(model.state.index);
    const weight = model.probabilityCost;
    // Along this line the cost stays the same: it runs P(+) across for each 1 - P(+) up.
    const isoCost = guide(
      [fpr - 3 * weight, fpr + 3 * weight],
      [recall - 3 * (1 - weight), recall + 3 * (1 - weight)],
      {
        color: data.colors.second,
        dash: "dash",
        opacity: 1,
      },
    );
    const bests = model.best.map((index) => model.rates(index));
    const key = [{ ...isoCost, x: [0.9, 1], y: [0.13, 0.13] }, label(0.9, 0.13, data.text.iso_cost, [-1, 0])];
    const cheapest = [
      ...bests.map((best) => diamond(best.fpr, best.recall, data)),
      diamond(0.95, 0.04, data),
      label(0.9, 0.04, data.text.cheapest, [-1, 0]),
    ];
    return {
      marks: [
        ...(model.isPlain ? [isoCost, ...key] : []),
        ...(data.hasScores && bests.length ? cheapest : []),
        ...model.ends.map((index) => model.rates(index)).map((own) => ring(own.fpr, own.recall)),
      ],
    };
  },
  pick({ points: { tp, fp, positives, negatives } }, x, y) {
    return nearest(tp.length, (index) => (fp[index] / negatives - x) ** 2 + (tp[index] / positives - y) ** 2);
  },
};

/** @param {Model} model @param {number} index @returns {number} */
function precisionAt({ points, positiveWeight, negativeWeight }, index) {
  const hits = points.tp[index] * positiveWeight;
  return hits / (hits + points.fp[index] * negativeWeight);
}

/** @type {View} */
const precisionRecall = {
  draw(model, data) {
    const { tp, positives } = model.points;
    /** @type {number[][]} */
    const [x, y] = [[], []];
    for (let index = 1; index < tp.length; index += 1) {
      if (!tp[index]) continue;
      const precision = precisionAt(model, index);
      x.push(tp[index - 1] / positives, tp[index] / positives);
      y.push(precision, precision);
    }
    const [now, bests] = [model.ends, model.best].map((ends) => ends.map((index) => model.rates(index)));
    return {
      marks: [
        guide([0, 1], [model.prevalence, model.prevalence]),
        curve(x, y, data),
        ...bests.map((best) => diamond(best.recall, best.precision, data)),
        ...now.map((own) => ring(own.recall, own.precision)),
      ],
    };
  },
  pick(model, x, y) {
    const { tp, positives } = model.points;
    return nearest(tp.length, (index) => (tp[index] / positives - x) ** 2 + (precisionAt(model, index) - y) ** 2);
  },
};

/** @type {View} */
const costByThreshold = {
  draw(model, data) {
    const { points, state } = model;
    const costs = points.x.map((_, index) => model.cost(index));
    const [cost, best] = [model.cost(...model.ends), model.cost(model.best[0], model.best[1])];
    // A threshold's cost holds down to just above the next score.
    const x = points.x.flatMap((own, index) => [own, points.x[index + 1] ?? 0]);
    const steps = costs.flatMap((cost) => [cost, cost]);
    const low = Math.min(0, cost, ...costs);
    // The curve is that of one threshold. A band stands beside it, at its own cost.
    const places = [state.x, state.low?.x ?? state.x];
    // One extreme often costs many times the other; it is cut off so that the dip stays readable.
    const reach = Math.max(2 * (Math.min(costs[0], costs.at(-1)) - low), 1.25 * (cost - low));
    const highest = 1.08 * (Math.max(cost, ...costs) - low);
    const high = low + (Math.min(reach || highest, highest) || 1);
    return {
      yRange: [low, high],
      marks: [
        ...shading(model, data, [low, high]),
        guide([0, 1], [costs[0], costs[0]]),
        label(1, costs[0], data.text.flag_nothing, [-1, costs[0] - low > 0.85 * (high - low) ? -1 : 1]),
        curve(x, steps, data),
        ...places.map((x) => guide([x, x], [low, high], { dash: undefined, size: 1, opacity: 0.35 })),
        guide(places, [cost, cost], { dash: undefined, size: 3, opacity: 1, color: data.colors.second }),
        ...model.best.map((index) => diamond(points.x[index], best, data)),
        ...places.map((x) => ring(x, cost)),
      ],
    };
  },
  pick: pickByScore,
};

/** @type {View} */
const costCurve = {
  draw(model, data) {
    const { fpr, recall } = model.rates(model.state.index);
    const weight = model.probabilityCost;
    const height = fpr * (1 - weight) + (1 - recall) * weight;
    const top = height > 0.5 ? 1.02 : 0.56;
    const { x, y } = data.envelope;
    const envelope = [area(x, y, data.colors.accent, 0.16), curve(x, y, data)];
    return {
      yRange: [0, top],
      marks: [
        guide([0, 1], [0, 1]),
        guide([0, 1], [1, 0]),
        ...(data.hasScores ? envelope : []),
        { kind: "line", x: [0, 1], y: [fpr, 1 - recall], size: 1.5 },
        guide([weight, weight], [0, top], { color: data.colors.second, dash: "dash", opacity: 1 }),
        label(weight, top, `P(+) = ${rate(weight)}`, [weight < 0.28 || (weight > 0.5 && weight < 0.72) ? 1 : -1, -1]),
        label(0.36, 0.36, data.text.flag_nothing, [-1, 1]),
        label(0.64, 0.36, data.text.flag_all, [1, 1]),
        ring(weight, height),
      ],
    };
  },
  pick: (model, x) => model.cheapestAt(Math.min(Math.max(x, 0), 1))[0] ?? model.state.index,
};

/** @type {View} */
const caught = {
  draw(model, data) {
    const { tp, positives, amounts } = model.points;
    const x = tp.map((_, index) => model.flagged(index));
    const shares = [
      tp.map((each) => each / positives),
      ...(amounts.fn ? [x.map((_, at) => model.amountCaught(at))] : []),
    ];
    const colors = [data.colors.accent, data.colors.second];
    const names = amounts.fn ? [data.text.of_cases, data.text.of_amount] : [];
    return {
      marks: [
        guide([0, 1], [0, 1]),
        ...shares.map((y, at) => ({ ...curve(x, y, data), color: colors[at] })),
        ...names.flatMap((name, at) => [
          { ...curve([0.9, 1], Array(2).fill(0.06 + 0.1 * at), data), color: colors[at] },
          label(0.9, 0.06 + 0.1 * at, name, [-1, 0]),
        ]),
        ...shares.flatMap((y) => model.ends.map((index) => ring(x[index], y[index]))),
      ],
    };
  },
  pick: (model, x) => nearest(model.points.tp.length, (index) => Math.abs(model.flagged(index) - x)),
};

/** @type {Record<string, View>} */
export const VIEWS = { histogram, roc, precisionRecall, costByThreshold, costCurve, caught };
