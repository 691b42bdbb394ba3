"""Which column is the truth."""

from collections.abc import Sequence

import numpy as np

from cutline.intake.column import OUTPUTS, TRUTHS, Column
from cutline.intake.fit import ENOUGH_TO_RELATE, fit, is_same_information
from cutline.intake.predictions import Roles
from cutline.intake.propose.class_columns import are_numbered, distributions, named_classes
from cutline.text.messages import CutlineError, Note, QuestionError, note


def propose_truth(
    free: Sequence[Column], given: Sequence[Column], joined: Sequence[str]
) -> tuple[list[Column], str, list[Note]]:
    """The columns, the reason and any notes. Several columns mean multilabel data. `joined` came from a truth file."""
    own = [each for each in free if each.name not in joined]
    in_runs = {each for run in distributions(own) for each in run}
    outputs = list(given) or [each for each in own if each.named in OUTPUTS or each in in_runs]
    taken = set(outputs)
    others = [each for each in free if (each.name in joined or not joined) and each not in taken]
    if len(joined) == 1 == len(others):
        return others, "joined", []
    others = [each for each in others if each.named in (*TRUTHS, "unknown")]
    by_subject = {each.subject: each for each in outputs if each.subject}
    paired = [each for each in others if each.subject in by_subject]
    if len(labels := {each.subject: each for each in paired if each.unmarked.is_two_valued}) > 1:
        unused = tuple(each.name for each in others if each.named == "truth" and each.subject not in labels)
        return list(labels.values()), "paired", [note("labels_unused", columns=unused)] * bool(unused)

    # `price` beside `predicted_price` is a truth, even where another column is named as one.
    named, paired = _by_name(others, outputs), [each for each in paired if _fits(each, [by_subject[each.subject]])]
    found = named + [each for each in paired if not named or fit(by_subject[each.subject], each).skill > 0]
    if found:
        return [_only(found, others, outputs)], "name" if named else "paired", []
    truth = _by_values(others, outputs, free)
    return [truth], "values", [note("truth_guessed", column=truth.name)]


def _by_name(others: Sequence[Column], outputs: Sequence[Column]) -> list[Column]:
    """The columns whose names say "truth" most clearly, among those that the outputs could predict."""
    named = [each for each in others if each.named in TRUTHS]
    fitting = [each for each in named if (each.named == "truth" and each.is_plain) or _fits(each, outputs)]
    # If the outputs fit none of them, building on the likeliest tells the user why.
    is_open = not fitting and any(each.named == "unknown" and _fits(each, outputs) for each in others)
    fitting = fitting or [each for each in named if each.named == "truth" or not is_open]
    clearest = min((each.named for each in fitting), key=TRUTHS.index, default=None)
    best = [each for each in fitting if each.named == clearest]
    predicted = [each for each in best if len(best) > 1 and any(fit(output, each).skill > 0 for output in outputs)]
    if any(each.is_plain for each in best):
        return [
            each for each in best if each in predicted or (each.is_plain and (clearest == "truth" or not predicted))
        ]
    # `has_gold_card` may be a feature, so a plain `label` or `churn` stays in the running.
    return best + [each for each in fitting if each.is_plain]


def _only(found: list[Column], others: Sequence[Column], outputs: Sequence[Column]) -> Column:
    """The one column, unless another was found, or it may be the model's own decision while another is the truth."""
    first, rivals = found[0], found[1:]
    if first.named != "truth" and first.is_two_valued and _is_a_decision(first, outputs):
        rivals += [each for each in others if each.share_labelled(first.labels.keys) > 0.9]
    elif first.name == "Label" and others[-1] is first and len(outputs) <= (not first.is_two_valued):
        # PyCaret 2 appends its predictions to the data under this name, with at most a confidence.
        rivals += [each for each in others if fit(first, each).skill > 0]
    if rivals := [each for each in dict.fromkeys(rivals) if not is_same_information(first, each)]:
        raise QuestionError("which_truth", "truth", [each.name for each in (first, *rivals)])
    return first


def _by_values(others: Sequence[Column], outputs: Sequence[Column], free: Sequence[Column]) -> Column:
    """No name settles it, so take a column only if it is the one that the outputs predict."""
    decisions = [each for each in outputs if each.named == "predicted" and each.is_two_valued]
    fitting = [each for each in others if _fits(each, decisions or outputs)]
    related = [each for each in fitting if any(_predicts(output, each) for output in outputs[:20])]
    if not outputs:
        related = fitting = [each for each in others if each.is_two_valued] or list(others)
    elif len(others) == 1 and (decisions or len(others[0].cells) < ENOUGH_TO_RELATE or len(distributions(outputs))):
        related = fitting
    # Among amounts that are named for their models alone, one more may be one more model.
    is_plain = all(each.named == "model" for each in outputs) and not all(each.is_discrete for each in related)
    if len(related) == 1 and not (outputs and is_plain) and not _is_a_decision(related[0], outputs):
        return related[0]
    if fitting:
        raise QuestionError("which_truth_if_any", "truth", [each.name for each in related or fitting])
    raise CutlineError("no_truth", columns=tuple(each.name for each in free))


def _predicts(output: Column, truth: Column) -> bool:
    found = fit(output, truth)
    return found.is_related and (truth.is_two_valued or found.skill > 0)


def _fits(truth: Column, outputs: Sequence[Column]) -> bool:
    """Whether the outputs could be predictions of this column."""
    truth = truth.unmarked
    if not outputs:
        return truth.is_discrete or truth.is_numeric
    decisions = [each for each in outputs if each.is_discrete and each.named != "score"]
    if truth.is_discrete:
        keys = truth.labels.keys
        class_scores = outputs if are_numbered(outputs) else [each for each in outputs if each.is_score_like]
        if (
            any(each.share_labelled(keys) > 0.5 and truth.share_labelled(each.labels.keys) > 0.3 for each in decisions)
            or (truth.is_two_valued and any(each.is_numeric and not each.is_two_valued for each in outputs))
            or (truth.is_two_valued and truth.named in TRUTHS and any(each.is_two_valued for each in outputs))
            or len(class_scores) >= len(truth.labels.classes())
            or any(len(group.by_class) > 1 for group in named_classes(outputs, keys))
        ):
            return True
    if not truth.is_numeric or any(each.is_two_valued for each in outputs) or distributions(outputs):
        return False
    return any(each.is_numeric and (each.named != "score" or fit(each, truth).skill > 0) for each in outputs)


def _is_a_decision(column: Column, outputs: Sequence[Column]) -> bool:
    """Whether the column follows from an output, so that scoring against it would mean nothing."""
    if any(is_same_information(column, each) for each in outputs if each.is_discrete == column.is_discrete):
        return True
    has_decisions = any(each.is_two_valued for each in outputs)
    for output in outputs if column.is_two_valued else ():
        high = output.sample.numbers >= 0.5 if output.is_score_like else None
        # A score that is never below 0.5 is the confidence in a decision that must stand somewhere.
        if high is not None and (len(set(high == column.sample_values)) == 1 or (high.all() and not has_decisions)):
            return True
    return False


def without_marker(truth: Column, others: Sequence[Column], roles: Roles, notes: list[Note]) -> Column:
    """A usual marker for "no label" is missing, unless the predictions can give it."""
    if (marker := truth.marker) is None or roles.positive == str(marker):
        return truth
    outputs = [each for each in others if each.named in OUTPUTS or each.name in (*roles.score, *roles.predicted)]
    classes = len(truth.labels.classes()) if truth.is_discrete else 0
    can_be_given = any(
        np.nanmin(each.numbers) <= marker + 0.5 <= np.nanmax(each.numbers) + 1
        for each in outputs
        if each.is_numeric and (each.is_discrete or not truth.unmarked.is_two_valued) and each.named != "score"
    )
    if can_be_given or any(len(run) == classes for run in distributions(others)):
        return truth
    notes.append(note("unlabelled_marker", column=truth.name, value=str(marker)))
    return truth.unmarked
