"""What the controls do. Each changes only what it names, so that one tab never undoes another's work."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from cutline.analysis.evaluation import Evaluation
from cutline.analysis.options import Options
from cutline.analysis.rules import changes
from cutline.analysis.settings import CELLS, COST_COLUMNS, SETTINGS, Settings
from cutline.intake.cost_matrix import costs_by_class, read_cost_matrix
from cutline.intake.numbers import parse_numbers
from cutline.intake.read import File
from cutline.text import numbers
from cutline.text.messages import CutlineError, QuestionError
from cutline.ui.session import agreed_actions, data_actions, labelling
from cutline.ui.session.workspace import Workspace
from metrics_core.choice import Goal

IN_PERCENT = frozenset(name for name, setting in SETTINGS.items() if setting.kind == "share")
_PERCENT_REFUSALS = {"prevalence": "bad_percent_within", "confidence": "bad_percent_confidence"}
_SLIDERS = frozenset({"prevalence", *(f"cost_{cell}" for cell in CELLS)})
_SELECTIONS = frozenset(
    {"bands", "binning", "scale", "saving", "columns", "cell", "segment", "right", "wrong", "actual", "predicted"}
)


def typed_number(text: str, in_percent: bool = False) -> float:
    """A number as people type it.

    >>> [typed_number(text) for text in ("0,5", "$10", "1,000,000", "5%")], typed_number("5 %", in_percent=True)
    ([0.5, 10.0, 1000000.0, 0.05], 0.05)
    """
    plain = re.sub(r"[%％]", "", text) if in_percent else text
    value = float(parse_numbers([plain.replace("。", ".")], ".").values[0])
    if np.isnan(value):
        raise CutlineError("not_a_number", text=text.strip()[:60])
    return float(f"{value / 100:.14g}") if in_percent else value


def typed_numbers(text: str) -> tuple[float, ...]:
    """Several numbers. A comma between digits parts them only where it can be no decimal or thousands mark.

    >>> typed_numbers("0.1,0.2, 3 4；5 %")
    (0.1, 0.2, 3.0, 4.0, 0.05)
    """
    parts = []
    for word in re.split(r"[\s;；，、]+", re.sub(r"\s+(?=[%％])", "", text)):
        between_commas = list(filter(None, word.split(",")))
        if len(between_commas) > 1 and not all(re.search("[.%％]", part) for part in between_commas):
            raise CutlineError("cutoffs_comma", text=word[:60])
        parts += between_commas
    return tuple(map(typed_number, parts))


def commit(workspace: Workspace, settings: Settings) -> None:
    """Put the settings in force. Refused ones change nothing."""
    if "recommend" not in workspace.evaluation.task.usable(settings):
        settings = settings.without("recommend")  # it went by costs that are now cleared
    evaluation = workspace.evaluation_with(settings)
    evaluation.require_sound()
    workspace.settings, _ = evaluation.without_unknown_names()


def set_value(workspace: Workspace, name: str, text: str) -> None:
    """A setting, or what a settings file keeps beside the settings. An empty text gives the default."""
    if name not in SETTINGS:
        value = text == "on" if name == "include_rows" else text
        workspace.options = workspace.options.overridden({name: value})
    elif name == "recalibrate":
        commit(workspace, changes.with_recalibration(workspace.evaluation, bool(text.strip())))
    elif name == "sampling_weight" and not text.strip():
        commit(workspace, data_actions.without_sampling_weight(workspace, workspace.settings))
    else:
        commit(workspace, _with_measured_part(workspace, _with_value(workspace.settings, name, text)))


def slide(workspace: Workspace, name: str, text: str) -> None:
    """A setting from the explorer. Where a slider would bring another model to the front, the shown one is named."""
    shown = workspace.evaluation.leading.model.name
    set_value(workspace, name, text)
    if name in _SLIDERS and workspace.evaluation.leading.model.name != shown:
        commit(workspace, replace(workspace.settings, model=shown))


def _with_value(settings: Settings, name: str, text: str) -> Settings:
    is_set = bool(text.strip())
    if name == "split":
        return _overridden(settings, "split", text.strip()) if is_set else _overridden(settings, "no_split", True)
    if name == "fold" and not is_set:
        return replace(settings, fold="")  # the default would guess them again
    if name == "choose":  # the command's option would also clear the thresholds
        return replace(settings.without("recommend"), choose=_goal(text))
    if is_set != (name in settings.changed):
        settings = _switched(settings, name, is_set)
    return _overridden(settings, name, _typed(name, text)) if is_set else settings.without(name)


def _typed(name: str, text: str) -> object:
    kind = SETTINGS[name].kind
    if kind in ("number", "share", "threshold"):
        if kind == "share" and name != "confidence":  # a confidence below 1% is refused anyway
            _require_plain_percent(text)
        return typed_number(text, in_percent=kind == "share")
    if kind == "numbers":
        return typed_numbers(text)
    if kind == "texts":
        return tuple(line.strip() for line in text.splitlines() if line.strip())
    if kind == "flag":
        return True
    return text


def _require_plain_percent(text: str) -> None:
    """In a percent box, 0.9 more likely means 90%. With its sign, it is taken as it stands."""
    if re.search("[%％]", text):
        return
    typed = typed_number(text)
    if 0 < typed < 1:
        raise CutlineError("percent_or_share", typed=numbers.typeable(typed), likely=numbers.typeable(100 * typed))


def _switched(settings: Settings, name: str, is_on: bool) -> Settings:
    """Without the settings that lose their meaning when this one is switched on or off."""
    if name in COST_COLUMNS:  # a cost for every row is no factor on an amount, nor the other way round
        lost = [name, name.removesuffix("_column")]
        if not is_on and len(settings.cost_columns) == 1:
            lost.append("by_stakes")
        return settings.without(*lost)
    if name == "cost_review" and is_on:  # a band is chosen by cost alone
        return replace(settings.without("goals"), choose="cost")
    if name == "cost_matrix":
        return settings.without("choose", "recommend")
    return settings


def _overridden(settings: Settings, name: str, value: object) -> Settings:
    try:
        return Options(settings=settings).overridden({name: value}).settings
    except CutlineError as error:
        if name in IN_PERCENT:
            raise CutlineError(_PERCENT_REFUSALS.get(name, "bad_percent")) from error
        raise


def _with_measured_part(workspace: Workspace, settings: Settings) -> Settings:
    """A split that does not say which part to measure starts on its last, which the bar then shows."""
    try:
        workspace.evaluation_with(settings).parts  # noqa: B018
    except QuestionError as question:
        if question.code != "which_part":
            raise
        return replace(settings, measure_on=question.candidates[-1])
    return settings


def _about(workspace: Workspace, name: str) -> Evaluation:
    """Whoever sets a model's rule means to use that model, even if another becomes cheaper."""
    models = [result.model.name for result in workspace.evaluation.models]
    if len(models) > 1 and name in models:
        return workspace.evaluation_with(replace(workspace.settings, model=name))
    return workspace.evaluation


def set_threshold(workspace: Workspace, name: str, text: str) -> None:
    """Of the model, class or label `name`. An empty text leaves it to the goal, or to the default."""
    evaluation = _about(workspace, name)
    if text == numbers.NO_THRESHOLD:
        # A band's low end is of the model that is shown.
        ranking = (evaluation.with_threshold_named(name) or workspace.binary).ranking
        threshold = ranking.in_file_units(ranking.curve.flag_nothing)
    elif text.strip():
        threshold = typed_number(text)
    else:
        threshold = None
    commit(workspace, changes.with_threshold(evaluation, name, threshold))


def set_goal(workspace: Workspace, name: str, way: str) -> None:
    """How the threshold of `name` is found: a goal, "recommended", "given" where it stands, or "" for the default."""
    evaluation = _about(workspace, name)
    if way == "given":
        commit(workspace, changes.fixed(evaluation, name))
    elif way == "recommended":
        follow_advice(workspace, name)
    else:
        commit(workspace, changes.with_goal(evaluation, name, _goal(way)))


def follow_advice(workspace: Workspace, name: str, _value: str = "") -> None:
    """For the model, class or label `name` as Decide advises it, or without a name for the task's whole rule."""
    evaluation = _about(workspace, name or workspace.evaluation.leading.model.name)
    if not name:
        commit(workspace, changes.with_advice(evaluation))
        return
    evaluation = workspace.evaluation_with(workspace.with_screen_goal(evaluation.settings))
    commit(workspace, changes.with_advice(evaluation, name))


def _goal(text: str) -> Goal | None:
    return _overridden(Settings(), "choose", text).choose if text else None


def set_confusion_cost(workspace: Workspace, cell: str, text: str) -> None:
    """`cell` holds the indices of the true and the decided class. The other cells start as one mistake each."""
    data = workspace.evaluation.data
    classes = data.file_names[len(data.models) :]
    mistakes = 1 - np.eye(len(classes))
    matrix = workspace.settings.cost_matrix
    costs = np.array(costs_by_class(matrix, data) if matrix else mistakes)
    row, column = map(int, cell.split())
    costs[row, column] = typed_number(text) if text.strip() else mistakes[row, column]
    by_class = {
        actual: dict(zip(classes, row_costs, strict=True))
        for actual, row_costs in zip(classes, costs.tolist(), strict=True)
    }
    commit(workspace, replace(workspace.settings, cost_matrix=by_class))


def load_cost_matrix(workspace: Workspace, file: File) -> None:
    commit(workspace, replace(workspace.settings, cost_matrix=read_cost_matrix(file)))


def _committing(change: Callable[[Workspace, str], Settings]) -> Callable[[Workspace, str, str], None]:
    """The action for a change that needs only the control's value."""
    return lambda workspace, _, value: commit(workspace, change(workspace, value))


def select(workspace: Workspace, name: str, value: str) -> None:
    if name in _SELECTIONS or name == labelling.SCORE:
        workspace.selected[name] = value


def set_labelling(workspace: Workspace, name: str, text: str) -> None:
    if name in (labelling.ROWS, labelling.THRESHOLD, labelling.HALF_WIDTH):
        labelling.set_number(workspace, name, typed_number(text) if text.strip() else None)


# Each takes the control's name and its value. One that opens other data returns its workspace.
ACTIONS: dict[str, Callable[[Workspace, str, str], Workspace | None]] = {
    "set": set_value,
    "slide": slide,
    "threshold": set_threshold,
    "goal": set_goal,
    "advice": follow_advice,
    "matrix": set_confusion_cost,
    "agree": _committing(agreed_actions.with_line),
    "disagree": _committing(agreed_actions.without_line),
    "promise": _committing(agreed_actions.with_promise),
    "unpromise": _committing(agreed_actions.without_promise),
    "select": select,
    "label": set_labelling,
    "role": data_actions.set_role,
    "option": data_actions.set_option,
    "rename": data_actions.rename,
    "paste": data_actions.paste,
    "sample": data_actions.open_sample,
    "discard": data_actions.discard,
    "remove_truth": data_actions.remove_truth,
    "remove_settings": data_actions.remove_settings_file,
    "afresh": data_actions.start_afresh,
}
