"""Seeded random inputs, and brute-force answers for them."""

import numpy as np
from hypothesis import strategies as st

seeds = st.integers(0, 2**32 - 1)


@st.composite
def binary_cases(draw, most_rows=60):
    """Truth with two rows of each class or more, scores with or without ties, and whole weights or None."""
    random = np.random.default_rng(draw(seeds))
    rows = draw(st.integers(4, most_rows))
    truth = random.random(rows) < random.uniform(0.1, 0.9)
    truth[:4] = [True, True, False, False]
    scores = 1 / (1 + np.exp(-random.normal(truth * random.uniform(-1, 3))))
    scores = np.round(scores, draw(st.sampled_from([1, 2, 15])))
    weights = random.integers(1, 5, rows).astype(float) if draw(st.booleans()) else None
    return truth, scores, weights


def repeated(weights, *arrays):
    return [array if weights is None else np.repeat(array, weights.astype(int), axis=0) for array in arrays]


def every_matrix(truth, scores):
    """(threshold, tp, fp, fn, tn) for flag nothing and each distinct score, from the top."""
    for threshold in [np.inf, *np.unique(scores)[::-1]]:
        flagged = scores >= threshold
        yield threshold, *(int((a & b).sum()) for b in (flagged, ~flagged) for a in (truth, ~truth))


def pair_outcomes(truth, scores):
    """Positives down, negatives across: 1 for the right order, 0.5 for a tie."""
    return (np.sign(scores[truth][:, None] - scores[~truth][None, :]) + 1) / 2
