"""Principal component analysis. X is m × n, a row for each example, and already centred."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector


class Components(NamedTuple):
    U: Matrix
    """n × min(m, n): a column for each direction, the widest first."""
    S: Vector
    """The variance along each."""


def covariance(X: Matrix) -> Matrix:
    """Σ = 1/m XᵀX, n × n."""
    return X.T @ X / len(X)


def pca(X: Matrix) -> Components:
    """The SVD of the covariance: Σ = U S Uᵀ."""
    m, n = X.shape
    if n > m:
        # Σ would be larger than X itself, whose own SVD has the same U.
        U, s, _ = np.linalg.svd(X.T, full_matrices=False)
        return Components(signed(U), s**2 / m)
    Sigma = covariance(X)
    # Σ is symmetric, so its SVD is its eigendecomposition, which is quicker.
    S, U = np.linalg.eigh(Sigma)
    return Components(signed(U[:, ::-1]), np.maximum(S[::-1], 0))


def signed(U: Matrix) -> Matrix:
    """u and −u are the same direction. Take the one whose largest entry, the first among equals, is positive."""
    size = np.abs(U)
    largest = (size >= size.max(axis=0) * (1 - 1e-9)).argmax(axis=0)
    return np.asarray(U * np.sign(U[largest, np.arange(U.shape[1])]))


def project(X: Matrix, U: Matrix, k: int) -> Matrix:
    """z = Uₖᵀx: each example's place along the first k directions, m × k."""
    return X @ U[:, :k]


def reconstruct(Z: Matrix, U: Matrix) -> Matrix:
    """x ≈ Uₖz: the nearest that k numbers can come to each example, m × n."""
    return Z @ U[:, : Z.shape[1]].T


def projection_error(X: Matrix, U: Matrix) -> float:
    """1/m Σ ‖x − UUᵀx‖², for any directions U at right angles. PCA's make it smallest."""
    lost = X - reconstruct(X @ U, U)
    return float(np.vdot(lost, lost)) / len(X)


def retained(S: Vector) -> Vector:
    """The share of the variance that k = 1, 2, … directions keep. Where there is none, none is lost."""
    kept = S.cumsum()
    return kept / kept[-1] if kept[-1] > 0 else np.ones(len(S))


def smallest_k(S: Vector, share: float) -> int:
    """The fewest directions that keep this share of the variance."""
    return int(np.argmax(retained(S) >= share - 1e-12)) + 1


def power_iteration(Sigma: Matrix, u: Vector) -> Iterator[Vector]:
    """u := Σu / ‖Σu‖. Σ stretches the widest direction most, so u turns towards it."""
    while True:
        yield u
        stretched = Sigma @ u
        if not stretched.any():
            return
        u = stretched / np.abs(stretched).max()
        u = u / np.linalg.norm(u)
