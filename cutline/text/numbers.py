"""How numbers are written. `web/static/shared/format.js` does the same while a slider is held."""

import math
from collections.abc import Sequence
from decimal import ROUND_FLOOR, Decimal

DASH = "—"
# Stands for "flag nothing": no number does when a score is infinite.
NO_THRESHOLD = "none"


def _not_finite(value: float) -> str:
    """How NaN and the infinities are written."""
    if math.isnan(value):
        return DASH
    return "∞" if value > 0 else "-∞"


def count(value: float) -> str:
    """Whole numbers in full, weighted counts to two decimals."""
    if not math.isfinite(value):
        return _not_finite(value)
    if value % 1 == 0:
        return f"{value:,.0f}"
    if abs(value) >= 1:
        return f"{value:,.2f}"
    return amount(value)


def rate(value: float, decimals: int = 3) -> str:
    """A rate, with more decimals where it would otherwise keep a single digit, or look like 1."""
    if not math.isfinite(value):
        return _not_finite(value)
    if 0 < abs(value) < 0.01:
        return amount(value, decimals - 1)
    return f"{value:.{_decimals_below_one(value, decimals)}f}"


def percent(value: float) -> str:
    """A share as a percentage, with the digits that `rate` would give it."""
    if not math.isfinite(value):
        return _not_finite(value)
    if 0 < abs(value) < 0.01:
        return f"{amount(100 * value, 2)}%"
    decimals = _decimals_below_one(value, 3) - 2
    return f"{100 * value:,.{decimals}f}".removesuffix(".0") + "%"


def _decimals_below_one(value: float, least: int) -> int:
    """The fewest decimals, from `least`, at which a value below 1 does not round to 1."""
    for decimals in range(least, 10):
        if value >= 1 or round(value, decimals) < 1:
            return decimals
    return least


def amount(value: float, digits: int = 3) -> str:
    """At least `digits` significant digits, and every digit before the point.

    >>> amount(0.012345), amount(12345.6), amount(2.5), amount(3e-9)
    ('0.0123', '12,346', '2.5', '3e-9')
    """
    if not math.isfinite(value):
        return _not_finite(value)
    if value == 0:
        return "0"
    if not 1e-6 <= abs(value) < 1e15:
        mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
        return f"{float(mantissa):g}e{int(exponent)}"
    magnitude = math.floor(math.log10(abs(value)))
    decimals = max(digits - 1 - magnitude, 0)
    written = f"{value:,.{decimals}f}"
    return written.rstrip("0").rstrip(".") if "." in written else written


def ratio(value: float) -> str:
    """Three significant digits, with the zeros that a table keeps.

    >>> [ratio(value) for value in (4.4, 0.12, 250.0)]
    ['4.40', '0.120', '250']
    """
    return f"{value:#.3g}" if 0.001 <= value < 99.9 else amount(value)


def supported(value: float, reach: float) -> float:
    """The value rounded to the leading digit of `reach`, its margin of error, but to two digits at least.

    >>> supported(693888, 61000), supported(15170, 40000), supported(12.3, math.nan)
    (690000.0, 15000.0, 12.3)
    """
    if value == 0 or not math.isfinite(value) or not 0 < reach < math.inf:
        return value
    magnitude = math.floor(math.log10(min(reach, abs(value) / 10)))
    return float(round(value, -magnitude))


def apportioned(sizes: Sequence[float], whole: int) -> list[int]:
    """Whole numbers in proportion to the sizes that sum to `whole`, by the largest remainders (Hamilton's method).

    >>> apportioned([1, 1, 1], 1000)
    [334, 333, 333]
    """
    total = sum(sizes)
    quotas = [whole * size / total for size in sizes]
    counts = [math.floor(quota) for quota in quotas]
    by_remainder = sorted(range(len(sizes)), key=lambda index: counts[index] - quotas[index])
    for index in by_remainder[: whole - sum(counts)]:
        counts[index] += 1
    return counts


def outward(low: float, high: float) -> tuple[float, float]:
    """An interval's ends, rounded apart to about a hundredth of its width.

    >>> outward(628731, 760112)
    (628000.0, 761000.0)
    """
    if not 1e-300 < high - low < math.inf:
        return low, high
    step = 10.0 ** (math.floor(math.log10((high - low) / 2)) - 1)
    rounded_low = math.floor(low / step) * step
    rounded_high = math.ceil(high / step) * step
    # An end that rounded to 0 would hide that the interval excludes 0.
    if rounded_low == 0:
        rounded_low = low
    if rounded_high == 0:
        rounded_high = high
    return rounded_low, rounded_high


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else rate(value)


def exact(value: float) -> str:
    """Text that reads back as the same number."""
    if math.isnan(value):
        return NO_THRESHOLD
    value = float(value)  # NumPy's own floats print their type
    if 1e-7 <= abs(value) < 1e16:
        return format(Decimal(repr(value)).normalize(), "f")
    return repr(value).removesuffix(".0")


def typeable(value: float) -> str:
    """For an input box: every digit that was typed, with thousands apart.

    >>> typeable(1234567.0), typeable(100 * 0.07)
    ('1,234,567', '7')
    """
    if abs(value) >= 1e-7:
        without_float_noise = Decimal(f"{value:.14g}").normalize()
        return f"{without_float_noise:,f}"
    return exact(value)


def short_threshold(threshold: float, next_score_below: float, fewest_digits: int = 3) -> float:
    """The threshold cut to three digits, or to as many as it takes to flag the same rows.

    >>> short_threshold(0.437612, 0.43752), short_threshold(0.437612, 0.12)
    (0.4376, 0.437)
    """
    if threshold == 0 or not math.isfinite(threshold):
        return threshold
    full = Decimal(repr(threshold))
    magnitude = full.adjusted()
    # Every digit before the point is kept, as far as a float holds them.
    coarsest_place = max(magnitude - 15, 0)
    for digits in range(fewest_digits, 17):
        place = min(magnitude + 1 - digits, coarsest_place)
        cut = float(full.quantize(Decimal(1).scaleb(place), ROUND_FLOOR))
        if math.isnan(next_score_below) or cut > next_score_below:
            return cut
    return threshold
