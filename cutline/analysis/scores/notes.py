"""What is odd about a model's scores, whatever the threshold."""

from cutline.analysis.scores.ranking import Ranking
from cutline.text import Phrase
from cutline.text.messages import Note, note
from cutline.text.numbers import amount, exact, rate

_TOO_MANY_TO_BE_PERFECT = 100


def ranking_notes(ranking: Ranking) -> list[Note]:
    notes = []
    if not ranking.has_both_classes:
        which = "phrase.all_positive" if ranking.curve.positives.total else "phrase.no_positive"
        notes.append(note("one_class", which=Phrase(which, {"label": ranking.positive})))
    if ranking.has_scores:
        notes += _score_notes(ranking)
    else:
        notes.append(note("decisions_only", model=ranking.name))
    if not ranking.curve.counted:
        notes.append(note("fractional_weights", column=ranking.rows.data.roles.weight))
    return notes


def _score_notes(ranking: Ranking) -> list[Note]:
    curve = ranking.curve
    name = ranking.name
    low, high = ranking.score_range
    notes = []
    if curve.auc < 0.5:
        can_be_flipped = ranking.class_index is None and ranking.model.sign > 0
        column = ranking.rows.data.column_of(ranking.model) if can_be_flipped else None
        notes.append(note("auc_below_half", model=name, auc=rate(curve.auc), label=ranking.positive, column=column))
    if curve.auc == 1 and ranking.rows.observations >= _TOO_MANY_TO_BE_PERFECT:
        notes.append(note("perfect", model=name))
    if low == high:
        notes.append(note("constant_scores", model=name))
    elif curve.has_at_most(2) and {low, high} <= {-1, 0, 1, 2}:
        notes.append(note("hard_labels", model=name))
    if not curve.are_probabilities and ranking.model.sign > 0:
        notes.append(note("not_probabilities", model=name, low=_range_end(low), high=_range_end(high)))
    return notes


def _range_end(score: float) -> str:
    """Rounded, unless the last digits are what puts a score above 1."""
    return exact(score) if amount(score) == "1" else amount(score)
