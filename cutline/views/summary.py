"""How a file was read, and every metric of every model in one table."""

from cutline.analysis.evaluation import AnyResult, Evaluation
from cutline.analysis.rules.kinds import as_words
from cutline.intake.predictions import Predictions
from cutline.text import Translator
from cutline.text.glossary import METRICS
from cutline.views.blocks import Cell, Table
from cutline.views.cells import best_marked, label_in_use, metric_cell
from metrics_core import Undefined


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
    unasked = {"f_beta": settings.beta == 1}
    metrics = evaluation.leading.measured.metrics
    unasked |= {
        key: getattr(each, "reason", "") in ("not_requested", "costs_vary")
        for key, each in metrics.items()
        if key not in unasked
    }
    return [key for key in metrics if key in METRICS and not unasked[key]]


def metrics_table(evaluation: Evaluation, t: Translator, keys: list[str] | None = None) -> Table:
    models, rows = evaluation.models, []
    for key in keys or metric_keys(evaluation):
        cells = best_marked(
            key, [each.measured.metrics[key] for each in models], [_cell(key, each, t) for each in models]
        )
        rows.append([label_in_use(key, evaluation.settings, t), *cells])
    return Table([t("column.metric"), *(each.model.name for each in models)], rows)


def _cell(key: str, result: AnyResult, t: Translator) -> Cell:
    value = result.measured.metrics[key]
    if key == "threshold" and not isinstance(value, Undefined):
        return Cell(t.write(as_words(result.rule.shown)))
    return metric_cell(key, value, t, result.measured.intervals.get(key))
