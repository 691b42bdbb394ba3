"""What the controls do. Each changes only what it names, so that one tab never undoes another's work."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, get_args, get_type_hints

import numpy as np

from cutline.analysis.settings import Settings
from cutline.intake.numbers import parse_numbers
from cutline.messages import CutlineError, QuestionError
from cutline.options import Options
from cutline.text import numbers
from cutline.ui import data_actions
from cutline.ui.workspace import Workspace

IN_PERCENT = ("prevalence", "min_recall", "min_precision", "min_specificity", "max_flagged", "confidence", "max_fpr")
_TYPES = get_type_hints(Settings)


def typed_number(text: str, in_percent: bool = False) -> float:
    """As people type them.

    >>> [typed_number(each) for each in ("0,5", "$10", "1,000,000", "5%")], typed_number("5 %", in_percent=True)
    ([0.5, 10.0, 1000000.0, 0.05], 0.05)
    """
    plain = re.sub(r"[%％]", "", text) if in_percent else text
    value = float(parse_numbers([plain.replace("。", ".")], ".").values[0])
    if np.isnan(value):
        raise CutlineError("not_a_number", text=text.strip()[:60])
    return float(f"{value / 100:.14g}") if in_percent else value


def set_value(workspace: Workspace, name: str, text: str) -> None:
    """A setting, or what a settings file keeps beside them. An empty text gives the default."""
    options, value = workspace.options, text.strip()
    if name not in _TYPES:
        checked = {"include_rows": text == "on"}.get(name, text)
        workspace.options = options.overridden({name: checked})
        return
    if name == "split":
        changed = options.overridden({"split": value} if value else {"no_split": True})
    elif not value:
        blank: dict[str, Any] = {name: "" if name == "fold" else getattr(Settings(), name)}
        changed = replace(options, settings=replace(options.settings, **blank))
    else:
        is_number = float in (_TYPES[name], *get_args(_TYPES[name]))
        changed = _overridden(options, name, typed_number(value, name in IN_PERCENT) if is_number else text)
    workspace.options = _with_parts(workspace, changed)


def _overridden(options: Options, name: str, value: object) -> Options:
    try:
        return options.overridden({name: value})
    except CutlineError as error:
        if name in IN_PERCENT:
            raise CutlineError(
                {"prevalence": "bad_percent_within", "confidence": "bad_percent_confidence"}.get(name, "bad_percent")
            ) from error
        raise


def _with_parts(workspace: Workspace, options: Options) -> Options:
    """A split that does not say which part to measure starts on its last, which the bar then shows."""
    try:
        replace(workspace.evaluation, settings=options.settings).parts  # noqa: B018
    except QuestionError as question:
        if question.code != "which_part":
            raise
        return options.overridden({"measure_on": question.candidates[-1]})
    return options


def set_threshold(workspace: Workspace, name: str, text: str) -> None:
    """Of the model, class or label `name`. An empty text leaves it to the goal, or to the default."""
    if not text.strip():
        thresholds = {own: value for own, value in workspace.settings.thresholds.items() if own != name}
        workspace.settings = replace(workspace.settings, threshold=None, thresholds=thresholds)
        return
    ranking = workspace.question.ranking
    is_nothing = text == numbers.NO_THRESHOLD
    value = ranking.in_file_units(ranking.curve.flag_nothing) if is_nothing else typed_number(text)
    workspace.settings = workspace.settings.with_threshold(name, value)


def set_goal(workspace: Workspace, name: str, goal: str) -> None:
    """How the threshold of `name` is found: by a goal, by default, or fixed where it stands."""
    if goal == "given":
        set_threshold(workspace, name, workspace.question.policy.shown)
        return
    choose = workspace.options.overridden({"choose": goal}).settings.choose if goal else None
    set_threshold(workspace, name, "")
    workspace.settings, workspace.goal_is_saved = replace(workspace.settings, choose=choose), False


def use_best(workspace: Workspace, name: str, goal: str) -> None:
    """One class or label gets a number of its own, so that the others stay as they are."""
    question = workspace.question
    if question.question is None:
        set_goal(workspace, name, goal)
    else:
        best = replace(question, settings=workspace.options.overridden({"choose": goal}).settings)
        set_threshold(workspace, name, best.policy.shown)


def select(workspace: Workspace, name: str, value: str) -> None:
    if name in ("bands", "binning", "cell", "scale", "saving", "columns"):
        workspace.selected[name] = value


ACTIONS: dict[str, Callable[[Workspace, str, str], Workspace | None]] = {
    "set": set_value,
    "threshold": set_threshold,
    "goal": set_goal,
    "best": use_best,
    "select": select,
    "role": data_actions.set_role,
    "option": data_actions.set_option,
    "rename": data_actions.rename,
    "paste": data_actions.paste,
    "sample": data_actions.open_sample,
    "discard": data_actions.discard,
    "remove_truth": data_actions.remove_truth,
    "afresh": data_actions.start_afresh,
}
