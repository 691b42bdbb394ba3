"""Results as tidy DataFrames. One with nothing to hold is empty, and still has its columns."""

from collections.abc import Iterable, Mapping

import pandas as pd

from cutline.analysis.evaluation import Evaluation
from cutline.outputs.document import compared
from cutline.text import Translator
from metrics_core import Interval

_NO_INTERVAL = Interval.undefined("not_estimated")
Group = tuple[str, object, float, Mapping[str, float], Mapping[str, Interval]]


def _by_metric(kind: str, groups: Iterable[Group]) -> pd.DataFrame:
    write, rows = Translator("en").write, []
    for model, name, size, metrics, intervals in groups:
        for key, value in metrics.items():
            interval = intervals.get(key, _NO_INTERVAL)
            rows.append((model, write(name), size, key, float(value), float(interval.low), float(interval.high)))
    return pd.DataFrame(rows, columns=["model", kind, "rows", "metric", "value", "low", "high"])


def segments(evaluation: Evaluation) -> pd.DataFrame:
    groups: list[Group] = []
    for result in evaluation.models:
        for each in result.segments.groups if result.segments else ():
            values = {key: own.value for key, own in each.estimates.items()}
            intervals = {key: own.interval for key, own in each.estimates.items()}
            groups.append((result.model.name, each.name, each.size, values, intervals))
    return _by_metric("segment", groups)


def periods(evaluation: Evaluation) -> pd.DataFrame:
    groups = (
        (result.model.name, each.name, each.rows, each.metrics | {"psi": each.psi}, each.intervals)
        for result in evaluation.models
        if (timeline := evaluation.timeline_of(result))
        for each in timeline.periods
    )
    return _by_metric("period", groups)


def folds(evaluation: Evaluation) -> pd.DataFrame:
    groups = (
        (result.model.name, rows.name, len(rows), each.metrics, each.intervals)
        for result in evaluation.models
        for rows, each in zip(result.parts.folds, result.folds, strict=True)
    )
    return _by_metric("fold", groups)


def comparisons(evaluation: Evaluation) -> pd.DataFrame:
    return pd.json_normalize(compared(evaluation), sep="_") if evaluation.pairs else pd.DataFrame(columns=["a", "b"])


def requirements(evaluation: Evaluation) -> pd.DataFrame:
    columns = ["rule", "model", "metric", "limit", "value", "low", "high", "verdict", "more_rows"]
    return pd.DataFrame([vars(each) | vars(each.interval) for each in evaluation.requirements], columns=columns)
