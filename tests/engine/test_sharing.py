import asyncio
import threading
from functools import partial

import pytest

from app.engine import scheduler as scheduling
from app.engine.cache import CAPACITY, AnswerCache
from app.engine.scheduler import Lane, Scheduler, Slot
from app.errors import Refusal
from app.settings import MB


def test_a_lane_serves_the_run_that_has_computed_least():
    lane, gate, served = Lane("test"), threading.Event(), []
    lane.submit(-1, gate.wait)
    futures = [lane.submit(used, partial(served.append, used)) for used in (3, 0, 9, 1)]
    gate.set()
    for future in futures:
        future.result()
    assert served == [0, 1, 3, 9]


def test_memory_is_shared_by_estimate_and_small_runs_never_wait(monkeypatch):
    monkeypatch.setattr(scheduling, "MEMORY_WAIT", 0)
    scheduler = Scheduler()
    with Slot(scheduler) as first, Slot(scheduler) as second:
        first.reserve(1000 * MB)
        second.reserve(1000)
        with pytest.raises(Refusal) as refusal:
            second.reserve(2 * MB)
    assert (refusal.value.status, scheduler.runs, scheduler.reserved) == (503, 0, 0)


def test_a_cancelled_run_keeps_its_slot_until_its_step_ends_and_is_then_closed():
    scheduler, inside, gate, closed = Scheduler(), threading.Event(), threading.Event(), threading.Event()

    def lines():
        try:
            inside.set()
            gate.wait()
            while True:
                yield b""
        finally:
            closed.set()

    async def serve():
        with Slot(scheduler) as slot:
            async for _ in slot.chunks(lines()):
                pass

    async def leave():
        serving = asyncio.ensure_future(serve())
        await asyncio.to_thread(inside.wait)
        serving.cancel()
        await asyncio.wait([serving])
        held = scheduler.runs
        gate.set()
        await asyncio.to_thread(closed.wait)
        return held

    assert (asyncio.run(leave()), scheduler.runs) == (1, 0)


def test_equal_requests_at_once_are_computed_once_and_old_answers_make_way():
    cache, computed = AnswerCache(), []

    async def ask(key, size=1):
        async with cache.lookup(key) as answer:
            if answer is None:
                computed.append(key)
                await asyncio.sleep(0)
                cache.keep(key, bytes(size))

    async def visit():
        await asyncio.gather(*(ask(b"link") for _ in range(30)))
        await ask(b"huge", CAPACITY)
        await ask(b"link")

    asyncio.run(visit())
    assert computed == [b"link", b"huge", b"link"]
