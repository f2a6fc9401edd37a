"""Starting from an uploaded file of weights."""

from collections.abc import Callable

import numpy as np

from algorithms.arrays import Array, Matrix
from app.datasets.dataset import Dataset
from app.errors import Refusal


def only_array(data: Dataset, fits: Callable[[Array], bool], wanted: str) -> Matrix:
    """The one array of the file that fits the model, which `wanted` describes."""
    fitting = [array for array in data.weights.values() if fits(array)]
    if len(fitting) != 1:
        held = ", ".join(
            f"{name} ({'×'.join(map(str, array.shape))})" for name, array in list(data.weights.items())[:8]
        )
        raise Refusal("data.weights", f"This model starts from exactly one array with {wanted}; the file holds {held}.")
    if not (np.abs(start := fitting[0].astype(float)) < 1e100).all():
        raise Refusal("data.weights", "The weights must be finite numbers.")
    return start
