"""Names for the shapes that the algorithms pass around."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Vector: TypeAlias = NDArray[np.floating[Any]]
Matrix: TypeAlias = NDArray[np.floating[Any]]
Indices: TypeAlias = NDArray[np.integer[Any]]

Objective: TypeAlias = Callable[[Vector], tuple[float, Vector]]
"""θ ↦ (J(θ), ∇J(θ)): all that an optimiser knows of a model."""
