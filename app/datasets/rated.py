"""Ratings of items by users, ready to train on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from algorithms.arrays import Array, Matrix
from algorithms.recommender import Ratings
from app.datasets.dataset import Feature
from app.datasets.table import STRING_BYTES

PAIR = [Feature(name="user"), Feature(name="item")]
"""What a prediction is asked about."""
LARGEST_RATING = 1e12


class Known(NamedTuple):
    """Features of the items that need not be learnt, such as genres."""

    X: Matrix
    names: Sequence[str]


@dataclass(frozen=True)
class Rated:
    title: str
    ratings: Ratings
    items: Sequence[str]
    """Each item's id, as the user wrote it."""
    users: Sequence[str]
    titles: Sequence[str]
    """What each item is called."""
    known: Known | None = None
    held: Array | None = None
    """Which ratings are for testing, if the data says."""
    weights: Mapping[str, Array] = field(default_factory=dict)
    synthetic: bool = False
    notes: Sequence[str] = ()

    @property
    def nbytes(self) -> int:
        arrays = [*self.ratings[:3], *self.weights.values(), *([self.known.X] if self.known else [])]
        return sum(array.nbytes for array in arrays) + 3 * STRING_BYTES * sum(self.ratings.shape)

    @property
    def summary(self) -> dict[str, Any]:
        return {"title": self.title, "synthetic": self.synthetic, "features": PAIR}


def numbers_to(count: int) -> list[str]:
    return [str(number) for number in range(1, count + 1)]


def called_items(ids: Sequence[str]) -> list[str]:
    """Titles for items that have none."""
    return [f"Item {id}" if id.isdecimal() else id for id in ids]
