"""The binomial and Student's t distribution, both from the incomplete beta function."""

import math
from collections.abc import Callable
from functools import lru_cache


def beta_cdf(x: float, a: float, b: float) -> float:
    """The regularised incomplete beta function, by its continued fraction (DLMF 8.17.22).

    >>> round(beta_cdf(0.5, 2, 1), 12)
    0.25
    """
    if x <= 0 or x >= 1:
        return float(x >= 1)
    if x > (a + 1) / (a + b + 2):
        return 1 - beta_cdf(1 - x, b, a)
    front = math.exp(math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b) + a * math.log(x) + b * math.log1p(-x)) / a
    value, upper, lower, term = 1.0, 1.0, 0.0, 1
    while front:
        m = term // 2
        factor = -(a + m) * (a + b + m) if term % 2 else m * (b - m)
        step = factor * x / ((a + term - 1) * (a + term))
        upper, lower = (1 + step / upper) or 1e-300, 1 / ((1 + step * lower) or 1e-300)
        value, term = value * upper * lower, term + 1
        if abs(upper * lower - 1) < 1e-14:
            break
    return front / value


def binomial_tail(successes: float, trials: float, chance: float) -> float:
    """The probability of at least this many successes."""
    return beta_cdf(chance, successes, max(trials - successes, 0) + 1) if successes > 0 else 1.0


def binomial_floor(successes: float, trials: float, risk: float) -> float:
    """Clopper and Pearson's one-sided lower bound of the chance of success."""
    return _least(lambda chance: binomial_tail(successes, trials, chance) > risk, 1.0)


def student_p_value(t: float, freedom: float) -> float:
    """Two-sided."""
    return beta_cdf(freedom / (freedom + t * t), freedom / 2, 0.5)


@lru_cache(maxsize=256)
def student_95(freedom: int) -> float:
    """How many standard errors a 95% interval reaches."""
    return _least(lambda t: student_p_value(t, freedom) <= 0.05, 16.0)


def _least(is_enough: Callable[[float], bool], most: float) -> float:
    least = 0.0
    for _ in range(44):
        middle = (least + most) / 2
        least, most = (least, middle) if is_enough(middle) else (middle, most)
    return least
