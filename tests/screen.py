"""The app without a browser: a visitor who uses its controls, and what the pages then show.

Tests of pages go through here, so that this is their only contact with the app's internals.
"""

import html
import json
import re
import secrets
from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import numpy as np
import streamlit as st

from cutline.intake.predictions import Roles
from cutline.intake.read import File
from cutline.text import Translator
from cutline.ui.controls import navigation
from cutline.ui.http import downloads, server
from cutline.ui.session import loading
from cutline.ui.session.actions import ACTIONS
from cutline.ui.session.samples import sample
from cutline.ui.session.store import STORE
from cutline.ui.streamlit import panels

NUMBER = r"([-−]?[\d,.]*\d)"


def numbers_in(text, pattern):
    """The numbers that stand where the regular expression has a #."""
    match = re.search(pattern.replace("#", NUMBER), text)
    assert match, f"{pattern!r} is not in: {text}"
    return [float(number.replace(",", "").replace("−", "-")) for number in match.groups()]


def numbers_of(text):
    """Every number in a text, in order. Quoted names hold none."""
    unquoted = re.sub("“.*?”", "", text)
    return [float(number.replace(",", "").replace("−", "-")) for number in re.findall(rf"(?<!\w){NUMBER}", unquoted)]


def cells_of(traces):
    """The numbers that are written in a matrix figure's cells, with the true class down."""
    labels = traces[-1]
    size = int(max(*labels["x"], *labels["y"])) + 1
    cells = np.zeros((size, size))
    for column, row, text in zip(labels["x"], labels["y"], labels["text"], strict=True):
        [cells[int(row), int(column)]] = numbers_of(text)
    return cells


def text_of(markup):
    without_scripts = re.sub(r"<script.*?</script>", "", markup, flags=re.S)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", without_scripts)).split())


def stray_spaces(text):
    """Where Chinese has a space too many or too few, outside quoted names."""
    han = "\u3400-\u9fff"
    marks = "，。、；：？！（）“”"
    faults = f"[{han}] +[{han}]|[{han}\\w] [{marks}]|[{marks}] [{han}\\w]|[{han}][A-Za-z0-9]|[A-Za-z0-9%][{han}]"
    if not re.search(f"[{han}]", text):
        return []
    unquoted = re.sub("“.*?”", "“”", text)
    return [unquoted[max(match.start() - 8, 0) : match.end() + 8] for match in re.finditer(faults, unquoted)]


def _inside(tag, markup):
    return re.findall(rf"<{tag}\b[^>]*>(.*?)</{tag}>", markup, re.S)


def _attributes(tag):
    return {name: html.unescape(value) for name, value in re.findall(r'([\w-]+)="([^"]*)"', tag)}


@dataclass(frozen=True)
class Control:
    kind: str
    action: str
    name: str
    value: str
    """What a box holds, or what a button or a choice sends."""
    label: str = ""
    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Page:
    html: str
    bar: str = ""
    """The HTML of what stands around the page."""
    explorer: dict | None = None

    @cached_property
    def text(self):
        return text_of(self.html)

    def paragraph(self, pattern):
        """The first one in which the regular expression is found."""
        paragraphs = [text for text in map(text_of, _inside("p", self.html)) if re.search(pattern, text)]
        assert paragraphs, f"{pattern!r} is not in: {self.text}"
        return paragraphs[0]

    def styled(self, style):
        return [text_of(inner) for inner in re.findall(rf'<p class="cl-{style}">(.*?)</p>', self.html, re.S)]

    def numbers(self, pattern):
        return numbers_in(self.text, pattern)

    def stat(self, label):
        """The numbers under the first label in which the regular expression is found."""
        stats = zip(_inside("dt", self.html), _inside("dd", self.html), strict=True)
        values = [text_of(value) for name, value in stats if re.search(label, text_of(name))]
        assert values, f"{label!r} is not in: {self.text}"
        return numbers_of(values[0])

    def table(self, heading):
        """The rows of the first table that has such a heading, as texts. The header is the first."""
        return [[text_of(cell) for cell in row] for row in self._cells(heading)]

    def bold(self, heading):
        """For each row of that table, by its first cell, the numbers of the columns that are bold."""
        rows = self._cells(heading)[1:]
        return {text_of(row[0]): [index for index, cell in enumerate(row) if "<strong" in cell] for row in rows}

    def _cells(self, heading):
        for table in _inside("table", self.html):
            rows = [_inside("t[hd]", row) for row in _inside("tr", table)]
            if any(re.search(heading, text_of(cell)) for cell in rows[0]):
                return rows
        raise AssertionError(f"No table has {heading!r} in: {self.text}")

    def figure(self, title):
        """That of the first chart with such a title."""
        for figure in _inside("figure", self.html):
            if re.search(title, text_of(_inside("span", figure)[0])):
                return json.loads(_inside("script", figure)[0])
        raise AssertionError(f"No chart is called {title!r} in: {self.text}")

    def traces(self, title):
        return self.figure(title)["data"]

    def trace(self, title, name):
        return next(trace for trace in self.traces(title) if trace.get("name", "").startswith(name))

    @cached_property
    def controls(self):
        """Those of the page, then those of the bar."""
        controls = []
        markup = self.html + self.bar
        for match in re.finditer(r"<(input|select|textarea|button)\b[^>]*data-action[^>]*>", markup):
            tag = match[1]
            attributes = _attributes(match[0])
            inner = "" if tag == "input" else markup[match.end() : markup.index(f"</{tag}>", match.end())]
            value = attributes.get("data-value", attributes.get("value", ""))
            if attributes.get("type") == "checkbox":
                value = "on" if " checked" in match[0] else ""
            options = tuple(map(html.unescape, re.findall(r'<option value="([^"]*)"', inner)))
            kind = attributes.get("type", tag)
            name = attributes["data-name"]
            controls.append(Control(kind, attributes["data-action"], name, value, text_of(inner), options))
        return controls

    def control(self, action, name=None):
        matches = [control for control in self.controls if control.action == action and name in (None, control.name)]
        assert matches, f"The page has no control for {action} {name}"
        return matches[0]

    def button(self, label):
        matches = [control for control in self.controls if control.kind == "button" and re.search(label, control.label)]
        assert matches, f"No button is called {label!r} in: {self.text}"
        return matches[0]


def csv(frame):
    return frame.to_csv(index=False).encode()


@cache
def _compiled(path):
    return compile(Path(path).read_text(encoding="utf-8"), str(path), "exec")


def _run(path):
    exec(_compiled(path), {"__name__": "__main__", "__file__": str(path)})


class Visitor:
    """Someone new, who shares nothing with any other visitor but the samples."""

    def __init__(self):
        self.workspace = STORE.open(secrets.token_hex(), sample("diabetes"))

    def _follow(self, outcome):
        self.workspace = outcome or self.workspace
        self.workspace.version += 1
        return self

    def do(self, action, name="", value=""):
        return self._follow(ACTIONS[action](self.workspace, name, str(value)))

    def set(self, **settings):
        for name, value in settings.items():
            self.do("set", name, value)
        return self

    def press(self, button):
        return self.do(button.action, button.name, button.value)

    def upload(self, content, name="scores.csv"):
        return self._follow(loading.load_predictions(self.workspace, [File(name, content)]))

    def upload_each(self, frames):
        files = [File(name, csv(frame)) for name, frame in frames.items()]
        return self._follow(loading.load_predictions(self.workspace, files))

    def upload_truth(self, content, name="truth.csv"):
        return self._follow(loading.load_truth(self.workspace, File(name, content)))

    def upload_settings(self, content):
        return self._follow(loading.load_settings(self.workspace, content))

    def download(self, name):
        content = downloads.download(name, self.workspace, Translator("en"))[1]
        return content if isinstance(content, bytes) else content.encode()

    def results(self):
        return json.loads(self.download("metrics.json"))

    def report(self):
        """The whole report, which takes far longer than a page."""
        return Page(self.download("review.html").decode().partition("<main")[2].partition("</main>")[0])

    def saved_settings(self, saving):
        """The settings file that will "keep" the rule or choose it "again". What is selected stays as it is."""
        with mock.patch.dict(self.workspace.selected, saving=saving):
            return self.download("cutline-settings.json")

    @property
    def data_id(self):
        return self.workspace.id

    @property
    def selection(self):
        return dict(self.workspace.selected)

    @property
    def is_asked(self):
        """Whether an upload waits for an answer."""
        return self.workspace.pending is not None

    @property
    def pages(self):
        return navigation.pages_for(self.workspace)

    def page(self, name, language="en"):
        """Runs the app's own script, as a reload does, with plain stand-ins for Streamlit's session."""
        sent = []

        def page_of(path, url_path, title, **_):
            return SimpleNamespace(url_path=url_path, title=title, run=lambda: _run(path))

        session = mock.patch.multiple(
            st,
            session_state={"owner": self.workspace.owner},
            query_params={"data": self.workspace.id, "lang": language},
            context=SimpleNamespace(cookies={}, locale=language),
            Page=page_of,
            navigation=lambda pages, **_: next(page for page in pages if page.url_path == name),
            set_page_config=lambda **_: None,
        )
        with session, mock.patch.object(panels, "_COMPONENT", lambda data, **_: sent.append(data["content"])):
            _run(server.SCRIPT)
        frame, *contents = sent
        explorer = next((content for content in contents if "views" in content), None)
        return Page("\n".join(content.get("html", "") for content in contents), frame["html"], explorer)


def visitor_with(frame, **options):
    """A visitor who has uploaded the table, and a settings file with these of `cutline.evaluate`'s options."""
    role_names = {field.name for field in fields(Roles)}
    document = {
        "format": "cutline-settings",
        "version": 2,
        "roles": {name: value for name, value in options.items() if name in role_names},
        "settings": {name: value for name, value in options.items() if name not in role_names},
    }
    visitor = Visitor().upload_settings(json.dumps(document).encode()).upload(csv(frame))
    assert not visitor.is_asked, visitor.page("data").text
    return visitor


def shown(page, frame, **options):
    """A page for this table and these options. The page "report" shows the report's first screen."""
    return visitor_with(frame, **options).page(page)


def assert_says(page, said, unsaid):
    """Both are patterns. Of the Report page, only what the reader would get counts."""
    text = page.text.rpartition("The reader's first screen")[2]
    assert re.search(said, text), text
    assert re.findall(unsaid, text) == []


def fraud_sample(**typed):
    """A visitor who has typed these in place of the sample's own settings. Its rows are read and sorted only once."""
    return Visitor().do("sample", "synthetic_fraud", "en").set(cost_fn="", group="").set(**typed)
