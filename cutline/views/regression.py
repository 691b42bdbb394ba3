"""How far numeric predictions are off."""

import math

import numpy as np

from cutline.analysis.regression import baseline_metrics, error_shapes, regression_metrics
from cutline.analysis.rows import table_rows
from cutline.analysis.study import Study
from cutline.figures.regression import against_actual_figure, error_histogram_figure, residual_figure
from cutline.intake.predictions import Model
from cutline.text import Translator, numbers
from cutline.text.glossary import METRICS, metric_name
from cutline.views.blocks import Block, Cell, Chart, Details, Paragraph, Row, Table
from cutline.views.cells import best_marked, metric_cell, metric_stats, rows_table


def regression_answer(study: Study, model: Model, t: Translator) -> list[Block]:
    metrics, models = regression_metrics(study, model), study.predictions.models
    has_zeros = math.isnan(metrics["mape_percent"])
    rae, bias = metrics["rae"], metrics["mbe"]
    against_mean = (
        ""
        if math.isnan(rae)
        else t("regression.beats_mean", share=numbers.percent(1 - rae))
        if rae < 1
        else t("regression.no_better")
    )
    lead = t(
        "regression.off_by",
        model=model.name,
        mae=numbers.amount(metrics["mae"]),
        truth=study.predictions.roles.truth[0],
    )
    leaning = "balanced" if abs(bias) <= 0.1 * metrics["mae"] else "too_high" if bias > 0 else "too_low"
    rmse = {each.name: regression_metrics(study, each)["rmse"] for each in models}
    best = tuple(name for name, value in rmse.items() if value == min(rmse.values()))
    ranking = t("regression.best", model=best[0], count=len(models)) if len(models) > 1 == len(best) else ""
    return [
        Paragraph(t.sentences(lead, against_mean), "lead"),
        Paragraph(t.sentences(t(f"regression.{leaning}", bias=numbers.amount(abs(bias))), ranking)),
        metric_stats(("mae", "rmse", "mbe", "r2", "mape_percent", *["mape_nonzero_percent"] * has_zeros), metrics, t),
    ]


def regression_details(study: Study, model: Model, with_rows: bool, t: Translator) -> list[Block]:
    shapes = error_shapes(study, model)
    is_dense = shapes.against_actual.points is None
    caption = t("regression.density") if is_dense else "" if with_rows else t("regression.gridded")
    blocks: list[Block] = [
        Row(
            [
                Chart(
                    t("regression.against_actual"), against_actual_figure(shapes.against_actual, with_rows, t), caption
                ),
                Chart(t("regression.residuals"), residual_figure(shapes.residuals, with_rows, t)),
                Chart(t("regression.distribution"), error_histogram_figure(shapes, t)),
            ]
        ),
        _metric_table(study, t),
        Paragraph(t("regression.notation"), "caption"),
    ]
    if with_rows:
        errors = np.asarray(model.predicted)[shapes.largest] - study.predictions.truth[shapes.largest]
        extra = {t("axis.error"): [numbers.amount(each, 4) for each in errors]}
        blocks.append(
            Details(t("regression.largest"), [rows_table(table_rows(study.predictions, shapes.largest), t, extra)])
        )
    return blocks


def _metric_table(study: Study, t: Translator) -> Table:
    models, baseline = study.predictions.models, baseline_metrics(study)
    results = [regression_metrics(study, each) for each in models]
    rows: list[list[Cell | str]] = []
    for key in baseline:
        if key == "mape_nonzero_percent" and not math.isnan(baseline["mape_percent"]):
            continue
        values = [each[key] for each in results]
        cells = best_marked(key, values, [metric_cell(key, each, t) for each in values])
        # The mean's own bias is 0, but for rounding.
        of_mean = metric_cell(key, 0.0 if key == "mbe" else baseline[key], t)
        rows.append([Cell(metric_name(key, t), METRICS[key].formula), *cells, of_mean, t(f"metric.{key}.meaning")])
    header = [t("column.metric"), *(each.name for each in models), t("regression.baseline"), t("regression.reading")]
    return Table(header, rows, (0, len(header) - 1))
