"""How far numeric predictions are off."""

import math

from cutline.analysis.evaluation import Evaluation
from cutline.analysis.rows.listing import table_rows
from cutline.analysis.tasks.regression.result import RegressionResult
from cutline.text import Translator, numbers
from cutline.text.glossary import METRICS, metric_name
from cutline.views.blocks import Block, Cell, Chart, Details, Paragraph, Row, Table
from cutline.views.cells import best_marked, metric_cell, metric_stats, rows_table
from cutline.views.checks.pairs import contest_sentence, pairs_view
from cutline.views.figures.regression import against_actual_figure, error_histogram_figure, residual_figure
from cutline.views.parts import measured_on
from cutline.views.tasks.task_costs import cost_sentences


def regression_answer(result: RegressionResult, evaluation: Evaluation, t: Translator) -> list[Block]:
    metrics, truth = result.measured.metrics, evaluation.data.roles.truth[0]
    lead = t("regression.off_by", model=result.model.name, mae=numbers.amount(metrics["mae"]), truth=truth)
    key = "regression.beats_mean" if result.gain_over_mean > 0 else "regression.no_better"
    against_mean = "" if math.isnan(metrics["rae"]) else t(key, share=numbers.percent(result.gain_over_mean))
    ranking = contest_sentence(contest, t) if (contest := evaluation.contest(result)) else ""
    keys = ("mae", "rmse", "mbe", "r2", "mape_percent", *["mape_nonzero_percent"] * math.isnan(metrics["mape_percent"]))
    return [
        Paragraph(t.sentences(lead, against_mean, measured_on(result, t)), "lead"),
        Paragraph(t.sentences(t(f"regression.{result.leaning}", bias=numbers.amount(abs(metrics["mbe"]))), ranking)),
        *cost_sentences(result, t),
        metric_stats(keys, metrics, t, result.measured.intervals),
    ]


def regression_details(result: RegressionResult, evaluation: Evaluation, with_rows: bool, t: Translator) -> list[Block]:
    shapes = result.measured.shapes
    is_dense = shapes.against_actual.points is None
    caption = t("regression.density") if is_dense else "" if with_rows else t("regression.gridded")
    charts = [
        Chart(
            t("regression.against_actual"),
            against_actual_figure(shapes.against_actual, with_rows, t),
            caption,
            name="predicted",
        ),
        Chart(t("regression.residuals"), residual_figure(shapes.residuals, with_rows, t), name="residuals"),
        Chart(t("regression.distribution"), error_histogram_figure(shapes, t), name="errors"),
    ]
    blocks: list[Block] = [
        Row(charts),
        _metric_table(result, evaluation, t),
        Paragraph(t("regression.notation"), "caption"),
        *pairs_view(evaluation.pairs, result, t),
    ]
    extra = {t("axis.error"): [numbers.amount(each, 4) for each in shapes.largest_errors]}
    worst = rows_table(table_rows(result.measured.rows, shapes.largest), t, extra)
    return [*blocks, *[Details(t("regression.largest"), [worst])] * with_rows]


def _metric_table(result: RegressionResult, evaluation: Evaluation, t: Translator) -> Table:
    models, baseline = evaluation.models, result.baseline
    rows: list[list[Cell | str]] = []
    for key in baseline:
        if key == "mape_nonzero_percent" and not math.isnan(baseline["mape_percent"]):
            continue
        values = [each.measured.metrics[key] for each in models]
        cells = best_marked(key, values, [metric_cell(key, each, t) for each in values])
        of_mean = metric_cell(key, baseline[key], t)
        rows.append([Cell(metric_name(key, t), METRICS[key].formula), *cells, of_mean, t(f"metric.{key}.meaning")])
    names = (each.model.name for each in models)
    header = [t("column.metric"), *names, t("regression.baseline"), t("regression.reading")]
    return Table(header, rows, (0, len(header) - 1))
