"""Small synthetic tables that many tests share."""

from pathlib import Path

import numpy as np
import pandas as pd

SAMPLES = Path(__file__).parents[1] / "sample_data"
AWKWARD = "![x](http://example.invalid/a.png) <img src=http://example.invalid/b.png> **b** %{x} $1$ </script>"


def binary_frame(rows=400, seed=0):
    random = np.random.default_rng(seed)
    truth = random.random(rows) < 0.3
    scores = {
        name: 1 / (1 + np.exp(1 - random.normal(shift * truth))) for name, shift in (("score_a", 2), ("score_b", 1))
    }
    ids = [f"case-{index:06}" for index in range(rows)]
    return pd.DataFrame(
        {"id": ids, "label": truth.astype(int), **scores, "region": random.choice(["north", "south"], rows)}
    )


def counts_at(frame, threshold, score="score_a"):
    flagged, truth = frame[score] >= threshold, frame["label"] == 1
    cells = {"tp": flagged & truth, "fp": flagged & ~truth, "fn": ~flagged & truth, "tn": ~flagged & ~truth}
    return {cell: int(rows.sum()) for cell, rows in cells.items()}


def odd_tables():
    """Data at the edges of what a page or a report must still handle, with the options that it needs."""
    base, random = binary_frame(60)[["label", "score_a"]], np.random.default_rng(1)
    many = random.integers(0, 100, 600)
    return {
        "no positives": (base.assign(label=0), {}),
        "no negatives": (base.assign(label=1), {}),
        "constant score": (base.assign(score_a=0.3), {}),
        "all zero": (base.assign(score_a=0.0), {"score": "score_a"}),
        "two rows": (pd.DataFrame({"label": [0, 1], "score": [0.2, 0.7]}), {}),
        "infinite": (base.assign(score_a=np.r_[np.inf, np.inf, -np.inf, base.score_a[3:]]), {}),
        "only infinite": (base.assign(score_a=np.where(base.score_a > 0.5, np.inf, -np.inf)), {"score": "score_a"}),
        "huge": (base.assign(score_a=1e9 + base.score_a.rank()), {}),
        "rare event": (base.assign(score_a=base.score_a**9 / 100), {}),
        "fractional weights": (base.assign(w=random.random(60)), {"weight": "w"}),
        "twin models": (base.assign(score_b=base.score_a), {}),
        "decisions": (pd.DataFrame({"label": base.label, "pred": (base.score_a > 0.5) * 1, "pred_2": 0}), {}),
        "constant truth": (pd.DataFrame({"actual": [0.1] * 3, "predicted": [0.2, 0.1, 0.3]}), {}),
        "perfect regression": (pd.DataFrame({"actual": [0.5, 1.5, 0], "predicted": [0.5, 1.5, 0]}), {}),
        "one row": (pd.DataFrame({"actual": [2.5], "predicted": [2.0]}), {}),
        "dense regression": (
            pd.DataFrame({"actual": (y := random.normal(size=5000)), "predicted": y + random.standard_t(2, 5000)}),
            {},
        ),
        "100 classes": (
            pd.DataFrame({"label": many, "pred": np.where(random.random(600) < 0.7, many, many[::-1])}),
            {},
        ),
        "absent class": (
            pd.DataFrame(
                {"y": list("aabb"), "p_a": [0.7, 0.5, 0.2, 0], "p_b": [0.2, 0.3, 0.6, 0], "p_c": [0.1, 0.2, 0.2, 1]}
            ),
            {},
        ),
        "absent label": (pd.DataFrame({"true_a": [1, 0, 1], "true_b": 0, "pred_a": [1, 0, 0], "pred_b": 0}), {}),
    }
