"""The notes that many labs end on. Each lab says in its own words what happened; the button is the same."""

from typing import Any

from app.engine.messages import Note
from app.labs.kit.solvers import SOLVER_LABELS
from app.labs.kit.words import number

NARROW_VALLEY = "The features differ so much in size that the bowl is a narrow valley."


def warning(text: str, label: str | None = None, **fix: Any) -> Note:
    """With a `label`, it has a button that sets the parameters in `fix`."""
    return Note(text=text, level="warning", fix=fix or None, label=label)


def use_alpha(text: str, alpha: float, **more: Any) -> Note:
    return warning(text, f"Use α = {number(alpha)}", alpha=alpha, **more)


def use_solver(text: str, solver: str) -> Note:
    return warning(f"{text} Another solver gets there sooner.", f"Switch to {SOLVER_LABELS[solver]}", solver=solver)


def no_minimum(text: str) -> Note:
    """For classes that can be separated, so that θ grows without end unless it is penalised."""
    return warning(text, "Use λ = 1", **{"lambda": 1})
