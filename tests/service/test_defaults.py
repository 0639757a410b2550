"""What is right with no setting changed."""

from datetime import date
from decimal import Decimal

import pytest

from engine.blackjack.rules import PRESETS
from engine.commands.adjustments import Adjust
from engine.commands.audit import Explain, SignOff
from engine.commands.casino import ChangeSettings
from engine.commands.markers import IssueMarker, SettleMarkers, TransferMarkers
from engine.commands.patrons import Exclude, ImportPatrons, Listing, Register
from engine.commands.pit_log import Pay
from engine.commands.play import Play
from engine.commands.ratings import Rate
from engine.commands.recounts import CancelSlip
from engine.commands.reversals import Reverse
from engine.commands.seating import BuyIn, Leave, Move, Seat
from engine.commands.shifts import CloseShift, OpenShift
from engine.commands.slips import RaiseSlip
from engine.commands.staff import ChangePin
from engine.commands.tables import RollTable
from engine.streams.casino import GameTerms
from ledger.api.credentials import Pin
from ledger.api.requests import Private
from tests import queries as q
from tests.floor import OPENER
from tests.postgres import sql
from tests.service.casino import chips, eur, kinds, pin, stack

DAY = date(2026, 6, 12)


def end_the_day(pit, **counts):
    pit.close(**counts)
    pit(CloseShift())


def cage_lines(pit, period):
    lines = pit.ask(q.SummariseJournal(period)).journal
    return [(str(line.day), line.debit) for line in lines if line.account == "cage"]


@pytest.fixture
def owing(pit):
    """P1 owes 1,000 at the cage, and the last shift was on 12 June."""
    pit(IssueMarker("BJ1", "P1", eur(1000)), "bob", "dan")
    pit(TransferMarkers("P1"), "bob", "cara")
    end_the_day(pit, closer=OPENER - 1000)
    return pit


def test_a_marker_is_settled_on_its_own_day_though_no_shift_opened(owing):
    owing.wait(days=30)
    owing(SettleMarkers("P1", eur(300)), "cara")
    owing(SettleMarkers("P1", eur(200)), "cara", happened="2026-07-03 12:00")
    assert cage_lines(owing, "2026-06") == []
    assert cage_lines(owing, "2026-07") == [("2026-07-03", 200), ("2026-07-12", 300)]
    owed = [owing.ask(q.ReportMarkers(day)).markers[0].at_cage for day in ("2026-06", "2026-07-03", "2026-07-12")]
    assert owed == [1000, 800, 500]
    balance = {line.account: line for line in owing.ask(q.ReportBalance("2026-07")).accounts}["markers at the cage"]
    assert (balance.opening, balance.closing) == (1000, 500)


def test_a_settlement_is_not_booked_before_the_marker_got_there_or_into_a_signed_off_day(owing):
    owing(Explain("Played elsewhere", "BJ1"), "ada")
    owing(SignOff(), "ada")
    assert owing.refused(SettleMarkers("P1"), "cara", happened="2026-06-12 09:00") == "outside-time"
    owing(SettleMarkers("P1"), "cara")
    assert cage_lines(owing, "2026-06") == [("2026-06-13", 1000)]


@pytest.fixture
def filled_twice(pit):
    for _ in range(2):
        pit(RaiseSlip("fill", "BJ1", stack(100, 20)), "bob", "cara", "rick", "dan")
    pit.play("1=25 push", "dan")
    end_the_day(pit, closer=OPENER + 2000)
    return pit


def shortages(pit):
    return {each.name: each.shortages for each in pit.ask(q.ReportVariances("2026-06")).people}


def test_a_slip_that_was_keyed_twice_counts_once_and_against_nobody(filled_twice):
    assert shortages(filled_twice)["dan"] == 2000
    filled_twice(CancelSlip(2, "The same as 1"), "cara", "mia")
    review = filled_twice.review()
    assert sum(each.amount for each in review.concerns) == 2000
    assert [(each.name, each.moved) for each in review.corrections_by_signer] == [("cara", 2000), ("mia", 2000)]
    assert shortages(filled_twice)["dan"] == 0


def test_an_adjustment_reaches_the_months_hold_its_exceptions_and_its_people(filled_twice):
    pit = filled_twice
    pit(Explain("Not known yet", "BJ1"), "ada")
    pit(SignOff(), "ada")
    assert pit.ask(q.ReportDay("2026-06")).tables[0].assessment == "investigate"
    pit.wait(days=3)
    pit(Adjust(DAY, "Keyed twice", slip=2), "ada", "mia")
    pit(Adjust(DAY, "Stuck in the box", "BJ1", box=eur(100)), "ada", "mia")
    held = pit.ask(q.ReportHold("2026-06")).totals.day
    assert (held.win, held.adjustments, held.win_adjusted, held.hold_adjusted_percent) == (-2000, 2100, 100, 100)
    for period in ("2026-06", "2026-06-15", "2026-06-01..2026-06-13"):
        assert kinds(pit.ask(q.ReportExceptions(period)).exceptions) == ["adjustment"] * 2
    assert shortages(pit)["dan"] == 0


def test_a_days_large_cash_keeps_the_lowest_threshold_that_it_had(pit):
    pit(BuyIn("BJ1", 1, eur(11_000)))
    pit(ChangeSettings({"large_cash": eur(20_000)}), "mia")
    pit(BuyIn("BJ1", 2, eur(3000)))
    end_the_day(pit, closer=OPENER - 14_000, box=14_000)
    for later in (50_000, 2000):
        pit(ChangeSettings({"large_cash": eur(later)}), "mia")
        found = pit.ask(q.ReportCash(str(DAY)))
        assert (found.threshold, [line.cash_in for line in found.players]) == (10_000, [11_000])


@pytest.mark.parametrize(("table", "seat", "amounts"), [("AR1", 0, [12_000]), ("BJ1", 1, [6000, 5000])])
def test_large_cash_is_an_exception_until_a_reversal_takes_it_back_under(pit, table, seat, amounts):
    pit.open("AR1", "eve", game="roulette")
    first, *_ = [pit(BuyIn(table, seat, eur(amount))).position for amount in amounts]
    assert kinds(pit.review().exceptions) == ["large-cash"]
    assert [line.cash_in for line in pit.ask(q.ReportCash()).players] == [sum(amounts)]
    pit(Reverse(first, "Mis-keyed"), "bob", "mia")
    assert (kinds(pit.review().exceptions), pit.ask(q.ReportCash()).players) == (["reversal"], [])


@pytest.fixture
def rated(pit):
    """P1 has bought 1,000 at roulette, and is rated at 100: a theoretical loss of 100 an hour."""
    pit(ChangeSettings({}, GameTerms("roulette", 40, 2500)), "mia")
    pit.open("AR1", "eve", game="roulette")
    pit(Seat("AR1", 1, "P1"))
    pit(BuyIn("AR1", 1, eur(1000)))
    pit(Rate("AR1", 1, eur(100)))
    return pit


def minutes(pit):
    return sum(visit.minutes for visit in pit.ask(q.ReportRatings("2026-06")).visits)


def test_a_rating_stays_behind_at_a_table_that_logs_hands_and_no_chips_are_invented(rated):
    rated.wait(hours=1)
    rated(Move("AR1", 1, 1, "BJ1"))
    rated.wait(hours=96)
    (player,) = rated.table().players
    assert (minutes(rated), player.average, player.brought, player.position) == (60, None, 0, 0)


def test_chips_that_were_seen_moving_are_the_next_tables(rated):
    rated.wait(hours=1)
    rated(Move("AR1", 1, 1, "BJ1", eur(250)))
    assert rated.table().players[0].brought == 250


def test_a_rating_ends_eight_hours_after_a_boss_last_gave_it_whatever_rolls(rated):
    rated.wait(hours=2)
    rated(Rate("AR1", 1, eur(100)))
    rated.wait(hours=4)
    rated(OpenShift("swing"))
    rated(RollTable("AR1", chips(OPENER)), "bob", "eve")
    rated.wait(hours=90)
    assert minutes(rated) == 10 * 60
    rated(Leave("AR1", 1))
    assert minutes(rated) == 10 * 60


@pytest.mark.parametrize(
    ("words", "net"),
    [
        ("1.net=-10 1.behind.blackjack", None),
        ("1.net=-10 1.behind.win", None),
        ("1.net=-10 1.behind.push", None),
        ("1.behind.win 1.net=-20", None),
        ("1.net=10 1.behind.net=80", None),
        ("1.net=20 1.behind.blackjack", None),
        ("1.net=-5 1.behind.win", None),
        ("1.net=20 1.behind.lose", None),
        ("1.net=-20 1.behind.lose", "-10"),
        ("1.net=-20 1.behind.net=-20", "-20"),
        ("1.net=15 1.behind.blackjack", "15"),
        ("1.net=0 1.behind.win", "10"),  # a split that won one hand, and the bet behind stayed on it
        ("8 9 8 split decline T stand 1.net=-20 1.behind.lose", "-10"),
    ],
)
def test_a_rider_goes_the_way_of_its_boxs_net(pit, words, net):
    call = Play("BJ1", f"1=10 1.behind=10 {words}")
    if net is None:
        assert pit.refused(call) == "impossible-result"
    else:
        assert pit(call).net["1.behind"] == Decimal(net)


@pytest.mark.parametrize("rider", ["toke", "match"])
def test_nor_does_any_other_rider_win_on_a_losing_hand(pit, rider):
    assert pit.refused(Play("BJ1", f"1=10 1.{rider}=10 1.net=-10 1.{rider}.win")) == "impossible-result"


def test_a_split_with_a_double_for_less_can_be_keyed_as_a_net(pit):
    pit.open("BJ2", "eve", "european")
    assert [pit.play(f"1=10 1.net={net}", table="BJ2").net["1"] for net in (-26, 3)] == [-26, 3]
    most = 20 * PRESETS["european"].max_hands
    assert pit.refused(Play("BJ2", f"1=10 1.net={most + 1}")) == "impossible-result"


def test_paper_from_before_a_patron_was_barred_can_still_be_keyed(pit):
    pit(Seat("BJ1", 1, "P1"))
    pit.wait(minutes=10)
    pit(Exclude("P1"), private=Private(reasons={"P1": "Asked"}))
    assert pit.refused(Play("BJ1", "1=10 win")) == "patron-excluded"
    assert pit.play("1=10 win", happened="10:05").settled


def test_a_payment_larger_than_the_tray_is_refused(pit):
    assert pit.refused(Pay("BJ1", eur(OPENER + 100), "Why", goodwill=True), "mia", "dan") == "over-the-tray"


def test_a_barred_id_with_other_leading_zeros_needs_a_manager(pit):
    pit(Register("004217"))
    pit(Exclude("004217"))
    assert pit.refused(Register("4217")) == "signature-needed"


@pytest.mark.parametrize(
    "easy", ["7301", "73019", "123456", "654321", "111111", "121212", "730730", "112233", "890123"]
)
def test_a_new_pin_is_not_short_nor_a_run_nor_a_repeat(casino, easy):
    assert casino.refused(ChangePin(), "bob", private=Private(new_pin=easy)) == "bad-pin"


def test_a_pins_hash_that_is_swapped_in_opens_nothing(pit):
    ((own,),) = sql(pit.database, "SELECT hash FROM pins WHERE name = 'mia'")
    sql(pit.database, "UPDATE pins SET hash = (SELECT hash FROM pins WHERE name = 'dan') WHERE name = 'mia'")
    as_mia = Pin("mia", pin("dan").pin)
    assert pit.refused(ChangeSettings({"comp_percent": 90}), as_mia) == "pin-swapped"
    sql(pit.database, f"UPDATE pins SET hash = '{own}' WHERE name = 'mia'")
    assert pit(ChangeSettings({"comp_percent": 20}), "mia").position


def test_each_report_says_when_the_controls_are_not_strict(pit):
    assert pit.service.query(q.ReportHold(), "desk").controls == "strict"
    assert pit(ChangeSettings({"controls": "strict"}), "mia").position is None
    pit(ChangeSettings({"controls": "usual"}), "mia")
    pit(ChangeSettings({"comp_percent": 20}), "mia")
    assert pit.service.query(q.ReportHold(), "desk").controls == "usual"


def test_a_sheet_gives_no_credit_to_an_id_that_it_has_under_another_name(pit):
    sheet = ImportPatrons((Listing("P1", eur(9000)),))
    assert pit.refused(sheet, "mia", private=Private(names={"P1": "Someone Else"})) == "bad-sheet"
    assert pit(sheet, "mia", private=Private(names={"P1": "PATRON, E."})).position
