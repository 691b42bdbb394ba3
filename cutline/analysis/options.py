"""How to read a file and how to judge it, as one value that saves to a settings file."""

import json
import math
import types
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from cutline.analysis.settings import CELLS, SETTINGS, Settings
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

_COLUMN_ROLES = ("truth", "score", "predicted", "weight", "lower_is_positive", "ignore", "model_column")
_COLUMN_SETTINGS = tuple(name for name, record in SETTINGS.items() if record.kind == "column")
# Giving either of two options starts their whole group afresh, so that nothing of a settings file outranks it.
_REPLACED_TOGETHER: dict[tuple[str, str], dict[str, Any]] = {
    ("threshold", "choose"): {"threshold": None, "thresholds": {}, "goals": {}, "review_from": None, "choose": None},
    ("score", "predicted"): {"score": (), "predicted": (), "score_is": None},
    ("join_on", "join_by_order"): {"join_on": (), "join_by_order": False},
    ("labelled_by", "sampling_weight"): {"labelled_by": None, "sampling_weight": None},
    ("split", "no_split"): {"split": None, "no_split": False, "choose_on": None, "measure_on": None},
}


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
        """Override by the CLI's option names. None, or an empty tuple, leaves a value as it is."""
        given = {name: value for name, value in options.items() if not _is_left_out(value)}
        # A recommendation takes both: the threshold is the rule in use, and the goal is what to judge it by.
        is_advised = given.get("recommend", self.settings.recommend)
        if "threshold" in given and "choose" in given and not is_advised:
            raise CutlineError("threshold_and_choose")
        if given.get("split") and given.get("no_split"):
            raise CutlineError("split_and_no_split")
        if given.get("join_on") and given.get("join_by_order"):
            raise CutlineError("id_and_order")
        for names, blanks in _REPLACED_TOGETHER.items():
            is_only_a_goal = is_advised and "choose" in names and "threshold" not in given
            if given.keys() & names and not is_only_a_goal:
                given = blanks | given
        if given.get("goals") and "thresholds" not in given and not is_advised:
            with_goals = _updated(Settings(), {"goals": given["goals"]})
            chosen = with_goals.goals.keys() - with_goals.advised_names
            saved = self.settings.thresholds.items()
            given["thresholds"] = {name: exact(value) for name, value in saved if name not in chosen}
        parts = vars(self).values()
        unknown = given.keys() - {name for part in parts for name in vars(part)}
        if unknown:
            raise CutlineError("unknown_setting", setting=min(unknown))
        return Options(*(_updated(part, {name: given[name] for name in vars(part) if name in given}) for part in parts))

    def fitted_to(self, table: Table) -> tuple["Options", tuple[str, ...]]:
        """Without whatever names a column that the table lacks; and those names."""
        role_changes, lost_roles = _without_lacking(self.roles, _COLUMN_ROLES, table)
        if role_changes.keys() & {"score", "predicted"}:
            # A prediction that was renamed is found again only if all of them are guessed.
            role_changes |= {"score": (), "predicted": ()}
        setting_changes, lost_settings = _without_lacking(self.settings, _COLUMN_SETTINGS, table)
        dependent = []
        for cell in CELLS:
            if f"cost_{cell}_column" in setting_changes:
                dependent += [f"cost_{cell}", "by_stakes"]
        if "split" in setting_changes:
            dependent += ["choose_on", "measure_on"]
        settings = self.settings.without(*setting_changes, *dependent)
        fitted = replace(self, roles=replace(self.roles, **role_changes), settings=settings)
        return fitted, tuple(dict.fromkeys(lost_roles + lost_settings))

    @property
    def roles_to_guess_from(self) -> Roles:
        """A column that holds costs, dates or sampling weights is no prediction."""
        roles = self.roles
        taken = [*self.settings.cost_columns.values(), self.settings.time, self.settings.sampling_weight]
        given = (*roles.truth, *roles.score, *roles.predicted, roles.weight, *roles.ignore)
        ignored = dict.fromkeys(column for column in taken if column and column not in given)
        return replace(roles, ignore=(*roles.ignore, *ignored))

    def to_json(self) -> str:
        document: dict[str, Any] = {"format": FORMAT, "version": VERSION, **asdict(self)}
        # JSON has no infinity, and text keeps a threshold's every digit in any reader.
        saved = document["settings"]
        for name, record in SETTINGS.items():
            if record.kind == "threshold" and saved[name] is not None:
                saved[name] = exact(saved[name])
        saved["thresholds"] = {name: exact(value) for name, value in self.settings.thresholds.items()}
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
        version = document.pop("version", None)
        if version not in (1, VERSION):
            raise CutlineError("settings_version", version=str(version), known=VERSION)
        empty = cls()
        for name, values in document.items():
            if name not in vars(empty) or not isinstance(values, dict):
                raise CutlineError("unknown_setting", setting=name)
        if version == 1:  # it kept the screen among the settings
            settings = document.get("settings", {})
            document["screen"] = {name: settings.pop(name) for name in vars(empty.screen) if name in settings}
        return cls(*(_updated(part, document.get(name, {})) for name, part in vars(empty).items()))


def _is_left_out(value: object) -> bool:
    return value is None or (isinstance(value, tuple) and not value)


def _without_lacking(part: Any, names: tuple[str, ...], table: Table) -> tuple[dict[str, Any], list[str]]:
    """New values for the fields that name a column which the table lacks; and those columns."""
    changes: dict[str, Any] = {}
    lacking = []
    for name in names:
        value = getattr(part, name)
        columns = value if isinstance(value, tuple) else (value,)
        lost = [column for column in columns if column and not table.has(column)]
        if lost:
            lacking += lost
            changes[name] = tuple(column for column in columns if column not in lost) if columns is value else None
    return changes, lacking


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
        is_several = isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)
        return tuple(_convert(item, arguments[0]) for item in (value if is_several else [value]))
    if origin is Mapping:
        return {str(name): _convert(item, arguments[1]) for name, item in value.items()}
    if hint is bool:
        return {True: True, False: False}[value]
    if hint is float:
        return parse_number(value)
    if value is None or isinstance(value, list | dict):
        raise TypeError
    return str(value).encode(errors="replace").decode()  # the command line may pass bytes that are no text


def parse_number(value: Any) -> float:
    """NaN is only ever the threshold that flags nothing, and must be asked for by name."""
    if isinstance(value, str):
        if value == NO_THRESHOLD:
            return math.nan
        value = value.replace("∞", "inf")
    number = float(value)
    if isinstance(value, bool) or math.isnan(number):
        raise ValueError(value)
    return number
