import io
from datetime import date
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

from app.errors import Refusal

HOMES = [["sold", "area", "price"], *([date(2024, 1, day), day + 0.234, day * 100] for day in (1, 2, 3))]


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def test_the_sheet_with_the_table_is_found_and_another_can_be_chosen(look):
    content = workbook(Notes=[["Read me"]], Homes=HOMES, Other=[["a", "b"], [1, 2]])
    seen = look(content)
    assert (seen.sheets, seen.read.sheet, seen.features) == (["Notes", "Homes", "Other"], "Homes", ["area"])
    assert look(content, read={"sheet": "Other"}).target == "b"
    assert "Notes, Homes, Other" in look(content, read={"sheet": "Nope"}).problem.msg


def test_rows_are_numbered_as_the_sheet_shows_them(look):
    rows = [["Homes"], [], *([None, *row] for row in HOMES), [None, date(2024, 2, 1), "#DIV/0!", 5]]
    seen = look(workbook(Homes=rows))
    assert [row.row for row in seen.preview] == [4, 5, 6, 7]
    assert [(column.name, column.kind) for column in seen.columns][:2] == [("sold", "date"), ("area", "number")]
    assert seen.left_out.rows[0].row == 7


def test_a_decimal_comma_in_text_leaves_stored_numbers_alone(load):
    data = load(workbook(Homes=[["x", "y"], ["2,5", 1.234], [1.234, 2.345], ["1.234", 3.456]]))
    assert (data.train.X[:, 0].tolist(), data.train.y[0]) == ([2.5, 1.234, 1234], 1.234)


def test_another_sheet_can_be_the_test_set(load, stored):
    content = workbook(Train=HOMES, Test=HOMES[:2])
    assert load(content, test=stored(content), test_read={"sheet": "Test"}).test.y.tolist() == [100]


def test_a_workbook_that_unpacks_to_something_huge_is_refused(load, limit):
    limit(max_upload_mb=1)
    with ZipFile(content := io.BytesIO(workbook(Homes=HOMES)), "a", ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", b" " * 3_000_000)
    with pytest.raises(Refusal, match="unpack to 3 MB, past the limit of 1 MB"):
        load(content.getvalue())


def test_a_cut_workbook_is_refused(load):
    with pytest.raises(Refusal, match="damaged"):
        load(workbook(Homes=HOMES)[:-200])
