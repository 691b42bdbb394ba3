"""Limits that must hold on new data: when rows can bear such a promise, and what to say when they cannot."""

import math

from cutline.analysis.objective import Objective
from cutline.analysis.scores.ranking import Ranking
from cutline.text import Phrase
from cutline.text.numbers import percent
from metrics_core.clusters import typical_size
from metrics_core.promise import Promises


def why_no_promise(ranking: Ranking) -> Phrase | None:
    """Set when no threshold on these rows could be promised soundly, however many they were."""
    reasons = {
        "promise_on_training_rows": ranking.rows.is_training,
        "promise_with_fractional_weights": not ranking.curve.counted,
        "promise_with_one_class": not ranking.has_both_classes,
    }
    return next((Phrase(f"error.{key}", {"model": ranking.name}) for key, applies in reasons.items() if applies), None)


def promises_of(ranking: Ranking, objective: Objective) -> Promises:
    limits, confidence, prevalence = objective.limits, objective.confidence, objective.prevalence
    assert confidence is not None

    def build() -> Promises:
        # A few misses cannot show how alike a cluster's rows are, so a promise takes them to be all alike.
        if (cells := ranking.cluster_cells(-math.inf)) is None:
            return Promises(ranking.curve, limits, confidence, prevalence)
        sizes = typical_size(cells[:, 0]), typical_size(cells[:, 1]), typical_size(cells.sum(axis=1))
        return Promises(ranking.curve, limits, confidence, prevalence, sizes)

    return ranking.memo.get(("promises", limits, confidence, prevalence), build)


def shortage_words(ranking: Ranking, promises: Promises, limits: tuple[Phrase, ...]) -> Phrase:
    shortage = promises.shortage()
    key = "promise_impossible" if shortage.needed is None else "promise_needs" if shortage.is_exact else "promise_about"
    values = {
        "model": ranking.name,
        "limits": limits,
        "confidence": percent(promises.confidence),
        "kind": Phrase(f"phrase.rows_{shortage.kind}", {"label": ranking.positive}),
        "present": shortage.present,
        "needed": shortage.needed,
        "more": (shortage.needed or 0) - shortage.present,
    }
    return Phrase(f"error.{key}", values)
