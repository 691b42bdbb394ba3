"""Everything that the explorer needs to move without asking Python."""

from dataclasses import replace
from typing import Any

import numpy as np

from cutline.analysis.binary_result import BinaryResult
from cutline.analysis.ranking import LIVE_POINTS, Ranking
from cutline.analysis.score_axis import histogram, live_points, score_axis
from cutline.explorer.backdrops import backdrops
from cutline.figures.theme import ACCENT, OUTCOME_COLORS, SECOND, values
from cutline.text import Translator, numbers
from cutline.text.glossary import metric_name, metric_tip
from cutline.views.blocks import Stat
from cutline.views.cells import metric_cell, money_pattern, scope
from cutline.web.markup import render

_RATES = {"recall": "no_positives", "precision": "nothing_flagged", "specificity": "no_negatives", "f1": "no_positives"}
_ERRORS = ("cost_not_finite", "cost_miss_below_hit", "cost_alarm_below_rejection", "cost_no_penalty", "bad_prevalence")
_LOWER_CHARTS = {
    "roc": "chart.roc",
    "precisionRecall": "chart.precision_recall",
    "costByThreshold": "chart.cost_by_threshold",
    "costCurve": "chart.cost_curve",
}


def explorer_payload(
    result: BinaryResult, t: Translator, *, identity: str = "", answers: int = 0, can_reset: bool = False
) -> dict[str, Any]:
    """`identity` tells one data set from another, and `answers` is the number of the last change that was applied."""
    ranking, settings = result.ranking, result.settings
    points, index = _with_current(ranking.memo.get("live_table", lambda: _points(ranking)), result)
    state = {
        "index": index,
        "threshold": result.policy.shown,
        "x": float(score_axis(ranking).position(result.measured.point.threshold)),
        "costs": vars(settings.costs),
        "prevalence": result.measured.prevalence,
    }
    return ranking.memo.get(("explorer", t, can_reset), lambda: _fixed_parts(ranking, can_reset, t)) | {
        "identity": identity,
        "answers": answers,
        "points": points,
        "state": state,
        "money": money_pattern(settings),
        "volume": result.objective.volume,
        "scope": scope(result, t),
        "hasLimits": bool(result.objective.limits.active),
    }


def _points(ranking: Ranking) -> dict[str, Any]:
    points, curve = live_points(ranking), ranking.curve
    on_hull = np.isin(points.thresholds, curve.hull.thresholds)
    on_hull[0] = True
    x = score_axis(ranking).position(points.thresholds)
    return {
        "shown": ranking.shown_thresholds(points.thresholds),
        "exact": [numbers.exact(each) for each in points.thresholds.tolist()],
        "tp": points.tp.tolist(),
        "fp": points.fp.tolist(),
        "x": values(x),
        "hull": np.flatnonzero(on_hull).tolist(),
        "positives": points.positives,
        "negatives": points.negatives,
        "complete": curve.has_at_most(LIVE_POINTS),
    }


def _with_current(points: dict[str, Any], result: BinaryResult) -> tuple[dict[str, Any], int]:
    """The points with the current one among them, and its index."""
    point, known = result.measured.point, live_points(result.ranking)
    if len(same := np.flatnonzero((known.tp == point.tp) & (known.fp == point.fp))):
        return points, int(same[0])
    index = 1 + int(np.count_nonzero(known.thresholds[1:] > point.threshold))
    x = float(score_axis(result.ranking).position(point.threshold))
    own = {
        "shown": result.policy.shown,
        "exact": numbers.exact(point.threshold),
        "tp": point.tp,
        "fp": point.fp,
        "x": x,
    }
    inserted = {key: [*points[key][:index], value, *points[key][index:]] for key, value in own.items()}
    return points | inserted | {"hull": [each + (each >= index) for each in points["hull"]]}, index


def _fixed_parts(ranking: Ranking, can_reset: bool, t: Translator) -> dict[str, Any]:
    class_names = ranking.positive, ranking.negative or t("explorer.the_rest")
    figures, scores, bins, envelope = (
        backdrops(ranking, class_names, t),
        score_axis(ranking),
        histogram(ranking),
        ranking.curve.cost_curve,
    )
    html = render(
        "explorer",
        t,
        has_scores=ranking.has_scores,
        has_both_classes=ranking.has_both_classes,
        can_reset=can_reset,
        class_names=class_names,
        colors=OUTCOME_COLORS,
        rates=[(key, metric_name(key, t), metric_tip(key, t)) for key in (*_RATES, "accuracy", "cost_per_row")],
        fixed_stats=_ranking_stats(ranking, t),
        charts=[(name, t(key)) for name, key in _LOWER_CHARTS.items() if name in figures],
    )
    return {
        "html": html,
        "figures": figures,
        "hasScores": ranking.has_scores,
        "label": ranking.positive,
        "axis": {"low": scores.low, "high": scores.high, "isLog": scores.is_log},
        "histogram": {"up": _heights(bins.positives), "down": _heights(bins.negatives, -1)},
        "envelope": envelope and {"x": values(envelope.probability_cost), "y": values(envelope.normalized_cost)},
        "colors": OUTCOME_COLORS | {"accent": ACCENT, "second": SECOND},
        "text": t.section("live") | {key: t(f"chart.{key}") for key in ("flag_nothing", "flag_all")},
        "reasons": {key: t(f"reason.{reason}") for key, reason in _RATES.items()},
        "errors": {code: t(f"error.{code}") for code in _ERRORS},
    }


def _heights(shares: np.ndarray, sign: int = 1) -> list[float | None]:
    """Each class fills its half. Square roots keep the tails visible, which is where the errors are."""
    return values(sign * np.where(shares > 0, np.maximum(np.sqrt(shares / (shares.max() or 1)), 0.02), 0), 3)


def _ranking_stats(ranking: Ranking, t: Translator) -> dict[str, Stat]:
    metrics = ranking.metrics(None)
    auc = metric_cell("auc", metrics["auc"], t, ranking.curve.auc_interval)
    if not np.isnan(metrics["auc_ci_low"]):
        auc = replace(auc, detail=t("format.bracketed", text=auc.detail))
    cells = {"auc": auc, "average_precision": metric_cell("average_precision", metrics["average_precision"], t)}
    return {key: Stat(metric_name(key, t), replace(cell, tip=metric_tip(key, t))) for key, cell in cells.items()}
