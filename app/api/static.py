"""Static files, under an address that names their edition."""

import gzip
import mimetypes
from functools import cache

from fastapi import APIRouter, Request, Response
from starlette.staticfiles import StaticFiles

from app.assets import STATIC, edition, plotly_js

router = APIRouter(prefix="/static/{asked_edition}", include_in_schema=False)
files = StaticFiles(directory=STATIC)

# The system's own table may lack these or, on Windows, call a script plain text, which a browser refuses to run.
for extension, media_type in {".js": "text/javascript", ".woff2": "font/woff2", ".webp": "image/webp"}.items():
    mimetypes.add_type(media_type, extension)


def _keeping(asked_edition: str) -> dict[str, str]:
    return {"Cache-Control": "public, max-age=31536000, immutable" if asked_edition == edition() else "no-cache"}


@cache
def _packed_plotly() -> bytes:
    return gzip.compress(plotly_js().read_bytes(), compresslevel=3)


@router.get("/plotly.min.js")
def plotly(asked_edition: str, request: Request) -> Response:
    headers = _keeping(asked_edition) | {"Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(_packed_plotly(), headers=headers | {"Content-Encoding": "gzip"}, media_type="text/javascript")
    return Response(plotly_js().read_bytes(), headers=headers, media_type="text/javascript")


@router.get("/{path:path}")
async def static_file(asked_edition: str, path: str, request: Request) -> Response:
    response = await files.get_response(path, request.scope)
    response.headers.update(_keeping(asked_edition))
    return response
