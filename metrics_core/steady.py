"""A threshold that does not follow its sample's noise, and what a search among thresholds must pay for its tests."""

import math
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from metrics_core.inputs import Floats, Ints
from metrics_core.intervals import Z_95
from metrics_core.points import Points

# A cliff is looked for within this many deviations of the resamples' best thresholds, but not too near or too far.
_WINDOW_DEVIATIONS = 8
_FEWEST_WINDOW_ROWS = 40
_LARGEST_WINDOW_SHARE = 0.15
_CLIFF_Z = 3.2
# Temperatures of the Gibbs weights: in mean regrets of the resamples, and at a cliff in one row's noise.
_SMOOTH_TEMPERATURE = 2.0
_CLIFF_TEMPERATURE = 0.8


@dataclass(frozen=True, eq=False)
class SteadyChoice:
    """Indices among the operating points."""

    index: int
    spread: float
    """How uncertain the best threshold is, as a deviation in flagged rows."""
    of_resamples: Ints
    """What the same method picks in each resample, from which its optimism follows."""


def steady_choice(points: Points, loss: Floats, resampled_loss: Floats, cases_per_row: float = 1.0) -> SteadyChoice:
    """The point to expect the least loss of on new data. `resampled_loss` has a row for each bootstrap resample.

    Where the loss is smooth, this is halfway between two averages of the rows flagged: over the resamples' best points
    (bagging), and over all points with Gibbs weights exp(-loss / temperature). At a cliff, where the share of positives
    jumps, averaging widely would walk off the edge. The weights are then as sharp as a change point's likelihood.
    `cases_per_row` is above 1 where sampling weights make the counts larger than the evidence.
    """
    flagged = points.tp + points.fp
    best = int(loss.argmin())
    # Among equal points, the highest and the lowest count alike.
    last = len(loss) - 1
    picks = np.concatenate([resampled_loss.argmin(axis=1), last - resampled_loss[:, ::-1].argmin(axis=1)])
    spread = float(flagged[picks].std())
    half_window = min(_WINDOW_DEVIATIONS * spread, _LARGEST_WINDOW_SHARE * flagged[-1])
    window = np.flatnonzero(np.abs(flagged - flagged[best]) <= max(half_window, _FEWEST_WINDOW_ROWS))

    is_cliff = _step_z(points, window, best) > _CLIFF_Z * math.sqrt(cases_per_row)
    if is_cliff:
        across = resampled_loss[:, window[-1]] - resampled_loss[:, window[0]]
        temperature = _CLIFF_TEMPERATURE * math.sqrt(across.var() / (flagged[window[-1]] - flagged[window[0]]))
    else:
        temperature = _SMOOTH_TEMPERATURE * float(np.mean(loss[picks] - loss[best]))
    weights = _gibbs_weights(loss, temperature)
    position = float(weights @ flagged)
    if is_cliff:
        spread = math.sqrt(weights @ (flagged - position) ** 2)
    else:
        position = (position + float(flagged[picks].mean())) / 2
    of_resamples = _nearest(flagged, _gibbs_weights(resampled_loss, temperature) @ flagged)
    return SteadyChoice(int(_nearest(flagged, np.array([position]))[0]), spread, of_resamples)


def _gibbs_weights(loss: Floats, temperature: float) -> Floats:
    excess = loss - loss.min(axis=-1, keepdims=True)
    weights = np.exp(-excess / temperature) if temperature > 0 else (excess == 0).astype(float)
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def _nearest(rising: Floats, positions: Floats) -> Ints:
    return np.asarray(np.searchsorted((rising[:-1] + rising[1:]) / 2, positions))


def _step_z(points: Points, window: Ints, best: int) -> float:
    """How clearly the share of positives jumps at `best`, beside a straight trend: a regression discontinuity test."""
    flagged = points.tp[window] + points.fp[window]
    rows = np.diff(flagged)
    positives = np.diff(points.tp[window])
    is_below = window[1:] > best
    if np.count_nonzero(rows) < 6 or not rows[is_below].any() or not rows[~is_below].any():
        return 0.0
    share = positives.sum() / rows.sum()
    if not 0 < share < 1:
        return 0.0
    place = (flagged[1:] - rows / 2 - flagged[0]) / rows.sum()
    design = np.stack([np.ones(len(rows)), place, is_below], axis=1)
    inverse = np.linalg.pinv(design.T @ (design * rows[:, None]))
    step = (inverse @ (design.T @ positives))[2]
    return float(abs(step) / math.sqrt(share * (1 - share) * inverse[2, 2]))


@lru_cache(maxsize=256)
def search_critical_value(log_range: float, risk: float) -> float:
    """The z that a running mean must beat when it is tested at every size within a range, one-sided.

    `log_range` is the logarithm of the largest size over the smallest. This is Miller and Siegmund's approximation
    for a maximally selected statistic, and it is never below the z of a plain 95% interval.

    >>> round(search_critical_value(0, 0.05), 2), round(search_critical_value(math.log(100), 0.05), 2)
    (1.96, 2.83)
    """
    normal = NormalDist()
    z = Z_95
    while 1 - normal.cdf(z) + log_range / 2 * z * normal.pdf(z) > risk:
        z += 0.01
    return z


def round_numbers(value: float, low: float, high: float) -> list[float]:
    """The numbers from `low` to `high` that `value` rounds to either way, the roundest first.

    >>> round_numbers(0.4372, 0.41, 0.46)[:3]
    [0.44, 0.43, 0.437]
    """
    if not (math.isfinite(low) and math.isfinite(high) and low < high):
        return []
    coarsest = math.ceil(math.log10(max(abs(low), abs(high))))
    numbers = []
    for place in range(min(coarsest, 300), max(coarsest - 16, -300), -1):
        below = math.floor(value / 10.0**place)
        neighbours = [float(f"{multiple}e{place}") for multiple in (below, below + 1)]
        neighbours.sort(key=lambda number: abs(number - value))
        numbers += [number for number in neighbours if low <= number <= high]
    return list(dict.fromkeys(numbers))
