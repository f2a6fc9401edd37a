"""Gzip by ISA-L, which gives zlib's sizes in a quarter of its time."""

from functools import cached_property

from isal import isal_zlib
from starlette.datastructures import Headers
from starlette.middleware.gzip import GZipResponder, IdentityResponder
from starlette.types import ASGIApp, Receive, Scope, Send

LEVEL = 2
GZIP_FORMAT = 16 + isal_zlib.MAX_WBITS
PACKED = "font/woff2", "image/png", "image/webp"
FEWEST_BYTES = 500
BLOCKING_BYTES = 1_000_000
"""A piece as large as this is compressed off the event loop."""


class _Responder(GZipResponder):
    @cached_property
    def compressor(self) -> isal_zlib.Compress:  # type: ignore[override]
        return isal_zlib.compressobj(LEVEL, wbits=GZIP_FORMAT)


class Compression:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        responder = IdentityResponder(self.app, FEWEST_BYTES, exclude_content_types=PACKED)
        if "gzip" in Headers(scope=scope).get("accept-encoding", ""):
            responder = _Responder(
                self.app, FEWEST_BYTES, thread_minimum_size=BLOCKING_BYTES, exclude_content_types=PACKED
            )
        return await responder(scope, receive, send)
