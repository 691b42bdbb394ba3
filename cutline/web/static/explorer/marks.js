// The moving marks of the explorer's charts, and the point that a click on each one picks.

import { rate } from "../shared/format.js";
import { nearest } from "./model.js";

/** @typedef {import("../charts/live_chart.js").Mark} Mark */
/** @typedef {import("./model.js").Model} Model */
/** @typedef {{marks: Mark[], yRange?: number[]}} Scene */
/**
 * @typedef {object} View
 * @property {(model: Model, data: any) => Scene} draw
 * @property {(model: Model, x: number, y: number) => number} pick
 * @property {(model: Model, data: any) => import("../charts/chart_data.js").Rows} [rows] For the CSV of a chart whose
 * marks stand at places on the score axis, and not at scores.
 */

/** @param {number} x @param {number} y @param {any} data @returns {Mark} */
const ring = (x, y, data) => ({
  kind: "dots",
  x: [x],
  y: [y],
  symbol: "ring",
  size: 15,
  name: data.text.at_the_threshold,
});
/** @param {number} x @param {number} y @param {any} data @returns {Mark} */
const diamond = (x, y, data) => ({
  kind: "dots",
  x: [x],
  y: [y],
  symbol: "diamond",
  size: 9,
  color: data.colors.second,
  name: data.text.cheapest,
});
/** @param {number[]} x @param {number[]} y @param {Partial<Mark>} [style] @returns {Mark} */
const guide = (x, y, style) => ({ kind: "line", x, y, size: 1.3, dash: "dot", opacity: 0.55, isAid: true, ...style });
/** @param {number} x @param {number} y @param {string} text @param {number[]} anchor @returns {Mark} */
const label = (x, y, text, anchor) => ({ kind: "text", x: [x], y: [y], text, anchor, clears: true });

/** @param {number[]} x @param {number[]} y @param {string} color @param {number} opacity @returns {Mark} */
const area = (x, y, color, opacity) => ({ kind: "area", x, y, color, opacity, isAid: true });
/** @param {number[]} x @param {number[]} y @param {any} data @returns {Mark} */
const curve = (x, y, data) => ({ kind: "line", x, y, color: data.colors.accent, size: 2.2 });

/** Right of the axis, nothing is flagged. @param {Model} model @param {number} x @returns {number} */
function pickByScore({ points }, x) {
  return x > 1 ? 0 : nearest(points.x.length, (index) => Math.abs(points.x[index] - x));
}

/** The bars between two places on the axis, as one outline. @param {number[]} heights @param {number} from @param {number} to */
function bars(heights, from, to) {
  const clamp = (/** @type {number} */ x) => Math.min(Math.max(x, from), to);
  const x = [from];
  const y = [0];
  for (const [bin, height] of heights.entries()) {
    x.push(clamp(bin / heights.length), clamp((bin + 1) / heights.length));
    y.push(height, height);
  }
  return { x: [...x, to], y: [...y, 0] };
}

/** Shades the thresholds that break the limits. @param {Model} model @param {any} data @param {number[]} span @returns {Mark[]} */
function shading({ points: { x, allowed }, state }, { text }, [low, high]) {
  if (state.low) return [];
  /** @type {Mark[]} */
  const marks = [];
  let from = allowed.indexOf(0);
  while (from >= 0) {
    const to = allowed.indexOf(1, from);
    const right = from === 0 ? 1 : x[from];
    const left = to < 0 ? 0 : x[to];
    marks.push(area([left, right, right, left], [low, low, high, high], "ink", 0.13));
    if (right - left > 0.3) {
      marks.push({ ...label((left + right) / 2, high, text.outside_limits, [0, -1]), opacity: 0.8 });
    }
    from = to < 0 ? -1 : allowed.indexOf(0, to);
  }
  return marks;
}

// The histogram's half height, and the width that a label needs in it.
const TOP = 1.3;
const LABEL_ROOM = 0.16;

/** Positives point up and negatives down. @type {View} */
const histogram = {
  draw(model, data) {
    const { colors, text } = data;
    const { up, down } = data.histogram;
    const high = model.state.x;
    const low = model.state.low?.x ?? high;
    const cells = { fn: bars(up, 0, low), tp: bars(up, high, 1), tn: bars(down, 0, low), fp: bars(down, high, 1) };
    const marks = Object.entries(cells).map(([cell, { x, y }]) => area(x, y, colors[cell], 0.9));
    if (low < high) {
      for (const { x, y } of [bars(up, low, high), bars(down, low, high)]) marks.push(area(x, y, colors.second, 0.75));
    }
    if (high - low > LABEL_ROOM) marks.push(label((low + high) / 2, TOP, text.reviewed, [0, -1]));
    marks.push(
      { kind: "line", x: [low, low], y: [-TOP, TOP], size: 2 },
      ...shading(model, data, [-TOP, TOP]).filter(({ kind }) => kind === "area"),
      guide([0, 1], [0, 0], { dash: undefined, size: 1 }),
      { kind: "line", x: [high, high], y: [-TOP, TOP], size: 2 },
    );
    if (low > LABEL_ROOM) {
      marks.push(label(low, TOP, `← ${text.missed}`, [-1, -1]), label(low, -TOP, `← ${text.cleared}`, [-1, 1]));
    }
    if (high < 1 - LABEL_ROOM) {
      marks.push(label(high, TOP, `${text.caught} →`, [1, -1]), label(high, -TOP, `${text.alarms} →`, [1, 1]));
    }
    return { marks };
  },
  pick: pickByScore,
  rows({ points: { shown, tp, fp, positives, negatives } }, { names, text }) {
    const shares = shown.map((threshold, index) => [threshold, tp[index] / positives, fp[index] / negatives]);
    return [[names.threshold, text.positives_flagged, text.negatives_flagged], ...shares];
  },
};

/** @param {Model} model @param {number[]} indices @returns {Record<string, number>[]} */
const ratesAt = (model, indices) => indices.map((index) => model.rates(index));

/** @type {View} */
const roc = {
  draw(model, data) {
    /** @type {Mark[]} */
    const marks = [];
    if (model.isPlain) {
      const { fpr, recall } = model.rates(model.state.index);
      // Along this line the cost stays the same: it runs P(+) across for each 1 - P(+) up.
      const run = 3 * model.probabilityCost;
      const rise = 3 - run;
      /** @type {Partial<Mark>} */
      const style = { color: data.colors.second, dash: "dash", opacity: 1 };
      marks.push(
        guide([fpr - run, fpr + run], [recall - rise, recall + rise], style),
        guide([0.9, 1], [0.13, 0.13], style),
        label(0.9, 0.13, data.text.iso_cost, [-1, 0]),
      );
    }
    if (data.hasScores && model.best.length) {
      for (const { fpr, recall } of ratesAt(model, model.best)) marks.push(diamond(fpr, recall, data));
      marks.push({ ...diamond(0.95, 0.04, data), isAid: true }, label(0.9, 0.04, data.text.cheapest, [-1, 0]));
    }
    for (const { fpr, recall } of ratesAt(model, model.ends)) marks.push(ring(fpr, recall, data));
    return { marks };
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
    const x = [];
    const y = [];
    for (let index = 1; index < tp.length; index += 1) {
      if (!tp[index]) continue;
      const precision = precisionAt(model, index);
      x.push(tp[index - 1] / positives, tp[index] / positives);
      y.push(precision, precision);
    }
    return {
      marks: [
        guide([0, 1], [model.prevalence, model.prevalence]),
        curve(x, y, data),
        ...ratesAt(model, model.best).map(({ recall, precision }) => diamond(recall, precision, data)),
        ...ratesAt(model, model.ends).map(({ recall, precision }) => ring(recall, precision, data)),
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
    const cost = model.cost(...model.ends);
    const leastCost = model.cost(model.best[0], model.best[1]);
    // A threshold's cost holds down to just above the next score.
    const x = [];
    const steps = [];
    for (let index = 0; index < costs.length; index += 1) {
      x.push(points.x[index], points.x[index + 1] ?? 0);
      steps.push(costs[index], costs[index]);
    }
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
        ...model.best.map((index) => diamond(points.x[index], leastCost, data)),
        ...places.map((x) => ring(x, cost, data)),
      ],
    };
  },
  pick: pickByScore,
  rows(model, { names, figures }) {
    const costs = model.points.shown.map((threshold, index) => [threshold, model.cost(index)]);
    return [[names.threshold, figures.costByThreshold.layout.yaxis.title.text], ...costs];
  },
};

/** @type {View} */
const costCurve = {
  draw(model, data) {
    const { fpr, recall } = model.rates(model.state.index);
    const weight = model.probabilityCost;
    const height = fpr * (1 - weight) + (1 - recall) * weight;
    const top = height > 0.5 ? 1.02 : 0.56;
    const { x, y } = data.envelope;
    const envelope = data.hasScores ? [area(x, y, data.colors.accent, 0.16), curve(x, y, data)] : [];
    // The label keeps clear of the diagonals.
    const isLabelRight = weight < 0.28 || (weight > 0.5 && weight < 0.72);
    return {
      yRange: [0, top],
      marks: [
        guide([0, 1], [0, 1]),
        guide([0, 1], [1, 0]),
        ...envelope,
        { kind: "line", x: [0, 1], y: [fpr, 1 - recall], size: 1.5, name: data.text.at_the_threshold },
        guide([weight, weight], [0, top], { color: data.colors.second, dash: "dash", opacity: 1 }),
        label(weight, top, `P(+) = ${rate(weight)}`, [isLabelRight ? 1 : -1, -1]),
        label(0.36, 0.36, data.text.flag_nothing, [-1, 1]),
        label(0.64, 0.36, data.text.flag_all, [1, 1]),
        ring(weight, height, data),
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
    const lines = [{ y: tp.map((hits) => hits / positives), color: data.colors.accent, name: data.text.of_cases }];
    if (amounts.fn) {
      const y = tp.map((_, index) => model.amountCaught(index));
      lines.push({ y, color: data.colors.second, name: data.text.of_amount });
    }
    const marks = [guide([0, 1], [0, 1])];
    for (const { y, color, name } of lines) marks.push({ ...curve(x, y, data), color, name });
    if (lines.length > 1) {
      for (const [row, { color, name }] of lines.entries()) {
        const height = 0.06 + 0.1 * row;
        marks.push(
          { ...curve([0.9, 1], [height, height], data), color, isAid: true },
          label(0.9, height, name, [-1, 0]),
        );
      }
    }
    for (const { y } of lines) marks.push(...model.ends.map((index) => ring(x[index], y[index], data)));
    return { marks };
  },
  pick: (model, x) => nearest(model.points.tp.length, (index) => Math.abs(model.flagged(index) - x)),
};

/** @type {Record<string, View>} */
export const VIEWS = { histogram, roc, precisionRecall, costByThreshold, costCurve, caught };
