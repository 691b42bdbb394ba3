"""Check what Cutline says about new data, on samples from a population whose true figures are known.

A fifth of the rows are positive, and their scores are normal and 1.5 deviations above the negatives'.
"""

from collections import defaultdict
from dataclasses import replace
from functools import cache
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.tables import heading, percent, row
from cutline.analysis.evaluation import Evaluation
from cutline.analysis.rows.selection import Rows
from cutline.analysis.rules.limits import LIMITED_RATES
from cutline.analysis.settings import Settings
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.intake.build import build_predictions
from cutline.intake.predictions import Predictions, Roles
from cutline.intake.read import File, read_files
from metrics_core import Confusion

PHI = NormalDist().cdf
SHARE = 0.2
SHIFT = 1.5
# Each goal pushes the threshold against its limit.
PROMISES: dict[str, dict[str, Any]] = {
    "recall 0.9": {"min_recall": 0.9, "cost_fn": 0.01},
    "specificity 0.9": {"min_specificity": 0.9, "cost_fn": 100},
    "flagged 0.15": {"max_flagged": 0.15, "cost_fn": 100},
    "precision 0.6": {"min_precision": 0.6, "cost_fn": 100},
    "flagged 0.1 at 5% prevalence": {"max_flagged": 0.1, "cost_fn": 1000, "prevalence": 0.05},
    "precision 0.25 at 5% prevalence": {"min_precision": 0.25, "cost_fn": 1000, "prevalence": 0.05},
}


def population(threshold: float, prevalence: float | None = None) -> Confusion:
    """The population's matrix at this threshold, as shares."""
    share = SHARE if prevalence is None else prevalence
    tpr = PHI(SHIFT - threshold)
    fpr = PHI(-threshold)
    return Confusion(share * tpr, (1 - share) * fpr, share * (1 - tpr), (1 - share) * (1 - fpr))


def sample(random: np.random.Generator, rows: int, cluster_size: int = 1) -> pd.DataFrame:
    """A cluster has 1 to `2 * cluster_size - 1` rows, which share half of the variance of truth and score."""
    sizes = random.integers(1, 2 * cluster_size, rows // cluster_size)
    cluster = np.repeat(np.arange(len(sizes)), sizes)

    def noise() -> np.ndarray:
        return np.asarray((random.normal(size=len(sizes))[cluster] + random.normal(size=len(cluster))) / 2**0.5)

    truth = noise() < NormalDist().inv_cdf(SHARE)
    score = SHIFT * truth + noise()
    columns = {"truth": truth, "score": score, "rival": score + noise(), "cluster": cluster, "part": cluster % 5}
    return pd.DataFrame(columns)


def evaluated(frame: pd.DataFrame, scores: tuple[str, ...] = ("score",), **settings: Any) -> Evaluation:
    """The evaluation of these score columns against the column "truth"."""
    template = _binary_template(scores)
    models = tuple(
        replace(model, score=frame[name].to_numpy()) for name, model in zip(scores, template.models, strict=True)
    )
    data = replace(template, table=read_files([File("", frame)]), truth=frame["truth"].to_numpy(), models=models)
    return Evaluation(Rows(data), Settings(**settings))


@cache
def _binary_template(scores: tuple[str, ...]) -> Predictions:
    """Predictions to put each sample's arrays into. Checking a sample's columns takes longer than evaluating it."""
    frame = pd.DataFrame({"truth": [False, False, True, True]} | {name: [0.1, 0.6, 0.4, 0.9] for name in scores})
    return build_predictions(read_files([File("", frame)]), Roles(task="binary", truth=("truth",), score=scores))


def _evaluated_as_regression(frame: pd.DataFrame, **settings: Any) -> Evaluation:
    """With "rival" as a prediction of "score", so that the errors are standard normal."""
    roles = Roles(task="regression", truth=("score",), predicted=("rival",))
    return Evaluation(Rows(build_predictions(read_files([File("", frame)]), roles)), Settings(**settings))


def means(outcomes: dict[str, list[Any]]) -> dict[str, float]:
    """Each outcome's mean over the samples."""
    return {name: float(np.mean(values)) for name, values in outcomes.items()}


def promise_outcomes(name: str, samples: int, confidence: float | None, cluster_size: int = 1) -> dict[str, float]:
    """The shares of all samples in which the limit is claimed, and claimed but broken; and the mean true rates."""
    random = np.random.default_rng(0)
    settings = PROMISES[name]
    outcomes: dict[str, list[Any]] = defaultdict(list)
    [limit] = settings.keys() & LIMITED_RATES.keys()
    cluster = "cluster" if cluster_size > 1 else None
    for _ in range(samples):
        frame = sample(random, 1_000 * min(cluster_size, 3), cluster_size)
        rule = evaluated(frame, choose="cost", confidence=confidence, cluster=cluster, **settings).leading.rule
        is_made = not (rule.conflict or rule.unpromised)
        true = population(rule.value if is_made else np.inf, settings.get("prevalence"))
        rate = getattr(true, LIMITED_RATES[limit])
        is_broken = rate > settings[limit] if limit == "max_flagged" else rate < settings[limit]
        outcomes["made"].append(is_made)
        outcomes["broken"].append(is_made and is_broken)
        outcomes["recall"].append(true.recall)
        outcomes["fpr"].append(true.fpr)
    return means(outcomes)


def cluster_coverage(samples: int, clusters: int, cluster: str | None = "cluster") -> dict[str, float]:
    """How often each 95% interval holds the true value, with five rows to a cluster on average."""
    random = np.random.default_rng(1)
    covered: dict[str, list[Any]] = defaultdict(list)
    for _ in range(samples):
        frame = sample(random, 5 * clusters, 5)
        evaluation = evaluated(frame, ("score", "rival"), threshold=1, cluster=cluster)
        deployed = Evaluation(evaluation.rows, Settings(threshold=1, cost_fn=8, prevalence=0.05, cluster=cluster))
        assert evaluation.comparison is not None
        [test] = evaluation.comparison.tests
        intervals = evaluation.leading.measured.intervals
        difference = PHI(SHIFT / 2**0.5) - PHI(SHIFT / 2)
        covered["AUC"].append(PHI(SHIFT / 2**0.5) in intervals["auc"])
        covered["AUC difference"].append(test.auc_difference_ci_low <= difference <= test.auc_difference_ci_high)
        for rate in ("recall", "specificity", "precision", "npv", "accuracy", "flagged_share"):
            covered[rate].append(getattr(population(1), rate) in intervals[rate])
        intervals = deployed.leading.measured.intervals
        true = population(1, 0.05)
        covered["precision at 5% prevalence"].append(true.precision in intervals["precision"])
        covered["cost at 5% prevalence"].append(
            deployed.settings.objective(1).costs.per_row(true) in intervals["cost_per_row"]
        )
        intervals = _evaluated_as_regression(frame, cluster=cluster).leading.measured.intervals
        covered["MAE"].append((2 / np.pi) ** 0.5 in intervals["mae"])
        covered["MBE"].append(0 in intervals["mbe"])
    return means(covered)


def few_clusters(samples: int, clusters: int) -> tuple[float, float]:
    """How often the AUC's interval holds the true value, and how often two equal models differ at p < 0.05."""
    random = np.random.default_rng(clusters)
    cluster = np.repeat(np.arange(clusters), 60)
    covered = 0
    differing = 0
    for _ in range(samples):
        truth = random.random(len(cluster)) < SHARE
        # Each model tells the classes apart better in some clusters than in others.
        skills = SHIFT + 0.5 * random.normal(size=(2, clusters))
        scores = skills[:, cluster] * truth + random.normal(size=(2, len(cluster)))
        frame = pd.DataFrame({"truth": truth, "score": scores[0], "rival": scores[1], "cluster": cluster})
        evaluation = evaluated(frame, ("score", "rival"), cluster="cluster")
        interval = evaluation.leading.ranking.auc_interval
        covered += interval.low <= PHI(SHIFT / 1.5) <= interval.high
        assert evaluation.comparison is not None
        differing += evaluation.comparison.tests[0].p_value < 0.05
    return covered / samples, differing / samples


def new_data_errors(samples: int, rows: int, cluster_size: int = 1, **settings: Any) -> dict[str, float]:
    """For the cheapest threshold: the mean errors of its cost, on own rows and as estimated, and the coverage."""
    random = np.random.default_rng(2)
    outcomes: dict[str, list[Any]] = defaultdict(list)
    for _ in range(samples):
        frame = sample(random, rows, cluster_size)
        result: BinaryResult = evaluated(frame, choose="cost", cost_fn=4, prevalence=SHARE, **settings).leading
        true = population(result.rule.value)
        estimate = result.new_data
        cost = result.settings.objective(1).costs.per_row(true)
        assert estimate is not None
        outcomes["own"].append(result.measured.cost_per_row / cost - 1)
        outcomes["estimate"].append(estimate.metrics["cost_per_row"] / cost - 1)
        outcomes["cost"].append(cost in estimate.intervals["cost_per_row"])
        outcomes["recall"].append(true.recall in estimate.intervals["recall"])
    return means(outcomes)


def check_claims(samples: int) -> None:
    heading("Promises at 95%", "Limit", "Plain: broken", "Made", "Broken", "Recall", "FPR", "With clusters: broken")
    for name in PROMISES:
        plain = promise_outcomes(name, samples, None)
        promised = promise_outcomes(name, samples, 0.95)
        clustered = promise_outcomes(name, samples, 0.95, cluster_size=5)
        row(
            name,
            percent(plain["broken"]),
            percent(promised["made"]),
            percent(promised["broken"]),
            f"{promised['recall']:.3f}",
            f"{promised['fpr']:.3f}",
            percent(clustered["broken"]),
        )
    heading("Few clusters", "Clusters", "AUC covered", "Equal models differ")
    for clusters in (5, 10, 30):
        row(str(clusters), *map(percent, few_clusters(samples, clusters)))
    heading("Coverage with clusters", "Interval", "Ignoring them", "100 clusters", "400 clusters")
    runs = cluster_coverage(samples, 100, None), cluster_coverage(samples, 100), cluster_coverage(samples, 400)
    for name in runs[0]:
        row(name, *(percent(coverage[name]) for coverage in runs))
    heading("A chosen threshold", "Method", "Cost error, own rows", "As estimated", "Cost covered", "Recall covered")
    methods: dict[str, dict[str, Any]] = {
        "out-of-bag": {},
        "five folds": {"fold": "part"},
        "out-of-bag, clusters": {"cluster_size": 5, "cluster": "cluster"},
        "five folds, clusters": {"cluster_size": 5, "cluster": "cluster", "fold": "part"},
    }
    for name, settings in methods.items():
        row(name, *map(percent, new_data_errors(samples // 2, 500, **settings).values()))
