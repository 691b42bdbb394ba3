"""Upload or paste predictions, or pick a sample; see how the file was understood, and change that."""

import streamlit as st

from cutline.messages import QuestionError
from cutline.ui import loading, navigation, state
from cutline.ui.panels import show
from cutline.ui.roles_form import reading_form, roles_form
from cutline.ui.samples import SAMPLES
from cutline.views.blocks import Heading, Paragraph
from cutline.views.cells import notices, rows_table
from cutline.views.summary import reading_sentence

PREVIEW_ROWS = 6

t, workspace = state.translator(), state.workspace()
sources, understanding = st.columns([1, 2.1], gap="large")

with sources:
    loading.file_input(t("data.upload"), "predictions", loading.load_predictions)
    st.caption(t("data.formats"))
    with st.expander(t("data.paste")), st.form("paste", clear_on_submit=True, border=False):
        pasted = st.text_area(t("data.paste_label"))
        if st.form_submit_button(t("data.paste_button")):
            loading.guarded(lambda: loading.load_predictions(t("data.pasted_name"), pasted.encode()))
            st.rerun()
    with st.expander(t("data.truth_file")):
        loading.file_input(t("data.truth_file_label"), "truth", loading.load_truth)
    with st.expander(t("data.settings_file")):
        loading.file_input(t("data.settings_file_label"), "settings", loading.load_settings)
    if workspace.waiting_options:
        st.info(t("data.settings_loaded"))
    st.header(t("data.samples"), anchor=False)
    for name in SAMPLES:
        if st.button(t(f"sample.{name}"), help=t(f"sample.{name}_about"), width="stretch"):
            navigation.open_sample(name)

with understanding:
    pending, data = workspace.pending, workspace.dataset.rows.data
    if pending:
        table, roles = pending.table, pending.roles
        asked = pending.error.option if isinstance(pending.error, QuestionError) else None
        waiting = t("data.waiting", file=pending.intake.upload.name, loaded=data.table.source.name)
        show([Paragraph(pending.error.text(t), "lead"), Paragraph(waiting, "warning")], "verdict")
    else:
        table, roles, asked = data.table, data.roles, None
        show(
            [Paragraph(data.table.source.name, "lead"), Paragraph(reading_sentence(data, t)), *notices(data.notes, t)],
            "verdict",
        )
    with st.container(horizontal=True):
        if not pending:
            navigation.link_to_results(data.task)
        elif st.button(t("data.discard")):
            workspace.pending = None
            st.rerun()
    reading_form(loading.current_intake(), table, asked, t)
    if table is not None:
        roles_form(table, roles, t)
        chosen = [name for name in (*roles.truth, *roles.score, *roles.predicted) if name in table.columns]
        preview = table.frame.head(PREVIEW_ROWS)[list(dict.fromkeys([*chosen, *table.columns]))]
        show(
            [Heading(t("data.preview", rows=len(preview), columns=len(table.columns))), rows_table(preview, t)],
            "preview",
        )
