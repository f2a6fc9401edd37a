"""Anomaly detection: fit a Gaussian to normal examples, and flag x when p(x) < ε.

Densities are kept as logarithms throughout, since a product of a thousand of them is 0 to a computer.
"""

from typing import NamedTuple

import numpy as np

from algorithms.arrays import Array, Matrix, Vector
from algorithms.features import Scaling
from algorithms.metrics import Counts, sweep_thresholds
from algorithms.pca import covariance

THINNEST = 1e-6
"""The deviation given to a direction in which the examples do not vary, so that any step along it is an anomaly."""
FARTHEST = 1e100
"""In deviations. Its square is still a number."""


class Gaussian(NamedTuple):
    mu: Vector
    sigma: Vector
    W: Matrix | None = None
    """Turns standardised features into uncorrelated ones of variance 1. None if they are taken to be so already."""
    log_det: float = 0
    """The log determinant of their correlation matrix."""
    flat: int = 0
    """In how many directions the examples do not vary. With any, Σ has no inverse."""

    @property
    def log_peak(self) -> float:
        """log p(μ) = −½ log((2π)ⁿ |Σ|)."""
        return float(-np.log(np.sqrt(2 * np.pi) * self.sigma).sum() - self.log_det / 2)

    def standardised(self, X: Matrix) -> Matrix:
        Z = Scaling(self.mu, self.sigma).apply(X)
        return np.asarray(Z.clip(-FARTHEST, FARTHEST, out=Z))


def fit_independent(X: Matrix) -> Gaussian:
    """μⱼ = 1/m Σ xⱼ and σⱼ² = 1/m Σ (xⱼ − μⱼ)², for each feature by itself."""
    mu = X.mean(axis=0)
    centred = X - mu
    sigma = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(X))
    constant = (X[0] == X).all(axis=0) | (sigma == 0)
    mu[constant], sigma[constant] = X[0, constant], THINNEST * np.maximum(np.abs(X[0, constant]), 1)
    return Gaussian(mu, sigma, flat=int(constant.sum()))


def fit_multivariate(X: Matrix) -> Gaussian:
    """Σ = 1/m Σ (x − μ)(x − μ)ᵀ, kept as its axes so that it is never inverted."""
    each = fit_independent(X)
    correlation = covariance(each.standardised(X))
    constant = np.diag(correlation) == 0
    S, U = np.linalg.eigh(correlation + np.diag(constant))
    flat = THINNEST**2 * len(S) > S
    S[flat] = THINNEST**2 * len(S)
    return Gaussian(each.mu, each.sigma, U / np.sqrt(S), float(np.log(S).sum()), each.flat + int(flat.sum()))


def log_density(X: Matrix, p: Gaussian) -> Vector:
    """log p(x) = log p(μ) − ½ (x − μ)ᵀ Σ⁻¹ (x − μ), for each row."""
    Z = p.standardised(X)
    if p.W is not None:
        Z = Z @ p.W
    return np.asarray(p.log_peak - np.einsum("ij,ij->i", Z, Z) / 2)


def surprises(X: Matrix, p: Gaussian) -> Matrix:
    """In deviations, how far each feature is above its mean, or above what the others predict, if that is further."""
    Z = p.standardised(X)
    if p.W is None:
        return Z
    given_others = Z @ p.W @ p.W.T / np.linalg.norm(p.W, axis=1)
    return np.where(np.abs(given_others) > np.abs(Z), given_others, Z)


def every_gap(log_p: Vector) -> Vector:
    """A log ε for each set of examples that can be flagged: halfway between one density and the next."""
    levels = np.unique(log_p)
    return np.concatenate([levels[:1], (levels[:-1] + levels[1:]) / 2, levels[-1:] + 1])


def equal_steps(log_p: Vector) -> Vector:
    """The logs of 1,000 equal steps from the lowest density to the highest, as the course takes them."""
    low, high = log_p.min(), log_p.max()
    shares = np.linspace(np.exp(low - high), 1, 1001)
    return np.concatenate([[low], high + np.log(shares[1:])])


class Search(NamedTuple):
    log_epsilons: Vector
    counts: Counts
    """What each of them gets right and wrong."""
    best: int


def select_threshold(y: Array, log_p: Vector, log_epsilons: Vector) -> Search:
    """Try each ε on labelled examples, and keep the first with the best F₁."""
    sweep = sweep_thresholds(y, -log_p)
    flagged = np.searchsorted(-sweep.thresholds, log_epsilons) - 1  # those with p(x) < ε
    counts = sweep.counts.take(flagged)
    return Search(log_epsilons, counts, best=int(counts.f1.argmax()))


def threshold_for_share(log_p: Vector, share: float) -> float:
    """With no labels: the log ε that flags the least likely `share` of the examples."""
    ranked = np.concatenate([[log_p.min() - 1], np.sort(log_p), [log_p.max() + 1]])
    flagged = round(share * len(log_p))
    return float(ranked[flagged] + ranked[flagged + 1]) / 2
