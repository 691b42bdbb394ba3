"""Where the model fails, and the rows behind each cell of the matrix."""

from dataclasses import replace

import streamlit as st

from cutline.analysis.binary import binary_result
from cutline.analysis.regression import regression_metrics
from cutline.analysis.rows import OUTCOMES, rows_in_cell
from cutline.analysis.segments import binary_segments, is_spare, regression_segments, segment_columns, whole_estimates
from cutline.ui import state
from cutline.ui.downloads import cell_download
from cutline.ui.panels import show
from cutline.ui.widgets import setting_choice
from cutline.views.blocks import Paragraph
from cutline.views.cells import rows_table
from cutline.views.segments import segments_view

SHOWN_ROWS = 25

t, workspace = state.translator(), state.workspace()
study, settings = workspace.dataset.study, workspace.settings
columns = segment_columns(study)
has_spare = is_spare(study, columns[0])
# Errors by the size of a prediction say something; recall by the decision does not.
default = columns[0] if has_spare or not study.has_questions else None
group = settings.group if settings.group in columns else default
settings = replace(settings, group=group)
if not has_spare:
    st.info(t("app.no_spare_column"))
elif study.predictions.task in ("binary", "regression"):
    state.change_settings(group=group)  # so that the report has the segments that were looked at
choices = ({} if default else {"": t("app.no_segments")}) | {each: each for each in columns}
setting_choice("group", t("app.segment_by"), choices, group or "", width=280)

if group and not study.has_questions:
    model = study.model(settings)
    segments = regression_segments(study, model, group)
    show(segments_view(segments, regression_metrics(study, model), settings, t), "segments")
    st.stop()

result = binary_result(study.problem(settings), settings)
blocks = segments_view(binary_segments(study, result, group), whole_estimates(result), settings, t) if group else []
at = [Paragraph(t("app.at_threshold", threshold=result.shown_threshold), "caption")] * result.problem.has_scores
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
rows = rows_in_cell(study.predictions, result, cell, SHOWN_ROWS)
caption = Paragraph(t("app.rows_shown", shown=len(rows), count=getattr(result.point, cell)), "caption")
show([caption, *[rows_table(rows, t)] * bool(len(rows))], "rows")
