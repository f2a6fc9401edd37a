import threading
from fractions import Fraction
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import PolynomialFeatures

from algorithms.descent import gradient_descent, one_by_one_descent
from algorithms.features import learn_scaling, polynomial, with_bias
from algorithms.library_solvers import minimise, reports_of
from algorithms.linear_regression import normal_equation, squared_error
from algorithms.logistic_regression import log_loss, sigmoid, sigmoid_squared_error
from tests.algorithms.checks import numeric_gradient, seeds
from tests.running import eventually

X, Y = np.array([[1.0, 1], [1, 2]]), np.array([1.0, 3])


def test_a_step_worked_by_hand():
    start, first = islice(gradient_descent(squared_error(X, Y), np.zeros(2), 0.1), 2)
    assert start.cost == (1 + 9) / 4
    assert_allclose(start.gradient, [-2, -3.5])
    assert_allclose(first.theta, [0.2, 0.35])


def test_one_by_one_uses_the_theta_that_has_moved():
    _, first = islice(one_by_one_descent(squared_error(X, Y), np.zeros(2), 0.1), 2)
    assert_allclose(first.theta, [0.2, 0.1 * (0.8 * 1 + 2.8 * 2) / 2])


def test_log_loss_worked_by_hand():
    cost, gradient = log_loss(X, np.array([0.0, 1]), lam=4)(np.array([-1.0, 1]))
    assert cost == pytest.approx((np.log(2) + np.log(1 + np.exp(-1))) / 2 + 1)
    assert_allclose(gradient, [(0.5 - 0.26894142) / 2, (0.5 - 2 * 0.26894142) / 2 + 2], rtol=1e-6)


@pytest.mark.parametrize("cost", [squared_error, log_loss, sigmoid_squared_error])
@given(seed=seeds, lam=st.floats(0.1, 10))
def test_gradients_match_finite_differences(cost, seed, lam):
    rng = np.random.default_rng(seed)
    objective = cost(with_bias(rng.normal(size=(9, 3))), rng.integers(2, size=9).astype(float), lam)
    theta = rng.normal(size=4)
    assert_allclose(objective(theta)[1], numeric_gradient(objective, theta), atol=1e-7)


def test_log_loss_is_exact_where_the_sigmoid_saturates():
    cost, gradient = log_loss(X, np.array([0.0, 1]))(np.array([0, 1e5]))
    assert cost == 5e4
    assert_allclose(gradient, [0.5, 0.5])
    assert_allclose(sigmoid(np.array([-1e9, 1e9])), [0, 1], atol=1e-300)


@given(seeds, st.integers(2, 30), st.integers(1, 6), st.floats(0.01, 100))
def test_the_normal_equation_matches_ridge(seed, m, n, lam):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(m, n)), rng.normal(size=m)
    ridge = Ridge(alpha=lam).fit(X, y)
    assert_allclose(normal_equation(with_bias(X), y, lam).theta, [ridge.intercept_, *ridge.coef_], atol=1e-9)


def test_the_normal_equation_is_accurate_where_the_inverse_is_not():
    years = np.arange(1990.0, 2021)
    exact = [Fraction(-8_000_000), Fraction(12_000), Fraction(-6), Fraction(1, 1000)]
    y = np.array([float(sum(c * int(year) ** power for power, c in enumerate(exact))) for year in years])
    design = with_bias(polynomial(years[:, None], 3))
    assert_allclose(normal_equation(design, y).theta, [float(c) for c in exact], rtol=1e-6)
    assert not np.allclose(np.linalg.pinv(design.T @ design) @ design.T @ y, [float(c) for c in exact], rtol=0.1)


@given(seeds, st.integers(2, 12))
def test_a_singular_problem_gets_the_answer_of_the_pseudoinverse(seed, m):
    rng = np.random.default_rng(seed)
    x, y = rng.normal(size=(m, 2)), rng.normal(size=m)
    design = with_bias(np.column_stack([x, 10 * x[:, 0], np.zeros(m)]))
    theta, rank = normal_equation(design, y)
    assert rank == min(m, 3)
    assert_allclose(theta, np.linalg.pinv(design, rcond=1e-12) @ y, atol=1e-8)


@pytest.mark.parametrize("method", ["cg", "bfgs", "lbfgs"])
def test_the_library_solvers_start_at_the_start_and_reach_scikit_learns_optimum(method):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(80, 3))
    y = (X[:, 0] + rng.normal(size=80) > 0).astype(float)
    objective = log_loss(with_bias(X), y, 2)
    steps = list(islice(minimise(objective, np.zeros(4), method), 200))
    reference = LogisticRegression(C=0.5, tol=1e-12).fit(X, y)
    assert not steps[0].theta.any()
    assert [step.cost for step in steps] == [objective(step.theta)[0] for step in steps]
    assert_allclose(steps[-1].theta, [*reference.intercept_, *reference.coef_[0]], atol=1e-6)


def test_reports_are_lazy_pass_errors_on_and_end_their_thread():
    done, threads = [], set(threading.enumerate())

    def work(report):
        for i in range(3):
            done.append(i)
            report(i)
        raise ZeroDivisionError

    reports = reports_of(work)
    assert (next(reports), done) == (0, [0])
    reports.close()
    eventually(lambda: set(threading.enumerate()) <= threads)
    assert done == [0]
    with pytest.raises(ZeroDivisionError):
        list(reports_of(work))


@given(seeds, st.integers(1, 4), st.integers(1, 4))
def test_polynomial_terms_come_in_scikit_learns_order(seed, n, degree):
    X = np.random.default_rng(seed).normal(size=(5, n))
    assert_allclose(polynomial(X, degree), PolynomialFeatures(degree, include_bias=False).fit_transform(X))


@given(seeds)
def test_scaling_uses_the_sample_deviation_spares_a_constant_and_can_be_undone(seed):
    rng = np.random.default_rng(seed)
    X, theta = np.column_stack([rng.normal(5, 3, 7), np.full(7, 0.1)]), rng.normal(size=3)
    scaling = learn_scaling(X)
    assert_allclose(scaling.sigma, [X[:, 0].std(ddof=1), 1])
    assert not scaling.apply(X)[:, 1].any()
    assert_allclose(with_bias(X) @ scaling.unscale_theta(theta), with_bias(scaling.apply(X)) @ theta, atol=1e-12)
    assert_allclose(scaling.scale_theta(scaling.unscale_theta(theta)), theta, atol=1e-12)
