"""Our own HTML and charts on a Streamlit page. Users' text goes through here, never through Streamlit's Markdown."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from cutline.text import Translator
from cutline.ui.controls.explorer import Explorer
from cutline.ui.http.names import ASSETS
from cutline.ui.http.server import STARTED
from cutline.ui.session.store import STORE
from cutline.ui.session.workspace import Workspace
from cutline.ui.streamlit import state
from cutline.ui.warming import prepare_next_pages_soon
from cutline.views.blocks import Block
from cutline.web import assets
from cutline.web.markup import render_blocks

Page = Callable[[Workspace, Translator], Sequence[Block] | Explorer]

# Shadow DOM would break Plotly.
_COMPONENT = st.components.v2.component("cutline_panel", js=assets.text("app/component.js"), isolate_styles=False)


def panel(module: str, content: dict[str, Any], key: str) -> None:
    """Mount the Panel of `web/static/<module>.js`."""
    t = state.translator()
    data = {
        "assets": f"{ASSETS}/{assets.version()}/",
        "styleSheet": assets.APP_STYLE_SHEET,
        "language": "zh-Hans" if t.language == "zh" else "en",
        "waiting": t("app.working"),
        "module": module,
        "content": content,
    }
    # The callback declares the event by which a panel has the page drawn again.
    _COMPONENT(key=key, data=data, on_change_change=lambda: None)


def show(blocks: Sequence[Block], key: str, version: int = 0) -> None:
    if blocks:
        panel("app/blocks", {"html": render_blocks(blocks, state.translator()), "version": version}, key)


def draw(page: Page) -> None:
    """A page is a function, because a script's own variables would keep the data alive after its eviction."""
    workspace = state.workspace()
    if workspace is None:  # it has gone since the frame was drawn
        st.rerun()
    version = workspace.version
    content = page(workspace, state.translator().under(workspace.settings))
    if isinstance(content, Explorer):
        show(content.above, "notes", version)
        panel("explorer/explorer", content.payload, "explorer")
        show(content.below(), "below", version)
        dataset = workspace.dataset
        is_sample = dataset.is_shared and dataset is not STORE.start
        if STARTED.is_set() and is_sample and dataset.rows.data.task == "binary":
            prepare_next_pages_soon(dataset)
    else:
        show(content, page.__name__, version)
