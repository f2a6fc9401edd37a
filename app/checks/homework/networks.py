"""Exercises 3 and 4: one-vs-all, and the network."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from algorithms.arrays import Array, Matrix, Vector
from algorithms.logistic_regression import sigmoid
from algorithms.network import Network, accumulate, backward, forward, mean_loss, random_weights, reshape, unroll
from app.checks.homework.base import PERCENT, UNROLLING, Cause, Homework, mistake
from app.checks.homework.regression import AVERAGE, PENALTY
from app.checks.printed import Printed
from app.labs.kit.networks import classes_of, listed_weights, targets

LABELS = {
    **PERCENT,
    "label-10": mistake(
        "The digit 0 has the label 10 in this data, and its output is the last. Your code takes it for 0."
    ),
    "counted-from-0": mistake("argmax counts from 0 and the labels from 1, so every prediction is one too low."),
}
MOST_REVEALING_WEIGHTS = 200


class ClassifierHomework(Homework):
    def accuracy(self, predicted: Array) -> float:
        data = self.lab.data
        right = predicted - ("counted-from-0" in self.slips) == data.train.labels
        return float(np.mean(right & ~(self.zero_is_ten & (data.train.labels == 9))))

    @property
    def zero_is_ten(self) -> bool:
        return "label-10" in self.slips and self.lab.data.classes == list(range(1, 11))

    def allowance(self, name: str, printed: Printed) -> Cause | None:
        if name == "accuracy" and self.result["iterations"] and self.near(name, printed, 0.03):
            return Cause(
                "stopped-early", "Another optimiser, start or number of steps moves the accuracy by a point or two."
            )
        return None


class OneVsAllHomework(ClassifierHomework):
    known = LABELS

    def of_accuracy(self) -> float:
        return self.accuracy((self.lab.X @ np.array(self.result["theta"]).T).argmax(axis=1))


class NetworkHomework(ClassifierHomework):
    known = {
        **LABELS,
        **AVERAGE,
        **PENALTY,
        "log-loss-sign": mistake("The cost lacks its minus sign."),
        "mean-over-outputs": mistake(
            "The cost is averaged over the K outputs as well. Sum over outputs; average over examples."
        ),
        "only-true-class": mistake("Only −y log h is summed. Each output also has its −(1 − y) log(1 − h)."),
        "no-bias-unit": mistake("The bias units are left out of forward propagation."),
        "reshaped-by-rows": mistake(
            "The weights were unrolled by columns and reshaped by rows. Use one order for both."
        ),
        "no-sigmoid-gradient": mistake("The hidden layer's δ is not multiplied by g′(z)."),
        "sigmoid-gradient-of-a": mistake("g′ is applied to a, which is already g(z). Use g′(z), or a(1 − a)."),
        **UNROLLING,
    }
    # The digits lab trains in single precision.
    noise = 2e-7

    @cached_property
    def model(self) -> Any:
        return self.lab.model(self.run.finite_outcome().state)

    @cached_property
    def net(self) -> Network:
        net: Network = getattr(self.lab, "learner", self.lab).net
        self.afford(net.size * len(self.lab.data.train.X))
        return net

    @cached_property
    def Thetas(self) -> list[Matrix]:
        Thetas = [np.array(Theta) for Theta in self.model.weights]
        return (
            [Theta.ravel("F").reshape(Theta.shape) for Theta in Thetas] if "reshaped-by-rows" in self.slips else Thetas
        )

    @cached_property
    def Y(self) -> Matrix:
        y = self.lab.data.train.labels
        Y = self.lab.learner.codes[y] if hasattr(self.lab, "learner") else targets(y, self.net.sizes[-1])
        return np.roll(Y, 1, axis=1) if self.zero_is_ten else np.asarray(Y)

    @cached_property
    def passed(self) -> tuple[list[Matrix], list[Matrix]]:
        Thetas = (
            [Theta * (np.arange(Theta.shape[1]) > 0) for Theta in self.Thetas]
            if "no-bias-unit" in self.slips
            else self.Thetas
        )
        return forward(self.net, Thetas, self.model.inputs(self.lab.data.train.X))

    @cached_property
    def rates(self) -> Vector:
        share = 0 if "no-penalty" in self.slips else 1 if "penalty-without-m" in self.slips else 1 / len(self.Y)
        rates = np.full(self.net.size, self.params.lam * share)
        for Theta in reshape(self.net, rates):
            Theta[:, 0] *= "bias-penalised" in self.slips
        return rates

    def of_cost(self) -> float:
        z, (m, K), theta = self.passed[0][-1], self.Y.shape, unroll(self.Thetas)
        loss = (
            float((self.Y * np.logaddexp(0, -z)).sum()) / m
            if "only-true-class" in self.slips
            else mean_loss(self.net, z, self.Y)
        )
        for slip, factor in {"no-1/m": m, "log-loss-sign": -1, "mean-over-outputs": 1 / K}.items():
            loss *= factor if slip in self.slips else 1
        return loss + float((self.rates * theta) @ theta) / (1 if "penalty-not-halved" in self.slips else 2)

    def _deltas(self) -> list[Matrix]:
        A = self.passed[1]
        if "sigmoid-gradient-of-a" in self.slips:
            return backward(self.net, self.Thetas, [A[0], *map(sigmoid, A[1:-1]), A[-1]], self.Y)
        net = self.net._replace(activation="linear") if "no-sigmoid-gradient" in self.slips else self.net
        return backward(net, self.Thetas, A, self.Y)

    def of_gradient(self) -> Vector:
        summed = accumulate(self.passed[1], self._deltas())
        gradient = summed / (1 if "gradient-without-m" in self.slips else len(self.Y)) + self.rates * unroll(
            self.Thetas
        )
        return self._ordered(gradient)

    def _ordered(self, unrolled: Array) -> Array:
        order: Any = "C" if "unrolled-by-rows" in self.slips else "F"
        return np.concatenate([block.ravel(order) for block in reshape(self.net, unrolled)])

    def of_accuracy(self) -> float:
        h = self.passed[1][-1]
        return (
            self.accuracy(classes_of(h))
            if h.shape[1] in (1, len(self.lab.data.classes))
            else float(self.result["accuracy"])
        )

    def allowance(self, name: str, printed: Printed) -> Cause | None:
        if name == "gradient_check" and 0 <= printed.values[0] < 1e-8:
            return Cause(
                "rounding", "A difference this small is rounding, which no two programs share. Your gradient passes."
            )
        drawn = self.params.initial_weights is None and not self.lab.data.weights
        if name == "cost" and (drawn or self.result["iterations"]) and 0.6 < printed.values[0] / self.of_cost() < 1.6:
            return Cause(
                "another-start",
                "Your random weights and your steps are not mlscope's. Compare at given weights, with 0 iterations.",
            )
        return super().allowance(name, printed)

    def revealing(self) -> dict[str, Any]:
        settings: dict[str, Any] = {"lambda": max(self.params.lam, 3), "iterations": 0}
        if not unroll(self.Thetas).any() and self.net.size <= MOST_REVEALING_WEIGHTS:
            settings["initial_weights"] = listed_weights(self.net, random_weights(self.net, 0).round(1))
        return settings

    def blocks(self) -> Mapping[str, Array]:
        # Ordering the indices as the gradient is ordered, and inverting that, gives each entry's place.
        inverse: Array = self._ordered(np.arange(self.net.size)).argsort()
        places = reshape(self.net, inverse)
        parts = {"bias column": slice(1), "other columns": slice(1, None)}
        return {
            f"Θ{layer}, {part}": block[:, columns].ravel()
            for layer, block in enumerate(places, 1)
            for part, columns in parts.items()
        }
