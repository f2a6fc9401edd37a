"""What kind of data a lab takes, and how it gets it."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from pydantic import Field

from app.datasets.spec import DataSpec
from app.errors import Refusal
from app.schema import Shape

D_co = TypeVar("D_co", covariant=True)


class Offer(Shape):
    """A built-in set, as the page's data menu lists it."""

    name: str
    title: str
    synthetic: bool
    size: int | None = None
    """The default number of rows, where it can be set."""
    noise: float | None = None
    """The default noise, where it can be set."""
    columns: list[str] = Field(default_factory=list)
    """The columns to choose features and target from, where there is a choice."""


class Source(ABC, Generic[D_co]):
    kind: str
    """`table`, `image`, `text`, `ratings` or `none`: what the page offers to upload."""

    @property
    @abstractmethod
    def offers(self) -> list[Offer]:
        """The built-in sets that suit the lab. The first is the default."""

    @abstractmethod
    def load(self, spec: DataSpec | None, seed: int) -> D_co:
        """The data that `spec` names, or the default; raises `Refusal` if the lab cannot use it."""


class NoData(Source[None]):
    kind = "none"

    @property
    def offers(self) -> list[Offer]:
        return []

    def load(self, spec: DataSpec | None, seed: int) -> None:
        if spec is not None:
            raise Refusal("data", "This lab takes no data.")
