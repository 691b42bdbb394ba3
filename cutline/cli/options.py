"""The options that the commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from cutline.analysis.settings import PERIODS
from cutline.intake.dates import DATE_ORDERS, EVERY
from cutline.intake.predictions import SCORE_MEANINGS, TASKS
from cutline.text import LANGUAGES
from metrics_core.choice import GOALS

PATH = click.Path(path_type=Path)
_COLUMNS = {"multiple": True, "metavar": "COLUMN"}
_COLUMN = {"metavar": "COLUMN"}
_FLAG = {"is_flag": True, "default": None}
_NUMBER = {"type": float, "metavar": "NUMBER"}
_SHARE = {"type": float, "metavar": "FRACTION"}

_SHARED_OPTIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "--truth": ("The true values; repeat for multilabel data. Roles that are left out are guessed.", _COLUMNS),
    "--score": ("Scores or probabilities; repeat for several models or classes.", _COLUMNS),
    "--predicted": ("Predicted labels or numbers; can repeat.", _COLUMNS),
    "--weight": ("How many cases each row stands for.", _COLUMN),
    "--group": ("Give results for each segment of this column.", _COLUMN),
    "--cross": ("Cross the segments with those of this column.", _COLUMN),
    "--time": ("Give results for each period of this column's dates.", _COLUMN),
    "--every": ("The length of a period (default by the dates' span).", {"type": click.Choice(EVERY)}),
    "--date-order": ("Day or month first, where the dates leave it open.", {"type": click.Choice(DATE_ORDERS)}),
    "--require": ("What was agreed, such as 'recall>=0.9'; can repeat.", {"multiple": True, "metavar": "RULE"}),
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
    "--threshold": ("Flag rows with a score of at least this.", {"metavar": "NUMBER"}),
    "--threshold-for": (
        "The threshold of one model or label; can repeat.",
        {"multiple": True, "metavar": "NAME=NUMBER"},
    ),
    "--choose": ("Use the best threshold by this goal.", {"type": click.Choice(GOALS)}),
    "--cost-fn": ("Cost of a miss, c01 (default 1).", _NUMBER),
    "--cost-fp": ("Cost of a false alarm, c10 (default 1).", _NUMBER),
    "--cost-tp": ("Cost of a hit, c00 (default 0).", _NUMBER),
    "--cost-tn": ("Cost of a correct rejection, c11 (default 0).", _NUMBER),
    "--cost-fn-column": ("An amount for each row, which --cost-fn multiplies.", _COLUMN),
    "--cost-fp-column": ("The same for --cost-fp.", _COLUMN),
    "--cost-tp-column": ("The same for --cost-tp, which is then 1 by default.", _COLUMN),
    "--cost-tn-column": ("The same for --cost-tn, which is then 1 by default.", _COLUMN),
    "--by-stakes": ("Add a model for each that ranks the rows by what is at stake.", _FLAG),
    "--cost-review": ("Cost of sending a row to a person, who decides it rightly.", _NUMBER),
    "--max-reviewed": ("The largest share of the rows that can be reviewed.", _SHARE),
    "--review-from": ("The low end of the review band (chosen if left out).", {"metavar": "NUMBER"}),
    "--cost-matrix": ("Multiclass costs: true classes down, predicted across.", {"metavar": "FILE"}),
    "--cost-over": ("Regression: cost of one unit too high.", _NUMBER),
    "--cost-under": ("Regression: cost of one unit too low.", _NUMBER),
    "--recalibrate": ("Turn scores into probabilities, fitted on the choosing rows.", _FLAG),
    "--unit": ("The currency or unit of the costs.", {}),
    "--prevalence": ("The share of positives in deployment.", _SHARE),
    "--volume": ("Cases per period in deployment.", _NUMBER),
    "--period": ("The period of --volume (default month).", {"type": click.Choice(PERIODS)}),
    "--min-recall": ("A constraint on --choose.", _SHARE),
    "--min-precision": ("A constraint on --choose.", _SHARE),
    "--min-specificity": ("A constraint on --choose.", _SHARE),
    "--max-flagged": ("A constraint on --choose.", _SHARE),
    "--max-flagged-count": ("The same as a number of cases per period.", _NUMBER),
    "--confidence": ("Each limit must hold on new data with this probability.", _SHARE),
    "--beta": ("For F-beta (default 1).", _NUMBER),
    "--max-fpr": ("The false-alarm limit of the partial AUC.", _SHARE),
    "--model": (
        "The model that a report or the app starts on (default the cheapest, or without costs the first).",
        {"metavar": "NAME"},
    ),
    "--split": ("The column that says train, validation or test (guessed if left out).", _COLUMN),
    "--no-split": ("Pool all rows.", _FLAG),
    "--choose-on": ("The part of the split that fits the rule.", {"metavar": "PART"}),
    "--measure-on": ("The part of the split that judges it.", {"metavar": "PART"}),
    "--fold": ("Cross-validation folds (guessed if left out).", _COLUMN),
    "--cluster": ("Rows that share a value are not independent: one patient, one customer.", _COLUMN),
    "--sheet": ("The sheet of a workbook.", {"metavar": "NAME"}),
    "--decimal": ("The decimal mark, where the file leaves it open.", {"type": click.Choice([".", ","])}),
    "--encoding": ("The text encoding, such as gbk or cp1251 (guessed if left out).", {"metavar": "NAME"}),
    "--truth-file": ("A second file with the truth, joined on an id column.", {"type": PATH, "metavar": "FILE"}),
    "--truth-sheet": ("The sheet of --truth-file.", {"metavar": "NAME"}),
    "--join-on": ("The id column; repeat if --truth-file names it differently.", _COLUMNS),
    "--settings": ("A settings file; other options override it.", {"type": PATH, "metavar": "FILE"}),
    "--save-settings": ("Write the roles and settings that were used.", {"type": PATH, "metavar": "FILE"}),
    "--choose-again": ("Save the goal instead of the chosen thresholds.", _FLAG),
}
language_option = click.option("--lang", type=click.Choice(LANGUAGES), default="en", help="The language of the output.")


def shared_options(command: Callable[..., None]) -> Callable[..., None]:
    for flag, (summary, details) in reversed(_SHARED_OPTIONS.items()):
        command = click.option(flag, help=summary, **details)(command)
    return command
