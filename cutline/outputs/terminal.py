"""Results as text for a terminal."""

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from cutline.analysis.evaluation import Evaluation
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.analysis.tasks.multiclass.result import MulticlassResult
from cutline.analysis.tasks.multilabel.result import MultilabelResult
from cutline.analysis.tasks.regression.result import RegressionResult
from cutline.text import Translator, printable
from cutline.text.messages import Note
from cutline.views.blocks import Cell, Field, Table, as_cell
from cutline.views.checks.compare import tests_table
from cutline.views.checks.pairs import contest_sentence, pairs_table
from cutline.views.checks.periods import drift, periods_table
from cutline.views.checks.requirements import requirements_table, summary
from cutline.views.checks.segments import segment_table, verdict
from cutline.views.parts import sides_table, spread_table
from cutline.views.rules.decide import recommendation
from cutline.views.summary import metrics_table, reading_facts
from cutline.views.tasks.classes import ClassesResult, class_table, multilabel_lead
from cutline.views.tasks.task_costs import cost_sentences


def evaluation_text(evaluation: Evaluation, t: Translator) -> str:
    t, focus, timeline = t.for_costs(evaluation.settings.has_costs), evaluation.leading, evaluation.timeline
    console = _console()
    with console.capture() as captured:
        _say(console, [t("format.labelled", label=key, value=own) for key, own in reading_facts(evaluation.data, t)])
        _print_answer(console, evaluation, t)
        for title, table in _tables(evaluation, t):
            console.print(_as_rich(title, table, t))
        _say(console, [verdict(focus.segments, t) if focus.segments else "", drift(timeline, t) if timeline else ""])
        _print_verdicts(console, evaluation, evaluation.notes, t)
    return captured.get()


def short_text(evaluation: Evaluation, t: Translator) -> str:
    """The answer, the few metrics that say most, and the warnings."""
    t, console = t.for_costs(evaluation.settings.has_costs), Console(width=100, color_system=None, force_jupyter=False)
    keys = [key for key in ("threshold", *evaluation.task.key_metrics) if key in evaluation.leading.measured.metrics]
    with console.capture() as captured:
        _print_answer(console, evaluation, t)
        console.print(_as_rich("", metrics_table(evaluation, t, keys), t))
        _print_verdicts(console, evaluation, [each for each in evaluation.notes if each.is_warning], t)
    return "\n".join(line.rstrip() for line in captured.get().splitlines()).strip("\n")


def _console() -> Console:
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = 1000  # a file or a pipe has no edge to wrap at
    return console


def _print_answer(console: Console, evaluation: Evaluation, t: Translator) -> None:
    focus, settings = evaluation.leading, evaluation.settings
    if isinstance(focus, BinaryResult) and (settings.choose or settings.volume or settings.cost_review is not None):
        console.print()
        for paragraph in recommendation(focus, t):
            console.print(Text(printable(paragraph.text), style="bold" if paragraph.style == "lead" else ""))
    elif isinstance(focus, MultilabelResult) and focus.fitted:
        console.print(Text(printable(multilabel_lead(focus, t)[0]), style="bold"))
    elif isinstance(focus, MulticlassResult | RegressionResult):
        _say(console, [each.text for each in cost_sentences(focus, t)])
    if settings.has_costs and (contest := evaluation.contest(focus)):
        _say(console, [contest_sentence(contest, t)])


def _print_verdicts(console: Console, evaluation: Evaluation, notes: list[Note], t: Translator) -> None:
    for note in notes:
        console.print(Text(f"• {printable(note.text(t))}", style="yellow" if note.is_warning else ""))
    if evaluation.requirements:
        console.print(_as_rich(t("require.title"), requirements_table(evaluation, t), t))
        _say(console, [summary(evaluation, t)])


def _say(console: Console, texts: list[str]) -> None:
    for text in filter(None, texts):
        console.print(Text(printable(text)))


def _tables(evaluation: Evaluation, t: Translator) -> list[tuple[str, Table]]:
    tables = [("", metrics_table(evaluation, t))]
    focus = evaluation.leading
    tables += [(t("parts.side_by_side"), sides_table(focus, t))] if len(focus.parts.sides) > 1 else []
    tables += [(t("parts.folds", count=len(focus.folds)), spread_table(focus, t))] if focus.folds else []
    if tests := evaluation.comparison and evaluation.comparison.tests:
        tables.append((t("compare.tests"), tests_table(tests, t)))
    tables += [(t("pairs.title"), pairs_table(evaluation.pairs, t))] if evaluation.pairs else []
    for result in evaluation.models:
        if isinstance(result, ClassesResult):
            tables.append((result.model.name, class_table(result, t)))
        if result.segments:
            tables.append((result.model.name, segment_table(result.segments, evaluation.settings, t)))
        if timeline := evaluation.timeline_of(result):
            tables.append((result.model.name, periods_table(timeline, result, t)))
    return tables


def _as_rich(title: str, table: Table, t: Translator) -> RichTable:
    def text(value: Cell | Field | str) -> Text:
        cell = as_cell(value)
        written = t("format.with_range", value=cell.text, range=cell.detail) if cell.detail else cell.text
        return Text(printable(written), style="bold" if cell.strong else "")

    rich = RichTable(box=box.SIMPLE_HEAD, title=Text(printable(title)) if title else None, title_justify="left")
    for index, heading in enumerate(table.header):
        rich.add_column(text(heading), justify="left" if index in table.text_columns else "right", overflow="fold")
    for row in table.rows:
        rich.add_row(*map(text, row))
    return rich
