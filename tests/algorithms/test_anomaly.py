import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import f1_score, precision_recall_curve

from algorithms.anomaly import (
    equal_steps,
    every_gap,
    fit_independent,
    fit_multivariate,
    log_density,
    select_threshold,
    surprises,
    threshold_for_share,
)
from algorithms.transforms import best_powers, learn_transform, skewness
from tests.algorithms.checks import seeds


def correlated(seed, m, n):
    random = np.random.default_rng(seed)
    return random.normal(size=(m, n)) @ (random.uniform(-0.3, 0.3, (n, n)) + 2 * np.eye(n)) + random.normal(size=n)


def test_a_case_worked_by_hand():
    p = fit_independent(np.array([[0.0, 1], [2, 5]]))
    assert (p.mu.tolist(), p.sigma.tolist()) == ([1, 3], [1, 2])
    assert np.exp(log_density(np.array([[1.0, 3], [2, 1]]), p)) == pytest.approx(np.array([1, 1 / np.e]) / (4 * np.pi))


@given(seeds, st.integers(1, 6))
def test_densities_agree_with_scipy(seed, n):
    X, new = np.split(correlated(seed, 60, n), [50])
    each = stats.norm(X.mean(axis=0), X.std(axis=0)).logpdf(new).sum(axis=1)
    joint = stats.multivariate_normal(X.mean(axis=0), np.cov(X.T, bias=True)).logpdf(new)
    assert log_density(new, fit_independent(X)) == pytest.approx(each)
    assert log_density(new, fit_multivariate(X)) == pytest.approx(joint)


def test_a_constant_or_redundant_feature_flags_any_departure_and_nothing_else():
    X = correlated(0, 100, 2)
    for extra in (np.full(100, 0.1), X.sum(axis=1)):
        wider = np.column_stack([X, extra])
        p = fit_multivariate(wider)
        assert p.flat == 1
        assert np.ptp(log_density(wider, p) - log_density(X, fit_multivariate(X))) < 1e-6
        assert (log_density(wider + np.array([0, 0, 0.01]), p) < log_density(wider, p).min()).all()


def test_a_surprise_is_the_residual_of_a_regression_on_the_other_features():
    X = np.random.default_rng(0).normal(size=(200, 1)) + 0.1 * correlated(1, 200, 2)
    line = np.polynomial.Polynomial.fit(X[:, 0], X[:, 1], 1)
    odd = X.mean(axis=0) + np.array([[-1, 1], [4, 4]])
    found = surprises(odd, fit_multivariate(X))
    assert found[0, 1] == pytest.approx((odd[0, 1] - line(odd[0, 0])) / np.std(X[:, 1] - line(X[:, 0])))
    assert found[1] == pytest.approx(4 / X.std(axis=0))


@given(seeds)
def test_the_exact_search_finds_scikit_learns_best_f1_and_the_grid_never_beats_it(seed):
    random = np.random.default_rng(seed)
    y = np.append(1, random.random(40) < 0.2)
    log_p = (random.normal(size=41) - 2 * y).round(1)
    precision, recall, _ = precision_recall_curve(y, -log_p)
    exact, grid = (select_threshold(y, log_p, tried(log_p)) for tried in (every_gap, equal_steps))
    assert exact.counts.f1.max() == pytest.approx((2 * precision * recall / np.maximum(precision + recall, 1e-9)).max())
    assert grid.counts.f1.max() <= exact.counts.f1.max()
    for search in (exact, grid):
        assert search.counts.f1[search.best] == pytest.approx(f1_score(y, log_p < search.log_epsilons[search.best]))


def test_the_grid_is_equal_steps_of_density_even_where_density_underflows():
    log_p = np.log([0.2, 0.7, 1.2])
    assert np.exp(equal_steps(log_p)) == pytest.approx(0.2 + 0.001 * np.arange(1001))
    assert equal_steps(log_p - 5000) == pytest.approx(equal_steps(log_p) - 5000)


def test_a_share_flags_that_many():
    log_p = np.random.default_rng(0).normal(size=200)
    assert [(log_p < threshold_for_share(log_p, share)).sum() for share in (0.001, 0.05, 1)] == [0, 10, 200]


def test_transforms_by_hand():
    X = np.array([[1.0, 4, -3], [np.e, 9, 5]])
    assert learn_transform(X, np.array([0, 0.5, 1])).apply(X) == pytest.approx(np.array([[0, 2, -3], [1, 3, 5]]))


@given(seeds, st.sampled_from([0, 0.3, 2]))
def test_a_transform_keeps_the_order_of_any_new_values(seed, power):
    transform = learn_transform(correlated(seed, 20, 1) + 4, power)
    assert (np.diff(transform.apply(np.linspace(-50, 50, 200)[:, None])[:, 0]) > 0).all()


def test_the_best_powers_undo_a_skew_and_leave_a_bell_alone():
    z = np.random.default_rng(0).normal(size=3000)
    X = np.column_stack([z, np.exp(z), (z + 4) ** 2, np.full(3000, 0.1)])
    assert skewness(X[:, :3]) == pytest.approx(stats.skew(X[:, :3]))
    assert best_powers(X).tolist() == [1, 0, 0.5, 1]
