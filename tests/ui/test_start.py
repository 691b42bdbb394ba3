"""What the server does before and around its first page. No socket is opened."""

import re
import subprocess
import sys
import threading

import pytest
from starlette.responses import HTMLResponse

from cutline.ui import background
from cutline.ui.http.head_start import HeadStart
from cutline.web import assets
from tests.ui.visits import messages_from

PAGE = "<html><head></head><body></body></html>"


def answer_to(accept, response):
    sent = messages_from(HeadStart(response), b"accept", accept)
    return dict(sent[0]["headers"]), sent[1]["body"].decode()


def test_a_visited_page_asks_early_for_plotly_and_only_for_files_that_exist():
    headers, body = answer_to("text/html", HTMLResponse(PAGE))
    head, _ = body.split("</head>")
    names = re.findall(rf'{assets.version()}/([^"]+)"', head)
    assert {assets.PLOTLY, "explorer/explorer.js"} <= set(names) <= set(assets.contents())
    assert b"content-length" not in headers


@pytest.mark.parametrize(
    ("accept", "headers"), [("text/html", {"content-disposition": "attachment"}), ("application/json", {})]
)
def test_a_download_or_a_fetched_page_is_left_as_it_is(accept, headers):
    assert answer_to(accept, HTMLResponse(PAGE, headers=headers))[1] == PAGE


@pytest.mark.slow
def test_the_server_can_listen_before_pandas_is_imported():
    code = "import sys, cutline.cli.group, cutline.ui.streamlit.launch; print('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"


def test_at_the_end_work_that_has_begun_is_finished_and_the_rest_dropped():
    has_begun = threading.Event()
    done = []

    def slow_work():
        has_begun.set()
        threading.Event().wait(0.05)
        done.append("begun")

    background.run_later(0, slow_work)
    background.run_later(60, lambda: done.append("not begun"))
    has_begun.wait()
    background.finish()
    assert done == ["begun"]
