"""What multiclass and regression models cost, and what they save against a rule that needs no model."""

import math
from collections.abc import Sequence

import numpy as np

from cutline.analysis.evaluation import AnyResult
from cutline.analysis.tasks.multiclass.result import MulticlassResult
from cutline.analysis.tasks.regression.result import RegressionResult
from cutline.analysis.tasks.result import Baseline
from cutline.text import Translator, numbers
from cutline.views.amounts import total_words
from cutline.views.blocks import Block, Cell, Chart, Details, Paragraph, Row, Stack, Table
from cutline.views.cells import label_in_use, metric_cell, scope
from cutline.views.figures.costs import coverage_figure, shift_figure
from cutline.views.figures.groups import matrix_figure
from metrics_core import wilson
from metrics_core.intervals import Estimate

_COVERAGES = (0.5, 0.7, 0.8, 0.9, 0.95, 1.0)


def cost_sentences(result: MulticlassResult | RegressionResult, t: Translator) -> list[Paragraph]:
    """Empty without costs."""
    if (baseline := result.without_model) is None:
        return []
    text = t.sentences(t("priced.costs", **_total(result, "cost_per_row", t)), _against(baseline, result, t))
    return [Paragraph(text), *([Paragraph(_shift(result, t))] if isinstance(result, RegressionResult) else [])]


def _total(result: AnyResult, key: str, t: Translator) -> dict[str, str]:
    found = result.estimate or result.measured
    words = total_words(Estimate(found.metrics[key], found.intervals[key]), result, t)
    return words | {"scope": scope(result, t), "amount": "−" * (found.metrics[key] < 0) + words["amount"]}


def _against(baseline: Baseline, result: AnyResult, t: Translator) -> str:
    saving, always = baseline.saving, baseline.always
    name = t("format.quoted", name=always) if isinstance(always, str) else numbers.amount(always, 4)
    key = (
        "worse"
        if saving.value < 0
        else "same"
        if not saving.value
        else "saves"
        if saving.interval.low > 0
        else "may_save"
    )
    return t(f"priced.{key}", always=name, **total_words(saving, result, t))


def _shift(result: RegressionResult, t: Translator) -> str:
    shift = result.rule.value or 0.0
    if not shift:
        return t("shift.none")
    action = t("shift.add" if shift > 0 else "shift.subtract", shift=numbers.amount(abs(shift), 4))
    basis = "kept" if not result.fitted else result.new_data.method if result.new_data else "own_rows"
    return t.sentences(
        t("shift.effect", action=action, **_total(result, "cost_per_row_shifted", t)), t(f"shift.by_{basis}")
    )


def shift_view(result: RegressionResult, t: Translator) -> list[Block]:
    return [
        Chart(t("shift.chart"), shift_figure(*result.cost_by_shift(), result.rule.value, t), height=300, name="cost")
    ]


def class_costs_view(result: MulticlassResult, t: Translator, controls: Sequence[Block] = ()) -> list[Block]:
    if result.costs is None:
        return []
    totals = np.maximum(result.measured.cost_shares * result.objective.volume, 0)
    figure = matrix_figure(totals, result.rows.data.classes, "counts", t, numbers.amount)
    rows: list[list[Cell | str]] = [
        [
            Cell(
                t("priced.by_cost" if each.rule.by_cost else "priced.by_model"),
                t("priced.in_force") * (each is result.measured),
                strong=each is result.measured,
            ),
            *(metric_cell(key, each.metrics[key], t, each.intervals[key]) for key in ("accuracy", "cost_per_row")),
        ]
        for each in result.both_rules
    ]
    table = Table(
        [t("priced.decide_by"), *(label_in_use(key, result.settings, t) for key in ("accuracy", "cost_per_row"))], rows
    )
    chart = Chart(
        t("priced.chart", scope=scope(result, t)), figure, height=380 if len(totals) < 7 else 480, name="cost"
    )
    return [Row([chart, Stack([table, *controls, Paragraph(t("priced.by_cost_caption"), "caption")])])]


def coverage_view(result: MulticlassResult, t: Translator) -> list[Block]:
    """Trust the model above a confidence, and hand over the rest."""
    if (points := result.measured.coverage) is None:
        return []
    rows: list[list[Cell | str]] = []
    for index in dict.fromkeys(np.searchsorted(points.flagged_share, np.array(_COVERAGES) - 1e-12).tolist()):
        own = points[index]
        is_plain = result.rows.all_clusters is None
        interval = (
            wilson(own.tp, own.flagged)
            if is_plain and not math.isnan(result.measured.intervals["accuracy"].low)
            else None
        )
        shown = numbers.exact(own.threshold)
        rows.append(
            [
                shown,
                numbers.percent(own.flagged_share),
                metric_cell("accuracy", own.precision, t, interval),
                numbers.count(own.total - own.flagged),
            ]
        )
    table = Table([t(f"coverage.{key}") for key in ("confidence", "coverage", "accuracy", "handed_over")], rows)
    chart = Chart(t("coverage.chart"), coverage_figure(points, t), name="coverage")
    return [Details(t("coverage.title"), [Paragraph(t("coverage.caption"), "caption"), Row([chart, table])])]
