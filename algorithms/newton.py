"""Newton's method for logistic regression: a dozen steps to the minimum, with no α to choose."""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.descent import Step
from algorithms.features import penalties
from algorithms.logistic_regression import log_loss, sigmoid

NEGLIGIBLE = 1e-10
MOST_HALVINGS = 30


def newton(X: Matrix, y: Vector, lam: float = 0) -> Iterator[Step]:
    """θ := θ − t H⁻¹ ∇J, where H = (Xᵀ diag(h(1 − h)) X + λL) / m. It ends when a step could gain next to nothing."""
    objective, theta = log_loss(X, y, lam), np.zeros(X.shape[1])
    # A trace of extra curvature keeps H invertible where columns repeat or every h has saturated.
    ridge = np.diag(penalties(lam, len(theta)) + 1e-14 * np.einsum("ij,ij->j", X, X) + 1e-200)
    step = Step(theta, *objective(theta))
    while True:
        yield step
        h = sigmoid(X @ step.theta)
        weighted = X * np.sqrt(h * (1 - h))[:, None]
        direction = np.linalg.solve((weighted.T @ weighted + ridge) / len(X), step.gradient)
        if step.gradient @ direction < NEGLIGIBLE:
            return
        for halvings in range(MOST_HALVINGS):
            theta = step.theta - direction / 2**halvings
            if (tried := Step(theta, *objective(theta))).cost < step.cost:
                break
        else:
            return
        step = tried
