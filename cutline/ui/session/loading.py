"""Take in files, and choices about them. Whatever goes wrong, the previous data stays loaded."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutline.analysis.options import Options
from cutline.intake.predictions import Predictions
from cutline.intake.read import File, Reading
from cutline.text import Phrase
from cutline.text.messages import Note, QuestionError, note
from cutline.ui.session.dataset import Dataset, Intake, Pending, attempt
from cutline.ui.session.store import STORE
from cutline.ui.session.workspace import Workspace


def load_predictions(workspace: Workspace, files: Sequence[File]) -> Workspace:
    """With the settings file that waits for them, or else the settings of the visitor's last file if that was alike."""
    saved = workspace.waiting_options
    intake = Intake(tuple(files), options=saved or Options())
    outcome = attempt(intake)
    if isinstance(outcome, Pending) and outcome.proposal is None and not _can_be_answered(outcome):
        raise outcome.error
    earlier = next((each for each in STORE.recent(workspace.owner) if not each.dataset.is_shared), None)
    followed = _following(earlier, outcome) if earlier and not saved else None
    opened = settle(workspace, followed or outcome)
    workspace.waiting_options = None
    if earlier and followed:
        opened.remarks = (note("settings_kept", file=earlier.dataset.intake.name), *opened.remarks)
    opened.goal_is_saved = opened.goal_is_saved or bool(saved)
    return opened


def _can_be_answered(pending: Pending) -> bool:
    return isinstance(pending.error, QuestionError) or pending.error.code == "bad_encoding"


def _following(earlier: Workspace, fresh: Dataset | Pending) -> Dataset | Pending | None:
    """The new files under the earlier settings, if they have the same truth. Other rows keep the chosen thresholds."""
    before, table = earlier.dataset.rows.data, fresh.proposal and fresh.proposal.table
    truth_file = earlier.dataset.intake.truth if isinstance(fresh, Pending) else None
    if not table or not {*(before.table.join_on[:1] if truth_file else before.roles.truth)} <= table.columns.keys():
        return None
    reading = (
        replace(earlier.options.reading, sheet=None) if truth_file else Reading(decimal=earlier.options.reading.decimal)
    )
    outcome = attempt(Intake(fresh.intake.files, truth_file, replace(earlier.options, reading=reading)))
    if isinstance(outcome, Pending):
        options = replace(outcome.intake.options, settings=earlier.evaluation.keeping_thresholds())
        return replace(outcome, intake=replace(outcome.intake, options=options)) if isinstance(fresh, Pending) else None
    if not _ask_the_same(before, outcome.rows.data):
        return None
    if np.array_equal(before.truth, outcome.rows.data.truth):
        return outcome
    fitted = {name: value for each in earlier.evaluation.models for name, value in each.fitted.items()}
    kept = replace(outcome.options.settings, thresholds={**outcome.options.settings.thresholds, **fitted})
    settings, _ = replace(earlier.evaluation, rows=outcome.rows, settings=kept).without_unknown_names()
    return replace(outcome, options=replace(outcome.options, settings=settings))


def _ask_the_same(before: Predictions, after: Predictions) -> bool:
    questions = [(each.task, each.roles.truth, each.roles.positive) for each in (before, after)]
    return questions[0] == questions[1]


def load_truth(workspace: Workspace, file: File | None) -> Workspace:
    """Another truth file has its own sheets, id and truth. None removes it."""
    intake, options = workspace.intake, workspace.intake.options
    if intake.truth or workspace.pending is None:
        reading = replace(options.reading, truth_sheet=None, join_on=())
        options = replace(options, reading=reading, roles=replace(options.roles, truth=()))
    outcome = attempt(replace(intake, truth=file, options=options))
    if file and file.last_table is None and isinstance(outcome, Pending) and not _can_be_answered(outcome):
        raise outcome.error
    return settle(workspace, outcome)


def load_settings(workspace: Workspace, content: bytes) -> Workspace:
    """Applied to the visitor's own data as far as they fit, and to the next upload."""
    options = Options.from_json(content)
    outcome = attempt(replace(workspace.intake, options=options))
    is_for_others = isinstance(outcome, Dataset) and set(outcome.unfit) & set(options.roles.truth)
    if workspace.pending or (isinstance(outcome, Dataset) and not (is_for_others and workspace.dataset.is_shared)):
        workspace = settle(workspace, outcome, keeps_thresholds=True)
        workspace.goal_is_saved = True
    workspace.waiting_options = options
    return workspace


def change(workspace: Workspace, options: Options) -> Workspace:
    return settle(workspace, attempt(replace(workspace.intake, options=options)), names_unfit=False)


def settle(
    workspace: Workspace, outcome: Dataset | Pending, keeps_thresholds: bool = False, names_unfit: bool = True
) -> Workspace:
    """The workspace that now has the outcome: a new one for new files."""
    if isinstance(outcome, Pending):
        STORE.require_room(workspace.dataset.size + outcome.intake.size)
        workspace.pending = outcome
        STORE.put(workspace)
        return workspace
    before, after = workspace.dataset, outcome.rows.data
    is_same_file = outcome.intake.files == before.intake.files
    outcome = replace(outcome, is_shared=is_same_file and before.is_shared and outcome.intake.truth is None)
    STORE.require_room(outcome.size)
    workspace.pending = None
    if is_same_file:
        workspace.dataset, workspace.options = outcome, outcome.options
        meanings = [(each.roles.score_is, each.roles.lower_is_positive) for each in (before.rows.data, after)]
        if not keeps_thresholds and (
            before.rows.data.roles.positive != after.roles.positive or meanings[0] != meanings[1]
        ):
            # A threshold belongs to the scores that it was set on.
            workspace.settings = replace(workspace.settings, threshold=None, thresholds={})
        STORE.put(workspace)
    else:
        workspace = STORE.open(workspace.owner, outcome)
    remarks: list[Note] = [note("settings_unfit", names=outcome.unfit)] * bool(
        outcome.unfit and (names_unfit or not is_same_file)
    )
    remarks += [note("setting_set_aside", why=Phrase(f"error.{each.code}", each.values)) for each in outcome.refusals]
    workspace.remarks = tuple(remarks)
    return workspace
