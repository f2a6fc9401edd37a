"""Newton's method, for an objective whose second derivatives are known."""

from collections.abc import Callable, Iterator

import numpy as np

from algorithms.arrays import Matrix, Objective, Vector
from algorithms.descent import Step


def newton(
    objective: Objective, hessian: Callable[[Vector], Matrix], theta: Vector, alpha: float = 1, downhill: bool = False
) -> Iterator[Step]:
    """Jump to where the slope would be 0 if J were quadratic: θ := θ − α H⁻¹ ∇J(θ).

    That may be a saddle or a maximum. `downhill` takes every curvature as positive, which leads away from those.
    """
    while True:
        cost, gradient = objective(theta)
        yield Step(theta, cost, gradient)
        curvatures, axes = np.linalg.eigh(hessian(theta))
        if downhill:
            curvatures = np.abs(curvatures)
        # Along an axis with no curvature there is nowhere to jump to.
        curved = np.abs(curvatures) > 1e-15 * np.abs(curvatures).max()
        theta = theta - alpha * axes[:, curved] @ (gradient @ axes[:, curved] / curvatures[curved])
