"""A bootstrap for any rule that follows from running sums: rows are split into random blocks, which are resampled."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from metrics_core.inputs import Floats, Ints, are_counts
from metrics_core.ranked import in_blocks

_MOST_BLOCKS = 300
_MOST_EXPANDED = 20_000_000


def random_folds(rows: int, clusters: Ints | None, folds: int) -> Ints:
    """Each row's fold, from 0, by a seeded draw. Folds are about equal in size, and no cluster is split."""
    random = np.random.default_rng(0)
    if clusters is not None:
        # Number the clusters that have rows, leaving no gaps.
        units = np.cumsum(np.bincount(clusters) > 0)[clusters] - 1
        return np.asarray(random.permutation(int(units.max()) + 1)[units] % folds)
    if rows > 1_000 * folds:  # chance alone makes them equal enough
        return random.integers(folds, size=rows)
    return random.permutation(rows) % folds


def resample_blocks(blocks: Floats, resamples: int, random: np.random.Generator) -> tuple[Floats, Floats]:
    """Draw blocks (the first axis) with replacement. Returns each resample's in-bag and out-of-bag sums."""
    count = len(blocks)
    times_drawn = random.multinomial(count, np.full(count, 1 / count), resamples)
    in_bag = np.tensordot(times_drawn.astype(float), blocks, 1)
    out_of_bag = np.tensordot((times_drawn == 0).astype(float), blocks, 1)
    return in_bag, out_of_bag


@dataclass(frozen=True, eq=False)
class Blocks:
    sums: Floats
    """For each block and each column, its sum over the rows at or above each edge."""

    @classmethod
    def of(
        cls, values: Floats, edges: Floats, columns: Sequence[Floats], weights: Floats | None, clusters: Ints | None
    ) -> "Blocks | None":
        """Sum each column by block and edge. `edges` descend, and the last one takes in all rows.

        None if whole weights stand for too many rows to expand.
        """
        if weights is not None and clusters is None and are_counts(weights):
            if weights.sum() > _MOST_EXPANDED:
                return None
            expanded = np.repeat(np.arange(len(values)), weights.astype(np.intp))
            return cls.of(values[expanded], edges, [column[expanded] for column in columns], None, None)
        block_of_row = random_folds(len(values), clusters, _MOST_BLOCKS)
        n_blocks = int(block_of_row.max()) + 1
        n_bins = len(edges)
        ascending_edges = edges[::-1].copy()
        cells = block_of_row * n_bins

        def add_bin(rows: slice) -> None:
            cells[rows] += np.minimum(n_bins - np.searchsorted(ascending_edges, values[rows], "right"), n_bins - 1)

        in_blocks(add_bin, len(values), 2**15)
        running_sums = []
        for column in columns:
            weighted = column if weights is None else column * weights
            sums = np.bincount(cells, weighted, n_blocks * n_bins)
            running_sums.append(sums.reshape(-1, n_bins).cumsum(axis=1))
        return cls(np.stack(running_sums, axis=1).astype(float))

    def resample(self, resamples: int) -> tuple[Floats, Floats]:
        """The in-bag and the out-of-bag sums of each seeded resample."""
        return resample_blocks(self.sums, resamples, np.random.default_rng(0))
