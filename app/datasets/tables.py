"""The source of every lab that trains on rows of features."""

from app.datasets import builtin, uploads
from app.datasets.dataset import Dataset
from app.datasets.inline import inline_dataset
from app.datasets.source import Offer, Source
from app.datasets.spec import BuiltIn, DataSpec, Inline, Upload
from app.datasets.tasks import Task
from app.errors import Refusal


class Tables(Source[Dataset]):
    kind = "table"

    def __init__(self, task: Task, offered: tuple[str, ...]) -> None:
        """`offered` names the built-in sets on the lab's menu, the default first."""
        self.task = task
        self.offered = offered

    @property
    def offers(self) -> list[Offer]:
        return [builtin.named(name).offer for name in self.offered]

    def load(self, spec: DataSpec | None, seed: int) -> Dataset:
        spec = spec or BuiltIn(name=self.offered[0])
        if isinstance(spec, BuiltIn):
            return builtin.load(spec, seed, self.task)
        if isinstance(spec, Upload):
            return uploads.dataset(spec, self.task)
        if isinstance(spec, Inline):
            return inline_dataset(spec, self.task)
        raise Refusal("data", "This lab takes a table, not ratings. Give `X` and `y`, a built-in `name` or an `id`.")
