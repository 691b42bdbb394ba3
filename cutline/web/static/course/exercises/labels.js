// Exercises on files in which only some cases have labels.

import { filled, percent } from "../numbers.js";
import { ask, given } from "./parts.js";

/** @typedef {{cases: number, labelled: number, positives: number}} Stratum Its positives are among the labelled. */

/** @param {import("./parts.js").Random} random @param {number} weight @returns {Stratum} */
function drawFlagged(random, weight) {
  const labelled = random.one([40, 50, 60, 80]);
  return { cases: weight * labelled, labelled, positives: random.whole(labelled / 2, labelled - 5) };
}

/** @param {import("./parts.js").Random} random @returns {Stratum} */
function drawCleared(random) {
  const labelled = random.one([50, 80, 100]);
  return { cases: random.one([10, 12, 15, 20, 25]) * labelled, labelled, positives: random.whole(2, 8) };
}

/** @param {Stratum} flagged @param {Stratum} cleared @param {import("./parts.js").Translate} t */
function strataTable(flagged, cleared, t) {
  return given(
    ["", t("exercise.cases"), t("exercise.labelled"), t("exercise.labelled_positives")],
    [
      [t("exercise.flagged"), flagged.cases, flagged.labelled, flagged.positives],
      [t("exercise.cleared"), cleared.cases, cleared.labelled, cleared.positives],
    ],
  );
}

/** @type {import("./matrix.js").Exercises} */
export const labels = {
  only_alarms(random) {
    const { cases: flagged, positives: hits } = drawFlagged(random, 1);
    const cleared = random.one([500, 800, 1000, 2000]);
    const share = random.whole(1, 6) / 100;
    const slips = { precision_for_recall: hits / flagged };
    const working = filled`${hits} / (${hits} + ${share} × ${cleared})`;
    const fields = [
      ask("unweighted_recall", 1, ["TP / (TP + FN)", `${hits} / (${hits} + 0)`], slips),
      ask("true_recall", hits / (hits + share * cleared), [working], slips),
    ];
    return { values: { flagged, hits, cleared, share: percent(share) }, fields };
  },

  one_weight(random, t) {
    const flagged = drawFlagged(random, 1);
    const cleared = drawCleared(random);
    const weight = cleared.cases / cleared.labelled;
    const hits = flagged.positives;
    const misses = cleared.positives;
    const steps = ["TP / (TP + w·FN)", `${hits} / (${hits} + ${weight} × ${misses})`];
    const fields = [
      ask("weight", weight, [`${cleared.cases} / ${cleared.labelled}`], { chance_for_weight: 1 / weight }),
      ask("weighted_recall", hits / (hits + weight * misses), steps, { labels_once: hits / (hits + misses) }),
    ];
    return { tables: [strataTable(flagged, cleared, t)], fields };
  },

  two_weights(random, t) {
    const flagged = drawFlagged(random, random.whole(2, 5));
    const cleared = drawCleared(random);
    const [hits, misses] = [flagged, cleared].map(({ cases, labelled, positives }) => (cases / labelled) * positives);
    const [hitSteps, missSteps] = [flagged, cleared].map(({ cases, labelled, positives }) => [
      `${cases} / ${labelled} × ${positives}`,
    ]);
    const fields = [
      ask("all_hits", hits, hitSteps, { labels_once: flagged.positives }, "count"),
      ask("all_misses", misses, missSteps, { labels_once: cleared.positives }, "count"),
      ask("weighted_recall", hits / (hits + misses), [`${hits} / (${hits} + ${misses})`], {
        labels_once: flagged.positives / (flagged.positives + cleared.positives),
        one_weight: flagged.positives / (flagged.positives + misses),
      }),
    ];
    return { tables: [strataTable(flagged, cleared, t)], fields };
  },
};
