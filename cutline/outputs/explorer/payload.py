"""Everything that the explorer needs to move without asking Python."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from cutline.analysis.rows.selection import Rows
from cutline.analysis.rules.kinds import review_name
from cutline.analysis.scores.axis import histogram, score_axis
from cutline.analysis.scores.ranking import Ranking
from cutline.analysis.settings import CELLS
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.outputs.explorer.backdrops import backdrops
from cutline.outputs.explorer.points import choices, points_and_state
from cutline.text import Translator
from cutline.text.glossary import metric_name, metric_tip
from cutline.views.blocks import Stat
from cutline.views.cells import metric_cell, money_pattern
from cutline.views.figures.theme import ACCENT, OUTCOME_COLORS, SECOND, values
from cutline.web.markup import render
from metrics_core.points import Points

_RATES = {"recall": "no_positives", "precision": "nothing_flagged", "specificity": "no_negatives", "f1": "no_positives"}
_ERRORS = (
    "cost_not_finite",
    "cost_negative",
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
_NAMES = {"threshold": "metric.threshold.name", "low": "explorer.review_from", "prevalence": "explorer.prevalence"}
_MOST_PARTS = 4


def explorer_payload(
    result: BinaryResult, t: Translator, *, identity: str = "", version: int = 0, can_reset: bool = False
) -> dict[str, Any]:
    """One view for each part of a split. `identity` tells one data set from another, and `version` is its changes'."""
    parts, settings, t = result.parts, result.settings, t.for_costs(True)
    others = [each for each in parts.sides if each not in (parts.choosing, parts.measured)][: _MOST_PARTS - 2]
    sides = [each for each in parts.sides if each in (parts.choosing, parts.measured, *others)] or [parts.measured]
    names = tuple(t.write(each.name) for each in sides) * (len(sides) > 1)
    choice = choices(result)
    return {
        "identity": identity,
        "version": version,
        "name": result.ranking.name,
        "lowName": review_name(result.ranking.name),
        "label": result.ranking.positive,
        "sign": result.model.sign,
        "hasScores": result.ranking.has_scores,
        "hasLimits": bool(result.objective.limits.active),
        "hasUnit": bool(settings.unit.strip()) or not result.objective.is_plain,
        "columns": dict(result.objective.columns),
        "names": _cost_labels(dict(result.objective.columns), t) | {key: t(name) for key, name in _NAMES.items()},
        "follows": _follows(result),
        "money": money_pattern(settings),
        "choosingPart": t.write(parts.choosing.name) if parts.is_held_out else None,
        "measured": sides.index(parts.measured),
        "views": [_view(result, result.ranking.on(rows), choice, names, can_reset, t) for rows in sides],
        "colors": OUTCOME_COLORS | {"accent": ACCENT, "second": SECOND},
        "text": t.section("live") | {key: t(f"chart.{key}") for key in ("flag_nothing", "flag_all")},
        "textWithoutCosts": t.section("mistakes.live"),
        "reasons": {key: t(f"reason.{reason}") for key, reason in _RATES.items()},
        "errors": {code: text for code, text in t.section("error").items() if code in _ERRORS},
    }


def _view(
    result: BinaryResult, ranking: Ranking, choice: Points, parts: tuple[str, ...], can_reset: bool, t: Translator
) -> dict[str, Any]:
    settings, objective = result.settings, result.objective
    cases, folds = settings.volume or ranking.rows.cases, tuple(result.parts.folds) * (ranking.rows is result.rows)
    layout = objective.columns, result.rule.low is not None, parts, can_reset, t
    return {
        **ranking.memo.get(("explorer", folds, *layout), lambda: _fixed_parts(ranking, folds, *layout)),
        **points_and_state(result, ranking, choice),
        "part": t.write(ranking.rows.name) if parts else None,
        "volume": cases,
        "scope": t(f"scope.{settings.period}") if settings.volume else t("scope.file", count=cases),
    }


def _follows(result: BinaryResult) -> bool:
    """Whether the rule is the cheapest by choice, and so moves with the costs."""
    fitted = result.rule.objective
    if result.rule.origin != "chosen" or fitted is None:
        return False
    return fitted.goal == "cost" and (fitted.review is None or fitted.review.high is fitted.review.low is None)


def _cost_labels(columns: Mapping[str, str], t: Translator) -> dict[str, str]:
    labels = {cell: t(f"cost.{cell}") for cell in CELLS}
    return labels | {cell: t("explorer.times_column", cost=labels[cell], column=name) for cell, name in columns.items()}


def _fixed_parts(
    ranking: Ranking,
    folds: tuple[Rows, ...],
    columns: tuple[tuple[str, str], ...],
    has_band: bool,
    parts: tuple[str, ...],
    can_reset: bool,
    t: Translator,
) -> dict[str, Any]:
    class_names = ranking.positive, ranking.negative or t("explorer.the_rest")
    figures = backdrops(ranking, [ranking.on(each).chart_points for each in folds], class_names, t)
    # The cost curve counts every miss alike, and knows no review.
    figures.pop("costCurve" if columns or has_band else "caught", None)
    titles = _LOWER_CHARTS | {"caught": "explorer.caught_chart" if "fn" in dict(columns) else "decide.gain"}
    scores, bins, envelope = score_axis(ranking), histogram(ranking), ranking.curve.cost_curve
    html = render(
        "explorer",
        t,
        has_scores=ranking.has_scores,
        has_both_classes=ranking.has_both_classes,
        has_band=has_band,
        cost_labels=_cost_labels(dict(columns), t),
        can_reset=can_reset,
        class_names=class_names,
        parts=parts,
        colors=OUTCOME_COLORS | {"review": SECOND},
        rates=[(key, metric_name(key, t), metric_tip(key, t)) for key in (*_RATES, "accuracy", "cost_per_row")],
        fixed_stats=_ranking_stats(ranking, t),
        charts=[(name, t(key)) for name, key in titles.items() if name in figures],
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
