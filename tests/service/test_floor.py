"""How the floor is doing, before and after its boxes are counted."""

from decimal import Decimal

import pytest

from engine.blackjack.rules import PRESETS
from engine.commands.markers import IssueMarker
from engine.commands.seating import BuyIn, Leave, Seat
from engine.commands.shifts import CloseShift, OpenShift
from engine.commands.slips import RaiseSlip
from engine.commands.tables import CloseTable, RollTable
from engine.refusal import Refusal
from ledger.analysis.odds import odds_of
from ledger.api.credentials import Name
from tests import queries as q
from tests.floor import OPENER
from tests.service.casino import TERMINAL, chips, count_box, eur


def floor(pit, shift=None):
    return pit.service.query(q.ReportFloor(shift), TERMINAL, pit.ticket("bob")).figures


def figures(line):
    return line.drop, line.win, line.hold, line.basis


@pytest.fixture
def night(pit):
    """BJ1 takes 1,235 and wins 500. An hour later AR1 takes 3,000, and after a fill of 1,000 its tray is 1,000 down."""
    pit.open("AR1", "eve", game="roulette", money_only=True, logged=False)
    pit(BuyIn("BJ1", 1, eur(1235)))
    pit.play("1=500 lose", "dan")
    pit.wait(hours=1)
    pit(Leave("BJ1", 1))
    pit(BuyIn("AR1", 1, eur(3000)))
    pit(RaiseSlip("fill", "AR1", chips(1000)), "bob", "cara", "rick", "eve")
    pit.count(OPENER - 1000, "AR1", "eve")
    return pit


def test_open_tables_are_estimated_and_rounded(night):
    found = floor(night)
    assert [figures(each) for each in found.tables] == [
        (1200, 500, Decimal("41.67"), "estimated"),
        (3000, 1000, Decimal("33.33"), "estimated"),
    ]
    assert (figures(found.totals), found.totals.players) == ((4200, 1500, Decimal("35.71"), "estimated"), 1)
    assert [(each.game, each.theoretical) for each in found.games] == [
        ("blackjack", round(Decimal(500 * odds_of(PRESETS["house"]).edge), 2)),
        ("roulette", None),
    ]
    assert [(f"{each.hour:%H:%M}", each.drop, each.win, each.heads) for each in found.hours] == [
        ("10:00", 1200, 500, 1),
        ("11:00", 3000, 1000, 2),
    ]
    assert figures(night.service.query(q.ShowFloor(), TERMINAL, night.ticket("bob")).figures.totals)[:2] == (4200, 1500)


def test_an_estimate_needs_a_boss_and_their_pin_and_a_count_does_not(night):
    night(CloseTable("BJ1", chips(OPENER - 735)), "bob", "dan")
    night(CloseTable("AR1", chips(OPENER - 1000)), "bob", "eve")
    assert figures(floor(night).totals)[:2] == (4200, 1500)
    for asker in (None, Name("bob"), night.ticket("cora"), night.ticket("dan")):
        with pytest.raises(Refusal):
            night.service.query(q.ReportFloor(), TERMINAL, asker)
        assert night.service.query(q.ShowFloor(), TERMINAL, asker).figures.totals is None
    night(count_box(1235), "cora", "cole")
    night(count_box(3400, "AR1"), "cora", "cole")
    found = night.ask(q.ReportFloor())
    assert figures(found.totals) == (4635, 1900, Decimal("40.99"), "counted")
    assert (sum(each.drop for each in found.hours), sum(each.win for each in found.hours)) == (4635, 1900)


def test_the_usual_is_the_mean_of_this_shift_on_the_same_weekday(casino):
    for drop, days in ((1000, 1), (9000, 6), (3000, 7), (0, 0)):
        casino(OpenShift("day"))
        casino.open("BJ1", "dan", game="roulette", money_only=True, logged=False)
        casino.close(box=drop)
        casino(CloseShift())
        casino.wait(days=days)
    usual = floor(casino).usual
    assert (usual.weeks, usual.drop, usual.win) == (2, 2000, 2000)


def test_the_hand_over_lists_what_is_left_and_who_signed_for_it(night):
    night(Seat("BJ1", 2, "P1"))
    night(IssueMarker("BJ1", "P1", eur(2000)), "bob", "dan")
    night(RaiseSlip("fill", "BJ1", chips(500)), "bob", "cara")
    night(OpenShift("swing"))
    found = night.service.query(q.ShowHandOver(), TERMINAL)
    assert found.verdict == (
        "Left to see to: 2 tables to roll or close, 1 slip in transit, 1 marker in the pit and 2 open alerts."
    )
    assert [(each.player, each.bought, each.owes) for each in found.figures.players] == [
        ("guest AR1-1", 3000, 0),
        ("P1", 2000, 2000),
    ]
    night(RollTable("BJ1", chips(OPENER - 2735)), "bob", "dan")
    night(RollTable("AR1", chips(OPENER - 1000)), "bob", "eve")
    night(CloseShift(), "bob", "bea")
    found = night.ask(q.ShowHandOver())
    assert (found.shift, found.to, found.closed_by) == ("2026-06-12/day", "2026-06-12/swing", ("bob", "bea"))


def test_the_old_shift_is_meant_until_a_table_has_rolled_into_the_new(night):
    night(OpenShift("swing"))
    assert floor(night).totals.drop == 4200
