"""The requirements and the limits as one list, in which each thing that was agreed has one line and one verdict."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from cutline.analysis.cache import cached
from cutline.analysis.checks.requirements import Requirement, judge
from cutline.analysis.evaluation import AnyResult, Evaluation
from cutline.analysis.rules.conditions import Condition, parse
from cutline.analysis.rules.limits import LIMITED_RATES, LIMITS_OF_BOTH_ENDS
from cutline.analysis.rules.promises import why_no_promise
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.analysis.tasks.multilabel.result import MultilabelResult

LineVerdict = Literal["fail", "unproven", "pass", "promised"]
WORST_FIRST: tuple[LineVerdict, ...] = ("fail", "unproven", "pass", "promised")
LIMIT_SETTINGS = (*LIMITED_RATES, "max_flagged_count")

_COMPLEMENTS = {"fnr": "recall", "fpr": "specificity"}


@dataclass(frozen=True)
class AgreedLine:
    requirement: Requirement
    """What the line says and what was found. Its own verdict knows nothing of promises."""
    verdict: LineVerdict
    texts: tuple[str, ...] = ()
    """The entries of `Settings.require` that say this."""
    setting: str | None = None
    """The limit among the settings that says this."""
    confidence: float | None = None
    """That of the promise, where one was made or asked for."""
    cases: float | None = None
    """The limit on the share flagged, if it was given as a number of cases."""
    is_for_every_label: bool = False
    """The requirement is then that of the weakest label."""
    can_be_promised: bool = False
    """Whether a promise can be asked for, and has not been."""


@cached(keep=1)
def agreed_lines(evaluation: Evaluation) -> list[AgreedLine]:
    """For the leading model: the requirements as they were written, then the limits that none of them repeats."""
    by_meaning: dict[object, AgreedLine] = {}
    for requirement in evaluation.requirements_of(evaluation.leading):
        condition = parse(requirement.rule, evaluation.data)
        meaning = (as_limit(condition) or replace(condition, text="", is_strict=False), condition.label)
        line = _written_line(condition, requirement, evaluation)
        if meaning in by_meaning:
            earlier = by_meaning[meaning]
            line = replace(min(earlier, line, key=_badness), texts=earlier.texts + line.texts)
        by_meaning[meaning] = line
    lines = list(by_meaning.values())
    repeated = {line.setting for line in lines}
    for name in LIMIT_SETTINGS:
        if name not in repeated and getattr(evaluation.settings, name) is not None and _limited(evaluation):
            lines.append(_limit_line(name, evaluation))
    return lines


def lines_of(result: AnyResult, evaluation: Evaluation) -> list[AgreedLine]:
    """For any model. Limits and promises are listed for the leading one alone."""
    if result is evaluation.leading:
        return agreed_lines(evaluation)
    return [AgreedLine(judged, judged.verdict, (judged.rule,)) for judged in evaluation.requirements_of(result)]


def as_limit(condition: Condition) -> tuple[str, float] | None:
    """The setting and the value of the limit that says the same: a miss rate of at most 0.1 is a recall of 0.9."""
    if condition.is_relative:
        return None
    metric = condition.metric
    is_least = condition.is_least
    share = condition.limit
    if metric in _COMPLEMENTS:
        metric = _COMPLEMENTS[metric]
        is_least = not is_least
        share = 1 - share
    for name, rate in LIMITED_RATES.items():
        if rate == metric and is_least == name.startswith("min_"):
            return name, round(share, 14)
    return None


def _badness(line: AgreedLine) -> int:
    return WORST_FIRST.index(line.verdict)


def _limited(evaluation: Evaluation) -> list[BinaryResult]:
    """The results that the limits bind."""
    leading = evaluation.leading
    if isinstance(leading, MultilabelResult):
        return leading.labels
    return [leading] if isinstance(leading, BinaryResult) else []


def _written_line(condition: Condition, requirement: Requirement, evaluation: Evaluation) -> AgreedLine:
    line = AgreedLine(requirement, requirement.verdict, (condition.text,))
    limit = as_limit(condition)
    results = [result for result in _limited(evaluation) if condition.label in (None, result.ranking.positive)]
    if limit is None or not results:
        return line
    [result] = results
    name, share = limit
    in_force = getattr(result.settings, name)
    is_the_limit = in_force is not None and math.isclose(in_force, share, abs_tol=1e-13)
    if is_the_limit and condition.label is None:
        line = replace(line, setting=name)
    if result.guarantee.confidence and (is_the_limit or _is_promised(result, name, share)):
        return _with_promise(line, result, name, share)
    return replace(line, can_be_promised=condition.label is None and _can_promise(result, name, share))


def _limit_line(setting: str, evaluation: Evaluation) -> AgreedLine:
    lines = [_limit_of(result, setting) for result in _limited(evaluation)]
    if evaluation.data.task == "binary":
        return lines[0]
    sign = 1 if lines[0].requirement.is_least else -1
    weakest = min(lines, key=lambda line: (_badness(line), sign * line.requirement.value))
    return replace(weakest, is_for_every_label=True)


def _limit_of(result: BinaryResult, setting: str) -> AgreedLine:
    name = setting.removesuffix("_count")
    share = getattr(result.settings, setting)
    cases = None
    if setting != name:
        cases = share
        share = min(cases / result.objective.volume, 1.0)
    condition = Condition("", LIMITED_RATES[name], name.startswith("min_"), share)
    requirement = judge(condition, result)
    if requirement.verdict == "fail" and name not in result.measured.unmet:
        # A rule that was chosen within a limit sits right on it, and new data may fall on either side.
        requirement = replace(requirement, verdict="unproven", cause="too_close")
    if result.class_index is not None:
        requirement = replace(requirement, label=result.ranking.positive)
    line = AgreedLine(requirement, requirement.verdict, setting=setting, cases=cases)
    if result.guarantee.confidence:
        return _with_promise(line, result, name, share)
    return replace(line, can_be_promised=_can_promise(result, name, share))


def _with_promise(line: AgreedLine, result: BinaryResult, name: str, share: float) -> AgreedLine:
    """A promise that was asked for settles the verdict, unless the figure itself is on the wrong side."""
    verdict: LineVerdict = "unproven"
    if line.verdict == "fail":
        verdict = "fail"
    elif _is_promised(result, name, share):
        verdict = "promised"
    return replace(line, verdict=verdict, confidence=result.guarantee.confidence)


def _is_promised(result: BinaryResult, name: str, share: float) -> bool:
    """A promise covers every looser limit on the same rate."""
    if name not in result.guarantee.promised:
        return False
    spare = result.objective.limits.active[name] - share
    return spare >= -1e-13 if name.startswith("min_") else spare <= 1e-13


def _can_promise(result: BinaryResult, name: str, share: float) -> bool:
    if result.objective.review and name in LIMITS_OF_BOTH_ENDS:
        return False
    return 0 < share < 1 and why_no_promise(result.on_choosing_rows.decider) is None
