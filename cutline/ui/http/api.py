"""The address that the pages send changes, uploads and requests for downloads to.

Streamlit's own inputs would lose them: it stops a run, callbacks and all, as soon as the next event arrives.
"""

import json
import time
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from cutline.intake.limits import MEGABYTE
from cutline.intake.read import File
from cutline.text import Language, Translator, language_for
from cutline.text.messages import CutlineError
from cutline.ui.controls.gone import why_gone
from cutline.ui.http.downloads import DOWNLOADS, download
from cutline.ui.http.names import COOKIE, HEADER, PAGE_HEADER
from cutline.ui.session import keeping, loading
from cutline.ui.session.actions import ACTIONS, load_cost_matrix
from cutline.ui.session.store import STORE
from cutline.ui.session.workspace import Workspace


class _NotOursError(Exception):
    """A request that no page of ours sends."""


async def answer(request: Request, upload_limit: int) -> Response:
    t = Translator(language_for(request.query_params.get("lang")))
    if HEADER not in request.headers:
        return Response(status_code=403)
    owner = request.headers[HEADER] or request.cookies.get(COOKIE, "")
    workspace_id = request.path_params["workspace"]
    action = request.path_params["action"]
    try:
        if action == "restore" and owner:
            return await run_in_threadpool(_restore, owner, workspace_id, await _body(request, upload_limit))
        is_about_keeping = action in ("record", "content", "forget")
        workspace = STORE.peek(owner, workspace_id) if is_about_keeping else STORE.get(owner, workspace_id)
        if workspace is None:
            return JSONResponse({"error": why_gone(owner, workspace_id, t)}, 410)
        if is_about_keeping:
            return await run_in_threadpool(_respond_about_keeping, workspace, request)
        body = await _body(request, upload_limit)
        return await run_in_threadpool(_respond, workspace, request, body, t)
    except CutlineError as refusal:
        return JSONResponse({"error": refusal.text(t)})
    except MemoryError:
        return JSONResponse({"error": CutlineError("out_of_memory").text(t)})
    except (ClientDisconnect, _NotOursError):
        return Response(status_code=400)


async def _body(request: Request, limit: int) -> bytes:
    """Kept in memory: a form parser would spool a large upload to disk."""
    announced = int(request.headers.get("content-length", 0))
    chunks = []
    size = 0
    async for chunk in request.stream():
        chunks.append(chunk)
        size += len(chunk)
        if max(size, announced) > limit:
            raise CutlineError("file_too_large", limit=limit // MEGABYTE)
    return await run_in_threadpool(b"".join, chunks)


def _respond(workspace: Workspace, request: Request, body: bytes, t: Translator) -> Response:
    action = request.path_params["action"]
    name = request.query_params.get("name", "")
    if action == "set" and request.headers.get(PAGE_HEADER) == "explore":
        action = "slide"
    with workspace.lock:
        if action == "download" and name in DOWNLOADS:
            return _attachment(*download(name, workspace, t))
        if action in ACTIONS:
            opened = ACTIONS[action](workspace, name, body.decode(errors="replace"))
        else:
            opened = _take_files(workspace, name, _files(request, body, t.language), body)
        changed = opened or workspace
        changed.version += 1
        changed.changed_at = time.time()
        # With the answer, so that a change which was accepted is kept even if the server stops at once.
        review = keeping.record(changed) if keeping.can_be_kept(changed) else None
        return JSONResponse({"data": changed.id, "version": changed.version, "review": review})


def _restore(owner: str, workspace_id: str, body: bytes) -> Response:
    """The body is the record on one line, and then the content."""
    record, _, content = body.partition(b"\n")
    workspace = STORE.get(owner, workspace_id) or STORE.restore(keeping.restored(owner, workspace_id, record, content))
    return JSONResponse({"data": workspace.id, "version": workspace.version})


def _respond_about_keeping(workspace: Workspace, request: Request) -> Response:
    """The content is asked for by its digest, since another tab may have changed the files after the record."""
    action = request.path_params["action"]
    if not keeping.can_be_kept(workspace):
        raise _NotOursError
    with workspace.lock:
        if action == "forget":
            STORE.forget(workspace)
            return JSONResponse({})
        if action == "record":
            return JSONResponse(keeping.record(workspace))
        if request.query_params.get("name") != keeping.digest(workspace.dataset):
            return Response(status_code=409)
        return _attachment("content", keeping.content(workspace.dataset))


def _files(request: Request, body: bytes, language: Language) -> list[File]:
    """They stand one after the other in the body, and the address gives their names and sizes."""
    files = []
    start = 0
    try:
        for name, size in json.loads(request.query_params["files"]):
            files.append(File(str(name), body[start : start + size], language=language))
            start += size
    except (KeyError, ValueError, TypeError):
        raise _NotOursError from None
    if not files:
        raise _NotOursError
    return files


def _take_files(workspace: Workspace, kind: str, files: list[File], body: bytes) -> Workspace:
    if kind == "predictions":
        return loading.load_dropped(workspace, files)
    if kind == "truth":
        return loading.load_truth(workspace, files[0])
    if kind == "cost_matrix":
        load_cost_matrix(workspace, files[0])
        return workspace
    return loading.load_settings(workspace, body)


def _attachment(name: str, content: bytes | str) -> Response:
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{quote(name)}", "cache-control": "no-store"}
    return Response(content, 200, headers, "application/octet-stream")
