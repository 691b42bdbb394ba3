"""The row above every page: its title, the loaded data, what is in focus, and the language."""

import streamlit as st

from cutline.text import LANGUAGES, Translator
from cutline.ui import navigation, state
from cutline.ui.widgets import bound, setting_choice

_WITH_MODEL = ("explore", "decide", "calibration", "segments", "report", "regression", "multiclass")
_WITH_FOCUS = ("explore", "decide", "compare", "calibration", "segments")


def toolbar(page_name: str) -> None:
    t = state.translator()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(t(f"page.{page_name}"), anchor=False, width="content")
        if page_name not in navigation.WITHOUT_DATA:
            _data_in_focus(page_name, t)
        st.space("stretch")
        if page_name not in (*navigation.WITHOUT_DATA, "data"):
            navigation.link(
                "data", t("app.upload"), primary=state.workspace().dataset.is_shared and page_name == "explore"
            )
        st.segmented_control(
            t("app.language"),
            LANGUAGES,
            format_func=lambda each: Translator(each)("app.language_name"),
            required=True,
            label_visibility="collapsed",
            **bound("language_switch", t.language, state.set_language),
        )


def _data_in_focus(page_name: str, t: Translator) -> None:
    workspace = state.workspace()
    data = workspace.dataset.rows.data
    name = data.table.source.name
    st.text(t("app.loaded", file=name if len(name) <= 48 else f"{name[:47]}…", rows=data.rows))
    look = {"label_visibility": "collapsed", "width": 230}
    if page_name in _WITH_MODEL and len(data.models) > 1:
        models = {each.name: t("format.labelled", label=t("column.model"), value=each.name) for each in data.models}
        setting_choice("model", t("column.model"), models, data.model(workspace.settings.model).name, **look)
    if page_name in _WITH_FOCUS and workspace.evaluation.task.has_classes:
        classes = {each: t("app.against_rest", name=each) for each in data.classes}
        setting_choice("focus", t("column.class"), classes, workspace.question.ranking.positive, **look)
