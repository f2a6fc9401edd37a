"""Backpropagation on one request."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice, pairwise
from typing import Any

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.descent import gradient_descent
from algorithms.features import learn_scaling, no_scaling
from algorithms.gradient_check import numeric_slope
from algorithms.network import Network, accumulate, backward, forward, hypothesis, network_cost
from app.datasets.dataset import Dataset, Rows
from app.engine.experiment import Experiment, Outcome, Phase, Picture, Recipe, Saved, Shown
from app.engine.listing import Listing
from app.engine.maths import Formula
from app.engine.messages import Note
from app.engine.views import View
from app.errors import Refusal
from app.labs.backpropagation import pictures, telling
from app.labs.backpropagation.bugs import BUGS, Parts
from app.labs.backpropagation.params import MOST_UNITS, BackpropParams, BackpropResult
from app.labs.backpropagation.stages import Moment, Scene, Stage, stages_of
from app.labs.backpropagation.working import Place, Setting, Working
from app.labs.kit.drawing import sample
from app.labs.kit.networks import NetworkModel, classes_of, listed_weights, starting_weights, targets
from app.labs.kit.plane import Plane
from app.labs.kit.regions import Regions
from app.labs.kit.solvers import cost_plot

MOST_ROWS = 100_000
ALPHAS = (3, 1, 0.3, 0.1, 0.03, 0.01, 1e-3, 1e-4, 1e-5, 1e-6)
TRIAL_STEPS = 40


class Backpropagation(Experiment[Dataset, BackpropParams, Moment]):
    def __init__(self, data: Dataset, params: BackpropParams, seed: int) -> None:
        super().__init__(data.split(seed, params.test_share), params, seed)
        self.length = params.iterations
        X, self.classes = self.data.train.X, self.data.classes or []
        self.scaled = not _near_one(X) if params.scale is None else params.scale
        self.scaling = learn_scaling(X) if self.scaled else no_scaling(X.shape[1])
        outputs = len(self.classes) if len(self.classes) > 2 else 1
        self.X, self.Y = self.scaling.apply(X), targets(self.data.train.labels, outputs)
        self.net = Network((X.shape[1], *params.hidden, outputs), params.activation, "sigmoid", params.loss)
        self.start = starting_weights(self.net, self.data, params.initial_weights, seed)
        self.example = min(params.example, len(X)) - 1
        layer = min(params.watch[0], len(self.net.shapes))
        rows, columns = self.net.shapes[layer - 1]
        self.watched = Place(layer, min(params.watch[1], rows), min(params.watch[2], columns - 1))
        self.plane = Plane(self.data)
        self.regions = Regions(self.plane, self.scaling.apply, work=sum(self.net.sizes))
        # The stages of a step are shown in turn, and share these.
        self._check_picture = lru_cache(maxsize=1)(lambda working: pictures.check_picture(working, self.watched))
        self._output_picture = lru_cache(maxsize=1)(self._output)
        self._steady_alpha = lru_cache(maxsize=4)(self._try_alphas)

    @classmethod
    def memory(cls, data: Dataset, params: BackpropParams) -> float:
        (m, n), classes = data.train.X.shape, len(data.classes or [])
        if n > MOST_UNITS or classes > MOST_UNITS or m > MOST_ROWS:
            raise Refusal(
                "data",
                f"To show every number, this lab takes up to {MOST_UNITS} columns, {MOST_UNITS} classes and "
                f"{MOST_ROWS:,} rows; the data has {n:,}, {classes} and {m:,}. The neural network lab takes more.",
            )
        return 6 * data.nbytes + 80 * len(data.train.X) * (sum(params.hidden) + classes)

    def _try_alphas(self, lam: float) -> float:
        """The largest rate under which the true gradient lowers the cost at each of the first steps."""
        rows = sample(len(self.X), 300)
        objective = network_cost(self.net, self.X[rows], self.Y[rows], lam * len(rows) / len(self.X))
        for alpha in ALPHAS:
            steps = islice(gradient_descent(objective, self.start, alpha), TRIAL_STEPS)
            if all(after.cost <= before.cost for before, after in pairwise(steps)):
                return alpha
        return ALPHAS[-1]

    @property
    def alpha(self) -> float:
        return float(self.params.alpha or self._steady_alpha(self.params.lam))

    @property
    def setting(self) -> Setting:
        return Setting(self.net, self.X, self.Y, self.params.lam, BUGS[self.params.bug].parts, self.params.epsilon)

    def chosen(self) -> dict[str, Any]:
        return {"alpha": self.alpha, "scale": self.scaled, "example": self.example + 1}

    def states(self) -> Iterator[Moment]:
        return self.resume({"theta": self.start})

    def save(self, state: Moment) -> Saved:
        return {"theta": state.step.theta}

    def resume(self, saved: Saved) -> Iterator[Moment]:
        setting, alpha, m = self.setting, self.alpha, len(self.X)
        stages = stages_of(len(self.net.shapes), m) if self.params.walk_through else []
        steps = gradient_descent(setting.objective, saved["theta"], alpha)
        before = next(steps)
        working = Working(setting, before.theta)
        yield Moment(Stage("start"), 1, before, working, alpha)
        for after in steps:
            for done, stage in enumerate(stages, 1):
                yield Moment(stage, done / (len(stages) + 1), before, working, alpha)
            yield Moment(Stage("update", added=m), 1, after, working, alpha)
            before, working = after, Working(setting, after.theta)

    def phase(self, state: Moment) -> Phase:
        return Phase(state.stage.name, state.part)

    def measure(self, state: Moment) -> dict[str, float]:
        return {"cost": state.step.cost} if state.part == 1 else {}

    def views(self) -> Sequence[View]:
        checked, m = len(self.setting.for_checking.X), len(self.X)
        note = f"On a random {checked} of the {m:,} rows." if checked < m else ""
        layers = [*self.regions.layers(0.45, name=""), *self.plane.examples()]
        return [
            *pictures.main_views(self.net, self.watched),
            cost_plot(),
            self.plane.plot("output", "Output", layers, slot="top"),
            *pictures.check_views(self.net, self.watched, self.params.epsilon, note),
        ]

    def formulas(self) -> Sequence[Formula]:
        return telling.formulas(self.net, self.watched, self.params.bug)

    def code(self) -> Sequence[Listing]:
        planted = [Listing(part) for part in self.setting.parts._asdict().values() if part not in Parts()]
        return [
            *planted,
            Listing(forward, {"forward": "z = A[ | z += | g(z))"}),
            Listing(backward, {"backward": "delta = | delta *="}),
            Listing(accumulate, {"chain": "pieces +=", "accumulate": "pieces +="}),
            Listing(network_cost, {"start": "cost =", "regularise": "return cost"}),
            Listing(gradient_descent, {"update": "theta - alpha"}),
            Listing(numeric_slope),
        ]

    def _output(self, theta: bytes, resolution: int) -> Picture:
        return self.regions.picture(
            hypothesis(self.net, np.frombuffer(theta), self.regions.cells(resolution)), resolution
        )

    def show(self, state: Moment, step: int, resolution: int) -> Shown:
        scene = Scene(state, self.example, self.watched)
        figures, check = scene.figures(), state.working.check
        of_example = scene.example.numbers
        if state.stage.name == "update":
            of_example = Working(state.working.setting, state.step.theta).numbers(scene.row)
        numbers = {
            "weights": listed_weights(self.net, state.step.theta),
            "cost": state.step.cost,
            **of_example,
            "Delta": [Delta.tolist() for Delta in scene.Delta],
            "D": [D.tolist() for D in scene.D],
            "gradient_check": check.difference,
        }
        picture = {
            "flow": pictures.flow(scene, self.params.walk_through),
            "matrices": pictures.matrices(scene),
            "chains": pictures.chains(scene),
            **self._check_picture(state.working),
            **self._output_picture(state.step.theta.tobytes(), resolution),
        }
        return Shown(numbers, telling.caption(scene, figures), picture, figures)

    def model(self, state: Moment) -> NetworkModel:
        return NetworkModel(
            features=self.data.features,
            mu=self.scaling.mu.tolist(),
            sigma=self.scaling.sigma.tolist(),
            activation=self.net.activation,
            weights=listed_weights(self.net, state.step.theta),
            classes=self.classes,
        )

    def _accuracy(self, theta: Vector, rows: Rows) -> float:
        return float(np.mean(classes_of(hypothesis(self.net, theta, self.scaling.apply(rows.X))) == rows.y))

    def result(self, outcome: Outcome[Moment]) -> BackpropResult:
        theta, test = outcome.state.step.theta, self.data.test
        working = Working(self.setting, theta)
        return BackpropResult(
            weights=listed_weights(self.net, theta),
            theta=theta.tolist(),
            cost=outcome.state.step.cost,
            gradient=working.D.tolist(),
            numeric_gradient=working.check.numeric.tolist(),
            gradient_check=working.check.difference,
            checked_rows=len(working.setting.for_checking.X),
            accuracy=self._accuracy(theta, self.data.train),
            test_accuracy=self._accuracy(theta, test) if test and test.y is not None else None,
            classes=self.classes,
            iterations=outcome.step,
        )

    def notes(self, outcome: Outcome[Moment]) -> list[Note]:
        check, usual = (Working(one, self.start).check for one in (self.setting, replace(self.setting, epsilon=1e-4)))
        sound = self.params.bug == "none" or usual.difference < telling.AGREEMENT
        training = telling.training_note(outcome, self.params, sound)
        return [telling.check_note(check, usual, self.params), *([training] if training else [])]

    def recipe(self, outcome: Outcome[Moment]) -> Recipe:
        training = (
            f"states = list(islice(gradient_descent(objective, theta, alpha={self.alpha!r}), {outcome.step + 1}))\n"
            "theta = states[-1].theta\n"
        )
        theta = self.start
        if self.params.bug != "none":
            training, theta = (
                "# theta is where the planted bug led. The gradient below is the true one.\n",
                outcome.state.step.theta,
            )
        code = (
            "from itertools import islice\n\n"
            "from algorithms.descent import gradient_descent\n"
            "from algorithms.gradient_check import numeric_gradient, relative_difference\n"
            "from algorithms.network import Network, network_cost\n\n"
            f"net = {self.net!r}\n"
            f"objective = network_cost(net, X, Y, lam={self.params.lam!r})\n{training}"
            "cost, gradient = objective(theta)\n"
            f"numeric = numeric_gradient(lambda theta: objective(theta)[0], theta, epsilon={self.params.epsilon!r})\n"
            "gradient_check = relative_difference(numeric, gradient)"
        )
        return Recipe(code, {"X": self.X, "Y": self.Y, "theta": theta}, "cost")


def _near_one(X: Matrix) -> bool:
    """Whether the values suit a network as they are, which keeps them easy to check by hand."""
    return bool(np.abs(X).max() <= 4 and X.std(axis=0).min() >= 0.25)
