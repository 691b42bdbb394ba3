// The lessons in order, each under its name in the address and its section of `lessons.toml`.

import { accuracy } from "./lesson_accuracy.js";
import { averages } from "./lesson_averages.js";
import { calibration } from "./lesson_calibration.js";
import { costCurve } from "./lesson_cost_curve.js";
import { costs } from "./lesson_costs.js";
import { crossing } from "./lesson_crossing.js";
import { precisionRecall } from "./lesson_precision_recall.js";
import { promise } from "./lesson_promise.js";
import { ranking } from "./lesson_ranking.js";
import { regression } from "./lesson_regression.js";
import { roc } from "./lesson_roc.js";
import { threshold } from "./lesson_threshold.js";
import { uncertainty } from "./lesson_uncertainty.js";

/** @type {Record<string, import("./lesson_parts.js").Lesson>} */
export const LESSONS = {
  threshold,
  accuracy,
  roc,
  ranking,
  costs,
  "cost-curve": costCurve,
  crossing,
  averages,
  regression,
  promise,
  calibration,
  "precision-recall": precisionRecall,
  uncertainty,
};
export const LESSON_KEYS = Object.keys(LESSONS);
