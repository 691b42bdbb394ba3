"""Why each column is, or is not, a model's output. A reason is a key under `why` in the catalogue."""

from collections.abc import Sequence

from cutline.intake import vocabulary
from cutline.intake.column import OUTPUTS, Column, named
from cutline.intake.fit import Fit, fit, is_same_information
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
    for column, column_fit in fits.items():
        other_targets = _better_predicted(column, column_fit, targets)
        if other_targets:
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


def _better_predicted(column: Column, truth_fit: Fit, targets: dict[str, Column]) -> list[Column]:
    """The targets that the column is named for, and predicts better than it does the truth."""
    subjects = (column.subject, *frozenset(vocabulary.words(column.subject)))
    namesakes = [targets[subject] for subject in subjects if subject in targets and targets[subject] is not column]
    return [target for target in namesakes if fit(column, target).skill > max(truth_fit.skill, 0)]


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
    return column.named not in ("id", "context") and not column.is_two_valued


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
