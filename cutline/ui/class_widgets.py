"""Controls that the multiclass and multilabel pages share."""

import streamlit as st

from cutline.messages import CutlineError
from cutline.options import parse_number
from cutline.text import Translator
from cutline.ui import navigation, state
from cutline.ui.widgets import bound, setting_choice, setting_number


def focus_and_beta(t: Translator, threshold: str | None = None) -> None:
    """Lead on to the explorer with one class or label against the rest, whose `threshold` can be typed here."""
    workspace = state.workspace()
    classes = workspace.dataset.rows.data.classes
    focus = workspace.question.ranking.positive
    setting_choice("focus", t("app.focus"), {each: each for each in classes}, focus, width=220)
    if threshold is not None:
        _threshold_box(focus, threshold, t)
    navigation.link("explore", t("app.open_in_explorer"))
    st.space("stretch")
    setting_number("beta", t("app.beta"), optional=False, help=t("metric.f_beta.meaning"), width=150)


def _threshold_box(name: str, shown: str, t: Translator) -> None:
    def change(typed: str) -> None:
        workspace = state.workspace()
        try:
            workspace.settings = workspace.settings.with_threshold(name, parse_number(typed))
        except ValueError:
            state.tell(CutlineError("bad_setting", setting=t("metric.threshold.name"), value=typed))

    st.text_input(t("app.its_threshold"), width=150, **bound("label_threshold", shown, change))
