from datetime import date

import pytest

from cli.importers.drop_sheet import read_drop_sheet
from engine.money import Currency
from engine.refusal import Refusal

EUR = Currency("EUR", 2)


@pytest.fixture
def sheet(saved):
    def read(*cells, heading="Date"):
        lines = [f"{heading};table;cash", *(f"{cell};BJ1;5" for cell in cells)]
        return read_drop_sheet(saved("\n".join(lines)), EUR)

    return read


def days(sheet):
    return [row.day and str(row.day) for row in sheet.rows]


@pytest.mark.parametrize("heading", ["Date", "Gaming day", "DAY", "business_date", "Date (yyyy-mm-dd)"])
def test_the_date_column_is_known_by_its_usual_headings(sheet, heading):
    assert sheet("2026-06-11", heading=heading).rows[0].day == date(2026, 6, 11)


@pytest.mark.parametrize("heading", ["date", "day"])
@pytest.mark.parametrize(
    "text",
    ["2026/6/11", "20260611", "11-Jun-26", "Thursday, June 11th, 2026", "2026-06-11T00:00:00Z", "2026年6月11日"],
)
def test_a_date_with_one_reading_is_read(sheet, heading, text):
    assert days(sheet(text, heading=heading)) == ["2026-06-11"]


def test_other_dates_settle_the_order(sheet):
    assert days(sheet("01.02.2026", "13.02.2026")) == ["2026-02-01", "2026-02-13"]
    assert days(sheet("01/02/2026", "1/13/2026")) == ["2026-01-02", "2026-01-13"]
    assert days(sheet("02/02/2026")) == ["2026-02-02"]
    assert "'01.02.2026' was read as 2026-02-01" in sheet("01.02.2026", "13.02.2026").notes[0]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["01/02/2026"], "Row 2, column A: '01/02/2026' can be 2026-01-02 or 2026-02-01"),
        (["2026-02-01", "01/02/2026"], "Row 3.* can be"),
        (["25/12/26"], "can be 2025-12-26 or 2026-12-25"),
        (["13/02/2026", "02/13/2026"], "Row 3.*another order"),
        (["2026-06-11", ""], "Row 3.*date is missing"),
        (["2026-06-11", "swing"], "Row 3.*not a date"),
        (["2026-02-30"], "not a date"),
        (["46184"], "not a date"),
        (["11/06"], "not a date"),
        (["2026-06-12 03:00"], "another gaming day"),
    ],
)
@pytest.mark.parametrize("heading", ["date", "day"])
def test_a_date_is_never_guessed(sheet, heading, cells, message):
    with pytest.raises(Refusal, match=message) as caught:
        sheet(*cells, heading=heading)
    assert caught.value.code == "bad-sheet"


@pytest.mark.parametrize("text", ["swing", "Friday", "2", "2026-06-11/day"])
def test_a_day_column_with_no_dates_is_ignored(sheet, text):
    read = sheet(text, heading="Day")
    assert (days(read), read.notes) == ([None], ["Ignored column: 'Day'."])


def test_the_gaming_day_is_preferred_to_other_dates(sheet):
    assert days(sheet("2026-06-12;2026-06-11;Thu", heading="Date;Gaming day;Day")) == ["2026-06-11"]
    assert days(sheet("2026-06-12", heading="Count date")) == [None]
    with pytest.raises(Refusal, match="dated both"):
        sheet("2026-06-12;2026-06-11", heading="Date;Day")


def test_a_total_needs_no_date(saved):
    text = "date,table,cash\n2026-06-11,BJ1,5\n2026-06-12,BJ1,5\nTotal,,10"
    read = read_drop_sheet(saved(text), EUR)
    assert (days(read), read.notes) == (["2026-06-11", "2026-06-12"], ["Row 4 is a totals row: checked, not imported."])


def test_the_digest_tells_dates_apart_however_they_are_written(sheet):
    assert sheet("2026-06-13").digest == sheet("13/06/2026").digest != sheet("2026-06-14").digest


@pytest.mark.parametrize("more", ["", ",day", ",date"])
def test_a_sheet_with_no_dates_keeps_the_digest_that_logs_already_hold(saved, more):
    read = read_drop_sheet(saved(f"table,shift,cash{more}\nBJ1,day,5\nBJ2,,7"), EUR)
    assert read.digest == "cb3e84f0906d5fb16cee4395b5fae1137f7ea34b7d121687c29423789a362893"


@pytest.mark.parametrize(
    ("title", "day"),
    [
        ("Soft count, gaming day 25 Dec 2026", "2026-12-25"),
        ("Business date:;;2026-12-25", "2026-12-25"),
        ("Printed 2026-12-26", None),
        ("Gaming day report", None),
    ],
)
def test_a_title_dates_the_boxes_only_if_it_names_the_gaming_day(saved, title, day):
    assert days(read_drop_sheet(saved(f"{title}\ntable;cash\nBJ1;5"), EUR)) == [day]
