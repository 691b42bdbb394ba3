"""An evaluation as the JSON document."""

import math
from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from cutline.analysis.checks.comparison import PairedTest
from cutline.analysis.checks.cutoffs import cutoffs_of
from cutline.analysis.checks.net_benefit import NetBenefits, is_asked_for, net_benefits_of
from cutline.analysis.checks.periods import Timeline
from cutline.analysis.checks.segments import Segment, Segments
from cutline.analysis.evaluation import AnyResult, Evaluation
from cutline.analysis.rows.parts import Parts
from cutline.analysis.rows.selection import Rows
from cutline.analysis.tasks.result import Assessment
from cutline.text import Phrase, Translator
from metrics_core.intervals import Estimate
from metrics_core.sampling import effective_size

JSON_FORMAT = 1
_STANDINGS = ("cost_leads", "least_costs", "cheapest_models", "max_fpr", "ranking_metrics")


def document(evaluation: Evaluation, t: Translator) -> dict[str, Any]:
    data = evaluation.data
    parts = evaluation.parts
    split = {"column": parts.split_column, "measured_on": parts.measured.name, "chosen_on": parts.choosing.name}
    findings = {
        "format": JSON_FORMAT,
        "task": data.task,
        "rows": len(parts.measured),
        "rows_left_out": data.rows_left_out,
        "positive": data.roles.positive,
        "notes": [{"code": note.code, "message": note.text(t)} for note in evaluation.notes],
        "models": [_model(result, evaluation) for result in evaluation.models],
        "comparisons": compared(evaluation),
        "requirements": evaluation.requirements,
        "leading_model": evaluation.leading.model.name,
        "roles": data.roles,
        "split": split if parts.split_column else None,
        "fold": parts.fold_column,
        "cluster": parts.cluster_column,
        "sampling": _sampling(parts),
    }
    if evaluation.comparison:
        findings["standings"] = {name: getattr(evaluation.comparison, name) for name in _STANDINGS}
        benefits = net_benefits_of(evaluation) if is_asked_for(evaluation.settings) else []
        findings["net_benefits"] = list(map(_net_benefits, benefits))
    if data.task == "regression":
        findings["baseline"] = evaluation.leading.baseline
    return dict(plain(findings, t))


def _sampling(parts: Parts) -> dict[str, Any] | None:
    if parts.sampling is None:
        return None
    rows = parts.measured
    return {**vars(parts.sampling), "cases": rows.cases, "effective_rows": effective_size(np.asarray(rows.weight))}


def compared(evaluation: Evaluation) -> list[dict[str, Any]]:
    tests = {}
    untested: dict[str, Any] = {}
    if evaluation.comparison:
        tests = {(test.a, test.b): vars(test) for test in evaluation.comparison.tests}
        untested = dict.fromkeys(entry.name for entry in fields(PairedTest))
    return [
        {
            **tests.get((pair.a, pair.b), untested),
            "a": pair.a,
            "b": pair.b,
            **pair.figures,
            "expected_cost_difference": _flat(pair.expected),
            "cheaper": pair.cheaper,
        }
        for pair in evaluation.pairs
    ]


def _flat(estimate: Estimate) -> dict[str, float]:
    return {"value": estimate.value, **vars(estimate.interval)}


def _net_benefits(benefits: NetBenefits) -> dict[str, Any]:
    return {
        "risk": benefits.risk,
        "flag_all": _flat(benefits.flag_all),
        "models": {name: _flat(estimate) for name, estimate in benefits.models.items()},
        "over_flag_all": _flat(benefits.over_flag_all),
        "over_models": {name: _flat(estimate) for name, estimate in benefits.over_models.items()},
    }


def _model(result: AnyResult, evaluation: Evaluation) -> dict[str, Any]:
    formula = result.formula
    segments = result.segments
    timeline = evaluation.timeline_of(result)
    return {
        "name": result.model.name,
        "metrics": result.measured.metrics,
        "intervals": result.measured.intervals,
        **result.details(),
        "cutoffs": cutoffs_of(result),
        "recommendation": result.recommendation_details(),
        "new_data": result.new_data,
        "parts": _by_rows(result.parts.sides, result.sides),
        "overfitted": result.is_overfitted,
        "folds": _by_rows(result.parts.folds, result.folds),
        "fold_spread": result.fold_spread,
        "segments": list(map(_segment, segments.groups)) if segments else [],
        "segments_verdict": segments.verdict if segments else None,
        "gaps": _gaps(segments),
        "periods": evaluation.measured_periods(result),
        "over_time": _over_time(timeline) if timeline else None,
        "rule": {"sql": formula.sql(evaluation.settings.sql_dialect), "python": formula.python()} if formula else None,
    }


def _over_time(timeline: Timeline) -> dict[str, Any]:
    """Its `periods` are null where they are the model's own `periods`, which are of the measured rows."""
    is_of_measured_rows = timeline.calendar.is_of_measured_rows
    history = timeline.history
    return {
        "verdict": history.verdict,
        "metric": history.leading.metric if history.leading else None,
        "trends": history.trends,
        "covers": "measured" if is_of_measured_rows else "all_but_training",
        "training_gap": timeline.training_gap,
        "periods": None if is_of_measured_rows else timeline.periods_in_full,
    }


def _segment(segment: Segment) -> dict[str, Any]:
    estimates = {key: _flat(estimate) for key, estimate in segment.estimates.items()}
    return {
        "name": segment.name,
        "size": segment.size,
        "small": segment.is_small,
        "weak_in": segment.weak_in,
    } | estimates


def _gaps(segments: Segments | None) -> dict[str, Any] | None:
    if segments is None or not segments.gaps:
        return None
    values = {key: gap.value for key, gap in segments.gaps.items()}
    return {**values, "intervals": {key: gap.interval for key, gap in segments.gaps.items()}}


def _by_rows(groups: Sequence[Rows], assessments: Sequence[Assessment]) -> list[dict[str, Any]]:
    return [
        {"name": rows.name, "rows": len(rows), "metrics": assessment.metrics, "intervals": assessment.intervals}
        for rows, assessment in zip(groups, assessments, strict=True)
    ]


def plain(value: Any, t: Translator) -> Any:
    """As JSON holds it: NaN as null, infinities as text, and whole counts without a decimal point."""
    if isinstance(value, float):
        return _plain_number(value)
    if isinstance(value, Phrase):
        return t.write(value)
    if is_dataclass(value):
        value = {entry.name: getattr(value, entry.name) for entry in fields(value)}
    if isinstance(value, dict):
        return {key: plain(item, t) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [plain(item, t) for item in value]
    return value


def _plain_number(value: float) -> float | int | str | None:
    if math.isnan(value):
        return None
    if math.isinf(value):
        return str(float(value))
    return int(value) if value.is_integer() and abs(value) < 2**53 else float(value)
