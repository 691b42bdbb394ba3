"""The current visitor's language and workspace. The URL names both, so that Back and a second tab work."""

import secrets

import streamlit as st

from cutline.text import LANGUAGES, Translator, language_for
from cutline.ui.http.api import COOKIE
from cutline.ui.session.samples import sample, sample_for
from cutline.ui.session.store import SAMPLE_PREFIX, STORE
from cutline.ui.session.workspace import Workspace


def chosen_language() -> str | None:
    """None while the language follows the browser."""
    if st.query_params.get("lang") in LANGUAGES:
        st.session_state["language"] = st.query_params["lang"]
    return st.session_state.get("language")


def translator() -> Translator:
    return Translator(language_for(chosen_language() or st.context.locale))


def workspace() -> Workspace:
    """The one that the address names, or else one that stands in for it."""
    wanted = st.query_params.get("data") or st.session_state.get("workspace")
    current = STORE.get(_owner(), wanted)
    if current is None:
        current = _stand_in()
        if wanted and not wanted.startswith(SAMPLE_PREFIX):
            st.session_state["expired_for"] = (current.id, current.version)
    st.session_state["workspace"] = current.id
    return current


def _stand_in() -> Workspace:
    """The visitor's last workspace, or the data that a newcomer starts on."""
    last = STORE.get(_owner(), None)
    if last:
        return last
    return STORE.open(_owner(), STORE.start or sample(sample_for("binary"), translator().language))


def has_expired(shown: Workspace) -> bool:
    """Whether this workspace stands in for one that is gone, until the visitor does something with it."""
    return bool(st.session_state.get("expired_for") == (shown.id, shown.version))


def session_secret() -> str:
    """Empty when the cookie says who the visitor is. Without one, data belongs to one session and ends with it."""
    cookie = st.context.cookies.get(COOKIE)
    if isinstance(cookie, str) and cookie:
        return ""
    return str(st.session_state.setdefault("owner", secrets.token_urlsafe(32)))


def _owner() -> str:
    return session_secret() or st.context.cookies[COOKIE]
