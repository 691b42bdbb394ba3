"""Resampling for any rule that follows from running sums: rows are dealt into blocks, and the blocks are drawn."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from metrics_core.inputs import Floats, Ints
from metrics_core.ranked import in_blocks

_MOST_BLOCKS = 300
_MOST_EXPANDED = 20_000_000


def random_folds(rows: int, clusters: Ints | None, hands: int) -> Ints:
    """A seeded hand for each row, so that hands are about equal and no cluster is parted."""
    if clusters is None and rows > 1_000 * hands:  # chance alone makes them equal enough
        return np.random.default_rng(0).integers(hands, size=rows)
    units = np.arange(rows) if clusters is None else np.cumsum(np.bincount(clusters) > 0)[clusters] - 1
    return np.asarray(np.random.default_rng(0).permutation(int(units.max()) + 1)[units] % hands)


@dataclass(frozen=True, eq=False)
class Blocks:
    sums: Floats
    """For each block and each column, its sum over the rows at or above each edge."""

    @classmethod
    def of(
        cls, values: Floats, edges: Floats, columns: Sequence[Floats], weights: Floats | None, clusters: Ints | None
    ) -> "Blocks | None":
        """`edges` fall, and the last takes all rows. None if whole weights stand for too many rows to deal."""
        if weights is not None and clusters is None:
            if weights.sum() > _MOST_EXPANDED:
                return None
            each = np.repeat(np.arange(len(values)), weights.astype(np.intp))
            return cls.of(values[each], edges, [column[each] for column in columns], None, None)
        hands, gaps = random_folds(len(values), clusters, _MOST_BLOCKS), len(edges)
        cells, rising, size = hands * gaps, edges[::-1].copy(), (int(hands.max()) + 1) * gaps

        def place(block: slice) -> None:
            cells[block] += np.minimum(gaps - np.searchsorted(rising, values[block], "right"), gaps - 1)

        in_blocks(place, len(values), 2**15)
        sums = [np.bincount(cells, each if weights is None else each * weights, size) for each in columns]
        return cls(np.stack([each.reshape(-1, gaps).cumsum(axis=1) for each in sums], axis=1).astype(float))

    def resample(self, resamples: int) -> tuple[Floats, Floats]:
        """For each resample, the sums of the blocks that it drew and of those that it missed."""
        count = len(self.sums)
        times = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), resamples)
        return np.tensordot(1.0 * times, self.sums, 1), np.tensordot(1.0 * (times == 0), self.sums, 1)
