"""What was agreed, such as a recall of at least 0.9, and whether the rows show that it holds."""

import difflib
import math
import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from cutline.analysis.checks.jackknife import jackknife_interval
from cutline.analysis.metrics import METRICS, SHARE
from cutline.analysis.tasks.result import AnyResult
from cutline.intake.numbers import parse_numbers
from cutline.text import LANGUAGES, Translator
from cutline.text.glossary import metric_name
from cutline.text.messages import CutlineError
from metrics_core import Interval

Verdict = Literal["pass", "unproven", "fail"]

_AT_LEAST = r">=|≥|at least|至少|不低于"
_AT_MOST = r"<=|≤|at most|至多|不高于"
_RULE = re.compile(rf"(.+?)\s*(?:({_AT_LEAST})|{_AT_MOST})\s*(.+)", re.IGNORECASE)


@dataclass(frozen=True)
class Requirement:
    rule: str
    model: str
    metric: str
    is_least: bool
    limit: float
    value: float
    interval: Interval
    verdict: Verdict
    more_rows: int | None
    """About how many would settle an unproven one, if they are like these."""


def parse(rule: str, keys: list[str]) -> tuple[str, bool, float]:
    """The metric, whether the limit is a floor, and the limit. A metric may also go by its name on screen."""
    match = _RULE.fullmatch(unicodedata.normalize("NFKC", rule).strip())
    limit = float(parse_numbers([match[3]], ".").values[0]) if match else math.nan
    if match is None or math.isnan(limit):
        raise CutlineError("bad_requirement", rule=rule[:80])
    key = _metric_called(match[1], keys)
    if key.endswith("_percent") and "%" in match[3]:
        limit = float(f"{100 * limit:.14g}")
    if key in METRICS and METRICS[key].bounds == SHARE and not 0 <= limit <= 1:
        raise CutlineError("requirement_range", rule=rule[:80], name=key)
    return key, bool(match[2]), limit


def _metric_called(name: str, keys: list[str]) -> str:
    typed = name.casefold()
    if typed in keys:
        return typed
    for language in LANGUAGES:
        for key in keys:
            if key in METRICS and metric_name(key, Translator(language)).casefold() == typed:
                return key
    raise CutlineError("unknown_metric", name=name[:60], names=tuple(difflib.get_close_matches(typed, keys) or keys))


def judge(rule: str, result: AnyResult) -> Requirement:
    key, is_least, limit = parse(rule, list(result.measured.metrics))
    value, interval = _expected(key, result)
    sign = 1 if is_least else -1
    worse_end = interval.low if is_least else interval.high
    margin = sign * (value - limit)
    verdict: Verdict = "unproven"
    more_rows = None
    if margin < -1e-13 * abs(limit):
        verdict = "fail"
    elif not result.rows.is_training:  # rows that the model learnt from prove nothing about others
        if margin >= 0 and sign * (worse_end - limit) >= 0:
            verdict = "pass"
        else:
            more_rows = _more_rows(result.rows.cases, margin, sign * (value - worse_end))
    return Requirement(rule, result.model.name, key, is_least, limit, value, interval, verdict, more_rows)


def _more_rows(cases: float, margin: float, half_width: float) -> int | None:
    """An interval narrows with the root of the rows."""
    if not half_width > margin > 1e-9 * half_width:
        return None
    more = cases * ((half_width / margin) ** 2 - 1)
    return math.ceil(float(f"{more:.2g}")) if more < 1e12 else None


def _expected(key: str, result: AnyResult) -> tuple[float, Interval]:
    """For new data, where the measured rows also chose the rule."""
    measured = result.measured.metrics[key]
    if key not in METRICS or not METRICS[key].has_interval or math.isnan(measured):
        return measured, Interval(measured, measured)
    estimate = result.estimate
    value = estimate.metrics.get(key, measured) if estimate else measured
    if estimate and key in estimate.intervals:
        return value, estimate.intervals[key]
    if math.isnan(value) or (result.fitted and result.new_data is None):
        return measured, Interval.undefined("not_estimated")
    interval = result.interval(key) or jackknife_interval(key, result)
    return value, interval.spanning(interval.scaled(1, value - measured))
