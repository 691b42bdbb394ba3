// The numbers in a chart as CSV: one line for each point, under the name of its series.

/** @param {string} text As Plotly gets it, with entities. @returns {string} */
const unescaped = (text) => new DOMParser().parseFromString(text, "text/html").documentElement.textContent;

/** A spreadsheet would run text that starts like a formula. @param {unknown} value @returns {string} */
function field(value) {
  if (typeof value !== "string") return Number.isFinite(value) ? String(value) : "";
  const text = unescaped(value);
  const isFormula = /^\s*[=+\-@＝＋－＠]/.test(text) && Number.isNaN(Number(text));
  return `"${isFormula ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

/** What a place on an axis stands for: a name, a score, or itself. @param {any} meta @param {number} at */
function label(meta, at) {
  if (!meta) return at;
  if (meta.names) return meta.names[at] ?? at;
  const [low, high] = meta.ends;
  return Number((meta.isLog ? low * (high / low) ** at : low + (high - low) * at).toPrecision(6));
}

/** @param {Record<string, any>} trace @returns {number[][]} Each point's x and y, then its value or its interval. */
function points(trace) {
  if (trace.z) {
    const cells = /** @type {number[][]} */ (trace.z).flatMap((row, down) =>
      row.map((value, across) => [trace.x?.[across] ?? across, trace.y?.[down] ?? down, value]),
    );
    return cells.filter(([, , value]) => value !== null);
  }
  const [bars, centres] = trace.error_x ? [trace.error_x, trace.x] : [trace.error_y, trace.y];
  return /** @type {number[]} */ (trace.x).map((x, at) => {
    const hasBar = bars && bars.array[at] !== null;
    const ends = hasBar ? [centres[at] - bars.arrayminus[at], centres[at] + bars.array[at]] : [];
    return [x, trace.y[at], null, ...ends.map((end) => Number(end.toPrecision(6)))];
  });
}

/** @param {import("./chart.js").Figure} figure @returns {string} */
export function asCsv({ data, layout: { xaxis, yaxis, meta } }) {
  const lines = data
    .filter((trace) => trace.mode !== "text")
    .flatMap((trace, index) =>
      points(trace).map(([x, y, value, low, high]) => [
        trace.name || index + 1,
        label(meta.xaxis, x),
        label(meta.yaxis, y),
        value,
        low,
        high,
      ]),
    );
  const header = ["series", xaxis.title.text || "x", yaxis.title.text || "y", "value", "low", "high"];
  const used = header.map((_, at) => at).filter((at) => lines.some((line) => (line[at] ?? null) !== null));
  return `\ufeff${[header, ...lines].map((line) => used.map((at) => field(line[at])).join()).join("\r\n")}\r\n`;
}
