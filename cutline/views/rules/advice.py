"""What to do and why, in a manager's words, for every task."""

from typing import Any

from cutline.analysis.evaluation import AnyResult
from cutline.analysis.rules.advice import Advice
from cutline.analysis.rules.classes import ClassRule
from cutline.analysis.rules.kinds import Rule, as_words
from cutline.analysis.rules.limits import describe
from cutline.analysis.rules.shift import Shift
from cutline.analysis.rules.threshold import AsPredicted, Band, Threshold
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.analysis.tasks.multilabel.result import MultilabelResult
from cutline.text import Phrase, Translator, numbers
from cutline.views.amounts import total_words
from cutline.views.cells import scope

_NOT_FITTED = ("given", "file", "decisions", "default")


def action_sentence(result: AnyResult, t: Translator) -> str:
    """The result's own rule as whole sentences, with the user's words for what is done with a flagged case."""
    rule = result.rule
    if isinstance(rule, Shift):
        return _shift_action(rule, t)
    first, *others = rule.words
    action = result.settings.action.strip().rstrip(".。")
    if action and isinstance(rule, Threshold):
        words = {"action": action, "opening_action": action[0].upper() + action[1:]}
        first = Phrase(first.key.replace("decide.", "act."), {**first.values, **words})
    return t.sentences(*map(t.write, (first, *others)))


def _shift_action(rule: Shift, t: Translator) -> str:
    if not rule.value:
        return t("act.as_they_are", model=rule.model.name)
    key = "act.add" if rule.value > 0 else "act.subtract"
    return t(key, shift=numbers.exact(abs(rule.value)), model=rule.model.name)


def advice_sentence(result: AnyResult, t: Translator) -> str:
    """Whether to keep, change or set the rule, why, and what that saves or costs.

    It names the rules that it speaks of, so it holds for a result under the rule in use and under the recommended one.
    """
    t = t.under(result.settings)
    advice = result.advice
    if isinstance(result, MultilabelResult):
        sentences = _by_label(result, t)
    else:
        sentences = [_why(result, t), _against_current(result, t), _implied_costs(advice, t)]
    return t.sentences(*sentences, *_requirements_left_aside(advice, t))


def is_followed(in_use: AnyResult, recommended: AnyResult) -> bool:
    """Whether there is nothing left to change or set."""
    if isinstance(in_use.rule, ClassRule):
        return bool(in_use.rule == recommended.rule)
    return bool(in_use.rule.saved == recommended.rule.saved)


def is_only_moved(result: AnyResult) -> bool:
    """Whether the thresholds in use were just moved into what was agreed, as they are without costs or a goal."""
    if isinstance(result, MultilabelResult):
        fitted = [label for label in result.labels if label.fitted]
        return bool(fitted) and all(map(is_only_moved, fitted))
    if not isinstance(result, BinaryResult) or result.rule.origin != "recommended":
        return False
    objective = result.rule.objective
    return objective is not None and objective.goal is None and not isinstance(result.advice.current, AsPredicted)


def rule_name(rule: Rule) -> Phrase:
    """A rule in a few words, to stand inside a sentence."""
    if isinstance(rule, AsPredicted):
        return Phrase("rule_name.predicted")
    if isinstance(rule, Band):
        return Phrase("rule_name.band", {"threshold": as_words(rule.shown), "low": as_words(rule.shown_low)})
    if isinstance(rule, Threshold):
        if rule.shown == numbers.NO_THRESHOLD:
            return Phrase("phrase.flagging_nothing")
        return Phrase("rule_name.threshold", {"threshold": rule.shown})
    if isinstance(rule, Shift) and rule.value:
        return Phrase("rule_name.shift", {"shift": numbers.exact(rule.value)})
    if isinstance(rule, ClassRule):
        return Phrase("rule_name.by_cost" if rule.by_cost else "rule_name.by_model")
    return Phrase("rule_name.no_shift")


def _why(result: AnyResult, t: Translator) -> str:
    advice = result.advice
    names = {"current": rule_name(advice.current), "new": rule_name(advice.rule)}
    if isinstance(result, BinaryResult):
        if not (result.ranking.has_scores and result.ranking.on(result.parts.choosing).has_both_classes):
            return t("advice.no_other", **names)
        if advice.reason == "no_other":
            return t("advice.keep_beyond_limits", **names)
        if _is_stopgap(advice):
            return t("advice.beyond_limits", **names)
    unmet = _limits(result) if advice.reason == "breaks_limit" else advice.unmet
    key = advice.reason if advice.reason != "none_in_use" or not _is_constrained(result) else "none_in_use_within"
    rows = Phrase("advice.these_rows")
    if result.parts.is_held_out:
        rows = Phrase("advice.part", {"part": result.parts.choosing.name})
    return t(f"advice.{key}", goal=Phrase(f"goal.{_goal(result)}"), unmet=unmet, rows=rows, **names)


def _is_stopgap(advice: Advice[Threshold]) -> bool:
    """Whether no rule is in use, and none can be shown to meet the limits."""
    return advice.reason == "none_in_use" and bool(advice.rule.conflict or advice.rule.unpromised)


def _goal(result: AnyResult) -> str:
    return (result.objective.goal or "cost") if isinstance(result, BinaryResult) else "cost"


def _is_constrained(result: AnyResult) -> bool:
    if not isinstance(result, BinaryResult):
        return False
    return bool(result.objective.limits.active or set(result.settings.require) - set(result.advice.on_baseline))


def _limits(result: AnyResult) -> tuple[Phrase, ...]:
    """Those that the rule in use breaks."""
    unmet = result.advice.unmet
    limits = describe(result.objective, [name for name in unmet if name in result.objective.limits.active])
    if len(limits) < len(unmet):
        return (*limits, Phrase("advice.review_capacity"))
    return limits


def _against_current(result: AnyResult, t: Translator) -> str:
    """A saving only if it is sure. What a limit or a requirement costs is said even if it is not."""
    advice = result.advice
    saving = advice.saving
    if saving is None or advice.current.origin not in _NOT_FITTED:
        return ""
    if rule_name(advice.rule) == rule_name(advice.current):
        return ""  # the search came out at the default
    if advice.is_saving_sure:
        key = "advice.saves"
    elif saving.interval.high < 0 or (saving.value < 0 and _is_constrained(result)):
        key = "advice.costs_more"
    elif result.parts.is_held_out:
        key = "advice.unconfirmed"
    elif advice.reason == "worse" and _goal(result) == "cost":
        key = "advice.unsure_on_new_cases"  # beyond chance on these rows, but not once their optimism is taken off
    else:
        key = "advice.could_be_chance"
    amounts = total_words(saving, result, t)
    return t(key, current=rule_name(advice.current), measured=result.rows.name, scope=scope(result, t), **amounts)


def _implied_costs(advice: Advice[Any], t: Translator) -> str:
    ratio = advice.implied_cost_ratio
    if ratio is None or advice.action != "keep":
        return ""
    larger = numbers.amount(float(f"{max(ratio, 1 / ratio):.2g}"))
    if larger == "1":
        return t("advice.implies_equal")
    return t("advice.implies_miss" if ratio > 1 else "advice.implies_alarm", ratio=larger)


def _requirements_left_aside(advice: Advice[Any], t: Translator) -> list[str]:
    sentences = []
    if advice.conflict:
        key = "advice.conflict" if len(advice.conflict) > 1 else "advice.out_of_reach"
        sentences.append(t(key, rules=advice.conflict))
    if advice.fails:
        is_shifted = isinstance(advice.rule, Shift) and advice.rule.value
        sentences.append(t("advice.fails_shifted" if is_shifted else "advice.fails", rules=advice.fails))
    if advice.on_baseline:
        sentences.append(t("note.baseline_not_followed", rules=advice.on_baseline))
    return sentences


def _by_label(result: MultilabelResult, t: Translator) -> list[str]:
    """A sentence for each reason, with the labels that it holds for. Those that call for a change come first."""
    groups: dict[str, list[Phrase]] = {}
    for label in sorted(result.every_label, key=lambda label: label.advice.rule is label.advice.current):
        advice = label.advice
        name = Phrase("format.quoted", {"name": label.ranking.positive})
        if advice.rule is not advice.current:
            values = {"label": label.ranking.positive, "threshold": as_words(advice.rule.shown)}
            name = Phrase("rule_words.label_at", values)
        groups.setdefault("beyond_limits" if _is_stopgap(advice) else advice.reason, []).append(name)
    return [t(f"label_advice.{reason}", labels=tuple(labels)) for reason, labels in groups.items()]
