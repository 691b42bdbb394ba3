"""What is odd about a model's scores, whatever the threshold."""

from cutline.analysis.scores.ranking import Ranking
from cutline.text import Phrase
from cutline.text.messages import Note, note
from cutline.text.numbers import amount, exact, rate


def ranking_notes(ranking: Ranking) -> list[Note]:
    curve, name, label, is_scored = ranking.curve, ranking.name, ranking.positive, ranking.has_scores
    low, high = ranking.score_range
    column = (
        ranking.rows.data.column_of(ranking.model) if ranking.class_index is None and ranking.model.sign > 0 else None
    )
    only = Phrase("phrase.all_positive" if curve.positives.total else "phrase.no_positive", {"label": label})
    found = (
        (not ranking.has_both_classes, note("one_class", which=only)),
        (not is_scored, note("decisions_only", model=name)),
        (
            is_scored and curve.auc < 0.5,
            note("auc_below_half", model=name, auc=rate(curve.auc), label=label, column=column),
        ),
        (is_scored and curve.auc == 1 and ranking.rows.cases >= 100, note("perfect", model=name)),
        (is_scored and low == high, note("constant_scores", model=name)),
        (
            is_scored and low < high and curve.has_at_most(2) and {low, high} <= {-1, 0, 1, 2},
            note("hard_labels", model=name),
        ),
        (
            is_scored and not curve.are_probabilities and ranking.model.sign > 0,
            note("not_probabilities", model=name, low=_range_end(low), high=_range_end(high)),
        ),
        (not curve.counted, note("fractional_weights")),
    )
    return [each for applies, each in found if applies]


def _range_end(score: float) -> str:
    """Rounded, unless the last digits are what puts a score above 1."""
    return exact(score) if amount(score) == "1" else amount(score)
