"""One HTML file for the people who sign off, and the other ways to take results away."""

from dataclasses import replace
from typing import Any

import streamlit as st

from cutline.report.document import report_html
from cutline.report.provenance import contents
from cutline.report.sections import findings
from cutline.text import LANGUAGES, Translator
from cutline.ui import downloads, state
from cutline.ui.decide_form import use_recommended
from cutline.ui.panels import show
from cutline.ui.widgets import bound, download, setting_choice
from cutline.views.blocks import Paragraph


def option(name: str) -> dict[str, Any]:
    def change(value: Any) -> None:
        state.workspace().report = replace(state.workspace().report, **{name: value})

    return bound(f"report_{name}", getattr(state.workspace().report, name), change)


t, workspace = state.translator(), state.workspace()
evaluation, settings, options = workspace.evaluation, workspace.settings, workspace.report
has_threshold = evaluation.task.has_questions and workspace.question.ranking.has_scores
form, preview = st.columns([1, 2], gap="large")

with form:
    st.text_input(t("app.report_title"), placeholder=t("report.default_title"), max_chars=200, **option("title"))
    st.text_area(t("app.report_notes"), max_chars=5000, **option("notes"))
    if not evaluation.task.has_classes:
        groups = {"": t("app.no_segments"), **{name: name for name in evaluation.data.table.columns}}
        setting_choice("group", t("app.segment_by"), groups, settings.group or "")
        st.checkbox(t("app.include_rows"), **option("include_rows"))
    names = {each: Translator(each)("app.language_name") for each in LANGUAGES}
    language = Translator(
        st.radio(t("app.report_language"), LANGUAGES, LANGUAGES.index(t.language), names.__getitem__, horizontal=True)
    )
    st.caption(contents(evaluation, options.include_rows, t))
    download(
        t("download.report"),
        "review.html",
        lambda own: report_html(own.evaluation, own.report, language),
        type="primary",
    )
    st.header(t("app.other_downloads"), anchor=False)
    with st.container(horizontal=True):
        downloads.metric_downloads(t)
        if has_threshold:
            downloads.threshold_downloads(t)
        downloads.settings_download(t)

with preview, st.container(border=True):
    st.caption(t("app.first_screen"))
    with st.spinner(t("app.working")):
        opening = findings(evaluation, False, t)[0].blocks
    notes = [Paragraph(options.notes)] * bool(options.notes.strip())
    show([*notes, *opening], "opening")
    if has_threshold and evaluation.comparison and workspace.question.policy.origin != "chosen":
        st.button(t("app.use_recommended"), on_click=use_recommended)
