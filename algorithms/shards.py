"""What a worker does: make or hold a shard, and time its sums. A cluster's machines need only this package."""

from threading import Lock
from time import perf_counter, time
from typing import NamedTuple, TypeAlias

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.map_reduce import Sums, added, shard_sums
from algorithms.stochastic import CostOf

BLOCK = 8192
"""Generated rows come in blocks with a seed each, so that they do not depend on how they are sharded."""
PIECE = 65_536
"""Rows summed at a time. Their working vectors stay in the cache, which makes log loss about three times faster."""
PLANTED_THETA = (0.5, 1.0, -0.75)
_turn = Lock()


class Piece(NamedTuple):
    X: Matrix
    y: Vector


Shard: TypeAlias = list[Piece]


class Timed(NamedTuple):
    sums: Sums
    began: float
    """By the clock of the machine that did the work."""
    seconds: float


def generated(rows: range, seed: int, noise: float, binary: bool) -> Piece:
    """Some rows of an endless table: x₁ and x₂ are standard normal, and y is θᵀx plus noise, or whether that is > 0."""
    X, y = np.ones((len(rows), 3), order="F"), np.empty(len(rows))
    for first in range(rows.start - rows.start % BLOCK, rows.stop, BLOCK):
        low, high = max(first, rows.start), min(first + BLOCK, rows.stop)
        random = np.random.default_rng([seed, first // BLOCK])
        draws = random.standard_normal((high - first, 3))[low - first :]
        here = slice(low - rows.start, high - rows.start)
        X[here, 1:] = draws[:, :2]
        z = X[here] @ PLANTED_THETA + noise * draws[:, 2]
        y[here] = z > 0 if binary else z
    return Piece(X, y)


def generated_shard(rows: range, seed: int, noise: float, binary: bool) -> Shard:
    return [generated(rows[i : i + PIECE], seed, noise, binary) for i in range(0, len(rows), PIECE)]


def held(X: Matrix, y: Vector) -> Shard:
    """A worker's own copy of some rows, stored by columns."""
    return [Piece(np.asfortranarray(X[i : i + PIECE]), y[i : i + PIECE]) for i in range(0, len(y), PIECE)]


def timed_sums(cost_of: CostOf, shard: Shard, theta: Vector) -> Timed:
    began, clock = time(), perf_counter()
    # Overflow is how a descent diverges, which its caller sees from the values.
    with np.errstate(all="ignore"):
        sums = added([shard_sums(cost_of, X, y, theta) for X, y in shard])
    return Timed(sums, began, perf_counter() - clock)


def sums_in_turn(cost_of: CostOf, shard: Shard, theta: Vector) -> Timed:
    """One shard at a time in this process, so that a worker counts as one however many threads it has."""
    with _turn:
        return timed_sums(cost_of, shard, theta)
