"""Where the data of a call comes from: paths, tables and arrays, with the options for reading and judging it."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from cutline.analysis.evaluation import Evaluation
from cutline.analysis.options import Options
from cutline.analysis.rows.selection import Rows
from cutline.intake import arrays
from cutline.intake.build import build_predictions
from cutline.intake.cost_matrix import read_cost_matrix
from cutline.intake.read import File, model_names, read_files
from cutline.text import Language
from cutline.text.messages import CutlineError

_ARRAYS = ("y_true", "y_score", "y_pred", "classes")


@dataclass(frozen=True, eq=False)
class Sources:
    """A path stays a path until it is read, so that a file's bytes are not kept beside its table."""

    data: tuple[Path | File, ...]
    truth: Path | File | None
    options: Options
    goal_is_saved: bool
    is_for_report: bool = True
    language: Language = "en"

    @classmethod
    def of(cls, data: Any, truth: Any, settings: str | PathLike[str] | None, given: Mapping[str, Any]) -> "Sources":
        """`given` holds the options by their names in Python."""
        given = {name: value for name, value in given.items() if value is not None}
        if given.keys() & _ARRAYS or any(arrays.is_array(given.get(name)) for name in arrays.COLUMN_OPTIONS):
            data, given = _with_arrays(data, given)
        given["cost_matrix"] = _cost_matrix(given.get("cost_matrix"))
        tables = list(map(_source, data if isinstance(data, list | tuple) and data else [data]))
        if "baseline" in given:
            tables, given["baseline"] = _with_baseline(tables, given["baseline"])
        saved = Options() if settings is None else Options.at(Path(settings))
        options = saved.overridden(given)
        if options.settings.by_stakes and getattr(data, "attrs", {}).get(arrays.SUMMED_AMOUNTS):
            raise CutlineError("stakes_need_rows")
        if (given.get("join_on") or given.get("join_by_order")) and truth is None and len(tables) == 1:
            raise CutlineError("join_without_file")
        truth_source = None if truth is None else _source(truth)
        return cls(tuple(tables), truth_source, options, not given.keys() & {"choose", "goals", "recommend"})

    def files(self) -> tuple[tuple[File, ...], File | None]:
        def opened(source: Path | File) -> File:
            return replace(_opened(source), is_hashed=self.is_for_report, language=self.language, _last_read={})

        return tuple(map(opened, self.data)), None if self.truth is None else opened(self.truth)

    def evaluated(self) -> Evaluation:
        options = self.options
        table = read_files(*self.files(), options.reading)
        try:
            rows = Rows(build_predictions(table, options.roles_to_guess_from, options.settings.group))
            evaluation = Evaluation(rows, options.settings, self.goal_is_saved)
            evaluation.require_answerable()
        except CutlineError as error:
            error.remarks = table.encoding_notes
            raise
        return evaluation

    def options_of(self, evaluation: Evaluation) -> Options:
        """With the roles and the encoding that were guessed."""
        reading = self.options.reading
        reading = replace(reading, encoding=reading.encoding or evaluation.data.table.encoding)
        return replace(self.options, reading=reading, roles=evaluation.data.roles, settings=evaluation.settings)

    def settings_file(self, evaluation: Evaluation, choose_again: bool) -> bytes:
        settings = evaluation.settings if choose_again else evaluation.keeping_thresholds()
        return replace(self.options_of(evaluation), settings=settings).to_json().encode()


def _with_arrays(data: Any, given: dict[str, Any]) -> tuple[File, dict[str, Any]]:
    """One table of the data and the arrays; and the options, with each array replaced by its column's name."""
    table = None if data is None else arrays.as_frame(data)
    if table is None and data is not None:
        raise CutlineError("arrays_with_file")
    gathered, given = arrays.gathered(table, given)
    return File("arrays" if table is None else "DataFrame", gathered.frame, tuple(gathered.notes)), given


def _with_baseline(tables: list[Path | File], baseline: object) -> tuple[list[Path | File], str]:
    """The tables with the baseline's among them, if it is a file or a table; and its model's name."""
    if isinstance(baseline, str) and not os.path.exists(baseline):  # noqa: PTH110  (Path refuses a very long name)
        return tables, baseline
    source = _source(baseline)
    if isinstance(source, File):
        source = replace(source, name="baseline")
    paths = [table.resolve() if isinstance(table, Path) else None for table in tables]
    if isinstance(source, Path) and source.resolve() in paths:
        position = paths.index(source.resolve())
    else:
        position = len(tables)
        tables = [*tables, source]
    return tables, model_names([table.name for table in tables])[position]


def _cost_matrix(given: object) -> object:
    if given is None or isinstance(given, Mapping):
        return given
    if str(given).startswith("{"):  # as a report's command writes it
        with suppress(ValueError):
            return json.loads(str(given))
    return read_cost_matrix(_opened(_source(given)))


def _source(data: object) -> Path | File:
    if isinstance(data, File):
        return data
    if isinstance(data, str | PathLike):
        return Path(data)
    frame = arrays.as_frame(data)
    if frame is None:
        raise CutlineError("not_a_frame", kind=type(data).__name__)
    return File("DataFrame", frame)


def _opened(source: Path | File) -> File:
    return File.at(source) if isinstance(source, Path) else source
