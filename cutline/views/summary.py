"""How a file was read, and every metric of every model in one table."""

from cutline.analysis.evaluation import AnyResult, Evaluation
from cutline.analysis.metrics import METRICS
from cutline.analysis.settings import CELLS
from cutline.intake.predictions import Predictions
from cutline.text import Translator
from cutline.views.blocks import Cell, Table
from cutline.views.cells import best_marked, label_in_use, metric_cell, model_name, threshold_words
from cutline.views.sampling import shown_counts
from metrics_core import Undefined

# Reasons for an undefined metric that are not worth a row.
_NOT_ASKED_FOR = ("not_requested", "costs_vary")


def reading_facts(data: Predictions, t: Translator) -> list[tuple[str, str]]:
    facts = [(t("role.task"), t(f"task.{data.task}"))]
    for role in ("truth", "score", "predicted"):
        columns = getattr(data.roles, role)
        if columns:
            facts.append((t(f"role.{role}"), t("format.list", items=columns)))
    for role in ("positive", "weight"):
        name = getattr(data.roles, role)
        if name:
            facts.append((t(f"role.{role}"), t("format.quoted", name=name)))
    facts.append((t("column.rows"), t("phrase.rows_used", used=data.rows, left_out=data.rows_left_out)))
    return facts


def reading_sentence(data: Predictions, t: Translator) -> str:
    return " · ".join(t("format.labelled", label=label, value=value) for label, value in reading_facts(data, t))


def metric_keys(evaluation: Evaluation) -> list[str]:
    """Without the ends of the AUC's interval, which stand beside it, or metrics that were not asked for."""

    def is_asked_for(key: str, value: float) -> bool:
        if key == "f_beta":
            return evaluation.settings.beta != 1
        return not (isinstance(value, Undefined) and value.reason in _NOT_ASKED_FOR)

    metrics = evaluation.leading.measured.metrics
    return [key for key, value in metrics.items() if key in METRICS and is_asked_for(key, value)]


def metrics_table(evaluation: Evaluation, t: Translator, keys: list[str] | None = None) -> Table:
    """A column for each model, at its rule in use."""
    results = evaluation.models
    if keys is None:
        keys = metric_keys(evaluation)
    rows = []
    for key in keys:
        values = [result.measured.metrics[key] for result in results]
        cells = [_cell(key, result, t) for result in results]
        rows.append([_label(key, evaluation, t), *best_marked(key, values, cells)])
    return Table([t("column.metric"), *(model_name(result.model, t) for result in results)], rows)


def metrics_basis(evaluation: Evaluation, t: Translator) -> str:
    """At which rules the `metrics_table` compares the models. Empty where it compares no rules."""
    compares_rules = len(evaluation.models) > 1 and evaluation.task.is_classification
    return t("pairs.all_in_use") if compares_rules else ""


def _label(key: str, evaluation: Evaluation, t: Translator) -> Cell:
    if key == "best_shift" and any(result.rule.origin not in ("chosen", "none") for result in evaluation.models):
        return Cell(t("shift.in_use"))
    return label_in_use(key, evaluation.settings, t)


def _cell(key: str, result: AnyResult, t: Translator) -> Cell:
    value = result.measured.metrics[key]
    if key == "threshold" and not isinstance(value, Undefined):
        return Cell(threshold_words(result.rule.shown, t))
    if key in CELLS and result.rows.is_sampled:
        counts = shown_counts([result.measured.metrics[cell] for cell in CELLS], result.rows)
        value = float(counts[CELLS.index(key)])
    return metric_cell(key, value, t, result.measured.intervals.get(key))
