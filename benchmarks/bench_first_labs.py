"""The first three algorithms, against getting the same states from scikit-learn one step at a time"""

import warnings
from collections import deque
from itertools import islice

import numpy as np
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression

from algorithms.features import with_bias
from algorithms.kmeans import kmeans
from algorithms.library_solvers import minimise
from algorithms.logistic_regression import log_loss
from benchmarks.timing import against

STEPS = 10


def kmeans_race(m, n, k):
    rng = np.random.default_rng(m)
    X = rng.normal(size=(m, n)) + rng.normal(size=(k, n))[rng.integers(k, size=m)]
    steps = len(list(islice(kmeans(X, X[:k]), 2 * STEPS))) // 2

    def theirs():
        mu = X[:k]
        for _ in range(steps):
            mu = KMeans(k, init=mu, n_init=1, max_iter=1).fit(X).cluster_centers_
        return mu

    def ours():
        return deque(islice(kmeans(X, X[:k]), 2 * steps), maxlen=1)[0].mu

    np.testing.assert_allclose(ours(), theirs(), atol=1e-9)
    return against(ours, theirs)


def logistic_race(m, n):
    """A warm start would lose L-BFGS's memory, so the same states need a fit with max_iter = 1, 2, 3 …"""
    rng = np.random.default_rng(m)
    X = rng.normal(size=(m, n)) * rng.uniform(0.3, 3, n)
    y = (X @ rng.normal(size=n) + rng.logistic(size=m) > 0).astype(float)

    def theirs():
        with warnings.catch_warnings(action="ignore"):
            return [LogisticRegression(C=1, max_iter=steps, tol=0).fit(X, y) for steps in range(1, STEPS + 1)]

    def ours():
        return list(islice(minimise(log_loss(with_bias(X), y, 1), np.zeros(n + 1), "lbfgs"), STEPS + 1))

    np.testing.assert_allclose(ours()[-1].theta[1:], theirs()[-1].coef_[0], atol=1e-6)
    return against(ours, theirs, rounds=3)


def figures():
    for m, n, k in [(300, 2, 3), (200_000, 2, 3), (200_000, 10, 8), (5000, 400, 10)]:
        yield f"k-means, {m:,} × {n}, K = {k}", kmeans_race(m, n, k), "2×"
    for m, n in [(300, 2), (200_000, 10)]:
        yield f"Logistic regression by L-BFGS, {m:,} × {n}", logistic_race(m, n), "2×"
