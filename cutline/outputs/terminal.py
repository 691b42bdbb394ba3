"""Results as text for a terminal."""

import re

from rich.console import Console
from rich.text import Text

from cutline.analysis.checks.agreed import agreed_lines
from cutline.analysis.checks.net_benefit import is_asked_for
from cutline.analysis.evaluation import Evaluation
from cutline.analysis.metrics import METRICS
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.outputs.corrections import Hint, argument_hint, option_hint, sampling_paragraphs
from cutline.outputs.terminal_table import print_table
from cutline.text import Translator, printable
from cutline.text.messages import Note
from cutline.views.blocks import Block, Heading, Paragraph, Table
from cutline.views.cells import model_name
from cutline.views.checks import periods, requirements, segments
from cutline.views.checks.compare import tests_table
from cutline.views.checks.cutoffs import cutoffs_view
from cutline.views.checks.gate import changes_view
from cutline.views.checks.net_benefit import net_benefit_view
from cutline.views.checks.pairs import pairs_table
from cutline.views.checks.parts import rows_sentence, sides_table, spread_table
from cutline.views.rules.advice import action_sentence, advice_sentence
from cutline.views.rules.decide import advised_headline, expectation, recommendation
from cutline.views.sampling import other_notes
from cutline.views.summary import metric_keys, metrics_basis, metrics_table, reading_facts
from cutline.views.tasks import presenter_for


def evaluation_text(evaluation: Evaluation, t: Translator) -> str:
    """The answer, the main metrics and the verdicts; then how the file was read, and every other table."""
    t = t.under(evaluation.settings)
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = 1000  # a file or a pipe has no edge to wrap at
    with console.capture() as captured:
        _print_sampling(console, evaluation, option_hint, t)
        _print_paragraphs(console, _answer(evaluation, t))
        console.print()
        print_table(console, t("terminal.main"), metrics_table(evaluation, t, _main_keys(evaluation)), t)
        _say(console, metrics_basis(evaluation, t))
        _print_requirements(console, evaluation, t)
        if evaluation.leading.segments:
            _say(console, segments.verdict(evaluation.leading.segments, t))
        if evaluation.timeline:
            _say(console, periods.headline(evaluation.timeline, t))
            _say(console, periods.coverage(evaluation.timeline, t))
        _print_cutoffs(console, evaluation, t)
        notes = other_notes(evaluation.notes)
        if notes:
            _print_heading(console, t("terminal.notes"))
            _print_notes(console, notes, t)
        _print_heading(console, t("terminal.reading"))
        for label, value in reading_facts(evaluation.data, t):
            _say(console, t("format.labelled", label=label, value=value))
        console.print()
        for title, table in _other_metrics(evaluation, t) + _tables(evaluation, t):
            print_table(console, title, table, t)
    return _tidy(captured.get()) + "\n"


def short_text(evaluation: Evaluation, t: Translator) -> str:
    """The answer, the few metrics that say most, and the warnings."""
    t = t.under(evaluation.settings)
    console = Console(width=100, color_system=None, force_jupyter=False)
    with console.capture() as captured:
        _print_sampling(console, evaluation, argument_hint, t)
        _print_paragraphs(console, _answer(evaluation, t))
        print_table(console, metrics_basis(evaluation, t), metrics_table(evaluation, t, _main_keys(evaluation)), t)
        _print_notes(console, [note for note in other_notes(evaluation.notes) if note.is_warning], t)
        _print_requirements(console, evaluation, t)
    return _tidy(captured.get())


def _tidy(text: str) -> str:
    """Without the padding that tables leave at the ends of lines and between each other."""
    lines = "\n".join(line.rstrip() for line in text.splitlines())
    return re.sub(r"\n{3,}", "\n\n", lines).strip("\n")


def _answer(evaluation: Evaluation, t: Translator) -> list[Paragraph]:
    result = evaluation.leading
    presenter = presenter_for(evaluation, t)
    is_advised = result.is_advised and "recommend" in result.usable(evaluation.settings)
    if isinstance(result, BinaryResult):
        answer = advised_headline(result, t) + expectation(result, t) if is_advised else recommendation(result, t)
    elif is_advised:
        lead = Paragraph(t.sentences(action_sentence(result, t), rows_sentence(result, t)), "lead")
        answer = [lead, Paragraph(advice_sentence(result, t)), *presenter.brief_answer()]
    else:
        answer = [block for block in presenter.answer() if isinstance(block, Paragraph) and block.style == "lead"]
        answer += [paragraph for paragraph in presenter.brief_answer() if paragraph not in answer]
    if evaluation.settings.has_costs:
        answer += presenter.against_other_models()
    return answer


def _main_keys(evaluation: Evaluation) -> list[str]:
    shown = metric_keys(evaluation)
    return [key for key in ("threshold", *evaluation.task.key_metrics) if key in shown]


def _other_metrics(evaluation: Evaluation, t: Translator) -> list[tuple[str, Table]]:
    """Every metric but the main ones, under the glossary's headings."""
    main = _main_keys(evaluation)
    by_group: dict[str, list[str]] = {}
    for key in metric_keys(evaluation):
        if key not in main:
            by_group.setdefault(METRICS[key].group, []).append(key)
    return [(t(f"glossary.group_{group}"), metrics_table(evaluation, t, keys)) for group, keys in by_group.items()]


def _print_sampling(console: Console, evaluation: Evaluation, hint: Hint, t: Translator) -> None:
    for notice in sampling_paragraphs(evaluation, hint, t):
        _say(console, notice.text, "yellow" if notice.style == "warning" else "")
        console.print()


def _print_paragraphs(console: Console, paragraphs: list[Paragraph]) -> None:
    for paragraph in paragraphs:
        _say(console, paragraph.text, "bold" if paragraph.style == "lead" else "")


def _print_heading(console: Console, heading: str) -> None:
    console.print()
    _say(console, heading, "table.title")


def _print_notes(console: Console, notes: list[Note], t: Translator) -> None:
    for note in notes:
        _say(console, f"• {note.text(t)}", "yellow" if note.is_warning else "")


def _print_requirements(console: Console, evaluation: Evaluation, t: Translator) -> None:
    if agreed_lines(evaluation):
        console.print()
        print_table(console, t("require.title"), requirements.requirements_table(evaluation, t), t)
        _say(console, requirements.summary(evaluation, t))
    _print_blocks(console, changes_view(evaluation, t), t)


def _print_cutoffs(console: Console, evaluation: Evaluation, t: Translator) -> None:
    if evaluation.comparison is None:
        return
    if evaluation.settings.at:
        _print_heading(console, t("cutoffs.section"))
        _print_blocks(console, cutoffs_view(evaluation, t), t)
    if is_asked_for(evaluation.settings):
        _print_heading(console, t("benefit.title"))
        _print_blocks(console, net_benefit_view(evaluation.leading, evaluation.comparison.results, t), t)


def _print_blocks(console: Console, blocks: list[Block], t: Translator) -> None:
    for block in blocks:
        if isinstance(block, Table):
            print_table(console, "", block, t)
        elif isinstance(block, Heading):
            _print_heading(console, block.text)
        elif isinstance(block, Paragraph):
            _say(console, block.text)


def _say(console: Console, text: str, style: str = "") -> None:
    if text:
        console.print(Text(printable(text), style=style))


def _tables(evaluation: Evaluation, t: Translator) -> list[tuple[str, Table]]:
    """Each with its title."""
    leading = evaluation.leading
    tables = []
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
            tables.append((name, segments.segment_table(result.segments, result, t)))
        timeline = evaluation.timeline_of(result)
        if timeline:
            tables.append((name, periods.periods_table(timeline, result, t)))
    return tables
