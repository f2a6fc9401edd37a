"""The neural network's captions, and the notes that say what is holding a run back."""

from typing import Any, NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.network import Network, forward, mean_loss, reshape
from app.engine.experiment import Outcome
from app.engine.messages import Note
from app.labs.kit.notes import use_alpha, warning
from app.labs.kit.words import counted, number, percent, rounded_down
from app.labs.neural_network.params import NetworkParams, NetworkResult
from app.labs.neural_network.problem import Problem

VANISHING = 100
"""The last layer's gradient is this many times the first's."""


def twin_layers(net: Network, theta: Vector) -> int:
    """How many hidden layers have several units, all with the same weights."""
    return sum(len(Theta) > 1 and bool(np.abs(Theta - Theta[0]).max() < 1e-9) for Theta in reshape(net, theta)[:-1])


def fading(sizes: list[float]) -> float:
    return sizes[-1] / sizes[0] if sizes[0] > 1e-100 else 1


def caption(step: int, numbers: dict[str, Any], twins: int) -> str:
    text = f"After {counted(step, 'epoch')}" if step else "At the start"
    text += f" the training loss is {number(numbers['train_error'], 3)}"
    if numbers["accuracy"] is not None:
        text += f" ({percent(numbers['accuracy'])} right)"
    if numbers["test_error"] is not None:
        text += f" and the test loss {number(numbers['test_error'], 3)}"
    if numbers["test_accuracy"] is not None:
        text += f" ({percent(numbers['test_accuracy'])} right)"
    if twins:
        return f"{text}. The units are twins in {counted(twins, 'hidden layer')}."
    if 1e100 > (ratio := fading(numbers["gradient_sizes"])) > VANISHING:
        return f"{text}. The first layer's gradient is {number(rounded_down(ratio))} times smaller than the last's."
    return f"{text}."


class Case(NamedTuple):
    problem: Problem
    params: NetworkParams
    alpha: float
    usual_alpha: float
    sample: Matrix
    """Some of the training inputs."""

    def notes(self, outcome: Outcome[Any], result: NetworkResult) -> list[Note]:
        if outcome.reason == "diverged":
            return [self._too_fast(f"The loss blew up after epoch {outcome.step:,}")]
        losses = np.array(outcome.series["train_error"], dtype=float)
        if len(losses) < 20:
            return []
        recent = losses[len(losses) // 2 :]
        earlier, later = (float(half.mean()) for half in np.array_split(recent, 2))
        poor = later > 0.45 * self._guessing()
        note = None
        if twin_layers(self.problem.net, np.array(result.theta)):
            text = "Units that start alike get the same gradient and stay alike, so each layer acts as one unit."
            note = warning(text, "Start from random weights", initialisation="random", initial_weights=None)
        elif poor and self.alpha > 3 * self.usual_alpha and recent.std() > 0.03 * later:
            note = self._too_fast(f"At epoch {outcome.step:,} the loss is still jumping about")
        elif poor:
            note = self._held_back(result, stalled=later > 0.97 * earlier)
        elif result.test_error and result.test_error > max(4 * later, 0.5 * self._guessing()):
            lam = max(10 * self.params.lam, 0.3)
            text = (
                f"By epoch {outcome.step:,} the test loss is far above the training loss: the network has learnt noise."
            )
            note = warning(text, f"Use λ = {number(lam)}", **{"lambda": min(lam, 1e6)})
        if note is None and later < 0.97 * earlier:
            note = Note(text=f"At epoch {outcome.step:,} the loss is still falling. Training goes on while it plays.")
        return [note or Note(text=f"By epoch {outcome.step:,} the loss has levelled off.")]

    def _guessing(self) -> float:
        """The loss of a model that ignores its inputs."""
        net, Y = self.problem.net, self.problem.train.Y
        z = Y.mean(axis=0)
        if net.output == "sigmoid":
            z = np.log((z + 1e-9) / (1 - z + 1e-9))
        return mean_loss(net, np.broadcast_to(z, Y.shape), Y) * self.problem.unit

    def _too_fast(self, symptom: str) -> Note:
        if not self.params.scale and self.alpha <= self.usual_alpha:
            return warning(f"{symptom}: the numbers in the data are too large.", "Scale the features", scale=True)
        alpha = self.usual_alpha if self.alpha > self.usual_alpha else rounded_down(max(self.alpha / 10, 1e-300))
        return use_alpha(f"{symptom}: α = {number(self.alpha)} is too large.", alpha)

    def _held_back(self, result: NetworkResult, stalled: bool) -> Note | None:
        """Why the loss is high, if there is a reason."""
        params, net = self.params, self.problem.net
        if self.alpha < self.usual_alpha / 20:
            text = f"α = {number(self.alpha)} is so small that the weights hardly move."
            return use_alpha(text, self.usual_alpha)
        if not stalled:
            return None
        if not params.hidden:
            text = "With no hidden layer the model is linear in its inputs, and this is as well as it can do."
            return warning(text, "Add a hidden layer", hidden=[4], initial_weights=None)
        if net.activation == "linear":
            text = "Linear layers add up to one linear layer, however many there are."
            return warning(text, "Use tanh", activation="tanh")
        if net.activation == "sigmoid" and len(params.hidden) > 2:
            text = "Each sigmoid multiplies the gradient by at most ¼, so little of it reaches the first layers."
            return warning(text, "Use tanh", activation="tanh")
        if params.lam >= 1:
            text = f"λ = {number(params.lam)} holds the weights too small to fit the training rows closely."
            return warning(text, "Use no penalty", **{"lambda": 0})
        if net.activation == "relu" and 2 * (dead := self._dead_units(result)) >= sum(params.hidden):
            text = (
                f"{dead} of the {sum(params.hidden)} ReLUs are at zero on every example, so no gradient reaches them."
            )
            return warning(text, "Use tanh", activation="tanh")
        text = (
            f"By epoch {result.iterations:,} the loss has levelled off high. The data may be noisy, or need more units."
        )
        if sum(params.hidden) >= 16:
            return Note(text=text)
        return Note(text=text, fix={"hidden": [8, 8], "initial_weights": None}, label="Try two layers of eight")

    def _dead_units(self, result: NetworkResult) -> int:
        _, *hidden, _ = forward(self.problem.net, [np.array(Theta) for Theta in result.weights], self.sample)[1]
        return int(np.count_nonzero(np.hstack(hidden).max(axis=0) == 0))
