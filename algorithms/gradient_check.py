"""Checking a gradient against the slope of the cost itself."""

from collections.abc import Callable

import numpy as np

from algorithms.arrays import Vector

Cost = Callable[[Vector], float]


def numeric_slope(J: Cost, theta: Vector, j: int, epsilon: float = 1e-4) -> float:
    """∂J/∂θⱼ ≈ [J(θ + εeⱼ) − J(θ − εeⱼ)] / 2ε."""
    nudge = np.zeros(len(theta))
    nudge[j] = epsilon
    return (J(theta + nudge) - J(theta - nudge)) / (2 * epsilon)


def numeric_gradient(J: Cost, theta: Vector, epsilon: float = 1e-4) -> Vector:
    """Two evaluations of J for every θⱼ: easy to get right, and far too slow to train with."""
    return np.array([numeric_slope(J, theta, j, epsilon) for j in range(len(theta))])


def relative_difference(numeric: Vector, analytic: Vector) -> float:
    """‖numeric − analytic‖ / ‖numeric + analytic‖. A correct gradient gives about 10⁻⁹ or less."""
    apart, together = np.linalg.norm(numeric - analytic), np.linalg.norm(numeric + analytic)
    return float(apart / together) if together else float(apart > 0)
