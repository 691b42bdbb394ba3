"""Where the model fails, and the rows behind each cell of the matrix."""

from dataclasses import replace

import streamlit as st

from cutline.analysis.binary_result import BinaryResult
from cutline.analysis.grouping import segment_columns
from cutline.analysis.listing import OUTCOMES, rows_in_cell
from cutline.ui import state
from cutline.ui.downloads import cell_download
from cutline.ui.panels import show
from cutline.ui.widgets import setting_choice
from cutline.views.blocks import Paragraph
from cutline.views.cells import rows_table
from cutline.views.segments import segments_view

SHOWN_ROWS = 25

t, workspace = state.translator(), state.workspace()
data, has_questions = workspace.dataset.rows.data, workspace.evaluation.task.has_questions
columns = workspace.dataset.rows.memo.get("segment_columns", lambda: segment_columns(data))
has_spare = data.is_spare(columns[0])
# Errors by the size of a prediction say something; recall by the decision does not.
default = columns[0] if has_spare or not has_questions else None
settings = replace(workspace.settings, group=workspace.settings.group or default)
if not has_spare:
    st.info(t("app.no_spare_column"))
choices = ({} if default else {"": t("app.no_segments")}) | {each: each for each in columns}
setting_choice("group", t("app.segment_by"), choices, settings.group or "", width=280)

result = replace(workspace.question if has_questions else workspace.evaluation.in_focus, settings=settings)
blocks = segments_view(result.segments, result, t) if result.segments else []
if not isinstance(result, BinaryResult):
    show(blocks, "segments")
    st.stop()
at = [Paragraph(t("app.at_threshold", threshold=result.policy.shown), "caption")] * result.ranking.has_scores
show([*blocks, *at], "segments")

st.header(t("app.rows_behind"), anchor=False)
with st.container(horizontal=True):
    names = {each: t(f"metric.{each}.name") for each in OUTCOMES}
    cell = st.segmented_control(
        t("app.rows_behind"),
        OUTCOMES,
        default="fn",
        required=True,
        format_func=names.__getitem__,
        label_visibility="collapsed",
    )
    cell_download(cell, t)
rows = rows_in_cell(result.ranking, result.policy.value, cell, SHOWN_ROWS)
caption = Paragraph(t("app.rows_shown", shown=len(rows), count=getattr(result.measured.point, cell)), "caption")
show([caption, *[rows_table(rows, t)] * bool(len(rows))], "rows")
