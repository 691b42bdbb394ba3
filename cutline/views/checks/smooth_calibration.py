"""Every model's smooth calibration curve on one chart, beside its O/E, slope and intercept."""

from collections.abc import Sequence

import numpy as np

from cutline.analysis.checks.calibration import CALIBRATION_METRICS, calibration_estimate
from cutline.analysis.checks.smooth_calibration import SmoothCalibration, score_shares, smooth_calibration
from cutline.analysis.evaluation import Evaluation
from cutline.analysis.scores.ranking import Ranking
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.intake.predictions import Model
from cutline.text import Translator
from cutline.views.blocks import Block, Cell, Chart, Paragraph, Row, Stack, Table, paragraphs
from cutline.views.cells import metric_cell, metric_label, model_name, reason
from cutline.views.figures.smooth_calibration import MOST_BANDS, Series, smooth_calibration_figure
from cutline.views.figures.theme import DASHES

_HISTOGRAM_BINS = 40


def smooth_calibration_view(result: BinaryResult, evaluation: Evaluation, t: Translator) -> list[Block]:
    """`result` is drawn first, and then the other models that give probabilities."""
    rankings = _rankings(result.ranking, evaluation, t)
    drawn = []
    remarks = []
    for name, ranking in rankings[: len(DASHES)]:
        curve = smooth_calibration(ranking)
        if isinstance(curve, SmoothCalibration):
            drawn.append((name, ranking, curve))
        else:
            remarks.append(t("smooth.no_curve", model=name, reason=reason(curve, t)))
    if len(rankings) > len(DASHES):
        remarks.append(t("smooth.first_models", count=len(DASHES)))
    beside: list[Block] = []
    # A single model's figures already head the page.
    if len({ranking.model.name for _, ranking in rankings}) > 1:
        beside.append(_table(rankings, t))
    beside += paragraphs(t.sentences(*remarks), "caption")
    if not drawn:
        return beside
    beside.append(Paragraph(t("smooth.how_to_read"), "caption"))
    return [Row([_chart(drawn, t), Stack(beside)])]


def _rankings(first: Ranking, evaluation: Evaluation, t: Translator) -> list[tuple[str, Ranking]]:
    """Each with its name. A model that stands alone is set beside itself from before recalibration."""

    def with_probabilities(models: Sequence[Model]) -> list[Ranking]:
        rankings = [Ranking.of(first.rows, model, first.class_index) for model in models]
        return [ranking for ranking in rankings if ranking.has_probabilities]

    others = with_probabilities([other.model for other in evaluation.models if other.model.name != first.model.name])
    if not others and first.model.raw:
        before = with_probabilities([first.model.raw])
        if before:
            return [(t("calibration.after"), first), (t("calibration.before"), before[0])]
    return [(model_name(ranking.model, t), ranking) for ranking in (first, *others)]


def _chart(drawn: Sequence[tuple[str, Ranking, SmoothCalibration]], t: Translator) -> Chart:
    highest = max(max(curve.predicted[-1], curve.observed.max()) for _, _, curve in drawn)
    top = min(1.0, 1.15 * float(highest))
    edges = np.linspace(0, top, _HISTOGRAM_BINS + 1)
    series = [Series(name, curve, score_shares(ranking, edges)) for name, ranking, curve in drawn]
    if not series[0].curve.has_band:
        band = t("smooth.no_band")
    elif len(series) > MOST_BANDS:
        band = t("smooth.first_band", model=series[0].name)
    else:
        band = t("smooth.band")
    caption = t.sentences(t("smooth.caption"), band)
    return Chart(t("smooth.title"), smooth_calibration_figure(series, top, t), caption, 440, name="calibration_curve")


def _table(rankings: Sequence[tuple[str, Ranking]], t: Translator) -> Table:
    rows = []
    for name, ranking in rankings:
        row: list[Cell | str] = [name]
        for key in CALIBRATION_METRICS:
            estimate = calibration_estimate(ranking, key)
            row.append(metric_cell(key, estimate.value, t, estimate.interval))
        rows.append(row)
    return Table([t("column.model"), *(metric_label(key, t) for key in CALIBRATION_METRICS)], rows)
