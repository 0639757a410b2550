import csv
import io
from datetime import datetime
from decimal import Decimal
from zipfile import ZipFile

import pytest
from python_calamine import CalamineWorkbook

from cli.render import as_xlsx
from cli.render.save import render
from engine.refusal import Refusal
from tests.cli.render.samples import HEAD, LARGEST, SCRIPTS, TYPED, grid, reasons, report, shift


def csv_rows(sample):
    return list(csv.reader(io.StringIO(render(sample, ".csv").decode("utf-8-sig"))))


def sheets(sample):
    book = CalamineWorkbook.from_filelike(io.BytesIO(render(sample, ".xlsx")))
    return {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}


def part(sample, name):
    return ZipFile(io.BytesIO(render(sample, ".xlsx"))).read(f"xl/{name}.xml").decode()


def test_csv_has_every_section_under_its_title_with_plain_amounts():
    rows = csv_rows(shift())
    assert render(shift(), ".csv").startswith(b"\xef\xbb\xbf")
    assert rows[1] == ["TRAINING DATA"]
    assert ["Last entry", str(HEAD)] in rows
    assert rows[rows.index(["Reconciliation"]) + 3][:4] == ["BJ2", "5420.00", "5382.50", "-37.50"]
    assert rows[rows.index(["Master game sheet"]) + 8][:2] == ["Total", "150000.00"]
    assert rows[rows.index(["Win through the shift"]) + 2] == ["2026-12-25 18:00:00", "0.00"]


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        *[(typed, "'" + typed) for typed in ("=1+1", "+1", "-37.50", "@SUM(A1)", " =1", "\n=1")],
        ("\t=1", "\\t=1"),
        ("\r=1", "\\r=1"),
        ("a;=1+1", "a;'=1+1"),
        ('Zoë, "王" - short', 'Zoë, "王" - short'),
    ],
)
def test_csv_text_never_runs_while_a_negative_amount_stays_a_number(typed, written):
    assert csv_rows(report(reasons(typed)))[-1] == ["1201", written, "-37.50"]


def test_a_workbook_opens_on_the_verdict_and_has_a_sheet_for_each_grid():
    book = sheets(shift())
    assert list(book)[:4] == ["Summary", "Master game sheet", "Reconciliation", "Win through the shift"]
    summary = dict(book["Summary"])
    assert summary["Verdict"] == shift().verdict.text
    assert (summary["Last entry"], summary["Drop"], summary["TRAINING DATA"]) == (str(HEAD), 67400, "")
    assert book["Markers"][1][0] == "No markers were issued."


def test_a_workbook_has_numbers_as_numbers_and_times_as_the_casinos():
    book = sheets(shift())
    assert book["Reconciliation"][2][:4] == ["BJ2", 5420, 5382.5, -37.5]
    assert book["Slips"][1][:2] == [1041, datetime.fromisoformat("2026-12-25 19:35")]


def test_a_workbook_keeps_the_currencys_digits():
    styles = part(report(grid("", "amount variance", (LARGEST, Decimal(5)))), "styles")
    assert 'formatCode="#,##0.000"' in styles
    assert 'formatCode="+#,##0;-#,##0;#,##0"' in styles


def test_an_amount_that_a_spreadsheet_would_round_is_written_as_text():
    sample = report(grid("Sums", "amount", [LARGEST], [LARGEST + Decimal("0.001")]))
    assert sheets(sample)["Sums"][1:] == [[1e12], ["1,000,000,000,000.001"]]


def test_what_was_typed_stays_text_in_a_workbook():
    sample = report(reasons(*TYPED, *SCRIPTS, "007", "\x1b[2J"))
    assert [row[1] for row in sheets(sample)["Reasons"][1:]] == [*TYPED, *SCRIPTS, "007", "\\x1b[2J"]
    sheet = part(sample, "worksheets/sheet2")
    assert "<f" not in sheet
    assert "<hyperlink" not in sheet


def test_sheet_names_are_valid_and_unique():
    titles = ["summary", "History", "'2026-12-25/swing: [a]?'", "x" * 40, "X" * 40, ""]
    assert list(sheets(report(*[grid(title, "a") for title in titles])))[1:] == [
        *["summary (2)", "History (2)", "2026-12-25 swing a", "x" * 31, "X" * 27 + " (2)", "Sheet"]
    ]


def test_a_workbook_has_frozen_headers_and_a_chart_of_its_own_points():
    assert 'state="frozen"' in part(shift(), "worksheets/sheet2")
    assert "'Win through the shift'!$B$2:$B$98" in part(shift(), "charts/chart1")


def test_rows_that_a_worksheet_cannot_hold_are_refused_rather_than_dropped(monkeypatch):
    monkeypatch.setattr(as_xlsx, "MAX_ROWS", 1)
    with pytest.raises(Refusal, match=r"2 rows .* \.csv"):
        render(report(reasons("a", "b")), ".xlsx")
