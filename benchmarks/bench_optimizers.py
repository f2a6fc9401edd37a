"""Optimisers, vectorisation and the perceptron."""

from collections import deque
from functools import partial
from itertools import islice

import numpy as np
from sklearn.linear_model import Perceptron
from sklearn.neural_network import MLPRegressor

from algorithms.features import with_bias
from algorithms.linear_regression import squared_error
from algorithms.optimizers import RULES, at_rest, optimise
from algorithms.perceptron import perceptron_rule
from benchmarks.timing import against, duration, side_by_side
from tests.running import request_of, result_of, stream

STEPS = 30
PEERS = {"momentum": {"solver": "sgd", "nesterovs_momentum": False}, "adam": {"solver": "adam"}}


def examples(m, n):
    random = np.random.default_rng(0)
    X = random.normal(size=(m, n))
    return X, X.sum(axis=1) + random.normal(size=m)


def rule_against_peer(name, X, y):
    objective = squared_error(with_bias(X), y)

    def ours():
        deque(islice(optimise(objective, at_rest(np.zeros(X.shape[1] + 1)), RULES[name], 0.01), STEPS + 1))

    def theirs():
        peer = MLPRegressor(hidden_layer_sizes=(), alpha=0, batch_size=len(X), shuffle=False, **PEERS[name])
        for _ in range(STEPS):
            peer.partial_fit(X, y)

    return against(ours, theirs, rounds=3)


def perceptron_against_peer(X, y):
    """The peer finds the next mistake from its predictions, and is then fitted on that one row."""
    design = with_bias(X)

    def ours():
        deque(islice(perceptron_rule(design, y, np.zeros(design.shape[1])), STEPS + 1))

    def theirs():
        peer, i = Perceptron(), int(y.argmax())
        for _ in range(STEPS):
            wrong = np.flatnonzero(peer.partial_fit(X[i : i + 1], y[i : i + 1], classes=[0, 1]).predict(X) != y)
            i = wrong[wrong.searchsorted(i + 1) % len(wrong)]

    return against(ours, theirs, rounds=3)


def figures():
    for m, n in [(100, 2), (200_000, 10)]:
        X, y = examples(m, n)
        for name in PEERS:
            yield f"{name} against scikit-learn, {m:,} × {n}", rule_against_peer(name, X, y), "2×"
        yield (
            f"Perceptron rule against scikit-learn, {m:,} × {n}",
            perceptron_against_peer(X, (y > 0).astype(int)),
            "2×",
        )
    (seconds,) = side_by_side(partial(stream, "optimizers", request_of("optimizers", "houses")))
    yield "A race of all twelve, streamed and parsed", duration(seconds), "under 1 s"
    for preset in ("few-rows", "many-rows", "many-features"):
        result = result_of("vectorization", preset)
        what = f"No loop against two loops, {preset}, {result['timings'][-1]['m']:,} rows"
        yield what, f"{result['speedup']:,.0f}×", "above 1×"
