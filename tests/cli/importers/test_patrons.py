import pytest

from cli.importers.patrons import PatronRow, read_patron_sheet
from engine.accounting.money import Currency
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
    assert rows("Exclusions\nID\nP1") == [PatronRow(3, "P1", None, None, None, None)]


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


def test_a_last_patron_is_not_taken_for_a_remark(rows):
    assert [row.patron for row in rows("reason,id\nAsked,P1\n\nBarred by the court,P2")] == ["P1", "P2"]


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
        ("id,credit\nP1,5\nTotal,6", "totals-differ", "Row 3"),
    ],
)
def test_a_refusal_names_the_row(rows, text, code, message):
    with pytest.raises(Refusal, match=message) as caught:
        rows(text)
    assert caught.value.code == code
