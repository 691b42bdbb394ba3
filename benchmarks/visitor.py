"""A visitor who sends what a browser would, without drawing: thirty browsers would take the server's cores."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect

from benchmarks.server import WAIT_SECONDS


class Visitor:
    def __init__(self, url: str, http: requests.Session, stream: ClientConnection) -> None:
        self._url = url
        self._http = http
        self._stream = stream
        self._data = ""

    def upload(self, file: Path) -> None:
        [connection] = [
            panel["content"]["connection"] for panel in self._panels("data") if panel["module"] == "app/frame"
        ]
        content = file.read_bytes()
        response = self._http.post(
            f"{self._url}/{connection['address']}/{connection['data']}/upload",
            content,
            params={"name": "predictions", "files": json.dumps([[file.name, len(content)]])},
            headers=connection["headers"],
            timeout=WAIT_SECONDS,
        )
        self._data = response.json()["data"]

    def explorer_counts(self) -> list[int]:
        """The tp, fp, fn and tn that the explorer is given."""
        [view] = next(panel["content"]["views"] for panel in self._panels("") if panel["module"] == "explorer/explorer")
        points = view["points"]
        index = view["state"]["index"]
        tp = points["tp"][index]
        fp = points["fp"][index]
        return [tp, fp, points["positives"] - tp, points["negatives"] - fp]

    def open_report(self) -> None:
        self._panels("report")

    def _panels(self, page: str) -> list[dict[str, Any]]:
        request = BackMsg()
        request.rerun_script.page_name = page
        request.rerun_script.query_string = f"data={self._data}"
        self._stream.send(request.SerializeToString())
        panels = []
        for message in self._messages():
            element = message.delta.new_element
            if element.HasField("bidi_component"):
                panels.append(json.loads(element.bidi_component.json))
            if message.HasField("script_finished") and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                break
        return panels

    def _messages(self) -> Iterator[ForwardMsg]:
        while True:
            yield ForwardMsg.FromString(self._stream.recv(WAIT_SECONDS, decode=False))


@contextmanager
def visiting(url: str) -> Iterator[Visitor]:
    """With cookies and a connection of their own."""
    with requests.Session() as http:
        http.trust_env = False  # no proxy for loopback
        # The server closes a connection that has been idle for 5 s. A browser then sends again; requests does not.
        http.headers["Connection"] = "close"
        for path in ("/", "/_stcore/health"):
            http.get(url + path, timeout=WAIT_SECONDS).raise_for_status()
        cookies = {"Cookie": "; ".join(f"{name}={value}" for name, value in http.cookies.items())}
        address = f"{url.replace('http', 'ws', 1)}/_stcore/stream"
        with connect(address, additional_headers=cookies, proxy=None, max_size=None, ping_interval=None) as stream:
            yield Visitor(url, http, stream)
