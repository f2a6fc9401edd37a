"""Excel workbooks."""

from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from app.datasets.contents import Contents
from app.datasets.limits import check_cells
from app.datasets.read import Read
from app.datasets.readers.damage import refusing_damage
from app.datasets.readers.grid import Grid
from app.datasets.readers.layout import HEAD_ROWS, Row, extent, filled, find_layout
from app.datasets.readers.numbers import Exact, spelling
from app.datasets.table import Table
from app.datasets.wording import listed, written
from app.errors import Refusal

GLANCE_ROWS = 40


def read_workbook(path: Path, name: str, read: Read) -> Contents:
    from openpyxl import load_workbook

    with (
        path.open("rb") as file,
        refusing_damage(name, "an Excel workbook"),
        closing(load_workbook(file, read_only=True, data_only=True, keep_links=False)) as workbook,
    ):
        sheets = {sheet.title: sheet for sheet in workbook.worksheets}
        title = _likeliest(sheets) if read.sheet is None else read.sheet
        if title not in sheets:
            raise Refusal("data.read.sheet", f"There is no sheet “{title}”. The sheets are: {listed(list(sheets))}.")
        try:
            table, grid = _table(sheets[title], name, read)
        except Refusal as refusal:
            if len(sheets) == 1 or refusal.field != "data.id":
                raise
            raise Refusal("data.read.sheet", f"{refusal.message} The sheets are: {listed(list(sheets))}.") from refusal
    if len(sheets) > 1 and read.sheet is None:
        table = table.noting(f"Read the sheet “{title}”. The sheets are: {listed(list(sheets))}.")
    found = {"sheet": title, "decimal": grid.marks.decimal, "header": grid.layout.header}
    return Contents("table", read.model_copy(update=found), table, sheets=list(sheets))


def _likeliest(sheets: dict[str, Any]) -> str:
    """The first visible sheet that looks like a table of numbers, or else the fullest."""
    cells = {}
    for title, sheet in sheets.items():
        rows = [row for row in islice(_rows(sheet), GLANCE_ROWS) if filled(row) > 1]
        visible = sheet.sheet_state == "visible"
        if visible and sum(any(map(spelling, row)) for row in rows) > 2:
            return title
        cells[title] = visible, sum(map(filled, rows))
    return max(cells, key=cells.__getitem__)


def _table(sheet: Any, name: str, read: Read) -> tuple[Table, Grid]:
    rows = _rows(sheet)
    head = list(islice(rows, HEAD_ROWS))
    width = max(map(len, head), default=0)
    if not width:
        raise Refusal(
            "data.id", f"The sheet “{sheet.title}” of {name} is empty, or starts with {HEAD_ROWS} empty rows."
        )

    # A sheet's cells keep their places, so a short or long row is no sign of a slip, as it is in text.
    def fitted(block: list[Row]) -> list[Row]:
        return [[*row[:width], *[""] * (width - len(row))] if row else row for row in block]

    head = fitted(head)
    grid = Grid(head, find_layout(head, read.header), read)
    overhang = False
    while block := list(islice(rows, HEAD_ROWS)):
        overhang |= max(map(len, block)) > width
        grid.add(fitted(block))
    notes = [f"Cells to the right of column {width}, where the table ends, were ignored."] if overhang else []
    return grid.table(name).noting(*notes), grid


def _rows(sheet: Any) -> Iterator[Row]:
    # Some programs write a wrong size, and openpyxl would stop at it.
    sheet.reset_dimensions()
    cells = 0
    for values in sheet.iter_rows(values_only=True):
        check_cells("data.id", cells := cells + len(values))
        row = [_cell(value) for value in values]
        yield row[: extent(row)]


def _cell(value: object) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Exact(written(value))
    return "" if value is None else str(value)
