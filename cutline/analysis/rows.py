"""A selection of the predictions, with whatever has been computed from it so far."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.analysis.grouping import GroupName, groups_of
from cutline.analysis.memo import Memo
from cutline.intake.predictions import Predictions
from metrics_core.caching import cached_property
from metrics_core.inputs import Floats, Ints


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
    memo: Memo = field(default_factory=lambda: Memo(128))
    rankings: Memo = field(default_factory=lambda: Memo(1_000))
    # Groups are as large as the data, so only those of the last columns used are kept.
    _groups: Memo = field(default_factory=lambda: Memo(3))
    partitions: Memo = field(default_factory=lambda: Memo(2))

    def __len__(self) -> int:
        return self.data.rows if self.index is None else len(self.index)

    def take(self, values: NDArray[Any] | None) -> NDArray[Any]:
        """One value for each prediction, cut to these rows."""
        assert values is not None
        return values if self.index is None else values[self.index]

    @property
    def truth(self) -> NDArray[Any]:
        return self.take(self.data.truth)

    @property
    def weight(self) -> Floats | None:
        return None if self.data.weight is None else self.take(self.data.weight)

    @property
    def clusters(self) -> Ints | None:
        return None if self.all_clusters is None else self.take(self.all_clusters)

    @cached_property
    def cases(self) -> float:
        """How many cases the rows stand for."""
        return float(len(self) if self.weight is None else self.weight.sum())

    def among_all(self, positions: Ints) -> Ints:
        return positions if self.index is None else self.index[positions]

    def select(self, positions: Ints, name: GroupName, is_training: bool = False) -> "Rows":
        return Rows(self.data, self.among_all(positions), name, self.all_clusters, is_training)

    def without(self, part: "Rows") -> "Rows":
        others = np.ones(self.data.rows, dtype=bool)
        others[part.among_all(np.arange(len(part)))] = False
        index = self.among_all(np.flatnonzero(self.take(others)))
        return Rows(self.data, index, self.name, self.all_clusters, self.is_training, (self, part))

    def by(self, column: str) -> list["Rows"]:
        """The groups of a column that have rows here."""

        def split() -> list[Rows]:
            names, codes = groups_of(self.data.table.column(column), lambda values: self.take(self.data.used(values)))
            groups = ((name, np.flatnonzero(codes == code)) for code, name in enumerate(names))
            return [self.select(own, name) for name, own in groups if len(own)]

        return self._groups.get(column, split)
