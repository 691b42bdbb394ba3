// The numbers in a chart as rows: one for each point, under the name of its series.
//
// A trace's `meta` may hold `series`, its name in full; `isAid`, for what only guides the eye; and `isOutline`, for
// a filled shape that is no confidence band.

/** @typedef {Record<string, any>} Trace */
/** @typedef {(string | number | undefined)[][]} Rows The header comes first. */
/** @typedef {{x?: number, y?: number, value?: number, low?: number, high?: number}} Point */

/** @type {Record<string, string>} */
const ENTITIES = { amp: "&", lt: "<", gt: ">" };

/** Undoes `literal`. @param {string} text As Plotly gets it. @returns {string} */
function unescaped(text) {
  return text.replace(/&(?:#(\d+)|(amp|lt|gt));/g, (_, code, name) => ENTITIES[name] ?? String.fromCodePoint(code));
}

/** What a place on an axis stands for: a name, or itself. @param {any} meta @param {number} [at] */
function label(meta, at) {
  return meta?.names ? meta.names[at] : at;
}

/** @param {Trace} trace @returns {Point[]} */
function cells({ x, y, z }) {
  const all = /** @type {number[][]} */ (z).flatMap((row, down) =>
    row.map((value, across) => ({ x: x?.[across] ?? across, y: y?.[down] ?? down, value })),
  );
  return all.filter(({ value }) => value !== null);
}

/** A band is drawn out along one edge and back along the other. @param {Trace} trace @returns {Point[]} */
function band({ x, y }) {
  return /** @type {number[]} */ (x).slice(0, x.length / 2).map((place, at) => {
    const edges = [y[at], y.at(-1 - at)];
    if (edges.includes(null)) return { x: place };
    return { x: place, low: Math.min(...edges), high: Math.max(...edges) };
  });
}

/** An error bar's end, without the digits that its rounded length cannot vouch for. @param {number} centre @param {number} reach */
function barEnd(centre, reach) {
  const magnitude = Math.floor(Math.log10(Math.max(Math.abs(centre), Math.abs(reach)) || 1));
  return Number((centre + reach).toFixed(Math.min(Math.max(5 - magnitude, 0), 100))) + 0;
}

/** @param {Trace} trace @returns {Point[]} */
function points(trace) {
  const { x, y } = trace;
  if (trace.z) return cells(trace);
  if (trace.fill === "toself" && !trace.meta?.isOutline) return band(trace);
  // A level or upright line marks one value, and its ends are only the plot's edges.
  if (trace.mode === "lines" && x.length === 2) {
    if (x[0] === x[1]) return [{ x: x[0] }];
    if (y[0] === y[1]) return [{ y: y[0] }];
  }
  const bars = trace.error_x ?? trace.error_y;
  const centres = trace.error_x ? x : y;
  return /** @type {number[]} */ (x).map((place, at) => {
    // A second axis has other units than the first, which heads the column.
    if (trace.yaxis === "y2") return { x: place, value: y[at] };
    if (!bars || bars.array[at] === null) return { x: place, y: y[at] };
    const low = barEnd(centres[at], -bars.arrayminus[at]);
    return { x: place, y: y[at], low, high: barEnd(centres[at], bars.array[at]) };
  });
}

/** @param {Trace[]} traces @param {Record<string, any>} layout @param {string} title @returns {string[]} */
function seriesNames(traces, layout, title) {
  let unnamed = 0;
  return traces.map((trace) => {
    const name = trace.meta?.series || trace.name;
    if (name) return name;
    if (trace.yaxis === "y2") return layout.yaxis2.title.text || title;
    // A matrix is drawn in two layers, and a heat map on axes of numbers is a density.
    if (trace.z) return trace.x ? `${title} (log10 count)` : title;
    unnamed += 1;
    return unnamed > 1 ? `${title} (${unnamed})` : title;
  });
}

/**
 * @param {import("./chart.js").Figure} figure
 * @param {string} title As Plotly would get it. It names the series that have no name in the legend.
 * @returns {Rows} Columns that hold nothing are left out.
 */
export function chartRows({ data, layout }, title) {
  const { xaxis, yaxis, meta } = layout;
  const traces = data.filter((trace) => trace.mode !== "text" && !trace.meta?.isAid);
  const names = seriesNames(traces, layout, title);
  const rows = traces.flatMap((trace, at) =>
    points(trace).map(({ x, y, value, low, high }) => [
      names[at],
      label(meta.xaxis, x),
      label(meta.yaxis, y),
      value,
      low,
      high,
    ]),
  );
  const heading = (/** @type {any} */ axis, /** @type {any} */ about) =>
    axis.title.text || (about?.names ? "name" : "value");
  const header = ["series", heading(xaxis, meta.xaxis), heading(yaxis, meta.yaxis), "value", "low", "high"];
  // A name stands before its value, and the value next to its interval.
  const order = meta.yaxis?.names ? [0, 2, 1, 3, 4, 5] : [0, 1, 2, 3, 4, 5];
  const used = order.filter((at) => rows.some((row) => (row[at] ?? null) !== null));
  return [header, ...rows].map((row) => used.map((at) => (typeof row[at] === "string" ? unescaped(row[at]) : row[at])));
}
