"""The guess about a file, as controls that change it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from cutline.intake.labels import label_key
from cutline.intake.predictions import SCORE_MEANINGS, TASKS, Roles
from cutline.intake.table import Table
from cutline.text import Translator
from cutline.ui.dataset import Intake
from cutline.ui.loading import change_reading, change_roles
from cutline.ui.widgets import bound


def reading_form(intake: Intake, table: Table | None, asked: str | None, t: Translator) -> None:
    """Only what this file leaves open. `asked` is the option that a question is waiting for."""
    reading = intake.reading
    with st.container(horizontal=True):
        for name, upload in (("sheet", intake.upload), ("truth_sheet", intake.truth_upload)):
            if upload is not None and upload.workbook is not None:
                sheet = upload.table and upload.table.source.sheet
                _select(
                    name,
                    _same(upload.sheets),
                    sheet,
                    lambda chosen, name=name: change_reading(replace(reading, **{name: chosen})),
                    t,
                )
        if asked == "decimal" or reading.decimal:
            marks = {".": t("data.decimal_point"), ",": t("data.decimal_comma")}
            _select(
                "decimal", marks, reading.decimal, lambda chosen: change_reading(replace(reading, decimal=chosen)), t
            )
        if intake.truth_upload and intake.truth_upload.table and intake.upload.table:
            _join_form(intake, (intake.upload.table, intake.truth_upload.table), table, t)


def _join_form(intake: Intake, sides: tuple[Table, Table], joined: Table | None, t: Translator) -> None:
    names = joined.join_on if joined else intake.reading.join_on
    ids = [names[0], names[-1]] if names else ["", ""]

    def choose(side: int, column: str) -> None:
        chosen = tuple(column if index == side or not each else each for index, each in enumerate(ids))
        change_reading(replace(intake.reading, join_on=chosen))

    for side, name in enumerate(("join_on", "join_on_truth")):
        _select(name, _same(list(sides[side].columns)), ids[side], lambda column, side=side: choose(side, column), t)


def roles_form(table: Table, roles: Roles, t: Translator) -> None:
    """Changing a role guesses those after it again."""
    columns = list(table.columns)
    first, second, third = st.columns(3)
    with first:
        tasks = {each: t(f"task.{each}") for each in TASKS}
        _select("task", tasks, roles.task, lambda task: change_roles(_for_task(roles, task)), t)
        weights = {"": t("data.no_weights"), **_same(columns)}
        _select("weight", weights, roles.weight or "", lambda weight: change_roles(replace(roles, weight=weight)), t)
    with second:
        if roles.task == "multilabel":
            _several(
                "truth",
                columns,
                roles.truth,
                lambda truth: change_roles(Roles(task=roles.task, truth=truth, weight=roles.weight)),
                t,
            )
        else:
            _select(
                "truth",
                _same(columns),
                next(iter(roles.truth), None),
                lambda truth: change_roles(_for_truth(roles, truth)),
                t,
            )
        if roles.task in ("binary", None) and len(classes := _classes(table, roles)) > 0:
            positive = next((each for each in classes if label_key(each) == label_key(roles.positive or "")), None)
            _select(
                "positive",
                _same(classes),
                positive,
                lambda label: change_roles(replace(roles, positive=label)),
                t,
                accept_new_options=len(classes) == 1,
            )
    with third:
        others = [each for each in columns if each not in roles.truth]
        if roles.task != "regression":
            _several(
                "score", others, roles.score, lambda score: change_roles(replace(roles, score=score, score_is=None)), t
            )
        _several(
            "predicted",
            others,
            roles.predicted,
            lambda predicted: change_roles(replace(roles, predicted=predicted, score_is=None)),
            t,
        )
    if roles.task == "binary" and roles.score and (roles.predicted or roles.score_is == "confidence"):
        meanings = {each: t(f"data.score_is_{each}") for each in SCORE_MEANINGS}
        with first:
            _select(
                "score_is", meanings, roles.score_is, lambda meaning: change_roles(replace(roles, score_is=meaning)), t
            )


def _for_task(roles: Roles, task: Any) -> Roles:
    keeps_truth = (task == "multilabel") == (len(roles.truth) > 1)
    return Roles(task=task, truth=roles.truth if keeps_truth else (), weight=roles.weight)


def _for_truth(roles: Roles, truth: str) -> Roles:
    """The chosen outputs stay, unless the new truth was one of them."""
    if truth in (*roles.score, *roles.predicted):
        return Roles(truth=(truth,), weight=roles.weight)
    return Roles(truth=(truth,), score=roles.score, predicted=roles.predicted, weight=roles.weight)


def _classes(table: Table, roles: Roles) -> list[str]:
    truth = table.columns.get(roles.truth[0]) if roles.truth else None
    if truth is None or not truth.is_discrete:
        return []
    names = [truth.labels.names[key] for key in truth.labels.keys]
    is_absent = roles.positive and label_key(roles.positive) not in truth.labels.keys
    return [*names, roles.positive] if roles.positive and is_absent and len(names) == 1 else names


def _same(names: Sequence[str]) -> dict[str, str]:
    return {name: name for name in names}


def _select(
    role: str, options: Mapping[Any, str], value: Any, on_change: Callable[..., None], t: Translator, **look: Any
) -> None:
    binding = bound(
        f"role_{role}",
        value if value in options else None,
        lambda chosen: None if chosen is None else on_change(chosen),
    )
    st.selectbox(
        t(f"role.{role}"),
        list(options),
        index=list(options).index(value) if value in options else None,
        format_func=lambda each: options.get(each, each),
        placeholder=t("data.choose"),
        **binding,
        **look,
    )


def _several(
    role: str, columns: list[str], chosen: tuple[str, ...], on_change: Callable[[tuple[str, ...]], None], t: Translator
) -> None:
    binding = bound(f"role_{role}", [each for each in chosen if each in columns], lambda names: on_change(tuple(names)))
    st.multiselect(
        t(f"role.{role}"),
        columns,
        placeholder=t("data.choose"),
        help=t(f"data.{role}_help"),
        select_all=False,
        **binding,
    )
