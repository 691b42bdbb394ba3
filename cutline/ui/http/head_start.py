"""Has the browser load Plotly and our scripts while it waits for Streamlit. Otherwise the first panel loads them."""

from functools import cache

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cutline.ui.http.names import ASSETS
from cutline.web import assets

# With these, the answer could be compressed, or only say that an older copy is still good.
_WITHHELD = (b"accept-encoding", b"if-none-match", b"if-modified-since", b"range")


class HeadStart:
    """Adds our tags to the head of Streamlit's page."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_visit = scope.get("method") == "GET" and "text/html" in Headers(scope=scope).get("accept", "")
        if not is_visit:
            return await self.app(scope, receive, send)
        is_page = False

        async def send_with_tags(message: Message) -> None:
            nonlocal is_page
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                is_html = headers.get("content-type", "").startswith("text/html")
                is_page = is_html and "content-disposition" not in headers
                if is_page:
                    del headers["content-length"]
            elif is_page:
                message["body"] = message.get("body", b"").replace(b"</head>", _tags() + b"</head>", 1)
            await send(message)

        headers = [(name, value) for name, value in scope["headers"] if name not in _WITHHELD]
        return await self.app({**scope, "headers": headers}, receive, send_with_tags)


@cache
def _tags() -> bytes:
    folder = f"{ASSETS}/{assets.version()}"
    modules = assets.imported_by("app/frame.js", "explorer/explorer.js")
    tags = [
        f'<link rel="preload" as="script" href="{folder}/{assets.PLOTLY}">',
        f'<script type="module" src="{folder}/app/plotly.js"></script>',
        f'<link rel="preload" as="style" href="{folder}/{assets.APP_STYLE_SHEET}">',
        *(f'<link rel="modulepreload" href="{folder}/{name}">' for name in modules),
    ]
    return "".join(tags).encode()
