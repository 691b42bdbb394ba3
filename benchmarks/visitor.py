"""A visitor who sends what a browser would, without drawing: thirty browsers would take the server's cores."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Common_pb2 import FileURLsRequest
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import ClientConnection, connect

from benchmarks.server import WAIT_SECONDS


class Visitor:
    def __init__(self, url: str, http: requests.Session, stream: ClientConnection) -> None:
        self._url, self._http, self._stream = url, http, stream
        self._session_id = ""

    def upload(self, file: Path) -> None:
        uploader = next(each.file_uploader for each in self._open("data") if each.HasField("file_uploader"))
        request = FileURLsRequest(request_id="1", file_names=[file.name], session_id=self._session_id)
        self._stream.send(BackMsg(file_urls_request=request).SerializeToString())
        reply = next(each for each in self._messages() if each.HasField("file_urls_response"))
        [urls] = reply.file_urls_response.file_urls
        self._http.put(
            self._url + urls.upload_url,
            files={"file": (file.name, file.read_bytes())},
            headers={"X-Xsrftoken": self._http.cookies["_streamlit_xsrf"] or ""},
            timeout=WAIT_SECONDS,
        ).raise_for_status()
        state = WidgetState(id=uploader.id)
        state.file_uploader_state_value.uploaded_file_info.add(name=file.name, file_id=urls.file_id, file_urls=urls)
        self._open("data", state)

    def explorer_counts(self) -> list[int]:
        """The tp, fp, fn and tn that the explorer is given."""
        panels = [json.loads(each.bidi_component.json) for each in self._open("") if each.HasField("bidi_component")]
        [explorer] = [each["content"] for each in panels if each["module"] == "explorer"]
        points, index = explorer["points"], explorer["state"]["index"]
        tp, fp = points["tp"][index], points["fp"][index]
        return [tp, fp, points["positives"] - tp, points["negatives"] - fp]

    def _open(self, page: str, *widgets: WidgetState) -> list[Element]:
        request = BackMsg()
        request.rerun_script.page_name = page
        request.rerun_script.widget_states.widgets.extend(widgets)
        self._stream.send(request.SerializeToString())
        elements = []
        for message in self._messages():
            self._session_id = message.new_session.initialize.session_id or self._session_id
            elements.append(message.delta.new_element)
            if message.HasField("script_finished") and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                break
        return elements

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
