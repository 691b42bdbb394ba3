"""Everything that the explorer needs to move without asking Python."""

from dataclasses import replace
from typing import Any

import numpy as np

from cutline.analysis.binary_result import BinaryResult
from cutline.analysis.ranking import LIVE_POINTS, Ranking
from cutline.analysis.rows import Rows
from cutline.analysis.score_axis import histogram, live_points, score_axis
from cutline.explorer.backdrops import backdrops
from cutline.figures.theme import ACCENT, OUTCOME_COLORS, SECOND, values
from cutline.text import Translator, numbers
from cutline.text.glossary import metric_name, metric_tip
from cutline.views.blocks import Stat
from cutline.views.cells import metric_cell, money_pattern
from cutline.web.markup import render
from metrics_core.points import Points

_RATES = {"recall": "no_positives", "precision": "nothing_flagged", "specificity": "no_negatives", "f1": "no_positives"}
_ERRORS = (
    "cost_not_finite",
    "cost_miss_below_hit",
    "cost_alarm_below_rejection",
    "cost_no_penalty",
    "bad_percent_within",
    "not_a_number",
)
_LOWER_CHARTS = {
    "roc": "chart.roc",
    "precisionRecall": "chart.precision_recall",
    "costByThreshold": "chart.cost_by_threshold",
    "costCurve": "chart.cost_curve",
}
_MOST_PARTS = 4


def explorer_payload(
    result: BinaryResult, t: Translator, *, identity: str = "", version: int = 0, can_reset: bool = False
) -> dict[str, Any]:
    """One view for each part of a split. `identity` tells one data set from another, and `version` is its changes'."""
    parts, settings, t = result.parts, result.settings, t.for_costs(True)
    others = [each for each in parts.sides if each not in (parts.choosing, parts.measured)][: _MOST_PARTS - 2]
    sides = [each for each in parts.sides if each in (parts.choosing, parts.measured, *others)] or [parts.measured]
    names = tuple(t.write(each.name) for each in sides) * (len(sides) > 1)
    candidates = result.candidates
    return {
        "identity": identity,
        "version": version,
        "name": result.ranking.name,
        "label": result.ranking.positive,
        "sign": result.model.sign,
        "hasScores": result.ranking.has_scores,
        "hasLimits": bool(result.objective.limits.active),
        "hasUnit": bool(settings.unit.strip()),
        "follows": result.policy.origin == "chosen" and settings.choose == "cost",
        "money": money_pattern(settings),
        "choosingPart": t.write(parts.choosing.name) if parts.is_held_out else None,
        "measured": sides.index(parts.measured),
        "views": [_view(result, result.ranking.on(rows), candidates, names, can_reset, t) for rows in sides],
        "colors": OUTCOME_COLORS | {"accent": ACCENT, "second": SECOND},
        "text": t.section("live") | {key: t(f"chart.{key}") for key in ("flag_nothing", "flag_all")},
        "textWithoutCosts": t.section("mistakes.live"),
        "reasons": {key: t(f"reason.{reason}") for key, reason in _RATES.items()},
        "errors": {code: text for code, text in t.section("error").items() if code in _ERRORS},
    }


def _view(
    result: BinaryResult, ranking: Ranking, candidates: Points, parts: tuple[str, ...], can_reset: bool, t: Translator
) -> dict[str, Any]:
    """The threshold in force, and those that the choosing rows could pick, get points of their own."""
    policy, settings, known = result.policy, result.settings, live_points(ranking)
    wanted = np.append(candidates.thresholds, policy.value)
    extra = np.setdiff1d(wanted, known.thresholds)
    points = known.merged(ranking.curve.points_at(extra[~np.isnan(extra)][::-1]))
    shown = dict(
        ranking.memo.get(
            "shown",
            lambda: dict(zip(known.thresholds.tolist(), ranking.shown_thresholds(known.thresholds), strict=True)),
        )
    )
    shown |= zip(wanted.tolist(), result.shown_thresholds(wanted), strict=True)

    def index_of(thresholds: np.ndarray) -> list[int]:
        return list((len(points) - 1 - np.searchsorted(points.thresholds[::-1], thresholds)).clip(0).tolist())

    axis, cases = score_axis(ranking), settings.volume or ranking.rows.cases
    folds = tuple(result.parts.folds) * (ranking.rows is result.rows)
    fixed = ranking.memo.get(
        ("explorer", t, parts, folds, can_reset), lambda: _fixed_parts(ranking, folds, parts, can_reset, t)
    )
    choice = {"index": index_of(candidates.thresholds), "tp": candidates.tp.tolist(), "fp": candidates.fp.tolist()}
    return fixed | {
        "part": t.write(ranking.rows.name) if parts else None,
        "volume": cases,
        "scope": t(f"scope.{settings.period}") if settings.volume else t("scope.file", count=cases),
        "points": {
            "shown": [shown.get(each, numbers.NO_THRESHOLD) for each in points.thresholds.tolist()],
            "exact": [repr(each) for each in points.thresholds.tolist()],
            "tp": points.tp.tolist(),
            "fp": points.fp.tolist(),
            "x": values(axis.position(points.thresholds)),
            "allowed": result.allows(points.thresholds.astype(float)).astype(int).tolist(),
            "choice": choice | {"positives": candidates.positives, "negatives": candidates.negatives},
            "positives": points.positives,
            "negatives": points.negatives,
            "complete": ranking.curve.has_at_most(LIVE_POINTS),
        },
        "state": {
            "index": index_of(wanted[-1:])[0],
            "threshold": policy.shown,
            "x": float(axis.position(policy.value)),
            "costs": vars(settings.costs),
            "prevalence": ranking.usable(settings.prevalence),
        },
    }


def _fixed_parts(
    ranking: Ranking, folds: tuple[Rows, ...], parts: tuple[str, ...], can_reset: bool, t: Translator
) -> dict[str, Any]:
    class_names = ranking.positive, ranking.negative or t("explorer.the_rest")
    figures = backdrops(ranking, [ranking.on(each).chart_points for each in folds], class_names, t)
    scores, bins, envelope = score_axis(ranking), histogram(ranking), ranking.curve.cost_curve
    html = render(
        "explorer",
        t,
        has_scores=ranking.has_scores,
        has_both_classes=ranking.has_both_classes,
        can_reset=can_reset,
        class_names=class_names,
        parts=parts,
        colors=OUTCOME_COLORS,
        rates=[(key, metric_name(key, t), metric_tip(key, t)) for key in (*_RATES, "accuracy", "cost_per_row")],
        fixed_stats=_ranking_stats(ranking, t),
        charts=[(name, t(key)) for name, key in _LOWER_CHARTS.items() if name in figures],
    )
    return {
        "html": html,
        "figures": figures,
        "axis": {"low": scores.low, "high": scores.high, "isLog": scores.is_log},
        "histogram": {"up": _heights(bins.positives), "down": _heights(bins.negatives, -1)},
        "envelope": envelope and {"x": values(envelope.probability_cost), "y": values(envelope.normalized_cost)},
    }


def _heights(shares: np.ndarray, sign: int = 1) -> list[float | None]:
    """Each class fills its half. Square roots keep the tails visible, which is where the errors are."""
    return values(sign * np.where(shares > 0, np.maximum(np.sqrt(shares / (shares.max() or 1)), 0.02), 0), 3)


def _ranking_stats(ranking: Ranking, t: Translator) -> dict[str, Stat]:
    metrics = ranking.metrics(None)
    auc = metric_cell("auc", metrics["auc"], t, ranking.auc_interval)
    if not np.isnan(metrics["auc_ci_low"]):
        auc = replace(auc, detail=t("format.bracketed", text=auc.detail))
    cells = {"auc": auc, "average_precision": metric_cell("average_precision", metrics["average_precision"], t)}
    return {key: Stat(metric_name(key, t), replace(cell, tip=metric_tip(key, t))) for key, cell in cells.items()}
