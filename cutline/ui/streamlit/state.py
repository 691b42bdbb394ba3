"""The current visitor's language and workspace. The URL names both, so that Back and a second tab work."""

import secrets

import streamlit as st

from cutline.text import LANGUAGES, Translator, language_for
from cutline.ui.http.names import COOKIE
from cutline.ui.session.samples import sample, sample_for, shared_data_of
from cutline.ui.session.store import STORE
from cutline.ui.session.workspace import Workspace


def chosen_language() -> str | None:
    """None while the language follows the browser."""
    if st.query_params.get("lang") in LANGUAGES:
        st.session_state["language"] = st.query_params["lang"]
    return st.session_state.get("language")


def translator() -> Translator:
    return Translator(language_for(chosen_language() or st.context.locale))


def workspace() -> Workspace | None:
    """The one that the address names, or None if that is gone. An address that names none gets the usual one."""
    wanted = wanted_id()
    if wanted:
        current = STORE.get(_owner(), wanted) or _reopened(wanted)
    else:
        current = usual_workspace()
        st.session_state["arrived_on"] = current.id
    st.session_state["workspace"] = current.id if current else wanted
    return current


def wanted_id() -> str:
    return str(st.query_params.get("data") or st.session_state.get("workspace", ""))


def _reopened(workspace_id: str) -> Workspace | None:
    """A new workspace on the same data, if that is shared and so still here."""
    dataset = shared_data_of(workspace_id, translator().language)
    if dataset is None:
        return None
    reopened = STORE.open(_owner(), dataset)
    st.session_state["reopened"] = reopened.id
    return reopened


def usual_workspace() -> Workspace:
    """The visitor's last workspace, or the data that a newcomer starts on."""
    last = STORE.get(_owner(), None)
    if last:
        return last
    return STORE.open(_owner(), STORE.start or sample(sample_for("binary"), translator().language))


def has_lost_settings(shown: Workspace) -> bool:
    """Whether this shared data was opened anew for an old link, until the visitor does something with it."""
    return st.session_state.get("reopened") == shown.id and shown.version == 0


def is_unasked_sample(shown: Workspace) -> bool:
    """Whether it is shown only because the server knows of nothing else, so that a kept review may take its place."""
    is_sample = shown.dataset.is_shared and STORE.start is None
    return is_sample and st.session_state.get("arrived_on") == shown.id and shown.version == 0


def session_secret() -> str:
    """Empty when the cookie says who the visitor is. Without one, data belongs to one session and ends with it."""
    cookie = st.context.cookies.get(COOKIE)
    if isinstance(cookie, str) and cookie:
        return ""
    return str(st.session_state.setdefault("owner", secrets.token_urlsafe(32)))


def _owner() -> str:
    return session_secret() or st.context.cookies[COOKIE]
