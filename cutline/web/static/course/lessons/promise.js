// Lesson 10: a threshold that just meets its goal on a sample falls short on new cases, and a promise does not.

import { chanceOfFallingShort, logit, positivesNeeded, Random, sigmoid } from "../chance.js";
import { percent, range, rate, tidy } from "../numbers.js";
import { label, remembered, ring, spots, stroke } from "./parts.js";

const GOAL = 0.9;
const SAMPLES = 100;
const LOWEST_SHOWN = 0.65;
const START = { samples: 20, positives: 100, confidence: 0.95 };
// The logit of a score is logistic in each class, so the rates on all new cases are known exactly.
const POSITIVE_CENTRE = 1.3;
const NEGATIVE_CENTRE = -1.3;
const SPREAD = 0.6;
const LOOKS = /** @type {const} */ ([
  { color: "second", symbol: "square" },
  { color: "accent", symbol: "circle" },
]);

/** The share of a class that a threshold flags on new cases. @param {number} centre @param {number} threshold */
function flagged(centre, threshold) {
  return sigmoid((centre - logit(threshold)) / SPREAD);
}

/** The scores of one sample's positives, lowest first. */
export const sample = remembered((number, positives) => {
  // A stream whose first 100 samples fall short about as often as the long run does.
  const random = new Random(`promise-5/${positives}/${number}`);
  return range(1, positives)
    .map(() => sigmoid(POSITIVE_CENTRE + SPREAD * logit(random.share())))
    .sort((a, b) => a - b);
});

/** The plain choice, then the promise if the sample is large enough for one. @param {Record<string, number>} at */
export function choices({ samples, positives, confidence }) {
  const plain = Math.floor(tidy(positives * (1 - GOAL)));
  const promised = range(0, plain).findLast(
    (misses) => chanceOfFallingShort(misses, positives, GOAL) <= 1 - confidence,
  );
  return (promised === undefined ? [plain] : [plain, promised]).map((misses) => {
    const thresholds = range(1, samples).map((number) => sample(number, positives)[misses]);
    const recalls = thresholds.map((threshold) => flagged(POSITIVE_CENTRE, threshold));
    const short = recalls.filter((recall) => recall < GOAL).length;
    return {
      misses,
      threshold: thresholds.at(-1),
      recalls,
      short,
      chance: chanceOfFallingShort(misses, positives, GOAL),
    };
  });
}

/** @type {import("./parts.js").Lesson} */
export const promise = {
  sliders: ({ say }) => ({
    samples: { label: say("samples"), stops: range(1, SAMPLES), start: START.samples, plays: true },
    positives: { label: say("positives"), stops: [25, 50, 100, 200, 500], start: START.positives },
    confidence: { label: say("confidence"), stops: [0.8, 0.9, 0.95, 0.99], start: START.confidence, write: percent },
  }),

  plots({ t, say }) {
    const recall = { range: [LOWEST_SHOWN, 1.01], dtick: 0.1 };
    return {
      latest: {
        title: say("latest_chart"),
        caption: say("latest_caption"),
        x: { title: t("metric.threshold.name"), range: [0, 0.75], dtick: 0.25 },
        y: { title: t("metric.recall.name"), ...recall },
        square: true,
      },
      all: {
        title: say("chart"),
        caption: say("caption"),
        x: { title: say("sample"), range: [-1, SAMPLES + 2] },
        y: { title: say("new_recall"), ...recall },
      },
    };
  },

  drags: () => ({ all: { slider: "samples", x: range(1, SAMPLES) } }),

  frame(at, { t, say }) {
    const { samples, positives, confidence } = at;
    const made = choices(at);
    const scores = sample(samples, positives);
    const cuts = range(0.01, 0.75, 0.01);
    const goal = stroke([-1, SAMPLES + 2], [GOAL, GOAL], "ink", { size: 1.5 });
    const inSample = scores.flatMap((_, below) => [1 - below / positives, 1 - (below + 1) / positives]);
    const latest = [
      goal,
      stroke(
        cuts,
        cuts.map((cut) => flagged(POSITIVE_CENTRE, cut)),
        "ink",
        { size: 2, dash: "dash" },
      ),
      stroke([0, ...scores.flatMap((score) => [score, score])], [1, ...inSample], "muted"),
    ];
    const all = [goal, label(SAMPLES + 2, LOWEST_SHOWN, say("below_goal", { goal: GOAL }), -1, 1)];
    for (const [index, { misses, threshold, recalls }] of made.entries()) {
      const { color, symbol } = LOOKS[index];
      const now = recalls.at(-1);
      latest.push(
        stroke([threshold, threshold], [1 - misses / positives, now], color),
        spots(threshold, now, color, 12, symbol),
      );
      all.push(spots(range(1, samples), recalls, color, 6, symbol), ring(samples, now));
    }
    const row = (/** @type {string} */ name, /** @type {(choice: (typeof made)[number]) => string} */ write) => [
      name,
      ...[0, 1].map((index) => (made[index] ? write(made[index]) : "—")),
    ];
    const rows = [
      row(t("metric.threshold.name"), (rule) => rate(rule.threshold)),
      row(say("sample_recall"), (rule) => `${positives - rule.misses}/${positives}`),
      row(say("new_recall"), (rule) => rate(rule.recalls.at(-1))),
      row(say("new_alarms"), (rule) => rate(flagged(NEGATIVE_CENTRE, rule.threshold))),
      row(say("short"), (rule) => `${rule.short}/${samples}`),
      row(say("long_run"), (rule) => percent(rule.chance)),
    ];
    const values = { samples, goal: GOAL, plain: made[0].short };
    const sentence = made[1]
      ? say("sentence", { ...values, promised: made[1].short })
      : say("too_few", { ...values, needed: positivesNeeded(GOAL, confidence), confidence: percent(confidence) });
    return {
      marks: { latest, all },
      sentence,
      tables: [{ header: [say("latest", { samples }), say("plain"), say("promise")], rows }],
    };
  },

  quiz() {
    const [plain, promised] = choices(START);
    const [more] = choices({ ...START, samples: 1, positives: 500 });
    return {
      goal: GOAL,
      positives: START.positives,
      caught: START.positives - plain.misses,
      promised: START.positives - promised.misses,
      confidence: percent(START.confidence),
      plain_chance: percent(plain.chance),
      promised_chance: percent(promised.chance),
      more: 500,
      more_chance: percent(more.chance),
    };
  },
};
