// Exercises on what one sample says about the next.

import { chanceOfFallingShort, delong, placements, positivesNeeded, variance } from "../chance.js";
import { filled, percent, range, tidy } from "../numbers.js";
import { ask, casesTable, choose, drawCases, drawScores, listsTable } from "./parts.js";

/** @typedef {import("./matrix.js").Exercises} Exercises */

/** @type {Exercises} */
export const promise = {
  next_sample(random, t) {
    const first = drawScores(random, 10);
    const next = drawScores(random, 10);
    const caught = random.whole(7, 9);
    const threshold = first[caught - 1];
    const goal = caught / 10;
    const hits = next.filter((score) => score >= threshold).length;
    const fields = [
      ask("threshold", threshold, [], { just_short: first[caught - 2] }, "score"),
      ask("next_recall", hits / 10, ["TP / m⁺", `${hits} / 10`], { same_again: goal }),
    ];
    return {
      values: { goal },
      tables: [listsTable({ [t("exercise.first")]: first, [t("exercise.next")]: next })],
      fields,
    };
  },

  no_misses(random) {
    const positives = random.whole(8, 30);
    const goal = random.one([0.85, 0.9, 0.95]);
    const chance = chanceOfFallingShort(0, positives, goal);
    const slips = { other_way: 1 - chance, no_risk: 0 };
    return { values: { positives, goal }, fields: [ask("chance", chance, [`${goal}^${positives}`], slips)] };
  },

  needed(random) {
    const goal = random.one([0.75, 0.8, 0.85, 0.9, 0.95, 0.98]);
    const confidence = random.one([0.8, 0.9, 0.95, 0.99]);
    const needed = positivesNeeded(goal, confidence);
    const steps = ["⌈ln(1 − C) / ln R⌉", filled`⌈ln ${1 - confidence} / ln ${goal}⌉`];
    const slips = { rounded_down: needed - 1, one_miss: Math.ceil(tidy(1 / (1 - goal))) };
    return {
      values: { goal, confidence: percent(confidence) },
      fields: [ask("needed", needed, steps, slips, "count")],
    };
  },
};

/** @type {Exercises} */
export const uncertainty = {
  interval(random) {
    const auc = random.whole(70, 88) / 100;
    const error = random.whole(15, 50) / 1000;
    const end = (/** @type {string} */ name, /** @type {number} */ side) =>
      ask(name, auc + side * 1.96 * error, [`${auc} ${side < 0 ? "−" : "+"} 1.96 × ${error}`], {
        one_error: auc + side * error,
      });
    return { values: { auc, error }, fields: [end("low", -1), end("high", 1)] };
  },

  paired(random, t) {
    const error = random.one(range(0.02, 0.05, 0.005));
    const alike = random.one([0.6, 0.7, 0.8, 0.9]);
    const lead = random.whole(2, 8) / 100;
    const [together, apart] = [alike, 0].map((correlation) => error * Math.sqrt(2 * (1 - correlation)));
    const [verdict, unpaired] = [together, apart].map((leadError) => (lead > 1.96 * leadError ? 0 : 1));
    const steps = ["√(SE² + SE² − 2r·SE·SE)", `√(2 × ${error}² × (1 − ${alike}))`];
    const fields = [
      ask("lead_error", together, steps, { unpaired: apart, errors_added: 2 * error }),
      choose("is_shown", [t("exercise.yes"), t("exercise.no")], verdict, verdict === unpaired ? {} : { unpaired }),
    ];
    // A verdict that turns on the third decimal would punish rounding.
    if (Math.abs(lead - 1.96 * together) > 0.004) return { values: { lead, error, alike }, fields };
  },

  placements(random, t) {
    const curve = drawCases(random, 4, 4);
    const placed = placements(curve);
    const { value, error } = delong(placed);
    const spreads = [placed.positives, placed.negatives].map(variance);
    const squares = (/** @type {number[]} */ shares) =>
      `(${shares.map((share) => `(${share} − ${value})²`).join(" + ")}) / 3`;
    const fields = [
      ask("auc", value, [filled`(${placed.positives}) / 4`], { loss_for_auc: 1 - value }),
      ask("positive_variance", spreads[0], [squares(placed.positives)], { by_count: 0.75 * spreads[0] }),
      ask("negative_variance", spreads[1], [squares(placed.negatives)], { by_count: 0.75 * spreads[1] }),
      ask("error", error, ["√(V⁺/m⁺ + V⁻/m⁻)", filled`√(${spreads[0]} / 4 + ${spreads[1]} / 4)`], {
        no_root: error ** 2,
      }),
    ];
    return { tables: [casesTable(curve, t)], fields, ranked: curve.cases };
  },
};
