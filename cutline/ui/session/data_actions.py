"""What the Data page's controls do. Each takes the workspace, the control's name and its value."""

from dataclasses import replace
from typing import Any

from cutline.analysis.options import Options
from cutline.analysis.rows.weights import OWN_COLUMN
from cutline.analysis.rules import changes
from cutline.analysis.settings import Settings
from cutline.intake.predictions import Roles
from cutline.intake.read import File
from cutline.text import LANGUAGES, Language, language_for
from cutline.ui.session import loading
from cutline.ui.session.carrying import without_carried
from cutline.ui.session.samples import SAMPLES, class_names, sample
from cutline.ui.session.store import STORE
from cutline.ui.session.workspace import NEXT_SETTINGS, Receipt, Workspace

_LIST_ROLES = ("truth", "score", "predicted", "lower_is_positive", "ignore")
_SINGLE_ROLES = ("weight", "model_column")
PART_ROLES = ("split", "fold", "cluster")
_SETTING_ROLES = (*PART_ROLES, "sampling_weight")


def roles_in_force(workspace: Workspace) -> Roles:
    """Those that were set, with those that were guessed as far as guessing got."""
    return workspace.proposal.roles if workspace.proposal else workspace.intake.options.roles


def set_role(workspace: Workspace, column: str, role: str) -> Workspace:
    """The other columns keep their roles, but what followed from this one is guessed again."""
    roles = _with_role(workspace, _roles_without(workspace, column), column, role)
    options = replace(workspace.intake.options, roles=roles, settings=_settings_without(workspace, column))
    if role in _SETTING_ROLES:
        options = options.overridden({role: column})
    return loading.change(workspace, options)


def _roles_without(workspace: Workspace, column: str) -> Roles:
    """The roles in force, as given ones, but none for this column."""
    in_force = roles_in_force(workspace)
    columns: dict[str, Any] = {}
    for role in _LIST_ROLES:
        columns[role] = tuple(name for name in getattr(in_force, role) if name != column)
    for role in _SINGLE_ROLES:
        name = getattr(in_force, role)
        columns[role] = "" if name == column else name
    return replace(workspace.intake.options.roles, **columns, score_is=None)


def _with_role(workspace: Workspace, roles: Roles, column: str, role: str) -> Roles:
    if role == "truth":
        is_one_of_several = roles.task == "multilabel" or len(roles_in_force(workspace).truth) > 1
        truth = (*roles.truth, column) if is_one_of_several else (column,)
        return replace(roles, truth=truth, positive=None, score=(), predicted=())
    columns: dict[str, Any] = {}
    if role in _SINGLE_ROLES:
        columns[role] = column
    if role in _LIST_ROLES:
        columns[role] = _in_table_order(workspace, (*getattr(roles, role), column))
    if role == "lower_is_positive":
        columns["score"] = _in_table_order(workspace, (*roles.score, column))
    return replace(roles, **columns)


def _in_table_order(workspace: Workspace, names: tuple[str, ...]) -> tuple[str, ...]:
    columns = workspace.proposal.table.columns if workspace.proposal else ()
    return tuple(column for column in columns if column in names)


def _settings_without(workspace: Workspace, column: str) -> Settings:
    """The settings in which this column is neither the split, the folds, the cluster nor the sampling weight."""
    settings = workspace.intake.options.settings
    if workspace.pending is None:
        parts = workspace.evaluation.parts
        if column == parts.split_column:
            settings = replace(settings, split=None, no_split=True, choose_on=None, measure_on=None)
        if column == parts.fold_column:
            settings = replace(settings, fold="")
    if column == settings.cluster:
        settings = replace(settings, cluster=None)
    if column == sampling_weight_column(workspace):
        settings = without_sampling_weight(workspace, settings)
    return settings


def sampling_weight_column(workspace: Workspace) -> str | None:
    """The one in force, or the one that the waiting files were tried with."""
    if workspace.pending is None:
        sampling = workspace.evaluation.parts.sampling
        return sampling.weight_column if sampling else None
    given = workspace.intake.options.settings.sampling_weight
    return OWN_COLUMN if given is None else given or None


def without_sampling_weight(workspace: Workspace, settings: Settings) -> Settings:
    """The default would take up the column that needs no asking again."""
    proposal = workspace.proposal
    has_own_column = proposal is not None and OWN_COLUMN in proposal.table.columns
    return replace(settings, sampling_weight="" if has_own_column else None)


def set_option(workspace: Workspace, name: str, value: str) -> Workspace:
    """How a file is read, or the answer to a question about it."""
    options = workspace.intake.options
    if name in _LIST_ROLES:
        return set_role(workspace, value, name)
    if name in ("join_on", "join_on_truth"):
        ids = workspace.join_on or (value,)
        join_on = (ids[0], value) if name == "join_on_truth" else (value, ids[-1])
        return loading.change(workspace, options.overridden({"join_on": join_on}))
    if name == "join_by_order":
        return loading.change(workspace, options.overridden({name: value == "order"}))
    if name == "sheet":  # it has other columns
        options = replace(options, roles=Roles())
    if name == "task":  # it has another use for the columns
        truth = roles_in_force(workspace).truth
        if (value == "multilabel") != (len(truth) > 1):
            truth = ()
        options = replace(options, roles=Roles(truth=truth, weight=options.roles.weight))
    return loading.change(workspace, options.overridden({name: value}))


def rename(workspace: Workspace, file_name: str, typed: str) -> Workspace:
    """Give a model or class the name that is shown. Its rule and the class in focus follow the name."""
    loading.change(workspace, _renamed(workspace.options, file_name, typed.strip() or file_name))
    refused = workspace.pending
    if refused:
        workspace.discard_pending()
        raise refused.error
    return workspace


def _renamed(options: Options, file_name: str, new: str) -> Options:
    old = options.roles.names.get(file_name, file_name)
    names = {**options.roles.names, file_name: new}
    if new == file_name:
        del names[file_name]
    options = replace(
        options, roles=replace(options.roles, names=names), settings=changes.renamed(options.settings, old, new)
    )
    if options.screen.focus == old:
        options = replace(options, screen=replace(options.screen, focus=new))
    return options


def translate_sample(workspace: Workspace, language: Language) -> None:
    """Name a sample's classes in this language, unless the visitor has renamed them or changed how it is read."""
    name = workspace.dataset.intake.name.removesuffix(".csv")
    if not workspace.dataset.is_shared or name not in SAMPLES:
        return
    wanted = class_names(name, language)
    if workspace.options.roles.names == wanted:
        return
    with workspace.lock:
        if not any(workspace.dataset is sample(name, other) for other in LANGUAGES):
            return
        options = workspace.options
        for file_name in {*options.roles.names, *wanted}:
            options = _renamed(options, file_name, wanted.get(file_name, file_name))
        workspace.dataset = sample(name, language)
        workspace.options = options


def paste(workspace: Workspace, name: str, text: str) -> Workspace:
    return loading.load_predictions(workspace, [File(name, text.encode(errors="replace"))])


def open_sample(workspace: Workspace, name: str, language: str) -> Workspace:
    return STORE.open(workspace.owner, sample(name, language_for(language)))


def discard(workspace: Workspace, _name: str, _value: str) -> None:
    workspace.discard_pending()


def remove_truth(workspace: Workspace, _name: str, _value: str) -> Workspace:
    return loading.load_truth(workspace, None)


def remove_settings_file(workspace: Workspace, _name: str, _value: str) -> None:
    """The next upload will not get it. What it has changed here stays."""
    workspace.selected.pop(NEXT_SETTINGS, None)


def start_afresh(workspace: Workspace, _name: str, _value: str) -> Workspace:
    """Undo whatever an upload can take over. How this file is read stays as it is."""
    workspace.settings = without_carried(workspace.settings)
    workspace.receipt = Receipt()
    workspace.selected.pop(NEXT_SETTINGS, None)
    return workspace
