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
    memo: Memo = field(default_factory=lambda: Memo(128))
    rankings: Memo = field(default_factory=lambda: Memo(1_000))
    # Groups are as large as the data, so only those of the last columns used are kept.
    _groups: Memo = field(default_factory=lambda: Memo(3))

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

    @cached_property
    def cases(self) -> float:
        """How many cases the rows stand for."""
        return float(len(self) if self.weight is None else self.weight.sum())

    def among_all(self, positions: Ints) -> Ints:
        return positions if self.index is None else self.index[positions]

    def by(self, column: str) -> list["Rows"]:
        """The groups of a column that have rows here."""

        def split() -> list[Rows]:
            names, codes = groups_of(self.data.table.column(column), lambda values: self.take(self.data.used(values)))
            groups = ((name, np.flatnonzero(codes == code)) for code, name in enumerate(names))
            return [Rows(self.data, self.among_all(own), name) for name, own in groups if len(own)]

        return self._groups.get(column, split)
