"""Which column is the truth."""

from collections.abc import Sequence

import numpy as np

from cutline.intake import vocabulary
from cutline.intake.column import OUTPUTS, TRUTHS, Column
from cutline.intake.fit import ENOUGH_TO_RELATE, fit, is_same_information
from cutline.intake.predictions import Roles
from cutline.intake.propose.class_columns import are_numbered, distributions, named_classes
from cutline.intake.propose.cuts import USUAL_THRESHOLD
from cutline.text.messages import CutlineError, Note, QuestionError, note

_MOST_IDS = 2


def propose_truth(
    free: Sequence[Column], given: Sequence[Column], joined: Sequence[str]
) -> tuple[list[Column], str, list[Note]]:
    """The columns, the reason and any notes. Several columns mean multilabel data. `joined` came from a truth file."""
    beside_outputs = [column for column in free if column.name not in joined]
    outputs = list(given) or _likely_outputs(beside_outputs)
    taken = set(outputs)
    candidates = [column for column in free if (column.name in joined or not joined) and column not in taken]
    if len(joined) == 1 and len(candidates) == 1:
        return candidates, "joined", []
    candidates = [column for column in candidates if column.named in (*TRUTHS, "unknown")]
    output_for = {output.subject: output for output in outputs if output.subject}
    paired = [column for column in candidates if column.subject in output_for]
    labels = {column.subject: column for column in paired if column.unmarked.is_two_valued}
    if len(labels) > 1:
        unused = tuple(column.name for column in candidates if column.named == "truth" and column.subject not in labels)
        notes = [note("labels_unused", columns=unused)] if unused else []
        return list(labels.values()), "paired", notes

    # `price` beside `predicted_price` is a truth, even where another column is named as one.
    named = _by_name(candidates, outputs)
    paired = [column for column in paired if _could_predict([output_for[column.subject]], column)]
    if named:
        paired = [column for column in paired if fit(output_for[column.subject], column).skill > 0]
        truth = _unrivalled(named + paired, candidates, outputs)
        is_sure = truth in paired or _is_surely_the_truth(truth, outputs)
        return [truth], "name", [] if is_sure else [note("truth_guessed", column=truth.name)]
    if paired:
        return [_unrivalled(paired, candidates, outputs)], "paired", []
    truth = _by_values(candidates, outputs, free)
    return [truth], "values", [note("truth_guessed", column=truth.name)]


def require_a_truth(truth: Column, free: Sequence[Column]) -> None:
    """Fractions with nothing beside them but ids are a submission's scores, whatever they are called."""
    others = [column for column in free if column is not truth and column.is_numeric and column.named != "id"]
    if truth.is_score_like:
        others = [column for column in others if column.is_continuous or column.named in OUTPUTS]
    if truth.is_continuous and truth.named != "truth" and not others and len(free) - 1 <= _MOST_IDS:
        raise CutlineError("no_truth", columns=tuple(column.name for column in free))


def _is_surely_the_truth(column: Column, outputs: Sequence[Column]) -> bool:
    """`true_species` and `gold_label` are; `real_price` and `target_group` only if a named output predicts them."""
    if column.is_plain or column.words & vocabulary.SURELY_TRUTH:
        return True
    is_named_twice = bool(column.words & vocabulary.TRUTH and column.words & vocabulary.LABEL)
    return is_named_twice or any(_predicts(output, column) for output in outputs[:20])


def _likely_outputs(columns: Sequence[Column]) -> list[Column]:
    """The columns that are named as outputs, or that sum to 1 with their neighbours."""
    probabilities = {column for run in distributions(columns) for column in run}
    return [column for column in columns if column.named in OUTPUTS or column in probabilities]


def _by_name(candidates: Sequence[Column], outputs: Sequence[Column]) -> list[Column]:
    """The columns whose names say "truth" most clearly, among those that the outputs could predict."""
    named = [column for column in candidates if column.named in TRUTHS]
    fitting = [
        column for column in named if (column.named == "truth" and column.is_plain) or _could_predict(outputs, column)
    ]
    if not fitting:
        # Building on the likeliest of them tells the user why the outputs do not fit it.
        fits_unnamed = any(column.named == "unknown" and _could_predict(outputs, column) for column in candidates)
        fitting = [column for column in named if column.named == "truth" or not fits_unnamed]
    clearest = min((column.named for column in fitting), key=TRUTHS.index, default=None)
    best = [column for column in fitting if column.named == clearest]
    if not any(column.is_plain for column in best):
        # `has_gold_card` may be a feature, so a plain `label` or `churn` stays in the running.
        return best + [column for column in fitting if column.is_plain]
    if len(best) == 1:
        return best
    predicted = [column for column in best if any(fit(output, column).skill > 0 for output in outputs)]
    if predicted and clearest != "truth":
        return predicted
    return [column for column in best if column in predicted or column.is_plain]


def _unrivalled(likely: list[Column], candidates: Sequence[Column], outputs: Sequence[Column]) -> Column:
    """The first likely truth. Raises a question if another is as likely, or if it may be the model's own decision."""
    first, *rivals = likely
    most_outputs = 0 if first.is_two_valued else 1
    if first.named != "truth" and first.is_two_valued and _is_a_decision(first, outputs):
        rivals += [column for column in candidates if column.share_labelled(first.labels.keys) > 0.9]
    elif first.name == "Label" and candidates[-1] is first and len(outputs) <= most_outputs:
        # PyCaret 2 appends its predictions to the data under this name, with at most a confidence.
        rivals += [column for column in candidates if fit(first, column).skill > 0]
    rivals = [column for column in dict.fromkeys(rivals) if not is_same_information(first, column)]
    if rivals:
        raise QuestionError("which_truth", "truth", [column.name for column in (first, *rivals)])
    return first


def _by_values(candidates: Sequence[Column], outputs: Sequence[Column], free: Sequence[Column]) -> Column:
    """The one column that the outputs predict, where no name settles it. Raises a question otherwise."""
    if outputs:
        decisions = [output for output in outputs if output.named == "predicted" and output.is_two_valued]
        fitting = [column for column in candidates if _could_predict(decisions or outputs, column)]
        if len(candidates) == 1 and (
            decisions or len(candidates[0].cells) < ENOUGH_TO_RELATE or distributions(outputs)
        ):
            related = fitting
        else:
            related = [column for column in fitting if any(_predicts(output, column) for output in outputs[:20])]
    else:
        fitting = [column for column in candidates if column.is_two_valued] or list(candidates)
        related = fitting
    if len(related) == 1 and not _may_be_a_model(related[0], outputs) and not _is_a_decision(related[0], outputs):
        return related[0]
    if fitting:
        raise QuestionError("which_truth_if_any", "truth", [column.name for column in related or fitting])
    raise CutlineError("no_truth", columns=tuple(column.name for column in free))


def _may_be_a_model(column: Column, outputs: Sequence[Column]) -> bool:
    """Among amounts that are named for their models alone, one more may be one more model."""
    return bool(outputs) and all(output.named == "model" for output in outputs) and not column.is_discrete


def _predicts(output: Column, truth: Column) -> bool:
    output_fit = fit(output, truth)
    return output_fit.is_related and (truth.is_two_valued or output_fit.skill > 0)


def _could_predict(outputs: Sequence[Column], truth: Column) -> bool:
    """Whether the outputs have the form of predictions of this column."""
    truth = truth.unmarked
    if not outputs:
        return truth.is_discrete or truth.is_numeric
    if truth.is_discrete and _could_predict_classes(outputs, truth):
        return True
    if not truth.is_numeric or any(output.is_two_valued for output in outputs) or distributions(outputs):
        return False
    return any(output.is_numeric and (output.named != "score" or fit(output, truth).skill > 0) for output in outputs)


def _could_predict_classes(outputs: Sequence[Column], truth: Column) -> bool:
    keys = truth.labels.keys
    decisions = [output for output in outputs if output.is_discrete and output.named != "score"]
    for column in decisions:
        if column.share_labelled(keys) > 0.5 and truth.share_labelled(column.labels.keys) > 0.3:
            return True
    if truth.is_two_valued:
        if any(output.is_numeric and not output.is_two_valued for output in outputs):
            return True
        if truth.named in TRUTHS and any(output.is_two_valued for output in outputs):
            return True
    class_scores = outputs if are_numbered(outputs) else [output for output in outputs if output.is_score_like]
    if len(class_scores) >= len(truth.labels.classes()):
        return True
    return any(len(group.by_class) > 1 for group in named_classes(outputs, keys))


def _is_a_decision(column: Column, outputs: Sequence[Column]) -> bool:
    """Whether the column follows from an output, so that scoring against it would mean nothing."""
    if any(is_same_information(column, output) for output in outputs if output.is_discrete == column.is_discrete):
        return True
    if not column.is_two_valued:
        return False
    has_decisions = any(output.is_two_valued for output in outputs)
    for output in outputs:
        if not output.is_score_like:
            continue
        is_high = output.sample.numbers >= USUAL_THRESHOLD
        agrees = is_high == column.sample_values
        if len(set(agrees)) == 1:  # always or never
            return True
        # A score that is never below 0.5 is the confidence in a decision that must stand somewhere.
        if is_high.all() and not has_decisions:
            return True
    return False


def without_marker(truth: Column, others: Sequence[Column], roles: Roles, notes: list[Note]) -> Column:
    """The truth with a usual marker for "no label" made missing, unless the predictions can give that value."""
    marker = truth.marker
    if marker is None or roles.positive == str(marker):
        return truth
    given = (*roles.score, *roles.predicted)
    outputs = [column for column in others if column.named in OUTPUTS or column.name in given]
    if any(_can_give(output, marker, truth) for output in outputs):
        return truth
    class_count = len(truth.labels.classes()) if truth.is_discrete else 0
    if any(len(run) == class_count for run in distributions(others)):
        return truth
    notes.append(note("unlabelled_marker", column=truth.name, value=str(marker)))
    return truth.unmarked


def _can_give(output: Column, marker: int, truth: Column) -> bool:
    """Whether the output holds values of the truth, and its range reaches to within 0.5 of the marker."""
    if not output.is_numeric or output.named == "score":
        return False
    if truth.unmarked.is_two_valued and not output.is_discrete:
        return False
    return bool(np.nanmin(output.numbers) <= marker + 0.5 <= np.nanmax(output.numbers) + 1)
