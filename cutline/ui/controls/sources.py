"""The ways to bring data in: files, pasted cells, a truth file, saved settings, recent data and the samples."""

from typing import Any

from cutline.analysis.evaluation import TASKS
from cutline.text import Translator
from cutline.ui.controls import navigation
from cutline.ui.session import keeping
from cutline.ui.session.samples import SAMPLES
from cutline.ui.session.store import STORE
from cutline.ui.session.workspace import NEXT_SETTINGS, Workspace
from cutline.views.blocks import Block, Button, Details, Field, Heading, Line, Paragraph, Stack, Upload

# The browser fills it with the switch and the recent data, since only it knows what it has kept.
KEEPING = Stack([], "cl-keeping")


def sources(workspace: Workspace, t: Translator) -> list[Block]:
    settings_upload = Upload("settings", t("data.settings_upload"), t("data.settings_file_label"))
    # The two stacks stand even when empty, so that what follows them keeps its place in the page.
    return [
        predictions_upload(t),
        _paste(t),
        _truth_file(workspace, t),
        Details(t("data.settings_file"), [settings_upload]),
        Stack(_waiting_settings(workspace, t)),
        KEEPING,
        Heading(t("data.samples")),
        *_samples(t),
    ]


def predictions_upload(t: Translator) -> Upload:
    return Upload("predictions", t("data.upload"), t("data.formats"), is_multiple=True)


def _paste(t: Translator) -> Details:
    box = Field("pasted", t("data.paste_label"), "", "long", action="")
    button = Button(t("data.paste_button"), "paste", t("data.pasted_name"), takes="pasted")
    return Details(t("data.paste"), [box, button])


def _truth_file(workspace: Workspace, t: Translator) -> Details:
    truth = workspace.intake.truth
    blocks: list[Block] = []
    if truth:
        blocks.append(Line([Paragraph(truth.name), Button(t("data.remove_truth"), "remove_truth")], "offer"))
    blocks.append(Upload("truth", t("data.truth_upload"), t("data.truth_file_label")))
    lacks_truth = workspace.pending is not None and workspace.pending.error.code in ("no_truth", "which_truth_if_any")
    return Details(t("data.truth_file"), blocks, is_open=truth is not None or lacks_truth)


def _waiting_settings(workspace: Workspace, t: Translator) -> list[Block]:
    if NEXT_SETTINGS not in workspace.selected:
        return []
    return [Paragraph(t("data.settings_loaded"), "info"), Line([Button(t("data.remove_settings"), "remove_settings")])]


def keeping_facts(owner: str, t: Translator) -> dict[str, Any]:
    """What the browser fills `KEEPING` from: its words, and the data that the server holds for this visitor."""
    held = [
        keeping.summary(workspace) | {"canBeKept": keeping.can_be_kept(workspace)} for workspace in STORE.recent(owner)
    ]
    return {"held": held, "words": t.section("keeping")}


def _samples(t: Translator) -> list[Block]:
    buttons: list[Block] = []
    for name, (task, _) in SAMPLES.items():
        first_page = navigation.address(TASKS[task].page, None, t.language)
        about = t(f"sample.{name}_about")
        buttons.append(Button(t(f"sample.{name}"), "sample", name, t.language, tip=about, then=first_page))
    return buttons
