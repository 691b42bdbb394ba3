"""Which columns are the models' outputs. Names and values both count, and a note lists any likely one left out."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cutline.intake import limits
from cutline.intake.column import OUTPUTS, Column
from cutline.intake.fit import fit, ranks_alike
from cutline.intake.predictions import Roles
from cutline.intake.propose.confidence import explains_decisions, is_confidence_in
from cutline.intake.propose.cuts import USUAL_THRESHOLD, only_describes, unusual_cuts
from cutline.intake.propose.features import feature_reasons, may_be_a_feature
from cutline.intake.propose.label_columns import paired_outputs
from cutline.intake.propose.reasons import Fits, Reasons, column_reasons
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
    "chance",
    "among_features",
    "mere_cut",
)
# The reasons that give way when no column is surely a score.
_DOUBTFUL = ("off_scale", "weak", "unrelated", "named_otherwise", "copy")


@dataclass(frozen=True)
class Outputs:
    scores: list[Column]
    predicted: list[Column]
    reasons: dict[str, str] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)


def propose_outputs(
    truths: Sequence[Column], given: Outputs, free: Sequence[Column], roles: Roles, has_header: bool
) -> Outputs:
    """The `given` outputs, or else those among the `free` columns, with the reason for each column."""
    if len(truths) > 1 or roles.task == "multilabel":
        scores, predicted = paired_outputs(truths, given.scores, given.predicted, free)
        return Outputs(scores, predicted, {column.name: "paired" for column in (*scores, *predicted)})
    [truth] = truths
    fits = {column: fit(column, truth) for column in free}
    reasons = column_reasons(truth, fits, roles, [*given.scores, *given.predicted])
    if given.scores or given.predicted:
        scores = given.scores
        predicted = given.predicted or _source_of_confidence(given.scores, fits, roles)
        reasons |= {column: "not_chosen" for column in fits if reasons[column] in ("name", "values", "class")}
        reasons |= dict.fromkeys(predicted, "confidence_source")
    else:
        scores, predicted = _choose_outputs(truth, fits, reasons, roles, has_header)
    if truth.is_two_valued and scores:
        given_decisions = [column for column in given.predicted if column.is_two_valued]
        fits |= {column: fit(column, truth) for column in given_decisions}
        reasons |= dict.fromkeys(given_decisions, "name")
        reasons |= _decision_reasons(scores, fits, reasons)
        if not given.predicted:
            others = [column for column in free if column not in scores]
            cuts = unusual_cuts(scores[: 2 * limits.MODELS], others, truth)
            reasons |= {cut: "mere_cut" if only_describes(cut, scores) else "decisions_of" for cut in cuts}
            predicted = [column for column in dict.fromkeys([*predicted, *cuts]) if reasons[column] != "mere_cut"]

    used = [*scores, *predicted]
    notes = []
    guessed = tuple(column.name for column in used if reasons.get(column) == "values")
    if guessed:
        notes.append(note("prediction_guessed", columns=guessed))
    notes += _left_out_notes(truth, fits, reasons, used)
    return Outputs(scores, predicted, {column.name: reason for column, reason in reasons.items()}, notes)


def _decision_reasons(scores: Sequence[Column], fits: Fits, reasons: Reasons) -> Reasons:
    """For each column of predicted labels, whether one of the scores gives those decisions."""
    decisions = {}
    for column in fits:
        if fits[column].kind == "labels" and reasons[column] in ("name", "values", "not_chosen"):
            is_explained = any(_gives(score, column) for score in scores[: 2 * limits.MODELS])
            decisions[column] = "decisions_of" if is_explained else "unexplained"
    return decisions


def _gives(score: Column, decisions: Column) -> bool:
    """Decisions that are all the same show no threshold, so only the usual one can give them."""
    if len(decisions.labels.classes()) == 1 and not is_confidence_in(score, decisions):
        return not ((score.numbers < USUAL_THRESHOLD).any() and (score.numbers > USUAL_THRESHOLD).any())
    return explains_decisions(score, decisions)


def _choose_outputs(
    truth: Column, fits: Fits, reasons: Reasons, roles: Roles, has_header: bool
) -> tuple[list[Column], list[Column]]:
    """The scores and the predictions. `reasons` is brought up to date."""
    outputs = [column for column in fits if reasons[column] in ("name", "values", "class", "given")]
    if any(reasons[column] == "name" and column.named != "model" for column in outputs):
        outputs.sort(key=lambda column: reasons[column] == "values")  # a feature may be among these, and must not lead
    reasons |= feature_reasons(outputs, fits, reasons)
    outputs = [column for column in outputs if reasons[column] not in _WORTH_A_NOTE]
    doubtful = {column for column in outputs if reasons[column] == "name" and may_be_a_feature(column, outputs, fits)}
    outputs.sort(key=lambda column: column in doubtful)
    is_binary = roles.task == "binary" or (truth.is_two_valued and roles.task != "regression")
    if is_binary:
        predicted = [column for column in outputs if reasons[column] != "class" and fits[column].kind == "labels"]
        scores = [column for column in outputs if reasons[column] == "class" or fits[column].kind != "labels"]
        reasons |= dict.fromkeys(_rescaled_probabilities(scores, reasons), "same_ranking")
    else:
        predicted = [column for column in outputs if reasons[column] != "class"]
        scores = [column for column in outputs if reasons[column] == "class"]
        if scores:
            reasons |= {column: "off_scale" for column in predicted if fits[column].kind != "labels"}
    scores = [column for column in scores if reasons[column] not in _WORTH_A_NOTE]
    predicted = [column for column in predicted if reasons[column] not in _WORTH_A_NOTE]
    if not scores and (is_binary or not predicted):
        scores = _doubtful_scores(truth, fits, reasons, predicted, has_header)
        reasons |= {column: "name" if column.named in OUTPUTS else "values" for column in scores}
    return scores, predicted


def _rescaled_probabilities(scores: Sequence[Column], reasons: Reasons) -> list[Column]:
    """The raw scores that rank the rows as one of the probabilities does, such as its logit."""
    probabilities = [column for column in scores if column.is_probability][: limits.MODELS]
    raw_scores = [column for column in scores if not column.is_probability and reasons[column] == "name"]
    return [raw for raw in raw_scores if any(ranks_alike(raw, probability) for probability in probabilities)]


def _doubtful_scores(
    truth: Column, fits: Fits, reasons: Reasons, decisions: list[Column], has_header: bool
) -> list[Column]:
    """With no sure score: one that explains the decisions, or the only candidate. Otherwise raises a question."""
    doubtful = [column for column in fits if reasons[column] in _DOUBTFUL]
    numeric = [column for column in doubtful if column.is_numeric and fits[column].kind != "labels"]
    named = [column for column in numeric if column.named in OUTPUTS]
    if decisions:
        likely = [column for column in numeric if column in named or column.is_probability]
        return [column for column in likely if explains_decisions(column, decisions[0])][:1]
    if not truth.is_two_valued:
        _require_same_spelling(list(fits), truth)
    if len(named) == 1 or (named and truth.is_discrete and all(column.is_probability for column in named)):
        return named
    if len(numeric) == 1 and (numeric[0].is_score_like or not has_header):
        return numeric

    if not (truth.is_numeric or truth.is_discrete):
        raise CutlineError("too_many_classes", column=truth.name, limit=limits.CLASSES)
    candidates = named or numeric or [column for column in doubtful if fits[column].kind == "labels"]
    if not candidates:
        raise CutlineError("no_prediction", truth=truth.name)
    names = [column.name for column in candidates]
    if numeric and truth.is_two_valued:
        raise QuestionError("which_score", "score", names)
    raise QuestionError("which_prediction", "predicted", names)


def _require_same_spelling(columns: Sequence[Column], truth: Column) -> None:
    """Class numbers against class names are decisions that cannot be matched, not scores."""
    for column in columns:
        are_labels = column.named == "predicted" and column.is_discrete and truth.is_discrete
        if are_labels and not (column.is_numeric and truth.is_numeric) and len(column.labels.classes()) > 2:
            labels = column.labels.names_outside(truth.labels.keys)
            raise CutlineError("labels_differ", column=column.name, labels=labels, truth=truth.name)


def _source_of_confidence(scores: Sequence[Column], fits: Fits, roles: Roles) -> list[Column]:
    """The one column of decisions that a given score is the confidence in, or none."""
    if roles.score_is == "positive":
        return []
    decisions = [column for column in fits if fits[column].kind == "labels" and column.named in (*OUTPUTS, "label")]
    for column in decisions:
        if any(is_confidence_in(score, column) for score in scores):
            return [column]
    return decisions[:1] if roles.score_is == "confidence" else []


def _left_out_notes(truth: Column, fits: Fits, reasons: Reasons, used: list[Column]) -> list[Note]:
    """A note of the unused columns that could be models; a warning if one would beat those in use.

    `reasons` is brought up to date.
    """
    used_fits = [fits[column] if column in fits else fit(column, truth) for column in used]
    correlations = [used_fit.correlation for used_fit in used_fits]
    for column, column_fit in fits.items():
        is_related = column_fit.kind == "numbers" and column_fit.is_related
        is_strong = is_related and column_fit.correlation > min(correlations) / 2
        if reasons[column] == "unrelated" and truth.is_two_valued and is_strong:
            reasons[column] = "off_scale"
    left_out = [column for column in fits if reasons[column] in _WORTH_A_NOTE]
    if not truth.is_numeric and not truth.is_two_valued:
        left_out = [column for column in left_out if reasons[column] != "off_scale"]
    if not left_out:
        return []
    items = tuple(
        Phrase("why.item", {"column": column.name, "why": Phrase(f"why.{reasons[column]}")}) for column in left_out
    )
    is_one_better = any(
        fits[column].correlation > max(correlations) and reasons[column] in ("weak", "among_features", "unexplained")
        for column in left_out
    )
    return [Note("columns_not_used", {"columns": items}, is_one_better)]
