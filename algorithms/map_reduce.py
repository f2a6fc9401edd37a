"""Batch gradient descent with its sum split over shards. X is m × (n + 1) with x₀ = 1."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Objective, Vector
from algorithms.features import penalties
from algorithms.stochastic import CostOf


class Sums(NamedTuple):
    """All that a shard sends back. They are sums, since a mean of means is wrong when shards differ in size."""

    cost: float
    gradient: Vector
    m: int


def cut(m: int, shares: Vector) -> list[range]:
    """The rows of each shard: one, and its share of the rest."""
    ends = np.round(np.cumsum(shares) / np.sum(shares) * (m - len(shares))).astype(int) + np.arange(1, len(shares) + 1)
    return [range(first, stop) for first, stop in pairwise([0, *ends.tolist()])]


def shard_sums(cost_of: CostOf, X: Matrix, y: Vector, theta: Vector) -> Sums:
    """Map: Σ cost and Σ (h(x) − y) x over one shard's examples."""
    m = len(y)
    cost, gradient = cost_of(X, y, 0)(theta)
    return Sums(m * cost, m * gradient, m)


def added(parts: Sequence[Sums]) -> Sums:
    """Reduce: the sums over all the parts' examples."""
    costs, gradients, sizes = zip(*parts, strict=True)
    return Sums(sum(costs), np.sum(gradients, axis=0), sum(sizes))


def map_reduce(map_shards: Callable[[Vector], Sequence[Sums]], lam: float = 0) -> Objective:
    """J(θ) and its gradient over all the shards. `map_shards` runs `shard_sums` on each, wherever it lives."""

    def objective(theta: Vector) -> tuple[float, Vector]:
        parts = map_shards(theta)
        total = added(parts)
        shrink = penalties(lam, len(theta)) * theta
        cost = (total.cost + shrink @ theta / 2) / total.m
        gradient = (total.gradient + shrink) / total.m
        return float(cost), gradient

    return objective


def amdahl(p: float, k: Vector) -> Vector:
    """The most that k workers can speed up a job, if a share p of it can be split: 1 / ((1 − p) + p/k)."""
    return 1 / ((1 - p) + p / k)
