"""What the web server does besides Streamlit: the visitor's cookie, our routes, and expiring idle data.

It listens before the rest of the app is imported, so that a browser can load Streamlit's scripts meanwhile.
"""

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
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cutline import imports
from cutline.text import language_for
from cutline.ui import background
from cutline.ui.environment import IDLE_SECONDS
from cutline.ui.http.head_start import HeadStart
from cutline.ui.http.names import API, ASSETS, COOKIE, COURSE
from cutline.web import assets

# Alone in its folder: beside `pages/`, a deep link as the first request would skip it.
SCRIPT = Path(__file__).parents[1] / "streamlit" / "shell" / "main.py"
# Set once the port is bound and listening.
STARTED = threading.Event()
# Chromium then compiles the whole script on another thread, which halves the time that it blocks the page.
_COMPILE_HINT = b"//# allFunctionsCalledOnLoad\n"
# Windows' registry can map .js to text/plain, which browsers refuse as a module.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
# A browser that is already waiting gets its scripts in this time. Importing would hold each of them up.
_SERVING_SECONDS = 0.35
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
    return [trusted_hosts, Middleware(VisitorCookie), Middleware(HeadStart)]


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
        Route(f"{base}/{API}/{{workspace}}/{{action}}", partial(_answer, upload_limit=upload_limit), methods=["POST"]),
    ]


async def _asset(request: Request) -> Response:
    name = request.path_params["name"]
    content = assets.contents().get(name)
    if content is None:
        return Response(status_code=404)
    headers = {"cache-control": "public, max-age=31536000, immutable"}
    if _is_loopback(request.url.hostname):
        # Streamlit would compress it, which for Plotly takes far longer than sending it within one machine.
        headers["content-encoding"] = "identity"
    if name == assets.PLOTLY:
        content = _COMPILE_HINT + content
    return Response(content, headers=headers, media_type=_MEDIA_TYPES[Path(name).suffix])


def load_app() -> None:
    """Call it before importing anything that needs pandas."""
    imports.load("cutline.ui.http.api")


async def _answer(request: Request, upload_limit: int) -> Response:
    await asyncio.to_thread(load_app)
    from cutline.ui.http.api import answer

    return await answer(request, upload_limit)


def _course(request: Request) -> Response:
    load_app()
    from cutline.outputs.course.handout import course_html

    page = course_html(language_for(request.query_params.get("lang")))
    return HTMLResponse(page, headers={"content-disposition": 'attachment; filename="course.html"'})


def _warm_up() -> None:
    load_app()
    from cutline.ui.warming import prepare_explore

    prepare_explore()


def _expire() -> None:
    load_app()
    from cutline.ui.session.store import STORE

    STORE.expire()


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    async def expire_forever() -> None:
        while True:
            await asyncio.sleep(min(IDLE_SECONDS / 4, 60))
            await asyncio.to_thread(_expire)

    task = asyncio.create_task(expire_forever())
    background.run_later(_SERVING_SECONDS, _warm_up)
    STARTED.set()
    yield
    task.cancel()
    await asyncio.to_thread(background.finish)
