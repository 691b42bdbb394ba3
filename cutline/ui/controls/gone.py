"""What stands in place of a page whose data the server no longer has."""

from cutline.text import Translator
from cutline.ui.controls import navigation
from cutline.ui.controls.sources import KEEPING, predictions_upload
from cutline.ui.session.store import STORE
from cutline.ui.session.workspace import Workspace
from cutline.views.blocks import Block, Line, Link, Paragraph, Stack


def why_gone(owner: str, workspace_id: str, t: Translator) -> str:
    return t(f"gone.{STORE.why_gone(owner, workspace_id)}", minutes=max(round(STORE.idle_seconds / 60), 1))


def gone_page(workspace_id: str, other: Workspace, t: Translator) -> list[Block]:
    """`other` is only linked to. The browser shows the second part once it is sure that it has no copy."""
    ways: list[Block] = [
        Paragraph(t("gone.lead"), "lead"),
        Paragraph(why_gone(other.owner, workspace_id, t)),
        predictions_upload(t),
        KEEPING,
        Line([Link(t("gone.other_data"), navigation.address("data", other, t.language))]),
    ]
    return [Stack([Paragraph(t("gone.restoring"))], "cl-restoring"), Stack(ways, "cl-gone")]
