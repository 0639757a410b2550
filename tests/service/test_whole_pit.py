"""Other games, riders, payments and the pit log. The opener is always 32,000."""

import pytest

from engine.blackjack import spots
from engine.blackjack.rules import PRESETS
from engine.commands.amendments import Amend
from engine.commands.audit import SignOff
from engine.commands.corrections import Mispay, Undo
from engine.commands.dealers import RotateDealers, StoreRotation
from engine.commands.drop import CountBoxes, RecountBox
from engine.commands.drop_sheets import BoxCount
from engine.commands.markers import IssueMarker, TransferMarkers
from engine.commands.patrons import SetCredit
from engine.commands.pit_log import Pay
from engine.commands.reversals import Reverse
from engine.commands.seating import BuyIn, Leave, Seat, Toke
from engine.commands.shifts import CloseShift, OpenShift
from engine.commands.slips import RaiseSlip, SignSlip
from engine.commands.staff import ChangeRole
from engine.commands.tables import ChangeLimits, CloseTable, ReopenTable, RollTable
from engine.streams.casino import Stop
from tests import queries as q
from tests.service.casino import OPENER, chips, count_box, eur, kinds, stack

COUNTERS = ("cora", "cole")


def open_as(pit, table, dealer="eve", limits=(5, 500), **terms):
    return pit(ReopenTable(table, dealer, chips(OPENER), *map(eur, limits), **terms), "bob", dealer)


def test_another_games_box_is_its_drop_and_the_day_signs_off(pit):
    open_as(pit, "AR1", game="Roulette")
    pit(BuyIn("AR1", 0, eur(500)))
    pit(Seat("AR1", 12, "P1"))
    pit(IssueMarker("AR1", "P1", eur(1000)), "bob", "eve")
    wheel = pit.close("AR1", closer=29_000, box=4000, dealer="eve")
    pit.close()
    pit(CloseShift())
    assert (wheel.drop, wheel.win_counted, wheel.box_variance, wheel.buy_ins_unkeyed) == (5000, 2000, 0, 3500)
    assert wheel.tray_variance is None
    report = pit.review()
    at_tables = [line for line in report.exceptions if line.table]
    assert (report.findings, at_tables, report.totals.win_logged) == ([], [], 0)
    assert [(each.game, each.win_counted) for each in report.games] == [("blackjack", 0), ("roulette", 2000)]
    assert [each.hold_percent for each in pit.ask(q.ReportHold()).games.month] == [None, 40]
    assert pit.balances()["win"] == -2000
    assert "over and short" not in pit.balances()
    pit(SignOff(), "ada")


@pytest.mark.parametrize("terms", [{"game": "three card poker"}, {"log": "money"}])
def test_a_box_below_what_was_keyed_is_a_finding(pit, terms):
    open_as(pit, "T1", **terms)
    pit(BuyIn("T1", 0, eur(500)))
    assert pit.close("T1", box=300, dealer="eve").box_variance == -200
    assert "box-variance" in kinds(pit.review().findings)
    assert pit.balances()["over and short"] == 200


def test_blackjack_with_no_hand_log_still_answers_for_every_buy_in(pit):
    open_as(pit, "BJ2", log="none")
    assert pit.refused(BuyIn("BJ2", 0, eur(500))) == "usage"
    assert pit.close("BJ2", box=300, dealer="eve").box_variance == 300


def test_large_cash_adds_up_for_a_known_player_and_one_large_buy_in_counts_whoever_made_it(pit):
    open_as(pit, "AR1", game="roulette")
    assert [pit(BuyIn("AR1", 0, eur(6000))).warnings for _ in range(2)] == [[], []]
    pit(BuyIn("AR1", 0, eur(6000), "P1"))
    assert "Large cash" in pit(BuyIn("AR1", 0, eur(6000), "p1")).warnings[0]
    assert "counted for nobody" in pit(BuyIn("AR1", 0, eur(10_500))).warnings[0]
    players = pit.ask(q.ReportCash(everyone=True)).players
    assert [(each.player, each.cash_in) for each in players] == [("P1", 12_000), ("a player", 10_500)]


def test_each_rider_reaches_its_own_player_its_own_box_and_the_books(pit):
    pit(Seat("BJ1", spots.read("3.behind"), "P1", eur(100)))
    pit(BuyIn("BJ1", 3, eur(100)))
    won = pit.play("3=20 3.behind=10 3.toke=5 3.match=25 T 7 T stand T")
    assert won.net == {"3": 20, "3.behind": 10, "3.toke": 5, "3.match": 25}
    assert pit.play("same 3.toke=1 3.match=25 lose").net["3.behind"] == -10
    assert pit.play("same win").net == {"3": 20, "3.behind": 10}
    pit(Toke("BJ1", 0, eur(2)))
    guest, patron = pit.table().players
    assert (guest.position, guest.tipped, list(patron.behind), patron.position) == (139, 6, [3], 110)
    (rated,) = pit.ask(q.ReportRatings()).patrons
    assert (rated.rounds, rated.average_bet, rated.result) == (3, 10, 10)

    pit(CloseTable("BJ1", chips(OPENER - 100 - 60 + 31 - 30)), "bob", "dan")
    assert "coupons are 50.00 short" in pit(count_box(100), *COUNTERS).message
    assert kinds(pit.review().findings) == ["coupon-variance"]
    pit(RecountBox("BJ1", None, "Forgotten", coupons=eur(50)), *COUNTERS)
    sheet = pit.sheet()
    assert (sheet.tray_variance, sheet.coupon_variance) == (0, 0)
    assert (sheet.drop, sheet.tokes, sheet.promotions) == (100, 12, 25)
    assert [pit.balances()[name] for name in ("win", "promotions", "toke box")] == [34, 25, 12]


def test_an_undo_and_a_mispay_reach_the_toke_box_and_the_coupons(pit):
    pit.play("1=20 1.behind=10 1.toke=5 1.match=25 win")
    pit(Undo("BJ1", ""))
    assert pit.table().players == []
    pit.play("1=20 1.toke=5 1.match=25 lose")
    pit(Amend("BJ1", 1, "", "", seat=spots.read("1.match"), stake=eur(10)))
    pit(Mispay("BJ1", 1, spots.read("1.toke"), eur(5), "Paid"), "bob", "dan")
    pit(CloseTable("BJ1", chips(OPENER + 15)), "bob", "dan")
    pit(CountBoxes((BoxCount("BJ1", 0, coupons=eur(10)),)), *COUNTERS)
    sheet = pit.sheet()
    assert (sheet.tray_variance, sheet.coupon_variance, sheet.tokes) == (0, 0, 10)


def test_a_coupon_that_is_paid_by_mistake_drops(pit):
    coupon = spots.read("1.match")
    pit.play("1=20 1.match=25 push")
    pit(Mispay("BJ1", 1, coupon, eur(25), "Paid"), "bob", "dan")
    assert [each.round for each in pit.ask(q.FindRounds(table="BJ1", seat=coupon)).rounds] == [1]
    assert pit.close(closer=OPENER - 25).coupons_expected == 25


def test_a_ruling_after_the_roll_is_paid_from_the_open_tray_and_points_to_its_round(pit):
    def ruling(**to):
        return Pay("BJ1", eur(40), "Tape", round=1, **to)

    pit(Seat("BJ1", 1, "P1"))
    pit.play("1=20 2=10 lose lose")
    pit(Leave("BJ1", 1))
    pit(OpenShift("swing"))
    pit(RollTable("BJ1", chips(OPENER + 30)), "bob", "dan")
    assert pit.refused(ruling(), "bob", "dan", "mia") == "no-bet"
    assert pit.refused(ruling(patron="P1"), "bob", "dan") == "signature-needed"
    wrong = pit(ruling(patron="P1"), "bob", "dan", "mia").position
    pit(Reverse(wrong, "Twice"), "bob", "dan")
    assert pit(ruling(seat=1), "bob", "dan", "mia").player == "P1"
    pit(Pay("BJ1", eur(5), "Drink", goodwill=True), "mia", "dan")
    assert len(pit.ask(q.ReplayRound("BJ1", 1)).notes) == 3
    assert pit.ask(q.ShowPatron("P1")).visits[0].result == 20
    pit(count_box(0), *COUNTERS)
    sheet = pit.close(closer=OPENER + 30 - 45)
    assert (sheet.tray_variance, sheet.win_logged, sheet.rulings, sheet.promotions) == (0, -45, 40, 5)
    assert pit.sheet(shift="day").win_logged == 30
    assert kinds(pit.ask(q.ReportExceptions("swing")).exceptions) == ["ruling", "reversal", "ruling", "goodwill"]


def test_a_table_reopens_as_it_last_was_even_with_new_limits(pit):
    def terms():
        shown = pit.table("BJ2")
        return shown.rules, shown.limits, shown.shoe.kind

    open_as(pit, "BJ2", rules=("vegas", PRESETS["vegas"]), shoe="continuous")
    pit(ChangeLimits("BJ2", eur(25)))
    pit.close("BJ2", dealer="eve")
    assert open_as(pit, "bj2", "fay", limits=()).warnings == []
    assert terms() == ("vegas", "25-500", "continuous")
    pit.close("BJ2", dealer="fay")
    open_as(pit, "BJ2")
    assert terms() == ("vegas", "5-500", "continuous")
    pit.close("BJ2", dealer="eve")
    open_as(pit, "BJ2", game="roulette")
    pit.close("BJ2", dealer="eve")
    open_as(pit, "BJ2", game="blackjack", limits=(10, 50))
    assert terms() == ("vegas", "10-50", "continuous")


def test_a_stored_rotation_moves_everyone_on_and_passes_a_closed_table(pit):
    def rotated():
        pit(RotateDealers(()))
        return [table.dealer for table in pit.ask(q.ShowFloor()).tables]

    pit.open("BJ2", "eve")
    pit(StoreRotation((Stop("BJ1"), Stop("BJ2"), Stop(resting="fay"))))
    assert rotated() == ["fay", "dan"]
    pit(RotateDealers((("BJ2", "eve"),)))
    assert pit.ask(q.ShowFloor()).rotation.endswith("(dan)")
    assert rotated() == ["dan", "fay"]
    pit.close("BJ2", dealer="fay")
    assert rotated() == ["eve"]


def test_someone_with_several_roles_signs_in_one_place_only(pit):
    fill, marker = RaiseSlip("fill", "BJ1", stack(100, 1)), IssueMarker("BJ1", "P1", eur(100))
    pit(ChangeRole("bob", "boss", ("dealer", "runner", "cashier")), "mia")
    pit(ChangeRole("rick", "runner", ("counter",)), "mia")
    pit(ChangeRole("dan", "dealer", ("runner",)), "mia")
    assert pit(fill, "bob", "cara").awaits == ("runner", "dealer")
    for name in ("bob", "dan"):
        assert pit.refused(SignSlip(1), name) == "signature-needed"
    pit(SignSlip(1), "rick")
    pit(SignSlip(1), "dan")
    assert pit(fill, "bob", "dan", "cara", "bea").status == "finished"
    assert list(pit.ask(q.ShowSlip(2)).signed) == ["bea", "cara", "bob", "dan"]

    pit(RotateDealers((("BJ1", "bob"),)))
    assert pit.refused(marker) == "signature-needed"
    pit(marker, "bob", "bea")
    assert pit.refused(TransferMarkers("P1")) == "signature-needed"
    pit(CloseTable("BJ1", chips(OPENER + 100)), "bob", "bea")
    assert pit.refused(count_box(0), "cora", "rick") == "not-permitted"


def test_credit_that_is_extended_for_a_day_ends_with_it(pit):
    marker, extension = IssueMarker("BJ1", "P1", eur(3000)), SetCredit("P1", eur(9000), today=True)
    pit(marker, "bob", "dan")
    assert pit.refused(extension) == "not-permitted"
    pit(extension, "mia")
    pit(marker, "bob", "dan")
    assert pit.ask(q.ShowPatron("P1")).available == 3000
    pit.wait(days=1)
    assert pit.refused(marker, "bob", "dan") == "over-credit-limit"
    assert pit.ask(q.ShowPatron("P1")).credit == 5000
