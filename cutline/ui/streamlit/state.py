"""The current visitor's language and workspace. The URL names both, so that Back and a second tab work."""

import secrets
from dataclasses import replace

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
    wanted = st.query_params.get("data") or st.session_state.get("workspace")
    found = STORE.get(_owner(), wanted)
    if found is None:
        found = STORE.get(_owner(), None) or STORE.open(
            _owner(), STORE.start or sample(sample_for("binary"), translator().language)
        )
        if wanted and not wanted.startswith(SAMPLE_PREFIX):
            st.session_state["expired_for"] = found.id, found.version
    st.session_state["workspace"] = found.id
    held = st.session_state.get("held_models", {}).get(found.dataset.identity)
    return replace(found, options=found.options.overridden({"model": held})) if held else found


def hold_model(is_held: bool) -> None:
    """The cheapest model leads unless one is named, but the explorer must not swap it under a moving slider."""
    held = st.session_state.pop("held_models", {})
    found = workspace()
    if is_held and found.settings.model is None and len(found.evaluation.models) > 1:
        identity = found.dataset.identity
        st.session_state["held_models"] = {identity: held.get(identity) or found.evaluation.leading.model.name}


def has_expired(shown: Workspace) -> bool:
    """Whether this workspace stands in for one that is gone, until the visitor does something with it."""
    return bool(st.session_state.get("expired_for") == (shown.id, shown.version))


def session_secret() -> str:
    """Empty when the cookie says who the visitor is. Without one, data belongs to one session and ends with it."""
    cookie = st.context.cookies.get(COOKIE)
    has_cookie = isinstance(cookie, str) and cookie
    return "" if has_cookie else str(st.session_state.setdefault("owner", secrets.token_urlsafe(32)))


def _owner() -> str:
    return session_secret() or st.context.cookies[COOKIE]
