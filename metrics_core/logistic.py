"""The logistic regression of the truth on a score: recalibration, the calibration slope, and the offset alone."""

import math
from dataclasses import dataclass

import numpy as np

from metrics_core.clusters import reach, totals
from metrics_core.inputs import Bools, Floats, Ints
from metrics_core.intervals import Z_95, Interval
from metrics_core.ranked import Ranked, Scores, both, in_blocks
from metrics_core.sweep import Sweep
from metrics_core.undefined import Undefined

_BLOCK = 32_768
# Of sorted rows this many and this close together, two stand in for all, to about eleven digits.
_RUN, _NARROW = 256, 2e-3
_MOST_STEPS = 200


@dataclass(frozen=True)
class Scale:
    """Scores as the regression sees them: their logits, or themselves if they are no probabilities."""

    is_logit: bool
    least: float
    most: float
    """0, 1 and infinite scores have no place on the line. They are moved to just beyond all other scores."""

    @classmethod
    def of(cls, curve: Sweep, is_logit: bool) -> "Scale":
        floor, ceiling = (0.0, 1.0) if is_logit else (-math.inf, math.inf)
        inner = [
            each.scores[each.search(np.array([floor]), "right")[0] : each.search(np.array([ceiling]))[0]]
            for each in (curve.positives, curve.negatives)
        ]
        ends = [float(each[at]) for each in inner if len(each) for at in (0, -1)] or [0.5]
        if is_logit:
            return cls(True, max(min(ends) / 2, 5e-324), min((1 + max(ends)) / 2, math.nextafter(1, 0)))
        return cls(False, min(ends) - 1, max(ends) + 1)

    def __call__(self, scores: Scores) -> Floats:
        floor, ceiling = (0.0, 1.0) if self.is_logit else (-math.inf, math.inf)
        own = scores.astype(np.float64)
        own[own <= floor], own[own >= ceiling] = self.least, self.most
        return np.log(own / (1 - own)) if self.is_logit else own


@dataclass(frozen=True)
class Line:
    intercept: float
    slope: float

    def __call__(self, x: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.asarray(1 / (1 + np.exp(-self.intercept - self.slope * x)))


@dataclass(frozen=True, eq=False)
class Logistic:
    """Maximum likelihood by Newton's method, on the rows' places `x` on a `Scale`."""

    x: Floats
    truth: Bools
    weights: Floats | None = None

    @classmethod
    def of(cls, curve: Sweep, scale: Scale) -> "Logistic":
        positives, negatives = both(
            lambda: _condensed(curve.positives, scale),
            lambda: _condensed(curve.negatives, scale),
            len(curve.negatives.scores),
        )
        x, weights = (np.concatenate(each) for each in zip(positives, negatives, strict=True))
        return cls(x, np.arange(len(x)) < len(positives[0]), weights)

    def line(self) -> Line | Undefined:
        """Undefined where the classes do not overlap, since a steeper line would always fit better."""
        if (missing := self._missing_class()) is not None:
            return missing
        ends = [
            (self.x.min(where=own, initial=np.inf), self.x.max(where=own, initial=-np.inf))
            for own in (self.truth, ~self.truth)
        ]
        if ends[0][0] >= ends[1][1] or ends[1][0] >= ends[0][1]:
            return Undefined("no_overlap")
        return self._climb(Line(0.0, 0.0), has_slope=True)

    def offset(self) -> float:
        """The intercept with the slope held at 1."""
        if (missing := self._missing_class()) is not None:
            return missing
        found = self._climb(Line(0.0, 1.0), has_slope=False)
        return found.intercept if isinstance(found, Line) else found

    def interval(self, line: Line, has_slope: bool, clusters: Ints | None = None) -> Interval:
        """Of the slope, or else of the offset. It takes the larger of Wald's variance and the sandwich."""
        _, _, information = self._sums(line)
        lever = np.linalg.inv(information)[1] if has_slope else np.array([1 / information[0, 0], 0.0])
        pulls = (self.truth - line(self.x)) * (lever[0] + lever[1] * self.x)
        weighted = pulls if self.weights is None else pulls * self.weights
        squares = float(weighted @ pulls)
        z = Z_95 if clusters is None else reach(totals(clusters, weighted), squares, totals(clusters, self.weights))
        error = math.sqrt(max(squares, float(lever[int(has_slope)])))
        return (
            Interval(z, z)
            if math.isnan(z)
            else Interval(-z, z).scaled(error, line.slope if has_slope else line.intercept)
        )

    def _missing_class(self) -> Undefined | None:
        return (
            Undefined("no_negatives") if self.truth.all() else None if self.truth.any() else Undefined("no_positives")
        )

    def _climb(self, line: Line, has_slope: bool) -> Line | Undefined:
        likelihood, gradient, information = self._sums(line)
        for _ in range(_MOST_STEPS):
            if not (
                np.isfinite(information).all() and (np.linalg.det(information) if has_slope else information[0, 0]) > 0
            ):
                break
            step = (
                np.linalg.solve(information, gradient)
                if has_slope
                else np.array([np.clip(gradient[0] / information[0, 0], -5, 5), 0])
            )
            # So near the top, one more step leaves an error of about this gain's size.
            if step @ gradient < 1e-12 * information[0, 0]:
                return Line(float(line.intercept + step[0]), float(line.slope + step[1]))
            for size in 0.5 ** np.arange(40):
                moved = Line(line.intercept + size * step[0], line.slope + size * step[1])
                if (sums := self._sums(moved))[0] >= likelihood:
                    break
            line, (likelihood, gradient, information) = moved, sums
        return Undefined("no_overlap")

    def _sums(self, line: Line) -> tuple[float, Floats, Floats]:
        """The log-likelihood, its gradient and the information."""
        parts = np.zeros((-(-len(self.x) // _BLOCK), 6))

        def add(block: slice) -> None:
            x, truth = self.x[block], self.truth[block]
            weights = 1.0 if self.weights is None else self.weights[block]
            with np.errstate(all="ignore"):
                odds = line.intercept + line.slope * x
                small = np.exp(-np.abs(odds))
                share = 1 / (1 + small)
                residual, spread = (
                    weights * (truth - np.where(odds > 0, share, small * share)),
                    weights * small * share**2,
                )
                fit = weights * (np.log(share) - np.abs(odds) * (truth != (odds > 0)))
                moved = spread * x
                sums = fit, residual, residual * x, spread, moved, moved * x
                parts[block.start // _BLOCK] = [each.sum() for each in sums]

        in_blocks(add, len(self.x), _BLOCK)
        total = parts.sum(axis=0)
        return float(total[0]), total[1:3], total[[[3, 4], [4, 5]]]


def _condensed(ranked: Ranked, scale: Scale) -> tuple[Floats, Floats]:
    """Places and weights. A narrow run of rows becomes two points with the same mean and variance."""
    places, weights = [np.empty(0)], [np.empty(0)]
    for start in range(0, len(ranked.scores), _BLOCK):
        x = scale(ranked.scores[start : start + _BLOCK])
        own = np.ones(len(x)) if ranked.weights is None else ranked.weights[start : start + _BLOCK]
        if len(x) == _BLOCK and scale.is_logit:
            x, own = x.reshape(-1, _RUN), own.reshape(-1, _RUN)
            is_narrow, total = x[:, -1] - x[:, 0] < _NARROW, own.sum(axis=1)
            mean = np.einsum("ij,ij->i", x, own) / total
            spread = np.sqrt(np.einsum("ij,ij->i", np.square(x - mean[:, None]), own) / total)
            places += [(mean - spread)[is_narrow], (mean + spread)[is_narrow]]
            weights += [total[is_narrow] / 2] * 2
            x, own = x[~is_narrow].ravel(), own[~is_narrow].ravel()
        places.append(x)
        weights.append(own)
    return np.concatenate(places), np.concatenate(weights)
