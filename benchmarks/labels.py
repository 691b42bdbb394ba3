"""Whether the intervals hold when some scores are labelled more often than others, on synthetic data."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.claims import evaluated
from benchmarks.tables import heading, percent, row
from cutline.analysis.evaluation import Evaluation
from cutline.analysis.rows.selection import Rows
from cutline.intake.read import File, read_files
from metrics_core.inputs import Floats

ROWS = 12_000
SHARE = 0.08
THRESHOLD = 0.4
_MODELS = ("score", "rival")
_PRICED: dict[str, Any] = {"threshold": THRESHOLD, "cost_fn": 5}
_RATES = ("recall", "precision", "specificity", "npv", "accuracy", "flagged_share")

# How much likelier a row is to be labelled, by its score.
DESIGNS: dict[str, Callable[[Floats], Floats]] = {
    "Stratified": lambda scores: np.where(scores >= THRESHOLD, 20.0, np.where(scores >= 0.1, 4.0, 1.0)),
    "Smooth": np.sqrt,
    "Steep": lambda scores: 0.01 + scores,
}


def drawn(random: np.random.Generator, rows: int) -> pd.DataFrame:
    """Calibrated scores with an AUC of 0.9, and a rival with more noise."""
    truth = random.random(rows) < SHARE
    evidence = random.normal(size=rows) + 1.8 * truth
    columns: dict[str, Any] = {"truth": truth}
    for name, noise in zip(_MODELS, (0.0, 0.5), strict=True):
        log_odds = 1.8 * (evidence + noise * random.normal(size=rows)) - 1.62 + np.log(SHARE / (1 - SHARE))
        columns[name] = 1 / (1 + np.exp(-log_odds))
    return pd.DataFrame(columns)


def partly_labelled(frame: pd.DataFrame, design: str, labels: int, random: np.random.Generator) -> pd.DataFrame:
    """With each row's `weight`, and whether it `is_labelled`."""
    likelihood = DESIGNS[design](frame["score"].to_numpy())
    chances = np.minimum(labels * likelihood / likelihood.sum(), 1.0)
    return frame.assign(weight=1 / chances, is_labelled=random.random(len(frame)) < chances)


def corrected(frame: pd.DataFrame, **settings: Any) -> Evaluation:
    """The evaluation of the labelled rows, beside the others."""
    positions = np.flatnonzero(frame["is_labelled"])
    evaluation = evaluated(frame.iloc[positions], _MODELS, **settings)
    data = replace(evaluation.data, table=read_files([File("", frame)]), positions=positions)
    return replace(evaluation, rows=Rows(data))


def _figures(evaluation: Evaluation) -> dict[str, tuple[float, float, float]]:
    """Each estimate with the ends of its interval."""
    measured = evaluation.models[0].measured
    figures = {
        key: (measured.metrics[key], *vars(measured.intervals[key]).values())
        for key in (*_RATES, "cost_per_row", "auc")
    }
    assert evaluation.comparison is not None
    differences = vars(evaluation.comparison.tests[0]) | evaluation.pairs[0].figures
    for key in ("cost_difference", "auc_difference"):
        figures[key] = (differences[key], differences[f"{key}_ci_low"], differences[f"{key}_ci_high"])
    return figures


@cache
def _true_figures() -> dict[str, float]:
    population = evaluated(drawn(np.random.default_rng(0), 600_000), _MODELS, **_PRICED)
    return {key: value for key, (value, _, _) in _figures(population).items()}


def coverage(design: str, labels: int, correction: dict[str, str], samples: int) -> dict[str, float]:
    random = np.random.default_rng([labels, len(design)])
    is_covered = defaultdict(list)
    for _ in range(samples):
        frame = partly_labelled(drawn(random, ROWS), design, labels, random)
        for key, (_, low, high) in _figures(corrected(frame, **correction, **_PRICED)).items():
            is_covered[key].append(low <= _true_figures()[key] <= high)
    return {key: float(np.mean(covered)) for key, covered in is_covered.items()}


def broken_promises(design: str, labels: int, samples: int) -> tuple[float, float]:
    """How often a promise of a recall of 0.7 is made, and how often it is made and broken."""
    random = np.random.default_rng(labels)
    positives = np.sort(drawn(random, 600_000).query("truth")["score"])
    made = 0
    broken = 0
    for _ in range(samples):
        frame = partly_labelled(drawn(random, ROWS), design, labels, random)
        rule = corrected(frame, sampling_weight="weight", choose="cost", min_recall=0.7, confidence=0.95).models[0].rule
        if not (rule.conflict or rule.unpromised):
            made += 1
            broken += 1 - np.searchsorted(positives, rule.value) / len(positives) < 0.7
    return made / samples, broken / samples


def check_labels(samples: int) -> None:
    columns = ("Recall", "Precision", "Other rates", "Cost", "Cost difference", "AUC", "AUC difference")
    heading("Coverage with uneven labels", "Labelling", "Labels", "Correction", *columns)
    for design in DESIGNS:
        for labels in (300, 3_000):
            for name, correction in (("weights", {"sampling_weight": "weight"}), ("score", {"labelled_by": "score"})):
                covered = coverage(design, labels, correction, samples)
                shares = [covered["recall"], covered["precision"], min(covered[key] for key in _RATES[2:])]
                shares += [covered[key] for key in ("cost_per_row", "cost_difference", "auc", "auc_difference")]
                row(design, f"{labels:,}", name, *map(percent, shares))
    heading("A promised recall of 0.7", "Labelling", "Labels", "Made", "Broken")
    for design in DESIGNS:
        for labels in (300, 3_000):
            row(design, f"{labels:,}", *map(percent, broken_promises(design, labels, samples)))
