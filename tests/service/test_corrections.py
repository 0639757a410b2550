import pytest

from engine.commands.amendments import Amend
from engine.commands.audit import SignOff
from engine.commands.corrections import Mispay, Undo, Void
from engine.commands.drop import RecountBox
from engine.commands.markers import IssueMarker, RepayMarker, TransferMarkers
from engine.commands.recounts import RecountTray
from engine.commands.reversals import Reverse
from engine.commands.seating import BuyIn, Seat
from engine.commands.shifts import CloseShift, OpenShift
from engine.commands.tables import ChangeLimits, CloseTable, RollTable
from engine.refusal import Status
from tests import queries as q
from tests.service.casino import OPENER, chips, eur

WIN, LOSS = "1=100 T 9 T stand 9", "1=100 T 9 7 stand 9"
WHY = "Mis-keyed"
UNDO = Undo("BJ1", WHY)


def position(pit, seat=1):
    return next(player.position for player in pit.table().players if seat in player.seats)


def test_undo_in_a_running_round_needs_one_signature_and_goes_back_to_its_start(pit):
    pit.play(WIN)
    pit.play("1=25 2=25")
    pit.play("A 5 9 K 6")
    assert pit(UNDO, "dan").dealer.cards == ()
    assert position(pit) == 100  # the natural's 37.50 went back
    assert pit(UNDO, "dan").boxes == []
    assert pit.refused(UNDO, "bob", "dan") == "nothing-to-undo"
    again = pit.play("same")
    assert (again.round, [box.seat for box in again.boxes], again.shoe.dealt) == (2, [1], 4)
    assert [player.seats for player in pit.table().players] == [[1]]


def test_undo_of_a_settlement_reopens_the_round_and_counts_only_the_difference_as_corrected(pit):
    pit.play("1=100 T 9 9 stand")
    pit.play("A")
    assert pit.refused(UNDO, "dan") == "signature-needed"
    reopened = pit(UNDO, "bob", "dan")
    assert (reopened.round, reopened.settled, reopened.awaiting) == (1, False, "card")
    assert pit.play("8").net == {"1": 100}
    sheet = pit.close(closer=OPENER - 100)
    assert (sheet.rounds, sheet.tray_variance_before, sheet.tray_variance) == (1, -200, 0)


def test_undo_never_goes_past_a_count_or_another_correction(pit):
    pit.play(WIN)
    pit.count(OPENER - 100)
    assert pit.refused(UNDO, "bob", "mia") == "nothing-to-undo"
    pit.play(WIN)
    pit(Mispay("BJ1", 2, 1, 0, WHY), "bob", "dan")
    assert pit.refused(UNDO, "bob", "dan") == "nothing-to-undo"


def test_a_wrong_card_found_three_rounds_later(pit):
    for words in (LOSS, WIN, WIN, "1=5 T"):
        pit.play(words)
    assert pit(Amend("BJ1", 1, WIN, WHY), "bob", "dan").changes == {"1": 200}
    replay = pit.ask(q.ReplayRound("BJ1", 1))
    assert (" ".join(replay.words), " ".join(replay.keyed_words), replay.net) == (WIN, LOSS, {"1": 100})
    assert position(pit) == 300
    assert pit.play("9 T stand T").round == 4


def test_an_amendment_must_be_a_whole_and_different_round_within_the_limits_of_its_time(pit):
    pit.play(WIN)
    pit(ChangeLimits("BJ1", eur(200), eur(1000)))
    assert pit.refused(Amend("BJ1", 1, "1=100 T 9", WHY), "bob", "dan") == "round-unfinished"
    assert pit.refused(Amend("BJ1", 1, WIN, WHY), "bob", "dan") == "no-change"
    assert pit.refused(Amend("BJ1", 1, "1=600 T 9 T stand 9", WHY), "bob", "dan") == "outside-limits"
    assert pit.refused(Amend("BJ1", 2, LOSS, WHY), "bob", "dan") == "unknown-round"
    assert pit(Amend("BJ1", 1, "2=50 T 9 T stand 9", WHY), "bob", "dan").changes == {"1": -100, "2": 50}


def test_an_amendment_mends_the_shoe(pit):
    pit.open("BJ2", "eve", "single-deck")
    pit.play("1=10 TS 9S TH stand 9H", table="BJ2")
    pit(Amend("BJ2", 1, "1=10 TC 9S TH stand 9H", WHY), "bob", "dan")
    assert pit.play("1=10 TS", table="BJ2").warnings == []
    assert "cannot hold another T♣" in pit.play("TC", table="BJ2").warnings[0]


def test_a_void_gives_everything_back_and_its_number_is_not_used_again(pit):
    pit.play(WIN)
    pit.play("1=10 2=10 T T 6 5 3 hit 9")
    assert pit(Void("BJ1", 2, WHY), "bob", "dan").changes == {"1": 10}
    assert pit(Void("BJ1", 1, WHY), "bob", "dan").changes == {"1": -100}
    assert pit.refused(Void("BJ1", 1, WHY), "bob", "dan") == "round-void"
    assert pit.play(LOSS).round == 3
    sheet = pit.close(closer=OPENER + 100)
    assert (sheet.rounds, sheet.win_logged, sheet.tray_variance) == (1, 100, 0)


def test_the_tray_follows_a_mispay_and_then_its_putting_right(pit):
    pit.play(LOSS)
    pit(Mispay("BJ1", 1, 1, eur(100), WHY), "bob", "dan")
    replay = pit.ask(q.ReplayRound("BJ1", 1))
    assert (replay.due, replay.net, pit.sheet().win_logged) == ({"1": -100}, {"1": 100}, -100)
    assert pit.count(OPENER - 100).tray_variance == 0
    pit(Mispay("BJ1", 1, 1, eur(-100), "Repaid"), "bob", "mia")
    assert [stretch.variance for stretch in pit.close(closer=OPENER + 100).stretches] == [0, 0]


def test_a_void_of_a_mispaid_round_takes_back_what_was_really_paid(pit):
    pit.play(WIN)
    pit(Mispay("BJ1", 1, 1, eur(150), WHY), "bob", "dan")
    assert pit(Void("BJ1", 1, WHY), "bob", "dan").changes == {"1": -150}


@pytest.mark.parametrize(
    ("net", "people", "status"),
    [
        (1100, "bob dan", Status.DONE),
        (1100.5, "bob dan", Status.REFUSED),
        (1100.5, "bob mia", Status.DONE),
        (0, "bob", Status.REFUSED),
        (0, "bob cara", Status.REFUSED),
        (0, "dan eve", Status.REFUSED),
    ],
)
def test_who_must_sign_a_correction(pit, net, people, status):
    pit.play(WIN)
    assert pit.status(Mispay("BJ1", 1, 1, eur(net), WHY), *people.split()) == status


def test_reaching_back_past_a_count_needs_a_manager_and_mends_that_stretch(pit):
    pit.play(LOSS)
    assert pit.count(OPENER - 100).tray_variance == -200
    assert pit.refused(Amend("BJ1", 1, WIN, WHY), "bob", "dan") == "signature-needed"
    pit(Amend("BJ1", 1, WIN, WHY), "bob", "mia")
    assert [stretch.variance for stretch in pit.close(closer=OPENER - 100).stretches] == [0, 0]


def test_a_buy_in_keyed_ten_times_too_big(pit):
    pit(Seat("BJ1", 1, "P1"))
    wrong = pit(BuyIn("BJ1", 1, eur(15_000))).position
    pit(Reverse(wrong, "Zero"), "bob", "mia")
    assert pit.refused(Reverse(wrong, "Zero"), "bob", "mia") == "not-reversible"
    assert pit(BuyIn("BJ1", 1, eur(1500))).warnings == []
    assert (position(pit), pit.ask(q.ReportCash()).players) == (1500, [])
    sheet = pit.close(closer=OPENER - 1500, box=1500)
    assert (sheet.tray_variance_before, sheet.box_variance_before) == (15_000, -15_000)
    assert (sheet.tray_variance, sheet.box_variance) == (0, 0)
    assert {line.name: line.moved for line in pit.review().corrections_by_signer} == {"bob": 15_000, "mia": 15_000}


def test_a_reversal_mends_the_patrons_credit(pit):
    issued = pit(IssueMarker("BJ1", "P1", eur(1000)), "bob", "dan").position
    repaid = pit(RepayMarker("BJ1", "P1", eur(400), "cash"), "bob", "dan").position
    assert pit.refused(Reverse(issued, WHY), "bob", "dan") == "not-reversible"
    assert pit(Reverse(repaid, WHY), "bob", "dan").owed == 1000
    pit(TransferMarkers("P1"), "bob", "cara")
    assert pit(Reverse(issued, WHY), "bob", "dan", "cara", "mia").owed == 0
    assert pit.close().drop == 0
    assert set(pit.balances().values()) == {0}


def test_only_money_outside_a_round_is_reversed(pit):
    played = pit.play(WIN).position
    assert pit.refused(Reverse(played, WHY), "bob", "dan") == "not-reversible"
    assert pit.refused(Reverse(played + 1, WHY), "bob", "dan") == "unknown-position"


@pytest.mark.parametrize("how", [CloseTable, RollTable])
def test_rounds_and_money_are_corrected_only_until_the_table_closes_or_rolls(pit, how):
    bought = pit(BuyIn("BJ1", 1, eur(100))).position
    pit.play(WIN)
    pit(OpenShift("swing"))
    pit(how("BJ1", chips(OPENER)), "bob", "dan")
    for command in (
        Reverse(bought, "Late"),
        Void("BJ1", 1, "Late"),
        Amend("BJ1", 1, LOSS, "Late"),
        Mispay("BJ1", 1, 1, 0, "Late"),
    ):
        assert pit.refused(command, "bob", "mia") == "too-late"


def test_a_recount_of_a_roll_mends_its_closer_and_its_opener(pit):
    pit(OpenShift("swing"))
    pit(RollTable("BJ1", chips(OPENER - 500)), "bob", "dan")
    pit(RecountTray("BJ1", chips(OPENER), WHY), "bob", "dan")
    day, swing = pit.sheet(shift="day"), pit.close()
    assert (day.closer, day.tray_variance_before, day.tray_variance) == (32_000, -500, 0)
    assert (swing.opener, swing.tray_variance_before, swing.tray_variance) == (32_000, 500, 0)


def test_a_recount_of_an_earlier_count_needs_a_manager(pit):
    recount = RecountTray("BJ1", chips(OPENER), WHY, position=pit.count(OPENER + 100).position)
    pit.close()
    assert pit.refused(recount, "bob", "dan") == "signature-needed"
    pit(recount, "bob", "mia")
    assert [count.variance for count in pit.ask(q.ListCounts("BJ1")).counts] == [None, 0, 0]


def test_recounts_end_with_the_sign_off(pit):
    pit(BuyIn("BJ1", 1, eur(100)))
    pit.close(closer=OPENER - 100, box=50)
    pit(RecountBox("BJ1", eur(100), "Stuck"), "cora", "cole")
    assert (pit.sheet().box_variance_before, pit.sheet().box_variance) == (-50, 0)
    pit(CloseShift())
    pit(SignOff(), "ada")
    assert pit.refused(RecountBox("BJ1", eur(90), "Again"), "cora", "cole") == "too-late"
    assert pit.refused(RecountTray("BJ1", chips(OPENER), WHY), "bob", "dan") == "too-late"


def test_a_virtual_card_is_never_taken_back(pit):
    pit.open("V1", "eve", virtual=True)
    pit.play("1=10", table="V1")
    pit(Undo("V1", WHY))
    assert len(pit.play("1=10 go", table="V1").boxes[0].hands[0].cards) == 2
    for command in (Undo("V1", WHY), Amend("V1", 1, WIN, WHY)):
        assert pit.refused(command, "bob", "dan") == "virtual-shoe"
    pit(Void("V1", 1, WHY), "bob", "dan")
