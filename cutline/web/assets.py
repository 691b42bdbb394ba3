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
PLOTLY = "plotly.min.js"
APP_STYLE_SHEET = "app.css"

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
    return ours | {PLOTLY: Path(plotly.origin).with_name("package_data") / PLOTLY}


@cache
def contents() -> dict[str, bytes]:
    """What the app serves: the files, and its styles as one sheet."""
    served = {name: path.read_bytes() for name, path in files().items()}
    return served | {APP_STYLE_SHEET: styles(APP_STYLES).encode()}


@cache
def version() -> str:
    """Changes with any file, so that a browser may keep each for good."""
    return hashlib.sha256(b"".join(contents().values())).hexdigest()[:12]


def text(name: str) -> str:
    return files()[name].read_text(encoding="utf-8")


def styles(names: Iterable[str]) -> str:
    return "".join(text(name) for name in names)


def imported_by(*entries: str) -> list[str]:
    """These modules and all that they import."""
    names = list(entries)
    for name in names:  # it grows on the way
        names += [imported for imported in _imports_of(name).values() if imported not in names]
    return names


def _imports_of(name: str) -> dict[str, str]:
    """The name of each imported module, by the path that stands in the source."""
    folder = posixpath.dirname(name)
    return {path: posixpath.normpath(posixpath.join(folder, path)) for path in _RELATIVE_IMPORT.findall(text(name))}


def inline_modules(entry: str) -> dict[str, str]:
    """An import map that holds `entry` and all that it imports, for a page with no server behind it."""
    modules: dict[str, str] = {}
    for name in imported_by(entry):
        source = text(name)
        # A data URL has no folder, so each relative import becomes a name in the map.
        for path, imported in _imports_of(name).items():
            source = source.replace(f'from "{path}"', f'from "cutline/{imported}"')
        encoded = base64.b64encode(source.encode()).decode()
        modules[f"cutline/{name}"] = f"data:text/javascript;charset=utf-8;base64,{encoded}"
    return modules
