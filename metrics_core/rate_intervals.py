"""95% intervals for the rates and the cost at a fixed threshold."""

import math
from collections.abc import Callable
from operator import attrgetter

import numpy as np

from metrics_core.clusters import reach_of, reach_of_share
from metrics_core.confusion import Confusion
from metrics_core.costs import Costs
from metrics_core.inputs import Floats
from metrics_core.intervals import Z_95, Interval, combine, wilson
from metrics_core.ledger import Prices
from metrics_core.undefined import Undefined

_TP, _FP, _FN, _TN = _ALL = [0, 1, 2, 3]
# Each rate is some cells' share of others.
_SHARES = {
    "recall": ([_TP], [_TP, _FN]),
    "specificity": ([_TN], [_FP, _TN]),
    "fpr": ([_FP], [_FP, _TN]),
    "precision": ([_TP], [_TP, _FP]),
    "npv": ([_TN], [_FN, _TN]),
    "accuracy": ([_TP, _TN], _ALL),
    "flagged_share": ([_TP, _FP], _ALL),
    "prevalence": ([_TP, _FN], _ALL),
}
RATES = tuple(_SHARES)


def rate_intervals(
    counts: Confusion, prevalence: float | None = None, counted: bool = True, by_cluster: Floats | None = None
) -> dict[str, Interval]:
    """Wilson intervals. Under a deployment prevalence, those of the two classes' rates are combined.

    `by_cluster` holds each cluster's tp, fp, fn and tn.
    """
    if not counted:
        return dict.fromkeys(RATES, Interval.undefined("fractional_weights"))
    cells = np.array([counts.tp, counts.fp, counts.fn, counts.tn])

    def share(rate: str) -> Interval:
        hits, among = _SHARES[rate]
        z = Z_95 if by_cluster is None else reach_of_share(*(by_cluster[:, each].sum(axis=1) for each in (hits, among)))
        return wilson(float(cells[hits].sum()), float(cells[among].sum()), z)

    if prevalence is None:
        return {rate: share(rate) for rate in RATES}

    def z(rate: str) -> float:
        return _reach(lambda each: getattr(each.at_prevalence(prevalence), rate), by_cluster)

    tp, fp, fn, tn = cells.tolist()
    positives, negatives, rest = counts.positives, counts.negatives, 1 - prevalence
    return {rate: share(rate) for rate in RATES[:3]} | {
        "precision": _predictive_value(tp, positives, fp, negatives, prevalence, z("precision")),
        "npv": _predictive_value(tn, negatives, fn, positives, rest, z("npv")),
        "accuracy": _sum([(prevalence, tp, positives), (rest, tn, negatives)], z("accuracy")),
        "flagged_share": _sum([(prevalence, tp, positives), (rest, fp, negatives)], z("flagged_share")),
        "prevalence": Interval(prevalence, prevalence),
    }


def _reach(figure: Callable[[Confusion], float], by_cluster: Floats | None) -> float:
    return Z_95 if by_cluster is None else reach_of(figure, by_cluster)


def _sum(shares: list[tuple[float, float, float]], z: float) -> Interval:
    """Of (factor, hits, rows) terms."""
    return combine(*((factor, hits / rows, wilson(hits, rows, z)) for factor, hits, rows in shares if rows))


def likelihood_ratio_intervals(
    counts: Confusion, counted: bool = True, by_cluster: Floats | None = None
) -> dict[str, Interval]:
    found = {}
    for key, top, bottom in (("lr_positive", counts.tp, counts.fp), ("lr_negative", counts.fn, counts.tn)):
        value = getattr(counts, key) if counted else Undefined("fractional_weights")
        z = value if math.isnan(value) else _reach(attrgetter(key), by_cluster)
        found[key] = Interval(z, z) if math.isnan(z) else _ratio(top, counts.positives, bottom, counts.negatives, z)
    return found


def _ratio(right: float, own: float, wrong: float, other: float, z: float) -> Interval:
    """Of two rates, whose logarithms' intervals are combined."""
    top, bottom = wilson(right, own, z), wilson(wrong, other, z)
    if not (right and wrong):
        return Interval(top.low / bottom.high, top.high / bottom.low if wrong else math.inf)
    logs = combine((1, math.log(right / own), _log(top)), (-1, math.log(wrong / other), _log(bottom)))
    return Interval(math.exp(logs.low), math.exp(logs.high))


def _predictive_value(right: float, own: float, wrong: float, other: float, own_share: float, z: float) -> Interval:
    """The predictive value rises with the ratio of two rates."""
    if not right + wrong:
        return Interval.undefined("no_rows")
    if isinstance(z, Undefined):
        return Interval(z, z)
    ratios = _ratio(right, own, wrong, other, z)
    odds = (each * own_share / max(1 - own_share, math.ulp(1.0) / 2) for each in (ratios.low, ratios.high))
    return Interval(*(1.0 if each == math.inf else each / (1 + each) for each in odds))


def _log(interval: Interval) -> Interval:
    return Interval(math.log(interval.low), math.log(interval.high))


def cost_interval(
    counts: Confusion,
    costs: Costs | Prices,
    prevalence: float | None = None,
    counted: bool = True,
    by_cluster: Floats | None = None,
) -> Interval:
    """The cost per row. A deployment prevalence is taken as given; the rows' own is uncertain too."""
    if not counted:
        return Interval.undefined("fractional_weights")
    miss, alarm = costs.fn - costs.tp, costs.fp - costs.tn

    def means(own: Confusion) -> tuple[float, float]:
        return costs.tp + miss * float(np.nan_to_num(own.fnr)), costs.tn + alarm * float(np.nan_to_num(own.fpr))

    def per_row(own: Confusion) -> float:
        mix, (positive, negative) = own.prevalence if prevalence is None else prevalence, means(own)
        return mix * positive + (1 - mix) * negative

    share, (positive, negative) = counts.prevalence if prevalence is None else prevalence, means(counts)
    terms = [(share * miss, counts.fn, counts.positives), ((1 - share) * alarm, counts.fp, counts.negatives)]
    terms += [(positive - negative, counts.positives, counts.total)] * (prevalence is None)
    centre = sum(factor * hits / rows for factor, hits, rows in terms if rows)
    found = _sum(terms, _reach(per_row, by_cluster)).scaled(1, per_row(counts) - centre)
    cells = costs.tp, costs.fp, costs.fn, costs.tn
    return found.within(min(cells), max(cells))
