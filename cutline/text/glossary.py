"""Every metric in the product. Help tips, the glossary page and the report's definitions all come from here.

The words are in each catalogue's `metrics.toml`; synonyms, and concepts that are not metrics, are in `glossary.toml`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from cutline.text import Translator, numbers

Direction = Literal["higher", "lower", "zero", "neither"]


@dataclass(frozen=True)
class Metric:
    formula: str
    range: str = "0 … 1"
    direction: Direction = "higher"
    write: Callable[[float], str] = numbers.rate
    beyond_two: str = ""
    """The formula for more than two classes, where it differs."""

    @property
    def formulas(self) -> str:
        return f"{self.formula}; K > 2: {self.beyond_two}" if self.beyond_two else self.formula


def _count(formula: str, direction: Direction) -> Metric:
    return Metric(formula, "0 … n", direction, numbers.count)


def _loss(formula: str, span: str = "0 … 1") -> Metric:
    return Metric(formula, span, "lower")


def _error(formula: str) -> Metric:
    return Metric(formula, "0 … ∞", "lower", lambda value: numbers.amount(value, 4))


def _percent_error(formula: str) -> Metric:
    return Metric(formula, "0 … ∞", "lower", lambda value: numbers.percent(value / 100))


GROUPS: dict[str, dict[str, Metric]] = {
    "matrix": {
        "threshold": Metric("ŷ = 1 ⇔ s ≥ t", "−∞ … ∞", "neither", numbers.exact),
        "tp": _count("#(y = 1, ŷ = 1)", "higher"),
        "fn": _count("#(y = 1, ŷ = 0)", "lower"),
        "fp": _count("#(y = 0, ŷ = 1)", "lower"),
        "tn": _count("#(y = 0, ŷ = 0)", "higher"),
        "prevalence": Metric("p = (TP + FN) / n", direction="neither"),
        "flagged_share": Metric("(TP + FP) / n", direction="neither"),
        "accuracy": Metric("(TP + TN) / n", beyond_two="ΣTPₖ / n"),
        "error_rate": Metric("(FP + FN) / n", direction="lower", beyond_two="ΣFNₖ / n"),
        "precision": Metric("P = TP / (TP + FP)"),
        "recall": Metric("R = TPR = TP / (TP + FN)"),
        "specificity": Metric("TN / (TN + FP)"),
        "fpr": _loss("FPR = FP / (FP + TN)"),
        "fnr": _loss("FNR = FN / (TP + FN)"),
        "npv": Metric("TN / (TN + FN)"),
        "f1": Metric("2TP / (2TP + FN + FP)"),
        "f_beta": Metric("(1 + β²)TP / ((1 + β²)TP + β²FN + FP)"),
        "balanced_accuracy": Metric("Σₖ Rₖ / K"),
        "youden": Metric("J = TPR − FPR", "−1 … 1"),
        "mcc": Metric(
            "(TP·TN − FP·FN) / √((TP+FP)(TP+FN)(TN+FP)(TN+FN))",
            "−1 … 1",
            beyond_two="(n·ΣTPₖ − Σnₖqₖ) / √((n² − Σnₖ²)(n² − Σqₖ²)), qₖ = TPₖ + FPₖ",
        ),
        "kappa": Metric("(pₒ − pₑ) / (1 − pₑ)", "−1 … 1"),
        "lr_positive": Metric("LR+ = TPR / FPR", "0 … ∞", write=numbers.amount),
        "lr_negative": Metric("LR− = FNR / (1 − FPR)", "0 … ∞", "lower", numbers.amount),
        "lift": Metric("P / p", "0 … 1/p", write=numbers.amount),
    },
    "ranking": {
        "auc": Metric("½ Σᵢ (FPRᵢ₊₁ − FPRᵢ)(TPRᵢ + TPRᵢ₊₁)"),
        "gini": Metric("2 · AUC − 1", "−1 … 1"),
        "ks": Metric("maxₜ |TPRₜ − FPRₜ|"),
        "partial_auc": Metric("½ (1 + (A − f²/2) / (f − f²/2))", "≤ 1"),
        "average_precision": Metric("Σᵢ (Rᵢ − Rᵢ₋₁) Pᵢ"),
        "break_even": Metric("P = R ⇐ TP + FP = TP + FN"),
        "rank_loss": _loss("(#(s⁺ < s⁻) + ½ #(s⁺ = s⁻)) / (m⁺m⁻) = 1 − AUC"),
        "rank_loss_all_pairs": _loss("#(s⁺ < s⁻) / (n(n − 1))", "0 … ½"),
        "p_value": Metric("2Φ(−|ΔAUC| / SE)", direction="neither", write=numbers.p_value),
    },
    "cost": {
        "cost_per_row": Metric("(c00·TP + c01·FN + c10·FP + c11·TN) / n", "−∞ … ∞", "lower", numbers.amount),
        "amount_recall": Metric("Σ(y = 1, ŷ = 1) aᵢ / Σ(y = 1) aᵢ"),
        "best_shift": Metric("argmin_d Σ cost(e + d)", "−∞ … ∞", "neither", lambda value: numbers.amount(value, 4)),
        "cost_per_row_shifted": Metric("Σ cost(e + d) / n", "0 … ∞", "lower", numbers.amount),
        "probability_cost": Metric("P(+) = pa / (pa + (1 − p)b), a = c01 − c00, b = c10 − c11", direction="neither"),
        "normalized_cost": _loss("FNR · P(+) + FPR · (1 − P(+))"),
        "cost_curve_area": _loss("∫ minₜ (FNRₜ · x + FPRₜ · (1 − x)) dx", "0 … ¼"),
    },
    "probability": {
        "brier": _loss("Σ (s − y)² / n"),
        "log_loss": _loss("−Σ ln Pr(y) / n", "0 … ∞"),
        "calibration_error": _loss("Σₖ nₖ |ȳₖ − s̄ₖ| / n"),
        "calibration_slope": Metric("b: logit Pr(y = 1) = a + b · logit s", "−∞ … ∞", "neither"),
        "calibration_in_the_large": Metric("a: logit Pr(y = 1) = a + logit s", "−∞ … ∞", "zero"),
        "net_benefit": Metric("TP/n − FP/n · t / (1 − t)", "−∞ … p"),
    },
    "groups": {
        "flagged_share_ratio": Metric("minₖ (TPₖ + FPₖ)/nₖ ÷ maxₖ (TPₖ + FPₖ)/nₖ"),
        "recall_gap": _loss("maxₖ Rₖ − minₖ Rₖ"),
        "fpr_gap": _loss("maxₖ FPRₖ − minₖ FPRₖ"),
        "psi": _loss("Σₖ (qₖ − pₖ) ln(qₖ / pₖ)", "0 … ∞"),
    },
    "classes": {
        "support": _count("nₖ = TPₖ + FNₖ", "neither"),
        "precision_micro": Metric("ΣTPₖ / (ΣTPₖ + ΣFPₖ)"),
        "precision_macro": Metric("P̄ = Σ Pₖ / K"),
        "precision_weighted": Metric("Σ nₖPₖ / Σ nₖ"),
        "recall_micro": Metric("ΣTPₖ / (ΣTPₖ + ΣFNₖ)"),
        "recall_macro": Metric("R̄ = Σ Rₖ / K"),
        "recall_weighted": Metric("Σ nₖRₖ / Σ nₖ"),
        "f1_micro": Metric("2ΣTPₖ / (2ΣTPₖ + ΣFNₖ + ΣFPₖ)"),
        "f1_macro": Metric("Σ F1ₖ / K"),
        "f1_weighted": Metric("Σ nₖF1ₖ / Σ nₖ"),
        "f1_of_macro_means": Metric("2P̄R̄ / (P̄ + R̄)"),
        "auc_ovr_macro": Metric("Σ AUCₖ / K"),
        "auc_hand_till": Metric("Σ AUC(i, j) / (K(K − 1)), i ≠ j"),
        "auc_macro": Metric("Σ AUCₖ / K"),
        "subset_accuracy": Metric("#(ŷ = y) / n"),
        "hamming_loss": _loss("Σ (FPₖ + FNₖ) / (nK)"),
    },
    "regression": {
        "mae": _error("Σ |e| / n"),
        "mbe": Metric("Σ e / n", "−∞ … ∞", "zero", lambda value: numbers.amount(value, 4)),
        "mse": _error("Σ e² / n"),
        "rmse": _error("√(Σ e² / n)"),
        "mape_percent": _percent_error("100 · Σ (|e| / |y|) / n"),
        "mape_nonzero_percent": _percent_error("MAPE, y ≠ 0"),
        "rae": _loss("Σ |e| / Σ |y − ȳ|", "0 … ∞"),
        "rse": _loss("Σ e² / Σ (y − ȳ)²", "0 … ∞"),
        "r2": Metric("1 − RSE", "−∞ … 1"),
        "nrmse_std_pred": _loss("RMSE / σ(ŷ)", "0 … ∞"),
        "nrmse_std_true": _loss("RMSE / σ(y)", "0 … ∞"),
        "nrmse_mean": _loss("RMSE / |ȳ|", "0 … ∞"),
        "nrmse_range": _loss("RMSE / (max y − min y)", "0 … ∞"),
        "nrmse_iqr": _loss("RMSE / (Q3 − Q1)", "0 … ∞"),
    },
}
METRICS = {key: metric for group in GROUPS.values() for key, metric in group.items()}

CONCEPTS = (
    "score", "positive_class", "confusion_matrix", "imbalance", "roc_curve", "operating_point", "convex_hull", "tie",
    "pr_curve", "cost_matrix", "iso_cost_line", "cost_line", "cost_curve", "envelope", "calibration",
    "reliability_diagram", "recalibration", "averaging", "residual", "split", "cross_validation", "overfitting",
    "bootstrap", "limit", "promise", "standard_error", "confidence_interval", "paired_test", "cluster", "review_band",
    "decision_curve", "gains_chart", "drift",
)  # fmt: skip

_TAUGHT = {
    "threshold": "threshold tp fn fp tn precision recall fpr score confusion_matrix",
    "accuracy": "accuracy prevalence f_beta imbalance",
    "roc": "roc_curve operating_point",
    "ranking": "auc rank_loss rank_loss_all_pairs tie",
    "costs": "cost_per_row positive_class cost_matrix iso_cost_line convex_hull",
    "cost-curve": "probability_cost normalized_cost cost_curve_area cost_line cost_curve envelope",
    "averages": "f1_micro f1_macro f1_of_macro_means averaging",
    "regression": "mae mbe mse rmse mape_percent rae rse nrmse_std_pred residual",
    "promise": "limit promise",
    "calibration": "calibration reliability_diagram",
    "precision-recall": "f1 average_precision break_even pr_curve",
    "uncertainty": "standard_error confidence_interval paired_test",
}
LESSON_OF = {key: lesson for lesson, keys in _TAUGHT.items() for key in keys.split()}


def metric_name(key: str, t: Translator) -> str:
    return t(f"metric.{key}.name")


def synonyms(key: str, t: Translator) -> list[str]:
    return t(f"synonyms.{key}").split("; ")


def metric_tip(key: str, t: Translator) -> str:
    return f"{t(f'metric.{key}.meaning')}\n{METRICS[key].formulas}"
