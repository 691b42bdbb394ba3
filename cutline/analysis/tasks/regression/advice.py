"""Which shift to use: the one in use while it is sound, or else a round one."""

import math
from dataclasses import replace

import numpy as np

from cutline.analysis.rows.parts import Parts
from cutline.analysis.rows.selection import Rows
from cutline.analysis.rules.advice import Advice, paired_saving, rules_out_much_better
from cutline.analysis.rules.shift import Shift
from cutline.analysis.tasks.regression.assessment import ErrorPrices, model_errors
from metrics_core.intervals import Estimate
from metrics_core.shift import error_costs
from metrics_core.steady import round_numbers

# Rounding may move the shift by this share of its standard error.
_ROUNDING_SHARE = 0.5
_FEWEST_ROWS = 30


def advise(current: Shift, parts: Parts, prices: ErrorPrices | None, optimism: float) -> Advice[Shift]:
    """`current` is a given shift, or else none."""
    if prices is None:
        return Advice("no_goal", current, current)
    best = replace(current, value=_round_best(current, parts.choosing, prices), origin="recommended")
    evidence = _saving(current, best, parts.choosing, prices, 0.0)
    saving = _saving(current, best, parts.measured, prices, 0.0 if parts.is_held_out else optimism)
    if current.origin != "given":
        if evidence.value <= optimism:
            return Advice("default_will_do", current, current)
        return Advice("none_in_use", best, current, saving)
    if evidence.interval.low > 0:
        return Advice("worse", best, current, saving)
    errors = model_errors(parts.choosing, current.model)
    [cost] = errors.shortfalls.cost([current.value or 0.0], *prices)
    is_sound = (
        rules_out_much_better(evidence.interval.high + optimism, cost) and parts.choosing.observations >= _FEWEST_ROWS
    )
    return Advice("sound" if is_sound else "cannot_tell", current, current)


def _round_best(current: Shift, rows: Rows, prices: ErrorPrices) -> float:
    """The best shift is a quantile of the shortfalls, so the neighbouring ones show how far it may be rounded."""
    over, under = prices
    shortfalls = model_errors(rows, current.model).shortfalls
    best = shortfalls.best_shift(over, under)
    share = under / (over + under)
    margin = _ROUNDING_SHARE * math.sqrt(share * (1 - share) / rows.observations)
    low, high = shortfalls.ranked.quantiles(np.clip([share - margin, share + margin], 0, 1)).tolist()
    numbers = round_numbers(best, min(low, best), max(high, best))
    return numbers[0] if numbers else float(f"{best:.12g}")


def _saving(before: Shift, after: Shift, rows: Rows, prices: ErrorPrices, optimism: float) -> Estimate:
    errors = model_errors(rows, before.model).values
    old = before.value or 0.0
    new = after.value or 0.0
    savings = error_costs(errors + old, *prices) - error_costs(errors + new, *prices)
    price = prices[0] if new > old else prices[1]
    return paired_saving(savings, rows.sample, abs(new - old) * price / rows.cases, optimism)
