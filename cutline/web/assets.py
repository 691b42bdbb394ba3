"""The scripts and styles, as files for the app to serve and as text for the report to carry."""

import base64
import hashlib
import importlib.util
import posixpath
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

STATIC = Path(__file__).with_name("static")

# In the order of the cascade.
APP_STYLES = (
    "shared/blocks.css",
    "shared/controls.css",
    "course/exercises/exercise.css",
    "explorer/explorer.css",
    "app/frame.css",
    "app/streamlit.css",
    "course/glossary.css",
    "course/lessons/lesson.css",
)
REPORT_STYLES = ("shared/blocks.css", "explorer/explorer.css", "standalone/report.css")
COURSE_STYLES = (
    "shared/blocks.css",
    "shared/controls.css",
    "explorer/explorer.css",
    "app/frame.css",
    "standalone/report.css",
    "course/lessons/lesson.css",
    "course/exercises/exercise.css",
    "course/glossary.css",
)

_RELATIVE_IMPORT = re.compile(r'from "(\.\.?/.+?)"')


@cache
def files() -> dict[str, Path]:
    """By the name that the browser asks for. Plotly's own copy is used, so nothing is fetched from outside."""
    plotly = importlib.util.find_spec("plotly")
    assert plotly is not None
    assert plotly.origin is not None
    ours = {path.relative_to(STATIC).as_posix(): path for path in sorted(STATIC.rglob("*")) if path.is_file()}
    return ours | {"plotly.min.js": Path(plotly.origin).with_name("package_data") / "plotly.min.js"}


@cache
def version() -> str:
    """Changes with any file, so that a browser may keep each for good."""
    return hashlib.sha256(b"".join(path.read_bytes() for path in files().values())).hexdigest()[:12]


def text(name: str) -> str:
    return files()[name].read_text(encoding="utf-8")


def styles(names: Iterable[str]) -> str:
    return "".join(text(name) for name in names)


def inline_modules(entry: str) -> dict[str, str]:
    """An import map that holds `entry` and all that it imports, for a page with no server behind it."""
    modules: dict[str, str] = {}
    waiting = [entry]
    while waiting:
        name = waiting.pop()
        if f"cutline/{name}" in modules:
            continue
        source = text(name)
        # A data URL has no folder, so each relative import becomes a name in the map.
        for relative in _RELATIVE_IMPORT.findall(source):
            imported = posixpath.normpath(posixpath.join(posixpath.dirname(name), relative))
            source = source.replace(f'from "{relative}"', f'from "cutline/{imported}"')
            waiting.append(imported)
        encoded = base64.b64encode(source.encode()).decode()
        modules[f"cutline/{name}"] = f"data:text/javascript;charset=utf-8;base64,{encoded}"
    return modules
