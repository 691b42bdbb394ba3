"""Whether the scores can be read as probabilities."""

import math
from collections.abc import Sequence

from cutline.analysis.checks.calibration import Calibration
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.text import Translator, numbers
from cutline.views.blocks import Block, Cell, Chart, Details, Paragraph, Row, Stat, Stats, Table
from cutline.views.cells import label_in_use, metric_cell, metric_stats, money, notices, span, threshold_words
from cutline.views.figures.calibration import decision_curve_figure, earlier_bins, reliability_figure
from cutline.views.parts import measured_on
from metrics_core.calibration import Binning, ReliabilityBin


def calibration_view(
    result: BinaryResult, found: Calibration, binning: Binning, t: Translator, controls: Sequence[Block] = ()
) -> list[Block]:
    metrics = result.measured.metrics | {"calibration_error": found.calibration_error}
    intervals = {key: each.interval for key, each in found.line.items()}
    stats = metric_stats(("brier", "calibration_error", *found.line), metrics, t, intervals)
    before = result.before_recalibration
    diagram = reliability_figure(found.bins[binning], result.rule.value, t)
    benefit = decision_curve_figure(found.decision_curve, result.rule.value, t)
    if before and before.calibration:
        diagram["data"].insert(1, earlier_bins(before.calibration.bins[binning], t))
    charts = [
        Chart(t("calibration.diagram"), diagram, t("calibration.diagram_caption"), 400, name="calibration"),
        Chart(t("calibration.decision_curve"), benefit, t("calibration.decision_caption"), 400, name="decision_curve"),
    ]
    return [
        Paragraph(t.sentences(verdict(result, found, t), measured_on(result, t)), "lead"),
        *notices([each for each in result.notes if each.code == "certain_and_wrong"], t),
        *([Paragraph(t("calibration.own_prevalence"), "info")] if result.measured.prevalence else []),
        Stats([*stats.items, *_thresholds(result, found, t)]),
        *controls,
        *(_before_and_after(before, result, t) if before else []),
        Row(charts),
        Details(t("calibration.bins"), [_bin_table(found.bins[binning], t)]),
    ]


def verdict(result: BinaryResult, found: Calibration, t: Translator) -> str:
    shares = {"predicted": numbers.percent(found.mean_score), "observed": numbers.percent(found.observed)}
    gap = numbers.amount(100 * found.calibration_error, 2)
    # Rounded up, since it is a bound.
    most = numbers.amount(numbers.outward(0, 100 * found.largest_plausible_error)[1])
    key = (
        "untested"
        if math.isnan(found.line["calibration_in_the_large"].interval.low) or result.rows.is_training
        else found.verdict
    )
    return t(
        f"calibration.{'poor' if found.verdict == 'poor' else key}",
        model=result.ranking.name,
        gap=gap,
        most=most,
        **shares,
    )


def _before_and_after(before: BinaryResult, after: BinaryResult, t: Translator) -> list[Block]:
    keys = ("brier", "log_loss", "calibration_slope", "calibration_in_the_large")
    rows: list[list[Cell | str]] = [
        [
            t(f"calibration.{when}"),
            *(metric_cell(key, each.measured.metrics[key], t, each.interval(key)) for key in keys),
        ]
        for when, each in (("before", before), ("after", after))
    ]
    parts = after.parts
    method = (
        t("calibration.fitted_on", part=parts.choosing.name) if parts.is_held_out else t("calibration.cross_fitted")
    )
    return [Table(["", *(label_in_use(key, after.settings, t) for key in keys)], rows), Paragraph(method, "caption")]


def _thresholds(result: BinaryResult, found: Calibration, t: Translator) -> list[Stat]:
    priced = {"in_force": (threshold_words(result.rule.shown, t), result.measured.cost_per_row)}
    priced |= {"implied": (found.implied.threshold, found.implied.cost_per_row)} if found.implied else {}
    stats = []
    for key, (shown, cost) in priced.items():
        detail = t("calibration.costs_per_row", cost=money(cost, result.settings))
        ignores = key == "implied" and result.objective.limits.active
        detail = t("calibration.ignoring_limits", cost=detail) if ignores else detail
        stats.append(Stat(t(f"calibration.{key}"), Cell(shown, detail, t(f"calibration.{key}_tip"))))
    return stats


def _bin_table(bins: Sequence[ReliabilityBin], t: Translator) -> Table:
    rows: list[list[Cell | str]] = [
        [
            t("format.range", low=numbers.amount(each.low), high=numbers.amount(each.high)),
            numbers.count(each.rows),
            numbers.rate(each.mean_score),
            Cell(numbers.rate(each.observed), span(each.interval, numbers.rate, t)),
        ]
        for each in bins
    ]
    return Table([t("role.score"), t("column.rows"), t("axis.predicted_probability"), t("axis.observed")], rows)
