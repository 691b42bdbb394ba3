"""Decision curve analysis (Vickers and Elkin, 2006): 95% intervals of net benefit, and of a difference in it."""

from dataclasses import replace

import numpy as np

from metrics_core.clusters import ClusterCells, totals, typical_size
from metrics_core.confusion import Confusion
from metrics_core.inputs import Bools, Floats, Ints
from metrics_core.intervals import Estimate, Interval
from metrics_core.ledger import Prices
from metrics_core.means import Sample
from metrics_core.paired import with_more_differing_rows
from metrics_core.rate_intervals import cost_interval


def net_benefit_interval(
    counts: Confusion, risk: float, counted: bool = True, by_cluster: ClusterCells | None = None
) -> Interval:
    """At the rows' own prevalence. Net benefit is a mean gain: 1 for a hit, minus the risk's odds for a false alarm."""
    value = counts.net_benefit(risk)
    if np.isnan(value):
        return Interval(value, value)
    return cost_interval(counts, Prices(tp=1.0, fp=-risk / (1 - risk), fn=0.0), None, counted, by_cluster)


def net_benefit_difference(truth: Bools, first: Bools, second: Bools, risk: float, sample: Sample) -> Estimate:
    """The first decisions' net benefit minus the second's, with the paired normal interval.

    That is widened as if each of the four kinds of disagreement had been seen once more, or in one more cluster.
    """
    odds = risk / (1 - risk)
    only_first = first & ~second
    only_second = second & ~first
    kinds = [only_first & truth, only_second & truth, only_first & ~truth, only_second & ~truth]
    gains = np.array([1.0, -1.0, -odds, odds])
    if sample.weights is None and sample.clusters is None:
        # The same answer from five weighted rows, which is far quicker for a large file.
        counts = [np.count_nonzero(kind) for kind in kinds]
        differences = np.append(gains, 0.0)
        sample = replace(sample, weights=np.array([*counts, len(truth) - sum(counts)], dtype=float))
    else:
        differences = np.select(kinds, gains.tolist(), 0.0)
    mean = sample.mean(differences)
    interval = sample.normal_interval(differences)
    if np.isnan(interval.low):
        return Estimate(mean, interval)
    steps = gains / sample.count(np.ones(len(differences), dtype=bool))
    if sample.clusters is not None:
        steps *= [_rows_in_one_cluster(kind, sample.clusters, sample.weights) for kind in kinds]
    return Estimate(mean, with_more_differing_rows(mean, (interval.high - interval.low) / 2, steps, Sample()))


def _rows_in_one_cluster(is_of_kind: Bools, clusters: Ints, weights: Floats | None) -> float:
    """How many such rows come together. If none was seen, a whole cluster might be of this kind."""
    if not is_of_kind.any():
        return typical_size(totals(clusters, weights))
    return typical_size(totals(clusters[is_of_kind], None if weights is None else weights[is_of_kind]))
