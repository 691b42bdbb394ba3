"""Everything that the explorer needs to move without asking Python."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cutline.analysis.cache import cached
from cutline.analysis.rows.parts import Parts
from cutline.analysis.rows.selection import Rows
from cutline.analysis.rules.threshold import Band
from cutline.analysis.scores.axis import histogram, score_axis
from cutline.analysis.scores.ranking import Ranking
from cutline.analysis.settings import CELLS
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.outputs.explorer.backdrops import backdrops
from cutline.outputs.explorer.points import choices, points_and_state
from cutline.text import Translator
from cutline.text.glossary import metric_name
from cutline.views.blocks import Cell, Stat
from cutline.views.cells import metric_cell, metric_tip, money_pattern
from cutline.views.figures.theme import ACCENT, OUTCOME_COLORS, SECOND, values
from cutline.views.sampling import shown_count
from cutline.web.markup import render
from metrics_core.inputs import Floats
from metrics_core.points import Points

_RATES = {"recall": "no_positives", "precision": "nothing_flagged", "specificity": "no_negatives", "f1": "no_positives"}
_LIVE_RATES = (*_RATES, "accuracy", "cost_per_row")
# The others follow from these and the matrix, or repeat a sentence.
_MAIN_TILES = ("recall", "precision", "specificity", "auc")
_ERRORS = (
    "cost_not_finite",
    "cost_negative",
    "cost_miss_below_hit",
    "cost_alarm_below_rejection",
    "cost_no_penalty",
    "bad_percent_within",
    "percent_or_share",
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
_LOWEST_BAR = 0.02


@dataclass(frozen=True)
class _Layout:
    """What decides which controls and charts the explorer has."""

    cost_columns: tuple[tuple[str, str], ...]
    has_band: bool
    part_names: tuple[str, ...]
    """Empty where there is nothing to switch between."""
    choosing_name: str
    can_reset: bool


def explorer_payload(
    result: BinaryResult, t: Translator, *, identity: str = "", version: int = 0, can_reset: bool = False
) -> dict[str, Any]:
    """One view for each part of a split. `identity` tells one data set from another, and `version` is its changes'."""
    t = t.for_costs(True)
    parts = result.parts
    shown_parts = _shown_parts(parts)
    layout = _Layout(
        cost_columns=result.objective.columns,
        has_band=result.rule.low is not None,
        part_names=tuple(t.write(part.name) for part in shown_parts) if len(shown_parts) > 1 else (),
        choosing_name=t.write(parts.choosing.name) if len(shown_parts) > 1 else "",
        can_reset=can_reset,
    )
    choice = choices(result)
    cost_columns = dict(result.objective.columns)
    return {
        "identity": identity,
        "version": version,
        "name": result.ranking.name,
        "lowName": result.rule.low_name if isinstance(result.rule, Band) else None,
        "label": result.ranking.positive,
        "sign": result.model.sign,
        "hasScores": result.ranking.has_scores,
        "hasLimits": bool(result.objective.limits.active),
        "hasUnit": bool(result.settings.unit.strip()) or not result.objective.is_plain,
        "isEstimated": result.rows.is_sampled,
        "columns": cost_columns,
        "names": _cost_labels(cost_columns, t) | {name: t(key) for name, key in _NAMES.items()},
        "follows": _follows(result),
        "money": money_pattern(result.settings),
        "isRecommended": result.rule.origin == "recommended",
        "hasVolume": bool(result.settings.volume),
        "measured": shown_parts.index(parts.measured),
        "views": [_view(result, part, choice, layout, t) for part in shown_parts],
        "colors": OUTCOME_COLORS | {"accent": ACCENT, "second": SECOND},
        "text": t.section("live") | {key: t(f"chart.{key}") for key in ("flag_nothing", "flag_all")},
        "textWithoutCosts": t.section("mistakes.live"),
        "reasons": {key: t(f"reason.{reason}") for key, reason in _RATES.items()},
        "errors": {code: text for code, text in t.section("error").items() if code in _ERRORS},
    }


def _shown_parts(parts: Parts) -> list[Rows]:
    """The choosing and the measured rows, and as many others as fit, in the split's order."""
    if not parts.sides:
        return [parts.measured]
    needed = [parts.choosing, parts.measured]
    others = [part for part in parts.sides if part not in needed]
    shown = needed + others[: _MOST_PARTS - len(needed)]
    return [part for part in parts.sides if part in shown]


def _view(result: BinaryResult, part: Rows, choice: Points, layout: _Layout, t: Translator) -> dict[str, Any]:
    settings = result.settings
    ranking = result.ranking.on(part)
    folds = tuple(result.parts.folds) if part is result.rows else ()
    return {
        **_fixed_parts(ranking, folds, layout, t),
        **points_and_state(result, ranking, choice),
        "part": t.write(part.name) if layout.part_names else None,
        "choosingPart": layout.choosing_name if layout.part_names and part is not result.parts.choosing else None,
        "volume": settings.volume or part.cases,
        "scope": t(f"scope.{settings.period}")
        if settings.volume
        else t("scope.file", count=shown_count(part.cases, part)),
    }


def _follows(result: BinaryResult) -> bool:
    """Whether the rule is the cheapest by choice, and so moves with the costs."""
    objective = result.rule.objective
    if result.rule.origin != "chosen" or objective is None or objective.goal != "cost":
        return False
    review = objective.review
    return review is None or (review.high is None and review.low is None)


def _cost_labels(columns: Mapping[str, str], t: Translator) -> dict[str, str]:
    labels = {cell: t(f"cost.{cell}") for cell in CELLS}
    for cell, column in columns.items():
        labels[cell] = t("explorer.times_column", cost=labels[cell], column=column)
    return labels


@cached(keep=8)
def _fixed_parts(ranking: Ranking, folds: tuple[Rows, ...], layout: _Layout, t: Translator) -> dict[str, Any]:
    """What no threshold and no cost changes."""
    cost_columns = dict(layout.cost_columns)
    class_names = (ranking.positive, ranking.negative or t("explorer.the_rest"))
    figures = backdrops(ranking, [ranking.on(fold).chart_points for fold in folds], class_names, t)
    # The cost curve counts every miss alike, and knows no review.
    figures.pop("costCurve" if cost_columns or layout.has_band else "caught", None)
    titles = _LOWER_CHARTS | {"caught": "explorer.caught_chart" if "fn" in cost_columns else "decide.gain"}
    main_tiles, more_tiles = _tiles(ranking, t)
    html = render(
        "explorer",
        t,
        has_scores=ranking.has_scores,
        has_both_classes=ranking.has_both_classes,
        has_band=layout.has_band,
        cost_labels=_cost_labels(cost_columns, t),
        can_reset=layout.can_reset,
        class_names=class_names,
        parts=layout.part_names,
        colors=OUTCOME_COLORS | {"review": SECOND},
        cheapest_label=_cheapest_label(layout, t),
        live_rates=_LIVE_RATES,
        main_tiles=main_tiles,
        more_tiles=more_tiles,
        charts=[(name, t(key)) for name, key in titles.items() if name in figures],
    )
    axis = score_axis(ranking)
    bins = histogram(ranking)
    return {
        "html": html,
        "figures": figures,
        "axis": {"low": axis.low, "high": axis.high, "isLog": axis.is_log},
        "histogram": {"up": values(_heights(bins.positives), 3), "down": values(-_heights(bins.negatives), 3)},
        "envelope": _envelope(ranking),
    }


def _envelope(ranking: Ranking) -> dict[str, list[float | None]] | None:
    curve = ranking.curve.cost_curve
    if curve is None:
        return None
    return {"x": values(curve.probability_cost), "y": values(curve.normalized_cost)}


def _heights(shares: Floats) -> Floats:
    """Each class fills its half. Square roots keep the tails visible, which is where the errors are."""
    if not shares.any():
        return shares
    heights = np.maximum(np.sqrt(shares / shares.max()), _LOWEST_BAR)
    return np.where(shares > 0, heights, 0)


def _cheapest_label(layout: _Layout, t: Translator) -> str:
    if layout.part_names:
        return t("explorer.go_cheapest_on_part", part=layout.choosing_name)
    return t("explorer.go_cheapest")


def _tiles(ranking: Ranking, t: Translator) -> tuple[dict[str, Stat], dict[str, Stat]]:
    """Those in view, and those that are folded away. The browser fills in the rates."""
    cells = {key: Cell("") for key in _LIVE_RATES}
    if ranking.has_scores and ranking.has_both_classes:
        cells |= _ranking_cells(ranking, t)
    tiles = {key: Stat(metric_name(key, t), replace(cell, tip=metric_tip(key, t))) for key, cell in cells.items()}
    main = {key: tile for key, tile in tiles.items() if key in _MAIN_TILES}
    more = {key: tile for key, tile in tiles.items() if key not in _MAIN_TILES}
    return main, more


def _ranking_cells(ranking: Ranking, t: Translator) -> dict[str, Cell]:
    auc = metric_cell("auc", ranking.auc, t, ranking.auc_interval)
    if not np.isnan(ranking.auc_interval.low):
        auc = replace(auc, detail=t("format.bracketed", text=auc.detail))
    return {"auc": auc, "average_precision": metric_cell("average_precision", ranking.curve.average_precision, t)}
