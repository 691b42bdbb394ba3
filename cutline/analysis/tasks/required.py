"""Requirements and the advice, for the tasks that weigh one other rule against the one in use and search no further."""

from collections.abc import Callable
from dataclasses import replace

from cutline.analysis.rows.selection import Rows
from cutline.analysis.rules.advice import Advice, RuleKind
from cutline.analysis.rules.conditions import Condition, parse
from cutline.analysis.tasks.result import AnyResult


def conditions_of(result: AnyResult) -> list[Condition]:
    return [parse(text, result.rows.data) for text in dict.fromkeys(result.settings.require)]


def with_requirements(
    advice: Advice[RuleKind], result: AnyResult, figure: Callable[[Condition, RuleKind, Rows], float]
) -> Advice[RuleKind]:
    """No requirement is given up for a saving, as far as the choosing rows tell. Any that still fails is named."""
    conditions = conditions_of(result)
    choosing = result.parts.choosing
    current = advice.current

    def failed(rule: RuleKind, rows: Rows) -> tuple[str, ...]:
        absolute = [condition for condition in conditions if not condition.is_relative]
        return tuple(condition.text for condition in absolute if condition.is_broken_by(figure(condition, rule, rows)))

    if advice.rule is not current:
        failed_before = failed(current, choosing)
        given_up = tuple(text for text in failed(advice.rule, choosing) if text not in failed_before)
        if given_up:
            advice = Advice("other_fails", current, current, unmet=given_up)
    on_baseline = tuple(
        condition.text
        for condition in conditions
        if condition.is_relative and figure(condition, advice.rule, choosing) != figure(condition, current, choosing)
    )
    return replace(advice, fails=failed(advice.rule, result.rows), on_baseline=on_baseline)
