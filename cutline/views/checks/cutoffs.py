"""A table for each model at the user's own cut-offs."""

from cutline.analysis.checks.cutoffs import ESTIMATES, cutoffs_of
from cutline.analysis.evaluation import Evaluation
from cutline.analysis.settings import CELLS
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.text import Translator, numbers
from cutline.views.blocks import Block, Cell, Paragraph, Table
from cutline.views.cells import metric_cell, metric_label, model_name
from cutline.views.checks.parts import measured_on
from cutline.views.sampling import shown_counts


def cutoffs_view(evaluation: Evaluation, t: Translator) -> list[Block]:
    """Empty until there are cut-offs."""
    if evaluation.comparison is None or not evaluation.settings.at:
        return []
    tables = [_table(result, t) for result in evaluation.comparison.results]
    return [*tables, Paragraph(_basis(evaluation.leading, t), "caption")]


def _table(result: BinaryResult, t: Translator) -> Table:
    """The metrics down and the cut-offs across."""
    cutoffs = cutoffs_of(result)
    if result.ranking.has_scores:
        headings = [cutoff_words(result, numbers.exact(cutoff.threshold)) for cutoff in cutoffs]
    else:
        cutoffs = cutoffs[:1]
        headings = [t("cutoffs.own_decisions")]
    counts = [shown_counts([cutoff.metrics[cell] for cell in CELLS], result.rows) for cutoff in cutoffs]
    rows: list[list[Cell]] = []
    for index, cell in enumerate(CELLS):
        rows.append([metric_label(cell, t), *(metric_cell(cell, float(matrix[index]), t) for matrix in counts)])
    for key in ESTIMATES:
        cells = [metric_cell(key, cutoff.metrics[key], t, cutoff.intervals.get(key)) for cutoff in cutoffs]
        rows.append([metric_label(key, t), *cells])
    return Table([model_name(result.model, t), *headings], rows)


def cutoff_words(result: BinaryResult, shown: str) -> str:
    """The cut-off with the side of it that is flagged."""
    return f"≥ {shown}" if result.model.sign > 0 else f"≤ {shown}"


def _basis(result: BinaryResult, t: Translator) -> str:
    sentences = [t("cutoffs.caption"), measured_on(result, t)]
    if result.measured.prevalence:
        sentences.append(t("cutoffs.at_prevalence", prevalence=numbers.percent(result.measured.prevalence)))
    if result.objective.review is not None:
        sentences.append(t("cutoffs.no_review"))
    return t.sentences(*sentences)
