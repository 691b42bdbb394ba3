"""Whether the scores can be read as probabilities."""

import math
from collections.abc import Sequence
from dataclasses import replace

from cutline.analysis.checks.calibration import CALIBRATION_METRICS, Calibration
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.text import Translator, numbers
from cutline.views.blocks import Block, Cell, Chart, Details, Paragraph, Row, Stat, Stats, Table
from cutline.views.cells import (
    label_in_use,
    metric_cell,
    metric_stats,
    model_name,
    money,
    notices,
    span,
    threshold_words,
)
from cutline.views.checks.parts import measured_on
from cutline.views.figures.calibration import earlier_bins, reliability_figure
from cutline.views.sampling import rows_heading, shown_counts
from metrics_core.calibration import Binning, ReliabilityBin


def calibration_view(
    result: BinaryResult,
    calibration: Calibration,
    binning: Binning,
    decision_curve: Chart,
    t: Translator,
    controls: Sequence[Block] = (),
) -> list[Block]:
    blocks: list[Block] = [Paragraph(t.sentences(verdict(result, calibration, t), measured_on(result, t)), "lead")]
    blocks += notices([note for note in result.notes if note.code == "certain_and_wrong"], t)
    if result.measured.prevalence:
        blocks.append(Paragraph(t("calibration.own_prevalence"), "info"))
    blocks += [_stats(result, calibration, t), *controls]
    if result.before_recalibration:
        blocks += _before_and_after(result.before_recalibration, result, t)
    blocks.append(Row([_diagram(result, calibration, binning, t), decision_curve]))
    blocks.append(_thresholds(result, calibration, t))
    blocks.append(Details(t("calibration.bins"), [_bin_table(_shown_bins(result, calibration, binning), result, t)]))
    return blocks


def verdict(result: BinaryResult, calibration: Calibration, t: Translator) -> str:
    """Whether the probabilities can be taken at face value."""
    has_interval = not math.isnan(calibration.line["calibration_in_the_large"].interval.low)
    is_testable = has_interval and not result.rows.is_training
    outcome = calibration.verdict if is_testable or calibration.verdict == "poor" else "untested"
    # Rounded up, since it is a bound.
    _, largest_gap = numbers.outward(0, 100 * calibration.largest_plausible_error)
    return t(
        f"calibration.{outcome}",
        model=model_name(result.model, t),
        gap=numbers.amount(100 * calibration.calibration_error, 2),
        most=numbers.amount(largest_gap),
        predicted=numbers.percent(calibration.mean_score),
        observed=numbers.percent(calibration.observed),
    )


def _stats(result: BinaryResult, calibration: Calibration, t: Translator) -> Stats:
    metrics = result.measured.metrics | {"calibration_error": calibration.calibration_error}
    intervals = {key: estimate.interval for key, estimate in calibration.line.items()}
    return metric_stats(("brier", "calibration_error", *calibration.line), metrics, t, intervals)


def _thresholds(result: BinaryResult, calibration: Calibration, t: Translator) -> Stats:
    cost = t("calibration.costs_per_row", cost=money(result.measured.cost_per_row, result.settings))
    threshold = t("classes.as_predicted") if result.is_as_predicted else threshold_words(result.rule.shown, t)
    in_force = Cell(threshold, cost, t("calibration.in_force_tip"))
    stats = [Stat(t("calibration.in_force"), in_force)]
    if calibration.implied:
        cost = t("calibration.costs_per_row", cost=money(calibration.implied.cost_per_row, result.settings))
        if result.objective.limits.active:
            cost = t("calibration.ignoring_limits", cost=cost)
        implied = Cell(calibration.implied.threshold, cost, t("calibration.implied_tip"))
        stats.append(Stat(t("calibration.implied"), implied))
    return Stats(stats)


def _diagram(result: BinaryResult, calibration: Calibration, binning: Binning, t: Translator) -> Chart:
    threshold = math.inf if result.is_as_predicted else result.rule.value  # off the axis, and so not marked
    caption = t("sampling.diagram_caption" if result.rows.is_sampled else "calibration.diagram_caption")
    diagram = reliability_figure(_shown_bins(result, calibration, binning), threshold, t)
    before = result.before_recalibration
    if before and before.calibration:
        diagram["data"].insert(1, earlier_bins(before.calibration.bins[binning], t))
    return Chart(t("calibration.diagram"), diagram, caption, 400, name="calibration")


def _before_and_after(before: BinaryResult, after: BinaryResult, t: Translator) -> list[Block]:
    keys = ("brier", "log_loss", *CALIBRATION_METRICS)

    def row(title: str, result: BinaryResult) -> list[Cell | str]:
        return [title, *(metric_cell(key, result.measured.metrics[key], t, result.interval(key)) for key in keys)]

    header: list[Cell | str] = ["", *(label_in_use(key, after.settings, t) for key in keys)]
    table = Table(header, [row(t("calibration.before"), before), row(t("calibration.after"), after)])
    if after.model.is_line_given:
        method = t("calibration.line_given")
    elif after.parts.is_held_out:
        method = t("calibration.fitted_on", part=after.parts.choosing.name)
    else:
        method = t("calibration.cross_fitted")
    return [table, Paragraph(method, "caption")]


def _shown_bins(result: BinaryResult, calibration: Calibration, binning: Binning) -> list[ReliabilityBin]:
    bins = calibration.bins[binning]
    sizes = shown_counts([score_bin.rows for score_bin in bins], result.rows).tolist()
    return [replace(score_bin, rows=size) for score_bin, size in zip(bins, sizes, strict=True)]


def _bin_table(bins: Sequence[ReliabilityBin], result: BinaryResult, t: Translator) -> Table:
    rows: list[list[Cell | str]] = [
        [
            t("format.range", low=numbers.amount(score_bin.low), high=numbers.amount(score_bin.high)),
            numbers.count(score_bin.rows),
            numbers.rate(score_bin.mean_score),
            Cell(numbers.rate(score_bin.observed), span(score_bin.interval, numbers.rate, t)),
        ]
        for score_bin in bins
    ]
    header = [t("role.score"), rows_heading(result.rows, t), t("axis.predicted_probability"), t("axis.observed")]
    return Table(header, rows)
