from pathlib import Path

import pytest

from engine.commands.casino import ChangeSettings
from engine.commands.markers import IssueMarker, RepayMarker, SettleMarkers, TransferMarkers
from engine.commands.patrons import EraseDetails, Exclude, Register, Reinstate, SetCredit
from engine.commands.seating import BuyIn, Leave, Move, Seat, Toke
from ledger.api.requests import Private
from tests import queries as q
from tests.service.casino import eur, kinds


def players(pit, table="BJ1"):
    return {line.player: (line.seats, line.position) for line in pit.table(table).players}


def test_a_position_is_brought_and_bought_and_won_less_tipped_and_repaid(pit):
    pit(Seat("BJ1", 1, "p1", brought=eur(50)))
    pit(Seat("BJ1", 2, "P1"))
    pit(BuyIn("BJ1", 1, eur(200)))
    pit(IssueMarker("BJ1", "P1", eur(1000)), "bob", "dan")
    pit.play("1=100 2=25 T T 9 T 7 stand stand 9")
    pit(Toke("BJ1", 2, eur(5)))
    pit(RepayMarker("BJ1", "P1", eur(300), "chips"), "bob", "dan")
    pit(RepayMarker("BJ1", "P1", eur(100), "cash"), "bob", "dan")
    assert players(pit) == {"P1": ([1, 2], 1020)}
    assert "1,020.00 by the log, and is seen with 900.00" in pit(Leave("BJ1", 2, seen=eur(900))).message
    assert players(pit) == {}


def test_same_follows_a_player_who_moved_and_drops_one_who_left(pit):
    pit.play("1=10 2=20 T T 9 T T stand")
    assert pit.refused(Leave("BJ1", 1)) == pit.refused(Move("BJ1", 1, 5)) == "mid-round"
    pit.play("stand 9")
    assert pit.refused(Move("BJ1", 1, 2)) == "seat-taken"
    pit(Move("BJ1", 1, 5))
    pit(Leave("BJ1", 2))
    assert [(box.seat, box.hands[0].stake) for box in pit.play("same").boxes] == [(5, 10)]


@pytest.mark.parametrize(
    ("setting", "alerts"), [("more-than", [False, False, True, False]), ("at-least", [False, True, False, False])]
)
def test_large_cash_is_summed_over_all_tables_and_alerts_on_the_crossing(pit, setting, alerts):
    pit(ChangeSettings({"large_cash": eur(2000), "large_cash_when": setting}), "mia")
    pit.open("BJ2", "eve")
    pit(Seat("BJ1", 1, "P1"))
    pit(Seat("BJ2", 1, "P1"))
    pit(IssueMarker("BJ1", "P1", eur(3000)), "bob", "dan")
    receipts = [
        pit(BuyIn("BJ1", 1, eur(1500))),
        pit(RepayMarker("BJ2", "P1", eur(500), "cash"), "bob", "eve"),
        pit(BuyIn("BJ2", 1, eur(1))),
        pit(BuyIn("BJ2", 1, eur(1))),
    ]
    assert [bool(receipt.warnings) for receipt in receipts] == alerts
    large = pit.ask(q.ReportCash()).players
    assert [(line.player, line.cash_in, line.tables) for line in large] == [("P1", 2002, ["BJ1", "BJ2"])]
    pit.wait(hours=20)
    assert pit(BuyIn("BJ1", 1, eur(1999))).warnings == []


def test_a_guests_cash_goes_with_them_to_another_table_and_to_their_name(pit):
    pit.open("BJ2", "eve")
    pit(BuyIn("BJ1", 1, eur(6000)))
    pit(Move("BJ1", 1, 4, "BJ2"))
    assert "Large cash" in pit(BuyIn("BJ2", 4, eur(4001))).warnings[0]
    pit(Seat("BJ2", 4, "P1"))
    assert players(pit, "BJ2") == {"P1": ([4], 10_001)}
    assert [(line.player, line.cash_in) for line in pit.ask(q.ReportCash()).players] == [("P1", 10_001)]


def test_the_credit_limit_holds_across_tables_until_the_cage_is_paid(pit):
    pit.open("BJ2", "eve")
    assert pit(IssueMarker("BJ1", "P1", eur(3000)), "bob", "dan").serial == 1
    assert pit(IssueMarker("BJ2", "P1", eur(2000)), "bob", "eve").serial == 2
    assert pit.refused(IssueMarker("BJ1", "P1", eur(0.5)), "bob", "dan") == "over-credit-limit"
    assert pit.refused(RepayMarker("BJ2", "P1", eur(5000.5), "chips"), "bob", "eve") == "not-owed"
    pit(RepayMarker("BJ2", "P1", eur(3500), "chips"), "bob", "eve")
    assert [(line.serial, line.in_pit) for line in pit.ask(q.ListMarkers()).markers] == [(2, 1500)]
    assert pit.refused(TransferMarkers("P1")) == "signature-needed"
    assert pit.refused(SettleMarkers("P1"), "cara") == "not-owed"
    pit(TransferMarkers("P1"), "bob", "cara")
    assert pit.ask(q.ShowPatron("P1")).available == 3500
    pit(SettleMarkers("P1", eur(500)), "cara")
    assert pit.ask(q.ShowMarker(2)).at_cage == 1000
    assert pit(SettleMarkers("P1"), "cara").owed == 0
    assert pit.ask(q.ListMarkers()).markers == []
    assert (pit.sheet("BJ1").markers_repaid_chips, pit.sheet("BJ2").markers_repaid_chips) == (0, 3500)


def test_a_marker_still_in_the_pit_after_a_day_is_an_exception(pit):
    pit(IssueMarker("BJ1", "P1", eur(100)), "bob", "dan")
    pit.wait(hours=23, minutes=59)
    assert pit.ask(q.ReportExceptions()).exceptions == []
    pit.wait(minutes=2)
    assert kinds(pit.ask(q.ReportExceptions()).exceptions) == ["overdue-marker"]


def test_an_excluded_patrons_attempts_are_refused_and_on_the_record(pit):
    pit(Seat("BJ1", 1, "P1"))
    assert "still in seat 1" in pit(Exclude("P1"), private=Private(reasons={"P1": "Own-request"})).warnings[0]
    assert pit.refused(Seat("BJ1", 2, "P1")) == "patron-excluded"
    assert pit.refused(BuyIn("BJ1", 1, eur(100))) == "patron-excluded"
    assert pit.refused(IssueMarker("BJ1", "P1", eur(100)), "bob", "dan") == "patron-excluded"
    assert kinds(pit.review().exceptions) == ["excluded-patron"] * 3
    assert players(pit) == {"P1": ([1], 0)}
    assert pit.flaws() == []
    over = Private(reasons={"P1": "Over"})
    assert pit.refused(Reinstate("P1"), private=over) == "not-permitted"
    pit(Reinstate("P1"), "mia", private=over)
    pit(BuyIn("BJ1", 1, eur(100)))


def test_erasing_leaves_no_trace_in_the_files_and_the_chain_whole(pit):
    pit(Register("P2"), private=Private(names={"P2": "Zoë Exampleton"}), key="add-2")
    pit(Exclude("P2"), private=Private(reasons={"P2": "Asked by Exampleton senior"}), key="bar-2")
    assert pit.ask(q.ListPatrons("zoë")).patrons[0].name == "Zoë Exampleton"
    head = pit.ask(q.GetOverview()).head
    pit(EraseDetails("P2"), "mia")
    shown = pit.ask(q.ShowPatron("P2"))
    assert (shown.name, shown.exclusion_reason, shown.excluded) == (None, None, True)
    assert not any(b"Exampleton" in path.read_bytes() for path in Path(pit.database).parent.iterdir())
    assert pit.flaws(head) == []


def test_credit_is_a_managers_to_give(pit):
    assert pit.refused(Register("P2", eur(100)), private=Private(names={"P2": "Example"})) == "signature-needed"
    assert pit.refused(SetCredit("P1", eur(9000))) == "not-permitted"
    assert pit.refused(Register("p1"), private=Private(names={"p1": "Example"})) == "patron-exists"
