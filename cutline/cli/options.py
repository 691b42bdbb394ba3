"""The options that the commands share: how to read the files, and then one for each setting."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from cutline.analysis.settings import SETTINGS, Kind, Setting, option_of
from cutline.intake.kinds import SCORE_MEANINGS, TASKS
from cutline.text import LANGUAGES

PATH = click.Path(path_type=Path)
_COLUMNS = {"multiple": True, "metavar": "COLUMN"}
_COLUMN = {"metavar": "COLUMN"}
_FLAG = {"is_flag": True, "default": None}

_BY_KIND: dict[Kind, dict[str, Any]] = {
    "number": {"type": float, "metavar": "NUMBER"},
    "numbers": {"type": float, "multiple": True, "metavar": "NUMBER"},
    "share": {"type": float, "metavar": "FRACTION"},
    "threshold": {"metavar": "NUMBER"},  # it can also be "none"
    "column": _COLUMN,
    "flag": _FLAG,
    "choice": {},
    "text": {},
    "texts": {"multiple": True},
    "by_name": {"multiple": True},
    "matrix": {"metavar": "FILE"},
}

_ROLES: dict[str, tuple[str, dict[str, Any]]] = {
    "--truth": ("The true values; repeat for multilabel data. Roles that are left out are guessed.", _COLUMNS),
    "--score": ("Scores or probabilities; repeat for several models or classes.", _COLUMNS),
    "--predicted": ("Predicted labels or numbers; can repeat.", _COLUMNS),
    "--weight": ("How many cases each row stands for.", _COLUMN),
    "--task": ("Override the guess.", {"type": click.Choice(TASKS)}),
    "--positive": ("The positive class.", {"metavar": "LABEL"}),
    "--score-is": (
        "The score is for the positive class, or for the predicted one.",
        {"type": click.Choice(SCORE_MEANINGS)},
    ),
    "--lower-is-positive": ("Small values of this score mean positive; can repeat.", _COLUMNS),
    "--ignore": ("Never guess a role for this column; can repeat.", _COLUMNS),
    "--model-column": ("The file has a row for each case and model (guessed if left out).", _COLUMN),
    "--target": ("The target to take from a file with a row for each case and target.", {"metavar": "NAME"}),
    "--name": ("What to call a model or class in the results; can repeat.", {"multiple": True, "metavar": "OWN=SHOWN"}),
}
_FILES: dict[str, tuple[str, dict[str, Any]]] = {
    "--sheet": ("The sheet of a workbook.", {"metavar": "NAME"}),
    "--decimal": ("The decimal mark, where the file leaves it open.", {"type": click.Choice([".", ","])}),
    "--encoding": ("The text encoding, such as gbk or cp1251 (guessed if left out).", {"metavar": "NAME"}),
    "--truth-file": ("A second file with the truth, joined on an id column.", {"type": PATH, "metavar": "FILE"}),
    "--truth-sheet": ("The sheet of --truth-file.", {"metavar": "NAME"}),
    "--join-on": ("The id column; repeat if another file names it differently.", _COLUMNS),
    "--join-by-order": ("Match the rows of the files by their order, where they have no id.", _FLAG),
    "--settings": ("A settings file; other options override it.", {"type": PATH, "metavar": "FILE"}),
    "--save-settings": ("Write the roles and settings that were used.", {"type": PATH, "metavar": "FILE"}),
    "--choose-again": ("Save the goal instead of the chosen thresholds.", _FLAG),
}
language_option = click.option("--lang", type=click.Choice(LANGUAGES), default="en", help="The language of the output.")


def _details(record: Setting) -> dict[str, Any]:
    details = dict(_BY_KIND[record.kind])
    if record.choices:
        details["type"] = click.Choice(record.choices)
    if record.metavar:
        details["metavar"] = record.metavar
    return details


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    for flag in reversed(("--sheet", "--decimal", "--encoding", "--truth-file", "--join-on")):
        summary, details = _FILES[flag]
        command = click.option(flag, help=summary, **details)(command)
    return command


def shared_options(command: Callable[..., None]) -> Callable[..., None]:
    settings = {option_of(name): (record.help, _details(record)) for name, record in SETTINGS.items()}
    for flag, (summary, details) in reversed((_ROLES | settings | _FILES).items()):
        command = click.option(flag, help=summary, **details)(command)
    return command
