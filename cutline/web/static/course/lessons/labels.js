// Lesson 14: labelling only the alarms hides the misses, and weighting a few random labels brings them back.

import { Random } from "../chance.js";
import { Counts } from "../curve.js";
import { filled, formula, range, rate, result } from "../numbers.js";
import { box, guide, label, rateSteps, remembered, ring, spots, stroke, unitAxis } from "./parts.js";

const TRUTH = new Counts(60, 90, 40, 810);
const FLAGGED = TRUTH.tp + TRUTH.fp;
const CLEARED = TRUTH.fn + TRUTH.tn;
// The cases are drawn in columns of this many, and a column is labelled at a time.
const COLUMN = 25;
const STOPS = range(0, CLEARED, COLUMN);
const A_FEW = 100;
const FIRST_DRAW = 1;
const ACROSS = [-FLAGGED - COLUMN, CLEARED + COLUMN];

/** Where the misses stand, once the cleared cases are shuffled into the order in which they get labels. */
export const placesOfMisses = remembered((draw) => new Random(`labels/${draw}`).some(range(0, CLEARED - 1), TRUTH.fn));

/** The labels' own counts, and those with each cleared case weighted. @param {number} labelled @param {number} draw */
function counted(labelled, draw) {
  const misses = placesOfMisses(draw).filter((place) => place < labelled).length;
  const weight = CLEARED / labelled;
  return {
    weight,
    unweighted: new Counts(TRUTH.tp, misses, TRUTH.fp, labelled - misses),
    weighted: new Counts(TRUTH.tp, weight * misses, TRUTH.fp, weight * (labelled - misses)),
  };
}

/** The alarms have the places below 0. @param {number[]} places @returns {[number[], number[]]} */
function inColumns(places) {
  const columns = places.map((place) => Math.floor(place / COLUMN));
  return [
    columns.map((column) => (column + 0.5) * COLUMN),
    places.map((place, index) => place - columns[index] * COLUMN + 0.5),
  ];
}

/** @param {number} labelled @param {number} draw @param {import("../markup.js").Translate} say */
function caseMarks(labelled, draw, say) {
  const misses = placesOfMisses(draw);
  const seenMisses = misses.filter((place) => place < labelled);
  const hits = range(-FLAGGED, -TRUTH.fp - 1);
  const negatives = range(-TRUTH.fp, labelled - 1).filter((place) => !misses.includes(place));
  return [
    box([-FLAGGED, 0], [0, COLUMN], "accent", 0.12),
    box([labelled, CLEARED], [0, COLUMN], "muted", 0.25),
    spots(...inColumns(negatives), "muted", 3, "square"),
    spots(...inColumns(hits), "tp", 6),
    spots(...inColumns(seenMisses), "fn", 8, "diamond"),
    stroke([labelled, labelled], [0, COLUMN]),
    label(-FLAGGED, COLUMN, say("alarms"), 1, 1),
    label(CLEARED, COLUMN, say("unlabelled", { count: CLEARED - labelled }), -1, 1),
  ];
}

/** @param {number} labelled @param {number} draw */
function recallMarks(labelled, draw) {
  const recalls = (/** @type {number[]} */ stops, /** @type {"unweighted" | "weighted"} */ way) =>
    stops.map((stop) => counted(stop, draw)[way].recall);
  const reached = STOPS.filter((stop) => stop <= labelled);
  const marks = [
    guide([0, CLEARED], [TRUTH.recall, TRUTH.recall]),
    stroke(reached, recalls(reached, "unweighted"), "second", { dash: "dash" }),
    spots(labelled, recalls([labelled], "unweighted"), "second", 11, "square"),
  ];
  if (labelled === 0) return marks;
  const weighted = recalls(reached.slice(1), "weighted");
  return [...marks, stroke(reached.slice(1), weighted, "accent"), ring(labelled, weighted.at(-1))];
}

/** @param {number} labelled @param {number} misses @returns {string} The key of the sentence. */
function situation(labelled, misses) {
  if (labelled === 0) return "only_alarms";
  if (labelled === CLEARED) return "all_labelled";
  return misses === 0 ? "no_miss" : "sentence";
}

/** @type {import("./parts.js").Lesson} */
export const labels = {
  sliders: ({ say }) => ({
    labelled: { label: say("labelled"), stops: STOPS, start: 0, write: (stop) => `${stop} / ${CLEARED}` },
    draw: { label: say("draw"), stops: range(1, 20), start: FIRST_DRAW },
  }),

  plots({ t, say }) {
    const x = { title: say("labelled"), range: ACROSS, tickvals: range(0, CLEARED, 300) };
    const title = t("metric.recall.name");
    return {
      cases: {
        title: say("chart"),
        caption: say("caption"),
        x,
        y: { title: "", range: [0, COLUMN + 3], tickvals: [] },
      },
      recall: {
        title,
        caption: say("recall_caption"),
        x: { ...x, range: [-COLUMN, CLEARED + COLUMN] },
        y: unitAxis(title, [0, 1.06]),
      },
    };
  },

  drags() {
    const drag = { slider: "labelled", x: STOPS };
    return { cases: drag, recall: drag };
  },

  frame({ labelled, draw }, { say }) {
    const { weight, unweighted, weighted } = counted(labelled, draw);
    const { tp, fn } = unweighted;
    const formulas = [formula(say("unweighted"), ...rateSteps(unweighted).recall, result(unweighted.recall))];
    if (labelled > 0) {
      const working = filled`${tp} / (${tp} + ${weight} × ${fn})`;
      formulas.push(
        formula(say("weight"), `${CLEARED} / ${labelled}`, filled`${weight}`),
        formula(say("weighted"), "TP / (TP + w·FN)", working, result(weighted.recall)),
      );
    }
    return {
      marks: { cases: caseMarks(labelled, draw, say), recall: recallMarks(labelled, draw) },
      formulas,
      sentence: say(situation(labelled, fn), {
        labelled,
        misses: fn,
        unweighted: rate(unweighted.recall),
        weighted: rate(weighted.recall),
        truth: rate(TRUTH.recall),
      }),
    };
  },

  quiz() {
    const { weight, unweighted, weighted } = counted(A_FEW, FIRST_DRAW);
    return {
      flagged: FLAGGED,
      labelled: A_FEW,
      cleared: CLEARED,
      weight,
      unweighted: rate(unweighted.recall),
      weighted: rate(weighted.recall),
      truth: rate(TRUTH.recall),
    };
  },
};
