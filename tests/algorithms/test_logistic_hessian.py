import numpy as np
from hypothesis import given
from numpy.testing import assert_allclose

from algorithms.features import with_bias
from algorithms.logistic_regression import log_loss, log_loss_hessian
from tests.algorithms.checks import seeds


@given(seeds)
def test_the_hessian_is_the_slope_of_the_gradient(seed):
    rng = np.random.default_rng(seed)
    X, y, theta = with_bias(rng.normal(size=(20, 3))), rng.integers(2, size=20), rng.normal(size=4)
    objective = log_loss(X, y, 0.7)
    slopes = [(objective(theta + nudge)[1] - objective(theta - nudge)[1]) / 2e-5 for nudge in 1e-5 * np.eye(4)]
    assert_allclose(log_loss_hessian(X, 0.7)(theta), slopes, atol=1e-8)
