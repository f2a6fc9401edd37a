"""The neural network on one request."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from algorithms.arrays import Vector
from algorithms.network import (
    Progress,
    Training,
    accumulate,
    backward,
    forward,
    mini_batches,
    network_cost,
    penalty_cost,
    penalty_rates,
    reshape,
)
from algorithms.optimizers import RULES, at_rest
from app.datasets.dataset import Dataset
from app.engine.experiment import START, UPDATE, Experiment, Outcome, Phase, Recipe, Saved, Shown
from app.engine.listing import Listing
from app.engine.maths import Formula
from app.engine.messages import Note
from app.engine.views import View
from app.errors import Refusal
from app.labs.kit.networks import (
    epochs_with_pauses,
    listed_weights,
    restored_progress,
    saved_progress,
    starting_weights,
)
from app.labs.kit.plane import Plane
from app.labs.kit.recipes import theta_after
from app.labs.kit.words import rounded_down
from app.labs.neural_network import advice, pictures
from app.labs.neural_network.diagram import Diagram
from app.labs.neural_network.maths import formulas
from app.labs.neural_network.params import NetworkParams, NetworkResult, TermsModel
from app.labs.neural_network.problem import Problem, Score

MOST_ROWS, MOST_COLUMNS = 100_000, 500
"""The loss is measured on every row after each epoch, in one call; and each frame holds every weight."""
USUAL_ALPHA = {
    "gradient_descent": 0.1,
    "momentum": 0.01,
    "nesterov": 0.01,
    "adagrad": 0.1,
    "rmsprop": 0.005,
    "adam": 0.01,
}


class Epoch(NamedTuple):
    progress: Progress
    train: Score
    test: Score | None

    @property
    def theta(self) -> Vector:
        return self.progress.state.theta


class NeuralNetwork(Experiment[Dataset, NetworkParams, Epoch]):
    def __init__(self, data: Dataset, params: NetworkParams, seed: int) -> None:
        super().__init__(data.split(seed, params.test_share), params, seed)
        self.length = params.iterations
        self.problem = problem = Problem(self.data, params)
        self.net = problem.net
        self.rule = RULES["descent" if params.solver == "gradient_descent" else params.solver]
        self.start = starting_weights(self.net, self.data, params.initial_weights, seed, params.initialisation)
        self._check_typed_weights()
        self.usual_alpha = self._usual_alpha()
        self.first_loss = problem.score(self.start, problem.train).loss
        plane = Plane(self.data)
        self.sample = problem.split(plane.rows)
        self.output = pictures.output_of(problem, plane)
        self.diagram = Diagram(problem, plane)

    @classmethod
    def memory(cls, data: Dataset, params: NetworkParams) -> float:
        m, n = data.row_count, data.train.X.shape[1]
        if m > MOST_ROWS or n > MOST_COLUMNS:
            limit = f"This lab takes up to {MOST_ROWS:,} rows and {MOST_COLUMNS} columns"
            raise Refusal("data", f"{limit}, and the data has {m:,} and {n:,}.")
        return 5 * data.nbytes + 8 * m * (3 * sum(params.hidden) + 8 * len(data.classes or [1]) + 21)

    def _usual_alpha(self) -> float:
        """Steps in proportion to the gradient must shrink where nothing bounds it: under large inputs or outputs."""
        alpha = USUAL_ALPHA[self.params.solver]
        if self.params.solver not in ("gradient_descent", "momentum", "nesterov"):
            return alpha
        if self.net.activation == "sigmoid" and self.params.hidden and self.net.output == "sigmoid":
            alpha *= 5
        if self.net.activation in ("relu", "linear") or self.net.output == "linear":
            X = self.problem.train.X
            alpha *= 0.3 / min(max(float(np.vdot(X, X)) / len(X) / 10, 1), 1e200)
        return rounded_down(alpha)

    @property
    def alpha(self) -> float:
        return self.params.alpha or self.usual_alpha

    def chosen(self) -> dict[str, Any]:
        return {"alpha": self.alpha, "loss": self.net.loss}

    def changed(self, params: NetworkParams) -> Self:
        twin = super().changed(params)
        twin._check_typed_weights()
        return twin

    def _check_typed_weights(self) -> None:
        shapes = self.net.shapes
        for _, layer, unit, source, _ in self.params.typed_weights:
            if layer > len(shapes) or unit > shapes[layer - 1][0] or source >= shapes[layer - 1][1]:
                message = f"This network has no weight in layer {layer}, row {unit}, column {source}."
                raise Refusal("params.typed_weights", message)

    def _typed_over(self, progress: Progress) -> Progress:
        """With the weights that were typed at this epoch."""
        typed = [entry[1:] for entry in self.params.typed_weights if entry[0] == progress.epoch]
        if not typed:
            return progress
        theta = progress.state.theta.copy()
        for layer, unit, source, value in typed:
            reshape(self.net, theta)[layer - 1][unit - 1, source] = value
        return progress._replace(state=progress.state._replace(theta=theta))

    def _scored(self, progress: Progress) -> Epoch:
        problem, theta = self.problem, progress.state.theta
        return Epoch(progress, problem.score(theta, problem.train), problem.test and problem.score(theta, problem.test))

    def _as_typed(self, state: Epoch) -> Epoch:
        """The state at a change was made under the old parameters, so it lacks the weights that the change types."""
        typed = self._typed_over(state.progress)
        return state if typed is state.progress else self._scored(typed)

    def states(self) -> Iterator[Epoch | None]:
        return self._train(Progress(at_rest(self.start)))

    def save(self, state: Epoch) -> Saved:
        return saved_progress(self._typed_over(state.progress))

    def resume(self, saved: Saved) -> Iterator[Epoch | None]:
        return self._train(restored_progress(saved))

    def _train(self, start: Progress) -> Iterator[Epoch | None]:
        _, X, Y = self.problem.train
        training = Training(self.rule, self.alpha, self.params.batch_size, self.params.lam, self.seed)
        interruptions = {entry[0] for entry in self.params.typed_weights}
        while True:
            for progress in epochs_with_pauses(self.net, X, Y, self._typed_over(start), training):
                if progress and progress.epoch > start.epoch and progress.epoch in interruptions:
                    start = progress
                    break
                yield progress and self._scored(progress)

    def phase(self, state: Epoch) -> Phase:
        return UPDATE if state.progress.epoch else START

    def measure(self, state: Epoch) -> dict[str, float]:
        errors = {"train_error": state.train.loss * self.problem.unit}
        return errors | {"test_error": state.test.loss * self.problem.unit} if state.test else errors

    def stop(self, before: Epoch, state: Epoch) -> Literal["diverged"] | None:
        rising = state.train.loss > before.train.loss
        return "diverged" if rising and state.train.loss > 1e6 * max(self.first_loss, 1) else None

    def _numbers(self, state: Epoch) -> dict[str, Any]:
        """What a frame and the result have in common."""
        problem, net, theta, lam = self.problem, self.net, state.theta, self.params.lam
        _, X, Y = self.sample
        _, gradient = network_cost(net, X, Y, lam * len(X) / len(problem.train.X))(theta)
        return {
            "weights": listed_weights(net, theta),
            "cost": state.train.loss + penalty_cost(net, theta, penalty_rates(net, lam, problem.train.X)),
            "test_error": None,
            **self.measure(state),
            "accuracy": problem.accuracy(state.train, problem.train),
            "test_accuracy": problem.accuracy(state.test, problem.test),
            "gradient_sizes": [float(np.linalg.norm(D)) / D.size**0.5 for D in reshape(net, gradient)],
        }

    def views(self) -> Sequence[View]:
        return [
            self.diagram.view(),
            self.output.plot("large-output", "Large output", "main"),
            self.output.plot("output", "Output", "top"),
            pictures.loss_plot(tested=self.problem.test is not None),
            pictures.gradient_plot(len(self.net.shapes)),
        ]

    def formulas(self) -> Sequence[Formula]:
        return formulas(self.net, self.params)

    def code(self) -> Sequence[Listing]:
        return [
            Listing(mini_batches, {"start": "yield start", "update": "forward( | accumulate( | rule(state"}),
            Listing(forward),
            Listing(backward),
            Listing(accumulate),
            Listing(self.rule, {"update": "return"}),
        ]

    def show(self, state: Epoch, step: int, resolution: int) -> Shown:
        state = self._as_typed(state)
        numbers, Thetas = self._numbers(state), reshape(self.net, state.theta.astype(np.float32))
        picture = self.output.picture(Thetas, resolution) | self.diagram.picture(Thetas, resolution)
        picture |= pictures.gradient_picture(numbers["gradient_sizes"])
        m = len(self.problem.train.X)
        figures = {
            "alpha": self.alpha,
            "lambda": self.params.lam,
            "loss": state.train.loss,
            "penalty": numbers["cost"] - state.train.loss,
            "batch_size": min(self.params.batch_size, m),
            "updates": -(-m // self.params.batch_size),
        }
        return Shown(
            numbers, advice.caption(step, numbers, advice.twin_layers(self.net, state.theta)), picture, figures
        )

    def model(self, state: Epoch) -> TermsModel:
        problem = self.problem
        return TermsModel(
            features=self.data.features,
            mu=problem.scaling.mu.tolist(),
            sigma=problem.scaling.sigma.tolist(),
            terms=problem.terms,
            activation=self.net.activation,
            weights=listed_weights(self.net, self._typed_over(state.progress).state.theta),
            classes=self.data.classes,
            target_mu=problem.target.mu[0],
            target_sigma=problem.target.sigma[0],
        )

    def result(self, outcome: Outcome[Epoch]) -> NetworkResult:
        state = self._as_typed(outcome.state)
        return NetworkResult(
            **self._numbers(state), theta=state.theta.tolist(), classes=self.data.classes, iterations=outcome.step
        )

    def notes(self, outcome: Outcome[Epoch]) -> list[Note]:
        case = advice.Case(self.problem, self.params, self.alpha, self.usual_alpha, self.sample.X)
        return case.notes(outcome, self.result(outcome))

    def recipe(self, outcome: Outcome[Epoch]) -> Recipe:
        params, (_, X, Y), rule = self.params, self.problem.train, self.rule.__name__
        code = (
            "from itertools import islice\n\n"
            "from algorithms.network import Network, Progress, Training, epochs\n"
            f"from algorithms.optimizers import at_rest, {rule}\n\n"
            "# X holds the inputs as the first layer takes them, and Y a column for each output.\n"
            f"net = {self.net!r}\n"
            f"training = Training({rule}, {self.alpha!r}, {params.batch_size}, lam={params.lam!r}, seed={self.seed})\n"
            + theta_after(outcome.step, "epochs(net, X, Y, Progress(at_rest(theta)), training)", "state.theta")
        )
        return Recipe(
            code, {"X": X, "Y": Y, "theta": self._typed_over(Progress(at_rest(self.start))).state.theta}, "theta"
        )
