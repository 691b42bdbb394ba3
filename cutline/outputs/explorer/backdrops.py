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
from metrics_core.points import Points

# The browser draws these ticks, because the range moves with the costs.
_MOVING = {"showticklabels": False, "ticks": ""}


def backdrops(ranking: Ranking, folds: list[Points], class_names: tuple[str, str], t: Translator) -> dict[str, Figure]:
    """Only the charts that this data has."""
    has_both = ranking.has_both_classes
    found: dict[str, Figure] = {}
    if has_both:
        points = live_points(ranking)
        curve = line(points.fpr, points.tpr, ranking.name, fill="tozeroy", fillcolor=translucent(ACCENT, 0.08))
        curve["name"] += f": {auc_words(ranking, t)}"  # a download shows the legend
        found["roc"] = live_figure(
            [chance_line(), *[*map(faint_roc, folds), curve] * ranking.has_scores], *roc_axes(t), square=True
        )
    if ranking.has_scores:
        scores = score_axis(ranking)

        def titled(key: str) -> str:
            return t("explorer.log_scale", title=t(key)) if scores.is_log else t(key)

        if ranking.curve.positives.total:
            found["precisionRecall"] = live_figure([], *precision_recall_axes(t), square=True)
            shares = (axis(t(key), (0, 1.02), tickformat=".0%") for key in ("metric.flagged_share.name", "axis.caught"))
            found["caught"] = live_figure([], *shares)
        threshold_axis = _score_axis(scores, ranking.model.sign, titled("metric.threshold.name"))
        found["costByThreshold"] = live_figure([], threshold_axis, _moving(axis(t("metric.cost_per_row.name"), (0, 1))))
        sides = axis(
            "",
            (-1.3, 1.3),
            tickvals=[0.65, -0.65],
            ticktext=[short(each, 14) for each in class_names],
            tickangle=-90,
            ticks="",
        )
        found["histogram"] = live_figure(
            [],
            _score_axis(scores, ranking.model.sign, t("explorer.root_heights", title=titled("role.score"))),
            sides | {"showline": False},
        )
        found["histogram"]["layout"]["margin"]["l"] = 26
    if has_both:
        x, y = cost_axes(t)
        found["costCurve"] = live_figure([], x, _moving(y))
    return found


def _moving(y: dict[str, Any]) -> dict[str, Any]:
    return y | _MOVING | {"title": y["title"] | {"standoff": 40}}


def _score_axis(scores: ScoreAxis, sign: int, title: str) -> dict[str, Any]:
    """Scores stand at their places from 0 to 1, which the ticks name."""
    if scores.is_log:
        powers = np.arange(math.ceil(math.log10(scores.low)), math.floor(math.log10(scores.high)) + 1)
        ticks = 10.0 ** powers[:: -(-len(powers) // 5)]
    else:
        rough = (scores.high - scores.low) / 5
        step = next(
            each for each in 10.0 ** math.floor(math.log10(rough)) * np.array([1, 2, 5, 10, 20]) if each >= rough * 0.99
        )
        ticks = np.arange(math.ceil(scores.low / step), math.floor(scores.high / step + 1e-9) + 1) * step
    is_tiny = scores.is_log and scores.low < 1e-4
    labels = [
        f"{each:.0e}".replace("e-0", "e-").replace("1e+00", "1") if is_tiny else numbers.exact(float(f"{each:.15g}"))
        for each in sign * ticks + 0.0
    ]
    meta = {"ends": [sign * scores.low, sign * scores.high], "isLog": scores.is_log}
    return axis(title, (0, 1), tickvals=scores.position(ticks).tolist(), ticktext=labels, tickangle=0, meta=meta)
