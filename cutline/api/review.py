"""The results for one table of predictions, as tables, figures, files and a notebook's live cell."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from cutline.analysis.checks.labels_needed import LabelsNeeded, labels_needed
from cutline.analysis.evaluation import Evaluation
from cutline.analysis.options import Options
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.api import frames
from cutline.api.policy import Policy
from cutline.api.server import Server
from cutline.api.sources import Sources
from cutline.outputs import exports
from cutline.outputs.document import document
from cutline.outputs.notebook.cell import Cell
from cutline.outputs.report.charts import charts_of, plotly_figure
from cutline.outputs.report.document import report_html
from cutline.outputs.tables import table_frame
from cutline.outputs.terminal import short_text
from cutline.text import LANGUAGES, Language, Translator
from cutline.text.messages import CutlineError
from cutline.views.methods import methods
from metrics_core.caching import cached_property

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


@dataclass(frozen=True, repr=False)
class Review:
    """The results for one table of predictions."""

    _evaluation: Evaluation
    _sources: Sources

    @property
    def _options(self) -> Options:
        return self._sources.options_of(self._evaluation)

    def __repr__(self) -> str:
        data = self._evaluation.data
        rows = len(self._evaluation.parts.measured)
        return f"Review(task={data.task!r}, rows={rows}, models={[model.name for model in data.models]})"

    def __str__(self) -> str:
        return short_text(self._evaluation, self._translator(None))

    def _translator(self, language: Language | None) -> Translator:
        if language not in (None, *LANGUAGES):
            raise CutlineError("bad_setting", setting="lang", value=language)
        t = Translator(language or self._options.report.language or "en")
        return t.under(self._evaluation.settings).for_costs(True)

    @property
    def metrics(self) -> pd.DataFrame:
        """One row per model, with the JSON's metric keys as columns."""
        return exports.metrics_frame(self._evaluation).set_index("model")

    @property
    def segments(self) -> pd.DataFrame:
        """One row for each model, segment and metric, with its 95% interval."""
        return frames.segments(self._evaluation)

    @property
    def periods(self) -> pd.DataFrame:
        """The same for each period of `time`."""
        return frames.periods(self._evaluation)

    @property
    def folds(self) -> pd.DataFrame:
        """The same for each fold."""
        return frames.folds(self._evaluation)

    @property
    def comparisons(self) -> pd.DataFrame:
        """One row for each pair of models."""
        return frames.comparisons(self._evaluation)

    @property
    def requirements(self) -> pd.DataFrame:
        """One row for each requirement, with its verdict."""
        return frames.requirements(self._evaluation)

    @property
    def changes(self) -> pd.DataFrame:
        """The file's rows that each model broke or fixed against the baseline, the worst first.

        They are indexed by the model, the change ("broken" or "fixed") and the row's number in the file.
        """
        return frames.changes(self._evaluation)

    @property
    def policy(self) -> Policy:
        """The rule of the model that the review is about. It decides new rows."""
        return Policy.of(self._evaluation.leading)

    @property
    def net_benefits(self) -> pd.DataFrame:
        """Each model's net benefit at a few risks, and the leading model's over each other, with 95% intervals.

        The risks are the cut-offs in `at`, or else round ones from `min_risk` to `max_risk`.
        """
        return frames.net_benefits(self._evaluation)

    def thresholds(self, at: float | Iterable[float] | None = None) -> pd.DataFrame:
        """Counts, rates and cost at each threshold of the model that the review is about.

        With `at`: a row for every model at each of those cut-offs, with net benefit and 95% intervals.
        """
        result = self._evaluation.leading
        if at is not None and isinstance(result, BinaryResult):
            options = Options(settings=self._evaluation.settings.without("at")).overridden({"at": at})
            return frames.cutoffs(replace(self._evaluation, settings=options.settings))
        if not (isinstance(result, BinaryResult) and result.ranking.has_scores):
            raise CutlineError("no_threshold_table")
        return exports.threshold_frame(result.measured)

    def labels_needed(self, half_width: float) -> LabelsNeeded:
        """About how many more labels would narrow the main interval to this. For binary data it is recall's."""
        return labels_needed(self._evaluation.leading, half_width)

    def table(self, name: str, *, split_intervals: bool = False, lang: Language | None = None) -> pd.DataFrame:
        """A table for a paper, as text. With `split_intervals`, each interval's limits get columns of their own."""
        return table_frame(self._evaluation, name, split_intervals, self._translator(lang))

    def figure(self, name: str, *, lang: Language | None = None) -> "Figure":
        """One of `figure_names` as a Plotly figure."""
        return plotly_figure(self._evaluation, name, self._translator(lang))

    @property
    def figure_names(self) -> list[str]:
        return list(dict.fromkeys(chart.name for chart in charts_of(self._evaluation, Translator("en"))))

    def methods(self, lang: Language | None = None) -> str:
        """A paragraph for a paper: what was computed here, and the source of each method."""
        return methods(self._evaluation, self._translator(lang))

    def to_dict(self, lang: Language = "en") -> dict[str, Any]:
        """What `cutline evaluate --json` prints."""
        return document(self._evaluation, self._translator(lang))

    def to_html(
        self, *, title: str = "", notes: str = "", lang: Language | None = None, include_rows: bool = False
    ) -> str:
        """The review report. What is left out comes from the settings file; the language is otherwise English."""
        given = {"title": title, "notes": notes, "include_rows": include_rows}
        options = self._options.overridden({name: value for name, value in given.items() if value}).report
        return report_html(self._evaluation, options, self._translator(lang))

    def save_report(
        self,
        path: str | PathLike[str],
        *,
        title: str = "",
        notes: str = "",
        lang: Language | None = None,
        include_rows: bool = False,
    ) -> None:
        exports.write_whole(
            Path(path), self.to_html(title=title, notes=notes, lang=lang, include_rows=include_rows).encode()
        )

    def save_settings(self, path: str | PathLike[str], *, choose_again: bool = False) -> None:
        """The roles and settings, for `settings=`, `--settings` or the app to load.

        Chosen thresholds are saved as they stand. With `choose_again`, other data gets its own.
        """
        exports.write_whole(Path(path), self._sources.settings_file(self._evaluation, choose_again))

    def serve(self, *, port: int | None = None, open_browser: bool = True, wait: bool | None = None) -> Server:
        """Open the app on this data, on this machine only. A script waits for Ctrl-C, and a notebook goes on."""
        options = replace(self._sources.options, settings=self._evaluation.settings)
        return Server.start(replace(self._sources, options=options), port, open_browser, wait)

    @cached_property
    def _cell(self) -> Cell:
        return Cell(self._evaluation, self._translator(None))

    @property
    def dragged(self) -> "Review":
        """This review at the threshold and costs that its explorer now shows in the notebook."""
        evaluation = replace(self._evaluation, settings=self._cell.settings())
        evaluation.require_answerable()
        return replace(self, _evaluation=evaluation)

    def _repr_html_(self) -> str:
        return self._cell.html()

    def _ipython_display_(self) -> None:
        self._cell.display(str(self))
