"""Our own HTML and charts on a Streamlit page. Users' text goes through here, never through Streamlit's Markdown."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from cutline.text import Translator
from cutline.ui.http.server import ASSETS
from cutline.ui.session.workspace import Workspace
from cutline.ui.streamlit import state
from cutline.views.blocks import Block
from cutline.web import assets
from cutline.web.markup import render_blocks

# Shadow DOM would break Plotly.
_COMPONENT = st.components.v2.component("cutline_panel", js=assets.text("app/component.js"), isolate_styles=False)


def panel(
    module: str, content: dict[str, Any], key: str, on_change: Callable[[dict[str, Any]], None] | None = None
) -> None:
    """Mount the Panel of `web/static/<module>.js`. `on_change` gets what it sends, before the next run."""

    def receive() -> None:
        if on_change and (change := st.session_state[key].get("change")):
            on_change(change)

    data = {
        "assets": f"{ASSETS}/{assets.version()}/",
        "styles": assets.APP_STYLES,
        "language": "zh-Hans" if state.translator().language == "zh" else "en",
        "waiting": state.translator()("app.working"),
        "module": module,
        "content": content,
    }
    _COMPONENT(key=key, data=data, on_change_change=receive)


def show(blocks: Sequence[Block], key: str, version: int = 0) -> None:
    if blocks:
        panel("app/blocks", {"html": render_blocks(blocks, state.translator()), "version": version}, key)


def draw(page: Callable[[Workspace, Translator], Sequence[Block]]) -> None:
    """A page is a function, because a script's own variables would keep the data alive after its eviction."""
    workspace = state.workspace()
    version, t = workspace.version, state.translator().for_costs(workspace.settings.has_costs)
    show(page(workspace, t), page.__name__, version)
