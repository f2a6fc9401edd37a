"""k-means: K centroids μ, and for each of the m examples in X the index c of its centroid."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from algorithms.arrays import Indices, Matrix, Vector

BLOCK = 65_536
"""How many distances to hold at once: few enough to stay in the processor's cache."""


class Clusters(NamedTuple):
    phase: Literal["assign", "move"]
    mu: Matrix
    c: Indices
    distortion: float


def kmeans(X: Matrix, mu: Matrix, relocate: bool = True) -> Iterator[Clusters]:
    """Alternate two steps, neither of which can raise J = 1/m Σ ‖x − μ_c‖², until the centroids stay put."""
    while True:
        c = closest(X, mu)
        before, mu = mu, means(X, mu, c, relocate)
        J = distortion(X, mu, c)
        # Moving to its mean saves a cluster ‖move‖² for each of its examples.
        saved = float(np.bincount(c, minlength=len(mu)) @ squared_distances(mu, before)) / len(X)
        yield Clusters("assign", before, c, J + saved)
        yield Clusters("move", mu, c, J)
        if np.array_equal(mu, before):
            return


def closest(X: Matrix, mu: Matrix) -> Indices:
    """c⁽ⁱ⁾ = argminₖ ‖x⁽ⁱ⁾ − μₖ‖², the lowest k in a tie."""
    K = len(mu)
    # ‖x − μₖ‖² − ‖x − μ₁‖² is linear in x, so one matrix product ranks all centroids.
    slope, offset = 2 * (mu[0] - mu), ((mu - mu[0]) * (mu + mu[0])).sum(axis=1, keepdims=True)
    countdown = np.arange(K, 0, -1, dtype=np.min_scalar_type(K))[:, None]
    c = np.empty(len(X), dtype=np.intp)
    for rows in blocks(len(X), K):
        farther = slope @ X[rows].T
        farther += offset
        c[rows] = K - ((farther == farther.min(axis=0)) * countdown).max(axis=0)  # argmin, but vectorised
    return c


def means(X: Matrix, mu: Matrix, c: Indices, relocate: bool = True) -> Matrix:
    """μₖ = the mean of the examples with c = k. One with none stays, or relocates to the worst-served example."""
    K = len(mu)
    sizes = np.bincount(c, minlength=K)
    sums = np.zeros(mu.shape)
    for rows in blocks(len(X), K):
        sums += (c[rows] == np.arange(K)[:, None]).astype(X.dtype) @ X[rows]
    moved: Matrix = (sums / np.maximum(sizes, 1)[:, None]).astype(mu.dtype)
    if not sizes.all():
        empty = np.flatnonzero(sizes == 0)
        moved[empty] = mu[empty]
        if relocate:
            errors = squared_distances(X, moved[c])
            worst = np.argsort(-errors, kind="stable")[: len(empty)]
            worst = worst[~np.isclose(X[worst], moved[c[worst]], rtol=1e-12, atol=0).all(axis=1)]
            moved[empty[: len(worst)]] = X[worst]
    return moved


def distortion(X: Matrix, mu: Matrix, c: Indices) -> float:
    """J = 1/m Σ ‖x⁽ⁱ⁾ − μ_c⁽ⁱ⁾‖²."""
    total = 0.0
    for rows in blocks(len(X), X.shape[1]):
        error = mu.take(c[rows], axis=0, mode="clip")
        error -= X[rows]
        total += float(np.vdot(error, error))
    return total / len(X)


def random_examples(X: Matrix, K: int, rng: np.random.Generator) -> Matrix:
    """Start from K different examples."""
    return X[rng.choice(len(X), K, replace=False)]


def kmeans_plus_plus(X: Matrix, K: int, rng: np.random.Generator) -> Matrix:
    """Start spread out: draw each centroid with a chance in proportion to its squared distance from the others."""
    chosen = [int(rng.integers(len(X)))]
    nearest = squared_distances(X, X[chosen[0]])
    while len(chosen) < K:
        running = nearest.cumsum()
        drawn = running.searchsorted(rng.random(2 + int(np.log(K))) * running[-1])
        # Of a few draws, keep the one that helps most.
        trials = {int(i): np.minimum(nearest, squared_distances(X, X[i])) for i in drawn}
        best, nearest = min(trials.items(), key=lambda trial: trial[1].sum())
        chosen.append(best)
    return X[chosen]


def squared_distances(X: Matrix, to: Matrix) -> Vector:
    difference = X - to
    distances: Vector = np.einsum("ij,ij->i", difference, difference)
    return distances


def blocks(m: int, width: int) -> Iterator[slice]:
    rows = max(BLOCK // width, 256)
    return (slice(start, start + rows) for start in range(0, m, rows))
