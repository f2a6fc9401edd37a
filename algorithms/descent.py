"""Gradient descent, for any objective."""

from collections.abc import Iterator
from typing import NamedTuple

from algorithms.arrays import Objective, Vector


class Step(NamedTuple):
    theta: Vector
    cost: float
    gradient: Vector


def gradient_descent(objective: Objective, theta: Vector, alpha: float) -> Iterator[Step]:
    """Walk downhill: θ := θ − α ∇J(θ), every θⱼ from the same old θ."""
    while True:
        cost, gradient = objective(theta)
        yield Step(theta, cost, gradient)
        theta = theta - alpha * gradient


def one_by_one_descent(objective: Objective, theta: Vector, alpha: float) -> Iterator[Step]:
    """Not gradient descent: each θⱼ is updated from a θ whose earlier entries have already moved."""
    while True:
        cost, gradient = objective(theta)
        yield Step(theta, cost, gradient)
        theta = theta.copy()
        for j in range(len(theta)):
            theta[j] -= alpha * objective(theta)[1][j]
