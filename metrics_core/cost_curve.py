"""Drummond and Holte's cost curve: the exact lower envelope of the ROC points' cost lines."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from metrics_core.inputs import Floats

# Normalised costs closer than this differ only by rounding.
_SAME_COST = 1e-13


@dataclass(frozen=True, eq=False)
class CostCurve:
    """The corners of the envelope: normalised cost against P(+), from (0, 0) to (1, 0)."""

    probability_cost: Floats
    normalized_cost: Floats

    @classmethod
    def from_hull(cls, fpr: Floats, tpr: Floats) -> "CostCurve":
        """Neighbouring hull vertices' lines cross at the corners. The hull runs from (0, 0) to (1, 1)."""
        run = np.diff(fpr)
        rise = np.diff(tpr)
        sloped = (run > 0) & (rise > 0)
        x = run[sloped] / (run + rise)[sloped]
        y = fpr[:-1][sloped] * (1 - x) + (1 - tpr[:-1][sloped]) * x
        return cls(np.concatenate([[0.0], x, [1.0]]), np.concatenate([[0.0], y, [0.0]]))

    @property
    def area(self) -> float:
        """The expected normalised cost when every P(+) is equally likely."""
        return float(np.diff(self.probability_cost) @ (self.normalized_cost[1:] + self.normalized_cost[:-1]) / 2)

    def at(self, probability_cost: ArrayLike) -> Floats:
        where = np.asarray(probability_cost, dtype=float)
        return np.asarray(np.interp(where, self.probability_cost, self.normalized_cost))


@dataclass(frozen=True)
class Lead:
    """A range of P(+) over which the same curves are lowest. Several leaders are a tie."""

    start: float
    end: float
    leaders: tuple[int, ...]


def leads(curves: Sequence[CostCurve]) -> list[Lead]:
    """The ranges of P(+) in which the same curves are lowest, cut at the curves' exact crossings."""
    corners = np.unique(np.concatenate([curve.probability_cost for curve in curves]))
    heights = np.array([curve.at(corners) for curve in curves])
    cuts = [corners]
    for index, height in enumerate(heights[:-1]):
        gaps = heights[index + 1 :] - height
        gaps[np.abs(gaps) < _SAME_COST] = 0
        other, at = np.nonzero(gaps[:, :-1] * gaps[:, 1:] < 0)
        cuts.append(corners[at] + np.diff(corners)[at] * gaps[other, at] / (gaps[other, at] - gaps[other, at + 1]))
    edges = np.unique(np.concatenate(cuts))
    edges = edges[np.diff(edges, prepend=-1) > 1e-11]
    middles = np.array([curve.at((edges[:-1] + edges[1:]) / 2) for curve in curves])
    is_lowest = middles <= middles.min(axis=0) + _SAME_COST
    starts = np.flatnonzero(np.append(True, (is_lowest[:, 1:] != is_lowest[:, :-1]).any(axis=0)))
    return [
        Lead(float(edges[start]), float(edges[end]), tuple(np.flatnonzero(is_lowest[:, start]).tolist()))
        for start, end in pairwise([*starts, len(edges) - 1])
    ]


def cost_ratio(probability_cost: float, prevalence: float) -> float:
    """How many false alarms a miss is worth at this P(+).

    >>> cost_ratio(0.5, prevalence=0.2)
    4.0
    """
    if probability_cost >= 1:
        return math.inf
    return probability_cost * (1 - prevalence) / ((1 - probability_cost) * prevalence)
