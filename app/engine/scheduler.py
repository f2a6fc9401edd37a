"""Sharing a worker's processor and memory among runs, so that light ones never wait for heavy ones."""

import asyncio
import ctypes
import sys
import threading
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import count
from math import inf
from queue import PriorityQueue
from time import perf_counter
from typing import Any, Self, TypeVar

import numpy as np

from app.engine.run import Lines
from app.errors import Refusal
from app.settings import MB, settings

T = TypeVar("T")

SLICE = 0.004
"""Seconds that a run computes before the next gets a turn."""
LONG_STEP = 0.05
"""A run that cannot pause for this long moves to the heavy lane."""
YOUNG = 0.2
"""Someone is probably waiting for a run that has computed for less than this."""
GIVING_WAY = 9
"""While there are such runs, a heavy one rests this many times as long as it works."""
HEAVY_BYTES = 50 * MB
TRIMMED_BYTES = 10 * MB
MEMORY_WAIT = 2.0


def busy() -> Refusal:
    return Refusal("server", "The server is busy with other runs. Try again in a moment.", 503)


def quietly(work: Callable[[], T]) -> T:
    """Overflow is how a run diverges; the engine notices it by the values, so NumPy need not warn."""
    with np.errstate(all="ignore"):
        return work()


def _give_back_memory() -> None:
    """glibc keeps what a large run has freed, in holes between small things that live on."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


class Lane:
    """One thread that always serves the run that has computed least."""

    def __init__(self, name: str) -> None:
        self._waiting: PriorityQueue[tuple[float, int, Callable[[], Any], Future[Any]]] = PriorityQueue()
        self._arrivals = count()
        threading.Thread(target=self._serve, name=name, daemon=True).start()

    def submit(self, used: float, work: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        self._waiting.put((used, next(self._arrivals), work, future))
        return future

    def _serve(self) -> None:
        while True:
            self._do(*self._waiting.get()[2:])

    @staticmethod
    def _do(work: Callable[[], T], future: Future[T]) -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(quietly(work))
            except Exception as error:
                future.set_exception(error)


class Scheduler:
    def __init__(self) -> None:
        self.light, self.heavy = Lane("light runs"), Lane("heavy runs")
        self.small_jobs = ThreadPoolExecutor(3, "small jobs")
        self.large_jobs = ThreadPoolExecutor(2, "large jobs")
        self.room = threading.Condition()
        self.runs = 0
        self.reserved = 0.0
        self.young_run_seen = -inf


class Slot:
    """One request's share. It is given back when the request ends and its last piece of work has really stopped."""

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._bytes = 0.0
        self._pending: Future[Any] | None = None
        self._lines: Lines | None = None

    def __enter__(self) -> Self:
        with self._scheduler.room:
            if self._scheduler.runs >= settings().max_runs:
                raise busy()
            self._scheduler.runs += 1
        return self

    def __exit__(self, *_: object) -> None:
        if self._pending is None:
            self._release()
        else:
            self._pending.add_done_callback(self._release)

    def _release(self, _: object = None) -> None:
        lines, self._lines, self._pending = self._lines, None, None
        with self._scheduler.room:
            self._scheduler.runs -= 1
            self._scheduler.reserved -= self._bytes
            self._scheduler.room.notify_all()
        if lines is not None:
            lines.close()
        if self._bytes > TRIMMED_BYTES:
            self._scheduler.large_jobs.submit(_give_back_memory)

    def reserve(self, needed: float) -> None:
        """Wait briefly for the memory. Called from `job`; runs too small to matter never wait."""
        scheduler, limit = self._scheduler, settings().max_memory_mb * MB
        with scheduler.room:
            if needed > MB and not scheduler.room.wait_for(lambda: scheduler.reserved + needed <= limit, MEMORY_WAIT):
                raise busy()
            scheduler.reserved += needed
            self._bytes += needed

    async def job(self, work: Callable[[], T], large: bool) -> T:
        """Work that cannot be cut into slices, such as reading data."""
        pool = self._scheduler.large_jobs if large else self._scheduler.small_jobs
        return await self._wait(pool.submit(quietly, work))

    async def chunks(self, lines: Lines) -> AsyncGenerator[tuple[bytes, bool], None]:
        """The lines in batches, each with whether more follow. Nothing is computed until the last has been taken."""
        self._lines, scheduler = lines, self._scheduler
        lane = scheduler.heavy if self._bytes > HEAVY_BYTES else scheduler.light
        used, done = 0.0, False
        while not done:
            if lane is scheduler.light and used < YOUNG:
                scheduler.young_run_seen = perf_counter()
            chunk, seconds, done = await self._wait(lane.submit(used, partial(_slice, lines, first=used == 0)))
            used += seconds
            if chunk or done:
                yield chunk, not done
            if seconds > LONG_STEP:
                lane = scheduler.heavy
            if lane is scheduler.heavy and used > YOUNG and perf_counter() - scheduler.young_run_seen < LONG_STEP:
                await asyncio.sleep(min(GIVING_WAY * seconds, 1))

    async def _wait(self, future: Future[T]) -> T:
        self._pending = future
        return await asyncio.wrap_future(future)


def _slice(lines: Lines, first: bool) -> tuple[bytes, float, bool]:
    began, batch = perf_counter(), []
    deadline = began + SLICE
    for item in lines:
        if item:
            batch.append(item)
            # The first frame follows `start`. It goes out at once, with the end if that is all there is.
            if first and len(batch) == 2:
                deadline = perf_counter() + SLICE / 8
        if perf_counter() > deadline:
            return b"".join(batch), perf_counter() - began, False
    return b"".join(batch), perf_counter() - began, True
