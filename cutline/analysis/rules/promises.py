"""Limits that must hold on new data: when rows can bear such a promise, and what to say when they cannot."""

import math

import numpy as np

from cutline.analysis.cache import cached
from cutline.analysis.objective import Objective
from cutline.analysis.scores.ranking import Ranking
from cutline.text import Phrase
from cutline.text.numbers import percent
from metrics_core import Constraints
from metrics_core.clusters import typical_size
from metrics_core.promise import Promises


def why_no_promise(ranking: Ranking) -> Phrase | None:
    """Set when no threshold on these rows could be promised soundly, however many they were."""
    values = {"model": ranking.name}
    if ranking.rows.is_training:
        return Phrase("error.promise_on_training_rows", values)
    if not ranking.curve.counted:
        return Phrase("error.promise_with_fractional_weights", values)
    if not ranking.has_both_classes:
        return Phrase("error.promise_with_one_class", values)
    return None


def promises_of(ranking: Ranking, objective: Objective) -> Promises:
    assert objective.confidence is not None
    return _promises(ranking, objective.limits, objective.confidence, objective.prevalence)


@cached(keep=8)
def _promises(ranking: Ranking, limits: Constraints, confidence: float, prevalence: float | None) -> Promises:
    if ranking.rows.is_sampled:
        # A row of any class could have been as heavy as the heaviest, so a promise takes every row to be.
        heaviest = float(np.bincount(np.asarray(ranking.rows.clusters), ranking.rows.weight).max())
        return Promises(ranking.curve, limits, confidence, prevalence, (heaviest, heaviest, heaviest))
    cells = ranking.cluster_cells(-math.inf)
    if cells is None:
        return Promises(ranking.curve, limits, confidence, prevalence)
    # A few misses cannot show how alike a cluster's rows are, so a promise takes them to be all alike.
    sizes = (typical_size(cells[:, 0]), typical_size(cells[:, 1]), typical_size(cells.sum(axis=1)))
    return Promises(ranking.curve, limits, confidence, prevalence, sizes)


def shortage_words(ranking: Ranking, promises: Promises, limits: tuple[Phrase, ...]) -> Phrase:
    if ranking.rows.is_sampled:
        return Phrase(
            "error.promise_with_uneven_labels", {"limits": limits, "confidence": percent(promises.confidence)}
        )
    shortage = promises.shortage()
    values: dict[str, object] = {
        "model": ranking.name,
        "limits": limits,
        "confidence": percent(promises.confidence),
        "kind": Phrase(f"phrase.rows_{shortage.kind}", {"label": ranking.positive}),
        "present": shortage.present,
    }
    if shortage.needed is None:
        return Phrase("error.promise_impossible", values)
    values["needed"] = shortage.needed
    values["more"] = shortage.needed - shortage.present
    return Phrase("error.promise_needs" if shortage.is_exact else "error.promise_about", values)
