"""The inputs of a decision: costs, deployment, goal and limits."""

from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cutline.analysis.settings import PERIODS
from cutline.options import parse_number
from cutline.text import Translator, numbers
from cutline.ui import state
from cutline.ui.widgets import bound, setting_choice, setting_number
from metrics_core.choice import GOALS, Goal


def decide_form(own_prevalence: float, t: Translator) -> None:
    settings = state.workspace().settings
    st.header(t("form.costs"), anchor=False)
    with _side_by_side():
        setting_number("cost_fn", t("cost.fn"), optional=False)
        setting_number("cost_fp", t("cost.fp"), optional=False)
    unit = bound("setting_unit", settings.unit, lambda typed: state.change_settings(unit=typed))
    st.text_input(t("form.unit"), max_chars=12, placeholder=t("form.unit_example"), **unit)

    st.header(t("form.in_use"), anchor=False)
    with _side_by_side():
        own = t("form.own_prevalence", share=numbers.amount(100 * own_prevalence))
        setting_number("prevalence", t("explorer.prevalence"), percent=True, placeholder=own)
        goals = bound("setting_goal", settings.choose or state.workspace().screen.goal, _set_goal)
        st.selectbox(t("form.goal"), GOALS, format_func=lambda goal: t(f"goal.{goal}"), **goals)
    with _side_by_side():
        setting_number("volume", t("form.volume"), placeholder=t("form.own_volume"))
        setting_choice("period", t("form.period"), {each: t(f"scope.{each}") for each in PERIODS}, settings.period)

    st.header(t("form.limits"), anchor=False)
    unset: dict[str, Any] = {"placeholder": t("form.no_limit")}
    with _side_by_side():
        setting_number("max_flagged_count", t("form.max_flagged_count"), help=t("form.max_flagged_count_help"), **unset)
        setting_number("max_flagged", t("form.max_flagged"), percent=True, **unset)
    with _side_by_side():
        setting_number("min_recall", t("form.min_recall"), percent=True, **unset)
        setting_number("min_precision", t("form.min_precision"), percent=True, **unset)
    setting_number("min_specificity", t("form.min_specificity"), percent=True, **unset)
    with st.expander(t("form.right_calls")), _side_by_side():
        setting_number("cost_tp", t("cost.tp"), optional=False)
        setting_number("cost_tn", t("cost.tn"), optional=False)


def _side_by_side() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom")


def _set_goal(goal: Goal) -> None:
    state.change_screen(goal=goal)
    state.change_settings(choose=goal if state.workspace().settings.choose else None)


def use_recommended() -> None:
    """Thresholds that were set for other models, classes or labels stay."""
    workspace = state.workspace()
    settings, best = workspace.settings, workspace.recommendation
    if best.question is None:
        others = {name: value for name, value in settings.thresholds.items() if name != best.ranking.name}
        workspace.settings = replace(best.settings, thresholds=others)
    else:
        workspace.settings = settings.with_threshold(best.ranking.name, parse_number(best.policy.shown))
