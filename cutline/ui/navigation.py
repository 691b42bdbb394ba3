"""The pages, and the way from one that does not fit the data to one that does."""

from typing import NoReturn

import streamlit as st

from cutline.analysis.evaluation import TASKS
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
    t, name = state.translator(), TASKS[task].page
    link(name, t("app.open_page", page=Phrase(f"page.{name}")), primary=True)


def open_sample(name: str, then: str | None = None) -> NoReturn:
    state.open_workspace(*sample(name))
    go_to(then or TASKS[SAMPLES[name][0]].page)


def _misfit(page_name: str) -> str | None:
    """Why the page cannot show the loaded data, as a catalogue key."""
    workspace = state.workspace()
    task = workspace.evaluation.task
    if page_name in TASK_PAGES:
        return None if task.page == page_name else f"needs_{page_name}"
    if page_name not in ("explore", "decide", "compare", "calibration"):
        return None
    if not task.has_questions:
        return "compare_regression" if page_name == "compare" else "needs_classes"
    ranking, comparison = workspace.question.ranking, workspace.comparison
    lacks = {
        "needs_scores": page_name == "compare" and not comparison.scored,
        "needs_both_classes": page_name in ("decide", "compare") and not ranking.has_both_classes,
        "needs_probabilities": page_name == "calibration" and not ranking.has_probabilities,
    }
    return next((key for key, is_lacking in lacks.items() if is_lacking), None)


def require_fit(page_name: str) -> None:
    """Otherwise say why, offer the data's own page and a sample for this one, and end the page."""
    if (why := _misfit(page_name)) is None:
        return
    t, task = state.translator(), state.workspace().dataset.rows.data.task
    st.info(t(f"unfit.{why}", task=Phrase(f"task.{task}")))
    with st.container(horizontal=True):
        link_to_results(task)
        link("data", t("app.change_data"))
        if st.button(t("app.try_sample")):
            open_sample(sample_for(page_name if page_name in TASK_PAGES else "binary"), page_name)
    st.stop()
