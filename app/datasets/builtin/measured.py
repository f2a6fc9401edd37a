"""Real data. scripts/make_datasets.py makes the files, and docs/credits.md says whose they are."""

import csv

import numpy as np

from app.datasets.builtin.declaration import FILES, real
from app.datasets.table import Column, Table, numbered, text_column


def from_csv(file: str, features: list[str], label: str) -> Table:
    header, *rows = csv.reader((FILES / file).read_text(encoding="utf-8").splitlines())
    columns = [
        text_column(name, cells)
        if cells[0][0].isalpha()
        else Column(name, np.array([c or "nan" for c in cells], float))
        for name, *cells in zip(header, *rows, strict=True)
    ]
    return Table(file, columns, numbered(len(rows)), features=features, label=label)


@real("houses", "Sacramento house prices")
def houses() -> Table:
    return from_csv("houses.csv", ["area (ft²)"], "price ($1000)")


@real("penguins", "Palmer penguins")
def penguins() -> Table:
    return from_csv("penguins.csv", ["bill length (mm)", "flipper length (mm)"], "species")


@real("tumours", "Wisconsin breast tumours")
def tumours() -> Table:
    return from_csv("tumours.csv", ["mean radius", "mean texture"], "diagnosis")


@real("digits", "Handwritten digits")
def digits() -> Table:
    with np.load(FILES / "digits.npz") as stored:
        pixels, labels = stored["pixels"], stored["labels"]
    columns = [Column(f"pixel {number}", values / 255) for number, values in enumerate(pixels.T, 1)]
    names = [column.name for column in columns]
    columns.append(Column("digit", labels))
    return Table("digits", columns, numbered(len(labels)), features=names, label="digit", image=(20, 20))
