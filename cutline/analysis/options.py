"""How to read a file and how to judge it, as one value that saves to a settings file."""

import json
import types
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from cutline.analysis.settings import CELLS, COST_COLUMNS, Settings
from cutline.intake.predictions import Roles
from cutline.intake.read import File, Reading
from cutline.intake.table import Table
from cutline.text import Language
from cutline.text.messages import CutlineError
from cutline.text.numbers import NO_THRESHOLD, exact
from metrics_core.choice import Goal

FORMAT = "cutline-settings"
VERSION = 2
MOST_BYTES = 2**20


@dataclass(frozen=True, kw_only=True)
class Screen:
    """What is selected in the app. It changes no answer."""

    focus: str | None = None
    """The class or label that is set against the rest."""
    goal: Goal = "cost"
    """What the Decide page recommends by while no threshold is chosen."""


@dataclass(frozen=True, kw_only=True)
class ReportOptions:
    title: str = ""
    notes: str = ""
    include_rows: bool = False
    language: Language | None = None


@dataclass(frozen=True)
class Options:
    reading: Reading = field(default_factory=Reading)
    roles: Roles = field(default_factory=Roles)
    settings: Settings = field(default_factory=Settings)
    screen: Screen = field(default_factory=Screen)
    report: ReportOptions = field(default_factory=ReportOptions)

    def overridden(self, options: Mapping[str, Any]) -> "Options":
        """Override by the CLI's option names. None leaves a value as it is."""
        given = {
            name: value
            for name, value in options.items()
            if value is not None and not (isinstance(value, tuple) and not value)
        }
        if "threshold" in given and "choose" in given:
            raise CutlineError("threshold_and_choose")
        if "threshold" in given or "choose" in given:
            given = {"threshold": None, "thresholds": {}, "review_from": None, "choose": None} | given
        if "score" in given or "predicted" in given:
            given = {"score": (), "predicted": (), "score_is": None} | given
        if "split" in given or "no_split" in given:
            if given.get("split") and given.get("no_split"):
                raise CutlineError("split_and_no_split")
            given = {"split": None, "no_split": False, "choose_on": None, "measure_on": None} | given
        parts = [getattr(self, each.name) for each in fields(self)]
        if unknown := given.keys() - {each.name for part in parts for each in fields(part)}:
            raise CutlineError("unknown_setting", setting=min(unknown))
        return Options(
            *(_updated(part, {name: given[name] for name in given.keys() & vars(part).keys()}) for part in parts)
        )

    def fitted_to(self, table: Table) -> tuple["Options", tuple[str, ...]]:
        """Without whatever names a column that the table lacks; and those names."""
        lacking: list[str] = []

        def fitted(part: Any, names: tuple[str, ...]) -> Any:
            changes: dict[str, Any] = {}
            for name in names:
                value = getattr(part, name)
                if lost := [
                    each for each in (value if isinstance(value, tuple) else [value]) if each and not table.has(each)
                ]:
                    lacking.extend(lost)
                    changes[name] = (
                        tuple(each for each in value if each not in lost) if isinstance(value, tuple) else None
                    )
            for cell in (each for each in CELLS if f"cost_{each}_column" in changes):
                changes |= {f"cost_{cell}": getattr(Settings(), f"cost_{cell}"), "by_stakes": False}
            # A prediction that was renamed is found again only if all of them are guessed.
            return replace(
                part, **changes | ({"score": (), "predicted": ()} if {"score", "predicted"} & changes.keys() else {})
            )

        roles = fitted(
            self.roles, ("truth", "score", "predicted", "weight", "lower_is_positive", "ignore", "model_column")
        )
        settings = fitted(self.settings, ("group", "cross", "time", "split", "fold", "cluster", *COST_COLUMNS))
        if settings.split != self.settings.split:
            settings = replace(settings, choose_on=None, measure_on=None)
        return replace(self, roles=roles, settings=settings), tuple(dict.fromkeys(lacking))

    @property
    def roles_to_guess_from(self) -> Roles:
        """A column that holds costs or dates is no prediction."""
        taken = (*self.settings.cost_columns.values(), *filter(None, [self.settings.time]))
        given = (*self.roles.truth, *self.roles.score, *self.roles.predicted, self.roles.weight, *self.roles.ignore)
        return replace(
            self.roles, ignore=(*self.roles.ignore, *dict.fromkeys(each for each in taken if each not in given))
        )

    def to_json(self) -> str:
        document = {"format": FORMAT, "version": VERSION, **asdict(self)}
        # JSON has no infinity, and text keeps a threshold's every digit in any reader.
        threshold = self.settings.threshold
        document["settings"] = asdict(self.settings) | {
            "threshold": None if threshold is None else exact(threshold),
            "thresholds": {name: exact(value) for name, value in self.settings.thresholds.items()},
        }
        return json.dumps(document, indent=2, ensure_ascii=False) + "\n"

    @classmethod
    def at(cls, path: Path) -> "Options":
        content = File.at(path).content
        return cls.from_json(content if isinstance(content, bytes) else b"")

    @classmethod
    def from_json(cls, data: bytes) -> "Options":
        try:
            document = json.loads(data) if len(data) <= MOST_BYTES else None
        except (ValueError, RecursionError):
            document = None
        if not isinstance(document, dict) or document.pop("format", None) != FORMAT:
            raise CutlineError("not_settings")
        if (version := document.pop("version", None)) not in (1, VERSION):
            raise CutlineError("settings_version", version=str(version), known=VERSION)
        empty = cls()
        for name, values in document.items():
            if name not in vars(empty) or not isinstance(values, dict):
                raise CutlineError("unknown_setting", setting=name)
        if version == 1:  # it kept the screen among the settings
            settings = document.get("settings", {})
            document["screen"] = {name: settings.pop(name) for name in vars(empty.screen) if name in settings}
        return cls(*(_updated(part, document.get(name, {})) for name, part in vars(empty).items()))


def _updated(part: Any, values: Mapping[str, Any]) -> Any:
    hints = get_type_hints(type(part))
    converted = {}
    for name, value in values.items():
        if name not in hints:
            raise CutlineError("unknown_setting", setting=name)
        try:
            converted[name] = _convert(value, hints[name])
        except (TypeError, ValueError, AttributeError, KeyError, OverflowError):
            raise CutlineError("bad_setting", setting=name, value=str(value)[:60]) from None
    for cell in ("tp", "tn"):  # a column times their usual 0 would be no cost at all
        if converted.get(f"cost_{cell}_column") and not getattr(part, f"cost_{cell}"):
            converted.setdefault(f"cost_{cell}", 1.0)
    return replace(part, **converted)


def _convert(value: Any, hint: Any) -> Any:
    """A value from JSON, a notebook or the command line as the type that its field declares."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, types.UnionType):
        return None if value is None else _convert(value, arguments[0])
    if origin is Literal:
        return arguments[arguments.index(value)]
    if origin is tuple:
        return tuple(_convert(each, str) for each in (value if isinstance(value, list | tuple) else [value]))
    if origin is Mapping:
        return {str(name): _convert(each, arguments[1]) for name, each in value.items()}
    if hint is bool:
        return {True: True, False: False}[value]
    if hint is float:
        return parse_number(value)
    if value is None or isinstance(value, list | dict):
        raise TypeError
    return str(value).encode(errors="replace").decode()  # the command line may pass bytes that are no text


def parse_number(value: Any) -> float:
    """NaN is only ever the threshold that flags nothing, and must be asked for by name."""
    number = float("nan" if value == NO_THRESHOLD else value.replace("∞", "inf") if isinstance(value, str) else value)
    if isinstance(value, bool) or (number != number and value != NO_THRESHOLD):
        raise ValueError(value)
    return number
