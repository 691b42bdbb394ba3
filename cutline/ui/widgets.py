"""Widgets that show a value held elsewhere and write changes back, so that every page sees the same settings."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import streamlit as st

from cutline.ui import state
from cutline.ui.store import STORE, Workspace

Value = TypeVar("Value")

_MIME_TYPES = {"csv": "text/csv", "json": "application/json", "html": "text/html"}


def bound(key: str, value: Value, on_change: Callable[[Value], None]) -> dict[str, Any]:
    """Arguments for any Streamlit input. The key holds the language, since options are worded in it."""
    key = f"{key}_{state.translator().language}"
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def setting_number(name: str, label: str, *, percent: bool = False, optional: bool = True, **look: Any) -> None:
    scale, value = 100 if percent else 1, getattr(state.workspace().settings, name)

    def rounded(number: float) -> float:
        return float(f"{number:.14g}")

    def change(typed: float | None) -> None:
        if typed is not None or optional:
            state.change_settings(**{name: None if typed is None else rounded(typed / scale)})

    shown = None if value is None else rounded(value * scale)
    st.number_input(
        label, value=None if optional else 0.0, step=1.0, format="%g", **bound(f"setting_{name}", shown, change), **look
    )


def setting_choice(name: str, label: str, options: Mapping[Any, str], value: Any, **look: Any) -> None:
    """A select box shows its options as typed, so they may be users' text."""
    change = state.change_screen if name == "focus" else state.change_settings
    binding = bound(f"setting_{name}", value, lambda chosen: change(**{name: chosen or None}))
    st.selectbox(label, list(options), format_func=options.__getitem__, **binding, **look)


def download(label: str, file_name: str, make: Callable[[Workspace], bytes | str], **look: Any) -> None:
    """Made only when asked for. It finds the workspace then, so that an open tab does not keep expired data alive."""
    owner, workspace_id = state.workspace().owner, state.workspace().id

    def content() -> bytes | str:
        workspace = STORE.get(owner, workspace_id)
        if workspace is None:
            raise LookupError("the data has expired")
        return make(workspace)

    mime = _MIME_TYPES[file_name.rpartition(".")[2]]
    st.download_button(label, content, file_name, mime, on_click="ignore", **look)
