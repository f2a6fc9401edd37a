"""CSV, TSV and other text with a row on each line."""

import io
import struct
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np
from pydantic_core import from_json

from algorithms.arrays import Matrix
from app.datasets.contents import Contents, FileKind
from app.datasets.read import Delimiter, Read
from app.datasets.readers.delimiters import MARKS, find_delimiter, split
from app.datasets.readers.grid import Grid
from app.datasets.readers.layout import HEAD_ROWS, Layout, Row, find_layout
from app.datasets.readers.text import Text, opened
from app.datasets.table import Table
from app.datasets.wording import counted
from app.errors import Refusal

SAMPLE_CHARACTERS, HEAD_CHARACTERS, BLOCK_CHARACTERS = 60_000, 2_000_000, 100_000
CHARACTERS_PER_COLUMN = 200
"""A block grows with the table's width, as each column costs a few calls in each block."""


def read_delimited(path: Path, name: str, read: Read) -> Contents:
    with opened(path, name, read.encoding) as text:
        delimiter = read.delimiter or find_delimiter(text.block(SAMPLE_CHARACTERS), read.quotes)
        text.stream.seek(0)
        records = Records(text, delimiter, read.quotes)
        head = records.head()
        if not any(cell.strip() for row in head for cell in row):
            raise Refusal("data.id", f"{name} is empty, or starts with {HEAD_ROWS} empty rows.")
        grid = Grid(head, _layout(head, delimiter, read.header), read, semicolons=delimiter == "semicolon")
        while block := text.block(max(BLOCK_CHARACTERS, CHARACTERS_PER_COLUMN * grid.width)):
            numbers = _bare_numbers(block, delimiter, grid.width) if grid.all_plain else None
            if numbers is None:
                grid.add(records.of(block, grid.rows_seen))
            else:
                grid.add_numbers(numbers)
    table = grid.table(name).noting(*records.notes)
    if not read.encoding and not text.encoding.startswith("utf"):
        table = table.noting(f"The text was read as {text.encoding}. If letters look wrong, set `read.encoding`.")
    found = {"encoding": text.encoding, "delimiter": delimiter, "decimal": grid.marks.decimal}
    return Contents(_kind(table, delimiter), read.model_copy(update=found | {"header": grid.layout.header}), table)


class Records:
    """The rows of a text. A quoted cell may run on over many lines, and past the end of a block."""

    def __init__(self, text: Text, delimiter: Delimiter, quotes: bool) -> None:
        self._text, self._delimiter, self._quotes = text, delimiter, quotes
        self._ended = False
        self._characters = 0
        self._spanning: list[int] = []

    def head(self) -> list[Row]:
        rows = []
        for row in islice(self._rows(self._lines(), 0), HEAD_ROWS):
            rows.append(row)
            if self._characters > HEAD_CHARACTERS:
                break
        return rows

    def of(self, block: str, rows_above: int) -> list[Row]:
        lines = io.StringIO(block, newline="")
        if '"' not in block:
            return list(split(lines, self._delimiter, self._quotes))
        rows = []
        for row in self._rows(chain(lines, self._lines()), rows_above):
            rows.append(row)
            if lines.tell() == len(block):
                break
        return rows

    @property
    def notes(self) -> list[str]:
        if not self._spanning:
            return []
        return [
            f"Quoted text runs over several lines in {counted(len(self._spanning), 'row')}, first in row "
            f"{self._spanning[0]}. If its quotation marks are only part of the text, switch off `read.quotes`."
        ]

    def _lines(self) -> Iterator[str]:
        while line := self._text.line():
            self._characters += len(line)
            yield line
        self._ended = True

    def _rows(self, lines: Iterator[str], rows_above: int) -> Iterator[Row]:
        rows, lines_read = split(lines, self._delimiter, self._quotes), 0
        for number, row in enumerate(rows, rows_above + 1):
            if self._ended:  # Only an open quote makes the reader look past the last line.
                message = f"A quotation mark in row {number} is never closed. Close it, or switch off `read.quotes`."
                raise Refusal("data.read.quotes", message)
            before, lines_read = lines_read, getattr(rows, "line_num", 0)
            if lines_read > before + 1:
                self._spanning.append(number)
            yield row


def _bare_numbers(block: str, delimiter: Delimiter, width: int) -> Matrix | None:
    """The block, if it is nothing but full rows of finite numbers.

    Such a block is a JSON array but for its brackets, and pydantic's parser makes no string for each cell.
    """
    if delimiter != "comma":
        if "," in block or delimiter not in MARKS:
            return None
        block = block.replace(MARKS[delimiter], ",")
    lone_returns = "\r" in block and block.count("\r") != block.count("\r\n")
    if lone_returns or any(letter in block for letter in "Ntf"):  # NaN, true and false
        return None
    try:
        # A NaN ends each line, so that a short row beside a long one shows.
        cells = from_json("[" + block.removesuffix("\n").replace("\n", ",NaN,") + ",NaN]")
        rows = np.frombuffer(struct.Struct(f"{len(cells)}d").pack(*cells)).reshape(-1, width + 1)
    except (ValueError, struct.error):
        return None
    return rows[:, :-1] if np.isnan(rows[:, -1]).all() and np.isfinite(rows[:, :-1]).all() else None


def _layout(head: list[Row], delimiter: Delimiter, header: int | None) -> Layout:
    if delimiter == "first space" and not header:
        return Layout(header=0, start=0, names=["id", "title"], least=2, notes=[])
    return find_layout(head, header, spaced=delimiter == "spaces")


def _kind(table: Table, delimiter: Delimiter) -> FileKind:
    holds_numbers = [column.levels is None for column in table.columns]
    if delimiter == "first space":
        return "titles"
    if delimiter == "double colon" and not table.named:
        if holds_numbers in ([True] * 3, [True] * 4):
            return "ratings"
        if holds_numbers in ([True, False], [True, False, False]):
            return "titles"
    return "table"
