"""Why each column is, or is not, a model's output. A reason is a key under `why` in the catalogue."""

from collections.abc import Sequence

from cutline.intake import vocabulary
from cutline.intake.column import OUTPUTS, Column, named
from cutline.intake.fit import ENOUGH_TO_RELATE, Fit, fit, is_same_information
from cutline.intake.predictions import Roles
from cutline.intake.propose.class_columns import are_numbered, distributions, named_classes, sum_to_one

Fits = dict[Column, Fit]
Reasons = dict[Column, str]


def column_reasons(truth: Column, fits: Fits, roles: Roles, given: Sequence[Column]) -> Reasons:
    """For each column in `fits`: "name", "values", "class" or "given" if it is an output, or else why it is not."""
    reasons: Reasons = {}
    if truth.is_discrete and roles.task != "regression":
        reasons = dict.fromkeys(_class_scores(truth, fits), "class")
    targets = {column.subject: column for column in fits if column.subject and column.named not in OUTPUTS}
    has_namesake = any(column.named in OUTPUTS and column.subject == truth.subject != "" for column in fits)
    for column, column_fit in fits.items():
        other_targets = _other_targets(column, column_fit, truth, targets)
        is_stranger = has_namesake and column not in reasons and _predicts_something_else(column, column_fit, truth)
        if other_targets or is_stranger:
            reasons[column] = "other_target"
            if column.named in OUTPUTS:
                reasons |= dict.fromkeys(other_targets, "other_truth")
        elif column in reasons:
            continue
        elif column.name in roles.lower_is_positive:
            reasons[column] = "given"
        elif column.named in OUTPUTS:
            reasons[column] = _reason_for_output_name(column, column_fit, truth)
        else:
            reasons[column] = _reason_for_other_name(column, column_fit, truth)
    return reasons | dict.fromkeys(_outputs_by_values(truth, fits, reasons, given), "values")


def _other_targets(column: Column, truth_fit: Fit, truth: Column, targets: dict[str, Column]) -> list[Column]:
    """The other truth that an output is named for; or any namesakes that the column predicts better than the truth."""
    target = targets.get(column.subject)
    if target and _is_output_for(column, target, truth) and truth_fit.skill <= max(fit(column, target).skill, 0):
        return [target]
    subjects = (column.subject, *frozenset(vocabulary.words(column.subject)))
    namesakes = [targets[subject] for subject in subjects if subject in targets and targets[subject] is not column]
    return [target for target in namesakes if fit(column, target).skill > max(truth_fit.skill, 0)]


def _is_output_for(column: Column, namesake: Column, truth: Column) -> bool:
    """Whether the names pair an output with a second truth, as `pred_direction` with `actual_direction`."""
    is_pair = column.named in OUTPUTS and namesake.named == "truth"
    return is_pair and column.subject != truth.subject and not is_same_information(namesake, truth)


def _predicts_something_else(column: Column, column_fit: Fit, truth: Column) -> bool:
    """For `pred_volume` beside `pred_price`: whether its name has another subject, and its values do not fit either."""
    words = frozenset(vocabulary.words(column.subject)) - vocabulary.FILLER
    names_a_model = bool(words & (vocabulary.MODEL | vocabulary.VERSION)) or all(len(word) <= 3 for word in words)
    if column.named != "predicted" or names_a_model or words & truth.words:
        return False
    is_off_scale = column_fit.kind == "numbers" and not truth.is_two_valued
    return is_off_scale or (column_fit.rows >= ENOUGH_TO_RELATE and not column_fit.is_related)


def _outputs_by_values(truth: Column, fits: Fits, reasons: Reasons, given: Sequence[Column]) -> list[Column]:
    """Unnamed columns with over half the skill of the weakest named output. In a table of only models, all count."""
    named_skills = [fit(column, truth).skill for column in given]
    named_skills += [fits[column].skill for column in fits if reasons[column] == "name" and column.named != "model"]
    least_skill = max(min(named_skills, default=0) / 2, 0)
    has_only_models = not named_skills and not any(
        column.is_numeric and reasons[column] in ("unrelated", "class") for column in fits
    )
    outputs = []
    for column, column_fit in fits.items():
        follows_truth = column_fit.kind == "on_scale" and column_fit.correlation > 0.1
        if reasons[column] == "weak" and (column_fit.skill > least_skill or (has_only_models and follows_truth)):
            outputs.append(column)
    return outputs


def _reason_for_output_name(column: Column, column_fit: Fit, truth: Column) -> str:
    """For a column that is named as an output: "name" if its values bear that out."""
    if column_fit.kind in ("labels", "on_scale"):
        return "name"
    if column_fit.kind == "numbers":
        return "name" if _is_surely_an_output(column, truth) else "off_scale"
    return "unrelated"


def _reason_for_other_name(column: Column, column_fit: Fit, truth: Column) -> str:
    """For a column that is not named as an output: "weak" or "named_otherwise" if its values could be one's."""
    if column.named == "truth":
        return "other_truth"
    if column_fit.skill > 0.999 and is_same_information(column, truth):
        return "copy"
    could_be_output = _could_be_output(column, column_fit)
    if column.named in ("label", "outcome", "unknown"):
        return "weak" if could_be_output else "unrelated"
    return "named_otherwise" if could_be_output else column.named


def _could_be_output(column: Column, column_fit: Fit) -> bool:
    if column_fit.kind not in ("labels", "on_scale"):
        return False
    if column_fit.skill > 0 or column_fit.is_related:
        return True
    # Any yes/no feature shares the labels of a binary truth, and any fold number those of numbered classes.
    may_be_a_model = column.named not in ("id", "context") or bool(column.words & vocabulary.MODEL)
    return may_be_a_model and not column.is_two_valued


def _is_surely_an_output(column: Column, truth: Column) -> bool:
    """Features are called scores and estimates too, but seldom with that word first, or beside a model's name."""
    if not truth.is_two_valued:
        return column.named != "score" and bool(column.is_plain or column.words & vocabulary.SURELY_PREDICTED)
    starts_with_score = vocabulary.words(column.name)[0] in vocabulary.SCORE
    telling_words = column.words & (vocabulary.SURELY_PREDICTED | vocabulary.MODEL | vocabulary.SURELY_SCORE)
    if not (column.is_plain or starts_with_score or telling_words):
        return False
    return column.named != "model" or column.is_continuous


def _class_scores(truth: Column, fits: Fits) -> list[Column]:
    """Columns that come in sets of one for each class: probabilities if there are any, or else raw scores."""
    numeric = [
        column for column in fits if column.is_numeric and (fits[column].kind != "labels" or column.is_probability)
    ]
    classes = set(truth.labels.classes())
    groups = [
        group
        for group in named_classes(numeric, truth.labels.keys)
        if len(group.by_class) > 1
        and classes <= group.by_class.keys()
        and named(group.name) not in ("derived", "truth")
    ]

    probabilities = []
    for group in groups:
        if sum_to_one(group.columns) and not all(column.is_discrete for column in group.columns):
            probabilities += group.columns
    taken = set(probabilities)
    rest = [column for column in numeric if column not in taken and column.named not in ("derived", "id")]
    for run in distributions(rest):
        probabilities += run
    if probabilities or len(classes) <= 2:
        return probabilities

    raw_scores = []
    for group in groups:
        if not group.name or named(group.name) in OUTPUTS:
            raw_scores += group.columns
    if raw_scores:
        return raw_scores
    scores = [column for column in numeric if column.named == "score" and not column.is_discrete]
    return scores if len(classes) <= len(scores) and are_numbered(scores) else []
