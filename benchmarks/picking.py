"""How much the rows that `cutline sample` picks teach, against as many picked at random, on synthetic data."""

from collections.abc import Callable
from statistics import NormalDist

import numpy as np

from benchmarks.tables import heading, row
from metrics_core.inputs import Bools, Floats, Ints
from metrics_core.label_design import Draw, draw_to_label

ROWS = 20_000
LABELS = 800
CAUGHT = 0.4

# What the model reports, from the true log-odds.
SCORES: dict[str, Callable[[Floats], Floats]] = {
    "Calibrated": lambda log_odds: 1 / (1 + np.exp(-log_odds)),
    "Overconfident, 2 decimals": lambda log_odds: np.round(1 / (1 + np.exp(-4 * log_odds)), 2),
    "Timid, 2 decimals": lambda log_odds: np.round(1 / (1 + np.exp(-log_odds / 8)), 2),
    "Log-odds": lambda log_odds: log_odds,
}
# The scores, the share of positives, the AUC, and the share of the positives that look just like negatives.
CASES = (
    *((name, 0.05, 0.92, 0.0) for name in SCORES),
    ("Calibrated", 0.4, 0.92, 0.0),
    ("Calibrated", 0.05, 0.7, 0.0),
    ("Calibrated", 0.05, 0.92, 0.3),
    ("Log-odds", 0.05, 0.51, 0.0),
)


def population(
    random: np.random.Generator, scores: str = "Calibrated", share: float = 0.05, auc: float = 0.92, hidden: float = 0.0
) -> tuple[Bools, Floats, float]:
    """The truth, the scores, and a threshold that catches about `CAUGHT` of the positives."""
    distance = 2**0.5 * NormalDist().inv_cdf(auc)
    truth = random.random(ROWS) < share
    evidence = random.normal(size=ROWS) + distance * (truth & (random.random(ROWS) >= hidden))
    reported = SCORES[scores](distance * evidence - distance**2 / 2 + np.log(share / (1 - share)))
    return truth, reported, float(np.quantile(reported[truth], 1 - CAUGHT))


def rates(truth: Bools, is_flagged: Bools, positions: Ints, weights: Floats) -> Floats:
    """Precision and recall, as these rows estimate them."""
    hits = weights @ (truth & is_flagged)[positions]
    return np.array([hits / (weights @ is_flagged[positions]), hits / (weights @ truth[positions])])


def in_rounds(scores: Floats, threshold: float, rounds: int, seed: int) -> Draw:
    weights = np.zeros(len(scores))
    for _ in range(rounds):
        draw = draw_to_label(scores, threshold, LABELS // rounds, weights, seed)
        weights[draw.positions] = draw.weights
    return draw


def error_ratios(case: tuple[str, float, float, float], samples: int, rounds: int = 1) -> Floats:
    """The RMS errors of precision and of recall, over those of random labelling."""
    random = np.random.default_rng(0)
    picked_errors = []
    random_errors = []
    for seed in range(samples):
        truth, scores, threshold = population(random, *case)
        is_flagged = scores >= threshold
        true_rates = rates(truth, is_flagged, np.arange(ROWS), np.ones(ROWS))
        draw = in_rounds(scores, threshold, rounds, seed)
        picked_errors.append(rates(truth, is_flagged, draw.positions, draw.weights) - true_rates)
        at_random = random.choice(ROWS, LABELS, replace=False)
        random_errors.append(rates(truth, is_flagged, at_random, np.ones(LABELS)) - true_rates)
    return np.asarray(np.linalg.norm(picked_errors, axis=0) / np.linalg.norm(random_errors, axis=0))


def check_picking(samples: int) -> None:
    columns = ("Scores", "Positives", "AUC", "Hidden positives", "Rounds", "Precision", "Recall")
    heading("Error of picked labels, over that of random ones", *columns)
    for case, rounds in (*((case, 1) for case in CASES), (CASES[0], 2)):
        scores, share, auc, hidden = case
        ratios = (f"{ratio:.2f}" for ratio in error_ratios(case, samples, rounds))
        row(scores, f"{share:.0%}", f"{auc:.2f}", f"{hidden:.0%}", str(rounds), *ratios)
