"""What the controls do. Each changes only what it names, so that one tab never undoes another's work."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, get_args, get_type_hints

import numpy as np

from cutline.analysis.options import Options
from cutline.analysis.rules.kinds import review_name
from cutline.analysis.settings import COST_COLUMNS, Settings
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.intake.cost_matrix import costs_by_class, read_cost_matrix
from cutline.intake.numbers import parse_numbers
from cutline.intake.read import File
from cutline.text import numbers
from cutline.text.messages import CutlineError, QuestionError
from cutline.ui.session import data_actions
from cutline.ui.session.workspace import Workspace

IN_PERCENT: tuple[str, ...] = (
    "prevalence",
    "min_recall",
    "min_precision",
    "min_specificity",
    "max_flagged",
    "confidence",
    "max_fpr",
)
IN_PERCENT += ("max_reviewed",)
_SELECTIONS = {
    "bands",
    "binning",
    "scale",
    "saving",
    "columns",
    "cell",
    "segment",
    "right",
    "wrong",
    "actual",
    "predicted",
}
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
        changed = replace(
            options, settings=replace(options.settings, **blank | _along_with(name, "", options.settings))
        )
    else:
        options = replace(options, settings=replace(options.settings, **_along_with(name, value, options.settings)))
        changed = _overridden(options, name, _typed(name, text))
    commit(workspace, _with_parts(workspace, changed).settings)


def _typed(name: str, text: str) -> object:
    if float in (_TYPES[name], *get_args(_TYPES[name])):
        return typed_number(text, name in IN_PERCENT)
    if name == "require":
        return tuple(filter(None, map(str.strip, text.splitlines())))
    return True if _TYPES[name] is bool else text


def _along_with(name: str, value: str, settings: Settings) -> dict[str, Any]:
    """The settings that lose their meaning when this one is switched on or off."""
    if bool(value) == (name in settings.changed):
        return {}
    if name in COST_COLUMNS:  # a cost for every row is no factor on an amount, nor the other way round
        factor = name.removesuffix("_column")
        is_last = not value and len(settings.cost_columns) == 1
        return {factor: getattr(Settings(), factor), "by_stakes": settings.by_stakes and not is_last}
    if name == "recalibrate":  # thresholds are on the other scale
        return {"threshold": None, "thresholds": {}, "review_from": None}
    if name == "cost_review" and value:
        return {"choose": "cost"}
    return {"choose": None} if name == "cost_matrix" else {}


def commit(workspace: Workspace, settings: Settings) -> None:
    """Refused settings change nothing."""
    evaluation = replace(workspace.evaluation, settings=settings)
    evaluation.require_sound()
    workspace.settings = evaluation.without_unknown_names()[0]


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


def _about(workspace: Workspace, name: str) -> Settings:
    """Whoever sets a model's threshold means to use that model, even if another becomes cheaper."""
    models = [each.model.name for each in workspace.evaluation.models]
    return replace(workspace.settings, model=name) if len(models) > 1 and name in models else workspace.settings


def _without(settings: Settings, *names: str) -> Settings:
    kept = {own: value for own, value in settings.thresholds.items() if own not in names}
    return replace(settings, threshold=None, review_from=None, thresholds=kept)


def _question(workspace: Workspace, settings: Settings) -> BinaryResult:
    return replace(workspace.evaluation, settings=settings).one_vs_rest(workspace.options.screen.focus)[0]


def set_threshold(workspace: Workspace, name: str, text: str) -> None:
    """Of the model, class or label `name`. An empty text leaves it to the goal, or to the default."""
    settings = _about(workspace, name)
    if text == numbers.NO_THRESHOLD:
        ranking = _question(workspace, settings).ranking
        settings = settings.with_threshold(name, ranking.in_file_units(ranking.curve.flag_nothing))
    else:
        settings = settings.with_threshold(name, typed_number(text)) if text.strip() else _without(settings, name)
    commit(workspace, settings)


def set_goal(workspace: Workspace, name: str, goal: str) -> None:
    """How the threshold of `name` is found: by a goal, by default, or fixed where it stands."""
    settings = _about(workspace, name)
    if goal == "given":
        rule = _question(workspace, settings).rule
        set_threshold(workspace, name, rule.shown)
        if rule.low is not None:
            set_threshold(workspace, review_name(name), rule.shown_low)
        return
    choose = workspace.options.overridden({"choose": goal}).settings.choose if goal else None
    commit(workspace, replace(_without(settings, name, review_name(name)), choose=choose))
    workspace.goal_is_saved = False


def use_best(workspace: Workspace, name: str, goal: str) -> None:
    """One class or label gets a number of its own, so that the others stay as they are."""
    question = workspace.binary
    if question.class_index is None:
        set_goal(workspace, name, goal)
    else:
        best = replace(question, settings=workspace.options.overridden({"choose": goal}).settings)
        set_threshold(workspace, name, best.rule.shown)


def set_confusion_cost(workspace: Workspace, cell: str, text: str) -> None:
    """`cell` holds the indices of the true and the decided class. The other cells start as one mistake each."""
    data, matrix = workspace.evaluation.data, workspace.settings.cost_matrix
    names = data.file_names[len(data.models) :]
    costs = costs_by_class(matrix, data) if matrix else 1 - np.eye(len(names))
    row, column = map(int, cell.split())
    costs[row, column] = typed_number(text) if text.strip() else row != column
    by_name = {name: dict(zip(names, own, strict=True)) for name, own in zip(names, costs.tolist(), strict=True)}
    commit(workspace, replace(workspace.settings, cost_matrix=by_name))


def load_cost_matrix(workspace: Workspace, file: File) -> None:
    commit(workspace, replace(workspace.settings, cost_matrix=read_cost_matrix(file)))


def select(workspace: Workspace, name: str, value: str) -> None:
    if name in _SELECTIONS:
        workspace.selected[name] = value


ACTIONS: dict[str, Callable[[Workspace, str, str], Workspace | None]] = {
    "set": set_value,
    "threshold": set_threshold,
    "goal": set_goal,
    "best": use_best,
    "matrix": set_confusion_cost,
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
