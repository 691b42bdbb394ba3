"""A role for every column, with the reason."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from cutline.intake import limits, vocabulary
from cutline.intake.column import Column
from cutline.intake.predictions import Roles
from cutline.intake.propose.files import file_truths, outputs_of_files, with_one_truth
from cutline.intake.propose.outputs import Outputs, propose_outputs
from cutline.intake.propose.rivals import outputs_for_borrowed_truth
from cutline.intake.propose.task import propose_task
from cutline.intake.propose.truth import propose_truth, require_a_truth, without_marker
from cutline.intake.table import Table
from cutline.text.messages import CutlineError, Note, QuestionError, note


@dataclass(eq=False)
class Proposal:
    """Filled in step by step, so that a question leaves what was clear before it."""

    table: Table
    roles: Roles
    reasons: dict[str, str] = field(default_factory=dict)
    """For each column, a key under `why` in the catalogue."""
    notes: list[Note] = field(default_factory=list)
    truths: list[Column] = field(default_factory=list)
    """The truth columns, without their markers for "no label"."""
    other_truths: list[str] = field(default_factory=list)
    """What the other files call the truth."""
    whole_models: list[str] = field(default_factory=list)
    """Of models that were set side by side, the columns that are one model each, and never part of another."""

    def columns(self, names: Sequence[str]) -> list[Column]:
        return [self.table.columns[name] for name in names]

    @property
    def free(self) -> list[Column]:
        """The columns that have no role yet."""
        roles = self.roles
        taken = {*roles.truth, *roles.score, *roles.predicted, *roles.ignore, roles.weight, roles.model_column}
        taken |= {self.table.file_column, *self.other_truths}
        return [column for name, column in self.table.columns.items() if name not in taken]

    def complete(self) -> None:
        """Guess whatever the roles leave open. Raises QuestionError where two readings are plausible."""
        if len(self.table.columns) < 2:
            raise CutlineError("one_column", column=next(iter(self.table.columns)))
        self._spell_as_in_table()
        self._guess_weight()
        try:
            if self.table.file_column and not self.table.truth_columns:
                self._unite_truths()
            self._guess_truth()
            self._guess_outputs()
        except CutlineError as error:
            lists = [column.name for column in self.table.columns.values() if column.named == "lists"]
            if lists and error.code != "too_many_labels":
                raise CutlineError("list_cells", column=lists[0]) from None
            raise
        self._point_out_weight()

    def _spell_as_in_table(self) -> None:
        def spelled(names: Sequence[str]) -> tuple[str, ...]:
            return tuple(dict.fromkeys(self.table.column(name).name for name in names))

        roles = self.roles
        truth = spelled(roles.truth)
        lower_is_positive = spelled(roles.lower_is_positive)
        ignore = spelled(roles.ignore)
        score = spelled((*roles.score, *lower_is_positive)) if roles.score or roles.predicted else ()
        predicted = tuple(name for name in spelled(roles.predicted) if name not in score)
        weight = self._spelled_if_set(roles.weight)
        self.roles = replace(
            roles,
            truth=truth,
            score=score,
            predicted=predicted,
            lower_is_positive=lower_is_positive,
            ignore=ignore,
            weight=weight,
            model_column=self._spelled_if_set(roles.model_column),
        )
        given = (*truth, *score, *predicted, *lower_is_positive, *ignore, weight)
        self.reasons = {name: "given" for name in given if name}

    def _spelled_if_set(self, name: str | None) -> str | None:
        """None (to be guessed) and "" (no such column) stay as they are."""
        return self.table.column(name).name if name else name

    def _guess_weight(self) -> None:
        """A table of counts is weighted by them."""
        if self.roles.weight is not None or len(self.table.columns) != 3:
            return
        column = next((column for column in self.free if column.named == "weight"), None)
        if column and column.words <= vocabulary.COUNT and not column.is_continuous:
            self.roles = replace(self.roles, weight=column.name)
            self.notes.append(note("weight_guessed", column=column.name))

    def _point_out_weight(self) -> None:
        """Other likely weights only get a note. Among features, a `Weight` that is always above 1 is one of them."""
        if self.roles.weight is not None:
            return
        has_features = any(column.named == "unknown" for column in self.free)
        for column in self.free:
            if column.named != "weight":
                continue
            is_a_mass = has_features and column.words <= vocabulary.MASS and not (column.numbers <= 1).any()
            if not is_a_mass:
                self.notes.append(note("weight_unused", column=column.name))
                return

    def _unite_truths(self) -> None:
        truths = file_truths(self.table, self.roles, self.free)
        if not truths:
            return
        first = truths[0]
        self.table, self.other_truths, notes = with_one_truth(self.table, truths)
        self.roles = replace(self.roles, truth=(first.name,))
        self.reasons |= dict.fromkeys(self.other_truths, "same_truth") | {first.name: first.reason}
        self.notes += first.notes + notes

    def _guess_truth(self) -> None:
        roles = self.roles
        given = self.columns([*roles.score, *roles.predicted])
        if not roles.truth:
            truths, reason, notes = propose_truth(self.free, given, self.table.truth_columns)
            if not given and not self.table.truth_columns:
                require_a_truth(truths[0], self.free)
            roles = replace(roles, truth=tuple(column.name for column in truths))
            self.roles = roles
            self.reasons |= dict.fromkeys(roles.truth, reason)
            self.notes += notes
        both = set(roles.truth) & {*roles.score, *roles.predicted}
        if both:
            raise CutlineError("truth_is_prediction", column=both.pop())
        if len(roles.truth) > limits.CLASSES:
            raise CutlineError("too_many_labels", count=len(roles.truth), limit=limits.CLASSES)
        if len(roles.truth) > 1 and roles.task not in (None, "multilabel"):
            raise QuestionError("which_truth", "truth", roles.truth)
        others = given or self.free
        self.truths = [without_marker(truth, others, roles, self.notes) for truth in self.columns(roles.truth)]
        if self.truths[0].is_missing().all() and not self.truths[0].is_discrete:
            raise CutlineError("empty_column", column=roles.truth[0])

    def _guess_outputs(self) -> None:
        roles = self.roles
        given = Outputs(self.columns(roles.score), self.columns(roles.predicted))
        if self.table.file_column:
            outputs = outputs_of_files(self.table, self.truths, given, self.free, roles)
        elif self.truths[0].name in self.table.truth_columns:
            outputs = outputs_for_borrowed_truth(self.table.name, self.table, self.truths, given, self.free, roles)
        else:
            outputs = propose_outputs(self.truths, given, self.free, roles, self.table.has_header)
        self.roles = replace(
            roles,
            task=roles.task or propose_task(self.truths, outputs, roles.positive, self.notes),
            score=tuple(column.name for column in outputs.scores),
            predicted=tuple(column.name for column in outputs.predicted),
        )
        self.reasons = outputs.reasons | self.reasons
        self.notes = self.notes + outputs.notes
