"""What XLSX, XLS and ODS must all do alike."""

import io
import struct
import zipfile
from datetime import date
from typing import NamedTuple

import pytest
import xlsxwriter
import xlwt

from cli.importers.drop_sheet import read_drop_sheet
from cli.importers.patron_sheet import read_patron_sheet
from cli.importers.workbooks import reading as reader
from engine.money import Currency
from engine.refusal import Refusal

EUR = Currency("EUR", 2)
COUNT = [["table", "cash"], ["BJ1", 5], ["BJ2", 7.5]]
ODF = "urn:oasis:names:tc:opendocument:xmlns"


class Styled(NamedTuple):
    value: float
    code: str
    shown: str


class Formula(NamedTuple):
    result: float | str | None


class Tall(NamedTuple):
    """Merged with the cell below."""

    text: str


def places(rows):
    return [(row, column, cell) for row, line in enumerate(rows) for column, cell in enumerate(line) if cell != ""]


def xlsx(rows, hidden_rows=(), hidden_columns=()):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yyyy"}) as book:
        sheet = book.add_worksheet()
        for row, column, cell in places(rows):
            match cell:
                case Styled(value, code, _):
                    sheet.write(row, column, value, book.add_format({"num_format": code}))
                case Formula(result):
                    sheet.write_formula(row, column, "=1+1", None, result or 0)
                case Tall(text):
                    sheet.merge_range(row, column, row + 1, column, text)
                case _:
                    sheet.write(row, column, cell)
        for row in hidden_rows:
            sheet.set_row(row - 1, options={"hidden": True})
        for column in hidden_columns:
            sheet.set_column(column, column, options={"hidden": True})
    return file.getvalue()


def xls(rows, hidden_rows=(), hidden_columns=()):
    file, book, results = io.BytesIO(), xlwt.Workbook(), []
    sheet = book.add_sheet("A")
    for row, column, cell in places(rows):
        match cell:
            case Styled(value, code, _):
                sheet.write(row, column, value, xlwt.easyxf(num_format_str=code))
            case Formula(str()):
                sheet.row(row).set_cell_error(column, 7)
            case Formula(result):
                sheet.write(row, column, xlwt.Formula("1+1"))
                results.append(result)
            case Tall(text):
                sheet.write_merge(row, row + 1, column, column, text)
            case date():
                sheet.write(row, column, cell, xlwt.easyxf(num_format_str="dd/mm/yyyy"))
            case _:
                sheet.write(row, column, cell)
    for row in hidden_rows:
        sheet.row(row - 1).hidden = True
    for column in hidden_columns:
        sheet.col(column).hidden = True
    book.save(file)
    data = file.getvalue()
    for result in results:  # xlwt leaves every result empty.
        if result is not None:
            data = data.replace(b"\3\0\0\0\0\0\xff\xff", struct.pack("<d", result), 1)
    return data


def ods_cell(cell):
    match cell:
        case "":
            return "<table:table-cell/>"
        case Formula(None):
            return '<table:table-cell table:formula="of:=1+1"/>'
        case Formula(str(text)):
            more = 'table:formula="of:=1/0" office:value-type="string" office:string-value="" calc:value-type="error"'
        case Formula(text):
            more = f'table:formula="of:=1+1" office:value-type="float" office:value="{text}"'
        case Styled(value, _, text):
            more = f'office:value-type="float" office:value="{value}"'
        case Tall(text):
            more = 'office:value-type="string" table:number-rows-spanned="2"'
        case date() as text:
            more = f'office:value-type="date" office:date-value="{text.isoformat()}"'
        case str(text):
            more = 'office:value-type="string"'
        case text:
            more = f'office:value-type="float" office:value="{text}"'
    return f"<table:table-cell {more}><text:p>{text}</text:p></table:table-cell>"


def ods(rows, hidden_rows=(), hidden_columns=(), repeat=1, manifest=""):
    body = ""
    for column in range(5):
        body += f'<table:table-column table:visibility="{"collapse" if column in hidden_columns else "visible"}"/>'
    for number, row in enumerate(rows, 1):
        body += f'<table:table-row table:visibility="{"filter" if number in hidden_rows else "visible"}" '
        body += f'table:number-rows-repeated="{1 if row else repeat}">{"".join(map(ods_cell, row or [""]))}'
        body += "</table:table-row>"
    body += '<table:table-row table:number-rows-repeated="1000000">'
    body += '<table:table-cell table:number-columns-repeated="16384"/></table:table-row>'
    spaces = " ".join(f'xmlns:{name}="{ODF}:{name}:1.0"' for name in ("office", "table", "text", "manifest"))
    spaces += ' xmlns:calc="urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"'
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", f"<manifest:manifest {spaces}>{manifest}</manifest:manifest>")
        book.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="A">{body}'
            "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return file.getvalue()


@pytest.fixture(params=[xlsx, xls, ods])
def book(request, saved):
    return lambda rows, **hidden: saved(request.param(rows, **hidden))


def cash(path):
    return [(row.table, row.cash) for row in read_drop_sheet(path, EUR).rows]


def refusal(path, read=read_drop_sheet):
    with pytest.raises(Refusal) as caught:
        read(path, EUR)
    return f"{caught.value.code}: {caught.value.message}"


def test_a_workbook_reads_like_its_csv(book, saved):
    sheet = read_drop_sheet(book([["shift", "table", "cash"], [Tall("day"), "BJ1", Formula(2)], ["", 7, 7.5]]), EUR)
    assert sheet == read_drop_sheet(saved("shift,table,cash\nday,BJ1,2\nday,7,7.50"), EUR)


@pytest.mark.parametrize(("result", "cause"), [("#DIV/0!", "'#DIV/0!' is a formula's error"), (None, "calculated")])
def test_a_formula_with_no_value_is_neither_empty_nor_a_name(book, result, cause):
    for message in (
        refusal(book([["table", 100, 50], ["BJ1", 1, Formula(result)]])),
        refusal(book([["id", "credit", "name"], ["P1", 1, Formula(result)]]), read_patron_sheet),
    ):
        assert message.startswith("bad-sheet: Row 2, column C")
        assert cause in message


def test_an_xls_formula_may_give_0_when_another_shows_that_it_was_calculated(saved):
    rows = [["table", "cash"], ["BJ1", Formula(0)]]
    assert "never been calculated" in refusal(saved(xls(rows)))
    assert cash(saved(xls([*rows, ["BJ2", Formula(2)]]))) == [("BJ1", 0), ("BJ2", 200)]


def test_an_id_is_read_as_the_sheet_shows_it(book):
    ids = {
        "004217": Styled(4217, "000000", "004217"),
        "1234567": Styled(1234567, "000000", "1234567"),
        "P-0012": Styled(12, '"P-"0000', "P-0012"),
        "012-3456": Styled(123456, "[Blue]000\\-0000;@", "012-3456"),
        "0007": Styled(7, "0000.00", "0007.00"),
        "00042": Styled(42, "[<10]000;[<100]00000;0", "00042"),
        "4218": Styled(4218, "#,##0.00", "4,218.00"),
    }
    rows = read_patron_sheet(book([["id"], *([cell] for cell in ids.values())]), EUR).rows
    assert [row.patron for row in rows] == list(ids)


def test_a_format_names_the_table_and_leaves_the_digest_alone(book, saved):
    sheet = read_drop_sheet(book([["table", "cash"], [Styled(1, "00", "01"), 5]]), EUR)
    assert sheet.rows[0].table == "01"
    assert sheet.digest == read_drop_sheet(saved("table,cash\n1,5"), EUR).digest


@pytest.mark.parametrize(
    ("cell", "sign"),
    [(Styled(5, "[$$-409]#,##0.00", "$5.00"), "$"), (Styled(5, '0.00\\ "zł"', "5,00 zł"), "zł")],
)
def test_a_format_in_another_currency_is_refused(book, cell, sign):
    assert f"Row 2, column B: the cell's format shows '{sign}'" in refusal(book([["table", "cash"], ["BJ1", cell]]))


def test_a_format_in_the_casinos_currency_is_read(book):
    euros = Styled(1250.5, "_-* #,##0.00\\ [$€-407]_-;[Red]\\-#,##0.00", " 1.250,50 € ")
    assert cash(book([["table", "cash"], ["BJ1", euros]])) == [("BJ1", 125050)]
    assert cash(book([["table", Styled(50, '"€"0"s"', "€50s")], ["BJ1", 2]])) == [("BJ1", 10000)]


@pytest.mark.parametrize(("code", "shown"), [("#,##0.00", "1’250.50"), ("0.00E+00", "1.25E+03"), ("0.00", "###")])
def test_a_format_with_no_sign_leaves_an_amount_alone(book, code, shown):
    assert cash(book([["table", "cash"], ["BJ1", Styled(1250.5, code, shown)]])) == [("BJ1", 125050)]


def test_money_under_a_banknote_is_not_taken_for_a_count(book):
    assert "counts notes" in refusal(book([["table", 100], ["BJ1", Styled(500, '"€"0', "€500")]]))


def test_a_date_cell_is_read_whatever_its_format(book):
    path = book([["date", "table", "cash"], [date(2026, 2, 1), "BJ1", 5]])
    assert read_drop_sheet(path, EUR).rows[0].day == date(2026, 2, 1)


def test_a_date_that_the_spreadsheet_may_have_swapped_is_refused(book):
    rows = [["date", "table", "cash"], [date(2026, 12, 2), "BJ1", 5], ["13/02/2026", "BJ1", 5]]
    assert "may have swapped" in refusal(book(rows))


def test_hidden_rows_are_refused(book):
    assert refusal(book([["id"], ["P1"], ["P2"], ["P3"]], hidden_rows=[3, 4]), read_patron_sheet) == (
        "bad-sheet: Rows 3 and 4 are hidden or filtered out. Unhide them to import them, or delete them."
    )
    assert refusal(book(COUNT, hidden_rows=[2])).startswith("bad-sheet: Row 2 is hidden")


def test_a_hidden_column_that_would_be_read_is_refused(book):
    assert refusal(book(COUNT, hidden_columns=[1])).startswith("bad-sheet: Column B is hidden")


def test_what_is_hidden_and_changes_nothing_does_not_matter(book):
    rows = [["Old title"], ["table", 100, 50, "by"], [], ["BJ1", 1, "", "Ana"]]
    assert cash(book(rows, hidden_rows=[1, 3], hidden_columns=[2, 3])) == [("BJ1", 10000)]


def test_repeated_rows_of_an_ods_keep_their_numbers(saved):
    assert "Row 6 is hidden" in refusal(saved(ods([COUNT[0], [], COUNT[1]], hidden_rows=[3], repeat=4)))
    assert refusal(saved(ods([COUNT[0], [], COUNT[1]], repeat=100_100))).startswith("too-large")


@pytest.mark.parametrize(("limit", "most"), [("MAX_ROWS", 2), ("MAX_COLUMNS", 1), ("MAX_CELLS", 5)])
def test_the_limits_hold(book, monkeypatch, limit, most):
    monkeypatch.setattr(reader, limit, most)
    assert refusal(book(COUNT)).startswith("too-large")


def test_a_workbook_that_was_cut_short_is_refused(book, saved):
    assert "is damaged" in refusal(saved(book(COUNT).read_bytes()[:1500]))


def test_a_password_is_named(saved):
    def entry(name):
        return (name + "\0").encode("utf-16-le").ljust(64, b"\0") + struct.pack("<H", 2 * len(name) + 2)

    for locked in (
        ods(COUNT, manifest="<manifest:encryption-data/>"),
        xls(COUNT).replace(b"\xe1\0\2\0\xb0\4", b"\x2f\0\2\0\0\0"),  # The record after the first is now FILEPASS.
        xls(COUNT).replace(entry("Workbook"), entry("EncryptedPackage")),  # As Excel saves an XLSX.
    ):
        assert "has a password" in refusal(saved(locked))
