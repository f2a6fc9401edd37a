import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from algorithms.kmeans import closest, kmeans, kmeans_plus_plus
from tests.algorithms.checks import seeds

LINE = np.array([[0.0], [2], [10], [14]])


def test_a_run_worked_by_hand():
    states = list(kmeans(LINE, np.array([[0.0], [2]])))
    assert [state.phase for state in states] == ["assign", "move"] * 3
    assert_allclose([state.distortion for state in states[:4]], [52, 56 / 3, 77 / 9, 2.5])
    assert_allclose(states[-1].mu, [[1], [12]])


@given(seeds, st.integers(1, 6), st.integers(1, 4))
def test_it_ends_where_scikit_learn_does_and_the_distortion_never_rises(seed, k, n):
    X = np.random.default_rng(seed).normal(size=(200, n))
    states = list(kmeans(X, X[:k]))
    reference = KMeans(k, init=X[:k], n_init=1, tol=0).fit(X)
    distortions = [state.distortion for state in states]
    assert distortions == sorted(distortions, reverse=True)
    assert_allclose(states[-1].mu, reference.cluster_centers_, atol=1e-9)
    assert_allclose(distortions[-1], reference.inertia_ / 200)


@given(seeds, st.sampled_from([0, 1.7e9]), st.sampled_from([3, 300]))
def test_the_closest_centroid_is_exact_in_ties_and_far_from_the_origin(seed, offset, k):
    rng = np.random.default_rng(seed)
    X, mu = rng.integers(9, size=(700, 2)) + offset + 0.0, rng.integers(9, size=(k, 2)) + offset + 0.0
    assert_array_equal(closest(X, mu), cdist(X, mu, "sqeuclidean").argmin(axis=1))


def test_an_empty_cluster_relocates_to_the_worst_served_example_or_stays():
    start = np.array([[5.0], [99]])
    assert_allclose(list(kmeans(LINE, start))[1].mu, [[6.5], [14]])
    assert_allclose(list(kmeans(LINE, start, relocate=False))[-1].mu, [[6.5], [99]])


def test_it_ends_with_fewer_different_examples_than_centroids():
    X = np.full((3, 1), 0.1)
    assert len(list(kmeans(X, kmeans_plus_plus(X, 3, np.random.default_rng(0))))) <= 6


@given(seeds)
def test_kmeans_plus_plus_finds_a_far_small_group(seed):
    rng = np.random.default_rng(seed)
    X = np.concatenate([rng.normal(size=(99, 1)), [[1e5]]])
    assert 1e5 in kmeans_plus_plus(X, 2, rng)
