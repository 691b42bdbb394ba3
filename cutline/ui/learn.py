"""The current lesson on the page. Its whole state is in the URL, so that a teacher can hand it out."""

from typing import Any

import streamlit as st

from cutline.learn.course import Place
from cutline.learn.payload import lesson_payload
from cutline.ui.panels import panel
from cutline.ui.state import translator

_SHELL_PARAMETERS = ("lang", "data")


def show_lesson() -> None:
    place = Place.from_query(st.query_params.to_dict(), translator())
    panel("lesson", lesson_payload(place), "lesson", on_change=_write_address)


def _write_address(change: dict[str, Any]) -> None:
    place = Place.from_query({name: str(value) for name, value in change["query"].items()}, translator())
    kept = {name: st.query_params[name] for name in _SHELL_PARAMETERS if name in st.query_params}
    st.query_params.from_dict(place.query() | kept)
