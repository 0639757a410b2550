from datetime import date

import pytest

from cli.importers.dates import BIRTH, read_date
from cli.importers.patron_sheet import PatronRow, read_patron_sheet, without_ended_exclusions
from engine.money import Currency
from engine.refusal import Refusal

EUR = Currency("EUR", 2)


@pytest.fixture
def rows(saved):
    return lambda text: read_patron_sheet(saved(text), EUR).rows


@pytest.mark.parametrize(
    "text",
    [
        "id,name,credit,excluded,reason\n007,Arta Çela,5000,yes,Own request",
        "Reason;Self-excluded?;Surname;First name;Credit limit (€);Patron ID\nOwn request;X;Çela;Arta;5.000,00;007",
        'Patron,Name,Surname,Limit,Banned,Reason\n="007",Arta,Çela,5000,TRUE,Own request\nTotal,,,5000',
    ],
)
def test_columns_are_known_by_their_usual_headings(rows, text):
    assert rows(text) == [PatronRow(2, "007", "Arta Çela", 500000, True, "Own request")]


def test_only_the_id_is_needed(rows):
    assert rows("Members\nID\nP1") == [PatronRow(3, "P1", None, None, None, None)]


def test_an_empty_cell_says_nothing_and_a_dash_says_none(rows):
    assert [(row.credit, row.excluded) for row in rows("id,credit,excluded\nP1,,\nP2,-,-")] == [
        (None, None),
        (0, False),
    ]


@pytest.mark.parametrize("text", ["id\nP1\nP2", "id,excluded\nP1,yes\nP2,"])
def test_everyone_on_an_exclusion_list_is_excluded(saved, text):
    assert [row.excluded for row in read_patron_sheet(saved(text), EUR, exclude=True).rows] == [True, True]


@pytest.mark.parametrize("no", ["no", "FALSE", "0", "-"])
def test_a_row_of_an_exclusion_list_may_not_say_no(saved, no):
    with pytest.raises(Refusal, match=r"Row 3, column B.*leave out --exclude") as caught:
        read_patron_sheet(saved(f"id,excluded\nP1,yes\nP2,{no}"), EUR, exclude=True)
    assert caught.value.code == "bad-sheet"


def test_a_patron_called_sum_is_no_total(rows):
    assert [row.patron for row in rows("id,name\nP1,Sum\nsum,Li Sum")] == ["P1", "sum"]


def test_a_last_patron_is_not_taken_for_a_remark(saved):
    sheet = read_patron_sheet(saved("reason,id\nAsked,P1\n\nBarred by the court,P2"), EUR, exclude=True)
    assert [row.patron for row in sheet.rows] == ["P1", "P2"]


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("id,name\nP1,Ann\n\nname,id\nBen,P2", 4),
        ("id,name\nP1,Ann\nSurname,Member no\nBen,P2", 3),
        ("id,name\nP1,Ann\nNr,Name\nP2,Ben", 3),
        ("id,name\nann,Ann\n\nname,id,credit\nBen,ben,5", 4),
        ("id,credit,name\n1,5,Ann\ncredit,id,name\n5,2,Ben", 3),
        ("id,name,credit\n" + "".join(f"P{n},Ann,5\n" for n in range(60)) + "id,credit,name\nQ1,5,Ben", 62),
    ],
)
def test_a_second_header_that_differs_is_refused(rows, text, row):
    with pytest.raises(Refusal, match=f"Row {row} is a second header.* in row 1"):
        rows(text)


@pytest.mark.parametrize(
    "foot",
    [
        ",,\nCount,Patrons,2\nAverage,Credit,2000",
        "Average,,2000",
        "Avg. credit,,2000",
        ",Median,2000",
        "Max,,3000",
        "Min,Lowest,1000",
        "Total,Patrons,2",
        "Anzahl,Mitglieder,2",
        "\nKeskiarvo,Luotto,2000",
        "Keskiarvo,,2000",
        "Total,,4000\nLiczba,osób,2",
        "2,Count,",
        "\n2,,",
        "Mean,Hall,2000\nP3,Cem,5",
    ],
)
def test_a_summary_is_no_patron(rows, foot):
    with pytest.raises(Refusal, match=r"like (a summary|summaries)"):
        rows(f"id,name,credit\nP1,Ann,1000\nP2,Ben,3000\n{foot}")


@pytest.mark.parametrize(
    "text",
    [
        "id,name\nann,Ann Lee\nmin,Min Park\nmax,Max Count",
        "id,name\nP1,Ann\nP2,Ben\nVIP,Cem",
        "id,risk\n0,Low\n1,Average\n2,Average",
        "id,paper,kind,excluded\nP1,ID,Member,barred\nP2,ID,Player,no\n\nID,Paper,Kind,Excluded\nP3,ID,Patron,no",
    ],
)
def test_a_patron_is_neither_a_summary_nor_a_header(rows, text):
    assert len(rows(text)) == 3


@pytest.mark.parametrize(
    "text",
    [
        "Exclusions\nid\nP1",
        "id,name,reason\nP1,Ann,Own request",
        "id,status\nP1,active\nP2,Self-excluded",
        "id,Barred until\nP1,2030-01-01",
    ],
)
def test_barred_people_are_not_registered_as_free_to_play(rows, text):
    with pytest.raises(Refusal, match=r"would exclude nobody\. Give --exclude"):
        rows(text)


def test_the_digest_holds_no_personal_details(saved):
    texts = ["id,name,reason,credit\nP1,Arta,Asked,5", "credit;id\n5,00;p1", "id,credit\nP1,6"]
    first, same, other = (read_patron_sheet(saved(text), EUR).digest for text in texts)
    assert first == same != other


@pytest.mark.parametrize(
    ("text", "code", "message"),
    [
        ("id\nP1\nP2\np1", "bad-sheet", "Row 4.* row 2 too"),
        ("id,excluded\nP1,maybe", "bad-sheet", "Row 2.*yes or no"),
        ("id,name\nP1,Ann\n,Li Sum", "bad-sheet", "Row 3.*id is missing"),
        ("id,name\nP1,Lee, Ann", "bad-sheet", "Row 2.*quotes"),
        ("id\n1.23457E+15", "bad-name", "Row 2"),
        ("id,name\nP1,\x1b[2J", "bad-text", "Row 2"),
        ("id;credit\nP1;5.000", "ambiguous-amount", "Row 2"),
        ("A7,Ann\nid,name\nP1,Ben", "bad-sheet", "Row 1.*above the header"),
        ("id,name\nP1,Wa??sa", "bad-sheet", "Row 2.*lost some letters"),
        ("id,name\nP1,MuÃ±oz", "bad-sheet", "Row 2.*lost some letters"),
        ("id,credit\nP1,5\nTotal,6", "totals-differ", "Row 3"),
    ],
)
def test_a_refusal_names_the_row(rows, text, code, message):
    with pytest.raises(Refusal, match=message) as caught:
        rows(text)
    assert caught.value.code == code


@pytest.mark.parametrize(
    "typed",
    ["1965-05-17", "17/05/1965", "5/17/1965", "17.5.65", "17-May-65", "17MAY1965", "May 17th, 1965", "19650517"],
)
def test_a_birth_date_as_people_write_it(rows, typed):
    assert rows(f'id,Date of birth\nP1,"{typed}"\nP2,')[0].born == read_date(typed, BIRTH) == date(1965, 5, 17)


def test_a_day_and_a_month_are_never_guessed(rows):
    with pytest.raises(Refusal, match=r"Row 2, column B: .* can be 1980-05-06 or 1980-06-05"):
        rows("id,dob,excluded,barred until\nP1,05/06/1980,yes,25/12/2040")
    with pytest.raises(Refusal, match="can be 1980-05-06 or 1980-06-05"):
        read_date("05/06/1980", BIRTH)
    assert rows("id,dob\nP1,05/06/1980\nP2,25/12/1970")[0].born == date(1980, 6, 5)


def test_an_exclusion_list_has_ends_and_one_that_has_passed_bars_nobody(saved):
    text = (
        "id,doc type,document no,end date\nP1,Passport,007,31/12/99\nP2,,,Indefinite\nP3,,,2026-06-11\nP4,,,2026-06-12"
    )
    sheet = read_patron_sheet(saved(text), EUR, exclude=True)
    assert [(row.document, row.excluded, row.until) for row in without_ended_exclusions(sheet, date(2026, 6, 12))] == [
        ("Passport 007", True, date(2099, 12, 31)),
        (None, True, None),
        (None, False, None),
        (None, True, date(2026, 6, 12)),
    ]
    assert sheet.notes == ["The exclusion has already ended in row 4, and bars nobody."]
