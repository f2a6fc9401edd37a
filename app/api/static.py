"""Static files, from memory, under an address that names their edition."""

import gzip
from functools import cache
from pathlib import Path

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool

from app.assets import edition, static_files
from app.errors import Refusal

router = APIRouter(include_in_schema=False)

# The system's own table may lack some or, on Windows, call a script plain text, which a browser refuses to run.
TEXTS = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".txt": "text/plain"}
MEDIA_TYPES = TEXTS | {".woff2": "font/woff2", ".webp": "image/webp"}


@cache
def _content(file: Path, packed: bool) -> bytes:
    return gzip.compress(file.read_bytes(), compresslevel=3) if packed else file.read_bytes()


@router.get("/static/{asked_edition}/{path:path}")
async def static_file(asked_edition: str, path: str, request: Request) -> Response:
    if (file := static_files().get(path)) is None:
        raise Refusal("path", "There is no such file.", 404)
    headers = {"Cache-Control": "public, max-age=31536000, immutable" if asked_edition == edition() else "no-cache"}
    if packed := file.suffix in TEXTS and "gzip" in request.headers.get("accept-encoding", ""):
        headers |= {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
    # Only plotly.js is large enough to hold up the event loop.
    content = await run_in_threadpool(_content, file, packed) if path == "plotly.min.js" else _content(file, packed)
    return Response(content, headers=headers, media_type=MEDIA_TYPES.get(file.suffix, "application/octet-stream"))
