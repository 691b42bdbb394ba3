"""Whether the scores can be read as probabilities."""

import numpy as np

from cutline.analysis.binary import usable_prevalence
from cutline.analysis.calibration import decision_curve, implied_threshold, reliability_of
from cutline.analysis.problem import Problem
from cutline.analysis.settings import Settings
from cutline.figures.calibration import decision_curve_figure, reliability_figure
from cutline.messages import note
from cutline.text import Translator, numbers
from cutline.views.blocks import Block, Cell, Chart, Details, Paragraph, Row, Stat, Stats, Table
from cutline.views.cells import metric_stats, money, notices, span
from metrics_core.calibration import Binning, Reliability

_ENOUGH_OF_A_CLASS = 50


def calibration_view(problem: Problem, settings: Settings, binning: Binning | None, t: Translator) -> list[Block]:
    reliability, losses = reliability_of(problem, binning), problem.losses
    metrics = {"brier": losses.brier, "log_loss": losses.log_loss, "calibration_error": reliability.calibration_error}
    certain = [note("certain_and_wrong", model=problem.name, count=losses.certain_and_wrong)]
    diagram = Chart(t("calibration.diagram"), reliability_figure(reliability, t), t("calibration.diagram_caption"), 400)
    benefit = Chart(
        t("calibration.decision_curve"),
        decision_curve_figure(decision_curve(problem), t),
        t("calibration.decision_caption"),
        400,
    )
    return [
        Paragraph(verdict(problem, t), "lead"),
        *notices(certain if losses.certain_and_wrong else [], t),
        *([Paragraph(t("calibration.own_prevalence"), "info")] if usable_prevalence(problem, settings) else []),
        Stats([*metric_stats(metrics, metrics, t).items, *_thresholds(problem, settings, t)]),
        Row([diagram, benefit]),
        Details(t("calibration.bins"), [_bin_table(reliability, t)]),
    ]


def verdict(problem: Problem, t: Translator) -> str:
    reliability = reliability_of(problem)
    shares = {"predicted": numbers.percent(reliability.mean_score), "observed": numbers.percent(reliability.observed)}
    is_thin = min(problem.curve.positives.total, problem.curve.negatives.total) < _ENOUGH_OF_A_CLASS
    key = "poor" if reliability.is_poor else "too_few" if is_thin else "good"
    return t(
        f"calibration.{key}", model=problem.name, gap=numbers.amount(100 * reliability.calibration_error, 2), **shares
    )


def _thresholds(problem: Problem, settings: Settings, t: Translator) -> list[Stat]:
    prevalence, implied = usable_prevalence(problem, settings), implied_threshold(problem, settings)
    cheapest = problem.curve.cheapest(settings.costs, prevalence)
    shown = {
        "implied": (numbers.rate(implied), problem.curve.at(implied)),
        "empirical": (
            problem.shown_thresholds(np.array([cheapest.threshold]))[0]
            if cheapest.flagged
            else t("chart.flag_nothing"),
            cheapest,
        ),
    }
    return [
        Stat(
            t(f"calibration.{key}"),
            Cell(
                text,
                t(
                    "calibration.costs_per_row",
                    cost=money(settings.costs.per_row(point.at_prevalence(prevalence)), settings),
                ),
                t(f"calibration.{key}_tip"),
            ),
        )
        for key, (text, point) in shown.items()
    ]


def _bin_table(reliability: Reliability, t: Translator) -> Table:
    rows: list[list[Cell | str]] = [
        [
            t("format.range", low=numbers.amount(each.low), high=numbers.amount(each.high)),
            numbers.count(each.rows),
            numbers.rate(each.mean_score),
            Cell(numbers.rate(each.observed), span(each.interval, numbers.rate, t)),
        ]
        for each in reliability.bins
    ]
    return Table([t("role.score"), t("column.rows"), t("axis.predicted_probability"), t("axis.observed")], rows)
