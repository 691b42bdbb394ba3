"""Where and when the model does worse, and the rows behind each cell of the matrix."""

from cutline.text import Translator
from cutline.ui.controls.breakdowns import by_group, by_period
from cutline.ui.controls.listings import listing_view
from cutline.ui.session.workspace import Workspace
from cutline.ui.streamlit.panels import draw
from cutline.views.blocks import Block, Heading


def segments(workspace: Workspace, t: Translator) -> list[Block]:
    blocks = [*by_group(workspace, t), *by_period(workspace, t)]
    if workspace.evaluation.task.is_classification:
        return [*blocks, Heading(t("app.rows_behind")), *listing_view("cell", workspace, t)]
    return [*blocks, Heading(t("regression.largest")), *listing_view("errors", workspace, t)]


draw(segments)
