"""Multilabel data: each truth column's own score or decision."""

from collections.abc import Sequence

from cutline.intake.column import Column
from cutline.text.messages import CutlineError


def paired_outputs(
    truths: Sequence[Column], scores: list[Column], decisions: list[Column], free: Sequence[Column]
) -> tuple[list[Column], list[Column]]:
    """Scores and decisions in the order of the truths. Given columns pair by position if their names do not."""
    if scores or decisions:
        scores = scores + [column for column in decisions if column.is_continuous]
        decisions = [column for column in decisions if not column.is_continuous]
        scores = _by_subject(truths, scores) or scores
        decisions = _by_subject(truths, decisions) or decisions
    else:
        others = [column for column in free if column.named != "truth"]
        graded = [
            column for column in others if column.is_numeric and (column.named == "score" or not column.is_two_valued)
        ]
        scores = _by_subject(truths, graded)
        two_valued = [column for column in others if column.is_two_valued and column not in scores]
        decisions = _by_subject(truths, two_valued)
    counts = {len(outputs) for outputs in (scores, decisions) if outputs}
    if counts != {len(truths)}:
        raise CutlineError("labels_unpaired", columns=tuple(truth.name for truth in truths))
    return scores, decisions


def _by_subject(truths: Sequence[Column], outputs: Sequence[Column]) -> list[Column]:
    """The output that is named for each truth, or an empty list unless every truth has one."""
    by_subject: dict[str, list[Column]] = {}
    for column in outputs:
        by_subject.setdefault(column.subject, []).append(column)
    matches = [by_subject.get(truth.subject, []) for truth in truths]
    if not all(matches) or len({truth.subject for truth in truths}) < len(truths):
        return []
    for columns in matches:
        if len(columns) > 1:
            raise CutlineError("labels_crowded", columns=tuple(column.name for column in columns))
    return [columns[0] for columns in matches]
