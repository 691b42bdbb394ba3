"""The address that the pages send changes, uploads and requests for downloads to.

Streamlit's own inputs would lose them: it stops a run, callbacks and all, as soon as the next event arrives.
"""

import json
from collections.abc import Callable
from itertools import accumulate, pairwise
from urllib.parse import quote

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from cutline.intake import limits
from cutline.intake.read import File
from cutline.text import Translator, language_for
from cutline.text.messages import CutlineError
from cutline.ui.http.downloads import DOWNLOADS, download
from cutline.ui.session import loading
from cutline.ui.session.actions import ACTIONS, load_cost_matrix
from cutline.ui.session.store import STORE
from cutline.ui.session.workspace import Workspace

PATH = "cutline-api"
COOKIE = "cutline_visitor"
# Another site cannot send a header of its own choice. Without cookies, this one holds the session's secret.
HEADER = "x-cutline-visitor"


def upload_limit() -> int:
    return min(limits.FILE_BYTES, int(st.get_option("server.maxUploadSize")) * limits.MEGABYTE)


async def answer(request: Request) -> Response:
    t, action = Translator(language_for(request.query_params.get("lang"))), request.path_params["action"]
    if HEADER not in request.headers:
        return Response(status_code=403)
    owner = request.headers[HEADER] or request.cookies.get(COOKIE, "")
    if (workspace := STORE.get(owner, request.path_params["workspace"])) is None:
        return JSONResponse({"error": t("error.expired")}, 410)
    try:
        work = _work(action, request.query_params.get("name", ""), await _body(request), request, t)
        return await run_in_threadpool(_locked, work, workspace)
    except (CutlineError, MemoryError) as error:
        refusal = error if isinstance(error, CutlineError) else CutlineError("out_of_memory")
        return JSONResponse({"error": refusal.text(t)})
    except (ClientDisconnect, _NotOursError):
        return Response(status_code=400)


class _NotOursError(Exception):
    """A request that no page of ours sends."""


async def _body(request: Request) -> bytes:
    """Kept in memory: a form parser would spool a large upload to disk."""
    chunks, size = [], 0
    async for chunk in request.stream():
        chunks.append(chunk)
        size += len(chunk)
        if max(size, int(request.headers.get("content-length", 0))) > upload_limit():
            raise CutlineError("file_too_large", limit=upload_limit() // limits.MEGABYTE)
    return await run_in_threadpool(b"".join, chunks)


Work = Callable[[Workspace], Workspace | Response | None]


def _work(action: str, name: str, body: bytes, request: Request, t: Translator) -> Work:
    if action in ACTIONS:
        return lambda workspace: ACTIONS[action](workspace, name, body.decode(errors="replace"))
    if action == "download" and name in DOWNLOADS:
        return lambda workspace: _attachment(*download(name, workspace, t))
    try:
        # The files stand one after the other in the body.
        names, sizes = zip(*json.loads(request.query_params["files"]), strict=True)
        parts = pairwise(accumulate(sizes, initial=0))
        files = [File(str(own), body[start:end]) for own, (start, end) in zip(names, parts, strict=True)]
    except (KeyError, ValueError, TypeError):
        raise _NotOursError from None
    if name == "predictions":
        return lambda workspace: loading.load_predictions(workspace, files)
    if name == "truth":
        return lambda workspace: loading.load_truth(workspace, files[0])
    if name == "cost_matrix":
        return lambda workspace: load_cost_matrix(workspace, files[0])
    return lambda workspace: loading.load_settings(workspace, body)


def _attachment(name: str, content: bytes | str) -> Response:
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{quote(name)}", "cache-control": "no-store"}
    return Response(content, 200, headers, "application/octet-stream")


def _locked(work: Work, workspace: Workspace) -> Response:
    with workspace.lock:
        outcome = work(workspace) or workspace
        if isinstance(outcome, Response):
            return outcome
        outcome.version += 1
        return JSONResponse({"data": outcome.id, "version": outcome.version})
