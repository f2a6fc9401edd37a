"""Timing things side by side."""

from statistics import median
from time import perf_counter


def seconds(work):
    began = perf_counter()
    work()
    return perf_counter() - began


def side_by_side(*works, rounds=5):
    """Each one's median seconds. They take turns, after a warm-up, so that a busy spell slows them alike."""
    times = [[seconds(work) for work in works] for _ in range(rounds + 1)][1:]
    return [median(column) for column in zip(*times, strict=True)]


def duration(seconds):
    return (
        f"{seconds:.2f} s"
        if seconds >= 1
        else f"{seconds * 1000:.3g} ms"
        if seconds < 0.1
        else f"{seconds * 1000:.0f} ms"
    )


def against(ours, theirs, rounds=5):
    """How many times faster `ours` is, as a figure."""
    mine, peer = side_by_side(ours, theirs, rounds=rounds)
    return f"{peer / mine:.1f}× ({duration(mine)} against {duration(peer)})"
