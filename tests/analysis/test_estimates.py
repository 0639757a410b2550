"""Ratings by eye. Roulette has 40 spins an hour and an edge of 2.5%, so an hour's theo is the average bet."""

from decimal import Decimal

import pytest

from tests.floor import OPENER, chips


@pytest.fixture
def wheel(pit):
    """P1 sits at AR1, with 100 brought and 400 bought. Commands take no time."""
    pit.open("AR1", "eve", "--game roulette")
    pit("settings set --game Roulette --pace 40 --edge 2.5% --as mia")
    wait = pit.wait
    pit.wait = lambda seconds=0, **time: wait(**time)
    pit("seat AR1 1 --patron P1 --brought 100")
    pit.bought = pit("buy-in AR1 --seat 1 --cash 400")["position"]
    yield pit
    assert pit("audit verify")["findings"] == []


def rated(pit, *names):
    (visit,) = pit("report ratings")["visits"]
    assert visit["estimated"]
    assert pit("patron show P1")["visits"] == [visit]
    return [visit[name] for name in names]


def test_time_runs_from_the_seat_and_pauses_and_each_average_holds_for_its_own_time(wheel):
    wheel.wait(minutes=10)
    wheel("rate AR1 1 --average 50")
    wheel.wait(minutes=50)
    wheel("rate AR1 1 --pause")
    wheel.wait(minutes=20)
    wheel("rate AR1 1 --resume")
    wheel("rate AR1 1 --average 200")
    wheel.wait(minutes=30)
    assert rated(wheel, "result") == [None]
    wheel("toke AR1 --seat 1 --amount 10")
    wheel("leave AR1 1 --with 700")
    wheel.wait(hours=1)
    assert rated(wheel, "minutes", "rounds", "average_bet", "theoretical", "comps", "result") == [
        90, 60, "100.00", "150.00", "45.00", "210.00",
    ]  # fmt: skip


def test_a_rating_follows_a_move_and_a_roll_and_takes_each_games_terms(wheel):
    wheel.open("PB1", "fay", "--game baccarat")
    wheel("rate AR1 1 --average 50")
    wheel.wait(hours=1)
    assert "no pace or edge" in wheel("move AR1 1 9 --to PB1")["warnings"][0]
    wheel.wait(hours=1)
    wheel("shift open swing")
    wheel(f"table roll PB1 --chips {chips(OPENER)} --sign fay")
    wheel("marker issue PB1 --patron P1 --amount 1000 --sign fay")
    wheel.wait(hours=1)
    wheel("leave PB1 9 --with 300")
    assert rated(wheel, "minutes", "tables", "theoretical", "result") == [180, ["AR1", "PB1"], None, "-1200.00"]
    wheel("settings set --game baccarat --pace 60 --edge 1 --as mia")
    assert rated(wheel, "theoretical") == ["110.00"]
    assert wheel("report ratings day")["visits"][0]["result"] is None
    wheel("rate PB1 --patron P1 --average 100 --reason Misjudged")
    assert rated(wheel, "theoretical") == ["170.00"]


def test_a_correction_reaches_a_visit_that_has_ended(wheel):
    wheel("rate AR1 1 --average 50")
    wheel.wait(hours=2)
    wheel("leave AR1 1")
    wheel("seat AR1 1 --patron P1 --brought 5")
    wheel(f"reverse {wheel.bought} --reason Mis-keyed --sign eve")
    wheel("rate AR1 --patron P1 --average 25 --with 150 --reason Forgot")
    assert rated(wheel, "theoretical", "result") == ["50.00", "50.00"]
    assert "rating-mended" in [each["kind"] for each in wheel("report exceptions")["exceptions"]]


def test_a_guest_who_gives_a_name_later_is_rated_from_the_start(wheel):
    wheel("leave AR1 1")
    wheel("buy-in AR1 --seat 2 --cash 100")
    assert "no report until named" in wheel("rate AR1 2 --average 10")["warnings"][0]
    wheel.wait(hours=1)
    wheel("seat AR1 2 --patron P1")
    wheel("leave AR1 2 --with 0")
    assert rated(wheel, "theoretical", "result") == ["10.00", "-100.00"]


def test_blackjack_takes_its_edge_from_its_rules_and_keyed_hands_are_not_counted_twice(wheel):
    wheel("move AR1 1 1 --to BJ1")
    wheel("rate BJ1 1 --average 100")
    wheel("play BJ1 1=10 win")
    wheel.wait(hours=1)
    wheel(f"table log BJ1 off --chips {chips(OPENER - 10)} --sign dan")
    wheel.wait(hours=1)
    wheel("leave BJ1 1 --with 600")
    measured, estimate = sorted(wheel("report ratings")["visits"], key=lambda visit: visit["estimated"])
    assert (measured["result"], estimate["result"], estimate["rounds"]) == ("10.00", "90.00", 70)
    # The house rules' published edge is 0.445%.
    assert abs(Decimal(estimate["theoretical"]) - Decimal("31.15")) < Decimal("0.4")
