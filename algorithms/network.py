"""A feed-forward network: forward propagation, backpropagation, its cost, and training on mini-batches.

X is m × n, without x₀. Y is m × K. A layer's Θ is units × (inputs + 1), bias first, and θ is every Θ unrolled.
Everything is computed in the dtype of X, so give X, Y and θ as float32 for twice the speed on wide layers.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, pairwise
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from algorithms.arrays import Indices, Matrix, Objective, Vector
from algorithms.logistic_regression import sigmoid, softplus
from algorithms.optimizers import Rule, State

ActivationName: TypeAlias = Literal["sigmoid", "tanh", "relu", "linear"]
LossName: TypeAlias = Literal["cross_entropy", "squared"]
PenaltyName: TypeAlias = Literal["l2", "l1"]


class Activation(NamedTuple):
    g: Callable[[Matrix], Matrix]
    slope: Callable[[Matrix], Matrix]  # g′(z), from a = g(z)


ACTIVATIONS: dict[ActivationName, Activation] = {
    "sigmoid": Activation(sigmoid, lambda a: a - a * a),
    "tanh": Activation(np.tanh, lambda a: 1.0 - a * a),
    "relu": Activation(lambda z: np.maximum(z, 0.0), np.sign),
    "linear": Activation(lambda z: z, np.ones_like),
}


class Network(NamedTuple):
    """All of a network but its weights. For regression, take `output="linear", loss="squared"`."""

    sizes: tuple[int, ...]  # units in each layer, from the n inputs to the K outputs, without bias units
    activation: ActivationName = "sigmoid"  # of the hidden layers
    output: Literal["sigmoid", "linear"] = "sigmoid"
    loss: LossName = "cross_entropy"
    penalty: PenaltyName = "l2"

    @property
    def shapes(self) -> list[tuple[int, int]]:
        return [(units, inputs + 1) for inputs, units in pairwise(self.sizes)]

    @property
    def size(self) -> int:
        """The length of θ."""
        return sum(rows * columns for rows, columns in self.shapes)


def unroll(Thetas: Sequence[Matrix]) -> Vector:
    """θ = [Θ⁽¹⁾(:); Θ⁽²⁾(:); …]: each matrix column by column, as Octave does."""
    return np.concatenate([Theta.ravel(order="F") for Theta in Thetas])


def reshape(net: Network, theta: Vector) -> list[Matrix]:
    """The inverse of `unroll`. The matrices are views of θ."""
    Thetas, start = [], 0
    for rows, columns in net.shapes:
        Thetas.append(theta[start : start + rows * columns].reshape(columns, rows).T)
        start += rows * columns
    return Thetas


def random_weights(net: Network, seed: int) -> Vector:
    """Each weight uniform in ±ε, so that no two units start alike.

    ε = √(6 / (inputs + units)) keeps a signal's size from layer to layer. ReLU drops half: it takes √(6 / inputs).
    """
    random = np.random.default_rng([seed, 2])
    Thetas = []
    for units, columns in net.shapes:
        epsilon = np.sqrt(6 / (columns - 1 + (0 if net.activation == "relu" else units)))
        Theta = random.uniform(-epsilon, epsilon, (units, columns))
        if net.activation == "relu":
            Theta[:, 0] = 0.1  # a unit that starts below zero on every example would never learn
        Thetas.append(Theta)
    return unroll(Thetas)


def zero_weights(net: Network) -> Vector:
    """The start that fails: the units of a layer get the same gradient, so they stay twins for ever."""
    return np.zeros(net.size)


def one_hot(y: Indices, K: int) -> Matrix:
    """Row i is 1 in column yᵢ and 0 elsewhere."""
    return np.asarray(y[:, None] == np.arange(K), dtype=float)


def forward(net: Network, Thetas: Sequence[Matrix], X: Matrix) -> tuple[list[Matrix], list[Matrix]]:
    """z⁽ˡ⁺¹⁾ = Θ⁽ˡ⁾ [1; a⁽ˡ⁾] and a⁽ˡ⁺¹⁾ = g(z⁽ˡ⁺¹⁾), an example to a row. A runs from X to h; Z has one fewer."""
    Z, A = [], [X]
    for Theta in Thetas:
        g = ACTIVATIONS[net.activation if len(A) < len(Thetas) else net.output].g
        z = A[-1].dot(Theta[:, 1:].T)
        z += Theta[:, 0]
        Z.append(z)
        A.append(g(z))
    return Z, A


def hypothesis(net: Network, theta: Vector, X: Matrix) -> Matrix:
    """h(x) for each row, m × K."""
    return forward(net, reshape(net, theta), X)[1][-1]


def backward(net: Network, Thetas: Sequence[Matrix], A: Sequence[Matrix], Y: Matrix) -> list[Matrix]:
    """δ⁽ˡ⁾ = ∂loss/∂z⁽ˡ⁾ = (Θ⁽ˡ⁾)ᵀ δ⁽ˡ⁺¹⁾ ∘ g′(z⁽ˡ⁾), from the outputs back. One for each of Z, in its order."""
    delta = A[-1] - Y
    if net.loss == "squared" and net.output == "sigmoid":
        delta *= ACTIVATIONS["sigmoid"].slope(A[-1])  # under cross-entropy this factor cancels
    slope = ACTIVATIONS[net.activation].slope
    deltas: list[Matrix] = [delta]
    for layer in range(len(Thetas) - 1, 0, -1):
        delta = delta.dot(Thetas[layer][:, 1:])
        delta *= slope(A[layer])
        deltas.append(delta)
    return deltas[::-1]


def accumulate(A: Sequence[Matrix], deltas: Sequence[Matrix]) -> Vector:
    """Δ⁽ˡ⁾ = Σ δ⁽ˡ⁺¹⁾ [1; a⁽ˡ⁾]ᵀ over the examples, unrolled like θ."""
    bias_unit = np.empty(len(A[0]), A[0].dtype)
    bias_unit.fill(1)
    pieces = []
    for a, delta in zip(A, deltas, strict=False):
        pieces += [bias_unit.dot(delta), a.T.dot(delta).ravel()]
    return np.concatenate(pieces)


def mean_loss(net: Network, z: Matrix, Y: Matrix) -> float:
    """−1/m ΣΣ [y log h + (1 − y) log(1 − h)], or 1/2m ΣΣ (h − y)², from the z of the outputs."""
    if net.loss == "cross_entropy":
        return float(softplus((1 - 2 * Y) * z).sum(dtype=float)) / len(Y)
    error = ACTIVATIONS[net.output].g(z) - Y
    return float(np.vdot(error, error)) / (2 * len(Y))


def penalty_rates(net: Network, lam: float, X: Matrix) -> Vector:
    """λ/m for each entry of θ, but 0 for the biases."""
    rates = np.full(net.size, lam / len(X), X.dtype)
    for Theta in reshape(net, rates):
        Theta[:, 0] = 0
    return rates


def penalty_slope(net: Network, theta: Vector, rates: Vector) -> Vector:
    """λ/m θ for L2; λ/m sign θ for L1."""
    return rates * (theta if net.penalty == "l2" else np.sign(theta))


def penalty_cost(net: Network, theta: Vector, rates: Vector) -> float:
    """λ/2m Σ θ² for L2; λ/m Σ |θ| for L1."""
    return float(penalty_slope(net, theta, rates) @ theta) / (2 if net.penalty == "l2" else 1)


def network_cost(net: Network, X: Matrix, Y: Matrix, lam: float = 0) -> Objective:
    """J(θ), the mean loss plus the penalty, and its gradient D = Δ/m + λ/m Θ."""
    Y, rates = Y.astype(X.dtype, copy=False), penalty_rates(net, lam, X)

    def objective(theta: Vector) -> tuple[float, Vector]:
        theta = theta.astype(X.dtype, copy=False)
        Thetas = reshape(net, theta)
        Z, A = forward(net, Thetas, X)
        cost = mean_loss(net, Z[-1], Y) + penalty_cost(net, theta, rates)
        Delta = accumulate(A, backward(net, Thetas, A, Y))
        return cost, Delta / len(X) + penalty_slope(net, theta, rates)

    return objective


class Progress(NamedTuple):
    """All that training needs to go on. Begin with `Progress(at_rest(theta))`."""

    state: State  # θ, and what the update rule remembers
    epoch: int = 0  # whole passes over the examples
    seen: int = 0  # examples used in the pass under way


class Training(NamedTuple):
    rule: Rule
    alpha: float
    batch_size: int
    lam: float = 0
    seed: int = 0  # with the epoch, it decides the shuffle


def mini_batches(net: Network, X: Matrix, Y: Matrix, start: Progress, training: Training) -> Iterator[Progress]:
    """Shuffle the examples, and update θ from each few of them in turn. Yields the start, then every update."""
    rule, alpha, batch_size, lam, seed = training
    m, Y, rates = len(X), Y.astype(X.dtype, copy=False), penalty_rates(net, lam, X)
    state, first_epoch, seen = start
    theta = state.theta.astype(X.dtype)
    Thetas = reshape(net, theta)  # views, which follow theta
    yield start
    for epoch in count(first_epoch):
        order = np.random.default_rng([seed, 3, epoch]).permutation(m)
        while seen < m:
            batch = order[seen : seen + batch_size]
            _, A = forward(net, Thetas, X.take(batch, axis=0))
            gradient = accumulate(A, backward(net, Thetas, A, Y.take(batch, axis=0)))
            gradient /= float(len(batch))
            if lam:
                gradient += penalty_slope(net, theta, rates)
            state = rule(state, gradient, alpha)
            theta[:] = state.theta
            seen += len(batch)
            yield Progress(state, epoch, seen) if seen < m else Progress(state, epoch + 1)
        seen = 0


def epochs(net: Network, X: Matrix, Y: Matrix, start: Progress, training: Training) -> Iterator[Progress]:
    """The start, then the end of each pass over the examples."""
    return (progress for progress in mini_batches(net, X, Y, start, training) if progress.seen == 0)
