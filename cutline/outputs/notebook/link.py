"""The widget that brings an explorer's state back to Python. It needs the `notebook` extra."""

import anywidget
import traitlets

from cutline.web import assets


class Link(anywidget.AnyWidget):
    _esm = assets.text("standalone/cell_link.js")
    identity = traitlets.Unicode().tag(sync=True)
    shown = traitlets.Dict().tag(sync=True)

    def __repr__(self) -> str:
        return ""
