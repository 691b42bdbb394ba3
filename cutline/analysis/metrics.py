"""Every metric, in one list. The results of each task, the glossary and the requirements follow from it.

A metric's words are in the catalogues: `metrics.toml` has its name and meaning, and `glossary.toml` its other names.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter, methodcaller
from typing import Any, Literal, get_args

from cutline.intake.kinds import Task
from cutline.text import numbers

Direction = Literal["higher", "lower", "zero", "neither"]
Group = Literal["matrix", "ranking", "cost", "probability", "groups", "classes", "regression"]

# What a metric can be computed from, and the tasks that have it.
SOURCES: dict[str, tuple[Task, ...]] = {
    "threshold": ("binary",),  # a BinaryAssessment
    "counts": ("binary",),  # its Outcomes: a confusion matrix alone, which may be an estimate
    "required_rates": ("binary",),  # the same; these follow from the others, and only a requirement asks for them
    "amounts": ("binary",),  # a BinaryAssessment
    "scores": ("binary",),  # the same, of a model with scores
    "probabilities": ("binary",),  # the same, where those are probabilities
    "class_matrix": ("multiclass",),  # a ClassMatrix
    "label_matrices": ("multilabel",),  # LabelMatrices
    "averages": ("multiclass", "multilabel"),  # the Averages of either
    "classes": ("multiclass",),  # a MulticlassAssessment
    "labels": ("multilabel",),  # a MultilabelAssessment
    "errors": ("regression",),  # RegressionErrors
    "priced_errors": ("regression",),  # an ErrorAssessment with costs
}

SHARE = (0.0, 1.0)
SIGNED_SHARE = (-1.0, 1.0)
NOT_NEGATIVE = (0.0, math.inf)
ANY_NUMBER = (-math.inf, math.inf)


@dataclass(frozen=True)
class Metric:
    group: Group
    formula: str
    computed: Mapping[str, Callable[[Any], float]] = field(default_factory=dict)
    """Its function for each source. Empty for a figure that only a chart or a table has."""
    bounds: tuple[float, float] = SHARE
    direction: Direction = "higher"
    write: Callable[[float], str] = numbers.rate
    has_interval: bool = True
    """False for a figure that describes the rule, and estimates nothing."""
    written_range: str = ""
    """Where the data narrows the bounds."""
    beyond_two: str = ""
    """The formula for more than two classes, where it differs."""

    @property
    def tasks(self) -> frozenset[Task]:
        return frozenset(task for source in self.computed for task in SOURCES[source])

    @property
    def range(self) -> str:
        least, most = (numbers.amount(bound).replace("-", "−") for bound in self.bounds)
        return self.written_range or f"{least} … {most}"

    @property
    def formulas(self) -> str:
        return f"{self.formula}; K > 2: {self.beyond_two}" if self.beyond_two else self.formula


def _at(**paths: str) -> dict[str, Callable[[Any], float]]:
    """For a metric that is an attribute of each source."""
    return {source: attrgetter(path) for source, path in paths.items()}


def _cell(cell: str, formula: str, direction: Direction) -> Metric:
    computed = _at(counts=f"counts.{cell}")
    return Metric("matrix", formula, computed, NOT_NEGATIVE, direction, numbers.count, written_range="0 … n")


def _rate(name: str, formula: str, **details: Any) -> Metric:
    return Metric("matrix", formula, _at(counts=f"deployed.{name}"), **details)


def _required_rate(name: str, formula: str, **details: Any) -> Metric:
    return Metric("matrix", formula, _at(required_rates=f"deployed.{name}"), **details)


def _agreement(name: str, formula: str, **details: Any) -> Metric:
    """A rate that a matrix of any size has."""
    return Metric("matrix", formula, _at(counts=f"deployed.{name}", class_matrix=name), **details)


def _area(name: str, formula: str, **details: Any) -> Metric:
    return Metric("ranking", formula, _at(scores=f"ranking.curve.{name}"), **details)


def _average(kind: str, rate: str, formula: str) -> Metric:
    return Metric("classes", formula, {"averages": methodcaller(kind, rate)})


_four_digits = partial(numbers.amount, digits=4)


def _as_percent(value: float) -> str:
    return numbers.percent(value / 100)


def _error(name: str, formula: str, write: Callable[[float], str] = numbers.rate) -> Metric:
    return Metric("regression", formula, _at(errors=name), NOT_NEGATIVE, "lower", write)


METRICS: dict[str, Metric] = {
    "threshold": Metric(
        "matrix", "ŷ = 1 ⇔ s ≥ t", _at(threshold="threshold"), ANY_NUMBER, "neither", numbers.exact, has_interval=False
    ),
    "tp": _cell("tp", "#(y = 1, ŷ = 1)", "higher"),
    "fp": _cell("fp", "#(y = 0, ŷ = 1)", "lower"),
    "fn": _cell("fn", "#(y = 1, ŷ = 0)", "lower"),
    "tn": _cell("tn", "#(y = 0, ŷ = 0)", "higher"),
    "prevalence": _required_rate("prevalence", "p = (TP + FN) / n", direction="neither"),
    "accuracy": _agreement("accuracy", "(TP + TN) / n", beyond_two="ΣTPₖ / n"),
    "error_rate": _rate("error_rate", "(FP + FN) / n", direction="lower", beyond_two="ΣFNₖ / n"),
    "balanced_accuracy": _agreement("balanced_accuracy", "Σₖ Rₖ / K"),
    "precision": _rate("precision", "P = TP / (TP + FP)"),
    "recall": _rate("recall", "R = TPR = TP / (TP + FN)"),
    "specificity": _rate("specificity", "TN / (TN + FP)"),
    "fpr": _required_rate("fpr", "FPR = FP / (FP + TN)", direction="lower"),
    "fnr": _required_rate("fnr", "FNR = FN / (TP + FN)", direction="lower"),
    "npv": _rate("npv", "TN / (TN + FN)"),
    "f1": _rate("f1", "2TP / (2TP + FN + FP)"),
    "youden": _required_rate("youden", "J = TPR − FPR", bounds=SIGNED_SHARE),
    "mcc": _agreement(
        "mcc",
        "(TP·TN − FP·FN) / √((TP+FP)(TP+FN)(TN+FP)(TN+FN))",
        bounds=SIGNED_SHARE,
        beyond_two="(n·ΣTPₖ − Σnₖqₖ) / √((n² − Σnₖ²)(n² − Σqₖ²)), qₖ = TPₖ + FPₖ",
    ),
    "kappa": _agreement("kappa", "(pₒ − pₑ) / (1 − pₑ)", bounds=SIGNED_SHARE),
    "flagged_share": _rate("flagged_share", "(TP + FP) / n", direction="neither"),
    "lr_positive": _rate("lr_positive", "LR+ = TPR / FPR", bounds=NOT_NEGATIVE, write=numbers.ratio),
    "lr_negative": _rate(
        "lr_negative", "LR− = FNR / (1 − FPR)", bounds=NOT_NEGATIVE, direction="lower", write=numbers.ratio
    ),
    "f_beta": Metric("matrix", "(1 + β²)TP / ((1 + β²)TP + β²FN + FP)", _at(counts="f_beta")),
    "lift": _required_rate("lift", "P / p", bounds=NOT_NEGATIVE, write=numbers.amount, written_range="0 … 1/p"),
    "auc": _area("auc", "½ Σᵢ (FPRᵢ₊₁ − FPRᵢ)(TPRᵢ + TPRᵢ₊₁)"),
    "partial_auc": Metric(
        "ranking", "½ (1 + (A − f²/2) / (f − f²/2))", _at(scores="partial_auc"), (-math.inf, 1.0), written_range="≤ 1"
    ),
    "average_precision": _area("average_precision", "Σᵢ (Rᵢ − Rᵢ₋₁) Pᵢ"),
    "break_even": _area("break_even", "P = R ⇐ TP + FP = TP + FN"),
    "rank_loss": _area("rank_loss", "(#(s⁺ < s⁻) + ½ #(s⁺ = s⁻)) / (m⁺m⁻) = 1 − AUC", direction="lower"),
    "rank_loss_all_pairs": _area(
        "rank_loss_all_pairs", "#(s⁺ < s⁻) / (n(n − 1))", direction="lower", written_range="0 … ½"
    ),
    "cost_curve_area": Metric(
        "cost",
        "∫ minₜ (FNRₜ · x + FPRₜ · (1 − x)) dx",
        _at(scores="ranking.curve.cost_curve_area"),
        direction="lower",
        written_range="0 … ¼",
    ),
    "ks": _area("ks", "maxₜ |TPRₜ − FPRₜ|"),
    "gini": _area("gini", "2 · AUC − 1", bounds=SIGNED_SHARE),
    "p_value": Metric("ranking", "2Φ(−|ΔAUC| / SE)", direction="neither", write=numbers.p_value),
    "support": Metric("classes", "nₖ = TPₖ + FNₖ", {}, NOT_NEGATIVE, "neither", numbers.count, written_range="0 … n"),
    "precision_micro": _average("micro", "precision", "ΣTPₖ / (ΣTPₖ + ΣFPₖ)"),
    "precision_macro": _average("macro", "precision", "P̄ = Σ Pₖ / K"),
    "precision_weighted": _average("weighted", "precision", "Σ nₖPₖ / Σ nₖ"),
    "recall_micro": _average("micro", "recall", "ΣTPₖ / (ΣTPₖ + ΣFNₖ)"),
    "recall_macro": _average("macro", "recall", "R̄ = Σ Rₖ / K"),
    "recall_weighted": _average("weighted", "recall", "Σ nₖRₖ / Σ nₖ"),
    "f1_micro": _average("micro", "f1", "2ΣTPₖ / (2ΣTPₖ + ΣFNₖ + ΣFPₖ)"),
    "f1_macro": _average("macro", "f1", "Σ F1ₖ / K"),
    "f1_weighted": _average("weighted", "f1", "Σ nₖF1ₖ / Σ nₖ"),
    "f1_of_macro_means": Metric("classes", "2P̄R̄ / (P̄ + R̄)", _at(classes="matrix.averages.f1_of_macro_means")),
    "auc_ovr_macro": Metric("classes", "Σ AUCₖ / K", _at(classes="mean_auc")),
    "auc_hand_till": Metric("classes", "Σ AUC(i, j) / (K(K − 1)), i ≠ j", _at(classes="scores.hand_till_auc")),
    "auc_macro": Metric("classes", "Σ AUCₖ / K", _at(labels="mean_auc")),
    "subset_accuracy": Metric("classes", "#(ŷ = y) / n", _at(label_matrices="subset_accuracy")),
    "hamming_loss": Metric("classes", "Σ (FPₖ + FNₖ) / (nK)", _at(label_matrices="hamming_loss"), direction="lower"),
    "brier": Metric("probability", "Σ (s − y)² / n", _at(probabilities="ranking.losses.brier"), direction="lower"),
    "log_loss": Metric(
        "probability",
        "−Σ ln Pr(y) / n",
        _at(probabilities="ranking.losses.log_loss", classes="scores.log_loss"),
        NOT_NEGATIVE,
        "lower",
    ),
    "calibration_error": Metric("probability", "Σₖ nₖ |ȳₖ − s̄ₖ| / n", direction="lower"),
    "net_benefit": Metric(
        "probability",
        "TP/n − FP/n · t / (1 − t)",
        _at(probabilities="net_benefit"),
        (-math.inf, 1.0),
        written_range="−∞ … p",
    ),
    "observed_over_expected": Metric(
        "probability", "O/E = Σ y / Σ s", _at(probabilities="ranking.observed_over_expected"), NOT_NEGATIVE, "neither"
    ),
    "calibration_slope": Metric(
        "probability",
        "b: logit Pr(y = 1) = a + b · logit s",
        _at(probabilities="ranking.calibration_slope"),
        ANY_NUMBER,
        "neither",
    ),
    "calibration_in_the_large": Metric(
        "probability",
        "a: logit Pr(y = 1) = a + logit s",
        _at(probabilities="ranking.calibration_offset"),
        ANY_NUMBER,
        "zero",
    ),
    "cost_per_row": Metric(
        "cost",
        "(c00·TP + c01·FN + c10·FP + c11·TN) / n",
        _at(counts="cost_per_row", amounts="cost_per_row", classes="cost_per_row", priced_errors="cost_per_row"),
        ANY_NUMBER,
        "lower",
        numbers.amount,
    ),
    "amount_recall": Metric("cost", "Σ(y = 1, ŷ = 1) aᵢ / Σ(y = 1) aᵢ", _at(amounts="amount_recall")),
    "best_shift": Metric(
        "cost",
        "argmin_d Σ cost(e + d)",
        _at(priced_errors="rule.candidate"),
        ANY_NUMBER,
        "neither",
        _four_digits,
        has_interval=False,
    ),
    "cost_per_row_shifted": Metric(
        "cost", "Σ cost(e + d) / n", _at(priced_errors="shifted_cost_per_row"), NOT_NEGATIVE, "lower", numbers.amount
    ),
    "probability_cost": Metric(
        "cost",
        "P(+) = pa / (pa + (1 − p)b), a = c01 − c00, b = c10 − c11",
        _at(counts="probability_cost"),
        direction="neither",
    ),
    "normalized_cost": Metric(
        "cost", "FNR · P(+) + FPR · (1 − P(+))", _at(counts="normalized_cost"), direction="lower"
    ),
    "flagged_share_ratio": Metric("groups", "minₖ (TPₖ + FPₖ)/nₖ ÷ maxₖ (TPₖ + FPₖ)/nₖ"),
    "recall_gap": Metric("groups", "maxₖ Rₖ − minₖ Rₖ", direction="lower"),
    "fpr_gap": Metric("groups", "maxₖ FPRₖ − minₖ FPRₖ", direction="lower"),
    "psi": Metric("groups", "Σₖ (qₖ − pₖ) ln(qₖ / pₖ)", bounds=NOT_NEGATIVE, direction="lower"),
    "mae": _error("mae", "Σ |e| / n", _four_digits),
    "mbe": Metric("regression", "Σ e / n", _at(errors="mbe"), ANY_NUMBER, "zero", _four_digits),
    "mse": _error("mse", "Σ e² / n", _four_digits),
    "rmse": _error("rmse", "√(Σ e² / n)", _four_digits),
    "mape_percent": _error("mape_percent", "100 · Σ (|e| / |y|) / n", _as_percent),
    "mape_nonzero_percent": _error("mape_nonzero_percent", "MAPE, y ≠ 0", _as_percent),
    "rae": _error("rae", "Σ |e| / Σ |y − ȳ|"),
    "rse": _error("rse", "Σ e² / Σ (y − ȳ)²"),
    "r2": Metric("regression", "1 − RSE", _at(errors="r2"), (-math.inf, 1.0)),
    "nrmse_std_pred": _error("nrmse_std_pred", "RMSE / σ(ŷ)"),
    "nrmse_std_true": _error("nrmse_std_true", "RMSE / σ(y)"),
    "nrmse_mean": _error("nrmse_mean", "RMSE / |ȳ|"),
    "nrmse_range": _error("nrmse_range", "RMSE / (max y − min y)"),
    "nrmse_iqr": _error("nrmse_iqr", "RMSE / (Q3 − Q1)"),
}

GAPS = ("flagged_share_ratio", "recall_gap", "fpr_gap")
GROUPS = {group: {key: metric for key, metric in METRICS.items() if metric.group == group} for group in get_args(Group)}
_FUNCTIONS = {
    source: {key: metric.computed[source] for key, metric in METRICS.items() if source in metric.computed}
    for source in SOURCES
}


def measure(source: str, subject: object) -> dict[str, float]:
    """Every metric that is computed from this source."""
    return {key: compute(subject) for key, compute in _FUNCTIONS[source].items()}


def withheld(source: str, reason: float) -> dict[str, float]:
    """The same keys, each undefined."""
    return dict.fromkeys(_FUNCTIONS[source], reason)
