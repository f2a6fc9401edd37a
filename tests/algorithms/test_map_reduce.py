import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression
from sklearn.metrics import log_loss as their_log_loss

from algorithms.features import with_bias
from algorithms.linear_regression import squared_error
from algorithms.logistic_regression import log_loss, sigmoid
from algorithms.map_reduce import amdahl, cut, map_reduce, shard_sums
from algorithms.shards import BLOCK, PIECE, PLANTED_THETA, generated, generated_shard, held, timed_sums
from tests.algorithms.checks import numeric_gradient, seeds

shares = st.lists(st.floats(1e-6, 1), min_size=1, max_size=16).map(np.array)


def split(cost_of, X, y, shards, lam=0):
    return map_reduce(lambda theta: [shard_sums(cost_of, X[rows], y[rows], theta) for rows in shards], lam)


def test_uneven_shards_by_hand():
    X, y = np.array([[1.0, 1], [1, 2], [1, 3]]), np.array([1.0, 2, 6])
    cost, gradient = split(squared_error, X, y, [range(2), range(2, 3)])(np.zeros(2))
    assert cost == pytest.approx((1 + 4 + 36) / 6)
    assert gradient == pytest.approx([-9 / 3, -23 / 3])


@given(st.integers(16, 500), shares)
def test_every_row_is_in_one_shard_and_no_shard_is_empty(m, shares):
    shards = cut(m, shares)
    assert [row for rows in shards for row in rows] == list(range(m))
    assert all(shards)


@given(seeds, shares, st.sampled_from([squared_error, log_loss]))
def test_any_split_gives_the_whole_cost_and_its_slope(seed, shares, cost_of):
    random = np.random.default_rng(seed)
    X, y, theta = with_bias(random.normal(size=(40, 3))), random.integers(2, size=40) * 1.0, random.normal(size=4)
    objective = split(cost_of, X, y, cut(40, shares), 2.5)
    assert objective(theta)[0] == pytest.approx(cost_of(X, y, 2.5)(theta)[0], rel=1e-12)
    assert objective(theta)[1] == pytest.approx(numeric_gradient(objective, theta), abs=1e-6)


def test_a_shard_of_several_pieces_has_the_cost_that_scikit_learn_finds():
    rows, theta = range(9, PIECE + 14), np.array([0.3, -1, 2])
    X, y = generated(rows, 0, 1, binary=True)
    for shard in (held(X, y), generated_shard(rows, 0, 1, binary=True)):
        sums = timed_sums(log_loss, shard, theta).sums
        assert (len(shard), sums.m) == (2, PIECE + 5)
        assert sums.cost == pytest.approx(their_log_loss(y, sigmoid(X @ theta), normalize=False))


@given(seeds, shares)
def test_generated_rows_do_not_depend_on_the_split(seed, shares):
    m = 2 * BLOCK + 7
    whole, parts = generated(range(m), seed, 1, False), [generated(rows, seed, 1, False) for rows in cut(m, shares)]
    assert np.array_equal(np.concatenate([part.X for part in parts]), whole.X)
    np.testing.assert_allclose(np.concatenate([part.y for part in parts]), whole.y, atol=1e-12)


def test_generated_rows_hold_the_planted_plane():
    fit = LinearRegression(fit_intercept=False).fit(*generated(range(20_000), 3, 0.5, False))
    assert fit.coef_ == pytest.approx(PLANTED_THETA, abs=0.02)


def test_amdahls_law_by_hand():
    assert amdahl(0.9, np.array([1, 9, 1e12])) == pytest.approx([1, 5, 10])
