"""From the settings to a threshold or a band: the one that is given, the best by a goal, the file's, or the default."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutline.analysis.objective import Objective
from cutline.analysis.rules.choosing import Choice, choose
from cutline.analysis.rules.kinds import Origin
from cutline.analysis.rules.threshold import Band, Threshold, on_other_scale
from cutline.analysis.scores.ranking import Ranking
from cutline.intake.predictions import Model
from cutline.intake.propose.cuts import USUAL_THRESHOLD
from cutline.text import Phrase
from metrics_core import Constraints


def find_threshold(ranking: Ranking, objective: Objective, given: float | None, given_low: float | None) -> Threshold:
    """For a model with scores. The given ends are in the file's units."""
    high = None if given is None else ranking.in_file_units(given)
    low = None if given_low is None else ranking.in_file_units(given_low)
    if objective.review is not None:
        if high is not None and low is not None:
            return _given_band(ranking, high, low)
        review = replace(objective.review, high=high, low=low)
        return chosen_rule(ranking, choose(ranking, replace(objective, goal="cost", review=review)))
    if high is not None:
        return Threshold(ranking, high)
    if objective.goal is not None:
        return chosen_rule(ranking, choose(ranking, objective))
    from_file = _file_threshold(ranking.model)
    if from_file is not None:
        return Threshold(ranking, from_file, "file")
    lowest, highest = ranking.score_range
    if lowest >= 0 and highest <= 1:
        return Threshold(ranking, ranking.in_file_units(USUAL_THRESHOLD), "default")
    youden = replace(objective, goal="youden", prevalence=None, limits=Constraints(), confidence=None)
    return chosen_rule(ranking, choose(ranking, youden), "youden")


def _file_threshold(model: Model) -> float | None:
    """The threshold that gives the file's own decisions, also after recalibration."""
    if model.raw and model.raw.file_threshold:
        return on_other_scale(model.raw, model, model.raw.file_threshold.value)
    return model.file_threshold.value if model.file_threshold else None


def _given_band(ranking: Ranking, high: float, low: float) -> Band:
    if ranking.curve.at(low).flagged >= ranking.curve.at(high).flagged:
        return Band(ranking, high, review_from=low)
    reversed_ends = Choice(high, None, high, conflict=Phrase("error.band_reversed", {"model": ranking.name}))
    return Band(ranking, high, choice=reversed_ends, review_from=high)


def chosen_rule(ranking: Ranking, choice: Choice, origin: Origin = "chosen") -> Threshold:
    """At the very scores where the search stopped."""
    if choice.low is None:
        return Threshold(ranking, choice.high, origin, choice)
    return Band(ranking, choice.high, origin, choice, review_from=choice.low)


def shortened(rule: Threshold, others: Sequence[Ranking]) -> Threshold:
    """Its fitted ends cut to as few digits as decide the same, on its own rows and on the others'."""
    if rule.objective is None:
        return rule
    high, low = rule.ranking.short_thresholds(np.array(rule.ends), others)
    review = rule.objective.review
    if review is None or not isinstance(rule, Band):
        return replace(rule, value=high)
    if review.high is not None:
        high = review.high
    if review.low is not None:
        low = review.low
    # A given end and a shortened one can pass each other in the gap between two scores.
    if low > high:
        high = low = high if review.high is not None else low
    return replace(rule, value=high, review_from=low)
