"""The binomial and Student's t distribution, both from the incomplete beta function."""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import count
from statistics import NormalDist

# Stands in for a zero that would be divided by.
_TINY = 1e-300
# From here on, the expansion of a quantile of t is right to 12 digits.
_MANY_DEGREES = 300
# From here on, the log-gamma function loses more digits than the normal approximation does.
_VAST = 1e9


def beta_cdf(x: float, a: float, b: float) -> float:
    """The regularised incomplete beta function, by its continued fraction (DLMF 8.17.22).

    >>> round(beta_cdf(0.5, 2, 1), 12)
    0.25
    """
    if x <= 0:
        return 0.0
    if x >= 1:
        return 1.0
    if min(a, b) > _VAST:
        mean = a / (a + b)
        return NormalDist().cdf((x - mean) / math.sqrt(mean * (b / (a + b)) / (a + b + 1)))
    if x > (a + 1) / (a + b + 2):  # the fraction converges quickly only below this
        return 1 - beta_cdf(1 - x, b, a)
    front = math.exp(math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b) + a * math.log(x) + b * math.log1p(-x)) / a
    if not front:
        return 0.0
    # Lentz's method, in which c and d are ratios of successive numerators and denominators.
    fraction = 1.0
    c = 1.0
    d = 0.0
    for term in count(1):
        m = term // 2
        factor = -(a + m) * (a + b + m) if term % 2 else m * (b - m)
        coefficient = factor * x / ((a + term - 1) * (a + term))
        c = 1 + coefficient / c
        if c == 0:
            c = _TINY
        d = 1 + coefficient * d
        if d == 0:
            d = _TINY
        d = 1 / d
        fraction = fraction * c * d
        if abs(c * d - 1) < 1e-14:
            break
    return front / fraction


def binomial_tail(successes: float, trials: float, chance: float) -> float:
    """The probability of at least this many successes."""
    return beta_cdf(chance, successes, max(trials - successes, 0) + 1) if successes > 0 else 1.0


def clopper_pearson_lower(successes: float, trials: float, risk: float) -> float:
    """Clopper and Pearson's one-sided lower bound of the chance of success."""
    return _bisect(lambda chance: binomial_tail(successes, trials, chance) > risk, 1.0)


def student_p_value(t: float, freedom: float) -> float:
    """The two-sided p-value of Student's t with these degrees of freedom."""
    if freedom > _VAST:
        return math.erfc(abs(t) / math.sqrt(2))
    return beta_cdf(freedom / (freedom + t * t), freedom / 2, 0.5)


@lru_cache(maxsize=256)
def t_critical_95(freedom: int) -> float:
    """The critical value of a two-sided 95% interval: the 0.975 quantile of Student's t."""
    if freedom >= _MANY_DEGREES:
        # The Cornish-Fisher expansion (Abramowitz and Stegun 26.7.5), where the continued fraction is slow.
        z = NormalDist().inv_cdf(0.975)
        terms = (
            (z**3 + z) / 4,
            (5 * z**5 + 16 * z**3 + 3 * z) / 96,
            (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
            (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
        )
        return z + sum(term / float(freedom) ** power for power, term in enumerate(terms, 1))
    return _bisect(lambda t: student_p_value(t, freedom) <= 0.05, 16.0)


def _bisect(is_enough: Callable[[float], bool], high: float) -> float:
    """Where, between 0 and `high`, `is_enough` turns true; approached from below."""
    low = 0.0
    for _ in range(44):
        middle = (low + high) / 2
        if is_enough(middle):
            high = middle
        else:
            low = middle
    return low
