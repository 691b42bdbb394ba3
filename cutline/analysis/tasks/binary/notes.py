"""How far the way that a threshold was found can be trusted."""

from dataclasses import replace

import numpy as np

from cutline.analysis.rules.choosing import choose
from cutline.analysis.rules.kinds import as_words
from cutline.analysis.rules.limits import describe
from cutline.analysis.tasks.binary.assessment import BinaryAssessment
from cutline.analysis.tasks.binary.guarantee import Guarantee
from cutline.text.messages import Note, note
from cutline.text.numbers import percent
from metrics_core.choice import GOALS

# With this few distinct scores, a set threshold is often the best one by chance.
_FEW_SCORES = 20


def rule_notes(choosing: BinaryAssessment, measured: BinaryAssessment, guarantee: Guarantee) -> list[Note]:
    rule = measured.rule
    name = measured.ranking.name
    notes = []
    if rule.objective is not None and choosing.rows is not measured.rows:
        if choosing.rows.is_training:
            notes.append(note("chosen_on_training_rows", part=choosing.rows.name))
        if not choosing.ranking.has_both_classes:
            notes.append(note("chosen_on_one_class", part=choosing.rows.name))
    if rule.origin == "chosen" and rule.choice and rule.choice.tied is not None:
        [other] = choosing.ranking.shown_thresholds(np.array([rule.choice.tied]))
        notes.append(note("tied_thresholds", model=name, threshold=as_words(rule.shown), other=other))
    model = measured.ranking.model
    from_file = (model.raw or model).file_threshold
    if rule.origin == "file" and from_file:
        notes.append(note("threshold_from_file", model=name, column=from_file.column, threshold=as_words(rule.shown)))
    if _is_given_but_best(measured):
        notes.append(note("threshold_fits_rows", model=name))
    about = {"model": name, "confidence": percent(guarantee.confidence or 0), "part": measured.rows.name}
    by_kind = {
        "promised": guarantee.upheld,
        "unconfirmed": guarantee.unconfirmed,
        "unproven": guarantee.unproven,
        "contradicted": guarantee.contradicted,
        "binding": guarantee.binding,
    }
    for kind, limits in by_kind.items():
        if limits:
            notes.append(note(f"limits_{kind}", limits=describe(measured.objective, limits), **about))
    return notes


def _is_given_but_best(measured: BinaryAssessment) -> bool:
    """A set threshold that is also the best one here was probably picked on these rows."""
    ranking = measured.ranking
    flagged = measured.point.flagged
    if measured.rule.origin not in ("given", "file") or measured.rule.low is not None:
        return False
    if not 0 < flagged < measured.point.total or ranking.curve.has_at_most(_FEW_SCORES):
        return False
    choices = (choose(ranking, replace(measured.objective, goal=goal)) for goal in GOALS)
    return any(not choice.conflict and ranking.curve.at(choice.high).flagged == flagged for choice in choices)
