"""A run's data and its history as CSV."""

from app.datasets.dataset import Dataset
from app.datasets.export import csv_cell, csv_of
from app.engine.run import Lines, Run
from app.errors import Refusal


def data(run: Run) -> Lines:
    """The data in use, with the split that each row fell in."""
    if not isinstance(table := run.experiment.data, Dataset):
        raise Refusal("data", "This lab's data is not a table.")
    yield from csv_of(table)


def history(run: Run) -> Lines:
    """Every curve of the run, a row for each step."""
    yield from run.compute()
    outcome = run.finite_outcome()
    rows = zip(outcome.at, *outcome.series.values(), strict=True)
    yield "".join(",".join(map(csv_cell, row)) + "\r\n" for row in [("step", *outcome.series), *rows]).encode(
        "utf-8-sig"
    )
