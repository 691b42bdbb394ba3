"""The way in for notebooks and the command line: data and options in, results and a report out."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, Never

import pandas as pd

from cutline import exports
from cutline.analysis.binary_result import BinaryResult
from cutline.analysis.document import document
from cutline.analysis.evaluation import Evaluation
from cutline.analysis.rows import Rows
from cutline.analysis.settings import Period
from cutline.intake.build import build_predictions
from cutline.intake.cost_matrix import CostMatrix, read_cost_matrix
from cutline.intake.dates import DateOrder, Every
from cutline.intake.numbers import DecimalMark
from cutline.intake.predictions import ScoreMeaning, Task
from cutline.intake.read import File, read_files
from cutline.messages import CutlineError
from cutline.options import Options
from cutline.report.document import report_html
from cutline.text import LANGUAGES, Language, Translator
from metrics_core.choice import Goal

Data = pd.DataFrame | str | PathLike[str]
Columns = str | Sequence[str] | None


@dataclass(frozen=True, repr=False)
class Review:
    """The results for one table of predictions."""

    _evaluation: Evaluation
    _options: Options

    def __repr__(self) -> str:
        data, rows = self._evaluation.data, len(self._evaluation.parts.measured)
        return f"Review(task={data.task!r}, rows={rows}, models={[each.name for each in data.models]})"

    @property
    def metrics(self) -> pd.DataFrame:
        """One row per model, with the JSON's metric keys as columns."""
        return exports.metrics_frame(self._evaluation).set_index("model")

    def thresholds(self) -> pd.DataFrame:
        """Counts, rates and cost at each threshold of the named model, or else the first."""
        result = self._evaluation.named_or_first
        if not (isinstance(result, BinaryResult) and result.ranking.has_scores):
            raise CutlineError("no_threshold_table")
        return exports.threshold_frame(result.measured)

    def to_dict(self, lang: Language = "en") -> dict[str, Any]:
        """What `cutline evaluate --json` prints."""
        return document(self._evaluation, _translator(lang))

    def to_html(
        self, *, title: str = "", notes: str = "", lang: Language | None = None, include_rows: bool = False
    ) -> str:
        """The review report. What is left out comes from the settings file; the language is otherwise English."""
        given = {"title": title, "notes": notes, "include_rows": include_rows}
        options = self._options.overridden({name: value for name, value in given.items() if value}).report
        return report_html(self._evaluation, options, _translator(lang or options.language or "en"))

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
        settings = self._options.settings if choose_again else self._evaluation.keeping_thresholds()
        exports.write_whole(Path(path), replace(self._options, settings=settings).to_json().encode())


def evaluate(
    data: Data | Sequence[Data],
    *,
    truth: Columns = None,
    score: Columns = None,
    predicted: Columns = None,
    weight: str | None = None,
    task: Task | None = None,
    positive: object = None,
    score_is: ScoreMeaning | None = None,
    lower_is_positive: Columns = None,
    ignore: Columns = None,
    model_column: str | None = None,
    target: str | None = None,
    names: Mapping[str, str] | None = None,
    threshold: float | str | None = None,
    thresholds: Mapping[str, float | str] | None = None,
    choose: Goal | None = None,
    cost_fn: float | None = None,
    cost_fp: float | None = None,
    cost_tp: float | None = None,
    cost_tn: float | None = None,
    cost_fn_column: str | None = None,
    cost_fp_column: str | None = None,
    cost_tp_column: str | None = None,
    cost_tn_column: str | None = None,
    by_stakes: bool | None = None,
    cost_review: float | None = None,
    max_reviewed: float | None = None,
    review_from: float | str | None = None,
    cost_matrix: Data | CostMatrix | None = None,
    cost_over: float | None = None,
    cost_under: float | None = None,
    recalibrate: bool | None = None,
    unit: str | None = None,
    prevalence: float | None = None,
    volume: float | None = None,
    period: Period | None = None,
    min_recall: float | None = None,
    min_precision: float | None = None,
    min_specificity: float | None = None,
    max_flagged: float | None = None,
    max_flagged_count: float | None = None,
    confidence: float | None = None,
    beta: float | None = None,
    max_fpr: float | None = None,
    group: str | None = None,
    cross: str | None = None,
    time: str | None = None,
    every: Every | None = None,
    date_order: DateOrder | None = None,
    require: str | Sequence[str] | None = None,
    model: str | None = None,
    split: str | None = None,
    no_split: bool | None = None,
    choose_on: str | None = None,
    measure_on: str | None = None,
    fold: str | None = None,
    cluster: str | None = None,
    sheet: str | None = None,
    decimal: DecimalMark | None = None,
    encoding: str | None = None,
    truth_file: Data | None = None,
    truth_sheet: str | None = None,
    join_on: Columns = None,
    settings: str | PathLike[str] | None = None,
    focus: str | None = None,
    goal: Goal | None = None,
    **unknown: Never,
) -> Review:
    """Evaluate predictions. An argument that is left out comes from `settings`, or is guessed, or has its default.

    Args:
        data: A DataFrame, or the path of a file or of a folder of Parquet parts. A list holds one for each model.
        truth, score, predicted, weight: The columns in these roles. Weights are frequencies.
        task, positive: The kind of predictions, and the positive class.
        score_is: Whether a score is for the positive class, or the confidence in the predicted one.
        lower_is_positive: Scores whose small values mean positive.
        ignore: Columns that must not be guessed to have a role.
        model_column, target: Where each case has several rows: the column that names the model; the target to take.
        names: What to call models and classes in the results, by their names in the file.
        threshold, thresholds: Flag rows from this score up; or a threshold for each named model or label.
        choose: Use the best threshold by this goal instead.
        cost_fn, cost_fp, cost_tp, cost_tn, unit: The cost of a miss and a false alarm (1 each), of a hit and a
            correct rejection (0 each), and their currency.
        cost_fn_column, cost_fp_column, cost_tp_column, cost_tn_column: An amount for each row, which that cell's cost
            multiplies.
        by_stakes: Add a model for each that ranks the rows by what is at stake.
        cost_review, max_reviewed, review_from: The cost of sending a row to a person, the largest share that can be
            sent, and the band's low end if it is not to be chosen.
        cost_matrix: Multiclass costs with the true classes down: a path, a DataFrame or a dict of dicts.
        cost_over, cost_under: Regression: the cost of one unit too high, and of one too low.
        recalibrate: Turn scores into probabilities, fitted on the choosing rows.
        prevalence, volume, period: The share of positives in use, and the number of cases in each period.
        min_recall, min_precision, min_specificity, max_flagged: Limits on `choose`, as fractions.
        max_flagged_count: The last of these, in cases per period.
        confidence: The probability with which each limit must hold on new data.
        beta, max_fpr: For F-beta, and for the partial AUC.
        group, cross: A column to give results for each segment of, and a second to cross it with.
        time, every, date_order: A column of dates to give results by period, their length, and day against month.
        require: What was agreed, such as "recall>=0.9".
        model: The model that a report is about. With costs, it is otherwise the cheapest.
        split, no_split: The column that says train, validation or test; or whether to pool all rows instead.
        choose_on, measure_on: The part of the split that fits the rule, and the part that judges it.
        fold, cluster: The column of cross-validation folds; the column whose equal values mark dependent rows.
        sheet, decimal, encoding: How to read a file that leaves them open.
        truth_file, truth_sheet, join_on: A second table with the truth, and the id column in each table.
        settings: The path of a settings file.
        focus, goal: The class and the goal that the app selects when it loads the saved settings.

    Raises:
        CutlineError: The input is refused, or an argument is unknown. Its `code` names the cause.
    """
    given = {name: value for name, value in locals().items() if name not in ("data", "truth_file", "settings")}
    return Review(*run(data, truth_file, settings, given.pop("unknown") | given))


def run(
    data: Data | Sequence[Data], truth_file: Data | None, settings: str | PathLike[str] | None, given: dict[str, Any]
) -> tuple[Evaluation, Options]:
    files, truth, options = inputs(data, truth_file, settings, given)
    table = read_files(files, truth, options.reading)
    del files, truth  # their bytes are as large as the table
    rows = Rows(build_predictions(table, options.roles_to_guess_from, options.settings.group))
    evaluation = Evaluation(rows, options.settings, goal_is_saved=given.get("choose") is None)
    evaluation.require_answerable()
    return evaluation, replace(options, roles=evaluation.data.roles)


def inputs(
    data: Data | Sequence[Data], truth_file: Data | None, settings: str | PathLike[str] | None, given: dict[str, Any]
) -> tuple[tuple[File, ...], File | None, Options]:
    given = given | {"cost_matrix": _cost_matrix(given.get("cost_matrix"))}
    options = (Options() if settings is None else Options.at(Path(settings))).overridden(given)
    files = tuple(_file(each) for each in (data if isinstance(data, list | tuple) and data else [data]))
    if given.get("join_on") and truth_file is None and len(files) == 1:
        raise CutlineError("join_without_file")
    return files, None if truth_file is None else _file(truth_file), options


def _cost_matrix(given: object) -> object:
    if given is None or isinstance(given, Mapping):
        return given
    if str(given).startswith("{"):  # as a report's command writes it
        with suppress(ValueError):
            return json.loads(str(given))
    return read_cost_matrix(_file(given))


def _file(data: object) -> File:
    if isinstance(data, str | PathLike):
        return File.at(Path(data))
    if not isinstance(data, pd.DataFrame):
        raise CutlineError("not_a_frame", kind=type(data).__name__)
    return File("DataFrame", data)


def _translator(language: Language) -> Translator:
    if language not in LANGUAGES:
        raise CutlineError("bad_setting", setting="lang", value=language)
    return Translator(language)
