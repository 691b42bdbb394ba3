"""Results as tidy DataFrames. One with nothing to hold is empty, and still has its columns."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import pandas as pd

from cutline.analysis.checks.cutoffs import ESTIMATES, cutoffs_of
from cutline.analysis.checks.gate import changed_rows
from cutline.analysis.checks.net_benefit import net_benefits_of
from cutline.analysis.evaluation import Evaluation
from cutline.analysis.settings import CELLS
from cutline.outputs.document import compared
from cutline.text import Translator
from cutline.text.messages import CutlineError
from metrics_core import Interval

_NO_INTERVAL = Interval.undefined("not_estimated")


class _Group(NamedTuple):
    """One model's results for one segment, period or fold."""

    model: str
    name: object
    rows: float
    metrics: Mapping[str, float]
    intervals: Mapping[str, Interval]


def _by_metric(kind: str, groups: Iterable[_Group]) -> pd.DataFrame:
    """A row for each group and metric. `kind` heads the column of the groups' names."""
    t = Translator("en")
    records = []
    for group in groups:
        name = t.write(group.name)
        for key, value in group.metrics.items():
            interval = group.intervals.get(key, _NO_INTERVAL)
            records.append(
                (group.model, name, group.rows, key, float(value), float(interval.low), float(interval.high))
            )
    return pd.DataFrame(records, columns=["model", kind, "rows", "metric", "value", "low", "high"])


def segments(evaluation: Evaluation) -> pd.DataFrame:
    groups = []
    for result in evaluation.models:
        if not result.segments:
            continue
        for segment in result.segments.groups:
            values = {key: estimate.value for key, estimate in segment.estimates.items()}
            intervals = {key: estimate.interval for key, estimate in segment.estimates.items()}
            groups.append(_Group(result.model.name, segment.name, segment.size, values, intervals))
    return _by_metric("segment", groups)


def periods(evaluation: Evaluation) -> pd.DataFrame:
    groups = []
    for result in evaluation.models:
        for period in evaluation.measured_periods(result):
            metrics = period.metrics | {"psi": period.psi}
            groups.append(_Group(result.model.name, period.name, period.rows, metrics, period.intervals))
    return _by_metric("period", groups)


def folds(evaluation: Evaluation) -> pd.DataFrame:
    groups = []
    for result in evaluation.models:
        for rows, fold in zip(result.parts.folds, result.folds, strict=True):
            groups.append(_Group(result.model.name, rows.name, len(rows), fold.metrics, fold.intervals))
    return _by_metric("fold", groups)


def cutoffs(evaluation: Evaluation) -> pd.DataFrame:
    records = []
    for result in evaluation.models:
        for cutoff in cutoffs_of(result):
            figures = [cutoff.metrics[cell] for cell in CELLS]
            for key in ESTIMATES:
                interval = cutoff.intervals.get(key, _NO_INTERVAL)
                figures += [cutoff.metrics[key], interval.low, interval.high]
            records.append((result.model.name, cutoff.threshold, *map(float, figures)))
    estimates = [key + end for key in ESTIMATES for end in ("", "_low", "_high")]
    return pd.DataFrame(records, columns=["model", "threshold", *CELLS, *estimates])


def net_benefits(evaluation: Evaluation) -> pd.DataFrame:
    leading = evaluation.leading.model.name
    records = []
    for benefits in net_benefits_of(evaluation):
        estimates = [(name, "flag nothing", estimate) for name, estimate in benefits.models.items()]
        estimates.append(("flag all", "flag nothing", benefits.flag_all))
        estimates += [(leading, name, estimate) for name, estimate in benefits.over_models.items()]
        estimates.append((leading, "flag all", benefits.over_flag_all))
        for model, against, estimate in estimates:
            figures = (estimate.value, estimate.interval.low, estimate.interval.high)
            records.append((benefits.risk, model, against, *map(float, figures)))
    return pd.DataFrame(records, columns=["risk", "model", "against", "value", "low", "high"])


def comparisons(evaluation: Evaluation) -> pd.DataFrame:
    if not evaluation.pairs:
        return pd.DataFrame(columns=["a", "b"])
    return pd.json_normalize(compared(evaluation), sep="_")


def requirements(evaluation: Evaluation) -> pd.DataFrame:
    records = []
    for requirement in evaluation.requirements:
        record = vars(requirement) | vars(requirement.interval)
        if requirement.difference_interval:
            record["difference_low"] = requirement.difference_interval.low
            record["difference_high"] = requirement.difference_interval.high
        records.append(record)
    columns = ["rule", "model", "metric", "limit", "value", "low", "high", "verdict", "more_rows", "cause", "label"]
    if evaluation.baseline:
        columns += ["baseline", "difference", "difference_low", "difference_high"]
    return pd.DataFrame(records, columns=columns)


def changes(evaluation: Evaluation) -> pd.DataFrame:
    baseline = evaluation.baseline
    if baseline is None:
        raise CutlineError("no_baseline")
    tables = {}
    for candidate in evaluation.candidates:
        changed = changed_rows(candidate, baseline)
        for change, positions in (("broken", changed.broken), ("fixed", changed.fixed)):
            tables[candidate.model.name, change] = candidate.rows.in_file(positions)
    return pd.concat(tables, names=["model", "change", "row"])
