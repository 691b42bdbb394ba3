"""The command that makes a report again."""

import json
import re
import shlex
import sys
from dataclasses import replace
from typing import Any

from cutline.analysis.evaluation import Evaluation
from cutline.analysis.options import ReportOptions
from cutline.analysis.settings import SETTINGS, Settings, option_of
from cutline.intake.predictions import Predictions
from cutline.intake.table import Table
from cutline.text import Translator, numbers

_CONTROL_CHARACTERS = re.compile(r"([\x00-\x09\x0b-\x1f\x7f-\x9f]+)")


def command(evaluation: Evaluation, options: ReportOptions, t: Translator) -> str:
    table = evaluation.data.table
    words = ["cutline report", *(_file(source.name) for source in table.sources), "-o review.html"]
    words += _reading_options(table)
    words += _role_options(evaluation.data)
    words += setting_options(_answerable_settings(evaluation))
    words += _given_options(title=options.title, notes=options.notes, lang=t.language)
    if options.include_rows:
        words.append("--include-rows")
    return " ".join(words)


def _answerable_settings(evaluation: Evaluation) -> Settings:
    """Where limits conflict, the app settles for the nearest threshold, but the command would refuse to choose."""
    conflicts = evaluation.named_or_first.conflicts | evaluation.leading.conflicts
    nearest = {name: threshold for name, (threshold, _) in conflicts.items()}
    return replace(evaluation.settings, thresholds={**evaluation.settings.thresholds, **nearest})


def _reading_options(table: Table) -> list[str]:
    first = table.sources[0]
    truth = table.truth_source
    words = _given_options(sheet=first.sheet, decimal=table.given_decimal)
    # The option holds for every file, so files that differ must each be guessed again.
    if all(source.encoding == first.encoding for source in (*table.sources, truth or first)):
        words += _given_options(encoding=first.encoding)
    if truth:
        words += _given_options(truth_file=truth.name, truth_sheet=truth.sheet)
    if table.is_joined_by_order:
        words.append("--join-by-order")
    return words + [_option("join_on", column) for column in dict.fromkeys(table.join_on)]


def _role_options(data: Predictions) -> list[str]:
    roles = data.roles
    words = []
    for role in ("truth", "score", "predicted", "lower_is_positive"):
        words += [_option(role, column) for column in getattr(roles, role)]
    words += [_option("name", f"{name}={shown}") for name, shown in roles.names.items()]
    single = ["task", "positive", "weight", "model_column", "target"]
    # Among several scores, each confidence is recognised on its own.
    if len(roles.score) == 1 or not any(note.code == "confidence_score" for note in data.notes):
        single.append("score_is")
    return words + [_option(role, getattr(roles, role)) for role in single if getattr(roles, role) is not None]


def setting_options(settings: Settings) -> list[str]:
    """An option for each setting that is not at its default."""
    values = settings.changed
    # With a column, the command's default factor is 1 for every cell.
    values |= {f"cost_{cell}": getattr(settings.prices, cell) for cell in settings.cost_columns}
    if settings.threshold is not None:
        # The command refuses both. A threshold overrules the goal, but has no part in choosing among classes.
        values.pop("threshold" if settings.cost_matrix and settings.choose else "choose", None)
    words = []
    for name, value in values.items():
        words += _options_for(name, value)
    return words


def _options_for(name: str, value: Any) -> list[str]:
    kind = SETTINGS[name].kind
    if kind == "flag":
        return [option_of(name)]
    if kind in ("texts", "numbers"):
        return [_option(name, _text(entry)) for entry in value]
    if kind == "by_name":
        return [_option(name, f"{key}={_text(entry)}") for key, entry in value.items()]
    if kind == "matrix":
        return [_option(name, json.dumps(value, ensure_ascii=False))]
    return [_option(name, _text(value))]


def _text(value: str | float) -> str:
    return value if isinstance(value, str) else numbers.exact(float(value))


def _given_options(**values: str | None) -> list[str]:
    return [_option(name, value) for name, value in values.items() if value]


def _option(name: str, text: str) -> str:
    separator = "=" if text.startswith("-") else " "
    return option_of(name) + separator + _quoted(text)


def _file(name: str) -> str:
    return _quoted(f"./{name}" if name.startswith("-") else name)


def _quoted(text: str) -> str:
    """For this system's shell. Control characters are spelled out, since pasting them would steer the terminal."""
    return for_powershell(text) if sys.platform == "win32" else _for_posix_shell(text)


def for_powershell(text: str) -> str:
    """A word that needs no escape is quoted so that the Command Prompt reads it alike.

    >>> print(*map(for_powershell, ["a.csv", "recall>=0.9", "it's $5"]))
    a.csv "recall>=0.9" "it's `$5"
    """
    if re.fullmatch(r"[\w./=-]+", text):
        return text
    escaped = re.sub(r'[`$"“”„]', r"`\g<0>", text)
    return '"' + re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda match: f"$([char]{ord(match[0])})", escaped) + '"'


def _for_posix_shell(text: str) -> str:
    pieces = []
    for piece in _CONTROL_CHARACTERS.split(text):
        if _CONTROL_CHARACTERS.fullmatch(piece):
            pieces.append("$'" + "".join(f"\\x{byte:02x}" for byte in piece.encode()) + "'")
        else:
            pieces.append(shlex.quote(piece))
    return "".join(pieces)
