"""References that the tests of many algorithms share."""

import numpy as np
from hypothesis import strategies as st

seeds = st.integers(0, 2**32 - 1)


def numeric_gradient(objective, theta, epsilon=1e-6):
    steps = epsilon * np.eye(len(theta))
    return np.array([objective(theta + step)[0] - objective(theta - step)[0] for step in steps]) / (2 * epsilon)
