"""A real Dask scheduler and workers on loopback, each a process of its own. The benchmark uses this too."""

import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager

from distributed import Client

from tests.running import ROOT, free_port

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": str(ROOT)}


@contextmanager
def _dask(*arguments):
    command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
    with subprocess.Popen(command, env=os.environ | ONE_THREAD, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def dask_cluster(workers, scratch):
    """(address, the scheduler's process, the workers' processes), until the block ends."""
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    worker = ["worker", address, "--nthreads", "1", "--no-nanny", "--memory-limit", "2GB", "--local-directory", scratch]
    with ExitStack() as started:
        scheduler = started.enter_context(_dask("scheduler", "--port", str(port)))
        processes = [started.enter_context(_dask(*worker, "--name", str(i))) for i in range(workers)]
        with Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=60)
        yield address, scheduler, processes
