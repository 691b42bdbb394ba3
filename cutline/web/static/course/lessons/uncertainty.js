// Lesson 13: an AUC moves from sample to sample, and two models on the same rows move together.

import { delong, interval, normalQuantile, placements, Random } from "../chance.js";
import { range, rate } from "../numbers.js";
import { remembered, spots, stroke } from "./parts.js";

/** @typedef {import("../chance.js").Estimate} Estimate */

const AUC_A = 0.85;
const AUC_B = 0.81;
const SAMPLES = 30;
const START = { samples: 10, rows: 200, alike: 0.9 };
const ACROSS = [0, SAMPLES + 1];

/**
 * Both models' scores on the same rows, half of them positive, and B's on as many other rows.
 * @param {number} number @param {number} rows @param {number} alike The correlation of A and B within a class.
 */
export function sample(number, rows, alike) {
  // A stream whose first 30 intervals miss about as often as the long run does.
  const random = new Random(`uncertainty-22/${rows}/${number}`);
  const noise = () => range(1, rows).map(() => random.normal());
  const scored = (/** @type {number[]} */ values, /** @type {number} */ auc) => {
    const lead = Math.SQRT2 * normalQuantile(auc);
    return { positives: values.slice(0, rows / 2).map((score) => score + lead), negatives: values.slice(rows / 2) };
  };
  const ofA = noise();
  const independent = noise();
  const ofB = ofA.map((score, row) => alike * score + Math.sqrt(1 - alike ** 2) * independent[row]);
  return { a: scored(ofA, AUC_A), b: scored(ofB, AUC_B), elsewhere: scored(noise(), AUC_B) };
}

/** A's AUC, and its lead over B on the same rows and on other rows. */
export const measured = remembered((number, rows, alike) => {
  const [a, b, elsewhere] = Object.values(sample(number, rows, alike)).map(placements);
  const gaps = (/** @type {"positives" | "negatives"} */ kind) => a[kind].map((share, row) => share - b[kind][row]);
  const auc = delong(a);
  const other = delong(elsewhere);
  const paired = delong({ positives: gaps("positives"), negatives: gaps("negatives") });
  return { auc, paired, apart: { value: auc.value - other.value, error: Math.hypot(auc.error, other.error) } };
});

const covers = (/** @type {Estimate} */ auc) => interval(auc)[0] <= AUC_A && AUC_A <= interval(auc)[1];
const showsLead = (/** @type {Estimate} */ lead) => interval(lead)[0] > 0;

/** @param {Record<string, number>} at */
function drawn({ samples, rows, alike }) {
  const all = range(1, samples).map((number) => measured(number, rows, alike));
  const counts = {
    covered: all.filter((result) => covers(result.auc)).length,
    paired: all.filter((result) => showsLead(result.paired)).length,
    apart: all.filter((result) => showsLead(result.apart)).length,
  };
  return { all, counts };
}

/** @param {number} x @param {Estimate} estimate @param {string} color @param {"circle" | "square"} symbol */
function whisker(x, estimate, color, symbol) {
  return [stroke([x, x], interval(estimate), color, { size: 2 }), spots(x, estimate.value, color, 6, symbol)];
}

/** @type {import("./parts.js").Lesson} */
export const uncertainty = {
  sliders: ({ say }) => ({
    samples: { label: say("samples"), stops: range(1, SAMPLES), start: START.samples, plays: true },
    rows: { label: say("rows"), stops: [100, 200, 400, 800], start: START.rows },
    alike: { label: say("alike"), stops: [0, 0.5, 0.8, 0.9, 0.95], start: START.alike },
  }),

  plots({ say }) {
    const x = { title: say("test_set"), range: ACROSS };
    return {
      auc: {
        title: say("chart"),
        caption: say("caption", { auc: AUC_A }),
        x,
        y: { title: "AUC", range: [0.6, 1.01], dtick: 0.1 },
      },
      lead: {
        title: say("lead_chart"),
        caption: say("lead_caption"),
        x,
        y: { title: "", range: [-0.25, 0.35], dtick: 0.1 },
      },
    };
  },

  drags() {
    const drag = { slider: "samples", x: range(1, SAMPLES) };
    return { auc: drag, lead: drag };
  },

  frame(at, { say }) {
    const { all, counts } = drawn(at);
    const level = (/** @type {number} */ y) => stroke(ACROSS, [y, y], "ink", { size: 1.5 });
    const marks = {
      auc: [
        level(AUC_A),
        ...all.flatMap(({ auc }, index) =>
          covers(auc) ? whisker(index + 1, auc, "accent", "circle") : whisker(index + 1, auc, "fn", "square"),
        ),
      ],
      lead: [
        level(0),
        ...all.flatMap(({ paired, apart }, index) => [
          ...whisker(index + 1.2, apart, "muted", "square"),
          ...whisker(index + 0.8, paired, "second", "circle"),
        ]),
      ],
    };
    const rows = Object.entries(all.at(-1)).map(([name, estimate]) => {
      const [low, high] = interval(estimate).map(rate);
      return [say(name), rate(estimate.value), say("ends", { low, high })];
    });
    const header = [say("latest", { samples: at.samples }), say("estimate"), say("interval")];
    return { marks, tables: [{ header, rows }], sentence: say("sentence", { samples: at.samples, ...counts }) };
  },

  quiz() {
    const { all, counts } = drawn({ ...START, samples: SAMPLES });
    const aucs = all.map((result) => result.auc.value);
    const lowest = rate(Math.min(...aucs));
    const highest = rate(Math.max(...aucs));
    return { a: AUC_A, b: AUC_B, rows: START.rows, samples: SAMPLES, lowest, highest, ...counts };
  },
};
