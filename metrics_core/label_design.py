"""Which rows to label: a sample with unequal chances along the scores, and the weights that undo them."""

from dataclasses import dataclass

import numpy as np

from metrics_core.inputs import Bools, Floats, Ints
from metrics_core.sampling import score_strata, unlabelled_range

# How the labels are shared out: over all rows alike, over the flagged rows, and by nearness to the threshold.
_EVEN = 0.3
_FLAGGED = 0.15
_NEAR = 0.55
# The share of the rows on each side of the threshold that counts as near it, at the least.
_NARROWEST = 0.05
_BISECTIONS = 40


@dataclass(frozen=True, eq=False)
class Draw:
    """The new rows in a random order, and then the rows that had a label. Together they stand for all rows."""

    positions: Ints
    weights: Floats


def importance(scores: Floats, threshold: float) -> Floats:
    """What each row's chance is in proportion to. The mean is 1.

    Neyman's allocation asks for sqrt(p(1 - p)), which falls about inversely with the share of the rows between a row
    and the threshold. That share is used instead of p, so that calibration has no say. The even part bounds the loss
    where the ranking is poor too (a defensive mixture; Hesterberg, 1995).
    """
    is_flagged = scores >= threshold
    flagged_share = float(is_flagged.mean())
    _, ranks, counts = np.unique(scores, return_inverse=True, return_counts=True)
    share_above = 1 - (np.cumsum(counts) - counts / 2)[ranks] / len(scores)
    width = max(2 * min(flagged_share, 1 - flagged_share), _NARROWEST)
    nearness = 1 / (np.abs(share_above - flagged_share) + width)
    mixture = _EVEN + _NEAR * nearness / nearness.mean()
    if flagged_share:
        mixture += _FLAGGED * is_flagged / flagged_share
    return np.asarray(mixture / mixture.mean())


def draw_to_label(
    scores: Floats, threshold: float, rows: int, earlier_weights: Floats | None = None, seed: int = 0
) -> Draw:
    """Exactly `rows` new rows. `earlier_weights` is 0 for a row without a label, and its scale does not matter.

    Each round alone can estimate a total: the first by its weights, the second by the labels in hand plus the new
    rows over their chances (Des Raj, 1956). The weights mix the two, by the share of the labels that the second round
    gives at each score. Where the first round went by the score alone, that is one over the chance of either round.
    """
    if earlier_weights is None:
        earlier_weights = np.zeros(len(scores))
    is_labelled = earlier_weights > 0
    if not 0 < rows <= np.count_nonzero(~is_labelled):
        raise ValueError("rows must be from 1 to the number of rows without a label")
    # With the seed alone, a second round would start where the first did.
    random = np.random.default_rng([seed, int(is_labelled.sum())])
    first_chances, first_weights = _first_round(scores, threshold, earlier_weights)
    chances = _topped_up(importance(scores, threshold), first_chances, is_labelled, rows)
    either_chances = first_chances + (1 - first_chances) * chances

    candidates = random.permutation(np.flatnonzero(~is_labelled))
    candidates = candidates[np.argsort(scores[candidates], kind="stable")]
    new = random.permutation(candidates[_systematic(chances[candidates], rows, random)])
    old = np.flatnonzero(is_labelled)
    second_share = chances[old] / either_chances[old]
    old_weights = second_share + (1 - second_share) * first_weights[old]
    return Draw(np.concatenate([new, old]), np.maximum(np.concatenate([1 / either_chances[new], old_weights]), 1.0))


def _first_round(scores: Floats, threshold: float, weights: Floats) -> tuple[Floats, Floats]:
    """The labelled share of each row's stratum, and the weights scaled to add up to the rows of each stratum."""
    is_labelled = weights > 0
    if not is_labelled.any():
        return np.zeros(len(scores)), weights
    strata = 1 + 2 * score_strata(scores, is_labelled) + (scores >= threshold)
    gap = unlabelled_range(scores, is_labelled)
    if gap is not None:
        low, high, _ = gap
        strata[(scores >= low) & (scores <= high)] = 0
    rows = np.bincount(strata)[strata]
    totals = np.bincount(strata, weights)[strata]
    return np.bincount(strata, is_labelled)[strata] / rows, weights * rows / np.where(totals > 0, totals, 1.0)


def _topped_up(importances: Floats, first_chances: Floats, is_labelled: Bools, rows: int) -> Floats:
    """The chances that bring both rounds together nearest to the importances, with `rows` new rows to expect."""
    room = np.maximum(1 - first_chances, 1e-12)

    def chances_at(scale: float) -> Floats:
        return np.asarray(np.clip((scale * importances - first_chances) / room, 0, 1))

    low = 0.0
    high = 2 / float(importances.min())
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        if chances_at(middle).sum(where=~is_labelled) < rows:
            low = middle
        else:
            high = middle
    return chances_at(high)


def _systematic(chances: Floats, rows: int, random: np.random.Generator) -> Ints:
    """The positions that equal steps from a random start hit in the running sum of the chances (Madow, 1949)."""
    is_certain = chances > 1 - 1e-6
    steps = rows - np.count_nonzero(is_certain)
    ends = np.cumsum(np.where(is_certain, 0.0, chances))
    points = (random.random() + np.arange(steps)) * ends[-1] / max(steps, 1)
    return np.concatenate([np.flatnonzero(is_certain), np.searchsorted(ends, points, "right")])


def labels_for_width(labels: int, half_width: float, rows: int, narrowest: float, wanted: float) -> float:
    """How many labels in all give the `wanted` half-width, which is between today's and that of all `rows`.

    The variance is taken to be linear in one over the labels. For a fair sample that is the usual square-root law.
    """
    share_of_the_way = (half_width**2 - wanted**2) / (half_width**2 - narrowest**2)
    return 1 / (1 / labels - share_of_the_way * (1 / labels - 1 / rows))
