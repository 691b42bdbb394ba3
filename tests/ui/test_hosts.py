"""Which host names the server answers to. No socket is opened."""

import pytest
from starlette.applications import Starlette

from cutline.ui.http import server
from tests.ui.visits import messages_from


def is_answered(host, address, allowed_hosts):
    app = Starlette(middleware=server.middleware(address, allowed_hosts))
    sent = messages_from(app, b"host", host)
    return sent[0]["status"] != 400


@pytest.mark.parametrize(
    ("host", "address", "allowed_hosts", "expected"),
    [
        ("localhost:8501", "127.0.0.1", [], True),
        ("127.0.0.1:8501", "127.0.0.1", [], True),
        ("rebound.example:8501", "127.0.0.1", [], False),
        ("localhost.example", "localhost", [], False),
        ("proxy.example", "127.0.0.1", ["proxy.example"], True),
        ("rebound.example", "127.0.0.1", ["proxy.example"], False),
        ("rebound.example", "127.0.0.1", ["*"], True),
        ("classroom.example:8501", "0.0.0.0", [], True),
    ],
)
def test_loopback_answers_to_local_and_listed_names_only(host, address, allowed_hosts, expected):
    assert is_answered(host, address, allowed_hosts) == expected
