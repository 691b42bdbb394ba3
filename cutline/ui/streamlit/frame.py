"""What stands around every page: the navigation, the bar, and word of data that is waiting or gone."""

from urllib.parse import urlencode

import streamlit as st

from cutline.intake.limits import MEGABYTE
from cutline.text import LANGUAGES, Translator
from cutline.ui.controls import navigation
from cutline.ui.controls.bar import bar
from cutline.ui.http import api
from cutline.ui.locations import ROOT
from cutline.ui.session.workspace import Workspace
from cutline.ui.streamlit import state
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
    state.hold_model(page == "explore")
    workspace = state.workspace()
    version, has_data = workspace.version, page not in navigation.WITHOUT_DATA
    if has_data and st.query_params.get("data") != workspace.id:
        st.query_params["data"] = workspace.id
    here = navigation.address(page, None).partition("?")[0]
    lesson = navigation.lesson_for(page, workspace) if has_data else None
    html = render(
        "frame",
        t,
        page=page,
        logo=assets.text("app/logo.svg"),
        groups=[
            {name: navigation.address(name, workspace) for name in names}
            for names in (navigation.pages_for(workspace), navigation.WITHOUT_DATA)
        ],
        languages={
            each: (Translator(each)("app.language_name"), f"{here}?{urlencode({**st.query_params, 'lang': each})}")
            for each in LANGUAGES
        },
        lesson=lesson
        and Link(t("course.lesson_link", name=t(f"lesson.{lesson}.name")), navigation.address("learn", None, lesson)),
        upload=navigation.address("data", workspace) if has_data and page != "data" else None,
        is_new=workspace.dataset.is_shared,
        bar=bar(page, workspace, t.for_costs(workspace.settings.has_costs)) if has_data and page != "data" else [],
        notices=_notices(page, workspace, t) if has_data else [],
    )
    connection = {
        "address": api.PATH,
        "data": workspace.id,
        "headers": {api.HEADER: state.session_secret()},
        "language": t.language,
        "mostBytes": api.upload_limit(),
        "tooLarge": t("error.file_too_large", limit=api.upload_limit() // MEGABYTE),
        "unreachable": t("error.unreachable"),
    }
    panel("app/frame", {"html": html, "version": version, "connection": connection}, "frame")
    instead = navigation.instead_of(page, workspace, t)
    show(instead, "instead")
    return not instead


def _notices(page: str, workspace: Workspace, t: Translator) -> list[Block]:
    blocks: list[Block] = [Paragraph(t("error.expired"), "warning")] if state.has_expired(workspace) else []
    if workspace.pending and page != "data":
        text = t("data.still_earlier", file=workspace.pending.intake.name, loaded=workspace.dataset.intake.name)
        answer = Link(t("data.answer_it"), navigation.address("data", workspace))
        blocks.append(Line([Paragraph(text, "warning"), answer], "offer"))
    return blocks
