"""Which columns are the models' outputs. Names and values both count, and what could be one is never dropped unsaid."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cutline.intake import limits, vocabulary
from cutline.intake.column import OUTPUTS, Column, named
from cutline.intake.fit import Fit, fit, is_same_information, ranks_alike
from cutline.intake.predictions import Roles
from cutline.intake.propose.class_columns import are_numbered, distributions, named_classes, sum_to_one
from cutline.intake.propose.confidence import explains_decisions, is_confidence_in
from cutline.intake.propose.label_columns import paired_outputs
from cutline.text import Phrase
from cutline.text.messages import CutlineError, Note, QuestionError, note

# The reasons for leaving out a column that could be a model.
_WORTH_A_NOTE = (
    "other_target",
    "same_ranking",
    "unexplained",
    "weak",
    "off_scale",
    "not_chosen",
    "named_otherwise",
    "copy",
)


@dataclass(frozen=True)
class Outputs:
    scores: list[Column]
    predicted: list[Column]
    reasons: dict[str, str] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)


def propose_outputs(
    truths: Sequence[Column], given: Outputs, free: Sequence[Column], roles: Roles, has_header: bool
) -> Outputs:
    if len(truths) > 1 or roles.task == "multilabel":
        scores, predicted = paired_outputs(truths, given.scores, given.predicted, free)
        return Outputs(scores, predicted, {each.name: "paired" for each in (*scores, *predicted)})
    [truth], is_given = truths, bool(given.scores or given.predicted)
    fits = {each: fit(each, truth) for each in free}
    reasons = _reasons(truth, fits, roles, [*given.scores, *given.predicted])
    if is_given:
        scores, predicted = given.scores, given.predicted or _source_of_confidence(given.scores, fits, roles)
        reasons = {each: "not_chosen" if why in ("name", "values", "class") else why for each, why in reasons.items()}
        reasons |= dict.fromkeys(predicted, "confidence_source")
    else:
        scores, predicted = _chosen(truth, fits, reasons, roles, has_header)
    if truth.is_two_valued and scores:
        explained = [
            each for each in fits if fits[each].kind == "labels" and reasons[each] in ("name", "values", "not_chosen")
        ]
        for each in explained:
            is_explained = any(explains_decisions(score, each) for score in scores[: 2 * limits.MODELS])
            reasons[each] = "decisions_of" if is_explained else "unexplained"
    used = [*scores, *predicted]
    guessed = tuple(each.name for each in used if reasons.get(each) == "values")
    notes = [note("prediction_guessed", columns=guessed)] * bool(guessed) + _left_out(truth, fits, reasons, used)
    return Outputs(scores, predicted, {each.name: why for each, why in reasons.items()}, notes)


def _reasons(truth: Column, fits: dict[Column, Fit], roles: Roles, given: Sequence[Column]) -> dict[Column, str]:
    """For each column: "name", "values" or "class" if it is an output, or else why not."""
    has_classes = truth.is_discrete and roles.task != "regression"
    reasons = dict.fromkeys(_class_scores(truth, fits) if has_classes else (), "class")
    targets = {each.subject: each for each in fits if each.subject and each.named not in OUTPUTS}
    for column, found in fits.items():
        words = frozenset(vocabulary.words(column.subject))
        others = [targets[key] for key in (column.subject, *words) if key in targets and targets[key] is not column]
        if others := [each for each in others if fit(column, each).skill > max(found.skill, 0)]:
            reasons |= {column: "other_target"} | {each: "other_truth" for each in others if column.named in OUTPUTS}
        elif column not in reasons:
            reasons[column] = "given" if column.name in roles.lower_is_positive else _by_name(column, found, truth)
    # Unnamed columns must hold their own against the named outputs. In a table of nothing but models, all count.
    named_skills = [fit(each, truth).skill for each in given] + [
        fits[each].skill for each in fits if reasons[each] == "name" and each.named != "model"
    ]
    bar = max(min(named_skills, default=0) / 2, 0)
    unnamed = [each for each in fits if reasons[each] == "weak"]
    is_pure = not named_skills and not {"unrelated", "class"} & {reasons[each] for each in fits if each.is_numeric}
    for each in unnamed:
        if fits[each].skill > bar or (is_pure and fits[each].kind == "on_scale" and fits[each].correlation > 0.1):
            reasons[each] = "values"
    return reasons


def _by_name(column: Column, found: Fit, truth: Column) -> str:
    """What the name says, as far as the values bear it out."""
    is_like_one = found.kind in ("labels", "on_scale")
    if column.named not in OUTPUTS:
        is_skilled = is_like_one and (found.skill > 0 or found.is_related)
        if column.named == "truth" or (found.skill > 0.999 and is_same_information(column, truth)):
            return "other_truth" if column.named == "truth" else "copy"
        # Any yes/no feature shares the labels of a binary truth, and any fold number those of numbered classes.
        could_be = is_skilled or (is_like_one and column.named not in ("id", "context") and not column.is_two_valued)
        if column.named in ("label", "outcome", "unknown"):
            return "weak" if could_be else "unrelated"
        return "named_otherwise" if could_be else column.named
    if is_like_one or (found.kind == "numbers" and _is_surely_an_output(column, truth)):
        return "name"
    return "off_scale" if found.kind == "numbers" else "unrelated"


def _is_surely_an_output(column: Column, truth: Column) -> bool:
    """Features are called scores and estimates too, but seldom with that word first, or beside a model's name."""
    if not truth.is_two_valued:
        return column.named != "score" and bool(column.is_plain or column.words & vocabulary.SURELY_PREDICTED)
    is_first = vocabulary.words(column.name)[0] in vocabulary.SCORE
    is_telling = column.words & (vocabulary.SURELY_PREDICTED | vocabulary.MODEL | vocabulary.SURELY_SCORE)
    return bool(column.is_plain or is_first or is_telling) and (column.named != "model" or column.is_continuous)


def _class_scores(truth: Column, fits: dict[Column, Fit]) -> list[Column]:
    """Columns that come in sets of one for each class."""
    numeric = [each for each in fits if each.is_numeric and (fits[each].kind != "labels" or each.is_probability)]
    classes = set(truth.labels.classes())
    groups = [each for each in named_classes(numeric, truth.labels.keys) if len(each.by_class) > 1]
    groups = [
        each for each in groups if classes <= each.by_class.keys() and named(each.name) not in ("derived", "truth")
    ]
    whole = [
        each.columns for each in groups if sum_to_one(each.columns) and not all(c.is_discrete for c in each.columns)
    ]
    taken = {each for columns in whole for each in columns}
    whole += distributions([each for each in numeric if each not in taken and each.named not in ("derived", "id")])
    raw = [each.columns for each in groups if len(classes) > 2 and (not each.name or named(each.name) in OUTPUTS)]
    outputs = [each for each in numeric if each.named == "score" and not each.is_discrete]
    raw = raw or [outputs] * (2 < len(classes) <= len(outputs) and are_numbered(outputs))
    return [column for columns in whole or raw for column in columns]


def _chosen(
    truth: Column, fits: dict[Column, Fit], reasons: dict[Column, str], roles: Roles, has_header: bool
) -> tuple[list[Column], list[Column]]:
    """The scores and the predictions. `reasons` is brought up to date."""
    found = [each for each in fits if reasons[each] in ("name", "values", "class", "given")]
    if any(reasons[each] == "name" and each.named != "model" for each in found):
        found.sort(key=lambda each: reasons[each] == "values")  # a feature may be among these, and must not lead
    is_binary = roles.task == "binary" or (truth.is_two_valued and roles.task != "regression")
    has_sets = "class" in reasons.values()
    predicted = [each for each in found if reasons[each] != "class" and (fits[each].kind == "labels" or not is_binary)]
    if has_sets and not is_binary:
        reasons |= {each: "off_scale" for each in predicted if fits[each].kind != "labels"}
    scores = (
        [each for each in found if each not in set(predicted)]
        if is_binary
        else [each for each in found if reasons[each] == "class"]
    )
    chances = [each for each in scores if each.is_probability][: limits.MODELS]
    raw = [each for each in scores if not each.is_probability and reasons[each] == "name"]
    reasons |= {each: "same_ranking" for each in raw if is_binary and any(ranks_alike(each, own) for own in chances)}
    scores, predicted = ([each for each in own if reasons[each] not in _WORTH_A_NOTE] for own in (scores, predicted))
    if not scores and (is_binary or not predicted):
        scores = _last_resort(truth, fits, reasons, predicted, has_header)
    return scores, predicted


def _last_resort(
    truth: Column, fits: dict[Column, Fit], reasons: dict[Column, str], decisions: list[Column], has_header: bool
) -> list[Column]:
    """With no sure score: one that explains the decisions, or the only candidate; otherwise a question."""
    open_ = [each for each in fits if reasons[each] in ("off_scale", "weak", "unrelated", "named_otherwise", "copy")]
    numeric = [each for each in open_ if each.is_numeric and fits[each].kind != "labels"]
    hinted = [each for each in numeric if each.named in OUTPUTS]
    if decisions:
        found = [each for each in numeric if each in hinted or each.is_probability]
        found = [each for each in found if explains_decisions(each, decisions[0])][:1]
    elif not truth.is_two_valued and (spelled := [each for each in fits if _is_spelled_otherwise(each, truth)]):
        labels = spelled[0].labels.names_outside(truth.labels.keys)
        raise CutlineError("labels_differ", column=spelled[0].name, labels=labels, truth=truth.name)
    elif len(hinted) == 1 or (hinted and truth.is_discrete and all(each.is_probability for each in hinted)):
        found = hinted
    elif len(numeric) == 1 and (numeric[0].is_score_like or not has_header):
        found = numeric
    elif not (truth.is_numeric or truth.is_discrete):
        raise CutlineError("too_many_classes", column=truth.name, limit=limits.CLASSES)
    elif candidates := hinted or numeric or [each for each in open_ if fits[each].kind == "labels"]:
        code, option = (
            ("which_score", "score") if numeric and truth.is_two_valued else ("which_prediction", "predicted")
        )
        raise QuestionError(code, option, [each.name for each in candidates])
    else:
        raise CutlineError("no_prediction", truth=truth.name)
    reasons |= {each: "name" if each in hinted else "values" for each in found}
    return found


def _is_spelled_otherwise(column: Column, truth: Column) -> bool:
    """Class numbers against class names are decisions that cannot be matched, not scores."""
    are_labels = column.named == "predicted" and column.is_discrete and truth.is_discrete
    return are_labels and not (column.is_numeric and truth.is_numeric) and len(column.labels.classes()) > 2


def _source_of_confidence(scores: Sequence[Column], fits: dict[Column, Fit], roles: Roles) -> list[Column]:
    """The decisions that a given score turns out to be the confidence in."""
    labelled = [each for each in fits if fits[each].kind == "labels" and each.named in (*OUTPUTS, "label")]
    found = [each for each in labelled if any(is_confidence_in(score, each) for score in scores)]
    return [] if roles.score_is == "positive" else (found or labelled * (roles.score_is == "confidence"))[:1]


def _left_out(truth: Column, fits: dict[Column, Fit], reasons: dict[Column, str], used: list[Column]) -> list[Note]:
    """Names whatever could be a model and is not; as a warning if one of them would beat those in use."""
    strengths = [(fits.get(each) or fit(each, truth)).correlation for each in used]
    for each, found in fits.items():
        is_strong = found.kind == "numbers" and found.is_related and found.correlation > min(strengths) / 2
        if reasons[each] == "unrelated" and truth.is_two_valued and is_strong:
            reasons[each] = "off_scale"
    left = [each for each in fits if reasons[each] in _WORTH_A_NOTE]
    if not truth.is_numeric and not truth.is_two_valued:
        left = [each for each in left if reasons[each] != "off_scale"]
    items = (Phrase("why.item", {"column": each.name, "why": Phrase(f"why.{reasons[each]}")}) for each in left)
    is_better = any(fits[each].correlation > max(strengths) and reasons[each] == "weak" for each in left)
    return [Note("columns_not_used", {"columns": tuple(items)}, is_better)] if left else []
