"""Logistic regression on one request."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import Field

from algorithms.arrays import Matrix, Objective, Vector
from algorithms.descent import Step
from algorithms.logistic_regression import log_loss, log_loss_hessian, sigmoid, sigmoid_squared_error
from app.datasets.dataset import Dataset, Label
from app.engine.experiment import Outcome, Recipe, Shown
from app.engine.listing import Listing
from app.engine.maths import Formula
from app.engine.messages import Note
from app.engine.params import knob
from app.engine.views import Axis, View
from app.labs.kit.either import EitherModel
from app.labs.kit.fitting import Fit, FitParams, FitResult, accuracy
from app.labs.kit.latex import LOG_LOSS, SQUARED_ERROR, shrinkage
from app.labs.kit.mistakes import accuracy_text
from app.labs.kit.notes import no_minimum, warning
from app.labs.kit.solvers import SOLVER_LABELS, SolverName, cost_plot, solver_listing
from app.labs.kit.words import number, percent
from app.labs.logistic_regression.pictures import Pictures

MOST_TO_CURVE = 20
"""With more parameters than this, squared terms are too many to suggest."""


class LogisticParams(FitParams):
    solver: SolverName = knob("gradient_descent", "Solver", labels=SOLVER_LABELS)
    """How the minimum is found."""
    loss: Literal["log", "squared"] = knob(
        "log", "Cost", group="Model", labels={"log": "Log loss", "squared": "Squared error"}, advanced=True
    )
    """Squared error is here to show why it is not used."""


class LogisticResult(FitResult):
    classes: list[Label]
    """The labels that stand for y = 0 and y = 1."""
    accuracy: float
    test_accuracy: float | None


class LogisticModel(EitherModel):
    classes: list[Label] = Field(min_length=2, max_length=2)


class LogisticRegression(Fit[LogisticParams]):
    steepest = 0.25
    best_solver = "bfgs"

    def __init__(self, data: Dataset, params: LogisticParams, seed: int) -> None:
        super().__init__(data, params, seed)
        self.classes = self.data.classes or []
        self.pictures = Pictures(self.data, self.design)
        self.X_test = self.design.apply(self.data.test.X) if self.data.test else None

    @property
    def loss(self) -> Callable[[Matrix, Vector, float | Vector], Objective]:
        return log_loss if self.params.loss == "log" else sigmoid_squared_error

    def cost_of(self, X: Matrix, y: Vector, lam: float | Vector) -> Objective:
        return self.loss(X, y, lam)

    def excess(self, state: Step) -> float:
        """What a step of Newton's method expects to gain."""
        hessian = log_loss_hessian(self.X, self.lam)(state.theta)
        return min(state.cost, float(state.gradient @ np.linalg.solve(hessian, state.gradient)) / 2)

    def accuracies(self, theta: Vector) -> dict[str, float]:
        shares = {"accuracy": accuracy(self.X @ theta, self.y)}
        if self.X_test is not None and self.data.test:
            shares["test_accuracy"] = accuracy(self.X_test @ theta, self.data.test.labels)
        return shares

    def views(self) -> Sequence[View]:
        main, on_sigmoid, two_costs = self.pictures.views()
        if self.params.loss == "log":
            return [main, cost_plot(), on_sigmoid, two_costs]
        # An axis fitted to a stalled cost would make it look like steady progress.
        highest = max(self.cost_of(self.X, self.y, self.lam)(self.start)[0], 0.5)
        return [main, replace(cost_plot(), y=Axis("cost J", (0, 1.05 * highest))), two_costs, on_sigmoid]

    def formulas(self) -> Sequence[Formula]:
        scaled = ", on scaled features" if self.params.scale else ""
        hypothesis = rf"z = {self.theta_sum()}" + "\n" + r"h_\theta(x) = g(z) = \frac{1}{1 + e^{-z}}"
        cost, error = {
            "log": (f"J = {LOG_LOSS}", "(h - y)"),
            "squared": (f"J = {SQUARED_ERROR}", r"(h - y) \, h (1 - h)"),
        }[self.params.loss]
        shrink = shrinkage(self.params.lam)
        return [
            Formula(f"Hypothesis{scaled}", hypothesis),
            Formula("Cost", cost + self.penalty_term() + "\n" + r"{} = \slot{cost}", ("start",)),
            Formula(
                "Slope", rf"\frac{{\partial J}}{{\partial \theta_j}} = \frac{{1}}{{m}} \sum {error} \, x_j{shrink}"
            ),
            self.update_formula(),
        ]

    def code(self) -> Sequence[Listing]:
        cost = Listing(self.loss, {"start": "cost =", "update": "gradient ="})
        return [solver_listing(self.params.solver), cost, Listing(sigmoid)]

    def show(self, state: Step, step: int, resolution: int) -> Shown:
        shares = self.accuracies(state.theta)
        size = number(float(np.linalg.norm(state.theta)), 3)
        text = f"The cost J is {number(state.cost)}, and ‖θ‖ is {size}. {accuracy_text(shares)}"
        return Shown(state._asdict() | shares, text, self.pictures.at(state.theta, resolution), self.figures(state))

    def model(self, state: Step) -> LogisticModel:
        theta = state.theta.tolist()
        return LogisticModel(features=self.data.features, design=self.design, theta=theta, classes=self.classes)

    def result(self, outcome: Outcome[Step]) -> LogisticResult:
        shares = self.accuracies(outcome.state.theta)
        return LogisticResult(
            **self.fitted(outcome),
            classes=self.classes,
            accuracy=shares["accuracy"],
            test_accuracy=shares.get("test_accuracy"),
        )

    def notes(self, outcome: Outcome[Step]) -> list[Note]:
        if outcome.step == 0 or outcome.reason == "diverged":
            return super().notes(outcome)
        if self.y.min() == self.y.max():
            text = "Every training example has the same class, so there is no boundary to learn."
            return [warning(text)]
        if self.params.loss == "squared":
            text = (
                "Squared error on a sigmoid is not convex. Where the model is sure, right or wrong, it is nearly flat, "
                "so descent can stall far from the best θ."
            )
            return [warning(text, "Use log loss", loss="log")]
        right = accuracy(self.X @ outcome.state.theta, self.y)
        if self.params.lam == 0 and right == 1:
            text = (
                "Every training row is right, so J has no minimum: doubling θ always lowers it. A penalty gives it one."
            )
            return [no_minimum(text)]
        notes = super().notes(outcome)
        return notes if notes[0].level == "warning" else [*notes, *self._too_straight(right)]

    def _too_straight(self, right: float) -> list[Note]:
        """For a line that, at its best, still makes most of the mistakes of a blind guess."""
        guess = max(self.y.mean(), 1 - self.y.mean())
        if self.params.degree > 1 or self.params.lam or self.size > MOST_TO_CURVE or 1 - right < 0.7 * (1 - guess):
            return []
        text = f"A straight boundary does little here: always guessing the commoner class gets {percent(guess)} right."
        return [Note(text=text, fix={"degree": 2, "initial_theta": None}, label="Let the boundary curve")]

    def recipe(self, outcome: Outcome[Step]) -> Recipe:
        name = self.loss.__name__
        return self.recipe_with(outcome, f"from algorithms.logistic_regression import {name}", f"{name}(X, y, lam)")
