from itertools import combinations, islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import SGDClassifier, SGDRegressor

from algorithms.descent import gradient_descent
from algorithms.features import with_bias
from algorithms.linear_regression import squared_error
from algorithms.logistic_regression import log_loss
from algorithms.stochastic import (
    Progress,
    Rate,
    batches,
    expected_noise,
    measured_noise,
    online_learning,
    stochastic_descent,
)
from tests.algorithms.checks import numeric_gradient, seeds

costs = st.sampled_from([squared_error, log_loss])
PLAIN = {"penalty": None, "learning_rate": "constant", "eta0": 0.05, "shuffle": False}


def examples(seed, m=24):
    random = np.random.default_rng(seed)
    return with_bias(random.normal(size=(m, 3))), np.arange(m) % 2 * 1.0, random.normal(size=4)


def nth(states, n):
    return next(islice(states, n, None))


def test_two_updates_by_hand():
    X, y = np.array([[1.0, 1], [1, 2]]), np.array([2.0, 3])
    _, first, second = islice(
        stochastic_descent(squared_error, X, y, 0, Progress(np.zeros(2)), 1, Rate(0.1, 1), None), 3
    )
    # The errors are −2 and then 0.6 − 3, and α has halved after c₂ = 1 update.
    assert (first.cost, second.cost) == pytest.approx((2, 2.88))
    assert first.theta == pytest.approx([0.2, 0.2])
    assert second.theta == pytest.approx([0.32, 0.44])


@pytest.mark.parametrize(
    ("cost_of", "peer"), [(squared_error, SGDRegressor(**PLAIN)), (log_loss, SGDClassifier("log_loss", **PLAIN))]
)
def test_a_pass_matches_scikit_learn(cost_of, peer):
    X, y, _ = examples(0)
    peer.partial_fit(X[:, 1:], y, **({"classes": [0, 1]} if cost_of is log_loss else {}))
    ours = nth(stochastic_descent(cost_of, X, y, 0, Progress(np.zeros(4)), 1, Rate(0.05), None), len(y))
    assert ours.theta == pytest.approx([*peer.intercept_, *peer.coef_.ravel()])


@given(seeds, costs, st.sampled_from([1, 5, 24]))
def test_the_batches_of_a_pass_average_to_the_slope_of_the_penalised_cost(seed, cost_of, b):
    X, y, theta = examples(seed)
    slope = np.zeros(4)
    for seen in range(0, 24, b):
        after = nth(stochastic_descent(cost_of, X, y, 3, Progress(theta, seen=seen), b, Rate(1), seed), 1)
        slope += (theta - after.theta) * (after.seen - seen) / 24
    assert slope == pytest.approx(numeric_gradient(cost_of(X, y, 3), theta), abs=1e-6)


@given(seeds, costs)
def test_a_batch_of_every_row_is_gradient_descent(seed, cost_of):
    X, y, theta = examples(seed)
    ours = nth(stochastic_descent(cost_of, X, y, 2, Progress(theta), 24, Rate(0.1), seed), 9)
    assert ours.theta == pytest.approx(nth(gradient_descent(cost_of(X, y, 2), theta, 0.1), 9).theta)


@given(seeds, st.integers(1, 30), st.integers(0, 40))
def test_any_state_is_enough_to_go_on_from(seed, b, t):
    X, y, theta = examples(seed)

    def descent(start):
        return stochastic_descent(log_loss, X, y, 1, start, b, Rate(0.1, 5), seed)

    np.testing.assert_equal(nth(descent(nth(descent(Progress(theta)), t)), 9), nth(descent(Progress(theta)), t + 9))


def test_each_pass_meets_every_row_once_in_a_new_order():
    first, second = np.concatenate(list(islice(batches(20, 6, 0, seed=1), 8))).reshape(2, 20).tolist()
    assert sorted(first) == sorted(second) == list(range(20))
    assert first != second


def test_the_noise_is_that_of_all_possible_batches():
    gradients = np.random.default_rng(0).normal(size=(7, 2))
    for b in range(1, 8):
        every = np.array(list(combinations(range(7), b)))
        errors = gradients[every].mean(axis=1) - gradients.mean(axis=0)
        truth = pytest.approx(np.sqrt((errors**2).sum(axis=1).mean()), abs=1e-12)
        assert expected_noise(gradients, np.array([b]), 7)[0] == truth
        assert measured_noise(gradients, every)[-1] == truth


def test_an_online_update_by_hand():
    (visit,) = online_learning([(np.array([1.0, 2]), 1)], np.zeros(2), Rate(0.1), 0)
    assert visit.h == 0.5
    assert visit.theta == pytest.approx([0.05, 0.1])


@given(seeds)
def test_online_learning_is_one_pass_of_stochastic_descent(seed):
    X, y, theta = examples(seed)
    online = nth(online_learning(zip(X, y, strict=True), theta, Rate(0.3, 4), 7), 23)
    assert online.theta == pytest.approx(
        nth(stochastic_descent(log_loss, X, y, 0, Progress(theta, 7), 1, Rate(0.3, 4), None), 24).theta
    )
