"""What may speak against signing, whatever the task, in a line each. The report's second page says it in full."""

from collections.abc import Iterable
from functools import partial

from cutline.analysis.checks.segments import Segments
from cutline.analysis.evaluation import AnyResult, Evaluation
from cutline.text import Translator, numbers
from cutline.text.messages import Note
from cutline.views.amounts import about
from cutline.views.cells import model_name, money
from cutline.views.checks import periods
from cutline.views.checks.pairs import is_beaten
from cutline.views.rules.advice import is_followed
from cutline.views.sampling import UNCORRECTED, other_notes, sampling_notes
from cutline.views.tasks.signing import Gravity, Worry, has_agreement, period_words

# After these, the figures do not show what the rule would do, or show that it breaks what was agreed.
_GRAVE_NOTES = frozenset(
    {
        "auc_below_half",
        "constant_scores",
        "constraints_unmet",
        "limits_contradicted",
        "measured_on_training_rows",
        "one_class",
        "over_capacity",
    }
)


def sampling_worries(evaluation: Evaluation, t: Translator) -> list[Worry]:
    """Uneven labels mislead about every model, whichever one's scores gave them away."""
    warnings = [note for note in sampling_notes(evaluation) if note.is_warning]
    return [Worry(Gravity.STOP if note.code in UNCORRECTED else Gravity.CARE, note.text(t)) for note in warnings]


def note_worries(notes: Iterable[Note], evaluation: Evaluation, t: Translator) -> list[Worry]:
    other_models = [result.model.name for result in evaluation.models if result is not evaluation.leading]
    worries = []
    for note in other_notes(notes):
        if note.values.get("model") in other_models:
            gravity = Gravity.MINOR
        elif note.code in _GRAVE_NOTES:
            gravity = Gravity.STOP
        else:
            gravity = Gravity.CARE
        worries.append(Worry(gravity, note.text(t)))
    return worries


def limit_worries(result: AnyResult, t: Translator) -> list[Worry]:
    return [Worry(Gravity.STOP, t("worry.limits_conflict"))] if result.conflicts else []


def is_advice_worth_telling(result: AnyResult) -> bool:
    """Whether the advice names another rule than the report's, and has good grounds."""
    if result.is_advised:
        return False
    advice = result.advice
    if is_followed(result, result.recommended):
        return False
    if advice.action == "change":
        return True
    # Such a saving is against the default, which a chosen rule has already left behind.
    return advice.action == "set" and advice.is_saving_sure and result.rule.origin != "chosen"


def advice_worries(result: AnyResult, t: Translator) -> list[Worry]:
    if not is_advice_worth_telling(result):
        return []
    advice = result.advice
    if advice.fails:
        return [Worry(Gravity.CARE, t("worry.other_rule_fails", rules=advice.fails))]
    if advice.saving is None or not advice.is_saving_sure or result.rule.origin == "chosen":
        return [Worry(Gravity.CARE, t("worry.other_rule"))]
    volume = result.objective.volume
    write = partial(money, settings=result.settings)
    amount = about(advice.saving.value * volume, advice.saving.interval.scaled(volume), write, t)
    return [Worry(Gravity.CARE, t("worry.cheaper_rule", amount=amount, scope=period_words(result, t)))]


def rival_worries(evaluation: Evaluation, t: Translator) -> list[Worry]:
    result = evaluation.leading
    contest = evaluation.contest(result)
    if contest is None or not is_beaten(result, contest):
        return []
    return [Worry(Gravity.CARE, t("worry.other_model", model=model_name(contest.winner.model, t)))]


def group_worries(segments: Segments | None, t: Translator) -> list[Worry]:
    if segments is None or segments.verdict == "good":
        return []
    weak = [group for group in segments.worst_first if group.weak_in]
    if not weak:
        if segments.failure:
            return [Worry(Gravity.CARE, t(f"worry.{segments.failure}", group=segments.column))]
        return [Worry(Gravity.MINOR, t("worry.groups_open", group=segments.column))]
    segment = weak[0]
    metric = segment.worst
    write = numbers.amount if metric == "mae" else numbers.percent
    sentence = t(
        f"worry.group_{metric.removeprefix('subset_')}",
        group=segments.column,
        segment=segment.name,
        value=write(segment.estimates[metric].value),
    )
    return [Worry(Gravity.CARE, sentence)]


def time_worries(evaluation: Evaluation, t: Translator) -> list[Worry]:
    timeline = evaluation.timeline
    if timeline is None:
        return []
    worries = []
    worsening = periods.worry(timeline, t)
    if worsening:
        worries.append(Worry(Gravity.CARE, worsening))
    drifted = [period for period in timeline.periods if period.drifted]
    if drifted:
        worries.append(Worry(Gravity.CARE, t("worry.drift", first=timeline.periods[0].name, period=drifted[-1].name)))
    return worries


def basis_worries(result: AnyResult, t: Translator) -> list[Worry]:
    """Where the figures may flatter, or there is nothing to hold them against."""
    worries = []
    if result.fitted and result.new_data is None:
        worries.append(Worry(Gravity.CARE, t("worry.tuned")))
    if not result.settings.has_prices and not has_agreement(result):
        worries.append(Worry(Gravity.CARE, t("worry.no_yardstick")))
    if result.is_overfitted:  # the figures are from the other rows, so they stand
        worries.append(Worry(Gravity.MINOR, t("worry.overfitted")))
    return worries
