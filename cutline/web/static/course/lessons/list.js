// The lessons in order, each under its name in the address and its section of `lessons.toml`.

import { accuracy } from "./accuracy.js";
import { averages } from "./averages.js";
import { calibration } from "./calibration.js";
import { costCurve } from "./cost_curve.js";
import { costs } from "./costs.js";
import { crossing } from "./crossing.js";
import { labels } from "./labels.js";
import { precisionRecall } from "./precision_recall.js";
import { promise } from "./promise.js";
import { ranking } from "./ranking.js";
import { regression } from "./regression.js";
import { roc } from "./roc.js";
import { threshold } from "./threshold.js";
import { uncertainty } from "./uncertainty.js";

/** @type {Record<string, import("./parts.js").Lesson>} */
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
  labels,
};
export const LESSON_KEYS = Object.keys(LESSONS);
