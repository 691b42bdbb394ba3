"""Make the sample files again: `uv run python sample_data/make_samples.py`. Every draw is seeded."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from metrics_core.inputs import Floats

SEED = 7


def _out_of_fold(model: Any, features: pd.DataFrame, target: "pd.Series[Any]") -> Floats:
    folds = StratifiedKFold(5, shuffle=True, random_state=SEED)
    return np.asarray(
        cross_val_predict(make_pipeline(StandardScaler(), model), features, target, cv=folds, method="predict_proba")
    )


def _sigmoid(logits: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-logits)))


def breast_cancer() -> pd.DataFrame:
    """Each model sees only a few measurements; with all thirty there would be no trade-off left to look at."""
    features, benign = datasets.load_breast_cancer(return_X_y=True, as_frame=True)
    models = {
        "logistic_size": (LogisticRegression(), ["mean radius", "mean texture"]),
        "logistic_texture": (LogisticRegression(), ["mean texture", "mean smoothness", "mean symmetry"]),
        "naive_bayes": (GaussianNB(), ["mean concavity", "mean compactness", "area error", "worst symmetry"]),
    }
    scores = {
        name: _out_of_fold(model, features[columns], 1 - benign)[:, 1] for name, (model, columns) in models.items()
    }
    diagnosis = np.where(benign, "benign", "malignant")
    return pd.DataFrame({"diagnosis": diagnosis, **scores, "mean_radius": features["mean radius"]})


def fraud(rows: int = 20_000) -> pd.DataFrame:
    """Synthetic. Each score is the exact probability under its own noise, except that phone orders are noisier."""
    random = np.random.default_rng(SEED)
    is_fraud = random.random(rows) < 0.05
    channel = random.choice(["web", "app", "store", "phone"], rows, p=[0.45, 0.3, 0.17, 0.08])
    prior = np.log(0.05 / 0.95)
    shift = np.where(channel == "phone", 1.1, 2.3)
    evidence = random.normal(shift * is_fraud)
    # The second model is sure of blatant fraud and blind to the rest, so the two cost curves cross.
    is_blatant = is_fraud & (random.random(rows) < 0.55)
    signal = random.normal(np.where(is_blatant, 4.5, 0.6 * is_fraud))
    odds = 0.55 * np.exp(4.5 * signal - 4.5**2 / 2) + 0.45 * np.exp(0.6 * signal - 0.6**2 / 2)
    return pd.DataFrame(
        {
            "transaction_id": np.arange(100_001, 100_001 + rows),
            "actual": np.where(is_fraud, "fraud", "legitimate"),
            "model_a": _sigmoid(prior + 2.2 * evidence - 2.2**2 / 2),
            "model_b": np.minimum(_sigmoid(prior + np.log(odds)), 0.9999),
            "channel": channel,
            "amount": random.lognormal(3.6 + 0.5 * is_fraud, 1).round(2),
        }
    )


def loans(rows: int = 6_000) -> pd.DataFrame:
    """Synthetic. Both models learn from the training rows alone, and the forest learns those by heart."""
    random = np.random.default_rng(SEED)
    features = random.normal(size=(rows, 8))
    risk = -2.2 + features[:, :4] @ [1.1, 0.8, -0.6, 0.4] + 0.4 * features[:, 0] * features[:, 4]
    defaulted = random.random(rows) < _sigmoid(risk)
    split = random.choice(["train", "validation", "test"], rows, p=[0.5, 0.25, 0.25])
    models = {
        "prob_forest": RandomForestClassifier(300, min_samples_leaf=3, random_state=SEED),
        "prob_logistic": LogisticRegression(),
    }
    scores = {
        name: model.fit(features[split == "train"], defaulted[split == "train"]).predict_proba(features)[:, 1]
        for name, model in models.items()
    }
    outcome = np.where(defaulted, "default", "repaid")
    purpose = random.choice(["car", "home", "study"], rows)
    return pd.DataFrame({"outcome": outcome, **scores, "split": split, "purpose": purpose})


def posts(rows: int = 6_000) -> pd.DataFrame:
    """Synthetic. Moderators judged most posts with a high score and few of the rest, so the others have no truth."""
    random = np.random.default_rng(SEED)
    is_spam = random.random(rows) < 0.1
    evidence = random.normal(2.0 * is_spam)
    score = _sigmoid(np.log(0.1 / 0.9) + 2.0 * evidence - 2.0**2 / 2).round(4)
    chance_of_a_label = np.select([score >= 0.5, score >= 0.1], [0.9, 0.25], 0.06)
    is_labelled = random.random(rows) < chance_of_a_label
    actual = np.where(is_labelled, np.where(is_spam, "spam", "legitimate"), "")
    return pd.DataFrame({"actual": actual, "score": score, "forum": random.choice(["games", "news", "sport"], rows)})


def diabetes() -> pd.DataFrame:
    features, progression = datasets.load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    models = {"ridge": Ridge(), "forest": RandomForestRegressor(200, min_samples_leaf=5, random_state=SEED)}
    folds = KFold(5, shuffle=True, random_state=SEED)
    predicted = {
        f"pred_{name}": cross_val_predict(model, features, progression, cv=folds) for name, model in models.items()
    }
    return pd.DataFrame({"actual": progression, **predicted, "bmi": features["bmi"], "age": features["age"]})


def digits() -> pd.DataFrame:
    pixels, digit = datasets.load_digits(return_X_y=True, as_frame=True)
    probabilities = _out_of_fold(LogisticRegression(C=0.01, max_iter=1000), pixels, digit)
    return pd.DataFrame({"label": digit, **{f"prob_{index}": probabilities[:, index] for index in range(10)}})


def topics(rows: int = 2_000) -> pd.DataFrame:
    """Synthetic articles, each with any number of five topics."""
    random = np.random.default_rng(SEED)
    shares_and_shifts = {
        "politics": (0.35, 2.4),
        "business": (0.25, 1.8),
        "sport": (0.2, 3.2),
        "science": (0.1, 2.0),
        "travel": (0.03, 1.6),
    }
    truth = {}
    scores = {}
    for topic, (share, shift) in shares_and_shifts.items():
        has_topic = (random.random(rows) < share).astype(int)
        evidence = random.normal(shift * has_topic)
        truth[f"true_{topic}"] = has_topic
        scores[f"score_{topic}"] = _sigmoid(np.log(share / (1 - share)) + shift * evidence - shift**2 / 2)
    return pd.DataFrame(truth | scores)


if __name__ == "__main__":
    makers = {
        "breast_cancer": breast_cancer,
        "synthetic_fraud": fraud,
        "synthetic_loans": loans,
        "synthetic_posts": posts,
        "diabetes": diabetes,
        "digits": digits,
        "synthetic_topics": topics,
    }
    for name, make in makers.items():
        make().to_csv(Path(__file__).with_name(f"{name}.csv"), index=False, float_format="%.6g", lineterminator="\n")
