"""The threshold that a file's own decisions were made with."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutline.intake import vocabulary
from cutline.intake.build.checked import CheckedColumns
from cutline.intake.column import Column
from cutline.intake.predictions import FileThreshold, Model
from cutline.intake.propose.cuts import Cut, cut_of
from cutline.text.numbers import exact


def with_file_thresholds(
    checked: CheckedColumns, models: Sequence[Model], decisions: Sequence[Column], classes: Sequence[str]
) -> list[Model]:
    """The models, each with the threshold that its decisions show, if they show just one and it is not the usual."""
    cuts: dict[Model, dict[str, Cut]] = {model: {} for model in models}
    for column in decisions:
        made_from = _made_from(column, models, classes)
        if made_from is not None:
            model, cut = made_from
            cuts[model][column.name] = cut
    return [_with_threshold(checked, model, cuts[model]) for model in models]


def _made_from(decisions: Column, models: Sequence[Model], classes: Sequence[str]) -> tuple[Model, Cut] | None:
    """The model that the decisions are a cut of. Among models that rank alike, the name or the usual cut tells."""
    if not decisions.is_two_valued:
        return None
    namesakes = [model for model in models if decisions.name.startswith(f"{model.name}: ")]
    cuts = []
    for model in namesakes or models:
        cut = cut_of(np.asarray(model.score), decisions)
        if cut is not None and not _flags_the_negatives(cut, decisions, classes):
            cuts.append((model, cut))

    def likelihood(pair: tuple[Model, Cut]) -> tuple[bool, bool]:
        model, cut = pair
        return cut.is_usual, vocabulary.fold(vocabulary.stem(model.name)) == decisions.subject

    return max(cuts, key=likelihood, default=None)


def _flags_the_negatives(cut: Cut, decisions: Column, classes: Sequence[str]) -> bool:
    """Whether high scores are predicted as the negative class. `approved` may well be 0 for them, but not `y_pred`."""
    return decisions.named == "predicted" and cut.high_label in classes[1:] and classes[0] in decisions.labels.keys


def _with_threshold(checked: CheckedColumns, model: Model, cuts: dict[str, Cut]) -> Model:
    if all(cut.is_usual for cut in cuts.values()):
        return model
    if len({cut.lowest_flagged for cut in cuts.values()}) > 1:
        checked.remark("thresholds_in_file", model=model.name, columns=tuple(cuts))
        return model
    column, cut = next(iter(cuts.items()))
    if not cut.is_exact:
        checked.remark("threshold_blurred", model=model.name, column=column, score=exact(model.sign * cut.threshold))
        return model
    return replace(model, file_threshold=FileThreshold(column, cut.threshold))
