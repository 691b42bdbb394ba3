// Exercises on regression errors.

import { errorsOf, regressionMetrics, valuesTable } from "../lessons/regression.js";
import { filled, mean, range, sum } from "../numbers.js";
import { ask } from "./parts.js";

/** Five cases whose mean true value is whole. @param {import("./parts.js").Random} random */
function drawValues(random) {
  const truth = random.some([5, 10, 20, 25, 40, 50], 5).sort((a, b) => a - b);
  const errors = random.some([...range(-4, -1), ...range(1, 9)], 5);
  return { truth, predicted: truth.map((value, index) => value + errors[index]) };
}

/** @type {import("./matrix.js").Exercises} */
export const regression = {
  errors(random, t) {
    const values = drawValues(random);
    const { mae, mbe, mse, rmse } = regressionMetrics(values);
    const errors = errorsOf(values);
    const fields = [
      ask("mae", mae.value, [mae.steps[0], filled`(${errors.map(Math.abs)}) / 5`], { signs_kept: mbe.value }),
      ask("mbe", mbe.value, [mbe.steps[0], filled`(${errors}) / 5`], { sign_reversed: -mbe.value }),
      ask("rmse", rmse.value, [rmse.steps[0], filled`√((${errors.map((error) => error ** 2)}) / 5)`], {
        no_root: mse.value,
        root_first: rmse.value / Math.sqrt(5),
      }),
    ];
    return { tables: [valuesTable(values, t)], fields };
  },

  percentage(random, t) {
    const values = drawValues(random);
    const { value, steps } = regressionMetrics(values).mape_percent;
    const sizes = errorsOf(values).map(Math.abs);
    const terms = sizes.map((size, index) => `${size}/${values.truth[index]}`).join(" + ");
    const slips = {
      by_prediction: 100 * mean(sizes.map((size, index) => size / values.predicted[index])),
      ratio_of_sums: (100 * sum(sizes)) / sum(values.truth),
      not_percent: value / 100,
    };
    return {
      tables: [valuesTable(values, t)],
      fields: [ask("mape", value, [steps[0], `100 × (${terms}) / 5`], slips, "percent")],
    };
  },

  baseline(random, t) {
    const values = drawValues(random);
    const { rae, rse } = regressionMetrics(values);
    const gaps = [errorsOf(values), values.truth.map((value) => value - mean(values.truth))];
    const sizes = gaps.map((all) => all.map(Math.abs));
    const squares = gaps.map((all) => all.map((gap) => gap ** 2));
    const r2Steps = ["1 − Σ e² / Σ (y − ȳ)²", filled`1 − (${squares[0]}) / (${squares[1]})`];
    const fields = [
      ask("rae", rae.value, [rae.steps[0], filled`(${sizes[0]}) / (${sizes[1]})`], { squares_for_sizes: rse.value }),
      ask("r2", 1 - rse.value, r2Steps, { rse_for_r2: rse.value }),
    ];
    return { tables: [valuesTable(values, t)], fields };
  },
};
