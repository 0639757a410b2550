"""Ways round the controls that ordinary commands must not offer."""

import pytest

from engine.commands.amendments import Amend
from engine.commands.corrections import Mispay, Undo
from engine.commands.drop import RecountBox
from engine.commands.markers import IssueMarker, SettleMarkers, TransferMarkers
from engine.commands.patrons import ChangeDetails, Exclude, Reinstate
from engine.commands.recounts import RecountSlip, RecountTray
from engine.commands.reversals import Reverse
from engine.commands.seating import BuyIn
from engine.commands.shifts import OpenShift
from engine.commands.slips import RaiseSlip
from engine.commands.staff import ChangePin, Dismiss
from engine.commands.tables import RollTable
from ledger.api.requests import Private
from ledger.reports.unusual import SignerLine
from tests import queries as q
from tests.service.casino import OPENER, chips, eur, kinds

UNDO = Undo("BJ1", "Slip")


def test_a_large_settled_round_cannot_be_undone_in_pieces_without_a_manager(pit):
    pit.play("1=500 2=500 3=500 4=5 T T T T 7 6 6 6 7 hit T hit T hit T")
    pit.play("stand T")
    pit(UNDO, "bob", "dan")
    assert pit.refused(UNDO, "bob", "dan") == "signature-needed"
    pit(UNDO, "bob", "mia")


@pytest.mark.parametrize(
    ("correction", "people", "first", "second"),
    [
        (lambda net: Mispay("BJ1", 1, 1, eur(net), "Slip"), ("bob", "dan"), 1000, 2000),
        (lambda more: RecountTray("BJ1", chips(OPENER + more), "Slip", opener=True), ("bob", "dan"), 1000, 2000),
        (lambda received: RecountSlip(1, chips(received), "Slip"), ("bob", "cara"), 2000, 1000),
        (lambda cash: RecountBox("BJ2", eur(cash), "Slip"), ("cora", "cole"), 1000, 2000),
    ],
    ids=["mispay", "opener", "slip", "box"],
)
def test_the_managers_threshold_cannot_be_taken_in_slices(pit, correction, people, first, second):
    pit.play("1=10 T 9 9 stand T")
    pit(RaiseSlip("credit", "BJ1", chips(3000)), "bob", "dan", "rick", "cara")
    pit.open("BJ2", "eve")
    pit.close("BJ2", dealer="eve")
    pit(correction(first), *people)
    assert pit.refused(correction(second), *people) == "signature-needed"


def test_a_late_entry_cannot_make_a_counted_shortage_vanish_from_the_report(pit):
    pit.wait(minutes=30)
    pit.count(OPENER - 600)
    pit.play("1=500 T 9 T stand 9", "dan", happened="10:15")
    pit(BuyIn("BJ1", 1, eur(100)), "dan", happened="10:15")
    sheet = pit.close(closer=OPENER - 600, box=100)
    assert (sheet.tray_variance_before, sheet.tray_variance) == (-600, 0)


def test_cash_cannot_be_moved_to_a_day_on_which_the_table_was_not_open(pit):
    assert pit.refused(BuyIn("BJ1", 1, eur(9000)), happened="2026-06-11 12:00") == "outside-time"


def test_the_cage_signs_for_a_correction_of_what_it_holds(pit):
    issued = pit(IssueMarker("BJ1", "P1", eur(1000)), "bob", "dan").position
    pit(TransferMarkers("P1"), "bob", "cara")
    settled = pit(SettleMarkers("P1"), "cara").position
    assert pit.refused(Reverse(settled, "Slip"), "bob", "dan") == "signature-needed"
    assert pit(Reverse(settled, "Slip"), "cara", "bob").owed == 1000
    assert pit.refused(Reverse(settled, "Slip"), "bob", "cara") == "not-reversible"
    assert pit.refused(Reverse(issued, "Slip"), "bob", "dan") == "signature-needed"
    pit(Reverse(issued, "Slip"), "bob", "dan", "cara")
    pit.close()
    assert set(pit.balances().values()) == {0}


def test_an_impossible_card_in_an_amendment_is_an_exception(pit):
    pit.open("BJ2", "eve", "single-deck")
    pit.play("1=10 TS 9S TH stand 9H", table="BJ2")
    pit.play("1=10 TD 9D TC stand 9C", table="BJ2")
    assert "another T♦" in pit(Amend("BJ2", 1, "1=10 TD 9S TH stand 9H", "Slip"), "bob", "dan").warnings[0]
    assert "impossible-card" in kinds(pit.review().exceptions)


def test_a_round_that_was_undone_keeps_its_replay_after_a_roll(pit):
    pit.play("1=10 A 9 K")
    pit(UNDO, "bob", "dan")
    pit(OpenShift("swing"))
    pit(RollTable("BJ1", chips(OPENER - 500)), "bob", "dan")
    pit(RecountTray("BJ1", chips(OPENER), "Slip"), "bob", "dan")
    assert (pit.play("1=10").round, len(pit.ask(q.ReplayRound("BJ1", 1)).corrections)) == (2, 1)
    assert pit.ask(q.ReportDay()).corrections_by_signer[0] == SignerLine("bob", corrections=2, moved=515)


def test_why_an_exclusion_was_lifted_can_be_erased(pit):
    pit(Exclude("P1"), private=Private(reasons={"P1": "Asked"}))
    pit(Reinstate("P1"), "mia", private=Private(reasons={"P1": "Therapy"}))
    assert pit.ask(q.ShowPatron("P1")).exclusion_reason == "Therapy"
    assert "Therapy" not in str(pit.ask(q.ListEvents()))


def test_a_retry_gets_its_first_answer_whatever_has_happened_since(pit, elsewhere):
    def send(door):
        return [
            door(BuyIn("BJ1", 1, eur(100)), "eve", happened="10:00", key="a"),
            door(ChangePin(), "cara", private=Private(new_pin="582904"), key="b"),
        ]

    first = send(pit)
    pit(Dismiss("eve", "Left"), "mia")
    pit.wait(hours=25)
    assert send(elsewhere) == first


def test_a_key_is_not_reused_for_another_name(pit):
    rename, one, two = ChangeDetails("P1"), Private(names={"P1": "One"}), Private(names={"P1": "Two"})
    bob = pit.ticket("bob")
    first = pit(rename, bob, private=one, key="a")
    assert pit.refused(rename, bob, private=two, key="a") == "id-reused"
    pit(rename, bob, private=two)
    assert pit(rename, bob, private=one, key="a") == first


def test_a_recount_on_a_later_day_says_when_it_was(pit):
    pit.close()
    pit.wait(days=3)
    pit(RecountTray("BJ1", chips(OPENER + 5), "Slip"), "bob", "dan")
    assert pit.ask(q.ReportExceptions()).exceptions[0].detail.startswith("On 2026-06-15: The closer is recounted")


def test_a_running_round_replays_with_its_dealer(pit):
    pit.play("1=10 T")
    replay = pit.ask(q.ReplayRound("BJ1", 1))
    assert (replay.dealer, replay.status) == ("dan", "running")
