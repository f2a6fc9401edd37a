"""The maths, the code, the recipe and the notes of the digits lab."""

from typing import Any

from algorithms.codes import binary_codes, nearest_code
from algorithms.handwriting import as_mnist
from algorithms.network import Training, backward, forward, mini_batches, network_cost
from app.engine.experiment import Outcome
from app.engine.listing import Listing
from app.engine.maths import Formula
from app.engine.messages import Note
from app.labs.digits.learner import Learner, Standing
from app.labs.digits.shapes import MOST_ITERATIONS
from app.labs.kit.networks import ACTIVATION_LABELS, ACTIVATION_LATEX
from app.labs.kit.notes import use_alpha, warning
from app.labs.kit.solvers import solver_call, solver_formula, solver_listing
from app.labs.kit.words import counted, number, percent

STILL_FALLING = 0.03
"""A run stopped short if its last tenth lowered the cost by more than this share."""


def formulas(learner: Learner) -> list[Formula]:
    net = learner.net
    layers = [r"a^{(l+1)} = g(\Theta^{(l)} [1; a^{(l)}])"]
    if len(net.sizes) > 2:
        layers.append(rf"g(z) = {ACTIVATION_LATEX[net.activation]} \text{{ in hidden units}}")
    layers.append(r"g(z) = \frac{1}{1 + e^{-z}} \text{ in the outputs } h")
    loss = {
        "cross_entropy": r"E = -\frac{1}{m} \sum_{i,k} [y \log h + (1 - y) \log (1 - h)]",
        "squared": r"E = \frac{1}{2m} \sum_{i,k} (h - y)^2",
    }[net.loss]
    cost = [
        loss,
        r"J = E + \frac{\lambda}{2m} \sum \Theta^2",
        r"{} = \slot{train_error} + \slot{penalty} = \slot{cost}",
    ]
    if learner.solver == "mini_batch":
        rule = r"\Theta := \Theta - \slot{alpha} \cdot \nabla J_{\text{batch}}"
        update = Formula("After each batch", rule + "\n" + r"\slot{updates} \text{ updates an epoch}", ("update",))
    elif learner.solver == "gradient_descent":
        update = Formula("After all the examples", r"\Theta := \Theta - \slot{alpha} \cdot \nabla J", ("update",))
    else:
        update = solver_formula(learner.solver)
    kind = f", {ACTIVATION_LABELS[net.activation]}" if len(net.sizes) > 2 else ""
    return [
        Formula(f"{'-'.join(map(str, net.sizes))}{kind}: {net.size:,} weights", "\n".join(layers)),
        Formula("Cost", "\n".join(cost), ("start",)),
        update,
    ]


def listings(learner: Learner, binary: bool) -> list[Listing]:
    if learner.solver == "mini_batch":
        training = [Listing(mini_batches, {"start": "yield start", "update": "forward( | backward( | rule(state"})]
    else:
        training = [Listing(network_cost, {"start": "cost =", "update": "Delta"}), solver_listing(learner.solver)]
    coding = [Listing(binary_codes)] if binary else []
    return [*training, Listing(forward), Listing(backward), *coding, Listing(nearest_code), Listing(as_mnist)]


def recipe_code(learner: Learner, training: Training, scale: bool, steps: int) -> str:
    net, (_, alpha, batch_size, lam, seed) = learner.net, training
    if learner.solver == "mini_batch":
        imports = "from algorithms.network import Progress, Training, epochs\n"
        imports += "from algorithms.optimizers import at_rest, descent"
        path = [
            f"training = Training(descent, alpha={alpha!r}, batch_size={batch_size}, lam={lam!r}, seed={seed})",
            "steps = (epoch.state for epoch in epochs(net, X, Y, Progress(at_rest(theta)), training))",
        ]
    else:
        imports, call = solver_call(learner.solver, alpha)
        path = [f"steps = {call}"]
    lines = [
        "from itertools import islice\n\nimport numpy as np\n",
        "from algorithms.features import learn_scaling",
        f"from algorithms.network import Network, network_cost\n{imports}\n",
        *(["X = learn_scaling(X, alike=True).apply(X)"] if scale else []),
        "X, Y, theta = np.ascontiguousarray(X, np.float32), codes[y], theta.astype(np.float32)",
        f"net = Network({net.sizes}, {net.activation!r}, loss={net.loss!r})",
        f"objective = network_cost(net, X, Y, lam={lam!r})",
        *path,
        f"*_, last = islice(steps, {steps + 1})",
        "cost = objective(last.theta)[0]",
    ]
    return "\n".join(lines)


def training_note(outcome: Outcome[Any], standing: Standing, learner: Learner, training: Training) -> Note | None:
    """The one thing about how training went that most needs saying."""
    costs = [cost for cost in outcome.series["cost"] if cost is not None]
    descending = learner.solver in ("mini_batch", "gradient_descent")
    if outcome.reason == "diverged" and not descending:
        return None
    if outcome.reason == "diverged" or (descending and costs[-1] > 1.5 * min(costs)):
        text = f"The cost rose: α = {number(training.alpha)} is so large that steps overshoot."
        return use_alpha(text, float(f"{training.alpha / 10:.2g}"))
    if not outcome.step:
        return None
    if standing.test and (gap := standing.train.accuracy - standing.test.accuracy) > 0.1:
        text = f"It gets {percent(gap)} more of the training rows right than of the test rows: it overfits. "
        return Note(text=text + "More examples help most, and a penalty a little.")
    if outcome.reason == "finished" and costs[-1] < (1 - STILL_FALLING) * costs[(len(costs) - 1) * 9 // 10]:
        text = f"After {counted(outcome.step, 'step')} the cost is still falling."
        if learner.solver == "gradient_descent":
            return warning(text, "Use mini-batches", solver="mini_batch")
        return Note(text=text, fix={"iterations": min(3 * outcome.step, MOST_ITERATIONS)}, label="Train for longer")
    if standing.train.accuracy < 0.8:
        text = f"It gets only {percent(standing.train.accuracy)} of the training rows right: it underfits. "
        return warning(text + "Try more hidden units, a smaller λ or another α.")
    return None
