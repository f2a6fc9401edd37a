"""What labs ask of an upload: its file, its table, its arrays, or a data set made from it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from algorithms.arrays import Array
from app.datasets import store
from app.datasets.cache import T, cache
from app.datasets.choice import choose
from app.datasets.contents import Contents
from app.datasets.corrections import corrected
from app.datasets.dataset import Dataset, read_only
from app.datasets.joining import joined
from app.datasets.read import Read
from app.datasets.readers import read_file
from app.datasets.readers.roles import is_text
from app.datasets.selection import LARGEST, Selection
from app.datasets.spec import Upload
from app.datasets.table import Split, Table
from app.datasets.tasks import Task
from app.errors import Refusal

path = store.path


def parse(id: str, file: Path, name: str, read: Read | None = None) -> Contents:
    """A file's contents. Corrections to single rows come afterwards, so that they do not cost a new reading."""
    asked = read or Read()
    by_row = {"skip_rows", "keep_rows", "cells"}

    def uncached() -> Contents:
        return read_file(file, name, Read(**asked.model_dump(exclude=by_row)))

    found = cache.get((id, asked.model_dump_json(exclude=by_row)), uncached)
    filled = found.read.model_copy(update={field: getattr(asked, field) for field in by_row})
    return replace(found, read=filled, table=found.table and corrected(found.table, filled))


def contents(id: str, read: Read | None = None, field: str = "data.id") -> Contents:
    """Whatever an upload holds. The store is asked every time, so that a deletion holds in every worker."""
    try:
        return parse(id, path(id, field), store.record(id, field).name, read)
    except (Refusal, FileNotFoundError) as error:
        if not store.exists(id):
            raise store.gone(id, field) from error
        if isinstance(error, Refusal) and field != "data.id":
            raise Refusal(
                error.field.replace("data.read", f"{field}_read").replace("data.id", field), *error.args[1:]
            ) from error
        raise


def table(id: str, read: Read | None = None, field: str = "data.id") -> Table:
    """An upload's columns, whether they are examples, ratings or titles."""
    found = contents(id, read, field)
    if found.table is None:
        raise found.unsuitable(store.record(id, field).name, field)
    return found.table


def arrays(id: str, field: str = "data.id") -> Mapping[str, Array]:
    """An upload's named arrays, read-only, with the types and in the order that the file has."""
    found = contents(id, None, field)
    if not found.arrays:
        raise found.unsuitable(store.record(id, field).name, field)
    return found.arrays


def examples(spec: Upload) -> Table:
    """The upload's rows, followed by those of its validation and test files."""
    if spec.titles is not None:
        raise Refusal("data.titles", "Titles name the items of ratings. This lab has no use for them.")
    whole = _examples(spec.id, spec.read, "data.id")
    others: list[tuple[Split, str | None, Read | None]] = [
        ("validation", spec.validation, spec.validation_read),
        ("test", spec.test, spec.test_read),
    ]
    for split, id, read in others:
        if id is not None:
            whole = joined(whole, _examples(id, read, f"data.{split}"), split)
    return whole


def made_once(spec: Upload, purpose: str, make: Callable[[], T]) -> T:
    """What `make` makes of the uploads, kept for as long as they all exist."""
    if not all(map(store.exists, spec.ids)):
        return make()  # It refuses, naming the field of the one that is gone.
    return cache.get((*spec.ids, spec.model_dump_json(), purpose), make)


def dataset(spec: Upload, task: Task) -> Dataset:
    def uncached() -> Dataset:
        whole = examples(spec)
        selection = Selection(whole, choose(whole, task, spec.features, spec.target), task)
        return replace(selection.dataset(), weights={} if spec.weights is None else weights(spec.weights))

    return made_once(spec, task, uncached)


def _examples(id: str, read: Read | None, field: str) -> Table:
    found = contents(id, read, field)
    if found.table is None or found.kind not in ("table", "arrays"):
        raise found.unsuitable(store.record(id, field).name, field)
    return found.table


def weights(id: str) -> dict[str, Array]:
    numeric = {name: array for name, array in arrays(id, "data.weights").items() if not is_text(array)}
    weights = {name: read_only(array.astype(float, order="C")) for name, array in numeric.items()}
    for name, array in weights.items():
        if not (np.abs(array) <= LARGEST).all():
            raise Refusal("data.weights", f"{name} holds NaN, or a number past the limit of {LARGEST:g}.")
    return weights
