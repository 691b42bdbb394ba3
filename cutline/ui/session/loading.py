"""Take in files, and choices about them. Whatever goes wrong, the previous data stays loaded."""

from collections.abc import Sequence
from dataclasses import replace

from cutline.analysis.evaluation import Evaluation
from cutline.analysis.options import Options
from cutline.analysis.rules import changes
from cutline.intake.read import File
from cutline.text import Phrase
from cutline.text.messages import CutlineError, Note, note
from cutline.ui.session.carrying import Handover, carry_over, has_numbers
from cutline.ui.session.dataset import Dataset, Intake, Pending, attempt
from cutline.ui.session.likeness import Outline
from cutline.ui.session.store import STORE
from cutline.ui.session.workspace import NEXT_SETTINGS, Receipt, Workspace


def load_dropped(workspace: Workspace, files: Sequence[File]) -> Workspace:
    """Predictions, their settings file, or both at once."""
    texts = {file: _as_settings(file) for file in files}
    settings = {file: text for file, text in texts.items() if text}
    predictions = [file for file in files if file not in settings]
    if len(settings) > 1:
        raise CutlineError("several_settings", files=tuple(file.name for file in settings))
    saved = next(iter(settings.values()), None)
    if saved and not predictions:
        return load_settings(workspace, saved.encode())
    return load_predictions(workspace, predictions, saved)


def _as_settings(file: File) -> str | None:
    """The text of a settings file, which is known by what it says that it is. None for any other file."""
    assert isinstance(file.content, bytes)
    try:
        return Options.from_json(file.content).to_json()
    except CutlineError as error:
        if error.code == "not_settings":
            return None
        raise


def load_predictions(workspace: Workspace, files: Sequence[File], saved: str | None = None) -> Workspace:
    """Read on their own evidence, unless a settings file comes with them or waits. Returns their workspace."""
    saved = saved or workspace.selected.get(NEXT_SETTINGS)
    options = Options.from_json(saved.encode()) if saved else Options()
    outcome = attempt(Intake(tuple(files), options=options))
    if isinstance(outcome, Pending) and outcome.proposal is None and not outcome.can_be_answered:
        raise outcome.error
    opened = _settle(workspace, outcome, None if saved else _last_uploads_offer(workspace))
    workspace.selected.pop(NEXT_SETTINGS, None)
    return opened


def _last_uploads_offer(workspace: Workspace) -> Handover | None:
    """From the visitor's own data that is open, or else that they used last. Samples hand nothing on."""
    for earlier in (workspace, *STORE.recent(workspace.owner)):
        if not earlier.dataset.is_shared:
            return Handover.of(earlier.dataset.intake.name, earlier.evaluation)
    return None


def load_truth(workspace: Workspace, file: File | None) -> Workspace:
    """Another truth file has its own sheets, id and truth. None removes it."""
    intake = workspace.intake
    options = intake.options
    if intake.truth or workspace.pending is None:
        reading = replace(options.reading, truth_sheet=None, join_on=(), join_by_order=False)
        options = replace(options, reading=reading, roles=replace(options.roles, truth=()))
    outcome = attempt(replace(intake, truth=file, options=options))
    if isinstance(outcome, Dataset) and any(remark.code == "sample_joined" for remark in outcome.rows.data.notes):
        # Its weights cover the earlier labels too, so the correction that those had no longer applies.
        outcome = outcome.with_settings(outcome.options.settings.without("labelled_by", "sampling_weight"))
    is_unreadable = file is not None and file.last_table is None
    if is_unreadable and isinstance(outcome, Pending) and not outcome.can_be_answered:
        raise outcome.error
    return _settle(workspace, outcome, workspace.handover)


def load_settings(workspace: Workspace, content: bytes) -> Workspace:
    """Applied to the open data as far as they fit, and to the next upload."""
    options = Options.from_json(content)
    outcome = attempt(replace(workspace.intake, options=options))
    if workspace.pending or _is_meant_for(workspace, outcome, options):
        workspace = _settle(workspace, outcome, None, is_settings_file=True)
    workspace.selected[NEXT_SETTINGS] = options.to_json()
    return workspace


def _is_meant_for(workspace: Workspace, outcome: Dataset | Pending, options: Options) -> bool:
    """Settings that name a truth which the open sample lacks are for a file that is yet to come."""
    if isinstance(outcome, Pending):
        return False
    lacks_truth = any(name in outcome.unfit for name in options.roles.truth)
    return not (lacks_truth and workspace.dataset.is_shared)


def change(workspace: Workspace, options: Options) -> Workspace:
    """Read the same files under other options."""
    outcome = attempt(replace(workspace.intake, options=options))
    if isinstance(outcome, Dataset) and _has_same_files(workspace, outcome):
        outcome = replace(outcome, unfit=())  # the visitor has just taken these names away
    return _settle(workspace, outcome, workspace.handover)


def _settle(
    workspace: Workspace, outcome: Dataset | Pending, offer: Handover | None, is_settings_file: bool = False
) -> Workspace:
    """The workspace that now has the outcome: a new one for new files."""
    if isinstance(outcome, Pending):
        STORE.require_room(workspace.dataset.size + outcome.intake.size)
        workspace.pending = outcome
        workspace.handover = offer
        STORE.put(workspace)
        return workspace
    if _has_same_files(workspace, outcome):
        return _reread(workspace, outcome, is_settings_file)
    return _open(workspace, outcome, offer)


def _has_same_files(workspace: Workspace, dataset: Dataset) -> bool:
    return dataset.intake.files == workspace.dataset.intake.files


def _open(workspace: Workspace, dataset: Dataset, offer: Handover | None) -> Workspace:
    STORE.require_room(dataset.size)
    if offer:
        dataset, carried, dropped = carry_over(offer, dataset)
        receipt = Receipt(carried, (*dropped, *not_applied(dataset)))
    else:
        receipt = Receipt(notes=(*not_applied(dataset), *chosen_again(dataset)))
    workspace.discard_pending()
    opened = STORE.open(workspace.owner, dataset)
    opened.receipt = receipt
    if workspace.dataset.is_shared:  # these files made room while they waited there for an answer
        opened.pushed_out += workspace.pushed_out
        workspace.pushed_out = ()
    return opened


def _reread(workspace: Workspace, dataset: Dataset, is_settings_file: bool) -> Workspace:
    dataset = replace(dataset, is_shared=workspace.dataset.is_shared and dataset.intake.truth is None)
    STORE.require_room(dataset.size)
    options = dataset.options
    if is_settings_file:
        receipt = Receipt(notes=(*not_applied(dataset), *chosen_again(dataset)))
    else:
        notes = not_applied(dataset)
        why = _why_rule_is_void(workspace.dataset, dataset)
        if why and has_numbers(workspace.settings):
            notes.append(note("rule_reset", why=why))
            options = replace(options, settings=changes.without_rules(options.settings))
        receipt = Receipt(workspace.receipt.carried, tuple(notes))
    workspace.discard_pending()
    workspace.dataset = dataset
    workspace.options = options
    workspace.receipt = receipt
    STORE.put(workspace)
    return workspace


def _why_rule_is_void(before: Dataset, after: Dataset) -> Phrase | None:
    """A threshold belongs to the scores that it was set on, and to their positive class."""
    old = Outline.of(before.rows.data)
    new = Outline.of(after.rows.data)
    difference = old.question_difference(new)
    if difference in (None, "truth"):
        difference = old.output_difference(new)
    return Phrase(f"dropped.{difference}") if difference else None


def not_applied(dataset: Dataset) -> list[Note]:
    """Word of the settings that the data could not take."""
    notes = []
    if dataset.unfit:
        notes.append(note("settings_unfit", names=dataset.unfit))
    for refusal in dataset.refusals:
        notes.append(note("setting_set_aside", why=Phrase(f"error.{refusal.code}", refusal.values)))
    return notes


def chosen_again(dataset: Dataset) -> list[Note]:
    """The author of a settings file that holds a goal may expect their threshold to stay."""
    evaluation = Evaluation(dataset.rows, dataset.options.settings, goal_is_saved=True)
    return [remark for remark in evaluation.general_notes if remark.code == "chosen_again"]
