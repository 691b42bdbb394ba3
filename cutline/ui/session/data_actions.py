"""What the Data page's controls do. Each takes the workspace, the control's name and its value."""

from dataclasses import replace
from typing import Any

from cutline.analysis.options import Options
from cutline.intake.predictions import Roles
from cutline.intake.read import File
from cutline.text import language_for
from cutline.ui.session import loading
from cutline.ui.session.samples import sample
from cutline.ui.session.store import STORE
from cutline.ui.session.workspace import Workspace

_LISTS = ("truth", "score", "predicted", "lower_is_positive", "ignore")
_SINGLE_ROLES = ("weight", "model_column")
PART_ROLES = ("split", "fold", "cluster")


def roles_in_force(workspace: Workspace) -> Roles:
    """Those that were set, with those that were guessed as far as guessing got."""
    proposal = (workspace.pending or workspace.dataset).proposal
    return proposal.roles if proposal else workspace.intake.options.roles


def set_role(workspace: Workspace, column: str, role: str) -> Workspace:
    """The other columns keep their roles, but what followed from this one is guessed again."""
    options, now = workspace.intake.options, roles_in_force(workspace)
    lists: dict[str, Any] = {name: tuple(each for each in getattr(now, name) if each != column) for name in _LISTS}
    singles: dict[str, Any] = {
        name: "" if getattr(now, name) == column else getattr(now, name) for name in _SINGLE_ROLES
    }
    own = replace(options.roles, **lists, **singles, score_is=None)
    if role == "truth":
        is_label = options.roles.task == "multilabel" or len(now.truth) > 1
        own = replace(own, truth=(*own.truth, column) if is_label else (column,), positive=None, score=(), predicted=())
    elif role in _SINGLE_ROLES:
        single: dict[str, Any] = {role: column}
        own = replace(own, **single)
    elif role in _LISTS:
        order = list(workspace.intake_columns).index
        added: dict[str, Any] = {
            name: tuple(sorted((*lists[name], column), key=order))
            for name in {role, "score" if role == "lower_is_positive" else role}
        }
        own = replace(own, **added)
    settings, parts = options.settings, None if workspace.pending else workspace.evaluation.parts
    if parts and column == parts.split_column:
        settings = replace(settings, split=None, no_split=True, choose_on=None, measure_on=None)
    settings = replace(settings, fold="") if parts and column == parts.fold_column else settings
    settings = replace(settings, cluster=None) if column == settings.cluster else settings
    changed = replace(options, roles=own, settings=settings)
    return loading.change(workspace, changed.overridden({role: column}) if role in PART_ROLES else changed)


def set_option(workspace: Workspace, name: str, value: str) -> Workspace:
    """How a file is read, or the answer to a question about it."""
    options = workspace.intake.options
    if name in _LISTS:
        return set_role(workspace, value, name)
    if name.startswith("join_on"):
        ids = (workspace.join_on or (value,)) * 2
        chosen = (ids[0], value) if name == "join_on_truth" else (value, ids[-1])
        return loading.change(workspace, options.overridden({"join_on": chosen}))
    if name in ("task", "sheet"):  # other columns, or another use for them
        now = roles_in_force(workspace)
        keeps_truth = name == "task" and (value == "multilabel") == (len(now.truth) > 1)
        options = replace(
            options, roles=Roles(truth=now.truth * keeps_truth, weight=options.roles.weight if name == "task" else None)
        )
    return loading.change(workspace, options.overridden({name: value}))


def rename(workspace: Workspace, own: str, shown: str) -> Workspace:
    """Thresholds and selections follow the name."""
    options, shown = workspace.options, shown.strip()
    old, new = options.roles.names.get(own, own), shown or own
    names = {name: each for name, each in {**options.roles.names, own: new}.items() if name != each}

    def renamed(key: str | None) -> Any:
        return key and ": ".join(new if part == old else part for part in ([key] if key == old else key.split(": ")))

    thresholds = {renamed(key): value for key, value in options.settings.thresholds.items()}
    changed = replace(
        options,
        roles=replace(options.roles, names=names),
        settings=replace(options.settings, thresholds=thresholds, model=renamed(options.settings.model)),
        screen=replace(options.screen, focus=renamed(options.screen.focus)),
    )
    loading.change(workspace, changed)
    if refused := workspace.pending:
        workspace.pending = None
        raise refused.error
    return workspace


def paste(workspace: Workspace, name: str, text: str) -> Workspace:
    return loading.load_predictions(workspace, [File(name, text.encode(errors="replace"))])


def open_sample(workspace: Workspace, name: str, language: str) -> Workspace:
    return STORE.open(workspace.owner, sample(name, language_for(language)))


def discard(workspace: Workspace, _name: str, _value: str) -> None:
    workspace.pending = None


def remove_truth(workspace: Workspace, _name: str, _value: str) -> Workspace:
    return loading.load_truth(workspace, None)


def start_afresh(workspace: Workspace, _name: str, _value: str) -> Workspace:
    return loading.change(workspace, Options(reading=workspace.intake.options.reading))
