"""The upper convex hull of ROC points, by cross products of counts, which are exact."""

import numpy as np

from metrics_core.inputs import Floats, Ints
from metrics_core.ranked import in_blocks

_BLOCK = 65_536


def upper_hull(x: Floats, y: Floats) -> Ints:
    """Indices of the hull's vertices, for points that rise in both x and y. Collinear points are dropped.

    >>> upper_hull(np.array([0.0, 0, 2, 2, 4]), np.array([0.0, 2, 2, 3, 4])).tolist()
    [0, 1, 4]
    """
    # A vertex of the whole is a vertex of its block, and a block stays in the processor's cache.
    kept = np.concatenate(in_blocks(lambda block: block.start + _prune(x[block], y[block]), len(x), _BLOCK))
    kept = kept[_prune(x[kept], y[kept])]
    return kept[_monotone_chain(x[kept].tolist(), y[kept].tolist())]


def _prune(x: Floats, y: Floats) -> Ints:
    """Drop every point that is not above its neighbours' chord, for as long as that pays."""
    kept = np.arange(len(x))
    while len(kept) > 64:
        dx = np.diff(x)
        dy = np.diff(y)
        turns_right = np.ones(len(x), dtype=bool)
        turns_right[1:-1] = dy[:-1] * dx[1:] > dy[1:] * dx[:-1]
        # Of two equal points, neither turns, so keep both for the exact pass.
        repeats = (dx == 0) & (dy == 0)
        turns_right[1:] |= repeats
        turns_right[:-1] |= repeats
        survivors = np.flatnonzero(turns_right)
        if len(survivors) > 0.95 * len(kept):
            break
        kept = kept[survivors]
        x = x[survivors]
        y = y[survivors]
    return kept


def _monotone_chain(x: list[float], y: list[float]) -> list[int]:
    """Indices of the upper hull, by Andrew's monotone chain algorithm."""
    chain: list[int] = []
    for new in range(len(x)):
        while len(chain) > 1:
            first, last = chain[-2:]
            if (y[last] - y[first]) * (x[new] - x[last]) > (y[new] - y[last]) * (x[last] - x[first]):
                break
            chain.pop()
        chain.append(new)
    return chain
