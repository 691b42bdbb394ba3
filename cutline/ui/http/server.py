"""What the web server does besides Streamlit: the visitor's cookie, our routes, and expiring idle data."""

import asyncio
import secrets
import threading
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from ipaddress import ip_address
from pathlib import Path

from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cutline.outputs.course.handout import course_html
from cutline.text import language_for
from cutline.ui.http.api import COOKIE, PATH, answer
from cutline.ui.session.store import STORE
from cutline.web import assets

# Alone in its folder: beside `pages/`, a deep link as the first request would skip it.
SCRIPT = Path(__file__).parents[1] / "streamlit" / "shell" / "main.py"
ASSETS = "cutline-assets"
COURSE = "cutline-course"
# Set once the port is bound and listening.
STARTED = threading.Event()
_PLOTLY = "plotly.min.js"
# Chromium then compiles the whole script on another thread, which halves the time that it blocks the page.
_COMPILE_HINT = b"//# allFunctionsCalledOnLoad\n"
_LOCAL_NAMES = ("localhost", "*.localhost", "127.0.0.1", "[::1]")


class VisitorCookie:
    """Gives each browser a secret that scripts cannot read. Data belongs to it, so a copied URL reveals nothing."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or COOKIE in Request(scope).cookies:
            return await self.app(scope, receive, send)

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                # Only on a page: a cache could hand one asset's cookie to every visitor.
                if headers.get("content-type", "").startswith("text/html"):
                    headers.append("set-cookie", _new_cookie(is_secure=scope["scheme"] == "https"))
                    headers["cache-control"] = "no-store"
            await send(message)

        return await self.app(scope, receive, send_with_cookie)


def _new_cookie(is_secure: bool) -> str:
    cookie = f"{COOKIE}={secrets.token_urlsafe(32)}; Path=/; HttpOnly; SameSite=Lax"
    return f"{cookie}; Secure" if is_secure else cookie


def middleware(address: str | None, allowed_hosts: Sequence[str]) -> list[Middleware]:
    """On loopback only local names are answered, or any web page could reach the data by DNS rebinding."""
    hosts = ["*"]
    if allowed_hosts or _is_loopback(address):
        hosts = [*_LOCAL_NAMES, str(address), *(host.strip().rstrip(".") for host in allowed_hosts)]
    trusted_hosts = Middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False)
    return [trusted_hosts, Middleware(VisitorCookie)]


def _is_loopback(address: str | None) -> bool:
    try:
        return ip_address(address or "").is_loopback
    except ValueError:
        return address == "localhost"


def routes(base: str, upload_limit: int) -> list[Route]:
    """`base` is the path that the app is served under, and `upload_limit` is in bytes."""
    return [
        Route(f"{base}/{ASSETS}/{{version}}/{{name:path}}", _asset),
        Route(f"{base}/{COURSE}", _course),
        Route(f"{base}/{PATH}/{{workspace}}/{{action}}", partial(answer, upload_limit=upload_limit), methods=["POST"]),
    ]


async def _asset(request: Request) -> Response:
    path = assets.files().get(request.path_params["name"])
    if path is None:
        return Response(status_code=404)
    # Windows' registry can map .js to text/plain, which browsers refuse as a module.
    media_type = {".js": "text/javascript", ".css": "text/css"}.get(path.suffix)
    headers = {"cache-control": "public, max-age=31536000, immutable"}
    if _is_loopback(request.url.hostname):
        # Streamlit would compress it, which for Plotly takes far longer than sending it within one machine.
        headers["content-encoding"] = "identity"
    if path.name == _PLOTLY:
        script = await asyncio.to_thread(path.read_bytes)
        return Response(_COMPILE_HINT + script, headers=headers, media_type=media_type)
    return FileResponse(path, media_type=media_type, headers=headers)


def _course(request: Request) -> Response:
    page = course_html(language_for(request.query_params.get("lang")))
    return HTMLResponse(page, headers={"content-disposition": 'attachment; filename="course.html"'})


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    async def expire_forever() -> None:
        while True:
            await asyncio.sleep(min(STORE.idle_seconds / 4, 60))
            await asyncio.to_thread(STORE.expire)

    task = asyncio.create_task(expire_forever())
    STARTED.set()
    yield
    task.cancel()
