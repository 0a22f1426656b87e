"""What every request passes before it reaches a route."""

from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from graphrec.web.access import Access

LARGEST_BODY = 1_000_000
_OPEN = ("/health", "/login")
PAGES = ("/", "/explore", "/item", "/search", "/docs")
_HEADERS = [
    (b"cache-control", b"no-store"),
    (b"referrer-policy", b"no-referrer"),
    (b"x-content-type-options", b"nosniff"),
    (b"x-frame-options", b"DENY"),
]


class Guard:
    """Refuses a foreign Host, a missing token and an oversized body, and keeps answers out of caches."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app, self.access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        refusal = self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self.app)(scope, receive, send_guarded)

    def _refusal(self, request: Request) -> Response | None:
        headers, path = request.headers, request.scope["path"]
        if not self.access.knows_host(headers.get("host", "")):
            return problem(
                400, "This server does not answer to that Host. Name it in --allow-host, or allowed_hosts."
            )
        if "transfer-encoding" in headers:
            return problem(411, "Send the body with a Content-Length.")
        if int(headers.get("content-length", 0)) > LARGEST_BODY:
            return problem(413, f"The body may hold {LARGEST_BODY:,} bytes at most.")
        if (
            not self.access.needs_token
            or path in _OPEN
            or self.access.admits(
                headers.get("authorization", ""), request.cookies.get(self.access.cookie, "")
            )
        ):
            return None
        if path in PAGES and "text/html" in headers.get("accept", ""):
            link = f"{path[1:]}?{request.scope['query_string'].decode('latin-1')}".removesuffix("?")
            return RedirectResponse(f"login?{urlencode({'next': link})}" if link else "login", 303)
        return problem(
            401, "Send the token as `Authorization: Bearer TOKEN`.", {"www-authenticate": "Bearer"}
        )


def problem(status: int, detail: str, headers: dict[str, str] | None = None) -> Response:
    """The one shape of every error."""
    return JSONResponse({"detail": detail}, status, headers)
