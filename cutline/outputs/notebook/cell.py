"""A review in a notebook's cell: a page of its own in a frame, so that it works offline and in an export."""

import base64
import gzip
import html
import importlib.util
import secrets
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from cutline.analysis.evaluation import Evaluation
from cutline.analysis.options import parse_number
from cutline.analysis.rules.threshold import Band
from cutline.analysis.settings import Settings
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.outputs.corrections import argument_hint, sampling_paragraphs
from cutline.outputs.explorer.payload import explorer_payload
from cutline.outputs.report.sections import Section, findings
from cutline.text import Translator
from cutline.text.messages import CutlineError
from cutline.views.cells import notices
from cutline.views.checks.requirements import requirements_view
from cutline.views.rules.decide import on_new_data
from cutline.views.sampling import other_notes
from cutline.views.tasks import presenter_for
from cutline.web import assets
from cutline.web.markup import render
from metrics_core.caching import cached_property


@dataclass(frozen=True, eq=False)
class Cell:
    evaluation: Evaluation
    t: Translator
    identity: str = field(default_factory=lambda: secrets.token_hex(8))

    def html(self) -> str:
        t = self.t.under(self.evaluation.settings)
        page = render(
            "cell",
            t,
            identity=self.identity,
            sections=self._sections(t),
            styles=assets.styles(assets.REPORT_STYLES),
            plotly=_packed_plotly(),
            modules=assets.inline_modules("standalone/cell.js"),
        )
        return (
            f'<iframe title="Cutline" width="100%" height="760" frameborder="0" srcdoc="{html.escape(page)}"></iframe>'
        )

    @property
    def _explorable(self) -> BinaryResult | None:
        return presenter_for(self.evaluation, self.t).explorable

    def _sections(self, t: Translator) -> list[Section]:
        presenter = presenter_for(self.evaluation, t)
        result = presenter.explorable
        sampling = sampling_paragraphs(self.evaluation, argument_hint, t)
        above = [Section("", [*sampling])] if sampling else []
        if result is None:
            return [*above, *findings(self.evaluation, False, t)]
        below = [
            *on_new_data(result, t),
            *notices(other_notes(presenter.warnings()), t),
            *requirements_view(self.evaluation, t),
        ]
        return [*above, Section("", [], explorer_payload(result, t)), Section("", below)]

    def display(self, text: str) -> None:
        from IPython.display import display  # only IPython calls this

        display({"text/html": self.html(), "text/plain": text}, raw=True)  # type: ignore[no-untyped-call]
        if self._link is not None:
            display(self._link)  # type: ignore[no-untyped-call]

    @cached_property
    def _link(self) -> Any:
        """An unseen widget that hears what the explorer shows. None without anywidget, or an explorer."""
        if self._explorable is None or importlib.util.find_spec("anywidget") is None:
            return None
        from cutline.outputs.notebook.link import Link

        return Link(identity=self.identity)

    def settings(self) -> Settings:
        """With whatever has been moved in the explorer."""
        result = self._explorable
        if result is None:
            raise CutlineError("no_threshold_table")
        if self._link is None:
            raise CutlineError("needs_anywidget")
        settings = self.evaluation.settings
        shown = self._link.shown
        if not shown:
            return settings

        costs: dict[str, Any] = {f"cost_{cell}": float(cost) for cell, cost in shown["costs"].items()}
        settings = replace(settings, **costs, prevalence=shown["prevalence"], model=result.model.name)
        if shown["follows"] or not result.ranking.has_scores:
            return settings
        threshold = parse_number(shown["threshold"])
        if isinstance(result.rule, Band):
            moved = result.rule.saved_at(threshold, parse_number(shown["low"]))
        else:
            moved = {result.ranking.name: threshold}
        return replace(settings, thresholds={**settings.thresholds, **moved})


@cache
def _packed_plotly() -> str:
    """A third of the size, in every saved cell."""
    return base64.b64encode(gzip.compress(assets.text(assets.PLOTLY).encode(), 6, mtime=0)).decode()
