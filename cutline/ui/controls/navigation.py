"""The pages, which of them fit the data, and the links between them."""

from urllib.parse import urlencode

from cutline.text import Phrase, Translator
from cutline.ui.session.samples import sample_for
from cutline.ui.session.store import STORE
from cutline.ui.session.workspace import Workspace
from cutline.views.blocks import Block, Button, Line, Link, Paragraph

TASK_PAGES = ("regression", "multiclass", "multilabel")
THRESHOLD_PAGES = ("explore", "decide", "compare", "calibration")
WORK_PAGES = ("data", *TASK_PAGES, *THRESHOLD_PAGES, "segments", "report")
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
_LONGEST_NAME = 40


def address(page: str, workspace: Workspace | None, language: str | None, lesson: str | None = None) -> str:
    """Relative to the app. Without a workspace, the page is told which to open by the control that leads there."""
    return address_by_id(page, workspace.id if workspace else None, language, lesson)


def address_by_id(page: str, workspace_id: str | None, language: str | None, lesson: str | None = None) -> str:
    query = {}
    if lesson:
        query["lesson"] = lesson
    if workspace_id and page not in WITHOUT_DATA:
        query["data"] = workspace_id
    if language:
        query["lang"] = language
    path = "./" if page == "explore" else f"./{page}"
    return f"{path}?{urlencode(query)}" if query else path


def lesson_for(page: str, workspace: Workspace) -> str | None:
    """The lesson that explains what the page shows of this data."""
    if page == "decide" and workspace.settings.confidence is not None:
        return "promise"
    if page in ("compare", "segments") and not workspace.evaluation.task.is_classification:
        return _LESSONS["regression"]
    return _LESSONS.get(page)


def link_to_results(workspace: Workspace, t: Translator) -> Link:
    page = workspace.evaluation.task.page
    return Link(t("app.open_page", page=Phrase(f"page.{page}")), address(page, workspace, t.language), primary=True)


def data_label(workspace: Workspace, t: Translator) -> str:
    """The file's name and its number of rows."""
    name = workspace.dataset.intake.name
    if len(name) > _LONGEST_NAME:
        name = name[: _LONGEST_NAME - 1] + "…"
    return t("app.loaded", file=name, rows=workspace.dataset.rows.data.rows)


def recent_links(workspace: Workspace, t: Translator, page: str) -> list[Block]:
    """The visitor's other data sets: their own, then the samples. Each opens on `page` if all data has that page."""
    others = [other for other in STORE.recent(workspace.owner) if other.id != workspace.id]
    links: list[Block] = []
    for other in sorted(others, key=lambda other: other.dataset.is_shared):
        target = page if page in ("data", "report") else other.evaluation.task.page
        links.append(Link(data_label(other, t), address(target, other, t.language)))
    return links


def pages_for(workspace: Workspace) -> list[str]:
    """Those that the navigation offers for this data."""
    pages = [page for page in WORK_PAGES if _misfit(page, workspace) is None]
    if "compare" in pages and len(workspace.evaluation.models) == 1:
        pages.remove("compare")
    return pages


def _misfit(page: str, workspace: Workspace) -> str | None:
    """Why the page cannot show the data, as a key under `unfit` in the catalogue; None if it can."""
    evaluation = workspace.evaluation
    task = evaluation.task
    if page in TASK_PAGES:
        return None if task.page == page else f"needs_{page}"
    if page not in THRESHOLD_PAGES:
        return None
    if not task.is_classification:
        return "compare_regression" if page == "compare" else "needs_classes"
    ranking = workspace.binary.ranking
    if page == "compare" and len(evaluation.models) == 1 and not ranking.has_scores:
        return "needs_scores"
    if page in ("decide", "compare") and not ranking.has_both_classes:
        return "needs_both_classes"
    # Only a binary model's other scores can be recalibrated.
    can_calibrate = ranking.has_probabilities if task.has_classes else ranking.has_scores
    if page == "calibration" and not can_calibrate:
        return "needs_probabilities"
    return None


def instead_of(page: str, workspace: Workspace, t: Translator) -> list[Block]:
    """For a page that does not fit: why, the data's own page, and a sample for this one. Otherwise empty."""
    why = _misfit(page, workspace)
    if why is None:
        return []
    ways: list[Block] = [
        link_to_results(workspace, t),
        Link(t("app.change_data"), address("data", workspace, t.language)),
        Button(t("app.try_sample"), "sample", sample_for(page), t.language, then=address(page, None, t.language)),
    ]
    task = Phrase(f"task.{workspace.dataset.rows.data.task}")
    return [Paragraph(t(f"unfit.{why}", task=task), "info"), Line(ways)]
