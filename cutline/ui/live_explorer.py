"""The explorer on a page: sends it the current settings, and takes back what the user changed."""

from typing import Any

import streamlit as st

from cutline.analysis.binary_result import BinaryResult
from cutline.explorer.payload import explorer_payload
from cutline.options import parse_number
from cutline.ui import state
from cutline.ui.panels import panel


def explorer(result: BinaryResult) -> None:
    answers = st.session_state.get("explorer_answers", 0)
    content = explorer_payload(result, state.translator(), identity=_identity(), answers=answers)
    panel("explorer", content, "explorer", _apply)


def _identity() -> str:
    workspace = state.workspace()
    return f"{workspace.id}/{workspace.dataset.identity}/{workspace.question.ranking.name}"


def _apply(change: dict[str, Any]) -> None:
    st.session_state["explorer_answers"] = change["number"]
    workspace = state.workspace()
    if not workspace.evaluation.task.has_questions or change["identity"] != _identity():
        return
    ranking = workspace.question.ranking
    changes = {f"cost_{cell}": float(cost) for cell, cost in change["costs"].items()}
    # One class gets no prevalence control, which must not clear the setting.
    state.change_settings(**changes, **({"prevalence": change["prevalence"]} if ranking.has_both_classes else {}))
    # Pin the threshold only if it is not the one that the settings give anyway.
    if ranking.has_scores and change["threshold"] != workspace.question.policy.shown:
        workspace.settings = workspace.settings.with_threshold(ranking.name, parse_number(change["threshold"]))
