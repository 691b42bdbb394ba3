"""A selection of the predictions. What is computed from it is kept on it, and freed with it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cutline.analysis.cache import cached, cached_property
from cutline.analysis.rows.grouping import MOST_SEGMENTS, GroupName, groups_of
from cutline.intake.kinds import DateOrder
from cutline.intake.labels import Codes
from cutline.intake.predictions import Predictions
from cutline.text import Phrase
from cutline.text.messages import CutlineError
from metrics_core.inputs import Bools, Floats, Ints, are_counts
from metrics_core.means import Sample
from metrics_core.sampling import heavy_weight


@dataclass(frozen=True, eq=False)
class Rows:
    data: Predictions
    index: Ints | None = None
    """Where these rows stand among the predictions; None for all of them."""
    name: GroupName = ""
    all_clusters: Ints | None = None
    """The cluster of each of the predictions, from 0, if their rows are not independent."""
    is_training: bool = False
    """Whether the model learnt from these rows, which makes its scores on them too good."""
    rest_of: "tuple[Rows, Rows] | None" = None
    """Set when these are the first rows without the second, so that their order follows from those two."""
    all_sampling_weights: Floats | None = None
    """How many cases each of the predictions stands for, though it is a single observation."""
    stands_alone: bool = False
    """Whether its `clusters` are numbered anew. Totals by cluster are then short, but match no other rows'."""

    def __len__(self) -> int:
        return self.data.rows if self.index is None else len(self.index)

    def take(self, values: NDArray[Any] | None) -> NDArray[Any]:
        """One value for each prediction, cut to these rows."""
        assert values is not None
        return values if self.index is None else values[self.index]

    def take_column(self, values: NDArray[Any]) -> NDArray[Any]:
        """One value for each row of the table, cut to these rows."""
        positions = self.data.positions
        return self.take(values) if positions is None else values[self.take(positions)]

    @property
    def truth(self) -> NDArray[Any]:
        return self.take(self.data.truth)

    @property
    def is_sampled(self) -> bool:
        return self.all_sampling_weights is not None

    @property
    def weight(self) -> Floats | None:
        weights = self.all_sampling_weights if self.is_sampled else self.data.weight
        return None if weights is None else self.take(weights)

    @property
    def clusters(self) -> Ints | None:
        if self.all_clusters is None:
            return None
        return self._own_clusters if self.stands_alone else self.take(self.all_clusters)

    @cached_property
    def _own_clusters(self) -> Ints:
        return np.unique(self.take(self.all_clusters), return_inverse=True)[1]

    @cached_property
    def cluster_count(self) -> int:
        """The length of an array of totals by cluster."""
        clusters = self._own_clusters if self.stands_alone else np.asarray(self.all_clusters)
        return 1 + int(clusters.max(initial=0))

    @cached_property
    def cases(self) -> float:
        """How many cases the rows stand for."""
        return float(len(self) if self.weight is None else self.weight.sum())

    @cached_property
    def are_counted(self) -> bool:
        """Whether the number of observations is known. Fractional frequencies hide it, and intervals are withheld."""
        return self.is_sampled or are_counts(self.weight)

    @property
    def observations(self) -> float:
        """How many cases were really seen."""
        return len(self) if self.is_sampled else self.cases

    def observations_among(self, is_counted: Bools) -> float:
        return float(np.count_nonzero(is_counted)) if self.is_sampled else self.sample.count(is_counted)

    def heavy_weight(self, among: Bools | slice = slice(None)) -> float:
        """The weight of one more row like these, which sampling could as well have drawn. It is 0 for fair samples."""
        return heavy_weight(np.asarray(self.weight)[among]) if self.is_sampled else 0.0

    @property
    def sample(self) -> Sample:
        return Sample(self.weight, self.clusters, is_sampled=self.is_sampled)

    def among_all(self, positions: Ints) -> Ints:
        """Positions among these rows as positions among the predictions."""
        return positions if self.index is None else self.index[positions]

    def in_file(self, positions: Ints) -> pd.DataFrame:
        """Some of these rows with all their columns, indexed by their numbers in the file."""
        among_all = self.among_all(positions)
        return self.data.table.frame.iloc[among_all if self.data.positions is None else self.data.positions[among_all]]

    def select(self, positions: Ints, name: GroupName, is_training: bool = False) -> "Rows":
        return replace(self, index=self.among_all(positions), name=name, is_training=is_training, rest_of=None)

    def without(self, part: "Rows") -> "Rows":
        is_other = np.ones(self.data.rows, dtype=bool)
        is_other[part.among_all(np.arange(len(part)))] = False
        index = self.among_all(np.flatnonzero(self.take(is_other)))
        return replace(self, index=index, rest_of=(self, part))

    @cached(keep=3)
    def by(self, column: str, cross: str | None, order: DateOrder | None) -> list["Rows"]:
        """The groups of a column, or of two crossed, that have rows here."""
        names, codes = self._groups(column, order)
        if cross:
            cross_names, cross_codes = self._groups(cross, order)
            codes = codes * len(cross_names) + cross_codes
            count = np.count_nonzero(np.bincount(codes))
            if count > MOST_SEGMENTS:
                raise CutlineError("too_many_groups", columns=(column, cross), count=count, limit=MOST_SEGMENTS)
            names = [Phrase("segments.crossed", {"first": a, "second": b}) for a in names for b in cross_names]
        return self.split(names, codes, keeps_empty=False)

    def _groups(self, column: str, order: DateOrder | None) -> tuple[list[GroupName], Codes]:
        return groups_of(self.data.table.column(column), self.take_column, order)

    def split(self, names: Sequence[GroupName], codes: NDArray[Any], keeps_empty: bool = True) -> list["Rows"]:
        """By each row's index among the names, or -1 for none."""
        groups = zip(names, positions_by_code(codes, len(names)), strict=True)
        return [self.select(positions, name) for name, positions in groups if keeps_empty or len(positions)]


def positions_by_code(codes: NDArray[Any], count: int) -> list[Ints]:
    """Where each code from 0 to `count - 1` stands. A code of -1 belongs to none."""
    # Small whole numbers are sorted by counting.
    order = np.argsort((codes + 1).astype(np.uint16), kind="stable")
    ends = np.bincount(codes + 1, minlength=count + 1).cumsum()
    return np.split(order, ends[:-1])[1:]


def one_per_model(rows: Rows) -> int:
    """The size of a cache that has one result in use for each model."""
    return len(rows.data.models)


def two_per_model(rows: Rows) -> int:
    return 2 * len(rows.data.models)
