"""Each figure of the sheet and each account of the books, from a table where one kind of thing happened."""

from decimal import Decimal

import pytest

from engine.commands.amendments import Amend
from engine.commands.corrections import Mispay, Undo, Void
from engine.commands.dealers import RotateDealers
from engine.commands.drop import RecountBox
from engine.commands.markers import IssueMarker, RepayMarker, SettleMarkers, TransferMarkers
from engine.commands.play import Play
from engine.commands.recounts import RecountTray
from engine.commands.reversals import Reverse
from engine.commands.seating import BuyIn, Move, Seat, Toke
from engine.commands.slips import RaiseSlip, SignSlip, VoidSlip
from engine.commands.staff import ChangeRole
from engine.commands.tables import ChangeLimits, CloseTable, CountTray
from tests import queries as q
from tests.service.casino import OPENER, chips, count_box, eur

WIN, LOSS = "1=100 T 9 T stand 9", "1=100 T 9 7 stand 9"
WHY = "Mis-keyed"
EVERYONE = ("bob", "dan", "rick", "cara")


def balances(pit):
    """The accounts that are not at zero. A debit is positive."""
    return {account: balance for account, balance in pit.balances().items() if balance != 0}


def positions(pit):
    return [player.position for player in pit.table().players]


def test_markers_and_slips_in_the_drop_the_win_and_the_books(pit):
    pit(Seat("BJ1", 1, "P1"))
    pit(BuyIn("BJ1", 1, eur(200)))
    pit(IssueMarker("BJ1", "P1", eur(1000)), "bob", "dan")
    pit.play(LOSS)
    pit(RepayMarker("BJ1", "P1", eur(300), "chips"), "bob", "dan")
    pit(RepayMarker("BJ1", "P1", eur(50), "cash"), "bob", "dan")
    pit(RaiseSlip("fill", "BJ1", chips(2000)), *EVERYONE)
    pit(RaiseSlip("credit", "BJ1", chips(700)), *EVERYONE)
    sheet = pit.close(closer=OPENER - 200 - 1000 + 100 + 300 + 2000 - 700, box=250)
    assert (sheet.drop, sheet.win_counted, sheet.hold_percent) == (1200, 100, Decimal("8.33"))
    assert (sheet.tray_variance, sheet.box_variance) == (0, 0)
    assert balances(pit) == {
        "cage": -1300,
        "count room": 250,
        "markers in the pit": 650,
        "table floats": 500,
        "win": -100,
    }


def test_a_marker_settled_at_the_cage_becomes_the_cages_money(pit):
    pit(IssueMarker("BJ1", "P1", eur(1000)), "bob", "dan")
    pit(TransferMarkers("P1"), "bob", "cara")
    pit(SettleMarkers("P1", eur(400)), "cara")
    pit.close(closer=OPENER - 1000)
    assert balances(pit) == {"cage": 400, "markers at the cage": 600, "table floats": -1000}


def test_a_toke_is_owed_to_the_dealers_and_is_not_the_trays(pit):
    pit(Seat("BJ1", 1, "P1"))
    pit(Toke("BJ1", 1, eur(5)))
    pit.close()
    assert balances(pit) == {"toke box": 5, "tokes owed to dealers": -5}


def test_a_credit_that_reaches_the_cage_short_is_booked_as_short(pit):
    pit(RaiseSlip("credit", "BJ1", chips(1000)), "bob", "dan", "rick")
    pit(SignSlip(1, received=chips(900)), "cara")
    pit.close(closer=OPENER - 1000)
    assert balances(pit) == {"cage": 900, "over and short": 100, "table floats": -1000}


@pytest.mark.parametrize(("kind", "sender"), [("fill", "cara"), ("credit", "dan")])
def test_a_voided_slip_leaves_nothing_in_the_books(pit, kind, sender):
    pit(RaiseSlip(kind, "BJ1", chips(1000)), "bob", sender)
    pit(VoidSlip(1, "Wrong"), "cara", "bea")
    pit.close()
    assert balances(pit) == {}


def test_a_short_tray_is_booked_as_short(pit):
    pit.close(closer=OPENER - 25)
    assert balances(pit) == {"over and short": 25, "table floats": -25}


def test_a_win_with_no_hand_log_is_booked_from_the_counts(pit):
    pit.open("BJ2", "eve", logged=False)
    pit.close("BJ2", OPENER + 300, dealer="eve")
    assert balances(pit) == {"table floats": 300, "win": -300}


def test_a_table_is_not_in_the_books_or_the_hold_until_its_box_is_counted(pit):
    pit(BuyIn("BJ1", 1, eur(100)))
    pit(CloseTable("BJ1", chips(OPENER - 100)), "bob", "dan")
    assert (balances(pit), pit.sheet().hold_percent) == ({}, None)


def test_recounts_of_a_spot_count_a_closer_and_a_box_leave_the_books_as_if_counted_right(pit):
    pit(BuyIn("BJ1", 1, eur(100)))
    spot = pit.count(OPENER - 170).position
    pit.close(closer=OPENER - 600, box=40)
    pit(RecountTray("BJ1", chips(OPENER - 100), WHY), "bob", "mia")
    pit(RecountTray("BJ1", chips(OPENER - 100), WHY, position=spot), "bob", "mia")
    pit(RecountBox("BJ1", eur(100), "Stuck"), "cora", "cole")
    assert balances(pit) == {"count room": 100, "table floats": -100}


def test_what_moved_while_the_log_was_off_is_win_and_no_variance(pit):
    pit(CountTray("BJ1", chips(OPENER - 25), logged=False, reason="Down"), "bob", "dan")
    pit(CountTray("BJ1", chips(OPENER + 275), logged=True, reason="Down"), "bob", "dan")
    assert pit.count(OPENER + 275).tray_variance == -25
    sheet = pit.close(closer=OPENER + 275)
    assert (sheet.tray_variance_before, sheet.tray_variance) == (-25, -25)


def test_a_spot_count_with_no_hand_log_has_no_variance(pit):
    pit.open("BJ2", "eve", logged=False)
    assert pit.count(OPENER + 300, "BJ2", "eve").tray_variance is None


def test_a_low_tray_is_judged_from_the_latest_count(pit):
    pit.count(12_800)  # 40% of the opener
    assert pit(BuyIn("BJ1", 1, eur(0.5))).warnings != []


def test_with_the_log_off_a_tray_is_low_by_what_was_bought_from_it(pit):
    pit.open("BJ2", "eve", logged=False)
    assert [len(pit(BuyIn("BJ2", seat, eur(9000))).warnings) for seat in (1, 2, 3)] == [0, 0, 1]


def test_the_logged_win_takes_in_every_box_and_every_round(pit):
    pit.play("1=100 2=25  T T 9 T T  stand stand  9")
    pit.play(LOSS)
    sheet = pit.close(closer=OPENER - 25)
    assert (sheet.rounds, sheet.win_logged, sheet.tray_variance) == (2, -25, 0)


@pytest.mark.parametrize(
    "correction", [Void("BJ1", 1, WHY), Mispay("BJ1", 1, 1, 0, WHY), Amend("BJ1", 1, "1=100 T 9 8 s 9", WHY)]
)
def test_the_variance_before_corrections_shows_what_a_correction_hid(pit, correction):
    pit.play(LOSS)
    pit(correction, "bob", "mia")
    sheet = pit.close()
    assert (sheet.tray_variance_before, sheet.tray_variance) == (-100, 0)


def test_a_round_undone_twice_over_still_counts_as_corrected(pit):
    for words in ("1=100 T 9 7", "stand", "9"):
        pit.play(words)
    pit(Undo("BJ1", WHY), "bob", "mia")
    pit(Undo("BJ1", WHY), "bob", "mia")
    pit.play("hit 3 stand 9")
    sheet = pit.close(closer=OPENER - 100)
    assert (sheet.tray_variance_before, sheet.tray_variance) == (-200, 0)


def test_the_box_variance_before_corrections_takes_in_every_correction(pit):
    pit(IssueMarker("BJ1", "P1", eur(1000)), "bob", "dan")
    bought = pit(BuyIn("BJ1", 1, eur(100))).position
    pit(Reverse(bought, WHY), "bob", "mia")
    repaid = pit(RepayMarker("BJ1", "P1", eur(30), "cash"), "bob", "dan").position
    pit(Reverse(repaid, WHY), "bob", "mia")
    pit.close(closer=OPENER - 1000, box=7)
    pit(RecountBox("BJ1", 0, "Stuck"), "cora", "cole")
    sheet = pit.sheet()
    assert (sheet.box_variance_before, sheet.box_variance) == (-123, 0)  # 7 found, 130 expected
    assert (sheet.tray_variance_before, sheet.tray_variance) == (100, 0)


def test_a_void_round_paid_nothing(pit):
    pit.play(WIN)
    pit(Void("BJ1", 1, WHY), "bob", "mia")
    assert pit.ask(q.ReplayRound("BJ1", 1)).net == {"1": 0}


def test_a_void_after_an_undone_settlement_takes_nothing_back_twice(pit):
    pit.play("1=100 T 9 T stand")
    pit.play("9")
    pit(Undo("BJ1", WHY), "bob", "mia")
    assert pit(Void("BJ1", 1, WHY), "bob", "mia").changes == {}
    assert pit.close().tray_variance == 0


def test_a_mispay_that_was_put_right_does_not_outlast_an_amendment(pit):
    pit.play(WIN)
    pit(Mispay("BJ1", 1, 1, eur(150), WHY), "bob", "mia")
    pit(Mispay("BJ1", 1, 1, eur(100), WHY), "bob", "mia")
    assert pit(Amend("BJ1", 1, LOSS, WHY), "bob", "mia").changes == {"1": -200}


def test_an_amendment_that_drops_a_mispaid_seat_takes_back_what_it_really_got(pit):
    pit.play(WIN)
    pit(Mispay("BJ1", 1, 1, eur(150), WHY), "bob", "mia")
    assert pit(Amend("BJ1", 1, "2=50 T 9 T stand 9", WHY), "bob", "mia").changes == {"1": -150, "2": 50}
    assert pit.ask(q.ReplayRound("BJ1", 1)).net == {"2": 50}


def test_the_felt_shows_the_real_results_of_its_own_round(pit):
    pit.play(WIN)
    pit.play("1=100 2=25  T T 9 T T  stand stand  9")
    shown = []
    for round, seat, net in ((1, 1, 0), (2, 1, 150), (2, 2, 30), (1, 1, 100)):
        pit(Mispay("BJ1", round, seat, eur(net), WHY), "bob", "mia")
        shown.append(list(pit.table().net.values()))
    assert shown == [[100, 25], [150, 25], [150, 30], [150, 30]]


@pytest.mark.parametrize(("happened", "variances"), [("10:29", [100, 0]), ("10:30", [0, 100])])
@pytest.mark.parametrize("command", [BuyIn("BJ1", 1, eur(100)), Play("BJ1", WIN)])
def test_a_late_entry_falls_before_a_count_only_if_its_minute_does(pit, command, happened, variances):
    pit.wait(minutes=30)
    pit.count(OPENER)
    pit.wait(minutes=5)
    pit(command, happened=happened)
    assert [stretch.variance for stretch in pit.close().stretches] == variances


def test_new_limits_bind_the_next_bet(pit):
    pit(ChangeLimits("BJ1", eur(200), eur(1000)))
    assert pit.refused(Play("BJ1", "1=100")) == "outside-limits"
    pit.play("1=1000")


def test_same_repeats_every_box_of_a_player_who_moved_both(pit):
    for seat in (1, 2):
        pit(Seat("BJ1", seat, "P1"))
    pit.play("1=100 2=25  T T 9 T T  stand stand  9")
    pit(Move("BJ1", 1, 5))
    pit(Move("BJ1", 2, 6))
    assert [(box.seat, box.hands[0].stake) for box in pit.play("same").boxes] == [(5, 100), (6, 25)]


def test_a_second_seat_adds_to_what_a_player_brought(pit):
    pit(Seat("BJ1", 1, "P1", brought=eur(50)))
    pit(Seat("BJ1", 2, "P1", brought=eur(20)))
    assert positions(pit) == [70]


def test_a_dealer_who_only_stood_at_a_table_may_not_count_its_box(pit):
    pit(RotateDealers((("BJ1", "eve"),)))
    pit(RotateDealers((("BJ1", "dan"),)))
    pit(CloseTable("BJ1", chips(OPENER)), "bob", "dan")
    pit(ChangeRole("eve", "counter"), "mia")
    assert pit.refused(count_box(0), "cora", "eve") == "not-permitted"


def test_the_felt_shows_a_round_as_it_was_amended(pit):
    pit.play(WIN)
    pit(Amend("BJ1", 1, "1=50 T 9 7 stand 9", WHY), "bob", "mia")
    assert pit.table().net == {"1": -50}
    assert pit.play("same").boxes[0].hands[0].stake == 50


def test_same_follows_an_amendment_to_another_seat(pit):
    pit(Seat("BJ1", 2, "P1"))
    pit.play(WIN)
    pit(Amend("BJ1", 1, "2=100 T 9 T stand 9", WHY), "bob", "mia")
    assert [box.seat for box in pit.play("same").boxes] == [2]


def test_a_guest_who_turns_out_to_be_a_seated_patron_adds_to_the_patrons_position(pit):
    pit(Seat("BJ1", 1, "P1", brought=eur(1000)))
    pit(Seat("BJ1", 2, brought=eur(2000)))
    for seat, cash, toke in ((1, 300, 1), (2, 400, 2)):
        pit(BuyIn("BJ1", seat, eur(cash)))
        pit(Toke("BJ1", seat, eur(toke)))
    pit.play("1=10 2=25  T T 9 T T  stand stand  9")
    pit(Seat("BJ1", 2, "P1", brought=eur(5000)))
    assert positions(pit) == [8732]  # 8,000 brought, 700 bought, 35 won, 3 tipped
    pit(Void("BJ1", 1, WHY), "bob", "mia")
    assert positions(pit) == [8697]


def test_every_toke_and_every_repayment_in_chips_comes_off_a_position(pit):
    pit(Seat("BJ1", 1, "P1"))
    pit(IssueMarker("BJ1", "P1", eur(1000)), "bob", "dan")
    for _ in range(2):
        pit(Toke("BJ1", 1, eur(5)))
        pit(RepayMarker("BJ1", "P1", eur(100), "chips"), "bob", "dan")
    assert positions(pit) == [790]


def test_a_reversed_buy_in_comes_off_the_cash_of_a_guest_who_changed_tables(pit):
    pit.open("BJ2", "eve")
    bought = pit(BuyIn("BJ1", 1, eur(6000))).position
    pit(Move("BJ1", 1, 4, "BJ2"))
    pit(Reverse(bought, WHY), "bob", "mia")
    assert pit(BuyIn("BJ2", 4, eur(4001))).warnings == []


def test_whoever_signed_at_a_table_may_not_count_its_box(pit):
    pit(RaiseSlip("fill", "BJ1", chips(1000)), *EVERYONE)
    pit(CloseTable("BJ1", chips(OPENER + 1000)), "bob", "dan")
    pit(ChangeRole("rick", "counter"), "mia")
    assert pit.refused(count_box(0), "cora", "rick") == "not-permitted"


def test_the_felt_shows_a_seat_that_an_amendment_added_to_a_mispaid_round(pit):
    pit.play(WIN)
    pit(Mispay("BJ1", 1, 1, eur(150), WHY), "bob", "mia")
    pit(Amend("BJ1", 1, "1=100 2=25  T T 9 T T  stand stand  9", WHY), "bob", "mia")
    assert pit.table().net == {"1": 150, "2": 25}


def test_guests_never_share_a_position(pit):
    pit(BuyIn("BJ1", 1, eur(100)))
    pit.play("2=10 3=25  T T 9 T T  stand stand  9")
    assert positions(pit) == [100, 10, 25]
