"""The pages, which of them fit the data, and the links between them."""

from urllib.parse import urlencode

from cutline.text import Phrase, Translator
from cutline.ui.session.samples import sample_for
from cutline.ui.session.workspace import Workspace
from cutline.ui.streamlit import state
from cutline.views.blocks import Block, Button, Line, Link, Paragraph

TASK_PAGES = ("regression", "multiclass", "multilabel")
WORK_PAGES = ("data", *TASK_PAGES, "explore", "decide", "compare", "calibration", "segments", "report")
# Their links are handed out, so they name no data.
WITHOUT_DATA = ("learn", "glossary")
PAGES = (*WORK_PAGES, *WITHOUT_DATA)
_LESSONS = {
    "regression": "regression",
    "multiclass": "averages",
    "multilabel": "averages",
    "explore": "threshold",
    "decide": "costs",
    "compare": "uncertainty",
    "calibration": "calibration",
    "segments": "accuracy",
}


def address(page: str, workspace: Workspace | None, lesson: str | None = None) -> str:
    """Without a workspace, the page is told which to open by the control that leads there."""
    query = {"data": workspace.id if workspace and page not in WITHOUT_DATA else None, "lang": state.chosen_language()}
    given = urlencode({name: each for name, each in {"lesson": lesson, **query}.items() if each})
    return f"./{'' if page == 'explore' else page}?{given}".rstrip("?")


def lesson_for(page: str, workspace: Workspace) -> str | None:
    """The lesson that explains what the page shows of this data."""
    if page == "decide" and workspace.settings.confidence is not None:
        return "promise"
    own_page = workspace.evaluation.task.page
    return _LESSONS.get(own_page if page in ("compare", "segments") and own_page == "regression" else page)


def link_to_results(workspace: Workspace, t: Translator) -> Link:
    page = workspace.evaluation.task.page
    return Link(t("app.open_page", page=Phrase(f"page.{page}")), address(page, workspace), primary=True)


def pages_for(workspace: Workspace) -> list[str]:
    is_alone = len(workspace.evaluation.models) == 1
    return [page for page in WORK_PAGES if not _misfit(page, workspace) and not (page == "compare" and is_alone)]


def _misfit(page: str, workspace: Workspace) -> str | None:
    """Why the page cannot show the data, as a catalogue key."""
    task = workspace.evaluation.task
    if page in TASK_PAGES:
        return None if task.page == page else f"needs_{page}"
    if page not in ("explore", "decide", "compare", "calibration"):
        return None
    if not task.is_classification:
        return "compare_regression" if page == "compare" else "needs_classes"
    ranking = workspace.binary.ranking
    lacks = {
        "needs_scores": page == "compare" and not (workspace.comparison.scored or len(workspace.evaluation.models) > 1),
        "needs_both_classes": page in ("decide", "compare") and not ranking.has_both_classes,
        "needs_probabilities": page == "calibration"
        and not (ranking.has_probabilities if task.has_classes else ranking.has_scores),
    }
    return next((key for key, is_lacking in lacks.items() if is_lacking), None)


def instead_of(page: str, workspace: Workspace, t: Translator) -> list[Block]:
    """For a page that does not fit: why, the data's own page, and a sample for this one. Otherwise empty."""
    if (why := _misfit(page, workspace)) is None:
        return []
    ways: list[Block] = [
        link_to_results(workspace, t),
        Link(t("app.change_data"), address("data", workspace)),
        Button(t("app.try_sample"), "sample", sample_for(page), t.language, then=address(page, None)),
    ]
    return [Paragraph(t(f"unfit.{why}", task=Phrase(f"task.{workspace.dataset.rows.data.task}")), "info"), Line(ways)]
