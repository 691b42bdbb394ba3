"""The glossary's concepts, and the names of its entries. The words are in `metrics.toml` and `glossary.toml`."""

from cutline.text import Translator

CONCEPTS = (
    "score", "positive_class", "confusion_matrix", "imbalance", "roc_curve", "operating_point", "convex_hull", "tie",
    "pr_curve", "cost_matrix", "iso_cost_line", "cost_line", "cost_curve", "envelope", "calibration",
    "reliability_diagram", "recalibration", "averaging", "residual", "split", "cross_validation", "overfitting",
    "bootstrap", "limit", "promise", "standard_error", "confidence_interval", "paired_test", "cluster", "review_band",
    "decision_curve", "gains_chart", "drift", "sampling_weight",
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
    "labels": "sampling_weight",
}
LESSON_OF = {key: lesson for lesson, keys in _TAUGHT.items() for key in keys.split()}


def metric_name(key: str, t: Translator) -> str:
    return t(f"metric.{key}.name")


def synonyms(key: str, t: Translator) -> list[str]:
    return t(f"synonyms.{key}").split("; ")
