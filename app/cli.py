"""The `mlscope` command."""

import argparse
import sys

import uvicorn
from pydantic import ValidationError

from app.settings import settings, usable_cores


def main() -> None:
    parser = argparse.ArgumentParser(prog="mlscope", description="Watch machine learning algorithms at work.")
    serve = parser.add_subparsers(dest="command", required=True).add_parser("serve", help="start the server")
    serve.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    serve.add_argument("--port", type=int, default=8000, help="default: %(default)s")
    serve.add_argument("--workers", type=int, default=usable_cores(), help="processes (default: one for each core)")
    options = parser.parse_args()
    try:
        settings()
    except ValidationError as error:
        sys.exit("\n".join(f"MLSCOPE_{str(fault['loc'][0]).upper()}: {fault['msg']}" for fault in error.errors()))

    # An access log would hold the ids of uploads, and an id gives access to its data.
    uvicorn.run(
        "app.main:create_app",
        factory=True,
        host=options.host,
        port=options.port,
        workers=options.workers,
        access_log=False,
        ws="none",
        timeout_graceful_shutdown=5,
        timeout_worker_healthcheck=60,
    )


if __name__ == "__main__":
    main()
