"""Multilabel data: each truth column's own score or decision."""

from collections.abc import Sequence

from cutline.intake.column import Column
from cutline.text.messages import CutlineError


def paired_outputs(
    truths: Sequence[Column], scores: list[Column], decisions: list[Column], free: Sequence[Column]
) -> tuple[list[Column], list[Column]]:
    """Scores and decisions in the order of the truths. Given columns pair by position if their names do not."""
    if scores or decisions:
        given = (
            scores + [each for each in decisions if each.is_continuous],
            [each for each in decisions if not each.is_continuous],
        )
        scores, decisions = (_by_subject(truths, each) or each for each in given)
    else:
        others = [each for each in free if each.named != "truth"]
        scores = _by_subject(
            truths, [each for each in others if each.is_numeric and (each.named == "score" or not each.is_two_valued)]
        )
        decisions = _by_subject(truths, [each for each in others if each.is_two_valued and each not in scores])
    if {len(scores), len(decisions)} - {0} != {len(truths)}:
        raise CutlineError("labels_unpaired", columns=tuple(each.name for each in truths))
    return scores, decisions


def _by_subject(truths: Sequence[Column], outputs: Sequence[Column]) -> list[Column]:
    """An output for every label, or none."""
    subjects: dict[str, list[Column]] = {}
    for column in outputs:
        subjects.setdefault(column.subject, []).append(column)
    found = [subjects.get(each.subject, []) for each in truths]
    if not all(found) or len({each.subject for each in truths}) < len(truths):
        return []
    if crowded := next((each for each in found if len(each) > 1), None):
        raise CutlineError("labels_crowded", columns=tuple(each.name for each in crowded))
    return [each[0] for each in found]
