"""Expected values, worked out from a table's rows without any of Cutline's code."""

import math

import numpy as np
from pytest import approx
from scipy import stats


def counts(frame, threshold, score="score"):
    """Hits, false alarms, misses and correct rejections."""
    flagged = frame[score] >= threshold
    truth = frame.label == 1
    return [int(rows.sum()) for rows in (flagged & truth, flagged & ~truth, ~flagged & truth, ~flagged & ~truth)]


def row_costs(frame, threshold, miss=1, alarm=1, score="score"):
    flagged = frame[score] >= threshold
    truth = frame.label == 1
    return miss * (truth & ~flagged) + alarm * (~truth & flagged)


def cheapest_threshold(frame, miss=1, alarm=1, score="score"):
    """By trying every score. The highest wins a tie."""
    scores = frame[score].to_numpy()
    candidates = np.r_[np.inf, np.unique(scores)[::-1]]
    flagged = scores >= candidates[:, None]
    truth = frame.label.to_numpy() == 1
    costs = miss * (truth & ~flagged).sum(axis=1) + alarm * (~truth & flagged).sum(axis=1)
    return candidates[costs.argmin()]


def least_cost(frame, miss=1, alarm=1, score="score"):
    return row_costs(frame, cheapest_threshold(frame, miss, alarm, score), miss, alarm, score).sum()


def wilson(hits, rows):
    return list(stats.binomtest(int(hits), int(rows)).proportion_ci(method="wilson"))


def mean_interval(values):
    margin = 1.96 * stats.sem(values)
    return [np.mean(values) - margin, np.mean(values) + margin]


def rates(*values):
    """Equal to three decimals."""
    return approx(list(values), abs=5.1e-4)


def percents(*shares):
    return approx([100 * share for share in shares], abs=0.051)


def amounts(*values):
    """Equal to three significant digits."""
    return approx(list(values), rel=5.1e-3)


def assert_total(text_numbers, per_row, volume):
    """An "about" amount and its interval's ends are those of the rows' mean, for this many cases."""
    amount, low, high = text_numbers
    margin = 1.96 * volume * stats.sem(per_row)
    total = volume * np.mean(per_row)
    last_digit = 10 ** math.floor(math.log10(min(1.3 * margin, abs(total))))
    assert amount == approx(total, abs=0.51 * last_digit)
    assert [low, high] == approx([total - margin, total + margin], abs=0.35 * margin)
