"""Exercises 1 and 2: linear and logistic regression."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from algorithms.arrays import Array, Matrix, Vector
from algorithms.descent import Step, gradient_descent, one_by_one_descent
from algorithms.features import Scaling, no_scaling, polynomial, with_bias
from algorithms.library_solvers import minimise
from algorithms.linear_regression import normal_equation
from algorithms.logistic_regression import sigmoid
from app.checks.homework.base import PERCENT, SCALING, Cause, Homework, Slip, convention, mistake
from app.checks.printed import Printed
from app.datasets.dataset import Rows, encode

PENALTY = {
    "bias-penalised": mistake("The bias θ₀ is penalised. The sum for the penalty starts at j = 1."),
    "penalty-not-halved": mistake("The penalty in the cost is λ/m Σθ². It should be λ/2m Σθ²."),
    "penalty-without-m": mistake("The penalty is not divided by m."),
    "no-penalty": mistake("The penalty is missing: λ has no effect."),
}
AVERAGE = {
    "no-1/m": mistake("The cost is a sum over the examples. It should be their mean: divide by m."),
    "gradient-without-m": mistake("The gradient is a sum over the examples. It should be their mean: divide by m."),
}
IN_ERROR = {"penalty-in-error": mistake("The error includes the penalty. Train with λ, but measure errors with λ = 0.")}
FITTING = {
    **AVERAGE,
    **PENALTY,
    **IN_ERROR,
    **SCALING,
    "wrong-theta-spared": mistake("θ₁ is spared the penalty in place of θ₀. NumPy counts from 0, and Octave from 1."),
    "no-bias-column": mistake("X has no column of ones, so the model has no θ₀."),
    "one-by-one": mistake(
        "Each θⱼ is updated from a θ whose earlier entries have already changed. Update them all at once."
    ),
    "one-iteration-short": mistake("The loop makes one update too few."),
    "uphill": mistake("The update adds α times the gradient. It should subtract it."),
    "integer-theta": mistake("θ is an array of integers, so every update is cut to a whole number. Start from floats."),
    "new-example-not-scaled": mistake("The new example is not scaled. Scale it with the μ and σ of the training rows."),
    "theta-unscaled": convention(
        "Your θ is for the features in their own units, and mlscope's `theta` is for scaled ones."
    ),
    "theta-scaled": convention("Your θ is for scaled features, and these settings leave them in their own units."),
    "ran-to-minimum": convention(
        "That is at the minimum, which these settings stop short of. You used another α or more steps.", combines=True
    ),
    "in-dollars": convention("You multiply by 10,000, as the first exercise does to print dollars."),
    "history-from-start": Slip("right", "The history begins with the cost before the first update."),
}
SOLVER_STEPS = 400


class FitHomework(Homework):
    def hypothesis(self, z: Vector) -> Vector:
        return z

    def total_loss(self, z: Vector, y: Vector) -> float:
        raise NotImplementedError

    @cached_property
    def mapped(self) -> Matrix:
        return polynomial(self.lab.data.train.X, self.params.degree)

    @cached_property
    def scaling(self) -> Scaling:
        return self.scaling_of(self.mapped) if self.params.scale else no_scaling(self.mapped.shape[1])

    def design(self, X: Matrix, scaled: bool = True) -> Matrix:
        mapped = polynomial(X, self.params.degree)
        full = with_bias(self.scaling.apply(mapped) if scaled else mapped)
        return full[:, 1:] if "no-bias-column" in self.slips else full

    @cached_property
    def X(self) -> Matrix:
        return self.design(self.lab.data.train.X)

    @cached_property
    def lambdas(self) -> Vector:
        each = np.append(0.0, np.broadcast_to(self.lab.lam, self.lab.size - 1))
        if self.slips & {"bias-penalised", "wrong-theta-spared"}:
            each[0] = self.params.lam
        each[1] *= "wrong-theta-spared" not in self.slips
        each *= 0 if "no-penalty" in self.slips else len(self.X) if "penalty-without-m" in self.slips else 1
        return each[-self.X.shape[1] :]

    def cost(self, X: Matrix, y: Vector, theta: Vector, penalised: bool = True) -> float:
        penalty = float((self.lambdas * theta) @ theta) / (1 if "penalty-not-halved" in self.slips else 2)
        return self.total_loss(X @ theta, y) / (1 if "no-1/m" in self.slips else len(y)) + penalised * penalty / len(y)

    def objective(self, theta: Vector) -> tuple[float, Vector]:
        X, y = self.X, self.lab.y
        summed = (self.hypothesis(X @ theta) - y) @ X
        gradient = summed / (1 if "gradient-without-m" in self.slips else len(y)) + self.lambdas * theta / len(y)
        return self.cost(X, y, theta), gradient

    def _descent(self, theta: Vector) -> Iterator[Step]:
        alpha = self.lab.alpha * (-1 if "uphill" in self.slips else 1)
        if "integer-theta" in self.slips:
            while True:
                yield (step := Step(theta := np.trunc(theta), *self.objective(theta)))
                theta = theta - alpha * step.gradient
        one_by_one = "one-by-one" in self.slips or getattr(self.lab, "one_by_one", False)
        # With many θ, updating one by one costs too much to try, and no one writes a line for each.
        descend = one_by_one_descent if one_by_one and len(theta) <= 10 else gradient_descent
        yield from descend(self.objective, theta, alpha)

    @cached_property
    def steps(self) -> list[Step]:
        start, count = self.lab.start[-self.X.shape[1] :], self.result["iterations"]
        to_minimum = "ran-to-minimum" in self.slips and self.lab.descending
        if count and (self.params.solver == "normal_equation" or (to_minimum and isinstance(self, LinearHomework))):
            self.afford(self.X.size * self.X.shape[1] / 4)
            theta = self._solved()
            return [Step(theta, *self.objective(theta))]
        if count and (to_minimum or not self.lab.descending):
            if not self.slips:
                return [self.run.finite_outcome().state]
            self.afford(4 * self.X.size * SOLVER_STEPS)
            return list(islice(minimise(self.objective, start, "lbfgs"), SOLVER_STEPS))[-1:]
        self.afford((2 * self.X.size + 20_000) * count)
        return list(islice(self._descent(start), max(count + ("one-iteration-short" not in self.slips), 1)))

    def _solved(self) -> Vector:
        # The penalty is rows that want θⱼ = 0, which lets a slip put it on any θ.
        X = np.vstack([self.X, np.diag(np.sqrt(self.lambdas))])
        return normal_equation(X, np.append(self.lab.y, np.zeros(len(self.lambdas)))).theta

    def of_cost(self) -> float:
        return self.steps[-1].cost

    def of_gradient(self) -> Vector:
        return self.steps[-1].gradient

    def of_history(self) -> list[float] | None:
        """The cost after each update."""
        costs = [step.cost for step in self.steps]
        return (costs if "history-from-start" in self.slips else costs[1:]) if len(costs) > 1 else None

    def of_theta(self) -> Vector | None:
        if "theta-scaled" in self.slips and not self.params.scale:
            return self.scaling_of(self.mapped).scale_theta(self.steps[-1].theta)
        return self.of_theta_unscaled() if "theta-unscaled" in self.slips else self.steps[-1].theta

    def of_theta_unscaled(self) -> Vector | None:
        return None if "no-bias-column" in self.slips else self.scaling.unscale_theta(self.steps[-1].theta)

    def of_predictions(self) -> Vector | None:
        if not (rows := self.run.request.predict):
            return None
        X = self.design(encode(self.lab.data.features, rows, "predict"), "new-example-not-scaled" not in self.slips)
        return self.hypothesis(X @ self.steps[-1].theta) * (10_000.0 if "in-dollars" in self.slips else 1.0)

    def _error(self, rows: Rows | None) -> float | None:
        return rows and self.cost(
            self.design(rows.X), rows.labels, self.steps[-1].theta, "penalty-in-error" in self.slips
        )

    def of_train_error(self) -> float | None:
        return self._error(self.lab.data.train)

    def of_validation_error(self) -> float | None:
        return self._error(self.lab.data.validation)

    def of_test_error(self) -> float | None:
        return self._error(self.lab.data.test)

    def of_scaled_features(self) -> Matrix:
        return self.scaling_of(self.mapped).apply(self.mapped)

    def of_mu(self) -> Vector:
        return self.scaling_of(self.mapped).mu

    def of_sigma(self) -> Vector:
        return self.scaling_of(self.mapped).sigma

    def allowance(self, name: str, printed: Printed) -> Cause | None:
        at_minimum = self.run.finite_outcome().reason == "converged" or self.params.solver == "normal_equation"
        if name == "gradient" and at_minimum and np.abs(printed.values).max() < 1e-4 * self.lab.typical_cost**0.5:
            return Cause("rounding", "At the minimum this is zero, and what is left of it depends on where you stop.")
        if self.lab.descending:
            return self._another_step(name, printed) or self._nearer_the_minimum(name, printed)
        early = Cause(
            "stopped-early", "Your optimiser stopped a little short of the minimum, as they all do somewhere."
        )
        right = self.value(name)
        if not self.result["iterations"] or self.params.solver == "normal_equation" or right is None:
            return None
        if name == "theta" and len(printed.values) == right.size:
            return early if self.objective(printed.values)[0] <= 1.02 * self.of_cost() else None
        if name == "cost":
            return early if 0 <= printed.values[0] - right <= 0.02 * right else None
        close = name == "accuracy" and self.near(name, printed, 0.02)
        derived = (
            name in ("predictions", "train_error", "validation_error", "test_error")
            and len(printed.values) <= right.size
        )
        return (
            early
            if close or (derived and np.allclose(printed.values, right.ravel()[: len(printed.values)], rtol=0.01))
            else None
        )

    def _another_step(self, name: str, printed: Printed) -> Cause | None:
        for number, step in enumerate(self.steps if name in Step._fields else []):
            # One step short is a known mistake.
            if number != len(self.steps) - 2 and printed.agreement(getattr(step, name), self.noise).all():
                return Cause(
                    "another-step",
                    f"That is the right value after {number:,} steps; these settings make {len(self.steps) - 1:,}.",
                )
        return None

    def _nearer_the_minimum(self, name: str, printed: Printed) -> Cause | None:
        """Right code with a larger α ends somewhere about the minimum, which a mistake that acts like one does too."""
        best = type(self)(self.run, self.result, frozenset(["ran-to-minimum"]), self.mine).value(name)
        if best is None or not self.result["iterations"] or best.size < len(printed.values):
            return None
        near = np.allclose(printed.values, best.ravel()[printed.places(best.size)], rtol=1e-4, atol=0)
        return Cause("ran-to-minimum", self.known["ran-to-minimum"].text) if near else None

    def revealing(self) -> dict[str, Any]:
        theta = np.round(np.resize([0.5, -1, 1.5], self.lab.size) / np.maximum(np.abs(self.lab.X).max(axis=0), 1), 4)
        return {
            "initial_theta": theta.tolist(),
            "lambda": max(self.params.lam, 10),
            "iterations": min(self.params.iterations, 3),
        }

    def blocks(self) -> Mapping[str, Array]:
        return {"θ₀, the bias": np.arange(1), "θ₁ and on": np.arange(1, self.lab.size)}


class LinearHomework(FitHomework):
    known = {
        **FITTING,
        "no-1/2": mistake("The cost lacks its ½: it is the mean squared error, twice J."),
        "times-m": mistake("1/2*m multiplies by m. Write 1/(2*m)."),
        "square-of-sum": mistake("The errors are summed and then squared. Square each one first."),
        "broadcast": mistake("A column minus a row gives an m × m table of errors. Give h and y the same shape."),
    }

    def total_loss(self, z: Vector, y: Vector) -> float:
        m, total = len(y), (z - y) @ (z - y)
        if "broadcast" in self.slips:
            total = m * (z @ z) - 2 * z.sum() * y.sum() + m * (y @ y)
        if "square-of-sum" in self.slips:
            total = (z - y).sum() ** 2
        return float(total) * (m**2 if "times-m" in self.slips else 1) / (1 if "no-1/2" in self.slips else 2)


class LogisticHomework(FitHomework):
    known = {
        **FITTING,
        **PERCENT,
        "log-loss-sign": mistake(
            "The log loss lacks its minus sign. Logs of probabilities are negative, and the cost is not."
        ),
        "log-0": mistake(
            "The sigmoid rounded to exactly 0 or 1, and its log is not finite. Scale the features, or clip h."
        ),
        "log-10": mistake("The logarithm is to base 10. It should be the natural one."),
        "sigmoid-sign": mistake("The sigmoid has eᶻ in place of e⁻ᶻ."),
        "threshold-on-z": mistake("θᵀx is compared with 0.5. Compare it with 0, or its sigmoid with 0.5."),
    }

    def hypothesis(self, z: Vector) -> Vector:
        return sigmoid(-z if "sigmoid-sign" in self.slips else z)

    def total_loss(self, z: Vector, y: Vector) -> float:
        z = -z if "sigmoid-sign" in self.slips else z
        total = np.logaddexp(0, (1 - 2 * y) * z).sum()
        if "log-0" in self.slips:
            total = -(y @ np.log(h := 1 / (1 + np.exp(-z))) + (1 - y) @ np.log(1 - h))
        return (
            float(total) * (-1 if "log-loss-sign" in self.slips else 1) / (np.log(10) if "log-10" in self.slips else 1)
        )

    def of_accuracy(self) -> float:
        z = self.X @ self.steps[-1].theta
        return float(np.mean(((z if "threshold-on-z" in self.slips else self.hypothesis(z)) >= 0.5) == self.lab.y))
