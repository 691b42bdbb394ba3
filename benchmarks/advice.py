"""How good the recommended threshold is on new data, for synthetic scores of several shapes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.claims import evaluated
from benchmarks.tables import heading, percent, row
from cutline.analysis.tasks.binary.result import BinaryResult
from metrics_core.inputs import Bools, Floats

SHARE = 0.2
_POPULATION = 200_000

Shape = Callable[[np.random.Generator, Bools], Floats]


def _normal(random: np.random.Generator, truth: Bools) -> Floats:
    return np.asarray(1 / (1 + np.exp(1.5 - 1.5 * truth - random.normal(size=len(truth)))))


def _skewed(random: np.random.Generator, truth: Bools) -> Floats:
    return np.exp(1.2 * (random.normal(size=len(truth)) + 1.5 * truth))


def _mixed(random: np.random.Generator, truth: Bools) -> Floats:
    """Half of the positives stand out, and the others hardly do."""
    shift = np.where(random.random(len(truth)) < 0.5, 3.5, 0.5)
    return np.asarray(random.normal(size=len(truth)) + shift * truth)


def _tied(random: np.random.Generator, truth: Bools) -> Floats:
    return np.round(_normal(random, truth), 1)


def _cliff(random: np.random.Generator, truth: Bools) -> Floats:
    """No positive scores below 0.6, and no negative above 0.8."""
    return np.where(truth, random.uniform(0.6, 1, len(truth)), random.uniform(0, 0.8, len(truth)))


SHAPES: dict[str, Shape] = {"Normal": _normal, "Skewed": _skewed, "Mixed": _mixed, "Tied": _tied, "Cliff": _cliff}
# Rows, and the cost of a miss.
SETTINGS = ((200, 1.5), (200, 5.0), (600, 10.0), (2_000, 1.5), (2_000, 4.0))


@dataclass(frozen=True, eq=False)
class Population:
    positives: Floats
    negatives: Floats

    def rates(self, thresholds: Any) -> tuple[Any, Any]:
        """Recall and the false-alarm rate."""
        recall = 1 - np.searchsorted(self.positives, thresholds) / len(self.positives)
        return recall, 1 - np.searchsorted(self.negatives, thresholds) / len(self.negatives)

    def cost(self, thresholds: Any, miss: float) -> Any:
        recall, fpr = self.rates(thresholds)
        return SHARE * miss * (1 - recall) + (1 - SHARE) * fpr

    def metric(self, key: str, threshold: float) -> float:
        recall, fpr = self.rates(threshold)
        hits = SHARE * recall
        flagged = hits + (1 - SHARE) * fpr
        figures = {"recall": recall, "precision": hits / (flagged or 1), "f1": 2 * hits / (flagged + SHARE)}
        return float(figures[key])

    @property
    def thresholds(self) -> Floats:
        return np.unique(np.concatenate([self.positives[::10], self.negatives[::10], [self.negatives[-1] + 1e-9]]))


@cache
def population(shape: str) -> Population:
    random = np.random.default_rng(0)
    scores = (np.sort(SHAPES[shape](random, np.full(_POPULATION, truth))) for truth in (True, False))
    return Population(*scores)


def _drawn(shape: str, rows: int, random: np.random.Generator) -> pd.DataFrame:
    truth = random.random(rows) < SHARE
    return pd.DataFrame({"truth": truth, "score": SHAPES[shape](random, truth)})


def _advised(frame: pd.DataFrame, **settings: Any) -> BinaryResult:
    result: BinaryResult = evaluated(frame, recommend=True, **settings).leading
    return result


def against_the_exact_choice(shape: str, rows: int, miss: float, samples: int) -> dict[str, float]:
    """The mean cost above the best possible rule over the exact choice's, and how well the cost is foretold."""
    random = np.random.default_rng([rows, int(miss)])
    true = population(shape)
    least = true.cost(true.thresholds, miss).min()
    recommended = []
    exact = []
    foretold = []
    is_covered = []
    for _ in range(samples):
        result = _advised(_drawn(shape, rows, random), cost_fn=miss)
        cost = true.cost(result.rule.value, miss)
        recommended.append(cost)
        exact.append(true.cost(result.at_its_best.measured.point.threshold, miss))
        expected = result.new_data or result.measured
        foretold.append(expected.metrics["cost_per_row"])
        is_covered.append(cost in expected.intervals["cost_per_row"])
    return {
        "ratio": float((np.mean(recommended) - least + 1e-5) / (np.mean(exact) - least + 1e-5)),
        "bias": float(np.mean(foretold) / np.mean(recommended) - 1),
        "covered": float(np.mean(is_covered)),
    }


def geometric_mean(values: Sequence[float]) -> float:
    return math.exp(np.mean(np.log(values)))


def share_changed(shape: str, rows: int, miss: float, dearer: float, samples: int) -> float:
    """How often a rule in use is changed that costs this share more than the best. Both sides of it are tried."""
    random = np.random.default_rng([rows, int(miss), 1])
    true = population(shape)
    thresholds = true.thresholds
    costs = true.cost(thresholds, miss)
    best = int(costs.argmin())
    dear = np.flatnonzero(costs >= (1 + dearer) * costs[best])
    in_use = [*dear[dear < best][-1:], *dear[dear > best][:1]] if dearer else [best]
    changed = 0
    for sample in range(samples):
        threshold = float(thresholds[in_use[sample % len(in_use)]])
        changed += _advised(_drawn(shape, rows, random), cost_fn=miss, threshold=threshold).advice.action == "change"
    return changed / samples


def false_passes(key: str, limit: float, rows: int, samples: int, is_flat: bool = False) -> tuple[float, float]:
    """How often the recommended rule passes a requirement that it truly breaks, and how often it passes at all.

    Flat scores say nothing, so that every threshold's precision is the share of positives: the worst case of a search.
    """
    random = np.random.default_rng([rows, 2])
    passes = 0
    wrong = 0
    for _ in range(samples):
        frame = _drawn("Normal", rows, random)
        if is_flat:
            frame["score"] = random.random(rows)
        evaluation = evaluated(frame, recommend=True, cost_fn=3, require=(f"{key}>={limit}",))
        if evaluation.requirements[0].verdict == "pass":
            passes += 1
            wrong += is_flat or population("Normal").metric(key, evaluation.leading.rule.value) < limit
    return wrong / samples, passes / samples


# A metric, its limit, and whether the scores are flat.
SEARCHES = (("recall", 0.8, False), ("precision", 0.6, False), ("f1", 0.56, False), ("precision", 0.201, True))


def check_advice(samples: int) -> None:
    columns = (
        "Against the exact choice",
        "Error of the cost",
        "Cost covered",
        "Best rule changed",
        "Dear rule changed",
    )
    heading("The recommended threshold", "Scores", *columns)
    ratios = []
    for shape in SHAPES:
        runs = [against_the_exact_choice(shape, rows, miss, samples) for rows, miss in SETTINGS]
        ratios.append(geometric_mean([run["ratio"] for run in runs]))
        bias = float(np.mean([run["bias"] for run in runs]))
        covered = float(np.mean([run["covered"] for run in runs]))
        needless = max(share_changed(shape, rows, miss, 0.0, samples) for rows, miss in SETTINGS)
        called_for = min(share_changed(shape, rows, miss, 0.25, samples) for rows, miss in SETTINGS if rows == 2_000)
        row(shape, f"{ratios[-1]:.2f}", *map(percent, (bias, covered, needless, called_for)))
    row("All", f"{geometric_mean(ratios):.2f}", "", "", "", "")
    sizes = (300, 2_000)
    heading("Requirements: false passes / all passes", "Requirement", *(f"{rows:,} rows" for rows in sizes))
    for key, limit, is_flat in SEARCHES:
        cells = [" / ".join(map(percent, false_passes(key, limit, rows, 2 * samples, is_flat))) for rows in sizes]
        row(f"{key} ≥ {limit}, flat scores" if is_flat else f"{key} ≥ {limit}", *cells)
