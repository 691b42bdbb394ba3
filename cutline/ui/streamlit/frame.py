"""What stands around every page: the navigation, the bar, and word of data that is waiting or gone."""

from typing import Any
from urllib.parse import urlencode

import streamlit as st

from cutline.intake.limits import MEGABYTE
from cutline.text import LANGUAGES, Translator
from cutline.ui.controls import navigation
from cutline.ui.controls.bar import bar
from cutline.ui.controls.gone import gone_page
from cutline.ui.controls.sampling import sampling_notices
from cutline.ui.controls.sources import keeping_facts
from cutline.ui.http import names
from cutline.ui.locations import ROOT
from cutline.ui.session.data_actions import translate_sample
from cutline.ui.session.workspace import Workspace
from cutline.ui.streamlit import state
from cutline.ui.streamlit.config import upload_limit
from cutline.ui.streamlit.panels import panel, show
from cutline.views.blocks import Block, Line, Link, Paragraph
from cutline.web import assets
from cutline.web.markup import render


def run() -> None:
    t = state.translator()
    pages = [
        st.Page(ROOT / "pages" / f"{name}.py", title=t(f"page.{name}"), url_path=name, default=name == "explore")
        for name in navigation.PAGES
    ]
    page = st.navigation(pages, position="hidden")
    st.set_page_config(page_title=f"{page.title} · Cutline", page_icon=assets.text("app/logo.svg"), layout="wide")
    if _show_frame(page.url_path or "explore", t):
        page.run()


def _show_frame(page: str, t: Translator) -> bool:
    """Returns whether the page fits the data."""
    workspace = state.workspace()
    if workspace is None:
        _show_frame_without_data(page, t)
        return page in navigation.WITHOUT_DATA
    translate_sample(workspace, t.language)
    version = workspace.version
    if page not in navigation.WITHOUT_DATA and st.query_params.get("data") != workspace.id:
        st.query_params["data"] = workspace.id
    connection = _connection(page, workspace, t)
    connection["mayResume"] = page not in navigation.WITHOUT_DATA and state.is_unasked_sample(workspace)
    panel("app/frame", {"html": _html(page, workspace, t), "version": version, "connection": connection}, "frame")
    instead = navigation.instead_of(page, workspace, t)
    show(instead, "instead")
    return not instead


def _show_frame_without_data(page: str, t: Translator) -> None:
    """The links go on naming the data that is gone, which the browser may yet bring back."""
    gone = state.wanted_id()
    other = state.usual_workspace()
    language = state.chosen_language()
    data_page = navigation.address_by_id("data", gone, language)
    html = render(
        "frame",
        t,
        page=page,
        logo=assets.text("app/logo.svg"),
        groups=[
            {"data": data_page},
            {name: navigation.address(name, None, language) for name in navigation.WITHOUT_DATA},
        ],
        languages=_language_links(page),
        lesson=None,
        upload=None,
        bar=[],
        notices=[] if page in navigation.WITHOUT_DATA else gone_page(gone, other, t),
    )
    connection = _connection(page, other, t) | {"data": gone, "gone": {"uploadTo": other.id, "dataPage": data_page}}
    panel("app/frame", {"html": html, "version": 0, "connection": connection}, "frame")


def _html(page: str, workspace: Workspace, t: Translator) -> str:
    language = state.chosen_language()
    has_data = page not in navigation.WITHOUT_DATA
    has_bar = has_data and page != "data"
    groups = [
        {name: navigation.address(name, workspace, language) for name in pages}
        for pages in (navigation.pages_for(workspace), navigation.WITHOUT_DATA)
    ]
    return render(
        "frame",
        t,
        page=page,
        logo=assets.text("app/logo.svg"),
        groups=groups,
        languages=_language_links(page),
        lesson=_lesson_link(page, workspace, t),
        upload=navigation.address("data", workspace, language) if has_bar else None,
        is_new=workspace.dataset.is_shared,
        bar=bar(page, workspace, t.under(workspace.settings)) if has_bar else [],
        notices=_notices(page, workspace, t) if has_data else [],
    )


def _language_links(page: str) -> dict[str, tuple[str, str]]:
    """For each language, its own name and the address of this page in it."""
    path = navigation.address(page, None, None)
    links: dict[str, tuple[str, str]] = {}
    for language in LANGUAGES:
        query = urlencode({**st.query_params, "lang": language})
        links[language] = (Translator(language)("app.language_name"), f"{path}?{query}")
    return links


def _lesson_link(page: str, workspace: Workspace, t: Translator) -> Link | None:
    lesson = navigation.lesson_for(page, workspace)
    if lesson is None:
        return None
    label = t("course.lesson_link", name=t(f"lesson.{lesson}.name"))
    return Link(label, navigation.address("learn", None, state.chosen_language(), lesson))


def _connection(page: str, workspace: Workspace, t: Translator) -> dict[str, Any]:
    """What the page's scripts need in order to send changes."""
    return {
        "address": names.API,
        "route": {
            "page": navigation.address(page, None, None),
            "data": st.query_params.get("data"),
            "lang": st.query_params.get("lang"),
        },
        "data": workspace.id,
        "headers": {names.HEADER: state.session_secret(), names.PAGE_HEADER: page},
        "language": t.language,
        "mostBytes": upload_limit(),
        "tooLarge": t("error.file_too_large", limit=upload_limit() // MEGABYTE),
        "unreachable": t("error.unreachable"),
        "keeping": keeping_facts(workspace.owner, t),
    }


def _notices(page: str, workspace: Workspace, t: Translator) -> list[Block]:
    blocks: list[Block] = []
    if state.has_lost_settings(workspace):
        blocks.append(Paragraph(t("gone.settings", file=workspace.dataset.intake.name), "info"))
    if workspace.pending and page != "data":
        text = t("data.still_earlier", file=workspace.pending.intake.name, loaded=workspace.dataset.intake.name)
        answer = Link(t("data.answer_it"), navigation.address("data", workspace, t.language))
        blocks.append(Line([Paragraph(text, "warning"), answer], "offer"))
    is_about_other_files = workspace.pending is not None and page == "data"
    if not is_about_other_files:
        blocks += sampling_notices(workspace.evaluation, t)
    return blocks
