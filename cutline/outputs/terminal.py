"""Results as text for a terminal."""

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from cutline.analysis.evaluation import Evaluation
from cutline.text import Translator, printable
from cutline.text.messages import Note
from cutline.views.blocks import Cell, Field, Table, as_cell
from cutline.views.cells import cell_line, model_name
from cutline.views.checks import periods, requirements, segments
from cutline.views.checks.compare import tests_table
from cutline.views.checks.pairs import pairs_table
from cutline.views.checks.parts import sides_table, spread_table
from cutline.views.summary import metrics_basis, metrics_table, reading_facts
from cutline.views.tasks import presenter_for


def evaluation_text(evaluation: Evaluation, t: Translator) -> str:
    """How the file was read, the answer, every table and every note."""
    t = t.for_costs(evaluation.settings.has_costs)
    groups = evaluation.leading.segments
    timeline = evaluation.timeline
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = 1000  # a file or a pipe has no edge to wrap at
    with console.capture() as captured:
        for label, value in reading_facts(evaluation.data, t):
            _say(console, t("format.labelled", label=label, value=value))
        _print_answer(console, evaluation, t)
        for title, table in _tables(evaluation, t):
            console.print(_as_rich(title, table, t))
        if groups:
            _say(console, segments.verdict(groups, t))
        if timeline:
            _say(console, periods.drift(timeline, t))
        _print_verdicts(console, evaluation, evaluation.notes, t)
    return captured.get()


def short_text(evaluation: Evaluation, t: Translator) -> str:
    """The answer, the few metrics that say most, and the warnings."""
    t = t.for_costs(evaluation.settings.has_costs)
    keys = [key for key in ("threshold", *evaluation.task.key_metrics) if key in evaluation.leading.measured.metrics]
    console = Console(width=100, color_system=None, force_jupyter=False)
    with console.capture() as captured:
        _print_answer(console, evaluation, t)
        console.print(_as_rich(metrics_basis(evaluation, t), metrics_table(evaluation, t, keys), t))
        _print_verdicts(console, evaluation, [note for note in evaluation.notes if note.is_warning], t)
    return "\n".join(line.rstrip() for line in captured.get().splitlines()).strip("\n")


def _print_answer(console: Console, evaluation: Evaluation, t: Translator) -> None:
    presenter = presenter_for(evaluation, t)
    answer = presenter.brief_answer()
    if evaluation.settings.has_costs:
        answer += presenter.against_other_models()
    if answer:
        console.print()
    for paragraph in answer:
        _say(console, paragraph.text, "bold" if paragraph.style == "lead" else "")


def _print_verdicts(console: Console, evaluation: Evaluation, notes: list[Note], t: Translator) -> None:
    for note in notes:
        _say(console, f"• {note.text(t)}", "yellow" if note.is_warning else "")
    if evaluation.requirements:
        console.print(_as_rich(t("require.title"), requirements.requirements_table(evaluation, t), t))
        _say(console, requirements.summary(evaluation, t))


def _say(console: Console, text: str, style: str = "") -> None:
    if text:
        console.print(Text(printable(text), style=style))


def _tables(evaluation: Evaluation, t: Translator) -> list[tuple[str, Table]]:
    """Each with its title."""
    leading = evaluation.leading
    tables = [(metrics_basis(evaluation, t), metrics_table(evaluation, t))]
    if len(leading.parts.sides) > 1:
        tables.append((t("parts.side_by_side"), sides_table(leading, t)))
    if leading.folds:
        tables.append((t("parts.folds", count=len(leading.folds)), spread_table(leading, t)))
    if evaluation.comparison and evaluation.comparison.tests:
        tables.append((t("compare.tests"), tests_table(evaluation.comparison, t)))
    if evaluation.pairs:
        tables.append((t("pairs.title"), pairs_table(evaluation, t)))

    presenter = presenter_for(evaluation, t)
    for result in evaluation.models:
        name = model_name(result.model, t)
        tables += [(name, table) for table in presenter.tables(result)]
        if result.segments:
            tables.append((name, segments.segment_table(result.segments, evaluation.settings, t)))
        timeline = evaluation.timeline_of(result)
        if timeline:
            tables.append((name, periods.periods_table(timeline, result, t)))
    return tables


def _as_rich(title: str, table: Table, t: Translator) -> RichTable:
    def text(value: Cell | Field | str) -> Text:
        cell = as_cell(value)
        return Text(printable(cell_line(cell, t)), style="bold" if cell.strong else "")

    rich = RichTable(box=box.SIMPLE_HEAD, title=Text(printable(title)) if title else None, title_justify="left")
    for index, heading in enumerate(table.header):
        rich.add_column(text(heading), justify="left" if index in table.text_columns else "right", overflow="fold")
    for row in table.rows:
        rich.add_row(*map(text, row))
    return rich
