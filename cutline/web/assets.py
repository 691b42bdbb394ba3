"""The scripts and styles, as files for the app to serve and as text for the report to carry."""

import base64
import hashlib
import importlib.util
import re
from functools import cache
from pathlib import Path

STATIC = Path(__file__).with_name("static")


@cache
def files() -> dict[str, Path]:
    """By the name that the browser asks for. Plotly's own copy is used, so nothing is fetched from outside."""
    plotly = importlib.util.find_spec("plotly")
    assert plotly is not None
    assert plotly.origin is not None
    own = {path.name: path for path in sorted(STATIC.iterdir())}
    return own | {"plotly.min.js": Path(plotly.origin).with_name("package_data") / "plotly.min.js"}


@cache
def version() -> str:
    """Changes with any file, so that a browser may keep each for good."""
    return hashlib.sha256(b"".join(path.read_bytes() for path in files().values())).hexdigest()[:12]


def text(name: str) -> str:
    return files()[name].read_text(encoding="utf-8")


def inline_modules(entry: str) -> dict[str, str]:
    """An import map that holds `entry` and all that it imports, for a page with no server behind it."""
    modules: dict[str, str] = {}
    waiting = [entry]
    while waiting:
        name = waiting.pop()
        if f"cutline/{name}" not in modules:
            source = text(name)
            waiting += re.findall(r'from "\./(.+?)"', source)
            encoded = base64.b64encode(source.replace('from "./', 'from "cutline/').encode()).decode()
            modules[f"cutline/{name}"] = f"data:text/javascript;charset=utf-8;base64,{encoded}"
    return modules
