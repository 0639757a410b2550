"""What is typed at a table, and what is printed back."""

import pytest

from tests.floor import OPENER, Floor, chips


def test_play_answers_as_the_interface_says(pit):
    fields = ("table", "round", "settled", "net", "awaiting")
    answers = [pit(f"play bj1 {words}") for words in ("1=25 3=50", "KS", "5H AD 9C 6S", "go", "stand double TD 9S")]
    assert [answer["awaiting"] for answer in answers] == ["bets", "card", "insurance", "decision", "bets"]
    assert [answers[0][field] for field in fields] == ["BJ1", 1, False, None, "bets"]
    assert [answers[-1][field] for field in fields] == ["BJ1", 1, True, {"1": "-25.00", "3": "100.00"}, "bets"]
    assert [answer["position"] - answers[0]["position"] for answer in answers] == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    ("currency", "chip", "bet", "paid"), [("JPY", "100", "500", "800"), ("KWD", "0.125", "0.625", "1.000")]
)
def test_currencies_with_no_decimals_and_with_three(database, currency, chip, bet, paid):
    with Floor(database) as pit:
        pit.found(currency, chip)("shift open day")
        pit(f"table open BJ1 --min {chip} --max 1000 --dealer dan --chips {chip}x100 --sign dan")
        assert pit(f"play BJ1 1={bet} A 9 K")["net"] == {"1": paid}


def test_a_time_that_is_soon_to_come_is_not_taken_for_yesterday(pit):
    assert pit.refused("buy-in BJ1 --seat 1 --cash 100 --happened 10:11") == "outside-time"
    assert "2026-06-12 09:50" in pit("buy-in BJ1 --seat 1 --cash 100 --happened 09:50")["warnings"][0]


def test_status_shows_a_count_that_disagreed(pit):
    pit(f"table count BJ1 --chips {chips(OPENER - 25)} --sign dan")
    assert [alert["detail"] for alert in pit("status")["alerts"]] == ["The tray was 25.00 short at its last count."]
    pit(f"table close BJ1 --chips {chips(OPENER - 25)} --sign dan")
    assert "1: pitbook audit reconcile 2026-06-12/day" in pit.screen("status")


def test_a_name_typed_in_haste_is_respelt_and_keeps_its_past(pit):
    assert pit.open("bj2", "eve")["table"] == "BJ2"
    pit.open("vip1", "fay")
    pit("play vip1 1=10 A 9 K")
    pit(f"table close vip1 --chips {chips(31_985)} --sign fay")
    assert pit(f"table open VIP1 --dealer fay --chips {chips(31_985)} --sign fay")["table"] == "VIP1"
    pit("drop count vip1 --cash 0 --as cora --sign cole")
    pit.close("vip1", 31_985, dealer="fay")
    assert pit("replay VIP1 1")["net"] == {"1": "15.00"}
    assert len(pit("log --table VIP1 --type TableOpened")["events"]) == 2
    assert [line["table"] for line in pit("report hold")["tables"] if line["win"] == "-15.00"] == ["VIP1"]
    assert pit.open("vip1", "fay")["table"] == "VIP1"
