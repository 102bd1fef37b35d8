"""The checks that every request passes before it reaches a page: host, origin, caller and size."""

from collections.abc import Callable
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from station.limits import (
    MAX_BACKUP_BYTES,
    MAX_FILE_BYTES,
    MAX_JSON_BYTES,
    MAX_TABLE_PICTURE_BYTES,
    MAX_VISITORS_BYTES,
)
from station.web.access import COOKIE, Access, is_open, is_table_picture
from station.web.phones import Phones

_AROUND_A_FILE = 64 * 1024
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; "
    "frame-ancestors 'none'; base-uri 'none'; form-action 'self'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


class Guard:
    """Refuses a request that fails a check. It is plain ASGI, since Starlette's kind holds up a stream."""

    def __init__(self, app: ASGIApp, access: Access, phones: Phones, head: Callable[[], int]) -> None:
        self._app = app
        self._head = head
        self._access = access
        self._phones = phones

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        request.state.is_director = self._access.is_director(_session(request))
        # Noted before the page reads anything, so that its event stream misses nothing. Why only the
        # director may know it is told in `stream`.
        request.state.seq = self._head() if request.state.is_director else 0
        limit = _body_limit(request)
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(413, _too_large(limit))
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = "no-cache" if scope["path"].startswith("/static/") else "no-store"
                headers = MutableHeaders(scope=message)
                headers["Cache-Control"] = caching
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        app = self._refusal(request, limit) or self._app
        await app(scope, receive_within_limit, send_with_headers)

    def _refusal(self, request: Request, limit: int) -> Response | None:
        if device := other_device(request.scope):
            if not self._access.lan:  # It connected just as phones were switched off.
                return _error(403, "Phones are switched off. Ask the director.")
            self._phones.heard_from(device)
        host = request.headers.get("host", "")
        if not self._access.allows_host(host):
            return _error(400, "Open the station by the address that it printed when it started.")
        if _from_another_site(request, host):
            return _error(403, "This request came from another site's page.")
        if not (is_open(request.scope["path"]) or request.state.is_director):
            if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
                return RedirectResponse("/sign-in", 303)
            return _error(401, "Only the director can do this. Sign in first.")
        length = request.headers.get("content-length", "0")
        if not length.isdecimal() or len(length) > 12 or int(length) > limit:
            return _error(413, _too_large(limit))
        return None


def other_device(scope: Scope) -> str | None:
    """Return the caller's address, unless the caller is this computer."""
    client, server = scope.get("client"), scope.get("server")
    return client[0] if client and server and client[0] != server[0] else None


def _body_limit(request: Request) -> int:
    if is_table_picture(request.scope["path"]):
        return MAX_TABLE_PICTURE_BYTES
    if is_open(request.scope["path"]):
        return MAX_VISITORS_BYTES
    if not request.headers.get("content-type", "").startswith(("multipart/", "application/x-www-form")):
        return MAX_JSON_BYTES
    return (
        MAX_BACKUP_BYTES if request.scope["path"] == "/backups/upload" else MAX_FILE_BYTES
    ) + _AROUND_A_FILE


def _session(request: Request) -> str | None:
    """Return a script's bearer token, or a browser's cookie."""
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else request.cookies.get(COOKIE)


def _from_another_site(request: Request, host: str) -> bool:
    origin = request.headers.get("origin")
    if origin is not None:
        try:
            return urlsplit(origin).netloc != host
        except ValueError:
            return True
    # Following a link to the station is fine; having another site's page load or send something is not.
    followed = request.method == "GET" and request.headers.get("sec-fetch-dest") == "document"
    return request.headers.get("sec-fetch-site") in ("cross-site", "same-site") and not followed


def _too_large(limit: int) -> str:
    size = f"{limit // 2**20} MB" if limit >= 2**20 else f"{limit // 1024} KB"
    return f"That is too large: the limit is {size}."


def _error(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)
