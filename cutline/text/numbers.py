"""How numbers are written. `web/static/shared/format.js` does the same while a slider is held."""

import math
from decimal import ROUND_FLOOR, Decimal

DASH = "—"
# Stands for "flag nothing": no number does when a score is infinite.
NO_THRESHOLD = "none"


def _special(value: float) -> str | None:
    return DASH if math.isnan(value) else None if math.isfinite(value) else "∞" if value > 0 else "-∞"


def count(value: float) -> str:
    """Whole numbers in full, weighted counts to two decimals."""
    return _special(value) or (
        f"{value:,.0f}" if value % 1 == 0 else f"{value:,.2f}" if abs(value) >= 1 else amount(value)
    )


def rate(value: float, decimals: int = 3) -> str:
    """More decimals where a rate would otherwise keep a single digit, or look like 1."""
    if special := _special(value):
        return special
    if 0 < abs(value) < 0.01:
        return amount(value, decimals - 1)
    return f"{value:.{_decimals_below_one(value, decimals)}f}"


def percent(value: float) -> str:
    if special := _special(value):
        return special
    if 0 < abs(value) < 0.01:
        return f"{amount(100 * value, 2)}%"
    return f"{100 * value:,.{_decimals_below_one(value, 3) - 2}f}".removesuffix(".0") + "%"


def _decimals_below_one(value: float, least: int) -> int:
    return next((digits for digits in range(least, 10) if value >= 1 or round(value, digits) < 1), least)


def amount(value: float, digits: int = 3) -> str:
    """At least `digits` significant digits, and every digit before the point.

    >>> amount(0.012345), amount(12345.6), amount(2.5), amount(3e-9)
    ('0.0123', '12,346', '2.5', '3e-9')
    """
    if special := _special(value):
        return special
    if not value:
        return "0"
    if not 1e-6 <= abs(value) < 1e15:
        mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
        return f"{float(mantissa):g}e{int(exponent)}"
    written = f"{value:,.{max(digits - 1 - math.floor(math.log10(abs(value))), 0)}f}"
    return written.rstrip("0").rstrip(".") if "." in written else written


def supported(value: float, reach: float) -> float:
    """Rounded to the leading digit of its interval's reach, but never to no digit at all.

    >>> supported(693888, 61000), supported(37, 400), supported(12.3, math.nan)
    (690000.0, 40.0, 12.3)
    """
    if not (value and 0 < reach < math.inf and math.isfinite(value)):
        return value
    return float(round(value, -math.floor(math.log10(min(reach, abs(value))))))


def outward(low: float, high: float) -> tuple[float, float]:
    """An interval's ends, rounded apart to about a hundredth of its width.

    >>> outward(628731, 760112)
    (628000.0, 761000.0)
    """
    if not 1e-300 < high - low < math.inf:
        return low, high
    step = 10.0 ** (math.floor(math.log10((high - low) / 2)) - 1)
    return math.floor(low / step) * step or low, math.ceil(high / step) * step or high


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else rate(value)


def exact(value: float) -> str:
    """Text that reads back as the same number."""
    if math.isnan(value):
        return NO_THRESHOLD
    value = float(value)  # NumPy's own floats print their type
    return (
        format(Decimal(repr(value)).normalize(), "f") if 1e-7 <= abs(value) < 1e16 else repr(value).removesuffix(".0")
    )


def typeable(value: float) -> str:
    """For an input box: every digit that was typed, with thousands apart.

    >>> typeable(1234567.0), typeable(100 * 0.07)
    ('1,234,567', '7')
    """
    return f"{Decimal(f'{value:.14g}').normalize():,f}" if abs(value) >= 1e-7 else exact(value)


def short_threshold(threshold: float, next_score_below: float) -> float:
    """The threshold cut to three digits, or to as many as it takes to flag the same rows.

    >>> short_threshold(0.437612, 0.43752), short_threshold(0.437612, 0.12)
    (0.4376, 0.437)
    """
    if threshold and math.isfinite(threshold):
        full = Decimal(repr(threshold))
        for digits in range(3, 17):
            place = min(full.adjusted() + 1 - digits, max(full.adjusted() - 15, 0))
            cut = float(full.quantize(Decimal(1).scaleb(place), ROUND_FLOOR))
            if not cut <= next_score_below:
                return cut
    return threshold
