from functools import partial
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer

from algorithms.optimizers import RULES, adagrad, adam, at_rest, descent, momentum, optimise, qhadam, qhm, rmsprop
from tests.algorithms.checks import seeds


def bowl(theta):
    return float(theta @ theta / 2), theta


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("descent", 1.8, 1.62),
        ("momentum", 1.8, 1.8 - 0.1 * (0.9 * 2 + 1.8)),
        ("nesterov", 1.62, 1.62 - 0.1 * (1.62 + 0.9 * 3.42)),
        ("qhm", 1.93986, 1.93986 - 0.1 * (0.3 * 1.93986 + 0.7 * (0.999 * 0.002 + 0.00193986))),
        ("adagrad", 1.9, 1.9 - 0.19 / 7.61**0.5),
        ("rmsprop", 1.683772234, 1.683772234 - 0.1683772234 / (0.36 + 0.1 * 1.683772234**2) ** 0.5),
        ("adam", 1.9, 1.9 - 0.1 * (0.37 / 0.19) / (0.007606 / 0.001999) ** 0.5),
        ("qhadam", 1.9, 1.9 - 0.1 * (0.57 + 0.7 * 0.003898 / 0.001999) / (0.007606 / 0.001999) ** 0.5),
    ],
)
def test_two_steps_by_hand(name, first, second):
    moves = islice(optimise(bowl, at_rest(np.array([2.0])), RULES[name], 0.1), 3)
    assert [move.state.theta[0] for move in moves] == pytest.approx([2, first, second])


@pytest.mark.parametrize("name", RULES)
def test_a_rule_keeps_the_dtype_and_continues_from_any_state(name):
    start = at_rest(np.array([2, -1], np.float32))
    moves = list(islice(optimise(bowl, start, RULES[name], 0.1), 8))
    again = list(islice(optimise(bowl, moves[3].state, RULES[name], 0.1), 5))
    assert {part.dtype for part in moves[-1].state[:3]} == {np.dtype(np.float32)}
    assert np.array_equal(again[-1].state.theta, moves[-1].state.theta)
    assert (start.theta.tolist(), start.v.tolist(), start.s.tolist()) == ([2, -1], [0, 0], [0, 0])


def after(rule, gradients, alpha=0.1):
    state = at_rest(np.ones(3))
    for g in gradients:
        state = rule(state, g, alpha)
    return state.theta


def random_gradients(seed):
    return np.random.default_rng(seed).normal(size=(20, 3))


PEERS = {
    "descent": partial(SGDOptimizer, momentum=0),
    "momentum": partial(SGDOptimizer, nesterov=False),
    "nesterov": partial(SGDOptimizer, nesterov=True),
    "adam": partial(AdamOptimizer, epsilon=0),
}


@pytest.mark.parametrize("name", PEERS)
def test_against_scikit_learn(name):
    weights, gradients = [np.ones(3)], random_gradients(0)
    peer = PEERS[name](weights, learning_rate_init=0.1)
    for g in gradients:
        peer.update_params(weights, [g])
    assert after(RULES[name], gradients) == pytest.approx(weights[0], abs=1e-6)


@given(seeds)
def test_the_quasi_hyperbolic_rules_hold_the_simpler_ones(seed):
    g = random_gradients(seed)
    assert after(partial(qhm, nu=0), g) == pytest.approx(after(descent, g))
    assert after(partial(qhm, beta=0.9, nu=1), g, 1) == pytest.approx(after(momentum, g))
    assert after(partial(qhm, beta=0.9, nu=0.9), g, 1) == pytest.approx(after(RULES["nesterov"], g))
    assert after(partial(qhadam, beta=0.9, nu=1), g) == pytest.approx(after(adam, g))


@given(seeds)
def test_adaptive_rules_ignore_the_scale_of_each_gradient(seed):
    g = 1e3 * random_gradients(seed)
    for rule in (adagrad, rmsprop, adam, qhadam):
        assert after(rule, g * [1, 100, 1e4]) == pytest.approx(after(rule, g), abs=1e-4)


def test_momentum_builds_a_steady_push_up_to_one_over_one_minus_beta():
    steady = np.ones((200, 3))
    assert after(momentum, steady[1:], 1) - after(momentum, steady, 1) == pytest.approx([10] * 3)
