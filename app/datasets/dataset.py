"""A table of examples, ready to train on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from algorithms.arrays import Array, Matrix, Vector
from app.errors import Refusal
from app.schema import Shape

Label = int | float | str


class Feature(Shape):
    """One of the user's columns."""

    name: str
    levels: list[str] | None = None
    """The values of a text column. Each but the first has an indicator column in X."""

    @property
    def columns(self) -> list[str]:
        return [self.name] if self.levels is None else [f"{self.name} = {level}" for level in self.levels[1:]]


class Rows(NamedTuple):
    X: Matrix
    """m × n, float64, finite, read-only."""
    y: Array | None
    """Numbers for regression; indices into `Dataset.classes` for classification; None if unlabelled."""

    def take(self, rows: Array | slice) -> "Rows":
        return Rows(self.X[rows], None if self.y is None else self.y[rows])

    @property
    def labels(self) -> Array:
        """`y`, where the lab's source guarantees one."""
        assert self.y is not None
        return self.y


@dataclass(frozen=True)
class Dataset:
    title: str
    train: Rows
    features: list[Feature]
    validation: Rows | None = None
    test: Rows | None = None
    target: str | None = None
    classes: list[Label] | None = None
    """The labels as the user wrote them, sorted; None unless the target is a class."""
    synthetic: bool = False
    notes: Sequence[str] = ()
    """What a user should know of how the rows were read, such as how many were left out."""
    image: tuple[int, int] | None = None
    """Height and width, if each row is a picture."""
    column_major: bool = False
    """Whether such a picture's pixels run down its columns, as Octave stores them."""
    window: tuple[float, float, float, float] | None = None
    truth: Callable[[Matrix], Vector] | None = None
    """The noiseless curve behind a synthetic regression set."""
    weights: Mapping[str, Array] = field(default_factory=dict)
    """The arrays of the upload given as `weights`, by name, in the file's order."""

    @property
    def columns(self) -> list[str]:
        """A name for each column of X."""
        return [column for feature in self.features for column in feature.columns]

    @property
    def splits(self) -> dict[str, Rows]:
        splits = {"train": self.train, "validation": self.validation, "test": self.test}
        return {name: rows for name, rows in splits.items() if rows is not None}

    @property
    def nbytes(self) -> int:
        return sum(rows.X.nbytes for rows in self.splits.values())

    def split(self, seed: int, test_share: float, validation_share: float = 0) -> Self:
        """Hold out these shares of the rows, class by class. Splits that the data brought with it win."""
        test_share = 0 if self.test else test_share
        validation_share = 0 if self.validation else validation_share
        if not (test_share or validation_share):
            return self
        place = self._shuffled_places(seed)
        m = len(place)
        tested = min(round(m * test_share), m - 1)
        held = min(tested + round(m * validation_share), m - 1)

        def between(first: int, stop: int) -> Rows | None:
            return self.train.take((first <= place) & (place < stop)) if stop > first else None

        return replace(
            self,
            train=self.train.take(place >= held),
            validation=self.validation or between(tested, held),
            test=self.test or between(0, tested),
        )

    def _shuffled_places(self, seed: int) -> Array:
        """Each row's place in a shuffle that spreads every class evenly and barely changes when a row is added."""
        lots = np.random.default_rng([seed, 1]).random(len(self.train.X))
        if self.classes is not None and (y := self.train.y) is not None:
            order = np.lexsort((lots, y))
            sizes = np.bincount(y)
            rank_in_class = np.arange(len(y)) - (sizes.cumsum() - sizes)[y[order]]
            lots[order] = (rank_in_class + 1) / sizes[y[order]]
        return lots.argsort(kind="stable").argsort()


def encode(features: Sequence[Feature], rows: Sequence[Sequence[float | str]], field: str) -> Matrix:
    """Rows as a user writes them, a value for each feature, as rows of X."""
    X: list[list[float]] = []
    for number, row in enumerate(rows, 1):
        if len(row) != len(features):
            names = ", ".join(feature.name for feature in features[:10]) + ", …" * (len(features) > 10)
            raise Refusal(field, f"Row {number} has {len(row)} values; the model takes {len(features)} ({names}).")
        X.append([x for feature, value in zip(features, row, strict=True) for x in _cells(feature, value, field)])
    return np.array(X, dtype=float).reshape(len(rows), sum(len(feature.columns) for feature in features))


def _cells(feature: Feature, value: float | str, field: str) -> list[float]:
    if feature.levels is None:
        if isinstance(value, str):
            raise Refusal(field, f"{feature.name} must be a number, not “{value}”.")
        return [value]
    text = value.strip() if isinstance(value, str) else f"{value:.15g}"
    matches = [level.casefold() == text.casefold() for level in feature.levels]
    if not any(matches):
        raise Refusal(field, f"{feature.name} must be one of {', '.join(feature.levels[:20])}, not “{text}”.")
    return [float(match) for match in matches[1:]]
