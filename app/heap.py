"""What Python's collector and glibc do with freed memory. Other C libraries are left to themselves."""

import ctypes
import gc
import platform

from app.settings import MB

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def tune() -> None:
    """Call it before any thread starts."""
    # By default the collector takes two thirds of the time of parsing a large request.
    gc.set_threshold(50_000)
    if GLIBC:
        # Each thread would have a heap of its own, and each would keep the most that it ever held.
        GLIBC.mallopt(M_ARENA_MAX, 1)
        # Fresh pages cost more than a light run's arithmetic on them, so the next run gets those of the last.
        GLIBC.mallopt(M_MMAP_THRESHOLD, 32 * MB)
        GLIBC.mallopt(M_TRIM_THRESHOLD, 64 * MB)


def settle() -> None:
    """Call it when the modules are loaded, or each full collection stops every run for 60 ms to look at them."""
    gc.freeze()


def give_back() -> None:
    """What runs have freed otherwise stays in holes between small things that live on."""
    if GLIBC:
        GLIBC.malloc_trim(0)


def tidy() -> None:
    """After runs, which may leave their arrays in cycles of references."""
    gc.collect()
    give_back()
