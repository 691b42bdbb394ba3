"""A rule as a formula over the file's columns, to take away and to apply to other rows."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cutline.analysis.rules.kinds import Threshold
from cutline.analysis.scores.ranking import Ranking
from cutline.intake.table import Table
from cutline.intake.terms import Term, case, constant, identifier
from cutline.text.numbers import NO_THRESHOLD


@dataclass(frozen=True, eq=False)
class Formula:
    outputs: dict[str, Term]
    """By the name of the column that each gives."""

    @property
    def sql(self) -> str:
        columns = ", ".join(f"{term.sql} AS {identifier(name)}" for name, term in self.outputs.items())
        return f"SELECT *, {columns} FROM predictions"

    @property
    def python(self) -> str:
        terms = [each.python for each in self.outputs.values()]
        listed = ", ".join(f"{name!r}: {term}" for name, term in zip(self.outputs, terms, strict=True))
        return f"decision = {terms[0] if len(terms) == 1 else f'{{{listed}}}'}"

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for term in self.outputs.values() for name in term.columns))

    def decide(self, table: Table) -> pd.DataFrame:
        """A row that lacks a value which the rule reads gets no decision."""
        known = np.ones(len(table.frame), dtype=bool)
        for own in map(table.column, self.columns):
            known &= ~np.isnan(own.numbers) if own.is_numeric else ~own.is_missing()
        decided = pd.DataFrame({name: term.on(table) for name, term in self.outputs.items()}, index=table.frame.index)
        return decided if known.all() else decided.where(pd.Series(known, decided.index), axis=0)


def unused(name: str, taken: Collection[str]) -> str:
    folded = {each.casefold() for each in taken}
    return name if name.casefold() not in folded else unused(f"{name}_", taken)


def in_raw_units(ranking: Ranking, threshold: float) -> str:
    """For recalibrated probabilities: the threshold on the file's own scores that flags the same rows."""
    raw = ranking.model.raw
    assert raw is not None
    flagged = np.asarray(ranking.model.score) >= threshold
    if not flagged.any():
        return NO_THRESHOLD
    lowest = np.asarray(raw.score).min(where=flagged, initial=np.inf, keepdims=True)
    below = np.asarray(raw.score).max(where=~flagged, initial=-np.inf)
    return Ranking.of(ranking.rows, raw, None).written_between(float(lowest[0]), float(below))


def flags(ranking: Ranking, threshold: float, shown: str) -> Term | None:
    """Whether a row reaches the threshold; None if no row can."""
    model = ranking.model
    if not ranking.has_scores:
        return model.source(ranking.class_index or 0).term
    if model.raw:
        model, shown = model.raw, in_raw_units(ranking, threshold)
    if shown == NO_THRESHOLD:
        return None
    return model.source(ranking.class_index or 0).term.by(
        ">=" if model.sign > 0 else "<=", float(shown.replace("∞", "inf"))
    )


def threshold_term(ranking: Ranking, rule: Threshold, positive: Term, negative: Term) -> Term:
    branches = [(flags(ranking, rule.value, rule.shown), positive)]
    if rule.low is not None:
        branches.append(
            (flags(ranking, rule.low, rule.shown_low), constant(unused("review", ranking.rows.data.classes)))
        )
    return case([(when, then) for when, then in branches if when], negative)
