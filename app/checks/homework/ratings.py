"""Exercise 8: collaborative filtering."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from algorithms.arrays import Array, Matrix, Vector
from algorithms.recommender import Ratings, predict
from app.checks.homework.base import UNROLLING, Cause, Homework, mistake
from app.checks.printed import Printed


class RatingsHomework(Homework):
    known = {
        "no-rating-mask": mistake("Unrated films count as ratings of 0. Multiply the errors by R."),
        "unrated-in-mean": mistake("A film's mean counts those who did not rate it. Divide by the number who did."),
        "no-1/2": mistake("The squared error lacks its ½."),
        "with-1/m": mistake("The cost is divided by the number of ratings. This one has no 1/m."),
        "penalty-not-halved": mistake("The penalty in the cost is λ Σ…². It should be λ/2 Σ…²."),
        "only-theta-penalised": mistake("Only Θ is penalised. X is learnt too, and has the same penalty."),
        "first-feature-spared": mistake("The first column is spared the penalty. There is no bias here, so none is."),
        "no-penalty": mistake("The penalty is missing: λ has no effect."),
        **UNROLLING,
    }

    def of_means(self) -> Vector:
        train: Ratings = self.lab.problem.train
        items, users = train.shape
        raters = users if "unrated-in-mean" in self.slips else np.bincount(train.i, minlength=items)
        plain = np.bincount(train.i, train.y, items) / np.maximum(raters, 1)
        return (
            plain
            if "unrated-in-mean" in self.slips or not self.params.mean_normalization
            else np.array(self.result["means"])
        )

    @cached_property
    def worked(self) -> tuple[float, list[Matrix]]:
        """The cost, and the gradients for X and Θ."""
        problem, factors = self.lab.problem, [np.array(self.result[name]) for name in ("x", "theta")]
        (X, Theta), ratings = factors, problem.normalised
        if self.params.mean_normalization:
            ratings = ratings._replace(y=ratings.y + (problem.mu - self.of_means())[ratings.i])
        h = predict(X, Theta, ratings.i, ratings.j)
        errors = ratings._replace(y=h - ratings.y).table()
        squared, gradients = float((h - ratings.y) @ (h - ratings.y)), [errors @ Theta, errors.T @ X]
        if "no-rating-mask" in self.slips:
            # Sums over the whole table come from n × n products, without building it.
            Y, of_x, of_theta = ratings.table(), X.T @ X, Theta.T @ Theta
            squared += float((of_x * of_theta).sum() - h @ h)
            gradients = [X @ of_theta - Y @ Theta, Theta @ of_x - Y.T @ X]
        rates = np.full((2, 1, X.shape[1]), self.params.lam * ("no-penalty" not in self.slips), dtype=float)
        rates[0] *= "only-theta-penalised" not in self.slips
        rates[..., 0] *= "first-feature-spared" not in self.slips
        penalty = sum(float((rate * factor**2).sum()) for rate, factor in zip(rates, factors, strict=True))
        cost = squared / (1 if "no-1/2" in self.slips else 2) + penalty / (
            1 if "penalty-not-halved" in self.slips else 2
        )
        share = 1 / len(h) if "with-1/m" in self.slips else 1
        return share * cost, [
            share * (slope + rate * factor) for slope, rate, factor in zip(gradients, rates, factors, strict=True)
        ]

    def of_cost(self) -> Any:
        return self.result["cost"] if self.lab.problem.content else self.worked[0]

    def of_gradient(self) -> Vector | None:
        """For X and then for Θ, each unrolled."""
        order: Any = "C" if "unrolled-by-rows" in self.slips else "F"
        return None if self.lab.problem.content else np.concatenate([block.ravel(order) for block in self.worked[1]])

    def allowance(self, name: str, printed: Printed) -> Cause | None:
        if (
            self.result["iterations"]
            and name in ("cost", "rmse")
            and 0.9 < printed.values[0] / (self.result[name] or 1) < 1.1
        ):
            return Cause(
                "another-start",
                "Your random start and your steps are not mlscope's. Compare at given X and Θ, with 0 iterations.",
            )
        return None

    def revealing(self) -> dict[str, Any]:
        return {"lambda": max(self.params.lam, 1.5), "iterations": 0}

    def blocks(self) -> Mapping[str, Array]:
        in_x, in_theta = (block.size for block in self.worked[1])
        return {"X": np.arange(in_x), "Θ": in_x + np.arange(in_theta)}
