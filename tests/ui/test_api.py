"""The route that takes the pages' changes, called without a server."""

import json
from urllib.parse import urlencode

import pytest
from starlette.requests import Request

from cutline.ui.http import api, names
from cutline.ui.session import keeping
from cutline.ui.session.store import STORE
from tests.data import binary_frame
from tests.ui.visits import awaited, newcomer, upload


def post(workspace, action, body, page="data", limit=10**6, **query):
    async def receive():
        return {"type": "http.request", "body": body}

    headers = {names.HEADER: workspace.owner, names.PAGE_HEADER: page}
    scope = {
        "type": "http",
        "headers": [(name.encode(), value.encode()) for name, value in headers.items()],
        "path_params": {"workspace": workspace.id, "action": action},
        "query_string": urlencode(query).encode(),
    }
    return awaited(api.answer(Request(scope, receive), limit))


@pytest.mark.parametrize(("page", "leading"), [("decide", "score_a"), ("explore", "score_b")])
def test_a_cost_from_the_explorer_keeps_its_model(page, leading):
    workspace = upload(newcomer(), binary_frame()[["label", "score_b", "score_a"]])
    response = post(workspace, "set", b"5", page, name="cost_fn")
    assert json.loads(response.body) == {"data": workspace.id, "version": 1, "review": keeping.record(workspace)}
    assert (workspace.settings.cost_fn, workspace.binary.model.name) == (5, leading)


def test_several_files_in_one_body_are_told_apart():
    workspace = newcomer()
    contents = [binary_frame()[["id", "label", score]].to_csv(index=False).encode() for score in ("score_a", "score_b")]
    files = json.dumps([["a.csv", len(contents[0])], ["b.csv", len(contents[1])]])
    response = post(workspace, "upload", b"".join(contents), name="predictions", files=files)
    opened = STORE.get(workspace.owner, json.loads(response.body)["data"])
    assert [file.content for file in opened.dataset.intake.files] == contents


@pytest.mark.parametrize("files", ["", "[]", '[["a.csv"]]', '[["a.csv", "many"]]'])
def test_a_list_of_files_that_no_page_sends_is_refused(files):
    assert post(newcomer(), "upload", b"label,score", name="truth", files=files).status_code == 400


def test_a_body_over_the_limit_changes_nothing():
    workspace = newcomer()
    assert "error" in json.loads(post(workspace, "set", b"A long title", limit=5, name="title").body)
    assert (workspace.options.report.title, workspace.version) == ("", 0)
