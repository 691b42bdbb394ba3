"""Multilabel predictions: a truth column per label, each with a decision, a score or both."""

from cutline.intake import vocabulary
from cutline.intake.build.binary import decided
from cutline.intake.build.checked import CheckedColumns, side_by_side
from cutline.intake.column import Column
from cutline.intake.labels import polarity, usual_positive
from cutline.intake.predictions import Model, Predictions, column_source
from cutline.text.messages import CutlineError


def build_multilabel(checked: CheckedColumns) -> Predictions:
    truths = checked.truths
    scores = checked.columns(checked.roles.score)
    decisions = checked.columns(checked.roles.predicted)
    classes = [_yes_and_no(truth) for truth in truths]
    has_label = side_by_side([checked.flags(truth, keys[0], keys) for truth, keys in zip(truths, classes, strict=True)])
    models = []
    for model_scores, model_decisions in _by_model(checked, scores, decisions):
        models.append(_model(checked, model_scores, model_decisions, classes))

    stems = [vocabulary.stem(truth.name) for truth in truths]
    names = stems if all(stems) and len(set(stems)) == len(stems) else checked.roles.truth
    return checked.finish("multilabel", has_label, models, names)


def _by_model(
    checked: CheckedColumns, scores: list[Column], decisions: list[Column]
) -> list[tuple[list[Column], list[Column]]]:
    """Each model's scores and decisions. Several models come from a file each, or from rows that name them."""
    labels = len(checked.truths)
    if max(len(scores), len(decisions)) <= labels:
        for outputs in filter(None, (scores, decisions)):
            _remark_if_paired_by_position(checked, outputs)
        return [(scores, decisions)]
    is_whole = {len(scores) % labels, len(decisions) % labels} == {0}
    if not (checked.roles.model_column and is_whole) or (scores and decisions and len(scores) != len(decisions)):
        raise CutlineError("one_multilabel_model")
    starts = range(0, max(len(scores), len(decisions)), labels)
    return [(scores[start : start + labels], decisions[start : start + labels]) for start in starts]


def _model(checked: CheckedColumns, scores: list[Column], decisions: list[Column], classes: list[list[str]]) -> Model:
    truths = checked.truths
    score_table = None
    if scores:
        score_table = side_by_side([checked.numbers(column) for column in scores])
    decision_table = None
    if decisions:
        labels = zip(decisions, truths, classes, strict=True)
        decision_table = side_by_side([decided(checked, column, truth, keys) for column, truth, keys in labels])
    sources = tuple(column_source(column.name) for column in scores or decisions)
    first = (decisions or scores)[0]
    name = first.name.partition(": ")[0] if checked.roles.model_column else _model_name(first)
    predicted_sources = tuple(column_source(column.name) for column in decisions)
    return Model(name, score_table, decision_table, sources, predicted_sources)


def _remark_if_paired_by_position(checked: CheckedColumns, outputs: list[Column]) -> None:
    pairs = list(zip(outputs, checked.truths, strict=True))
    if any(output.subject != truth.subject for output, truth in pairs):
        checked.remark("matched_by_position", pairs=tuple(f"{output.name} → {truth.name}" for output, truth in pairs))


def _model_name(output: Column) -> str:
    """The column's name without its label: `score` for `score_travel`."""
    return output.name.replace(vocabulary.stem(output.name), "", 1).strip(" _.-[]") or output.name


def _yes_and_no(column: Column) -> list[str]:
    """A label's positive value, then its negative one if any row has it."""
    keys = column.labels.classes() if column.is_two_valued else []
    positive = usual_positive(keys)
    if positive is not None:
        return [positive, *(key for key in keys if key != positive)]
    if len(keys) == 1:
        [only] = keys
        if polarity(only) > 0:
            return [only]
        if polarity(only) < 0:
            return ["yes" if only == "no" else "1", only]
    raise CutlineError("not_yes_no", column=column.name)
