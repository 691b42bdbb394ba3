"""Rows that were labelled with unequal chances: whether they were, and the weights that undo it."""

import math
from itertools import pairwise
from statistics import NormalDist

import numpy as np

from metrics_core.gaps import one_sided_z
from metrics_core.inputs import Bools, Floats, Ints

# A tail of the scores is unevenly labelled if it is off by this many deviations, and by this share.
_TAILS = np.array([0.01, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5])
_UNEVEN_Z = 3.8
_UNEVEN_SHARE = 0.15
_LIKELIHOOD_BINS = 50

_LABELS_PER_STRATUM = 10
_MOST_STRATA = 2_000
# Twice the log-likelihood ratio from which the chance of a label is taken to jump.
_JUMP = 14.0
# A range without labels is too large to speak for from this share of the rows,
_LARGE_GAP = 0.25
# or from this one, if its neighbours' labels would put this many into it.
_SIZEABLE_GAP = 0.05
_MISSING_LABELS = 25


def effective_size(weights: Floats) -> float:
    """Kish's effective sample size: as many rows drawn at random would give a mean as exactly."""
    return float(weights.sum() ** 2 / (weights @ weights))


def heavy_weight(weights: Floats) -> float:
    """The weight of the row that an average case stands behind. It is 0 for no rows."""
    return float(weights @ weights / weights.sum()) if len(weights) else 0.0


def is_uneven(scores: Floats, is_labelled: Bools, chances: Floats, tests: int = 1) -> bool:
    """Whether the highest or the lowest scores have too many labels or too few, beyond chance and by enough to matter.

    `chances` are those of a label if the score has no say in it. Bonferroni's correction is for `tests` such scores.
    """
    z = one_sided_z(NormalDist().cdf(-_UNEVEN_Z) / tests)
    cuts = np.quantile(scores, np.concatenate([_TAILS, 1 - _TAILS]), method="nearest")
    low_cuts, high_cuts = np.split(cuts, 2)
    tails = [scores <= cut for cut in np.unique(low_cuts)] + [scores >= cut for cut in np.unique(high_cuts)]
    variances = chances * (1 - chances)
    for tail in tails:
        expected = float(chances @ tail)
        gap = abs(np.count_nonzero(is_labelled & tail) - expected)
        # One label more is allowed for, since a small count is skewed.
        if gap > _UNEVEN_SHARE * expected and gap - 1 > z * math.sqrt(variances @ tail + 1):
            return True
    return False


def label_likelihood(scores: Floats, is_labelled: Bools) -> float:
    """How well these scores explain which rows have a label: the mean log-likelihood, with one chance for each bin."""
    edges = np.quantile(scores, np.arange(1, _LIKELIHOOD_BINS) / _LIKELIHOOD_BINS, method="nearest")
    bins = np.searchsorted(edges, scores)
    rows = np.bincount(bins)
    labels = np.bincount(bins[is_labelled], minlength=len(rows))
    return float(_log_likelihood(labels[rows > 0], rows[rows > 0]).sum() / len(scores))


def stratum_weights(strata: Ints, is_labelled: Bools) -> Floats:
    """For each labelled row, its stratum's rows over its stratum's labelled rows."""
    rows = np.bincount(strata)
    labels = np.bincount(strata[is_labelled], minlength=len(rows))
    return np.asarray((rows / np.maximum(labels, 1))[strata[is_labelled]])


def unlabelled_range(scores: Floats, is_labelled: Bools) -> tuple[float, float, float] | None:
    """The lowest and the highest score, and the share of the rows, of a range that no label can speak for."""
    ranked = np.sort(scores)
    labelled = np.sort(scores[is_labelled])
    starts = np.append(0, np.searchsorted(ranked, labelled, "right"))
    ends = np.append(np.searchsorted(ranked, labelled), len(ranked))
    gaps = np.maximum(ends - starts, 0)
    widest = int(gaps.argmax())
    share = gaps[widest] / len(ranked)
    below = gaps[max(widest - _LABELS_PER_STRATUM, 0) : widest]
    above = gaps[widest + 1 : widest + 1 + _LABELS_PER_STRATUM]
    usual_gap = max((float(side.mean()) + 1 for side in (below, above) if len(side)), default=1.0)
    is_beyond_chance = gaps[widest] > _MISSING_LABELS * usual_gap
    if share >= _LARGE_GAP or (share >= _SIZEABLE_GAP and is_beyond_chance):
        return float(ranked[starts[widest]]), float(ranked[ends[widest] - 1]), float(share)
    return None


def score_strata(scores: Floats, is_labelled: Bools) -> Ints:
    """Each row's stratum, within which the chance of a label is about even. Each has a label, and ties stay together.

    The scores are cut where that chance jumps, at the round thresholds that people use, and after every few labels.
    """
    order = np.argsort(scores)
    ranked = scores[order]
    labels_below = np.append(0, np.cumsum(is_labelled[order]))
    is_cut = np.concatenate([[True], ranked[1:] != ranked[:-1], [True]])
    cuts = {0, len(ranked), *_jumps(labels_below, np.flatnonzero(is_cut))}
    if ranked[0] >= 0 and ranked[-1] <= 1:
        for position in np.searchsorted(ranked, np.arange(1, 20) / 20).tolist():
            before = max(cut for cut in cuts if cut <= position)
            after = min(cut for cut in cuts if cut >= position)
            if min(labels_below[position] - labels_below[before], labels_below[after] - labels_below[position]) >= 3:
                cuts.add(position)

    label_positions = np.flatnonzero(is_labelled[order])
    per_stratum = max(_LABELS_PER_STRATUM, len(label_positions) // _MOST_STRATA)
    edges = []
    for start, end in pairwise(sorted(cuts)):
        inside = label_positions[labels_below[start] : labels_below[end]]
        count = max(len(inside) // per_stratum, 1)
        firsts = np.arange(1, count) * len(inside) // count
        # Halfway between two labels, moved down to where that score begins.
        halfway = np.searchsorted(ranked, ranked[(inside[firsts - 1] + inside[firsts] + 1) // 2])
        edges += [start, *halfway.tolist()]
    starts = np.unique(edges)
    # Ties can leave a stratum without a label. It then joins the one below, or the lowest joins the one above.
    has_label = np.diff(labels_below[np.append(starts, len(ranked))]) > 0
    starts = starts[has_label]
    strata = np.empty(len(scores), np.intp)
    strata[order] = np.maximum(np.searchsorted(starts, np.arange(len(ranked)), "right") - 1, 0)
    return strata


def _jumps(labels_below: Ints, possible_cuts: Ints) -> list[int]:
    """Where the chance of a label changes, by binary segmentation. Both sides of a cut keep some labels."""
    jumps = []
    ranges = [(0, len(possible_cuts) - 1)]
    while ranges:
        first, last = ranges.pop()
        start = possible_cuts[first]
        end = possible_cuts[last]
        cuts = possible_cuts[first + 1 : last]
        labels = labels_below[end] - labels_below[start]
        if not len(cuts) or labels == end - start or labels < 2 * _LABELS_PER_STRATUM:
            continue
        below = labels_below[cuts] - labels_below[start]
        likelihood = _log_likelihood(below, cuts - start) + _log_likelihood(labels - below, end - cuts)
        likelihood[np.minimum(below, labels - below) < 2] = -np.inf
        best = int(likelihood.argmax())
        if 2 * (likelihood[best] - _log_likelihood(np.array([labels]), np.array([end - start]))[0]) > _JUMP:
            jumps.append(int(cuts[best]))
            ranges += [(first, first + 1 + best), (first + 1 + best, last)]
    return jumps


def _log_likelihood(labels: Ints, rows: Ints) -> Floats:
    chance = np.clip(labels / rows, 1e-15, 1 - 1e-15)
    return np.asarray(labels * np.log(chance) + (rows - labels) * np.log1p(-chance))
