import zipfile
from datetime import date

import pytest
import xlsxwriter

from cli.importers.drop_sheet import DropRow, read_drop_sheet
from cli.importers.patron_sheet import PatronRow, read_patron_sheet
from cli.importers.workbooks import reading as reader
from engine.money import Currency
from engine.refusal import Refusal

EUR = Currency("EUR", 2)
COUNT = [["table", "cash"], ["BJ1", 5]]


def refusal(path, **options):
    with pytest.raises(Refusal) as caught:
        read_drop_sheet(path, EUR, **options)
    return f"{caught.value.code}: {caught.value.message}"


def edited(path, old, new):
    with zipfile.ZipFile(path) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    assert any(old in part for part in parts.values())
    with zipfile.ZipFile(path, "w") as book:
        for name, part in parts.items():
            book.writestr(name, part.replace(old, new))
    return path


def test_a_workbook_reads_like_its_csv(workbook, saved):
    rows = [
        [],
        [None, "Soft count"],
        [None, "Table", "Cash"],
        [None, "BJ1", 1250.1 - 1250],
        [None, 7, "€1,250.50"],
    ]
    sheet = read_drop_sheet(workbook(Notes=[["Read me"]], Count=rows), EUR)
    assert sheet.rows == [DropRow(4, "BJ1", None, 10), DropRow(5, "7", None, 125050)]
    assert sheet.digest == read_drop_sheet(saved("table,cash\nBJ1,0.10\n7,1250.50"), EUR).digest


def test_a_number_cell_is_never_ambiguous(workbook):
    assert read_drop_sheet(workbook(A=[["table", "cash"], ["BJ1", 1.255]]), Currency("KWD", 3)).rows[0].cash == 1255


def test_a_numeric_id_has_no_decimals(workbook):
    path = workbook(A=[["id", "excluded"], [1001.0, True]])
    assert read_patron_sheet(path, EUR).rows == [PatronRow(2, "1001", None, None, True, None)]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [(12.345, "finer than EUR"), (date(2026, 12, 5), "a date"), (-5, "negative"), ("=2+3", "calculated")],
)
def test_a_cell_that_is_not_an_exact_amount_is_refused(workbook, cell, cause):
    assert cause in refusal(workbook(A=[["table", "cash"], ["BJ1", cell]]))


def test_an_error_cell_is_not_taken_for_no_notes(workbook):
    def write(sheet):
        sheet.write_row(0, 0, ["table", 100, 50])
        sheet.write_row(1, 0, ["BJ1", 1])
        sheet.write_formula(1, 2, "=1/0", None, "#DIV/0!")

    assert "Row 2, column C: '#DIV/0!'" in refusal(workbook(A=write))


def test_a_merged_cell_holds_for_each_of_its_rows(workbook):
    def write(sheet):
        sheet.merge_range("A1:A2", "Shift")
        sheet.merge_range("B1:B2", "Table")
        sheet.merge_range("C1:D1", "Banknotes")
        sheet.write_row("C2", [100, 50])
        sheet.merge_range("A3:A4", "day")
        sheet.write_row("B3", ["BJ1", 1, 1])
        sheet.write_row("B4", ["BJ2", 2])
        sheet.write_formula("D4", "=1+1", None, 2)

    assert read_drop_sheet(workbook(A=write), EUR).rows == [
        DropRow(3, "BJ1", "day", 15000),
        DropRow(4, "BJ2", "day", 30000),
    ]


def test_the_sheet_option_settles_which_sheet(workbook):
    path = workbook(Day=COUNT, Swing=[["table", "cash"], ["BJ1", 7]])
    assert "--sheet 'Day' or 'Swing'" in refusal(path)
    assert "no sheet 'Night'" in refusal(path, sheet="Night")
    assert read_drop_sheet(path, EUR, sheet="swing").rows[0].cash == 700


def test_a_far_cell_does_not_exhaust_memory(workbook):
    assert refusal(edited(workbook(A=COUNT), b'r="B2"', b'r="XFD1048576"')).startswith("too-large")


def test_a_workbook_is_not_unpacked_past_the_limit(workbook, monkeypatch):
    monkeypatch.setattr(reader, "MAX_UNPACKED", 1000)
    assert refusal(workbook(A=COUNT)).startswith("too-large")


def test_a_damaged_workbook_is_refused(workbook, saved):
    assert refusal(saved(workbook(A=COUNT).read_bytes()[:-100])).startswith("unreadable-file")
    assert refusal(edited(workbook(A=COUNT), b"<v>2</v>", b"<v>999</v>")).startswith("unreadable-file")
    assert "damaged" in refusal(saved(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"))


PAGE = "<table><tr><th>table</th><th>cash</th></tr><tr><td>BJ1</td><td>5</td></tr></table>"


@pytest.mark.parametrize(
    ("content", "encoding", "kind"),
    [
        (PAGE, "utf-8", "a web page"),
        (f"\r\n<!DOCTYPE html>\n<HTML>{PAGE}", "utf-16", "a web page"),
        (
            f'<?xml version="1.0"?>\n<html xmlns:x="urn:schemas-microsoft-com:office:excel">é{PAGE}',
            "cp1252",
            "a web page",
        ),
        (f"MIME-Version: 1.0\nX-Document-Type: Workbook\n\n{PAGE}", "utf-8", "a web page"),
        ('<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">', "utf-8-sig", "in XML"),
        ('[{"table": "BJ1", "cash": 5}]', "utf-8", "JSON"),
        ("%PDF-1.7", "utf-8", "a PDF"),
    ],
)
def test_a_file_of_another_kind_is_called_what_it_is(saved, content, encoding, kind):
    message = refusal(saved(content, encoding))
    assert message.startswith("unreadable-file")
    assert kind in message
    assert "XLSX or CSV" in message


@pytest.mark.parametrize(("part", "kind"), [("xl/workbook.bin", "XLSB"), ("count.csv", "a ZIP archive")])
def test_a_zip_of_another_kind_is_not_called_damaged(tmp_path, part, kind):
    with zipfile.ZipFile(tmp_path / "count.xlsx", "w") as archive:
        archive.writestr(part, "table,cash")
    assert kind in refusal(tmp_path / "count.xlsx")


def test_a_sound_workbook_that_the_library_fails_on_is_not_called_damaged(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "count.xlsx") as book:
        book.add_worksheet().write(0, 0, 1e14, book.add_format({"num_format": "[h]:mm"}))
    message = refusal(tmp_path / "count.xlsx")
    assert "the library that reads them cannot open this one" in message
    assert "save it as XLSX or CSV" in message


def test_the_sheet_option_is_not_ignored_for_a_csv(saved):
    assert "has no sheets" in refusal(saved("table,cash\nBJ1,5"), sheet="Swing")
