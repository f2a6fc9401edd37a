"""The formulas, captions and notes of the support vector machine."""

from app.engine.maths import Formula
from app.engine.messages import Note
from app.labs.kit.words import counted, number, percent
from app.labs.svm.problem import SPLIT_NAMES, Machine, Problem
from app.labs.svm.shapes import MOST_ITERATIONS, SvmParams

WIDTH = r"\gamma = 1 / (2 \sigma^2) = \slot{gamma} \text{ at } \sigma = \slot{sigma}"
KERNELS = {
    "linear": r"K(x, l) = x^T l" "\n" r"\text{margin} = 1 / \lVert \theta \rVert = \slot{margin}",
    "gaussian": r"K(x, l) = e^{-\gamma \lVert x - l \rVert^2}" "\n" + WIDTH,
    "polynomial": r"K(x, l) = (\gamma \, x^T l + \slot{offset})^{\slot{degree}}" "\n" + WIDTH,
    "sigmoid": r"K(x, l) = \tanh(\gamma \, x^T l + \slot{offset})" "\n" + WIDTH,
}
MOST_SEARCHED = 5000
"""On more rows a search may not finish, so none is suggested."""
MANY_ROWS = 10_000
"""Where the course's "intermediate m" ends."""


def formulas(params: SvmParams) -> list[Formula]:
    hypothesis = r"f(x) = \sum \alpha_i y_i K(x, x_i) + \slot{bias}" "\n" + KERNELS[params.kernel]
    primal = r"""J = C \sum \max(0, 1 - y f) + \frac{1}{2} \lVert \theta \rVert^2
        {} = \slot{C} \cdot \slot{hinge} + \slot{penalty} = \slot{cost}"""
    dual = r"""W = \sum \alpha_i - \frac{1}{2} \lVert \theta \rVert^2 = \slot{dual}
        J - W = \slot{gap}"""
    pair = r"""\alpha_i := \slot{alphas.0} + \slot{moves.0}
        \alpha_j := \slot{alphas.1} + \slot{moves.1}
        \text{imbalance} = \slot{violation}"""
    error = r"\frac{\text{rows wrong}}{\text{validation rows}} = \frac{\slot{wrong}}{\slot{rows}}"
    return [
        Formula("Hypothesis" + ", on scaled features" * params.scale, hypothesis),
        Formula("Primal: the cost to lower", primal, ("start",)),
        Formula("Dual: what SMO raises", dual),
        Formula("Validation error", error, ("fit", "choose"))
        if params.search
        else Formula("The next pair, each within 0 … C", pair, ("update",)),
    ]


def settings_of(machine: Machine) -> str:
    return f"C = {number(machine.C)}" + f", σ = {number(machine.kernel.sigma)}" * (machine.kernel.name != "linear")


def caption(machine: Machine, right: dict[str, float]) -> str:
    if not machine.step.beta.any():
        return "Every α starts at 0, so f(x) is the same everywhere and there is no boundary yet."
    support = counted(len(machine.support), "support vector")
    shares = ", ".join(f"{percent(share)} of {SPLIT_NAMES[name]} rows" for name, share in right.items())
    if machine.errors is not None:
        return f"{'The best: ' * machine.won}{settings_of(machine)}, with {support}. Right: {shares}."
    _, primal, dual, _ = machine.objectives
    return f"{support}. The cost is {number(primal)} and the dual {number(dual)}. Right: {shares}."


def ending(machine: Machine, problem: Problem, params: SvmParams, step: int) -> list[Note]:
    """Whether the solver arrived, and what to do if not."""
    _, primal, dual, _ = machine.objectives
    steps = counted(machine.iterations if params.search else step, "step")
    if machine.step.violation < (params.tolerance or 1e-6):
        if params.kernel == "sigmoid":
            return [Note(text=f"SMO settled in {steps}. This kernel's dual can have other peaks, and higher ones.")]
        within = f"the cost is within {number(max(primal - dual, 0), 2)} of its minimum"
        return [] if params.search else [Note(text=f"SMO converged in {steps}: {within}.")]
    text = f"SMO stopped after {steps}, with the cost up to {number(abs(primal - dual), 2)} above its minimum."
    if not params.scale and not 0.2 < problem.typical_sigma < 5:
        return [_warning(f"{text} Unscaled features slow it down.", "Scale the features", scale=True)]
    more = min(max(10 * machine.iterations, 10 * step, 20_000), MOST_ITERATIONS)
    return [_warning(f"{text} A smaller C needs fewer steps.", "Run for longer", iterations=more)]


def chosen(machine: Machine, at_edge: bool) -> Note:
    text = f"{settings_of(machine)} has the least validation error; of equals, the smoothest model wins."
    fix = {"search": False, "C": machine.C} | (
        {} if machine.kernel.name == "linear" else {"sigma": machine.kernel.sigma}
    )
    return Note(
        text=text + " It is at the edge of the grid, so try beyond it." * at_edge, fix=fix, label="Train with these"
    )


def diagnosis(machine: Machine, problem: Problem, right: dict[str, float]) -> list[Note]:
    """Overfitting or underfitting, where the numbers leave little doubt."""
    gaussian, sigma, typical = machine.kernel.name == "gaussian", machine.kernel.sigma, problem.typical_sigma
    held_out, m = right.get("test", right.get("validation")), len(problem.y)
    if gaussian and sigma < typical / 3 and len(machine.support) > 0.7 * m:
        text = f"σ is small: {percent(len(machine.support) / m)} of the rows are support vectors, each an island."
        if held_out is not None and right["train"] - held_out > 0.03:
            text += f" That overfits: {percent(right['train'])} right in training, {percent(held_out)} on new rows."
        return [_warning(text, f"Use σ = {number(typical)}", sigma=typical)]
    if gaussian and sigma > 3 * typical and right["train"] < 0.9:
        text = "σ is large: every example is like every other, so the boundary can hardly bend, and may underfit."
        return [_warning(text, f"Use σ = {number(typical)}", sigma=typical)]
    if gaussian and right["train"] < 0.9:
        text = (
            f"{percent(1 - right['train'])} of the training rows are wrong: the classes overlap, or this is too smooth."
        )
        return [Note(text=text, fix={"search": True}, label="Search for C and σ")] if m <= MOST_SEARCHED else []
    return []


def rule_of_thumb(problem: Problem, params: SvmParams) -> Note:
    """The course's advice on which classifier to try, from the numbers of features and of examples."""
    m, n = len(problem.y), problem.X.shape[1]
    simple = "logistic regression or a linear kernel"
    if n > 1000 or n >= m:
        kernel, advice = "linear", f"many features for so few examples call for {simple}"
    elif m <= MANY_ROWS:
        kernel, advice = "gaussian", "few features and a moderate number of examples call for a Gaussian kernel"
    else:
        kernel, advice = "linear", f"so many examples make a Gaussian kernel slow: add features, and use {simple}"
    text = f"The course's rule, for n = {n:,} and m = {m:,}: {advice}."
    if kernel == params.kernel:
        return Note(text=text)
    return Note(text=text, fix={"kernel": kernel}, label=f"Use a {kernel.replace('g', 'G')} kernel")


def _warning(text: str, label: str, **fix: object) -> Note:
    return Note(text=text, level="warning", fix=fix, label=label)
