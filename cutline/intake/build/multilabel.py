"""Multilabel predictions: a truth column per label, each with a decision, a score or both."""

from cutline.intake import vocabulary
from cutline.intake.build.binary import decided
from cutline.intake.build.checked import CheckedColumns, side_by_side
from cutline.intake.column import Column
from cutline.intake.labels import polarity, usual_positive
from cutline.intake.predictions import Model, Predictions, column_source
from cutline.text.messages import CutlineError


def build_multilabel(checked: CheckedColumns) -> Predictions:
    truths, roles = checked.truths, checked.roles
    scores, decisions = checked.columns(roles.score), checked.columns(roles.predicted)
    for pairs in (list(zip(outputs, truths, strict=True)) for outputs in (scores, decisions) if outputs):
        if any(output.subject != truth.subject for output, truth in pairs):
            checked.remark("matched_by_position", pairs=tuple(f"{each.name} → {truth.name}" for each, truth in pairs))
    classes = [_yes_and_no(each) for each in truths]
    truth = side_by_side([checked.flags(each, keys[0], keys) for each, keys in zip(truths, classes, strict=True)])
    first = (decisions or scores)[0].name
    model = Model(
        first.replace(vocabulary.stem(first), "", 1).strip(" _.-[]") or first,
        side_by_side([checked.numbers(each) for each in scores]) if scores else None,
        side_by_side([decided(checked, *each) for each in zip(decisions, truths, classes, strict=False)])
        if decisions
        else None,
        tuple(column_source(each.name) for each in scores or decisions),
    )
    stems = [vocabulary.stem(each.name) for each in truths]
    names = stems if all(stems) and len(set(stems)) == len(stems) else roles.truth
    return checked.finish("multilabel", truth, [model], names)


def _yes_and_no(column: Column) -> list[str]:
    """A label's positive value, then its negative one if any row has it."""
    keys = column.labels.classes() if column.is_two_valued else []
    if (positive := usual_positive(keys)) is not None:
        return [positive, *(key for key in keys if key != positive)]
    if len(keys) == 1 and polarity(keys[0]):
        return keys if polarity(keys[0]) > 0 else ["yes" if keys[0] == "no" else "1", *keys]
    raise CutlineError("not_yes_no", column=column.name)
