"""The core on arrays: every curve against scikit-learn, the AUC against rapidstats, and the bootstrap."""

import itertools
from collections.abc import Sequence
from functools import partial

import numpy as np
import rapidstats  # type: ignore[import-not-found, unused-ignore]
from sklearn import metrics

from benchmarks import data
from benchmarks.measure import require, timed
from benchmarks.tables import duration, heading, row, times
from metrics_core import Costs, bootstrap_choice, sweep
from metrics_core.inputs import Bools, Floats

THRESHOLD = 0.5
RESAMPLES = 1000


def compare_curves(sizes: Sequence[int]) -> None:
    case = ("Rows", "Positives", "Ties", "Weights")
    heading("Curves", *case, "All curves", "scikit-learn", "Faster", "AUC alone", "rapidstats", "Faster")
    for rows, weighted, prevalence, tied in itertools.product(sizes, (False, True), (0.5, 0.01), (False, True)):
        truth, scores = data.binary(rows, prevalence)
        weights = np.random.default_rng(1).uniform(0.5, 2, rows) if weighted else None
        if tied:
            scores = scores.round(3)
        our_seconds, figures = timed(partial(_our_curves, truth, scores, weights))
        their_seconds, expected = timed(partial(_their_curves, truth, scores, weights))
        our_auc_seconds, auc = timed(partial(_our_auc, truth, scores, weights))
        their_auc_seconds, peer_auc = timed(partial(_their_auc, truth, scores, weights))
        require(np.allclose(figures, expected, rtol=1e-9), f"Cutline has {figures}, and scikit-learn {expected}")
        require(np.allclose(auc, peer_auc, rtol=1e-9), f"Cutline has {auc}, and rapidstats {peer_auc}")
        row(
            *(rows, f"{prevalence:.0%}", "yes" if tied else "no", "yes" if weighted else "no"),
            *(duration(our_seconds), duration(their_seconds), times(their_seconds, our_seconds)),
            *(duration(our_auc_seconds), duration(their_auc_seconds), times(their_auc_seconds, our_auc_seconds)),
        )


def time_bootstrap(rows: int) -> None:
    heading("Bootstrap", "Rows", "Resamples", "Time, with the sort")
    truth, scores = data.binary(rows)
    seconds, _ = timed(lambda: bootstrap_choice(sweep(truth, scores), "cost", Costs(fn=5), resamples=RESAMPLES))
    row(rows, RESAMPLES, duration(seconds))


def _our_curves(truth: Bools, scores: Floats, weights: Floats | None) -> list[float]:
    curve = sweep(truth, scores, weights)
    curve.roc()
    curve.precision_recall()
    require(curve.cost_curve, "there is no cost curve")  # builds the hull too
    matrix = curve.at(THRESHOLD)
    return [curve.auc, curve.average_precision, matrix.tn, matrix.fp, matrix.fn, matrix.tp]


def _their_curves(truth: Bools, scores: Floats, weights: Floats | None) -> list[float]:
    metrics.roc_curve(truth, scores, sample_weight=weights)
    metrics.precision_recall_curve(truth, scores, sample_weight=weights)
    return [
        metrics.roc_auc_score(truth, scores, sample_weight=weights),
        metrics.average_precision_score(truth, scores, sample_weight=weights),
        *metrics.confusion_matrix(truth, scores >= THRESHOLD, sample_weight=weights).ravel(),
    ]


def _our_auc(truth: Bools, scores: Floats, weights: Floats | None) -> list[float]:
    return [sweep(truth, scores, weights).auc]


def _their_auc(truth: Bools, scores: Floats, weights: Floats | None) -> list[float]:
    return [rapidstats.metrics.roc_auc(truth, scores, sample_weight=weights)]
