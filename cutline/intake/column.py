"""One column of a table: its values as numbers or labels, and what its name and values suggest it is."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

import numpy as np
import pandas as pd

from cutline.intake import limits, vocabulary
from cutline.intake.labels import Labels
from cutline.intake.numbers import DecimalMark, Parsed, as_printed, parse_numbers
from cutline.messages import CutlineError, QuestionError
from metrics_core.caching import cached_property
from metrics_core.inputs import Bools, Floats, Ints

Role = Literal["truth", "label", "outcome", "predicted", "score", "model", "ignored", "unknown"]

_SAMPLE_ROWS = 4_000


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: "pd.Series[Any]"
    """Indexed by row number in the file."""
    decimal: DecimalMark | None = None

    @cached_property
    def sample(self) -> "Column":
        """The same rows of every column, so that judging a column does not mean parsing all of it."""
        if len(self.cells) <= _SAMPLE_ROWS:
            return self
        return Column(self.name, self.cells.iloc[_sample_rows(len(self.cells))], self.decimal)

    @property
    def is_typed_number(self) -> bool:
        return self.cells.dtype.kind in "iufb"

    @cached_property
    def _parsed(self) -> Parsed:
        if self.cells.dtype.kind == "f" and self.cells.head(0).to_numpy().itemsize < 8:
            return Parsed(as_printed(self.cells), None, None)
        if self.is_typed_number:
            return Parsed(self.cells.to_numpy(np.float64, na_value=np.nan), None, None)
        codes, distinct = pd.factorize(self.cells)
        parsed = parse_numbers(pd.Index(distinct).astype(str), self.decimal)
        return Parsed(np.append(parsed.values, np.nan)[codes], parsed.mark, parsed.ambiguous)

    @property
    def numbers(self) -> Floats:
        """NaN where a cell is missing or not a number."""
        return self._parsed.values

    def checked_numbers(self) -> Floats:
        """The numbers of a column that the results depend on."""
        if not self.is_numeric:
            words = np.flatnonzero(np.isnan(self.numbers) & ~self.is_missing())
            if not len(words):
                raise CutlineError("empty_column", column=self.name)
            raise CutlineError("not_numbers", column=self.name, **self.cell(int(words[0])))
        if self._parsed.ambiguous is not None:
            raise QuestionError("which_decimal", "decimal", (".", ","), column=self.name, value=self._parsed.ambiguous)
        return self.numbers

    def cell(self, position: int) -> dict[str, str]:
        """A cell's row number and text, for a message."""
        return {"row": str(self.cells.index[position]), "value": str(self.cells.iloc[position]).strip()[:60]}

    @property
    def ids(self) -> "pd.Series[Any]":
        """The cells as they identify something: without outer spaces, and null where empty."""
        return self.cells if self.is_typed_number else self.cells.astype(str).str.strip().mask(self.is_missing())

    def is_missing(self) -> Bools:
        """Empty cells, and those with a word for "no value"."""
        if self.is_typed_number:
            return self.cells.isna().to_numpy()
        folded = self.cells.astype(str).str.strip().str.lower()
        return (folded.isna() | folded.isin(vocabulary.MISSING | vocabulary.MAYBE_MISSING)).to_numpy()

    @cached_property
    def _labels(self) -> Labels | None:
        if self.sample is not self and self.sample._labels is None:
            return None
        codes, distinct = pd.factorize(self.cells)
        # Several spellings may merge into one class.
        if len(distinct) > 4 * limits.CLASSES:
            return None
        labels = Labels.of(codes, [str(each) for each in distinct])
        return labels if len(labels.keys) <= limits.CLASSES else None

    @property
    def has_labels(self) -> bool:
        """Whether there are few enough different values to name each."""
        return self._labels is not None

    @property
    def labels(self) -> Labels:
        if self._labels is None:
            raise CutlineError("too_many_classes", column=self.name, limit=limits.CLASSES)
        return self._labels

    @cached_property
    def is_numeric(self) -> bool:
        """Numbers, but for missing values and the odd stray word."""
        if self.is_typed_number:
            return any(not np.isnan(each.numbers).all() for each in (self.sample, self))
        sample = self.sample if not self.sample.is_missing().all() else self
        return bool(np.count_nonzero(~np.isnan(sample.numbers)) > 0.6 * np.count_nonzero(~sample.is_missing()))

    @cached_property
    def is_continuous(self) -> bool:
        """Numbers that are not all whole."""
        if self.cells.dtype.kind in "iub" or not self.is_numeric:
            return False
        return any(bool((np.floor(each.numbers) < each.numbers).any()) for each in (self.sample, self))

    @property
    def is_discrete(self) -> bool:
        """Whole numbers or text, with few enough values to be classes."""
        return not self.is_continuous and self.has_labels and bool(self.labels.keys)

    @property
    def is_two_valued(self) -> bool:
        return self.is_discrete and len(self.labels.classes()) <= 2

    @cached_property
    def is_probability(self) -> bool:
        """From 0 to 1 throughout."""
        if self.cells.dtype.kind in "iub":  # spares a copy of a long column as floats
            return self.is_numeric and bool(self.cells.min() >= 0 and self.cells.max() <= 1)
        return self.is_numeric and not any(
            np.nanmin(each.numbers, initial=0) < 0 or np.nanmax(each.numbers, initial=1) > 1
            for each in (self.sample, self)
        )

    @cached_property
    def rough_mean(self) -> float:
        """The mean of the sample."""
        values = self.sample.numbers
        with np.errstate(all="ignore"):
            return float(np.nansum(values)) / max(int(np.count_nonzero(~np.isnan(values))), 1)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(vocabulary.words(self.name))

    @property
    def is_plainly_named(self) -> bool:
        """The name says nothing but a role: `true_label`, but not `has_gold_card`."""
        return all(word in vocabulary.KNOWN or word.isdigit() or len(word) == 1 for word in self.words)

    @cached_property
    def role(self) -> Role:
        named = role_by_name(self.name)
        if self.words & vocabulary.IDENTIFIER:
            # `label_id` holds classes, and `prediction_id` does not.
            holds_classes = named != "unknown" and self.is_discrete and len(self.labels.keys) < 0.8 * len(self.cells)
            return named if holds_classes else "ignored"
        if named == "truth" and self.words & vocabulary.SCORE and self.is_continuous and self.is_probability:
            return "score"  # the probability of the class "true"
        return "ignored" if named == "unknown" and self._counts_the_rows() else named

    def _counts_the_rows(self) -> bool:
        if len(self.cells) < 3 or not self.is_numeric or self.sample.is_continuous:
            return False
        first = Column(self.name, self.cells.head(1000), self.decimal).numbers
        return bool((first[:-1] + 1 == first[1:]).all())

    def share_labelled(self, keys: frozenset[str]) -> float:
        """The share of the filled cells that hold one of these labels."""
        if not self.is_discrete:
            return 0.0
        counts = self.labels.counts
        return sum(count for key, count in counts.items() if key in keys) / sum(counts.values())


@lru_cache(maxsize=4)
def _sample_rows(rows: int) -> Ints:
    return np.sort(np.random.default_rng(0).choice(rows, _SAMPLE_ROWS, replace=False))


def role_by_name(name: str) -> Role:
    """
    >>> [role_by_name(name) for name in ("y_true", "pred_label", "p1", "Log-loss", "marital_status")]
    ['truth', 'predicted', 'score', 'ignored', 'unknown']
    """
    words = frozenset(vocabulary.words(name))
    all_known = all(word in vocabulary.KNOWN or word.isdigit() for word in words)
    rules: tuple[tuple[object, Role], ...] = (
        (words & vocabulary.DERIVED, "ignored"),
        (words & vocabulary.TRUTH and not words & vocabulary.PREDICTED, "truth"),
        (words & vocabulary.SCORE, "score"),
        (words & vocabulary.PREDICTED, "predicted"),
        (all_known and words & vocabulary.SHORT_SCORE and not words & {"value"}, "score"),
        (words & vocabulary.MODEL, "model"),
        (words & vocabulary.LABEL, "label"),
        (all_known and words & vocabulary.OUTCOME, "outcome"),
    )
    return next((role for applies, role in rules if applies), "unknown")
