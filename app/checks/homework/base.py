"""What the homework of every lab shares."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import numpy as np

from algorithms.arrays import Array, Matrix
from algorithms.features import Scaling, learn_scaling
from app.checks.printed import Printed
from app.engine.run import Run
from app.errors import Refusal

MOST_WORK = 400_000_000
"""Multiplications for one slip, about half a second. There are dozens of slips to try."""


class Slip(NamedTuple):
    kind: Literal["right", "convention", "mistake"]
    text: str
    combines: bool = False
    """It is so common that it is also tried together with each other slip."""


def mistake(text: str) -> Slip:
    return Slip("mistake", text)


def convention(text: str, combines: bool = False) -> Slip:
    return Slip("convention", text, combines)


class Cause(NamedTuple):
    id: str
    text: str


PERCENT = {"percent": convention("You give it as a percentage, and mlscope as a fraction.", combines=True)}
UNROLLING = {
    "unrolled-by-rows": convention(
        "You unroll by rows, as NumPy does, and the course by columns, as Octave does.", combines=True
    ),
}
SCALING = {
    "deviation-with-m": convention(
        "Your deviation divides by m, as NumPy's std does. The course, like Octave's std, divides by m − 1.",
        combines=True,
    ),
    "scaled-by-range": convention("You divide each feature by its range. The exercises divide by its deviation."),
    "scaled-by-variance": mistake(
        "You divide each feature by its variance, not by its deviation, which is the square root."
    ),
    "scaled-as-one": mistake(
        "One mean and one deviation are taken over the whole matrix. Each column needs its own: axis=0."
    ),
}


class Homework:
    """A method `of_NAME` computes the quantity NAME under `self.slips`. Any other number of the result is as it is."""

    known: Mapping[str, Slip] = {}
    noise = 1e-9
    """How far two right programs can differ by rounding, as a share of the largest value."""

    def __init__(self, run: Run, result: Mapping[str, Any], slips: frozenset[str], mine: Mapping[str, Printed]) -> None:
        self.run = run
        self.lab: Any = run.experiment
        self.params = run.experiment.params.model_copy(update=self._chosen())
        self.result = result
        self.slips = slips
        self.mine = mine
        """A convention that leaves a choice open, such as a sign, may look here for the learner's."""

    def _chosen(self) -> dict[str, Any]:
        return {"lam" if name == "lambda" else name: value for name, value in self.run.experiment.chosen().items()}

    def value(self, name: str) -> Array | None:
        """None where these settings give no such number."""
        compute = getattr(self, f"of_{name}", None)
        found = compute() if compute else self.result.get(name)
        if found is None:
            return None
        return np.asarray(
            np.multiply(np.array(found, dtype=float), 100 if "percent" in self.slips and "accuracy" in name else 1)
        )

    def allowance(self, name: str, printed: Printed) -> Cause | None:
        """Why right code could print this, though no single number can be named that it must print."""
        return None

    def revealing(self) -> dict[str, Any]:
        """Parameters under which the slips give different numbers."""
        return {}

    def blocks(self) -> Mapping[str, Array]:
        """The places in the gradient of each of its parts, by name."""
        return {}

    def afford(self, work: float) -> None:
        if work > MOST_WORK:
            raise Refusal(
                "params", "This run is too large to repeat for every known slip. Use fewer rows or iterations."
            )

    def scaling_of(self, X: Matrix) -> Scaling:
        mu, sigma = learn_scaling(X, alike=self.lab.data.image is not None)
        if "scaled-as-one" in self.slips:
            mu, sigma = np.full_like(mu, X.mean()), np.full_like(mu, X.std(ddof=1))
        if "deviation-with-m" in self.slips:
            count = X.size if "scaled-as-one" in self.slips else len(X)
            sigma = sigma * np.sqrt(max(count - 1, 1) / count)
        if "scaled-by-variance" in self.slips:
            sigma = sigma**2
        if "scaled-by-range" in self.slips:
            sigma = np.ptp(X, axis=0)
        return Scaling(mu, np.where(sigma > 0, sigma, 1))

    def near(self, name: str, printed: Printed, within: float) -> bool:
        """Whether a share, typed as a fraction or as a percentage, is this close to the right one."""
        right = self.value(name)
        return right is not None and min(abs(printed.values[0] / unit - float(right)) for unit in (1, 100)) <= within
