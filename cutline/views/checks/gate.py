"""What changed from the baseline to a new model: its main figures, and the rows that it fixed and broke."""

import math

import pandas as pd

from cutline.analysis.checks.gate import changed_rows, difference
from cutline.analysis.checks.requirements import expected
from cutline.analysis.evaluation import AnyResult, Evaluation
from cutline.analysis.metrics import METRICS
from cutline.text import Translator, numbers
from cutline.text.glossary import metric_name
from cutline.views.blocks import Block, Cell, Heading, Paragraph, Table
from cutline.views.cells import model_name, span
from metrics_core.intervals import Estimate

MOST_LISTED = 10
_MOST_COLUMNS = 6
_LONGEST_CELL = 200


def changes_view(evaluation: Evaluation, t: Translator, with_rows: bool = False) -> list[Block]:
    """For each candidate. Empty without a baseline."""
    baseline = evaluation.baseline
    if baseline is None:
        return []
    blocks: list[Block] = []
    for candidate in evaluation.candidates:
        title = t("gate.title", model=model_name(candidate.model, t), baseline=model_name(baseline.model, t))
        blocks += [Heading(title), _figures(candidate, baseline, t), Paragraph(_counts(candidate, baseline, t))]
        if with_rows:
            blocks += _broken_rows(candidate, baseline, t)
    return blocks


def signed(value: float) -> str:
    """A difference, with its sign."""
    size = numbers.amount(abs(value), 3)
    if value == 0:
        return size
    return f"+{size}" if value > 0 else f"−{size}"


def _figures(candidate: AnyResult, baseline: AnyResult, t: Translator) -> Table:
    rows: list[list[Cell | str]] = []
    for key in candidate.key_metrics:
        metric = METRICS[key]
        if key not in candidate.measured.metrics or not metric.has_interval:
            continue
        change = difference(key, candidate, baseline)
        if not math.isfinite(change.value):
            continue
        values = [metric.write(expected(key, result).value) for result in (baseline, candidate)]
        change_cell = Cell(signed(change.value), span(change.interval, signed, t))
        rows.append([metric_name(key, t), *values, change_cell, t(f"gate.{_direction(key, change)}")])
    names = [model_name(result.model, t) for result in (baseline, candidate)]
    return Table([t("column.metric"), *names, t("gate.change"), t("gate.reading")], rows, (0, 4))


def _direction(key: str, change: Estimate) -> str:
    has_risen = change.interval.low > 0
    if not (has_risen or change.interval.high < 0):
        return "unclear"
    if METRICS[key].direction not in ("higher", "lower"):
        return "higher" if has_risen else "lower"
    return "better" if has_risen == (METRICS[key].direction == "higher") else "worse"


def _counts(candidate: AnyResult, baseline: AnyResult, t: Translator) -> str:
    changed = changed_rows(candidate, baseline)
    key = "gate.fixed_and_broken" if candidate.is_classification else "gate.closer_and_further"
    cases = round(candidate.rows.cases)
    counts = t(key, fixed=round(changed.fixed_cases), broken=round(changed.broken_cases), count=cases)
    basis = t("pairs.at_rules_in_use") if candidate.is_classification else t("pairs.unshifted")
    return t.sentences(counts, t("gate.estimated") if candidate.rows.is_sampled else "", basis)


def _broken_rows(candidate: AnyResult, baseline: AnyResult, t: Translator) -> list[Block]:
    broken = changed_rows(candidate, baseline).broken[:MOST_LISTED]
    if not len(broken):
        return []
    frame = candidate.rows.in_file(broken)
    frame = frame[_telling_columns(frame, candidate, baseline)]
    rows: list[list[Cell | str]] = []
    for number, cells in zip(frame.index, frame.itertuples(index=False), strict=True):
        rows.append([str(number), *map(_cell_text, cells)])
    table = Table([t("column.row"), *map(str, frame.columns)], rows, tuple(range(1, frame.shape[1] + 1)))
    return [Paragraph(t("gate.worst_broken", count=len(broken))), table]


def _telling_columns(frame: pd.DataFrame, candidate: AnyResult, baseline: AnyResult) -> list[str]:
    """The truth, the two models' predictions if each has one column, and the other columns with the longest text."""
    data = candidate.rows.data
    spare = [name for name in frame.columns if data.is_spare(name)]
    spare.sort(key=lambda name: -sum(len(_cell_text(cell)) for cell in frame[name]))
    outputs = [name for name in frame.columns if name in data.outputs]
    if len(outputs) > 2:
        outputs = [name for name in (baseline.model.name, candidate.model.name) if name in outputs]
    evaluated = [*data.roles.truth[:2], *outputs]
    return evaluated + spare[: _MOST_COLUMNS - len(evaluated)]


def _cell_text(cell: object) -> str:
    text = "" if pd.isna(cell) is True else " ".join(str(cell).split())
    return text if len(text) <= _LONGEST_CELL else text[: _LONGEST_CELL - 1] + "…"
