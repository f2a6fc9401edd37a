"""Exercise 7: k-means."""

from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from algorithms.arrays import Indices, Matrix
from algorithms.kmeans import closest, distortion, kmeans, means
from app.checks.homework.base import Cause, Homework, convention, mistake
from app.checks.printed import Printed


class KMeansHomework(Homework):
    known = {
        "another-order": convention("These are the same centroids in another order.", combines=True),
        "counted-from-1": convention("You count clusters from 1, as Octave does, and mlscope from 0.", combines=True),
        "assigned-before-move": convention(
            "You give the assignments from before the last move, and mlscope those after it.", combines=True
        ),
        "summed-distortion": convention(
            "You sum the squared distances, as scikit-learn's inertia does. The course takes their mean."
        ),
        "centroids-scaled": convention("Your centroids are in scaled units, and mlscope's in those of the data."),
        "integer-centroids": mistake(
            "The centroids are an array of integers, so each mean is cut to a whole number. Start from floats."
        ),
        "one-iteration-short": mistake("The loop makes one round too few."),
        "manhattan": mistake("The distance adds absolute differences. It should add their squares."),
        "square-of-sum": mistake("The differences are summed and then squared. Square each one first."),
        "divided-by-m": mistake("Each cluster's sum is divided by the number of all examples, not of its own."),
    }

    def _closest(self, mu: Matrix) -> Indices:
        X = self.lab.X
        if "manhattan" in self.slips:
            return np.asarray(np.argmin([np.abs(X - one).sum(axis=1) for one in mu], axis=0))
        if "square-of-sum" in self.slips:
            return closest(X.sum(axis=1, keepdims=True), mu.sum(axis=1, keepdims=True))
        return closest(X, mu)

    @cached_property
    def mu(self) -> Matrix:
        state, X = self.run.finite_outcome().state, self.lab.X
        mu: Matrix = state.all[state.best].trail[0]
        rounds = self.params.iterations - bool(self.slips & {"one-iteration-short", "assigned-before-move"})
        for done in range(rounds):
            self.afford(done * (X.size * len(mu) + 100_000))
            c = self._closest(before := mu)
            mu = means(X, mu, c, self.params.empty == "relocate")
            mu = mu * np.bincount(c, minlength=len(mu))[:, None] / len(X) if "divided-by-m" in self.slips else mu
            mu = np.trunc(mu) if "integer-centroids" in self.slips else mu
            if np.array_equal(mu, before):
                break
        return mu

    def _typed_centroids(self) -> Matrix | None:
        printed = self.mine.get("centroids")
        whole = printed is not None and printed.values.size == self.mu.size and np.isfinite(printed.values).all()
        return printed.values.reshape(self.mu.shape) if printed and whole else None

    def of_centroids(self) -> Matrix | None:
        if "assigned-before-move" in self.slips:
            return None
        centroids: Matrix = self.mu if "centroids-scaled" in self.slips else self.lab.scaling.undo(self.mu)
        if "another-order" in self.slips and (typed := self._typed_centroids()) is not None:
            order = closest(typed, centroids)
            return centroids[order] if len(set(order)) == len(order) else centroids
        return centroids

    def of_assignments(self) -> Indices:
        return self._closest(self.mu) + ("counted-from-1" in self.slips)

    def of_distortion(self) -> float:
        X = self.lab.X
        return distortion(X, self.mu, self._closest(self.mu)) * (len(X) if "summed-distortion" in self.slips else 1)

    def allowance(self, name: str, printed: Printed) -> Cause | None:
        elsewhere = Cause("another-start", "k-means can rest here too: you began from other centroids.")
        if name == "centroids" and (typed := self._typed_centroids()) is not None:
            _, moved = islice(kmeans(self.lab.X, self.lab.scaling.apply(typed), relocate=False), 2)
            rests = (
                printed._replace(units=2 * printed.units).agreement(self.lab.scaling.undo(moved.mu), self.noise).all()
            )
            return elsewhere if rests and len(np.unique(moved.c)) == len(typed) else None
        if self.lab.given is None and name in ("distortion", "assignments", "sizes"):
            return Cause(
                "another-start", "Your random start is not mlscope's. Give `initial_centroids` to compare exactly."
            )
        return None

    def revealing(self) -> dict[str, Any]:
        return {"iterations": 1, "initial_centroids": self.lab.data.train.X[: len(self.mu)].round(2).tolist()}
