"""How a file was read, and every metric of every model in one table."""

from cutline.analysis.evaluation import Evaluation, ModelResult
from cutline.intake.predictions import Predictions
from cutline.text import Translator
from cutline.text.glossary import METRICS
from cutline.views.blocks import Cell, Table
from cutline.views.cells import best_marked, label_in_use, metric_cell
from metrics_core import Interval


def reading_facts(data: Predictions, t: Translator) -> list[tuple[str, str]]:
    roles = data.roles
    facts = [(t("role.task"), t(f"task.{data.task}"))]
    facts += [
        (t(f"role.{name}"), t("format.list", items=columns))
        for name in ("truth", "score", "predicted")
        if (columns := getattr(roles, name))
    ]
    facts += [
        (t(f"role.{name}"), t("format.quoted", name=value))
        for name in ("positive", "weight")
        if (value := getattr(roles, name))
    ]
    return [*facts, (t("column.rows"), t("phrase.rows_used", used=data.rows, left_out=data.rows_left_out))]


def reading_sentence(data: Predictions, t: Translator) -> str:
    return " · ".join(t("format.labelled", label=label, value=value) for label, value in reading_facts(data, t))


def metric_keys(evaluation: Evaluation) -> list[str]:
    """Without the ends of the AUC's interval, which stand beside it, or metrics that were not asked for."""
    settings = evaluation.settings
    unasked = {"partial_auc": settings.max_fpr is None, "f_beta": settings.beta == 1}
    return [key for key in evaluation.models[0].metrics if key in METRICS and not unasked.get(key)]


def metrics_table(evaluation: Evaluation, t: Translator) -> Table:
    models = evaluation.models
    rows = [
        [
            label_in_use(key, evaluation.settings, t),
            *best_marked(key, [each.metrics[key] for each in models], [_cell(key, each, t) for each in models]),
        ]
        for key in metric_keys(evaluation)
    ]
    return Table([t("column.metric"), *(each.name for each in models)], rows)


def _cell(key: str, model: ModelResult, t: Translator) -> Cell:
    metrics = model.metrics
    if key == "threshold" and model.binary and model.binary.problem.has_scores:
        return Cell(model.binary.shown_threshold)
    return metric_cell(
        key, metrics[key], t, Interval(metrics["auc_ci_low"], metrics["auc_ci_high"]) if key == "auc" else None
    )
