from decimal import Decimal

import pytest

from ledger.analysis.odds import odds_of
from ops.studies.watch import HOUSE
from tests.analysis.rounds import LOSES, WINS
from tests.floor import OPENER, chips


def visits(pit, options=""):
    return pit(f"report ratings {options}")["visits"]


def amounts(row, *keys):
    return [Decimal(str(row[key])) for key in keys]


@pytest.fixture
def seated(pit):
    pit("seat BJ1 1 --patron P1")
    return pit


def test_a_visit_is_rated_on_its_real_bets(seated):
    seated(f"play BJ1 1=100 {WINS}")
    seated.wait(minutes=2)
    seated(f"play BJ1 1=400 {LOSES}")
    [visit] = visits(seated)
    assert (visit["patron"], visit["rounds"], visit["minutes"], visit["mistakes"]) == ("P1", 2, 2, 0)
    # 0.4448% of 500 is 2.224, and 30% of that is 0.667.
    figures = amounts(visit, "average_bet", "result", "theoretical", "comps")
    assert figures == [250, -300, Decimal("2.22"), Decimal("0.67")]


def test_theoretical_is_rounded_once_and_not_round_by_round(seated):
    for _ in range(10):
        seated(f"play BJ1 1=5 {WINS}")
    assert amounts(visits(seated)[0], "theoretical") == [Decimal("0.22")]  # Ten times 0.02 would be 0.20.


def test_comps_follow_the_casinos_setting(seated):
    seated(f"play BJ1 1=500 {WINS}")
    seated("settings set --comp-percent 50 --as mia")
    assert amounts(visits(seated)[0], "comps") == [Decimal("1.11")]


def test_two_boxes_are_one_round_and_a_neighbours_mistake_is_not_the_patrons(seated):
    seated("seat BJ1 2 --patron P1")
    seated("play BJ1 1=10 2=30 3=50  T T T 9 T T T  stand stand hit 5  9")
    [visit] = visits(seated)
    assert (visit["rounds"], visit["boxes"], visit["mistakes"]) == (1, 2, 0)
    assert amounts(visit, "average_bet", "result") == [40, 40]


def test_a_departure_from_basic_strategy_is_priced_on_its_stake(seated):
    seated("play BJ1 1=100  T 6 T  hit 5")
    cost = odds_of(HOUSE.rules).cost(["T", "T"], "6", ["hit", "stand", "split"], "hit")
    [visit] = visits(seated)
    assert 1.5 < cost < 1.6  # Standing wins about 0.70 of the bet, and hitting loses about 0.85.
    assert (visit["mistakes"], float(visit["mistakes_cost"])) == (1, round(100 * cost, 2))


def test_insurance_is_a_mistake_and_earns_no_comps(seated):
    seated("play BJ1 1=100  T A T  1.insure stand 9")
    # It wins with 96 cards of 311, so it gives away 23/311 of its 50.
    assert amounts(visits(seated)[0], "theoretical", "mistakes_cost") == [Decimal("0.44"), Decimal("3.70")]


def test_a_void_round_is_not_rated_and_a_mispay_is_the_real_result(seated):
    for _ in range(2):
        seated(f"play BJ1 1=100 {WINS}")
    seated("void BJ1 --round 1 --reason misdeal --sign dan")
    seated("mispay BJ1 --round 2 --seat 1 --net 75 --reason short --sign dan")
    assert amounts(visits(seated)[0], "rounds", "result") == [1, 75]


def test_time_at_two_tables_at_once_is_counted_once(seated):
    seated.open("BJ2", "eve")
    seated("seat BJ2 1 --patron P1")
    for table in ("BJ1", "BJ2", "BJ1", "BJ2"):
        seated(f"play {table} 1=10 {WINS}")
        seated.wait(minutes=5)
    [visit] = visits(seated)
    assert (visit["tables"], visit["rounds"], visit["minutes"]) == (["BJ1", "BJ2"], 4, 15)


def test_a_break_is_not_time_played_and_a_long_absence_ends_the_visit(seated):
    for minutes in (10, 60, 5 * 60, 0):
        seated(f"play BJ1 1=10 {WINS}")
        seated.wait(minutes=minutes)
    report = seated("report ratings")
    assert [(visit["rounds"], visit["minutes"]) for visit in report["visits"]] == [(3, 10), (1, 0)]
    assert [(patron["visits"], patron["rounds"]) for patron in report["patrons"]] == [(2, 4)]


def test_a_guest_who_gives_a_name_after_a_roll_is_rated_from_the_first_bet(pit):
    pit(f"play BJ1 1=10 {WINS}")
    assert visits(pit) == []
    pit("shift open swing")
    pit(f"table roll BJ1 --chips {chips(OPENER - 10)} --sign dan")
    pit("seat BJ1 1 --patron P1")
    pit(f"play BJ1 1=10 {WINS}")
    assert [visit["rounds"] for visit in visits(pit)] == [2]
    assert [visit["rounds"] for visit in visits(pit, "day")] == [1]


def test_days_reaches_back_over_whole_days_or_over_one_shift_of_each(seated):
    seated(f"play BJ1 1=10 {WINS}")
    for shift, bet in (("swing", 20), ("day", 30)):
        seated.wait(hours=12)
        seated(f"shift open {shift}")
        seated(f"table roll BJ1 --chips {chips(OPENER)} --sign dan")
        seated("shift close")
        seated(f"play BJ1 1={bet} {WINS}")
    for options, results in (("", [30]), ("--days 2", [10, 20, 30]), ("day --days 2", [10, 30])):
        assert [amounts(visit, "result")[0] for visit in visits(seated, options)] == results


def test_one_patron_can_be_asked_for(seated):
    seated('patron add P2 --name "Another Patron" --as mia')
    seated("seat BJ1 2 --patron P2")
    seated("play BJ1 1=10 2=30  T T 9 T T  stand stand  9")
    assert [visit["patron"] for visit in visits(seated)] == ["P2", "P1"]
    assert [visit["patron"] for visit in visits(seated, "--patron p1")] == ["P1"]
    assert seated.refused("report ratings --patron P9") == "unknown-patron"


def test_ratings_say_why_they_are_empty(pit):
    assert "No patron played a logged round" in pit.screen("report ratings")
