"""What was agreed, such as a recall of at least 0.9, and whether the rows show that it holds."""

import difflib
import math
import re
import unicodedata
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from cutline.analysis.tasks.result import ModelResult
from cutline.intake.numbers import parse_numbers
from cutline.text import LANGUAGES, Translator
from cutline.text.glossary import METRICS, metric_name
from cutline.text.messages import CutlineError
from metrics_core import Interval
from metrics_core.blocks import random_folds
from metrics_core.distributions import student_95
from metrics_core.inputs import are_counts

Verdict = Literal["pass", "unproven", "fail"]

_AT_LEAST, _AT_MOST = r">=|≥|at least|至少|不低于", r"<=|≤|at most|至多|不高于"
_RULE = re.compile(rf"(.+?)\s*(?:({_AT_LEAST})|{_AT_MOST})\s*(.+)", re.IGNORECASE)
# These describe the rule or the rows, and estimate nothing.
_EXACT = ("threshold", "auc_ci_low", "auc_ci_high", "best_shift")
_FEWEST_ROWS = 100
_FEWEST_OF_A_CLASS = 20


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
    if match is None or math.isnan(limit := float(parse_numbers([match[3]], ".").values[0])):
        raise CutlineError("bad_requirement", rule=rule[:80])
    names = {metric_name(key, Translator(each)).casefold(): key for each in LANGUAGES for key in keys if key in METRICS}
    typed = match[1].casefold()
    if (key := (names | {each: each for each in keys}).get(typed)) is None:
        raise CutlineError(
            "unknown_metric", name=match[1][:60], names=tuple(difflib.get_close_matches(typed, keys) or keys)
        )
    if key.endswith("_percent") and "%" in match[3]:
        limit = float(f"{100 * limit:.14g}")
    if key in METRICS and METRICS[key].range == "0 … 1" and not 0 <= limit <= 1:
        raise CutlineError("requirement_range", rule=rule[:80], name=key)
    return key, bool(match[2]), limit


def judge(rule: str, result: ModelResult[Any, Any]) -> Requirement:
    key, is_least, limit = parse(rule, list(result.measured.metrics))
    value, interval = _expected(key, result)
    sign = 1 if is_least else -1
    margin, reach = sign * (value - limit), sign * (value - (interval.low if is_least else interval.high))
    # Rows that the model learnt from prove nothing about others.
    is_shown = sign * ((interval.low if is_least else interval.high) - limit) >= 0 and not result.rows.is_training
    verdict: Verdict = "fail" if margin < -1e-13 * abs(limit) else "pass" if is_shown and margin >= 0 else "unproven"
    more = (
        result.rows.cases * ((reach / margin) ** 2 - 1)
        if verdict == "unproven" and reach > margin > 1e-9 * reach
        else math.inf
    )
    rows = math.ceil(float(f"{more:.2g}")) if more < 1e12 and not result.rows.is_training else None
    return Requirement(rule, result.model.name, key, is_least, limit, value, interval, verdict, rows)


def _expected(key: str, result: ModelResult[Any, Any]) -> tuple[float, Interval]:
    """For new data, where the measured rows also chose the rule."""
    own, estimate = result.measured.metrics[key], result.estimate
    if key in _EXACT or math.isnan(own):
        return own, Interval(own, own)
    value = estimate.metrics.get(key, own) if estimate else own
    if estimate and key in estimate.intervals:
        return value, estimate.intervals[key]
    interval = result.interval(key) or _jackknife(key, result)
    if math.isnan(value) or (result.fitted and result.new_data is None):
        return own, Interval.undefined("not_estimated")
    return value, interval.spanning(interval.scaled(1, value - own))


def _jackknife(key: str, result: ModelResult[Any, Any]) -> Interval:
    """For a metric with no formula for its interval: leave out one random hand of the rows at a time."""
    rows, own = result.rows, result.measured.metrics[key]
    if not are_counts(rows.weight):
        return Interval.undefined("fractional_weights")
    if len(rows) < _FEWEST_ROWS or result.rarest_class < _FEWEST_OF_A_CLASS:
        return Interval.undefined("too_few_rows")

    def without_each() -> list[dict[str, float]]:
        hands = random_folds(len(rows), rows.clusters, 40 if len(rows) < 100_000 else 16)
        rests = (rows.without(rows.select(np.flatnonzero(hands == each), "")) for each in range(hands.max() + 1))
        return [result.assess(result.rule, rest).metrics for rest in rests if len(rest)]

    values = np.array([each[key] for each in rows.memo.get(("jackknife", result.key), without_each)])
    if len(values) < 2 or not np.isfinite([own, *values]).all():
        return Interval.undefined("not_estimated")
    if not (error := float(values.std()) * math.sqrt(len(values) - 1)) > 1e-12 * abs(own):
        return Interval.undefined("zero_variance")
    reach, bias = student_95(len(values) - 1) * error, (len(values) - 1) * (float(values.mean()) - own)
    interval = Interval(own - reach, own + reach)
    if key in METRICS and METRICS[key].range == "0 … ∞" and own > 0:
        # A few large errors make such a figure too low more often than too high.
        interval = interval.spanning(Interval(own, own / (1 - reach / own) if reach < own else math.inf))
    return interval.spanning(interval.scaled(1, -float(np.clip(bias, -reach, reach))))
