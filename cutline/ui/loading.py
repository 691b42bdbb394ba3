"""Take in a file, a pasted table or a settings file. Whatever goes wrong, the previous data stays loaded."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from cutline.intake.predictions import Roles
from cutline.messages import CutlineError
from cutline.options import Options, Reading
from cutline.ui import state
from cutline.ui.dataset import Dataset, Intake, Pending, Upload, attempt
from cutline.ui.store import STORE


def file_input(label: str, name: str, take: Callable[[str, bytes], None]) -> None:
    """Hands the file to `take` once, then empties itself: Streamlit would keep the raw bytes for the whole session."""
    round_key = f"{name}_round"
    uploaded = st.file_uploader(label, key=f"{name}_{st.session_state.get(round_key, 0)}")
    if uploaded is None:
        return
    guarded(lambda: take(uploaded.name, uploaded.getvalue()))
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, uploaded.file_id)  # type: ignore[attr-defined]
    st.session_state[round_key] = st.session_state.get(round_key, 0) + 1
    st.rerun()


def guarded(action: Callable[[], None]) -> None:
    try:
        action()
    except CutlineError as error:
        state.tell(error)
    except MemoryError:
        state.tell(CutlineError("out_of_memory"))


def current_intake() -> Intake:
    workspace = state.workspace()
    return (workspace.pending or workspace.dataset).intake


def load_predictions(name: str, data: bytes) -> None:
    t, workspace = state.translator(), state.workspace()
    bar = st.progress(0.1, t("data.reading"))
    upload = Upload.read(name, data)
    bar.progress(0.55, t("data.understanding"))
    options, workspace.waiting_options = workspace.waiting_options or Options(), None
    outcome = attempt(Intake(upload, roles=options.roles, first_options=options).with_reading(options.reading))
    # A file that waits for its truth file lacks a column too, and must keep the settings.
    if isinstance(outcome, Pending) and outcome.error.code == "unknown_column" and not options.reading.join_on:
        state.tell(CutlineError("settings_unused", problem=outcome.error.text(t)))
        outcome = attempt(Intake(upload))
    _settle(outcome)


def load_truth(name: str, data: bytes) -> None:
    intake = current_intake()
    with st.spinner(state.translator()("data.reading")):
        _settle(attempt(replace(intake, truth_upload=Upload.read(name, data), roles=replace(intake.roles, truth=()))))


def load_settings(_name: str, data: bytes) -> None:
    """Applied to the loaded file if it fits, and to the next upload."""
    options = Options.from_json(data)
    outcome = attempt(replace(current_intake(), roles=options.roles).with_reading(options.reading))
    if isinstance(outcome, Dataset):
        _settle(outcome, options)
    state.workspace().waiting_options = options
    if isinstance(outcome, Pending):
        raise CutlineError("settings_waiting", problem=outcome.error.text(state.translator()))


def change_roles(roles: Roles) -> None:
    guarded(lambda: _settle(attempt(replace(current_intake(), roles=roles))))


def change_reading(reading: Reading) -> None:
    """Another sheet has other columns, so the roles are guessed again."""
    intake = current_intake()
    roles = intake.roles if reading.sheet == intake.reading.sheet else Roles()
    guarded(lambda: _settle(attempt(replace(intake, roles=roles).with_reading(reading))))


def _settle(outcome: Dataset | Pending, options: Options | None = None) -> None:
    workspace = state.workspace()
    if isinstance(outcome, Pending):
        STORE.require_room(workspace.dataset.size + outcome.intake.size)
        workspace.pending = outcome
        STORE.put(workspace)
        return
    STORE.require_room(outcome.size)
    is_same_file = outcome.intake.upload is workspace.dataset.intake.upload
    # On the same file costs still mean the same, but a threshold belongs to the scores that it was set on.
    kept = Options(settings=replace(workspace.settings, threshold=None, thresholds={}, model=None))
    options = options or (kept if is_same_file else outcome.intake.first_options)
    settings = options.settings
    if settings.group not in outcome.rows.data.table.columns:
        settings = replace(settings, group=None)
    workspace.pending = None
    if is_same_file:
        workspace.dataset, workspace.settings = outcome, settings
        STORE.put(workspace)
    else:
        workspace = state.open_workspace(outcome, settings)
    workspace.screen = options.screen
