"""Who is playing, described guests, colour-ups and the wrong player. Every expected figure is worked out by hand."""

from contextlib import suppress
from datetime import date
from random import Random

import pytest

from engine.commands.audit import SignOff
from engine.commands.corrections import Undo, Void
from engine.commands.guests import Describe
from engine.commands.markers import IssueMarker
from engine.commands.mended_openings import UndoClose
from engine.commands.patrons import EraseDetails, Exclude, Register
from engine.commands.play import Play
from engine.commands.ratings import MendVisit, Rate
from engine.commands.reassigning import Reassign
from engine.commands.reversals import Reverse
from engine.commands.seating import BuyIn, ColourUp, Leave, Move, Seat
from engine.commands.shifts import CloseShift, OpenShift
from engine.commands.tables import CloseTable, RollTable
from engine.money import stacked
from engine.refusal import Refusal
from ledger.api.details import A_GUEST, Details
from ledger.api.requests import Private
from tests import queries as q
from tests.floor import OPENER
from tests.postgres import sql
from tests.service.casino import TERMINAL, chips, eur, kinds, stack

WHY = "The wrong card"


@pytest.fixture
def pit(pit):
    """eve deals BJ2, which logs no hands. P2 has credit of 2,000."""
    pit(Register("P2", eur(2000)), "mia", private=Private(names={"P2": "Second Patron"}))
    pit.open("BJ2", "eve", logged=False)
    return pit


def win(pit, stake, seat=1):
    return pit.play(f"{seat}={stake} T 9 T stand T", "dan")


def lose(pit, stake, seat=1):
    return pit.play(f"{seat}={stake} T T 8 stand T", "dan")


def playing(pit, *fields):
    return {line.player: tuple(getattr(line, each) for each in fields) for line in pit.ask(q.ListPlayers()).players}


def visits(pit):
    return playing(pit, "bought", "result")


def cash(pit):
    return {line.player: line.cash_in for line in pit.ask(q.ReportCash(everyone=True)).players}


def rated(pit):
    return {line.patron: (line.average_bet, line.result) for line in pit.ask(q.ReportRatings()).patrons}


def looks(description):
    return {"private": Private(details={A_GUEST: Details(description=description)})}


def sit(pit, table, seat, patron, bought):
    pit(Seat(table, seat, patron))
    return pit(BuyIn(table, seat, eur(bought))).position


def roll(pit, table="BJ1", dealer="dan"):
    pit(OpenShift("swing"))
    pit(RollTable(table, chips(OPENER)), "bob", dealer)


# Who is playing


def test_a_visit_runs_across_tables_and_a_roll_and_the_largest_comes_first(pit):
    sit(pit, "BJ1", 2, "P2", 100)
    sit(pit, "BJ2", 1, "P1", 500)
    pit.wait(minutes=30)
    pit(Leave("BJ2", 1, eur(200)))
    pit.wait(hours=3)
    pit(Seat("BJ1", 1, "P1", eur(200)))
    pit(IssueMarker("BJ1", "P1", eur(1000)), "bob", "dan")
    win(pit, 100)
    roll(pit)
    lose(pit, 50)
    pit.wait(minutes=10)
    assert list(playing(pit, "name", "bought", "owes", "result", "average_bet", "minutes", "tables").items()) == [
        ("P1", ("Example Patron", 1500, 1000, -250, 75, 40, ["BJ2", "BJ1"])),
        ("P2", ("Second Patron", 100, 0, 0, None, 220, ["BJ1"])),
    ]


def test_four_hours_away_end_a_visit(pit):
    sit(pit, "BJ1", 1, "P1", 500)
    lose(pit, 100)
    pit(Leave("BJ1", 1))
    pit.wait(hours=4, minutes=1)
    sit(pit, "BJ1", 1, "P1", 50)
    assert visits(pit) == {"P1": (50, 0)}


def test_with_no_hand_log_a_result_waits_for_the_chips_to_be_seen(pit):
    pit(BuyIn("BJ2", 1, eur(500)))
    pit(Rate("BJ2", 1, eur(20)))
    pit.wait(minutes=30)
    pit(Rate("BJ2", 1, eur(50)))
    pit.wait(minutes=15)
    assert playing(pit, "result", "estimated") == {"guest BJ2-1": (None, True)}
    assert round(playing(pit, "average_bet")["guest BJ2-1"][0]) == 30
    pit(Move("BJ2", 1, 1, "BJ1"))
    win(pit, 100)
    assert visits(pit) == {"guest BJ2-1": (500, None)}
    pit(Seat("BJ1", 1, "P1"))
    pit(Leave("BJ1", 1, eur(900)))
    pit(Seat("BJ1", 1, "P1", eur(900)))
    assert visits(pit) == {"P1": (500, 400)}


def test_a_correction_reaches_a_sitting_that_has_ended(pit):
    mistake = sit(pit, "BJ1", 1, "P1", 500)
    pit(BuyIn("BJ1", 1, eur(50)))
    win(pit, 10)
    lose(pit, 500)
    pit(Undo("BJ1", ""), "dan")
    lose(pit, 30)
    pit(Leave("BJ1", 1))
    sit(pit, "BJ2", 1, "P1", 100)
    pit(Leave("BJ2", 1))
    pit(MendVisit("BJ2", "P1", "Seen later", eur(30), eur(140)))
    pit(Reverse(mistake, "Keyed 500 for 50"), "bob", "dan")
    pit(Void("BJ1", 1, "A misdeal"), "bob", "dan")
    pit.open("BJ3", "fay")
    pit(Seat("BJ3", 1, "P1"))
    assert playing(pit, "bought", "result", "average_bet") == {"P1": (150, 10, 30)}


@pytest.mark.parametrize(
    ("name", "seen"),
    [
        ("ada", ("Example Patron", 500, 0)),
        ("dan", ("Example Patron", 500, None)),
        ("cara", ("Example Patron", None, 0)),
        ("cora", (None, None, None)),
    ],
)
def test_each_role_sees_only_its_own_part(pit, name, seen):
    sit(pit, "BJ1", 1, "P1", 500)
    (line,) = pit.service.query(q.ListPlayers(), TERMINAL, pit.ticket(name)).figures.players
    assert (line.name, line.bought, line.owes) == seen


# Described guests


def test_a_described_guests_cash_adds_up_across_tables_until_they_are_named(pit):
    first = pit(BuyIn("BJ1", 1, eur(1000))).position
    pit(Describe("BJ1", 1), **looks("Red jacket"))
    pit(BuyIn("BJ1", 1, eur(5000)))
    win(pit, 100)
    pit(Leave("BJ1", 1))
    assert [(each.description, each.cash_in) for each in pit.ask(q.ListPlayers()).guests_away] == [("Red jacket", 6000)]
    assert pit(BuyIn("BJ2", 4, eur(4500))).warnings == []
    assert "Large cash" in pit(Describe("BJ2", 4), **looks("jacket, red")).warnings[0]
    assert [(line.name, line.cash_in) for line in pit.ask(q.ReportCash()).players] == [("Red jacket", 10_500)]
    assert playing(pit, "name", "bought") == {"guest BJ1-1": ("Red jacket", 10_500)}
    pit(Seat("BJ2", 4, "P1"))
    pit(Reverse(first, "Keyed twice"), "bob", "dan")
    assert (cash(pit), playing(pit, "bought"), rated(pit)) == ({"P1": 9500}, {"P1": (9500,)}, {"P1": (100, 100)})
    assert "10,001.00" in pit(BuyIn("BJ2", 4, eur(501))).warnings[0]
    assert "jacket" not in str(sql(pit.database, "SELECT * FROM details"))


def test_a_description_is_outside_the_log_and_can_be_erased(pit):
    guest = pit(Describe("BJ1", 1), key="once", **looks("red jacket")).player
    assert pit.refused(Describe("BJ1", 1), **looks("red jacket")) == "no-change"
    assert pit.refused(Describe("BJ1", 2)) == "usage"
    assert pit.refused(IssueMarker("BJ1", guest, eur(5)), "bob", "dan") == "unknown-patron"
    pit(EraseDetails(guest), "mia")
    kept = [sql(pit.database, f"SELECT * FROM {table}") for table in ("entries", "lookups", "requests", "details")]
    assert "jacket" not in str(kept)
    assert playing(pit, "name") == {guest: (None,)}


def test_a_description_holds_for_its_gaming_day_only(pit):
    first = pit(Describe("BJ1", 1), **looks("red jacket")).player
    pit(Leave("BJ1", 1))
    pit.wait(hours=12)
    assert pit(Describe("BJ1", 1), **looks("red jacket")).player == first
    pit(Leave("BJ1", 1))
    pit.wait(hours=12)
    assert pit(Describe("BJ1", 1), **looks("red jacket")).player != first


# Colour-ups


def test_large_chips_are_accounted_for_by_who_took_them(pit):
    pit.open("BJ3", "fay", chips=stacked({eur(1000): 10, eur(100): 10}))
    sit(pit, "BJ3", 1, "P1", 3200)
    mistake = pit(ColourUp("BJ3", 1, stack(1000, 30)))
    assert "26,800.00 more than P1 has" in mistake.warnings[0]
    pit(Reverse(mistake.position, "Keyed 30 for 3"), "bob", "fay")
    pit(ColourUp("BJ3", 1, stacked({eur(1000): 3, eur(100): 2})))
    assert playing(pit, "large_chips") == {"P1": (3000,)}
    pit(CloseTable("BJ3", stacked({eur(1000): 6, eur(100): 18})), "bob", "fay")
    found = pit.ask(q.ReportChips())
    assert [(line.player, line.chips, line.amount) for line in found.taken] == [("P1", "1000x3", 3000)]
    assert [(line.chip, line.out, line.coloured_up, line.unaccounted) for line in found.trays] == [(1000, 4, 3, 1)]


@pytest.mark.parametrize(
    ("people", "plays_on", "unseen"), [(["dan"], False, 600), (["dan", "bob"], False, 100), (["bob"], True, 650)]
)
def test_a_colour_up_before_a_second_person_vouches_for_what_a_guest_leaves_with(pit, people, plays_on, unseen):
    pit(BuyIn("BJ1", 1, eur(500)), "dan")
    win(pit, 500)
    win(pit, 100)
    pit(ColourUp("BJ1", 1, stack(1000, 1)), *people)
    if plays_on:
        win(pit, 50)
    pit(Leave("BJ1", 1), "dan")
    with pit.service.snapshot() as now:
        assert now.table("BJ1").tallies.purses["guest BJ1-1"].unseen == eur(unseen)


# The wrong player


def test_a_sitting_goes_to_the_right_patron_and_the_wrong_one_keeps_their_own(pit):
    sit(pit, "BJ1", 1, "P1", 100)
    lose(pit, 10)
    pit(Leave("BJ1", 1))
    sit(pit, "BJ1", 1, "P1", 700)
    win(pit, 200)
    mend = Reassign(WHY, table="BJ1", seat=1, to="P2")
    assert pit.refused(mend) == "signature-needed"
    pit(mend, "bob", "dan")
    win(pit, 100)
    pit(Seat("BJ1", 2, "P1"))
    assert visits(pit) == {"P2": (700, 300), "P1": (100, -10)}
    assert (cash(pit), rated(pit)) == ({"P2": 700, "P1": 100}, {"P2": (150, 300), "P1": (10, -10)})
    pit(Void("BJ1", 2, "A misdeal"), "bob", "dan")
    assert visits(pit) == {"P2": (700, 100), "P1": (100, -10)}
    assert {line.player: line.position for line in pit.table().players} == {"P2": 800, "P1": 0}
    assert "wrong-player" in kinds(pit.review().exceptions)


def test_it_follows_a_guest_who_was_wrongly_named_through_a_move_and_a_roll_after_the_close(pit):
    pit(BuyIn("BJ2", 1, eur(6000)))
    pit(Rate("BJ2", 1, eur(50)))
    pit.wait(hours=1)
    pit(Move("BJ2", 1, 1, "BJ1", eur(5000)))
    pit(Seat("BJ1", 1, "P1"))
    win(pit, 50)
    roll(pit)
    pit(BuyIn("BJ1", 1, eur(4500)))
    pit.close(box=4500, closer=OPENER - 4500)
    before = rated(pit)["P1"]
    mend = Reassign(WHY, table="BJ1", patron="P1", to="P2")
    assert pit.refused(mend, "bob", "dan") == "signature-needed"
    assert "Large cash: P2" in pit(mend, "bob", "mia").warnings[0]
    assert (cash(pit), rated(pit)) == ({"P2": 10_500}, {"P2": before})
    pit(Seat("BJ2", 1, "P1"))
    pit(Seat("BJ2", 2, "P2"))
    assert playing(pit, "bought") == {"P2": (10_500,), "P1": (0,)}
    assert "10,001.00" in pit(BuyIn("BJ2", 1, eur(10_001))).warnings[0]


def test_two_players_who_were_swapped_are_mended_by_way_of_a_description(pit):
    sit(pit, "BJ1", 1, "P1", 100)
    sit(pit, "BJ1", 2, "P2", 300)
    win(pit, 10)
    assert pit.refused(Reassign(WHY, table="BJ1", seat=1, to="P2"), "bob", "dan") == "seat-taken"
    pit(Reassign(WHY, table="BJ1", seat=1, described=True), "bob", "dan", **looks("tall"))
    pit(Reassign(WHY, table="BJ1", seat=2, to="P1"), "bob", "dan")
    pit(Seat("BJ1", 1, "P2"))
    assert visits(pit) == {"P1": (300, 0), "P2": (100, 10)}
    assert (cash(pit), rated(pit)) == ({"P1": 300, "P2": 100}, {"P2": (10, 10)})


def test_one_buy_in_or_one_rating_goes_to_the_right_seat(pit):
    wrong = sit(pit, "BJ2", 1, "P1", 400)
    pit(Seat("BJ2", 2, "P2"))
    rating = pit(Rate("BJ2", 1, eur(25))).position
    pit(Reassign(WHY, wrong, to_seat=2), "bob", "eve")
    pit(Reassign(WHY, rating, to="P2"), "bob", "eve")
    assert pit.refused(Reassign(WHY, wrong, to="P2"), "bob", "eve") == "no-change"
    assert playing(pit, "bought", "average_bet") == {"P2": (400, 25), "P1": (0, None)}
    pit.wait(hours=1)
    pit(Leave("BJ2", 2, eur(100)))
    assert (cash(pit), rated(pit)) == ({"P2": 400}, {"P2": (25, -300)})
    pit(Reverse(wrong, "It was never made"), "bob", "eve")
    assert (cash(pit), rated(pit)) == ({}, {"P2": (25, 100)})


def test_nobodys_buy_in_can_be_given_to_a_patron_who_has_no_seat(pit):
    pit.open("AR1", "fay", game="roulette")
    pit(Reassign("She gave her card later", pit(BuyIn("AR1", 0, eur(900))).position, to="P1"), "bob", "fay")
    assert (cash(pit), playing(pit, "bought", "seats")) == ({"P1": 900}, {"P1": (900, ["AR1"])})


@pytest.mark.parametrize(("markers", "debtor"), [("move", "P2"), ("keep", "P1")])
def test_a_marker_changes_hands_only_when_a_manager_says_so(pit, markers, debtor):
    pit(Seat("BJ1", 1, "P1"))
    pit(IssueMarker("BJ1", "P1", eur(500)), "bob", "dan")
    assert pit.refused(Reassign(WHY, table="BJ1", seat=1, to="P2"), "bob", "mia") == "whose-marker"
    mend = Reassign(WHY, table="BJ1", seat=1, to="P2", markers=markers)
    assert pit.refused(mend, "bob", "dan") == "signature-needed"
    pit(mend, "bob", "mia")
    assert [(line.patron, line.in_pit) for line in pit.ask(q.ListMarkers()).markers] == [(debtor, 500)]
    assert visits(pit) == {"P2": (500, 0)}
    pit.close(closer=OPENER - 500)
    assert 500 in pit.balances().values()


def test_a_marker_does_not_move_beyond_the_right_patrons_credit(pit):
    pit(Seat("BJ1", 1, "P1"))
    pit(IssueMarker("BJ1", "P1", eur(2500)), "bob", "dan")
    mend = Reassign(WHY, table="BJ1", seat=1, to="P2", markers="move")
    assert pit.refused(mend, "bob", "mia") == "over-credit-limit"


def test_a_barred_patron_who_played_under_another_name_comes_to_light(pit):
    pit(Exclude("P2"), "mia")
    sit(pit, "BJ1", 1, "P1", 100)
    win(pit, 10)
    mend = Reassign(WHY, table="BJ1", seat=1, to="P2")
    assert pit.refused(mend, "bob", "dan") == "signature-needed"
    assert "P2 is excluded" in pit(mend, "bob", "mia").warnings[0]
    assert "excluded-patron" in kinds(pit.review().exceptions)
    assert "excluded-patron" in kinds(pit.ask(q.ListAlerts()).alerts)
    assert pit.refused(Reassign(WHY, table="BJ1", seat=1, to="P1"), "bob", "dan") == "signature-needed"


def test_a_close_that_is_taken_back_seats_the_right_patron(pit):
    sit(pit, "BJ1", 1, "P1", 100)
    pit(CloseTable("BJ1", chips(OPENER - 100)), "bob", "dan")
    pit(Reassign(WHY, table="BJ1", patron="P1", to="P2"), "bob", "dan")
    pit(UndoClose("BJ1", "The wrong table"), "bob", "dan", "mia")
    win(pit, 10)
    pit(Leave("BJ1", 1))
    assert (cash(pit), rated(pit)) == ({"P2": 100}, {"P2": (10, 10)})


def _at_random(pit, rng, positions):
    table, dealer = rng.choice([("BJ1", "dan"), ("BJ2", "eve")])
    seat, other, patron = rng.randint(1, 3), rng.randint(1, 3), rng.choice(["P1", "P2"])
    entry, signed = rng.choice(positions), ("bob", dealer, "mia")
    to = rng.choice([{"to": patron}, {"to": patron}, {"to_seat": other}, {"described": True}])
    command = rng.choice(
        [
            Seat(table, seat, patron),
            Describe(table, seat),
            BuyIn(table, seat, eur(rng.randint(1, 50))),
            BuyIn(table, seat, eur(rng.randint(1, 50))),
            Play("BJ1", f"{seat}={rng.randint(5, 50)} {rng.choice(['win', 'lose'])}"),
            Rate(table, seat, eur(25)),
            ColourUp(table, seat, stack(500, 1)),
            Move(table, seat, other, rng.choice(["BJ1", "BJ2"])),
            Leave(table, seat, eur(100)),
            MendVisit(table, patron, WHY, eur(30)),
            Reverse(entry, WHY),
            Void("BJ1", rng.randint(1, 6), WHY),
            Reassign(WHY, entry, **to),
            Reassign(WHY, table=table, seat=seat, **to),
            Reassign(WHY, table=table, patron=rng.choice(["P1", "P2"]), **to),
        ]
    )
    with suppress(Refusal):
        positions.append(pit(command, *signed, **looks(rng.choice(["tall", "short"]))).position)


@pytest.mark.parametrize("seed", range(2))
def test_the_saved_totals_agree_with_the_reports_that_replay_the_log(pit, seed):
    rng, positions = Random(seed), [1]
    for step in range(120):
        _at_random(pit, rng, positions)
        if step == 70:
            roll(pit)
    for table, dealer in (("BJ1", "dan"), ("BJ2", "eve")):
        pit(CloseTable(table, chips(OPENER)), "bob", dealer)
    in_cash, visited = cash(pit), pit.ask(q.ReportRatings()).visits
    with pit.service.snapshot() as now:
        for each in (*now.saved_states("patron/"), *(guest for guest in now.saved_states("guest/") if guest.described)):
            assert sum(each.cash.values()) == eur(in_cash.get(each.id, 0)), each.id
            assert sum(sitting.bought for sitting in each.sittings) == eur(in_cash.get(each.id, 0)), each.id
        for id in ("P1", "P2"):
            measured = sum(visit.result for visit in visited if visit.patron == id and not visit.estimated)
            assert sum(sitting.won for sitting in now.patron(id).sittings) == eur(measured), id


def test_a_guest_who_was_taken_for_a_patron_takes_none_of_that_patrons_own_play_away(pit):
    pit(BuyIn("BJ1", 2, eur(50)))
    sit(pit, "BJ1", 1, "P1", 100)
    win(pit, 10)
    pit(Leave("BJ1", 1))
    pit(Seat("BJ1", 2, "P1"))
    lose(pit, 20, seat=2)
    pit(Reassign(WHY, table="BJ1", seat=2, to="P2"), "bob", "dan")
    assert (cash(pit), rated(pit)) == ({"P1": 100, "P2": 50}, {"P1": (10, 10), "P2": (20, -20)})


def test_a_mend_after_the_count_leaves_the_day_reconciled_and_none_follows_its_sign_off(pit):
    sit(pit, "BJ1", 1, "P1", 100)
    pit.close(closer=OPENER - 100, box=100)
    pit.close("BJ2", dealer="eve")
    pit(CloseShift())
    pit(Reassign(WHY, table="BJ1", patron="P1", to="P2"), "bob", "dan")
    pit(SignOff(date(2026, 6, 12)), "ada")
    assert pit.refused(Reassign(WHY, table="BJ1", patron="P2", to="P1"), "bob", "dan") == "too-late"
    assert cash(pit) == {"P2": 100}


@pytest.mark.parametrize(("reason", "average"), [(None, 275), ("Keyed 500 for 50", 50)])
def test_a_rating_with_a_reason_holds_for_the_whole_sitting(pit, reason, average):
    pit.open("BJ5", "fay", logged=False)
    pit(Seat("BJ5", 1, "P1"))
    pit(Rate("BJ5", 1, eur(500)))
    pit.wait(hours=1)
    pit(Rate("BJ5", 1, eur(50), reason=reason))
    pit.wait(hours=1)
    assert round(playing(pit, "average_bet")["P1"][0]) == average


def test_a_pause_with_a_reason_leaves_the_earlier_averages(pit):
    pit.open("BJ5", "fay", logged=False)
    pit(Seat("BJ5", 1, "P1"))
    for average in (500, 50):
        pit(Rate("BJ5", 1, eur(average)))
        pit.wait(hours=1)
    pit(Rate("BJ5", 1, paused=True, reason="Dinner"))
    assert round(playing(pit, "average_bet")["P1"][0]) == 275
