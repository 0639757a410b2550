from datetime import UTC, datetime, time

import msgspec
import pytest

from engine.blackjack.rules import PRESETS
from engine.commands.dealers import RotateDealers
from engine.commands.drop import CountBoxes
from engine.commands.drop_sheets import BoxCount
from engine.commands.play import Play
from engine.commands.recounts import RecountTray
from engine.commands.seating import BuyIn, Seat
from engine.commands.shifts import CloseShift, OpenShift
from engine.commands.staff import ChangeRole
from engine.commands.tables import CloseTable, CountTray, OpenTable, RollTable
from engine.refusal import Refusal, Status
from ledger.state.clock import Calendar, zone
from tests import queries as q
from tests.service.casino import OPENER, TERMINAL, chips, count_box, eur, kinds

WIN = "1=100 T 9 T stand 9"


def exceptions(pit):
    return kinds(pit.review().exceptions)


def test_a_check_by_itself_writes_nothing(pit):
    head = pit.play(WIN).position
    assert pit.play("dealer=18").position is None
    assert (pit.refused(Play("BJ1", "dealer=19")), pit.head) == ("check-failed", head)


@pytest.mark.parametrize(
    ("table", "minimum", "dealer", "people", "code"),
    [
        ("BJ1", 5, "eve", "bob eve", "table-open"),
        ("BJ2", 5, "dan", "bob dan", "dealer-busy"),
        ("BJ2", 5, "eve", "bob", "signature-needed"),
        ("BJ2", 5, "eve", "bob fay", "signature-needed"),
        ("BJ2", 5, "eve", "eve", "signature-needed"),
        ("BJ2", 5, "cara", "bob cara", "not-permitted"),
        ("BJ2", 5, "eve", "ada eve bob", "not-permitted"),
        ("BJ2", 600, "eve", "bob eve", "bad-limits"),
    ],
)
def test_what_stops_a_table_opening(pit, table, minimum, dealer, people, code):
    opening = OpenTable(table, "house", PRESETS["house"], eur(minimum), eur(500), dealer, chips(1000))
    assert pit.refused(opening, *people.split()) == code


def test_counts_are_blind(pit):
    pit(BuyIn("BJ1", 1, eur(1234)))
    pit.play(WIN)
    looks = (
        q.ShowFloor(),
        q.ListTables(),
        q.ShowShift(),
        q.ReportShift(),
        q.ReportDay(),
        q.ReportBalance(),
        q.ReportHold(),
        q.Reconcile("day"),
    )

    def seen():
        return msgspec.json.encode([pit.service.query(look, TERMINAL) for look in looks]).decode()

    assert "30666.00" not in seen()
    assert pit(CloseTable("BJ1", chips(30_000)), "bob", "dan").tray_variance == -666
    assert ("30666.00" in seen(), "1234.00" in seen()) == (True, False)
    assert pit(count_box(1200), "cora", "cole").box_variance == -34
    assert pit.sheet().box_expected == 1234


def test_a_shift_goes_from_open_through_provisional_to_final(pit):
    assert (pit.ask(q.ReportShift()).status, pit.refused(CloseShift())) == ("open", "tables-open")
    assert pit.refused(count_box(0), "cora", "cole") == "no-box"
    pit(CloseTable("BJ1", chips(OPENER)), "bob", "dan")
    pit(CloseShift())
    assert pit.reconcile(reconciled=False).status == "provisional"
    pit(count_box(0), "cora", "cole")
    report = pit.reconcile(reconciled=True)
    assert (report.shift, report.status, report.tables[0].hold_percent) == ("2026-06-12/day", "final", None)


def test_one_minor_unit_is_a_finding_and_variances_never_cancel(pit):
    pit.open("BJ2", "eve")
    pit(BuyIn("BJ1", 1, eur(100)))
    pit.close("BJ1", OPENER - 100, box="99.99")
    pit.close("BJ2", box="0.01", dealer="eve")
    pit(CloseShift())
    assert [str(finding.amount) for finding in pit.reconcile(reconciled=False).findings] == ["-0.01", "0.01"]


def test_a_box_is_counted_by_two_counters_who_did_not_work_its_table(pit):
    pit(BuyIn("BJ1", 1, eur(100)), "bea")
    pit(CloseTable("BJ1", chips(OPENER)), "bob", "dan")
    pit(ChangeRole("bea", "counter"), "mia")
    assert pit.refused(count_box(0), "cora", "CORA") == "signature-needed"
    assert pit.refused(count_box(0), "cora", "bea") == "not-permitted"


def test_a_roll_keeps_the_players_the_shoe_the_bets_and_the_numbering(pit):
    pit(Seat("BJ1", 1, "P1", brought=eur(500)))
    pit.play(WIN)
    assert pit.refused(RollTable("BJ1", chips(OPENER)), "bob", "dan") == "no-open-shift"
    pit(OpenShift("swing"))
    assert pit.refused(OpenShift("grave")) == "too-many-shifts"
    pit(RollTable("BJ1", chips(OPENER - 100)), "bob", "dan")
    assert pit(CloseShift()).shift == "2026-06-12/day"
    played = pit.play("same T 9 T stand 9")
    assert (played.round, played.net, played.shoe.dealt) == (2, {"1": 100}, 8)
    assert pit.table().players[0].position == 700
    assert (pit.sheet(shift="day").closer, pit.sheet().opener, exceptions(pit)) == (31_900, 31_900, [])
    assert pit.ask(q.ReplayRound("BJ1", 1)).shift == "2026-06-12/day"


@pytest.mark.parametrize(
    "command",
    [CloseTable("BJ1", chips(OPENER)), RollTable("BJ1", chips(OPENER)), CountTray("BJ1", chips(OPENER), logged=False)],
)
def test_a_round_must_be_finished_first(pit, command):
    pit(OpenShift("swing"))
    pit.play("1=10")
    assert pit.refused(command, "bob", "dan") == "mid-round"


def test_a_table_that_reopens_has_a_new_opener_and_a_new_box(pit):
    pit(BuyIn("BJ1", 1, eur(100)))
    pit.play(WIN)
    pit(CloseTable("BJ1", chips(OPENER - 200)), "bob", "dan")
    assert "last closer" in pit.open("bj1", "dan", "vegas", minimum=eur(10)).warnings[0]
    assert pit.play(WIN).round == 2
    pit(CloseTable("BJ1", chips(OPENER - 100)), "bob", "dan")
    either = pit.refusal(count_box(0), "cora", "cole")
    assert (either.code, either.message) == (
        "ambiguous-box",
        "This could be the box of BJ1 of 2026-06-12/day or BJ1 (2) of 2026-06-12/day.",
    )
    assert pit(CountBoxes((BoxCount("BJ1", 0, opening=2),)), "cora", "cole").box_variance == 0
    assert pit(count_box(100), "cora", "cole").box_variance == 0
    assert [(line.table, line.opening, line.box) for line in pit.review().tables] == [("BJ1", 1, 100), ("BJ1", 2, 0)]
    assert exceptions(pit) == ["opener-differs", "rules-change", "limits-change"]


def test_a_spot_count_places_a_loss_between_two_counts(pit):
    pit.play(WIN)
    pit(RotateDealers((("BJ1", "eve"),)))
    pit.count(OPENER - 100, dealer="eve")
    pit.play(WIN)
    pit.play(WIN)
    placed = pit.close(closer=OPENER - 337, dealer="eve").stretches[1]
    assert (placed.first_round, placed.last_round, placed.dealers, placed.variance) == (2, 3, ["eve"], -37)


def test_dealers_swap_in_one_step_and_a_round_stays_with_whoever_began_it(pit):
    pit.open("BJ2", "eve")
    pit.play("1=10 T 9 T")
    assert pit.refused(RotateDealers((("BJ1", "eve"),))) == "dealer-busy"
    pit(RotateDealers((("BJ1", "eve"), ("BJ2", "dan"))))
    assert "dealt by eve, not dan" in pit.play("stand 9", "dan").warnings[0]
    pit.play(WIN)
    assert [line.dealer for line in pit.ask(q.FindRounds(table="BJ1")).rounds] == ["dan", "eve"]


def test_a_bet_over_the_limit_needs_a_boss_and_is_then_paid_in_full(pit):
    assert pit.refused(Play("BJ1", "1=500.5")) == pit.refused(Play("BJ1", "1=4.5")) == "outside-limits"
    assert pit.refused(Play("BJ1", "1=600", override=True), "dan") == "signature-needed"
    assert pit(Play("BJ1", "1=600 6 5 5 double 9 T 3", override=True), "dan", "bob").net == {"1": 1200}
    assert pit.refused(Play("BJ1", "same")) == "outside-limits"
    assert exceptions(pit) == ["override", "large-win"]


def test_a_table_with_no_hand_log_has_a_counted_win_and_no_tray_variance(pit):
    pit.open("BJ2", "eve", logged=False)
    pit(BuyIn("BJ2", 1, eur(1000)))
    assert pit.refused(Play("BJ2", "1=10")) == "no-hand-log"
    sheet = pit.close("BJ2", OPENER - 700, box=900, dealer="eve")
    assert (sheet.win_counted, sheet.box_variance, sheet.logged_percent) == (200, -100, 0)
    assert (sheet.win_logged, sheet.tray_expected, sheet.tray_variance) == (None, None, None)


def test_a_terminal_down_for_twenty_minutes(pit):
    pit.play(WIN)
    pit.wait(minutes=60)
    pit(CountTray("BJ1", chips(OPENER - 125), logged=False, reason="Down"), "bob", "dan", happened="10:40")
    pit(CountTray("BJ1", chips(OPENER - 325), logged=True), "bob", "dan")
    pit(BuyIn("BJ1", 2, eur(500)), happened="10:50")
    pit.wait(minutes=20)
    sheet = pit.close(closer=OPENER - 325, box=500)
    # 25 was short before the log went off. In the stretch, 500 left the tray and 300 was won back.
    assert (sheet.win_unlogged, sheet.win_logged, sheet.win_counted, sheet.tray_variance) == (300, 200, 175, -25)
    assert 74 < sheet.logged_percent < 76
    assert exceptions(pit) == ["late-entry", "unlogged-stretch", "late-entry"]
    assert pit.refused(BuyIn("BJ1", 2, eur(5)), happened="2026-06-13 10:00") == "outside-time"


def test_a_card_that_the_shoe_cannot_hold_is_recorded_with_a_warning(pit):
    assert pit.play("burn=AS " * 6).warnings == []
    assert "cannot hold another A♠" in pit.play("1=10 AS").warnings[0]
    assert kinds(pit.ask(q.ShowFloor()).alerts) == exceptions(pit) == ["impossible-card"]
    assert pit.play("shuffle 9 AS").warnings == []


def test_a_table_is_rebuilt_at_any_position_or_time(pit):
    felts = []
    for words in ("1=10", "T 9 T", "stand 9", "same 8"):
        pit.wait(minutes=1)
        felts.append(pit.play(words))
    for felt in felts:
        shown = pit.table(at=str(felt.position))
        assert (shown.round, shown.boxes, shown.awaiting) == (felt.round, felt.boxes, felt.awaiting)
    assert pit.table(at="10:03").position == felts[1].position
    for position in ("1", "9999"):
        with pytest.raises(Refusal) as refused:
            pit.table(at=position)
        assert refused.value.code == "unknown-position"


@pytest.mark.parametrize(
    ("starts", "utc", "day"),
    [
        ("06:00", "2026-03-29 03:59", 28),
        ("06:00", "2026-03-29 04:00", 29),
        ("06:00", "2026-10-25 04:59", 24),
        ("06:00", "2026-10-25 05:00", 25),
        ("02:30", "2026-10-25 00:29", 24),
        ("02:30", "2026-10-25 00:30", 25),
        ("02:30", "2026-10-25 01:15", 25),
        ("00:00", "2026-06-11 22:00", 12),
    ],
)
def test_the_gaming_day_across_summer_time(starts, utc, day):
    calendar = Calendar(zone("Europe/Tirane"), time.fromisoformat(starts))
    assert calendar.gaming_day(datetime.fromisoformat(utc).replace(tzinfo=UTC)).day == day


def test_a_shift_is_named_after_its_gaming_day(casino):
    casino.now = datetime(2026, 10, 25, 4, 30, tzinfo=UTC)  # 05:30, after the clocks went back
    refusal = casino.refusal(OpenShift("grave"), happened="02:30")
    assert (refusal.code, refusal.status) == ("bad-time", Status.BAD_INPUT)
    assert casino(OpenShift("grave")).shift == "2026-10-24/grave"
    assert casino.refused(OpenShift("GRAVE")) == "shift-exists"


def test_the_opener_is_recounted_only_when_it_is_named(pit):
    assert pit.refused(RecountTray("BJ1", chips(OPENER + 25), "Slip"), "bob", "dan") == "unknown-count"
    pit(RecountTray("BJ1", chips(OPENER + 25), "Slip", opener=True), "bob", "dan")
    assert pit.sheet().opener == 32_025
