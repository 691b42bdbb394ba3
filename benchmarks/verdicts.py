"""How often each verdict and each interval of a sign-off is right, on synthetic samples whose truth is known."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.claims import evaluated, means
from benchmarks.tables import heading, percent, row

Fault = Callable[[pd.DataFrame, np.random.Generator], pd.DataFrame]
_POPULATION = 400_000
_REQUIRED = ("recall", "f1", "mcc", "auc", "average_precision", "brier")


def calibrated(random: np.random.Generator, rows: int) -> pd.DataFrame:
    """A third are positive. The score is each row's true chance, and a miss costs a long-tailed amount."""
    score = 1 / (1 + np.exp(-random.normal(-1, 1.5, rows)))
    groups = {"group": random.integers(0, 4, rows), "amount": random.lognormal(3, 1.2, rows)}
    return pd.DataFrame({"truth": random.random(rows) < score, "score": score, **groups})


def _moved(rows: "pd.Series[bool]", share: float, to: float, frame: pd.DataFrame, random: np.random.Generator) -> Any:
    """The frame with this share of the first group's `rows` given the score `to`."""
    is_moved = rows & (frame.group == 0) & (random.random(len(frame)) < share)
    return frame.assign(score=frame.score.mask(is_moved, to))


# The faults in one group are about the smallest that matter.
CASES: dict[tuple[str, str], Fault] = {
    ("calibration", "sound"): lambda frame, _: frame,
    ("calibration", "12 points too high"): lambda frame, _: frame.assign(score=np.minimum(frame.score + 0.12, 1)),
    ("calibration", "6 points too high"): lambda frame, _: frame.assign(score=np.minimum(frame.score + 0.06, 1)),
    ("calibration", "too confident"): lambda frame, _: frame.assign(score=1 / (1 + (1 / frame.score - 1) ** 2)),
    ("segments", "sound"): lambda frame, _: frame,
    ("segments", "recall 11 points lower"): lambda frame, random: _moved(frame.truth, 0.21, 0.49, frame, random),
    ("segments", "FPR 5.5 points higher"): lambda frame, random: _moved(~frame.truth, 0.063, 0.5, frame, random),
}


def verdict_shares(kind: str, case: str, rows: int, samples: int) -> dict[str, float]:
    """The share of the samples that get each verdict."""
    random = np.random.default_rng(3)
    counts = Counter[str]()
    for _ in range(samples):
        result = evaluated(CASES[kind, case](calibrated(random, rows), random), group="group").leading
        counts[getattr(result, kind).verdict] += 1
    return {verdict: counts[verdict] / samples for verdict in ("good", "unproven", "poor")}


def false_claims(rows: int, samples: int) -> dict[str, float]:
    """How often a requirement that is only just false passes, an interval misses, or an equal model is cheaper."""
    random = np.random.default_rng(4)
    errors: dict[str, list[Any]] = defaultdict(list)
    priced: dict[str, Any] = {"cost_fn_column": "amount", "cost_fp": 10}
    true = evaluated(calibrated(random, _POPULATION), **priced).leading.measured.metrics
    rules = tuple(f"{key}{'<=' if key == 'brier' else '>='}{true[key]}" for key in _REQUIRED)
    for _ in range(samples):
        frame = calibrated(random, rows)
        evaluation = evaluated(frame, require=rules, **priced)
        for requirement in evaluation.requirements:
            errors[f"{requirement.metric} passes at its true value"].append(requirement.verdict == "pass")
        errors["cost interval misses"].append(
            true["cost_per_row"] not in evaluation.leading.measured.intervals["cost_per_row"]
        )
        line = evaluation.leading.calibration.line
        errors["slope interval misses"].append(1 not in line["calibration_slope"].interval)
        errors["offset interval misses"].append(0 not in line["calibration_in_the_large"].interval)
        twins = frame.assign(a=frame.score + random.normal(0, 0.1, rows), b=frame.score + random.normal(0, 0.1, rows))
        [pair] = evaluated(twins, ("a", "b"), choose="cost", cost_fn=4).pairs
        errors["one of two equal models is called cheaper"].append(pair.cheaper is not None)
    return means(errors)


def check_verdicts(samples: int) -> None:
    sizes = (300, 2_000, 20_000)
    columns = [f"{rows:,} rows" for rows in sizes]
    heading("Verdicts: good / cannot tell / poor", "Of", "Model", *columns)
    for kind, case in CASES:
        cells = []
        for rows in sizes:
            shares = verdict_shares(kind, case, rows, samples)
            cells.append(" / ".join(f"{100 * share:.0f}" for share in shares.values()))
        row(kind, case, *cells)
    heading("False claims", "Claim", *columns[:2])
    runs = [false_claims(rows, samples) for rows in sizes[:2]]
    for name in runs[0]:
        row(name, *(percent(run[name]) for run in runs))
