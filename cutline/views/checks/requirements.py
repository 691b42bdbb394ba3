"""What was agreed, each with its verdict."""

import math
from collections import Counter
from collections.abc import Callable
from functools import partial

from cutline.analysis.checks.agreed import WORST_FIRST, AgreedLine, agreed_lines, lines_of
from cutline.analysis.checks.requirements import Requirement
from cutline.analysis.evaluation import AnyResult, Evaluation
from cutline.analysis.metrics import METRICS
from cutline.text import Translator, numbers
from cutline.text.glossary import metric_name
from cutline.views.blocks import Block, Cell, Heading, Paragraph, Table
from cutline.views.cells import model_name, no_interval, reason, span
from cutline.views.checks.gate import signed
from cutline.views.checks.parts import measured_on

_MARKS = {"promised": "✓", "pass": "✓", "unproven": "?", "fail": "✗"}
# Shares of cases, which people say in percent.
_IN_PERCENT = frozenset(
    {"recall", "precision", "specificity", "npv", "fpr", "fnr", "flagged_share", "accuracy", "error_rate"}
)


def requirements_view(evaluation: Evaluation, t: Translator) -> list[Block]:
    if not agreed_lines(evaluation):
        return []
    return [Heading(t("require.title")), Paragraph(summary(evaluation, t)), requirements_table(evaluation, t)]


def agreed_block(evaluation: Evaluation, t: Translator) -> list[Block]:
    """For the page to sign: two numbers on a line, and a third for a promise. Empty if nothing was agreed."""
    rows: list[list[Cell | str]] = []
    for line in agreed_lines(evaluation):
        rows.append([wording(line, t), found(line, t).text, Cell(verdict_words(line, t), strong=True)])
    if not rows:
        return []
    blocks: list[Block] = [Table([t("require.rule"), t("require.found"), t("require.verdict")], rows, (0, 2))]
    if evaluation.baseline:
        blocks.append(Paragraph(t("gate.named", name=model_name(evaluation.baseline.model, t)), "caption"))
    return blocks


def summary(evaluation: Evaluation, t: Translator) -> str:
    """For each model that is judged, the worst first: its worst verdict, and how many lines have it."""
    verdicts = []
    for result, lines in _lines_by_model(evaluation):
        counts = Counter[str]("pass" if line.verdict == "promised" else line.verdict for line in lines)
        worst = next(verdict for verdict in WORST_FIRST if counts[verdict])
        words = t(f"require.all_{worst}", model=model_name(result.model, t), count=counts[worst], total=counts.total())
        verdicts.append((WORST_FIRST.index(worst), words))
    verdicts.sort(key=lambda verdict: verdict[0])
    return t.sentences(
        *(words for _, words in verdicts),
        measured_on(evaluation.leading, t),
        t("require.estimated") if evaluation.leading.estimate else "",
    )


def _lines_by_model(evaluation: Evaluation) -> list[tuple[AnyResult, list[AgreedLine]]]:
    judged = evaluation.judged if evaluation.settings.require else [evaluation.leading]
    return [(result, lines_of(result, evaluation)) for result in judged]


def requirements_table(evaluation: Evaluation, t: Translator) -> Table:
    by_model = _lines_by_model(evaluation)
    header = [t("column.model"), t("require.rule"), t("require.value"), t("require.verdict")]
    rows: list[list[Cell | str]] = []
    for result, lines in by_model:
        for line in lines:
            verdict = Cell(verdict_words(line, t), why(line, t), strong=True)
            rows.append([model_name(result.model, t), wording(line, t), found(line, t), verdict])
    if len(by_model) > 1:
        return Table(header, rows, (0, 1, 3))
    return Table(header[1:], [row[1:] for row in rows], (0, 2))


def wording(line: AgreedLine, t: Translator) -> str:
    """What the line asks for."""
    requirement = line.requirement
    name = metric_name(requirement.metric, t) if requirement.metric in METRICS else requirement.metric
    limit = numbers.typeable(requirement.limit)
    if requirement.metric in _IN_PERCENT:
        limit = f"{numbers.typeable(100 * requirement.limit)}%"
    if requirement.margin is not None:
        limit = _relative_limit(requirement.metric, requirement.margin, t)
    if line.cases is not None:
        limit = t("require.in_cases", share=numbers.percent(requirement.limit), count=line.cases)
    if line.is_for_every_label:
        name = t("require.of_every_label", metric=name)
    elif requirement.label is not None:
        name = t("require.of_class", metric=name, name=requirement.label)
    if requirement.is_strict:
        return t("require.above" if requirement.is_least else "require.below", metric=name, limit=limit)
    return t("require.at_least" if requirement.is_least else "require.at_most", metric=name, limit=limit)


def _relative_limit(key: str, margin: float, t: Translator) -> str:
    if margin == 0:
        return t("gate.limit")
    size = numbers.typeable(abs(margin))
    if key in _IN_PERCENT:
        size = t("gate.points", size=numbers.typeable(100 * abs(margin)))
    return t("gate.limit_plus" if margin > 0 else "gate.limit_minus", margin=size)


def verdict_words(line: AgreedLine, t: Translator) -> str:
    words = t(f"require.{line.verdict}", confidence=numbers.percent(line.confidence or 0))
    return f"{_MARKS[line.verdict]} {words}"


def found(line: AgreedLine, t: Translator) -> Cell:
    """The figure with its interval. A promise has a bound of its own, which that interval would seem to deny."""
    requirement = line.requirement
    write: Callable[[float], str] = partial(_beside_limit, requirement)
    value = write(requirement.value)
    if requirement.difference_interval is not None and requirement.baseline is not None:
        is_share = requirement.metric in _IN_PERCENT
        change = span(requirement.difference_interval.scaled(100 if is_share else 1), signed, t)
        if change and is_share:
            change = t("gate.points", size=change)
        both = t("gate.found", value=value, baseline=write(requirement.baseline))
        return Cell(both, t("gate.difference", range=change) if change else "")
    if line.is_for_every_label:
        value = t("require.weakest_label", value=value, name=requirement.label)
    return Cell(value, "" if line.verdict == "promised" else span(requirement.interval, write, t))


def _beside_limit(requirement: Requirement, value: float) -> str:
    """With enough digits to show which side of the limit it is on."""
    limit = requirement.limit
    telling = (digits for digits in range(3, 16) if (float(f"{value:.{digits}g}") - limit) * (value - limit) > 0)
    digits = next(telling, 3)
    if requirement.metric in _IN_PERCENT and math.isfinite(value):
        return f"{numbers.amount(100 * value, digits)}%"
    return numbers.amount(value, digits)


def why(line: AgreedLine, t: Translator) -> str:
    """Why a line is unproven; empty for any other."""
    requirement = line.requirement
    if line.verdict != "unproven":
        return ""
    if requirement.cause == "undefined":
        return t("require.undefined", reason=reason(requirement.value, t) or t("reason.not_estimated"))
    if requirement.cause == "no_interval":
        return no_interval(requirement.difference_interval or requirement.interval, t)
    if requirement.cause is None or (line.confidence and requirement.cause != "training_rows"):
        return t("require.no_promise", confidence=numbers.percent(line.confidence or 0))
    if requirement.cause != "few_rows":
        return t(f"require.{requirement.cause}")
    more = t("require.more_rows", count=requirement.more_rows)
    if requirement.rests_on is None:
        return more
    kind, count = requirement.rests_on
    return t(f"require.few_{kind}", count=count, more=more)


def promises_not_passed(evaluation: Evaluation, t: Translator) -> list[str]:
    """Why `--strict` fails on each line that is promised, but whose two-sided interval reaches over the limit."""
    lines = [line for line in agreed_lines(evaluation) if line.texts and line.verdict == "promised"]
    return [t("require.strict", rule=wording(line, t)) for line in lines if line.requirement.verdict != "pass"]
