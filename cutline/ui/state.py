"""The current visitor's language and workspace. The URL names both; the session only remembers them between pages."""

import secrets
from dataclasses import replace
from typing import Any

import streamlit as st

from cutline.analysis.settings import Settings
from cutline.messages import CutlineError
from cutline.text import LANGUAGES, Language, Translator, language_for
from cutline.ui.dataset import Dataset
from cutline.ui.samples import sample, sample_for
from cutline.ui.server import COOKIE
from cutline.ui.store import STORE, Workspace


def translator() -> Translator:
    chosen = st.session_state.get("language") or st.query_params.get("lang")
    return Translator(next((each for each in LANGUAGES if each == chosen), language_for(st.context.locale)))


def set_language(language: Language) -> None:
    st.session_state["language"] = language


def workspace() -> Workspace:
    wanted = st.session_state.get("workspace") or st.query_params.get("data")
    found = STORE.get(_owner(), wanted)
    if found is None:
        if wanted and not wanted.startswith("sample"):
            tell(CutlineError("expired"))
        found = STORE.get(_owner(), None) if not wanted or wanted.startswith("sample") else None
    if found is None:
        return open_workspace(*(STORE.start or sample(sample_for("binary"))))
    st.session_state["workspace"] = found.id
    return found


def open_workspace(dataset: Dataset, settings: Settings) -> Workspace:
    opened = Workspace(_owner(), dataset, settings)
    if dataset.is_shared:
        opened.id = f"sample{opened.id}"  # nothing of the visitor's is lost with it, so its end needs no notice
    STORE.put(opened)
    st.session_state["workspace"] = opened.id
    return opened


def url_parameters(with_data: bool = True) -> dict[str, str]:
    if st.query_params.get("lang") in LANGUAGES:
        st.session_state.setdefault("language", st.query_params["lang"])
    language = {"lang": st.session_state["language"]} if "language" in st.session_state else {}
    return ({"data": workspace().id} if with_data else {}) | language


def change_settings(**changes: Any) -> None:
    """Refused values leave the settings as they were, with a message."""
    current = workspace()
    try:
        current.settings = replace(current.settings, **changes)
    except CutlineError as error:
        tell(error)


def change_screen(**changes: Any) -> None:
    workspace().screen = replace(workspace().screen, **changes)


def tell(error: CutlineError) -> None:
    """Show this once, at the top of the page."""
    st.session_state["message"] = error.code, error.values


def take_message() -> CutlineError | None:
    code, values = st.session_state.pop("message", (None, {}))
    return CutlineError(code, **values) if code else None


def _owner() -> str:
    """Without cookies, data still belongs to one session, but ends with it."""
    cookie = st.context.cookies.get(COOKIE)
    return (
        cookie
        if isinstance(cookie, str) and cookie
        else str(st.session_state.setdefault("owner", secrets.token_urlsafe(32)))
    )
