"""Every chart of an evaluation by its name, as a Plotly figure for a paper or a slide."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from cutline.analysis.evaluation import Evaluation
from cutline.analysis.scores.axis import histogram, live_points, score_axis
from cutline.analysis.scores.pricing import ledger_at
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.outputs.report.sections import findings
from cutline.text import Translator
from cutline.text.messages import CutlineError
from cutline.views.blocks import Block, Chart, Details, Row, Stack
from cutline.views.checks.compare import curves
from cutline.views.figures.curves import cost_by_threshold_figure, scores_figure
from cutline.views.figures.groups import matrix_figure
from cutline.views.rules.decide import cost_chart

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_INK = "#14181f"
_FONT = 'Helvetica, Arial, "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", sans-serif'


def charts_of(evaluation: Evaluation, t: Translator) -> Iterator[Chart]:
    """The usual ones first, so that asking for those computes no other."""
    if isinstance(result := evaluation.leading, BinaryResult):
        _, comparison = evaluation.one_vs_rest(None)
        if comparison.scored and result.ranking.has_both_classes:
            yield from _among([curves(comparison, False, t)])
        yield from _of_the_explorer(result, t)
    for section in findings(evaluation, True, t):
        yield from _among(section.blocks)


def _among(blocks: Iterable[Block]) -> Iterator[Chart]:
    for block in blocks:
        if isinstance(block, Chart):
            yield block
        elif isinstance(block, Row | Stack | Details):
            yield from _among(block.blocks)


def _of_the_explorer(result: BinaryResult, t: Translator) -> Iterator[Chart]:
    own, ranking = result.measured, result.ranking
    names = ranking.positive, ranking.negative or t("explorer.the_rest")
    counts = np.array([[own.point.tp, own.point.fn], [own.point.fp, own.point.tn]])
    yield Chart(t("chart.matrix"), matrix_figure(counts, names, "counts", t), name="matrix")
    if not ranking.has_scores:
        return
    points, axis, sign = live_points(ranking), score_axis(ranking), result.model.sign
    costs = ledger_at(ranking, own.objective, points).per_row(own.prevalence).cost(own.objective.prices)
    in_force = [(sign * each, own.cost_per_row) for each in dict.fromkeys(result.rule.ends)]
    figure = cost_by_threshold_figure(sign * points.thresholds, costs, in_force, axis.is_log and sign > 0, t)
    yield Chart(t("chart.cost_by_threshold"), figure, name="cost")
    shares = dict(zip(names, vars(histogram(ranking)).values(), strict=True))
    edges = sign * axis.spread(len(shares[names[0]]) + 1)
    yield Chart(t("explorer.histogram"), scores_figure(edges, shares, axis.is_log and sign > 0, t), name="scores")
    yield cost_chart(result, t)


def plotly_figure(evaluation: Evaluation, name: str, t: Translator) -> "Figure":
    from plotly.graph_objects import Figure  # slow to import

    t, known = t.for_costs(evaluation.settings.has_costs), []
    for chart in charts_of(evaluation, t):
        if chart.name == name:
            font = {"family": _FONT, "size": 14, "color": _INK}
            return Figure(chart.figure).update_layout(template="simple_white", width=560, height=520, font=font)
        known.append(chart.name)
    raise CutlineError("unknown_figure", name=name, names=", ".join(dict.fromkeys(known)))
