import numpy as np
import pytest
from hypothesis import given

from algorithms.linear_regression import squared_error
from algorithms.vectorization import no_loop, one_loop, term_by_term, two_loops
from tests.algorithms.checks import numeric_gradient, seeds

WAYS = [two_loops, one_loop, no_loop]


def test_by_hand():
    X, error = np.array([[1.0, 1], [1, 2], [1, 3]]), np.array([-2.0, -4, -6])
    assert [*term_by_term(X, error)] == [(0, 0, -2), (0, 1, -6), (0, 2, -12), (1, 0, -2), (1, 1, -10), (1, 2, -28)]
    for way in WAYS:
        assert way(X, error) == pytest.approx([-4, -28 / 3])


@given(seeds)
def test_every_way_is_the_slope_of_the_cost(seed):
    random = np.random.default_rng(seed)
    m, size = random.integers(1, 7, 2)
    X, y, theta = random.normal(size=(m, size)), random.normal(size=m), random.normal(size=size)
    error = X @ theta - y
    for way in WAYS:
        assert way(X, error) == pytest.approx(numeric_gradient(squared_error(X, y), theta), abs=1e-6)
    assert [term.total / m for term in term_by_term(X, error) if term.i == m - 1] == two_loops(X, error).tolist()
