"""The pages, and the way from one that does not fit the data to one that does."""

from typing import NoReturn

import streamlit as st

from cutline.intake.predictions import Task
from cutline.text import Phrase
from cutline.ui import state
from cutline.ui.locations import ROOT
from cutline.ui.samples import SAMPLES, sample, sample_for

MAIN_PAGES = ("explore", "data", "decide", "compare", "calibration", "segments", "report", "learn", "glossary")
TASK_PAGES = ("regression", "multiclass", "multilabel")
# Their links are handed out, so they name no data.
WITHOUT_DATA = ("learn", "glossary")


def page(name: str) -> st.Page:
    title = state.translator()(f"page.{name}")
    return st.Page(ROOT / "pages" / f"{name}.py", title=title, url_path=name, default=name == "explore")


def link(name: str, label: str, primary: bool = False) -> None:
    if st.button(label, type="primary" if primary else "secondary", key=f"to_{name}_{label}"):
        go_to(name)


def go_to(name: str) -> NoReturn:
    st.switch_page(page(name), query_params=state.url_parameters())


def link_to_results(task: Task) -> None:
    t, name = state.translator(), home_page(task)
    link(name, t("app.open_page", page=Phrase(f"page.{name}")), primary=True)


def home_page(task: Task) -> str:
    return "explore" if task == "binary" else task


def open_sample(name: str, then: str | None = None) -> NoReturn:
    state.open_workspace(*sample(name))
    go_to(then or home_page(SAMPLES[name][0]))


def does_not_fit(page_name: str, why: str, needs: Task = "binary") -> NoReturn:
    """Say why, offer the data's own page and a sample for this one, and end the page."""
    t, task = state.translator(), state.workspace().dataset.study.predictions.task
    st.info(t(f"unfit.{why}", task=Phrase(f"task.{task}")))
    with st.container(horizontal=True):
        link_to_results(task)
        link("data", t("app.change_data"))
        if st.button(t("app.try_sample")):
            open_sample(sample_for(needs), page_name)
    st.stop()
