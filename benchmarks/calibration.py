"""How often the smooth calibration curve's band and the interval of O/E hold the truth, on synthetic samples."""

from dataclasses import dataclass, replace
from functools import cache
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.claims import evaluated
from benchmarks.tables import heading, percent, row
from cutline.analysis.checks.calibration import calibration_estimate
from cutline.analysis.checks.smooth_calibration import SmoothCalibration, smooth_calibration
from cutline.analysis.scores.ranking import Ranking
from metrics_core.inputs import Floats
from metrics_core.smooth_calibration import expit

_DEVIATION = 1.2
_PERCENTILES = (0.05, 0.25, 0.5, 0.75, 0.95)


@dataclass(frozen=True)
class Population:
    """The scores' logits are normal around `centre`. The true logit is a function of theirs."""

    centre: float = -1.0
    slope: float = 1.0
    bend: float = 0.0
    cluster_size: int = 1
    is_sampled: bool = False

    def chance(self, logits: Floats) -> Floats:
        distance = logits - self.centre
        return expit(self.centre + self.slope * distance + self.bend * np.hypot(1, distance))

    def sample(self, random: np.random.Generator, rows: int) -> pd.DataFrame:
        """A cluster shares half the variance of its scores, and of the noise that decides its truths."""
        cluster = np.arange(rows) // self.cluster_size

        def noise() -> Floats:
            return np.asarray((random.normal(size=rows)[cluster] + random.normal(size=rows)) / 2**0.5)

        if self.is_sampled:
            # A score above the median is five times as likely to get a label.
            is_high = random.random(rows) < 5 / 6
            deviations = np.abs(noise()) * np.where(is_high, 1, -1)
        else:
            deviations = noise()
        logits = self.centre + _DEVIATION * deviations
        truth = np.vectorize(NormalDist().cdf)(noise()) < self.chance(logits)
        weight = np.where(deviations > 0, 2.0, 10.0)
        return pd.DataFrame({"truth": truth, "score": expit(logits), "cluster": cluster, "stands_for": weight})

    @property
    def options(self) -> dict[str, Any]:
        if self.is_sampled:
            return {"sampling_weight": "stands_for"}
        return {"cluster": "cluster"} if self.cluster_size > 1 else {}

    def logits_at(self, shares: Floats | tuple[float, ...]) -> Floats:
        return np.array([NormalDist(self.centre, _DEVIATION).inv_cdf(share) for share in shares])


POPULATIONS = {
    "Calibrated": Population(),
    "Too extreme (slope 0.5)": Population(slope=0.5),
    "Bent": Population(bend=0.4),
    "Rare (5% positive)": Population(centre=-3.6),
    "Clusters of 10": Population(cluster_size=10),
    "Sampling weights": Population(is_sampled=True),
}


@cache
def _true_ratio(population: Population) -> float:
    logits = population.logits_at((np.arange(20_000) + 0.5) / 20_000)
    return float(population.chance(logits).sum() / expit(logits).sum())


def _with_sample(ranking: Ranking, frame: pd.DataFrame) -> Ranking:
    """Another sample of the same design. Reading it as a table would take longer than fitting it."""
    model = replace(ranking.model, score=frame.score.to_numpy())
    rows = replace(ranking.rows, data=replace(ranking.rows.data, truth=frame.truth.to_numpy(), models=(model,)))
    if rows.is_sampled:
        rows = replace(rows, all_sampling_weights=frame.stands_for.to_numpy())
    return Ranking(rows, model, None)


def coverage(population: Population, rows: int, samples: int) -> tuple[Floats, float]:
    """The band's at five percentiles of the scores, among the samples that get a curve; and that of O/E."""
    random = np.random.default_rng(5)
    logits = population.logits_at(_PERCENTILES)
    scores = expit(logits)
    chances = population.chance(logits)
    band_holds = []
    interval_holds = []
    first = evaluated(population.sample(random, rows), **population.options).leading.ranking
    for _ in range(samples):
        ranking = _with_sample(first, population.sample(random, rows))
        interval_holds.append(
            _true_ratio(population) in calibration_estimate(ranking, "observed_over_expected").interval
        )
        curve = smooth_calibration(ranking)
        if isinstance(curve, SmoothCalibration):
            low = np.interp(scores, curve.predicted, curve.low)
            high = np.interp(scores, curve.predicted, curve.high)
            band_holds.append((low <= chances) & (chances <= high))
    return np.mean(band_holds, axis=0), float(np.mean(interval_holds))


def check_calibration(samples: int) -> None:
    sizes = (300, 2_000, 20_000)
    heading("Coverage: the band's mean / its worst point / O/E", "Scores", *(f"{rows:,} rows" for rows in sizes))
    for name, population in POPULATIONS.items():
        cells = []
        for rows in sizes:
            band, ratio = coverage(population, rows, samples)
            cells.append(" / ".join(percent(share) for share in (band.mean(), band.min(), ratio)))
        row(name, *cells)
