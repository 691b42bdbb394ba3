"""Several files with a model each. Each is read on its own evidence, since their columns can have other names."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from cutline.intake.column import OUTPUTS, Column
from cutline.intake.fit import fit
from cutline.intake.labels import label_key
from cutline.intake.predictions import Roles
from cutline.intake.propose.cases import ModelNames, require_cases
from cutline.intake.propose.class_columns import named_classes, names_a_class
from cutline.intake.propose.outputs import Outputs, propose_outputs
from cutline.intake.propose.rivals import outputs_for_borrowed_truth
from cutline.intake.propose.truth import propose_truth
from cutline.intake.table import Table
from cutline.text.messages import CutlineError, Note, distinct, note
from metrics_core.inputs import Bools


@dataclass(frozen=True, eq=False)
class Part:
    """One file's rows in the table of all files."""

    name: str
    rows: Bools

    def cut(self, column: Column) -> Column:
        return replace(column, cells=column.cells[self.rows])

    def has(self, column: Column) -> bool:
        return bool(column.cells.notna().to_numpy()[self.rows].any())

    def own(self, columns: Sequence[Column]) -> list[Column]:
        """Those of the columns that this file has, cut to its rows."""
        return [self.cut(column) for column in columns if self.has(column)]


@dataclass(frozen=True)
class FileTruth:
    part: Part
    name: str
    reason: str
    notes: list[Note]
    """Any note says that it is a mere guess."""


def file_names_of(table: Table) -> ModelNames:
    assert table.file_column is not None
    return ModelNames(table.file_column, table.frame[table.file_column])


def parts_of(table: Table) -> list[Part]:
    names = file_names_of(table).cells
    return [Part(name, (names == name).to_numpy(bool)) for name in names.unique()]


def file_truths(table: Table, roles: Roles, free: Sequence[Column]) -> list[FileTruth]:
    """The truth of each file that has one, the given ones first. None at all if a file has several, as for labels."""
    given_truths = [table.columns[name] for name in roles.truth]
    given_outputs = [table.columns[name] for name in (*roles.score, *roles.predicted)]
    truths = []
    for part in parts_of(table):
        columns = part.own(given_truths)
        reason = "given"
        notes: list[Note] = []
        if not columns:
            columns, reason, notes = _guessed_truth(part.own(free), part.own(given_outputs))
        if len(columns) > 1:
            return []
        truths += [FileTruth(part, column.name, reason, notes) for column in columns]
    sure = [truth for truth in truths if not truth.notes]
    return sorted(sure or truths, key=lambda truth: truth.reason != "given")


def _guessed_truth(free: Sequence[Column], given: Sequence[Column]) -> tuple[list[Column], str, list[Note]]:
    """No column, if the file may well lack a truth: a submission's only values are its predictions."""
    try:
        truths, reason, notes = propose_truth(free, given, ())
    except CutlineError:
        return [], "", []
    others = [column for column in free if column not in truths]
    if given or any(column.named in OUTPUTS or fit(column, truths[0]).skill > 0 for column in others):
        return truths, reason, notes
    return [], "", []


def with_one_truth(table: Table, truths: Sequence[FileTruth]) -> tuple[Table, list[str], list[Note]]:
    """The table with every file's truth under the first's name; the other names; and a note for each."""
    first = table.columns[truths[0].name]
    renamed = [truth for truth in truths if not truth.part.has(first)]
    if not renamed:
        return table, [], []
    cells = first.cells.astype(object)
    for truth in renamed:
        cells = cells.mask(truth.part.rows, table.frame[truth.name].to_numpy(object))
    notes = [note("truth_renamed", file=truth.part.name, column=truth.name, truth=first.name) for truth in renamed]
    frame = table.frame.assign(**{first.name: cells.infer_objects()})
    return replace(table, frame=frame), [truth.name for truth in renamed], notes


def outputs_of_files(
    table: Table, truths: Sequence[Column], given: Outputs, free: Sequence[Column], roles: Roles
) -> Outputs:
    """Every file's outputs together. Those of a file that has none of the `given` ones are guessed."""
    parts = parts_of(table)
    lacking_truth = [part for part in parts if not part.has(truths[0])]
    if lacking_truth:
        cases = require_cases(table, file_names_of(table), free, truths[0]).numbers
        truths = [replace(truth, cells=truth.cells.groupby(cases).transform("first")) for truth in truths]
    of_files = []
    for part in parts:
        own_given = Outputs(part.own(given.scores), part.own(given.predicted))
        own_truths = [part.cut(truth) for truth in truths]
        own_free = part.own(free)
        try:
            if part in lacking_truth or truths[0].name in table.truth_columns:
                outputs = outputs_for_borrowed_truth(part.name, table, own_truths, own_given, own_free, roles)
            else:
                outputs = propose_outputs(own_truths, own_given, own_free, roles, table.has_header)
        except CutlineError as error:
            if error.code == "no_prediction":
                raise CutlineError("file_without_model", file=part.name) from None
            raise
        of_files.append(outputs)

    # A `pred` of scores in one file and of labels in another is sorted out once the files stand side by side.
    predicted = _names_by_place([outputs.predicted for outputs in of_files])
    scores = _names_by_place([outputs.scores for outputs in of_files])
    reasons: dict[str, str] = {}
    for outputs in reversed(of_files):
        reasons |= outputs.reasons
    return Outputs(
        [table.columns[name] for name in scores if name not in predicted],
        [table.columns[name] for name in predicted],
        reasons,
        distinct([remark for outputs in of_files for remark in outputs.notes]),
    )


def require_scores_for(positive: str, table: Table, roles: Roles, truth: Column) -> None:
    """Raises an error if a file's only score is named for the negative class. Its model would seem the worst."""
    scores = [table.columns[name] for name in roles.score if name not in roles.lower_is_positive]
    for part in parts_of(table):
        own_scores = [column for column in scores if part.has(column)]
        if len(own_scores) != 1:
            continue
        for group in named_classes(own_scores, truth.labels.keys):
            [key] = group.by_class
            if key != label_key(positive) and names_a_class(group, key):
                raise CutlineError("score_of_other_class", file=part.name, column=own_scores[0].name, label=positive)


def _names_by_place(of_files: Sequence[Sequence[Column]]) -> list[str]:
    """Every file's first column, then every second one, so that each file's stay in the order of the labels."""
    return list(dict.fromkeys(column.name for columns in zip_longest(*of_files) for column in columns if column))
