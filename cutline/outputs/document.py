"""An evaluation as the JSON document."""

import math
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from cutline.analysis.checks.comparison import PairedTest
from cutline.analysis.evaluation import AnyResult, Evaluation
from cutline.analysis.rows.selection import Rows
from cutline.analysis.tasks.regression.result import RegressionResult
from cutline.analysis.tasks.result import Assessment
from cutline.text import Phrase, Translator
from metrics_core.intervals import Estimate

JSON_FORMAT = 1
_COMPARED = ("cost_leads", "least_costs", "cheapest_models", "max_fpr", "ranking_metrics")


def document(evaluation: Evaluation, t: Translator) -> dict[str, Any]:
    data, comparison, first = evaluation.data, evaluation.comparison, evaluation.models[0]
    parts = evaluation.parts
    split = {"column": parts.split_column, "measured_on": parts.measured.name, "chosen_on": parts.choosing.name}
    found = {
        "format": JSON_FORMAT,
        "task": data.task,
        "rows": len(parts.measured),
        "rows_left_out": data.rows_left_out,
        "positive": data.roles.positive,
        "notes": [{"code": each.code, "message": each.text(t)} for each in evaluation.notes],
        "models": [_model(each, evaluation) for each in evaluation.models],
        "comparisons": compared(evaluation),
        "requirements": evaluation.requirements,
        "leading_model": evaluation.leading.model.name,
        "roles": data.roles,
        "split": split if parts.split_column else None,
        "fold": parts.fold_column,
        "cluster": parts.cluster_column,
        **({"standings": {name: getattr(comparison, name) for name in _COMPARED}} if comparison else {}),
        **({"baseline": first.baseline} if isinstance(first, RegressionResult) else {}),
    }
    return dict(plain(found, t))


def compared(evaluation: Evaluation) -> list[dict[str, Any]]:
    tests = {(each.a, each.b): vars(each) for each in evaluation.comparison.tests} if evaluation.comparison else {}
    untested = dict.fromkeys(each.name for each in fields(PairedTest)) if evaluation.comparison else {}
    return [
        {**tests.get((each.a, each.b), untested), "a": each.a, "b": each.b, **each.figures}
        | {"expected_cost_difference": _flat(each.expected), "cheaper": each.cheaper}
        for each in evaluation.pairs
    ]


def _flat(estimate: Estimate) -> dict[str, float]:
    return {"value": estimate.value, **vars(estimate.interval)}


def _model(result: AnyResult, evaluation: Evaluation) -> dict[str, Any]:
    formula, timeline, gaps = result.formula, evaluation.timeline_of(result), result.segments and result.segments.gaps
    segments = [
        {"name": each.name, "size": each.size, "small": each.is_small, "weak_in": each.weak_in}
        | {name: _flat(estimate) for name, estimate in each.estimates.items()}
        for each in (result.segments.groups if result.segments else ())
    ]
    return {
        "name": result.model.name,
        "metrics": result.measured.metrics,
        "intervals": result.measured.intervals,
        **result.details(),
        "new_data": result.new_data,
        "parts": _by_rows(result.parts.sides, result.sides),
        "overfitted": result.is_overfitted,
        "folds": _by_rows(result.parts.folds, result.folds),
        "fold_spread": result.fold_spread,
        "segments": segments,
        "segments_verdict": result.segments and result.segments.verdict,
        "gaps": {key: each.value for key, each in gaps.items()}
        | {"intervals": {key: each.interval for key, each in gaps.items()}}
        if gaps
        else None,
        "periods": timeline.periods if timeline else [],
        "rule": formula and {"sql": formula.sql, "python": formula.python},
    }


def _by_rows(groups: list[Rows], assessments: list[Assessment]) -> list[dict[str, Any]]:
    return [
        {"name": rows.name, "rows": len(rows), "metrics": each.metrics, "intervals": each.intervals}
        for rows, each in zip(groups, assessments, strict=True)
    ]


def plain(value: Any, t: Translator) -> Any:
    """As JSON holds it: NaN as null, infinities as text, and whole counts without a decimal point."""
    if isinstance(value, float):
        if not math.isfinite(value):
            return None if math.isnan(value) else str(float(value))
        return int(value) if value.is_integer() and abs(value) < 2**53 else float(value)
    if isinstance(value, Phrase):
        return t.write(value)
    if is_dataclass(value):
        value = {each.name: getattr(value, each.name) for each in fields(value)}
    if isinstance(value, dict):
        return {key: plain(each, t) for key, each in value.items()}
    return [plain(each, t) for each in value] if isinstance(value, list | tuple | np.ndarray) else value
