"""The parts of the explorer's charts that stand still."""

import math
from typing import Any

import numpy as np

from cutline.analysis.scores.axis import ScoreAxis, live_points, score_axis
from cutline.analysis.scores.ranking import Ranking
from cutline.text import Translator, numbers
from cutline.views.cells import auc_words
from cutline.views.figures.curves import chance_line, cost_axes, faint_roc, precision_recall_axes, roc_axes
from cutline.views.figures.theme import ACCENT, Figure, axis, line, live_figure, short, translucent
from metrics_core.inputs import Floats
from metrics_core.points import Points

# The browser draws these ticks, because the range moves with the costs.
_MOVING = {"showticklabels": False, "ticks": ""}
_TICKS = 5


def backdrops(ranking: Ranking, folds: list[Points], class_names: tuple[str, str], t: Translator) -> dict[str, Figure]:
    """By the chart's name; only those that this data has."""
    figures = {}
    if ranking.has_both_classes:
        figures["roc"] = _roc(ranking, folds, t)
    if ranking.has_scores:
        if ranking.curve.positives.total:
            figures["precisionRecall"] = live_figure([], *precision_recall_axes(t), square=True)
            figures["caught"] = live_figure(
                [], _share_axis(t("metric.flagged_share.name")), _share_axis(t("axis.caught"))
            )
        thresholds = _score_axis(ranking, _with_scale(t("metric.threshold.name"), ranking, t))
        figures["costByThreshold"] = live_figure([], thresholds, _moving(axis(t("metric.cost_per_row.name"), (0, 1))))
        figures["histogram"] = _histogram(ranking, class_names, t)
    if ranking.has_both_classes:
        x, y = cost_axes(t)
        figures["costCurve"] = live_figure([], x, _moving(y))
    return figures


def _roc(ranking: Ranking, folds: list[Points], t: Translator) -> Figure:
    traces = [chance_line()]
    if ranking.has_scores:
        points = live_points(ranking)
        curve = line(points.fpr, points.tpr, ranking.name, fill="tozeroy", fillcolor=translucent(ACCENT, 0.08))
        curve["name"] += f": {auc_words(ranking, t)}"  # a download shows the legend
        traces += [*map(faint_roc, folds), curve]
    return live_figure(traces, *roc_axes(t), square=True)


def _histogram(ranking: Ranking, class_names: tuple[str, str], t: Translator) -> Figure:
    title = t("explorer.root_heights", title=_with_scale(t("role.score"), ranking, t))
    labels = [short(name, 14) for name in class_names]
    classes = axis("", (-1.3, 1.3), tickvals=[0.65, -0.65], ticktext=labels, tickangle=-90, ticks="")
    figure = live_figure([], _score_axis(ranking, title), classes | {"showline": False})
    figure["layout"]["margin"]["l"] = 26
    return figure


def _share_axis(title: str) -> dict[str, Any]:
    return axis(title, (0, 1.02), tickformat=".0%")


def _moving(y: dict[str, Any]) -> dict[str, Any]:
    return y | _MOVING | {"title": y["title"] | {"standoff": 40}}


def _with_scale(title: str, ranking: Ranking, t: Translator) -> str:
    return t("explorer.log_scale", title=title) if score_axis(ranking).is_log else title


def _score_axis(ranking: Ranking, title: str) -> dict[str, Any]:
    """Scores stand at their places from 0 to 1, which the ticks name in the file's units."""
    scores = score_axis(ranking)
    sign = ranking.model.sign
    ticks = _powers_of_ten(scores) if scores.is_log else _round_ticks(scores)
    in_file_units = sign * ticks + 0.0  # adding 0 turns -0 into 0
    if scores.is_log and scores.low < 1e-4:
        labels = [f"{tick:.0e}".replace("e-0", "e-").replace("1e+00", "1") for tick in in_file_units]
    else:
        labels = [numbers.exact(float(f"{tick:.15g}")) for tick in in_file_units]
    return axis(title, (0, 1), tickvals=scores.position(ticks).tolist(), ticktext=labels, tickangle=0)


def _powers_of_ten(scores: ScoreAxis) -> Floats:
    exponents = np.arange(math.ceil(math.log10(scores.low)), math.floor(math.log10(scores.high)) + 1)
    step = math.ceil(len(exponents) / _TICKS)
    return np.asarray(10.0 ** exponents[::step])


def _round_ticks(scores: ScoreAxis) -> Floats:
    """Multiples of 1, 2 or 5 times a power of ten."""
    rough_step = (scores.high - scores.low) / _TICKS
    round_steps = 10.0 ** math.floor(math.log10(rough_step)) * np.array([1, 2, 5, 10, 20])
    step = next(step for step in round_steps if step >= rough_step * 0.99)
    return np.asarray(np.arange(math.ceil(scores.low / step), math.floor(scores.high / step + 1e-9) + 1) * step)
