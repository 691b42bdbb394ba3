"""The ROC curve's rising steps, one per distinct score of a positive row, and the sums over them.

Between two steps the curve only runs right, so every area and every best threshold follows from the steps alone.
"""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from metrics_core.caching import cached_property
from metrics_core.inputs import Floats
from metrics_core.ranked import Ranked, Scores, in_blocks

# Working in blocks keeps searches and temporaries in the processor's cache.
_BLOCK = 32_768

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Steps:
    """From the highest threshold down. Entry 0 is "flag nothing"; step i rises from (fp_above[i], tp[i - 1])."""

    thresholds: Scores
    tp: Floats
    fp: Floats
    fp_above: Floats
    """Negatives that score strictly higher; `fp - fp_above` are tied with this step."""

    @classmethod
    def of(cls, positives: Ranked, negatives: Ranked, flag_nothing: float) -> "Steps":
        starts = positives.run_starts()
        size = len(starts) + 1
        steps = cls(np.empty(size, positives.scores.dtype), np.zeros(size), np.zeros(size), np.zeros(size))
        steps.thresholds[0] = flag_nothing

        def fill(block: slice) -> None:
            scores = positives.scores[starts[block]]
            left, right = negatives.bounds(scores)
            target = slice(size - 1 - block.start, size - 1 - block.stop, -1)
            steps.thresholds[target] = scores
            steps.tp[target] = positives.weight_from(starts[block])
            steps.fp[target] = negatives.weight_from(left)
            steps.fp_above[target] = negatives.weight_from(right)

        in_blocks(fill, len(starts), _BLOCK)
        return steps

    def _by_block(self, work: Callable[[slice, slice], Result]) -> list[Result]:
        """The results for slices of the steps, each given with the slice of their predecessors."""
        return in_blocks(lambda before: work(_following(before), before), len(self.tp) - 1, _BLOCK)

    def pairs(self) -> tuple[float, float]:
        """Positive-negative pairs in the wrong order, and tied ones."""

        def inverted_and_tied(now: slice, before: slice) -> tuple[float, float]:
            rise = self.tp[now] - self.tp[before]
            return float((rise * self.fp_above[now]).sum()), float((rise * (self.fp[now] - self.fp_above[now])).sum())

        return _added(self._by_block(inverted_and_tied))

    def largest_gap(self, negatives: float) -> float:
        """The Kolmogorov-Smirnov statistic, max |TPR - FPR|. TPR leads most at a step's top, and FPR at its foot."""
        positives = self.tp[-1]

        def gap(now: slice, before: slice) -> float:
            ahead = self.tp[now] / positives - self.fp[now] / negatives
            behind = self.fp_above[now] / negatives - self.tp[before] / positives
            return max(float(ahead.max()), float(behind.max()))

        return max([0.0, *self._by_block(gap)])

    def precision_sum(self) -> float:
        """The precision at each positive row, summed."""

        def block_sum(now: slice, before: slice) -> float:
            tp = self.tp[now]
            return float(((tp - self.tp[before]) * tp / (tp + self.fp[now])).sum())

        return sum(self._by_block(block_sum), 0.0)

    def placement_squares(self, auc: float, negatives: float) -> tuple[float, float]:
        """DeLong's sums of squared deviations of the positives' and the negatives' placement values."""
        positives = float(self.tp[-1])

        def squares(now: slice, before: slice) -> tuple[float, float]:
            tp = self.tp[now]
            earlier_tp = self.tp[before]
            fp = self.fp[now]
            fp_above = self.fp_above[now]
            outranked = (negatives - (fp + fp_above) / 2) / negatives
            of_positives = ((tp - earlier_tp) * (outranked - auc) ** 2).sum()
            of_untied = ((fp_above - self.fp[before]) * (earlier_tp / positives - auc) ** 2).sum()
            of_tied = ((fp - fp_above) * ((tp + earlier_tp) / (2 * positives) - auc) ** 2).sum()
            return float(of_positives), float(of_untied + of_tied)

        of_positives, of_negatives = _added(self._by_block(squares))
        return of_positives, of_negatives + float(negatives - self.fp[-1]) * (1 - auc) ** 2

    def area_until(self, fp_limit: float) -> float:
        """The area under the curve, in pairs, left of this many false alarms."""
        area = 0.0
        for start in range(0, len(self.tp) - 1, _BLOCK):
            before = slice(start, min(start + _BLOCK, len(self.tp) - 1))
            now = _following(before)
            if self.fp_above[now.start] >= fp_limit:
                break
            end = self.fp[now.stop - 1]
            if end > fp_limit:
                area += self._block_area(now, before, fp_limit)
                continue
            if start not in self._whole_areas:
                self._whole_areas[start] = self._block_area(now, before, end)
            area += self._whole_areas[start] + float((self.tp[now.stop - 1] - self.tp[start]) * (fp_limit - end))
        return area

    @cached_property
    def _whole_areas(self) -> dict[int, float]:
        """By a block's start, its area up to its own end, so that a new limit rescans only the block that it cuts."""
        return {}

    def _block_area(self, now: slice, before: slice, fp_limit: float) -> float:
        start = self.fp_above[now]
        width = self.fp[now] - start
        on_slope = np.clip(fp_limit - start, 0, width)
        under_slope = on_slope**2 / (2 * np.where(width > 0, width, 1))
        return float(((self.tp[now] - self.tp[before]) * (under_slope + np.maximum(fp_limit - start - width, 0))).sum())

    def hits_among(self, flagged: float) -> float:
        """The positives among this many top rows, interpolated linearly through a tie."""
        step = bisect_left(range(len(self.tp)), flagged, key=lambda index: self.tp[index] + self.fp[index])
        earlier_tp = self.tp[step - 1]
        ends = [earlier_tp + self.fp_above[step], self.tp[step] + self.fp[step]]
        return float(np.interp(flagged, ends, [earlier_tp, self.tp[step]]))


def _following(steps: slice) -> slice:
    return slice(steps.start + 1, steps.stop + 1)


def _added(pairs: list[tuple[float, float]]) -> tuple[float, float]:
    return sum((first for first, _ in pairs), 0.0), sum((second for _, second in pairs), 0.0)
