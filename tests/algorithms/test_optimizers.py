from itertools import islice

import numpy as np
import pytest

from algorithms.optimizers import RULES, at_rest, optimise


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
