"""The profile of one column: its values as numbers or labels, and what its name suggests that it is."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal

import numpy as np
import pandas as pd

from cutline.intake import limits, vocabulary
from cutline.intake.labels import Labels
from cutline.intake.numbers import DecimalMark, Parsed, as_printed, parse_numbers
from cutline.intake.pandas_versions import TEXT
from cutline.text.messages import CutlineError, QuestionError
from metrics_core.caching import cached_property
from metrics_core.inputs import Bools, Floats, Ints

Named = Literal[
    "truth", "label", "outcome", "predicted", "score", "model", "derived", "context", "id", "weight", "lists", "unknown"
]
TRUTHS: tuple[Named, ...] = ("truth", "label", "outcome")
OUTPUTS: tuple[Named, ...] = ("predicted", "score", "model")

_SAMPLE_ROWS = 4_000
_INDEX_NAME = re.compile(r"column_1|unnamed: 0|index|level_0|x|\.\.\.1")


@dataclass(frozen=True, eq=False)
class Column:
    """One column of a table. What is worked out about it is worked out once, and only when it is asked for."""

    name: str
    cells: "pd.Series[Any]"
    """Indexed by row number in the file."""
    decimal: DecimalMark | None = None

    @cached_property
    def sample(self) -> "Column":
        """The same rows of every column, so that judging a column does not mean parsing all of it."""
        if len(self.cells) <= 2 * _SAMPLE_ROWS:
            return self
        return Column(self.name, self.cells.iloc[_sample_rows(len(self.cells))], self.decimal)

    @property
    def _sample_then_all(self) -> tuple["Column", ...]:
        """Where to look for a kind of value: the sample mostly shows it, which spares a pass over all rows."""
        return (self,) if self.sample is self else (self.sample, self)

    @cached_property
    def is_typed_number(self) -> bool:
        """Whether the cells are stored as numbers or booleans, and not as text."""
        return self.cells.dtype.kind in "iufb"

    @cached_property
    def _parsed(self) -> Parsed:
        if self.cells.dtype == np.float64:
            return Parsed(self.cells.to_numpy(), None, None)
        if self.cells.dtype.kind == "f" and getattr(self.cells.dtype, "itemsize", 8) < 8:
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
        """The numbers, or an error if the column holds none or its decimal mark is in doubt."""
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
        if self.is_typed_number:
            return self.cells
        return self.cells.astype(TEXT).str.strip().replace("", None)

    def is_missing(self) -> Bools:
        """Empty cells, and those with a word for "no value"."""
        if self.is_typed_number:
            return self.cells.isna().to_numpy()
        folded = self.cells.astype(TEXT).str.strip().str.lower()
        return (folded.isna() | folded.isin(vocabulary.MISSING | vocabulary.MAYBE_MISSING)).to_numpy()

    @cached_property
    def _labels(self) -> Labels | None:
        if self.sample is not self and self.sample._labels is None:
            return None
        codes, distinct = _factorized(self.cells)
        # Several spellings may merge into one class, but a stored integer has only one.
        spellings = 1 if self.cells.dtype.kind in "iu" else 4
        if len(distinct) > spellings * limits.CLASSES:
            return None
        labels = Labels.of(codes, [str(value) for value in distinct])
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
            return any(not np.isnan(column.numbers).all() for column in self._sample_then_all)
        sample = self if self.sample.is_missing().all() else self.sample
        return bool(np.count_nonzero(~np.isnan(sample.numbers)) > 0.6 * np.count_nonzero(~sample.is_missing()))

    @cached_property
    def is_continuous(self) -> bool:
        """Numbers that are not all whole."""
        if self.cells.dtype.kind in "iub" or not self.is_numeric:
            return False
        return any((np.floor(column.numbers) < column.numbers).any() for column in self._sample_then_all)

    @property
    def is_discrete(self) -> bool:
        """Whole numbers or text, with few enough values to be classes."""
        return not self.is_continuous and self.has_labels and bool(self.labels.keys)

    @cached_property
    def is_two_valued(self) -> bool:
        return self.is_discrete and len(self.labels.classes()) <= 2

    @cached_property
    def is_probability(self) -> bool:
        """From 0 to 1 throughout."""
        if self.cells.dtype.kind in "iub":  # spares a copy of a long column as floats
            return self.is_numeric and bool(self.cells.min() >= 0 and self.cells.max() <= 1)
        if not self.is_numeric:
            return False
        return not any((column.numbers < 0).any() or (column.numbers > 1).any() for column in self._sample_then_all)

    @cached_property
    def rough_mean(self) -> float:
        """The mean of a numeric column's sample."""
        known = self.sample.numbers[~np.isnan(self.sample.numbers)]
        return float(known.mean()) if len(known) else 0.0

    @property
    def is_score_like(self) -> bool:
        return self.is_continuous and self.is_probability

    @cached_property
    def sample_values(self) -> Floats:
        """A two-valued column's sample as 0 for its first class, 1 for its second, and NaN for anything else."""
        codes = self.sample.labels.indices_in(self.labels.classes())
        return np.where(codes < 0, np.nan, codes)

    @cached_property
    def marker(self) -> int | None:
        """A sentinel value for "no label", such as -100, if one stands apart from the other values."""
        if not self.is_numeric or self.is_two_valued:
            return None
        extremes = (np.nanmin(self.numbers), np.nanmax(self.numbers))
        for marker in vocabulary.MARKERS:
            if marker not in extremes:
                continue
            rest = self.numbers[self.numbers != marker]
            low = np.nanmin(rest, initial=np.inf)
            high = np.nanmax(rest, initial=-np.inf)
            distance = max(low - marker, marker - high)
            if high > low and distance > 3 * (high - low):
                return marker
            # Below classes that are numbered from 0, even -1 is a marker.
            if marker < 0 and low == 0 and self.is_discrete and high < 2 * len(self.labels.keys):
                return marker
        return None

    @cached_property
    def unmarked(self) -> "Column":
        """The column with its `marker` as a missing value."""
        if self.marker is None:
            return self
        return replace(self, cells=self.cells.mask(self.numbers == self.marker))

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(vocabulary.words(self.name))

    @cached_property
    def subject(self) -> str:
        """What the name is about: "price" for `Predicted_Price`."""
        return vocabulary.fold(vocabulary.stem(self.name))

    @property
    def is_plain(self) -> bool:
        """The name says nothing but a role or a model: `true_label`, but not `has_gold_card`."""
        known = vocabulary.KNOWN | vocabulary.MODEL
        return all(word in known or word.isdigit() or len(word) == 1 for word in self.words)

    @property
    def is_plain_group(self) -> bool:
        """The name says nothing but "model" or "target": `model_name`, but not `car_model`."""
        words = self.words - vocabulary.FILLER - vocabulary.IDENTIFIER - {"type"}
        return bool(words) and words <= vocabulary.MODEL_COLUMN | vocabulary.TARGET_COLUMN

    @cached_property
    def named(self) -> Named:
        """The role that the name suggests, unless the values rule that out."""
        role = named(self.name)
        words = self.words
        if not self.is_typed_number and role in (*TRUTHS, *OUTPUTS) and self._holds_lists:
            return "lists"
        says_weight = words <= vocabulary.WEIGHT | vocabulary.COUNT and not words <= {"sample", "case", "样本"}
        if says_weight and self.is_numeric:
            return "weight"
        if words & vocabulary.IDENTIFIER and not (role in OUTPUTS and self.is_continuous):
            # `label_id` holds classes, and `prediction_id` does not.
            has_few_values = self.is_discrete and len(self.labels.keys) < 0.8 * len(self.cells)
            if has_few_values and (role != "unknown" or self.is_two_valued):
                return role
            return "id"
        if role == "truth" and words & vocabulary.SCORE and self.is_score_like:
            return "score"  # the probability of the class "true"
        if role == "unknown" and self._counts_the_rows:
            return "id"
        return role

    @property
    def is_row_number(self) -> bool:
        """Whether it is an index as `to_csv` writes it, which says nothing about which case a row is."""
        return _INDEX_NAME.fullmatch(self.name.lower()) is not None and self._counts_the_rows

    @property
    def _counts_the_rows(self) -> bool:
        if len(self.cells) < 3 or not self.is_numeric or self.sample.is_continuous:
            return False
        steps = np.diff(replace(self, cells=self.cells.head(1000)).numbers)
        return bool(np.mean(steps == 1) > 0.7)

    @property
    def _holds_lists(self) -> bool:
        return bool(self.cells.head(20).astype(TEXT).str.fullmatch(r"(?s)\s*[\[(].*[,\s].*[\])]\s*").mean() > 0.5)

    def share_labelled(self, keys: Collection[str]) -> float:
        """The share of the filled cells that hold one of these labels."""
        if not self.is_discrete:
            return 0.0
        counts = self.labels.counts
        return sum(counts[key] for key in counts.keys() & keys) / sum(counts.values())


def _factorized(cells: "pd.Series[Any]") -> tuple[np.ndarray, Sequence[Any]]:
    """A code for each cell, and the distinct values up to the first that is one too many for classes."""
    if isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "ib" and len(cells):
        # Long columns are mostly of 0 and 1, which serve as codes as they are.
        values = cells.to_numpy()
        extremes = (values.min(), values.max())
        if extremes == (0, 1):
            return values.astype(np.int8), extremes
    codes, distinct = pd.factorize(cells)
    return codes, list(distinct[: 4 * limits.CLASSES + 1])


@lru_cache(maxsize=4)
def _sample_rows(rows: int) -> Ints:
    return np.sort(np.random.default_rng(0).choice(rows, _SAMPLE_ROWS, replace=False))


def named(name: str) -> Named:
    """The role that a column's name suggests.

    >>> [named(name) for name in ("y_true", "pred_label", "p1", "Log-loss", "marital_status", "XGBoost")]
    ['truth', 'predicted', 'score', 'derived', 'unknown', 'model']
    """
    words = frozenset(vocabulary.words(name))
    if words in ({"p", "value"}, {"p", "val"}):
        return "unknown"
    all_known = all(word in vocabulary.KNOWN or word.isdigit() for word in words)
    if words & vocabulary.DERIVED:
        return "derived"
    if words & vocabulary.TRUTH and not words & vocabulary.PREDICTED:
        return "truth"
    if words & vocabulary.SCORE:
        return "score"
    if words & vocabulary.PREDICTED:
        return "predicted"
    if (all_known and words & vocabulary.SHORT_SCORE) or re.match(r"[pP]_\w\w", name):
        return "score"
    if words & vocabulary.CONTEXT:
        return "context"
    if words & vocabulary.MODEL:
        return "model"
    if words & vocabulary.LABEL:
        return "label"
    if all_known and words & vocabulary.OUTCOME:
        return "outcome"
    return "unknown"
