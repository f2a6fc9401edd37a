"""The gradient ∂J/∂θⱼ = 1/m Σᵢ eᵢ xᵢⱼ, where e = h − y, with two loops, with one and with none. X is m × (n + 1)."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector


def two_loops(X: Matrix, error: Vector) -> Vector:
    """Python visits every entry of X."""
    m, size = X.shape
    gradient = np.zeros(size)
    for j in range(size):
        total = 0.0
        for i in range(m):
            total += X[i, j] * error[i]
        gradient[j] = total / m
    return gradient


def one_loop(X: Matrix, error: Vector) -> Vector:
    """The inner loop is a dot product."""
    m, size = X.shape
    gradient = np.zeros(size)
    for j in range(size):
        gradient[j] = X[:, j] @ error / m
    return gradient


def no_loop(X: Matrix, error: Vector) -> Vector:
    """All the dot products at once: Xᵀe / m."""
    return X.T @ error / len(X)


class Term(NamedTuple):
    j: int
    i: int
    total: float  # of the terms of θⱼ, up to and including this one


def term_by_term(X: Matrix, error: Vector) -> Iterator[Term]:
    """The two loops, pausing after each term."""
    m, size = X.shape
    for j in range(size):
        total = 0.0
        for i in range(m):
            total += X[i, j] * error[i]
            yield Term(j, i, total)
