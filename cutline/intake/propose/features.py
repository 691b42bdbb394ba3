"""Features that pass for models, by a name such as `risk` or by values from 0 to 1."""

from collections.abc import Sequence

from cutline.intake import vocabulary
from cutline.intake.column import Column
from cutline.intake.fit import ENOUGH_TO_RELATE
from cutline.intake.propose.confidence import is_confidence_in
from cutline.intake.propose.reasons import Fits, Reasons

# So many unnamed columns of numbers show that the predictions were added to a data set.
_MANY_FEATURES = 8


def feature_reasons(outputs: Sequence[Column], fits: Fits, reasons: Reasons) -> Reasons:
    """Why some of the likely outputs are features after all. The best-founded output always stays."""
    features: Reasons = {}
    if _are_added_to_a_data_set(outputs, fits, reasons):
        for column in outputs:
            if reasons[column] == "values" or (
                reasons[column] == "name" and fits[column].kind == "numbers" and not _says_prediction(column)
            ):
                features[column] = "among_features"
    rest = [column for column in outputs if column not in features]
    for column in rest:
        if (
            reasons[column] == "name"
            and may_be_a_feature(column, rest, fits)
            and not _has_a_sibling(column, rest, fits)
        ):
            features[column] = "chance"
    return features


def may_be_a_feature(column: Column, outputs: Sequence[Column], fits: Fits) -> bool:
    """Whether its name could be a feature's, and it does no better than chance while another output clearly does."""
    column_fit = fits[column]
    if column_fit.is_related or column_fit.rows < ENOUGH_TO_RELATE:
        return False
    if _is_named_as_a_model(column):
        return False
    if any(is_confidence_in(column, other) for other in outputs if fits[other].kind == "labels"):
        return False
    return any(fits[other].is_related and fits[other].correlation > 2 * column_fit.correlation for other in outputs)


def _is_named_as_a_model(column: Column) -> bool:
    """A useless model is still one: `pred`, `svm`, `score`, `prob_a` or `new_risk`."""
    if column.words & (vocabulary.SURELY_PREDICTED | vocabulary.MODEL | vocabulary.VERSION):
        return True
    starts_with_score = not vocabulary.SCORE.isdisjoint(vocabulary.words(column.name)[:1])
    return starts_with_score or (column.is_plain and bool(column.words & vocabulary.SCORE))


def _has_a_sibling(column: Column, outputs: Sequence[Column], fits: Fits) -> bool:
    """Whether a useful output has a name and values like its own, as `north_score` has for `south_score`."""
    siblings = [other for other in outputs if fits[other].is_related and fits[other].kind == fits[column].kind]
    return any(column.words & other.words for other in siblings)


def _says_prediction(column: Column) -> bool:
    return bool(column.words & (vocabulary.PREDICTED | vocabulary.SCORE))


def _are_added_to_a_data_set(outputs: Sequence[Column], fits: Fits, reasons: Reasons) -> bool:
    """Whether named predictions stand among many features, or are a label and its confidence, as PyCaret adds them."""
    named = [column for column in outputs if reasons[column] == "name" and _says_prediction(column)]
    decisions = [column for column in named if fits[column].kind == "labels"]
    if any(is_confidence_in(score, column) for column in decisions for score in named):
        return True
    unnamed = [column for column in fits if reasons[column] in ("unrelated", "weak") and column.is_numeric]
    return len(unnamed) >= _MANY_FEATURES and any(fits[column].is_related for column in named)
