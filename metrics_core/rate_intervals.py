"""95% intervals for the rates and the cost at a fixed threshold."""

import math
from collections.abc import Callable
from operator import attrgetter

from metrics_core.clusters import ClusterCells
from metrics_core.confusion import Confusion
from metrics_core.costs import Costs
from metrics_core.intervals import Z_95, Interval, combine, weighted_wilson
from metrics_core.ledger import Prices
from metrics_core.undefined import Undefined

_TP, _FP, _FN, _TN = range(4)
_ALL = [_TP, _FP, _FN, _TN]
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
    counts: Confusion, prevalence: float | None = None, counted: bool = True, by_cluster: ClusterCells | None = None
) -> dict[str, Interval]:
    """Wilson intervals. Under a deployment prevalence, those of the two classes' rates are combined."""
    if not counted:
        return dict.fromkeys(RATES, Interval.undefined("fractional_weights"))
    cells = [float(counts.tp), float(counts.fp), float(counts.fn), float(counts.tn)]

    def share(rate: str) -> Interval:
        hits, among = _SHARES[rate]
        z = Z_95 if by_cluster is None else by_cluster.critical_value_of_share(hits, among)
        return weighted_wilson(sum(cells[cell] for cell in hits), sum(cells[cell] for cell in among), z)

    if prevalence is None:
        return {rate: share(rate) for rate in RATES}

    def z(rate: str) -> float:
        return _critical_value(lambda matrix: getattr(matrix.at_prevalence(prevalence), rate), by_cluster)

    tp, fp, fn, tn = cells
    positives = counts.positives
    negatives = counts.negatives
    rest = 1 - prevalence
    return {
        "recall": share("recall"),
        "specificity": share("specificity"),
        "fpr": share("fpr"),
        "precision": _predictive_value(tp, positives, fp, negatives, prevalence, z("precision")),
        "npv": _predictive_value(tn, negatives, fn, positives, rest, z("npv")),
        "accuracy": _sum([(prevalence, tp, positives), (rest, tn, negatives)], z("accuracy")),
        "flagged_share": _sum([(prevalence, tp, positives), (rest, fp, negatives)], z("flagged_share")),
        "prevalence": Interval(prevalence, prevalence),
    }


def _critical_value(figure: Callable[[Confusion], float], by_cluster: ClusterCells | None) -> float:
    return Z_95 if by_cluster is None else by_cluster.critical_value_of(figure)


def _sum(shares: list[tuple[float, float, float]], z: float) -> Interval:
    """The interval of a sum of factor x hits / rows over independent terms, from their Wilson intervals."""
    return combine(*((factor, hits / rows, weighted_wilson(hits, rows, z)) for factor, hits, rows in shares if rows))


def likelihood_ratio_intervals(
    counts: Confusion, counted: bool = True, by_cluster: ClusterCells | None = None
) -> dict[str, Interval]:
    """The intervals of LR+ and LR-, each a ratio of two independent rates."""
    intervals = {}
    for key, of_positives, of_negatives in (
        ("lr_positive", counts.tp, counts.fp),
        ("lr_negative", counts.fn, counts.tn),
    ):
        value = getattr(counts, key) if counted else Undefined("fractional_weights")
        z = value if math.isnan(value) else _critical_value(attrgetter(key), by_cluster)
        if math.isnan(z):
            intervals[key] = Interval(z, z)
        else:
            intervals[key] = _ratio(of_positives, counts.positives, of_negatives, counts.negatives, z)
    return intervals


def _ratio(hits: float, rows: float, other_hits: float, other_rows: float, z: float) -> Interval:
    """The interval of (hits / rows) / (other_hits / other_rows), by MOVER on the logarithms of Wilson's intervals."""
    top = weighted_wilson(hits, rows, z)
    bottom = weighted_wilson(other_hits, other_rows, z)
    if not (hits and other_hits):
        return Interval(top.low / bottom.high, top.high / bottom.low if other_hits else math.inf)
    logs = combine((1, math.log(hits / rows), _log(top)), (-1, math.log(other_hits / other_rows), _log(bottom)))
    return Interval(math.exp(logs.low), math.exp(logs.high))


def _predictive_value(right: float, rows: float, wrong: float, other_rows: float, prior: float, z: float) -> Interval:
    """The interval of precision or NPV, by Bayes's rule from that of the likelihood ratio.

    `right` of the predicted class's `rows` get the prediction, and so do `wrong` of the `other_rows`.
    `prior` is the predicted class's share in use.
    """
    if not right + wrong:
        return Interval.undefined("no_rows")
    if isinstance(z, Undefined):
        return Interval(z, z)

    def posterior(likelihood_ratio: float) -> float:
        odds = likelihood_ratio * prior / max(1 - prior, math.ulp(1.0) / 2)
        return 1.0 if odds == math.inf else odds / (1 + odds)

    ratios = _ratio(right, rows, wrong, other_rows, z)
    return Interval(posterior(ratios.low), posterior(ratios.high))


def _log(interval: Interval) -> Interval:
    return Interval(math.log(interval.low), math.log(interval.high))


def cost_interval(
    counts: Confusion,
    costs: Costs | Prices,
    prevalence: float | None = None,
    counted: bool = True,
    by_cluster: ClusterCells | None = None,
) -> Interval:
    """The interval of the cost per row. A deployment prevalence is taken as given; the rows' own is uncertain too."""
    if not counted:
        return Interval.undefined("fractional_weights")
    miss_penalty = costs.fn - costs.tp
    alarm_penalty = costs.fp - costs.tn

    def positive_share(matrix: Confusion) -> float:
        return matrix.prevalence if prevalence is None else prevalence

    def class_means(matrix: Confusion) -> tuple[float, float]:
        per_positive = costs.tp + miss_penalty * (matrix.fnr if matrix.positives else 0.0)
        per_negative = costs.tn + alarm_penalty * (matrix.fpr if matrix.negatives else 0.0)
        return per_positive, per_negative

    def per_row(matrix: Confusion) -> float:
        share = positive_share(matrix)
        per_positive, per_negative = class_means(matrix)
        return share * per_positive + (1 - share) * per_negative

    share = positive_share(counts)
    terms = [
        (share * miss_penalty, counts.fn, counts.positives),
        ((1 - share) * alarm_penalty, counts.fp, counts.negatives),
    ]
    if prevalence is None:
        per_positive, per_negative = class_means(counts)
        terms.append((per_positive - per_negative, counts.positives, counts.total))
    # The terms give the interval's width; it is then moved to lie around the cost.
    centre = sum(factor * hits / rows for factor, hits, rows in terms if rows)
    interval = _sum(terms, _critical_value(per_row, by_cluster)).scaled(1, per_row(counts) - centre)
    cell_costs = (costs.tp, costs.fp, costs.fn, costs.tn)
    return interval.within(min(cell_costs), max(cell_costs))
