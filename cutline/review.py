"""The way in for notebooks and the command line: data and options in, results and a report out."""

from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from cutline import exports
from cutline.analysis import evaluation
from cutline.analysis.evaluation import Evaluation
from cutline.analysis.study import Study
from cutline.intake.build import build_predictions
from cutline.intake.join import join
from cutline.intake.numbers import DecimalMark
from cutline.intake.read import read_file, read_frame, read_path
from cutline.intake.table import Table
from cutline.messages import CutlineError
from cutline.recipe import Recipe
from cutline.report.document import report_html
from cutline.report.provenance import ReportOptions
from cutline.text import LANGUAGES, Language, Translator

Data = pd.DataFrame | str | PathLike[str]


@dataclass(frozen=True, repr=False)
class Review:
    """The results for one table of predictions."""

    _evaluation: Evaluation
    _recipe: Recipe

    def __repr__(self) -> str:
        data = self._evaluation.study.predictions
        return f"Review(task={data.task!r}, rows={data.rows}, models={[each.name for each in data.models]})"

    @property
    def metrics(self) -> pd.DataFrame:
        """One row per model, with the JSON's metric keys as columns."""
        return exports.metrics_frame(self._evaluation).set_index("model")

    def thresholds(self) -> pd.DataFrame:
        """Counts, rates and cost at each threshold of the model in focus."""
        result = self._evaluation.in_focus.binary
        if result is None or not result.problem.has_scores:
            raise CutlineError("no_threshold_table")
        return exports.threshold_frame(result)

    def to_dict(self, lang: Language = "en") -> dict[str, Any]:
        """What `cutline evaluate --json` prints."""
        return self._evaluation.to_dict(_translator(lang))

    def to_html(self, *, title: str = "", notes: str = "", lang: Language = "en", include_rows: bool = False) -> str:
        """The review report."""
        return report_html(self._evaluation, ReportOptions(title, notes, include_rows), _translator(lang))

    def save_report(
        self,
        path: str | PathLike[str],
        *,
        title: str = "",
        notes: str = "",
        lang: Language = "en",
        include_rows: bool = False,
    ) -> None:
        exports.write_whole(
            Path(path), self.to_html(title=title, notes=notes, lang=lang, include_rows=include_rows).encode()
        )

    def save_settings(self, path: str | PathLike[str]) -> None:
        """The roles and settings, for `settings=`, `--settings` or the app to load."""
        exports.write_whole(Path(path), self._recipe.to_json().encode())


def evaluate(
    data: Data, *, truth_file: Data | None = None, settings: str | PathLike[str] | None = None, **options: Any
) -> Review:
    """Evaluate a DataFrame or a file of predictions.

    `options` are those of `cutline evaluate`, with underscores: `truth="y"`, `score=["a", "b"]`, `cost_fn=5`.
    They override those in the `settings` file. Raises CutlineError for input that is refused.
    """
    return Review(*run(data, truth_file, settings, options))


def run(
    data: Data, truth_file: Data | None, settings: str | PathLike[str] | None, options: dict[str, Any]
) -> tuple[Evaluation, Recipe]:
    recipe = (Recipe() if settings is None else Recipe.from_json(read_file(Path(settings)))).with_options(options)
    reading = recipe.reading
    table = _table(data, reading.sheet, reading.decimal)
    if truth_file is not None:
        table = join(table, _table(truth_file, reading.truth_sheet, reading.decimal), reading.join_on)
    elif options.get("join_on"):
        raise CutlineError("join_without_file")
    study = Study(build_predictions(table, recipe.roles))
    study.require_known_names(recipe.settings)
    results = evaluation.evaluate(study, recipe.settings)
    results.require_feasible()
    return results, replace(recipe, roles=study.predictions.roles)


def _table(data: Data, sheet: str | None, decimal: DecimalMark | None) -> Table:
    if isinstance(data, str | PathLike):
        return read_path(Path(data), sheet, decimal)
    if not isinstance(data, pd.DataFrame):
        raise CutlineError("not_a_frame", kind=type(data).__name__)
    return read_frame(data, "DataFrame", decimal)


def _translator(language: Language) -> Translator:
    if language not in LANGUAGES:
        raise CutlineError("bad_setting", setting="lang", value=language)
    return Translator(language)
