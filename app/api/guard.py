"""Keeping other websites out, and telling browsers what a page may do."""

import socket
from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.api.errors import refused
from app.errors import Refusal
from app.settings import settings

POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; media-src 'self' blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'"
)
"""Plotly sets styles inline. An embed page sends this alone; every other answer also forbids framing."""


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.setdefault("Content-Security-Policy", f"{POLICY}; frame-ancestors 'none'")
                headers["X-Content-Type-Options"] = "nosniff"
                headers["Referrer-Policy"] = "same-origin"
            await send(message)

        headers = Headers(scope=scope)
        refusal = _objection(headers.get("host", ""), headers.get("origin"))
        return await (refused(refusal) if refusal else self.app)(scope, receive, send_with_policy)


def _objection(host: str, origin: str | None) -> Refusal | None:
    if not _is_ours(host, settings().allowed_hosts):
        return Refusal("Host", "This server does not answer to that name. Add it to MLSCOPE_ALLOWED_HOSTS.", 403)
    if origin is not None and origin.partition("://")[2].lower() != host.lower():
        return Refusal("Origin", "Pages of other websites may not call this server.", 403)
    return None


@lru_cache(maxsize=64)
def _is_ours(host: str, allowed: str) -> bool:
    """A website can point a name of its own at this machine, but it cannot pass for an address or a local name."""
    machine = socket.gethostname().lower()
    names = {"localhost", machine, f"{machine}.local", *allowed.lower().replace(",", " ").split()}
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name in names or "*" in names or bool(ip_address(name))
    except ValueError:
        return False
