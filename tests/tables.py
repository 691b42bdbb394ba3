"""Small synthetic predictions for each task. The second model is the better one, so that no order passes by luck."""

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

CLASSES = ("cat", "dog", "fox")
LABELS = ("art", "law", "sport")


def two_models(rows=300, seed=0):
    """Both scores are calibrated."""
    random = np.random.default_rng(seed)
    truth = random.random(rows) < 0.3
    frame = pd.DataFrame({"label": truth.astype(int)})
    for name, gap in (("score_old", 0.8), ("score_new", 2.0)):
        log_odds = gap * random.normal(gap * truth) - gap**2 / 2 + np.log(0.3 / 0.7)
        frame[name] = expit(log_odds).round(6)
    frame["region"] = random.choice(["north", "south"], rows)
    return frame


def one_model(rows=300, seed=0):
    return two_models(rows, seed).drop(columns="score_old").rename(columns={"score_new": "score"})


def multiclass(rows=240, seed=0, models=("",)):
    """Each model is better than the one before. Cats are the commonest, and foxes the hardest to tell."""
    random = np.random.default_rng(seed)
    truth = random.choice(3, rows, p=[0.5, 0.3, 0.2])
    frame = pd.DataFrame({"label": np.take(CLASSES, truth)})
    for skill, model in enumerate(models, 2):
        logits = random.normal(size=(rows, 3)) + skill * np.diag([1.0, 0.7, 0.3])[truth]
        for name, column in zip(CLASSES, softmax(logits, axis=1).T, strict=True):
            frame[f"{model}prob_{name}"] = column.round(6)
    return frame


def multilabel(rows=200, seed=0, with_predicted=False):
    """The predicted columns are the scores cut at 0.7."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame()
    for name, gap in zip(LABELS, (3.0, 1.0, 2.0), strict=True):
        truth = random.random(rows) < 0.35
        frame[f"true_{name}"] = truth.astype(int)
        frame[f"score_{name}"] = expit(random.normal(gap * (truth - 0.5))).round(6)
        if with_predicted:
            frame[f"pred_{name}"] = (frame[f"score_{name}"] >= 0.7).astype(int)
    return frame


def regression(rows=200, seed=0, bias=0.0):
    random = np.random.default_rng(seed)
    actual = random.normal(100, 20, rows)
    columns = {"actual": actual}
    for name, noise in (("pred_old", 9), ("pred_new", 4)):
        columns[name] = actual + random.normal(bias, noise, rows)
    return pd.DataFrame(columns).round(3)
