import json
from datetime import UTC, datetime, time

import pytest

from ledger.state.clock import Calendar, zone
from tests.floor import OPENER, Floor, chips

WIN = "1=100 T 9 T stand 9"


def kinds(pit, shift=""):
    return [row["kind"] for row in pit(f"report shift {shift}")["exceptions"]]


def test_play_answers_as_the_interface_says(pit):
    fields = ("table", "round", "settled", "net", "awaiting")
    answers = [pit(f"play bj1 {words}") for words in ("1=25 3=50", "KS", "5H AD 9C 6S", "go", "stand double TD 9S")]
    assert [answer["awaiting"] for answer in answers] == ["bets", "card", "insurance", "decision", "bets"]
    assert [answers[0][field] for field in fields] == ["BJ1", 1, False, None, "bets"]
    assert [answers[-1][field] for field in fields] == ["BJ1", 1, True, {"1": "-25.00", "3": "100.00"}, "bets"]
    assert [answer["position"] - answers[0]["position"] for answer in answers] == [0, 1, 2, 3, 4]


def test_a_check_by_itself_writes_nothing(pit):
    head = pit(f"play BJ1 {WIN}")["position"]
    assert pit("play BJ1 dealer=18")["position"] is None
    assert (pit.refused("play BJ1 dealer=19"), pit.head) == ("check-failed", head)


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ("BJ1 --dealer eve --sign eve", "table-open"),
        ("BJ2 --dealer dan --sign dan", "dealer-busy"),
        ("BJ2 --dealer eve", "signature-needed"),
        ("BJ2 --dealer eve --sign fay", "signature-needed"),
        ("BJ2 --dealer eve --as eve", "signature-needed"),
        ("BJ2 --dealer cara --sign cara", "not-permitted"),
        ("BJ2 --dealer eve --sign eve --sign bob --as ada", "not-permitted"),
        ("BJ2 --dealer eve --sign eve --min 600", "bad-limits"),
    ],
)
def test_what_stops_a_table_opening(pit, options, code):
    assert pit.refused(f"table open --min 5 --max 500 --chips 100x10 {options}") == code


def test_counts_are_blind(pit):
    pit("buy-in BJ1 --seat 1 --cash 1234")
    pit(f"play BJ1 {WIN}")
    looks = (
        "status",
        "table list",
        "shift show",
        "report shift",
        "report day",
        "report balance",
        "report hold",
        "audit reconcile day",
    )

    def seen():
        return json.dumps([pit.attempt(look)[1] for look in looks])

    assert "30666.00" not in seen()
    assert pit(f"table close BJ1 --chips {chips(30_000)} --sign dan")["tray_variance"] == "-666.00"
    assert ("30666.00" in seen(), "1234.00" in seen()) == (True, False)
    assert pit("drop count BJ1 --cash 1200 --as cora --sign cole")["box_variance"] == "-34.00"
    assert pit.sheet()["box_expected"] == "1234.00"


def test_a_shift_goes_from_open_through_provisional_to_final(pit):
    assert (pit("report shift")["status"], pit.refused("shift close")) == ("open", "tables-open")
    assert pit.refused("drop count BJ1 --cash 0 --as cora --sign cole") == "no-box"
    pit(f"table close BJ1 --chips {chips(OPENER)} --sign dan")
    pit("shift close")
    assert pit("audit reconcile", status=4)["status"] == "provisional"
    pit("drop count BJ1 --cash 0 --as cora --sign cole")
    report = pit("audit reconcile")
    assert (report["shift"], report["status"], report["tables"][0]["hold_percent"]) == ("2026-06-12/day", "final", None)


def test_one_minor_unit_is_a_finding_and_variances_never_cancel(pit):
    pit.open("BJ2", "eve")
    pit("buy-in BJ1 --seat 1 --cash 100")
    pit.close("BJ1", OPENER - 100, box="99.99")
    pit.close("BJ2", box="0.01", dealer="eve")
    pit("shift close")
    assert [finding["amount"] for finding in pit("audit reconcile", status=4)["findings"]] == ["-0.01", "0.01"]


def test_a_box_is_counted_by_two_counters_who_did_not_work_its_table(pit):
    pit("buy-in BJ1 --seat 1 --cash 100 --as bea")
    pit(f"table close BJ1 --chips {chips(OPENER)} --sign dan")
    pit("staff role bea --role counter --as mia")
    assert pit.refused("drop count BJ1 --cash 0 --as cora --sign CORA") == "signature-needed"
    assert pit.refused("drop count BJ1 --cash 0 --as cora --sign bea") == "not-permitted"


def test_a_roll_keeps_the_players_the_shoe_the_bets_and_the_numbering(pit):
    pit("seat BJ1 1 --patron P1 --brought 500")
    pit(f"play BJ1 {WIN}")
    assert pit.refused(f"table roll BJ1 --chips {chips(OPENER)} --sign dan") == "no-open-shift"
    pit("shift open swing")
    assert pit.refused("shift open grave") == "too-many-shifts"
    pit(f"table roll BJ1 --chips {chips(OPENER - 100)} --sign dan")
    assert pit("shift close")["shift"] == "2026-06-12/day"
    played = pit("play BJ1 same T 9 T stand 9")
    assert (played["round"], played["net"], played["shoe"]["dealt"]) == (2, {"1": "100.00"}, 8)
    assert pit("table show BJ1")["players"][0]["position"] == "700.00"
    assert (pit.sheet(shift="day")["closer"], pit.sheet()["opener"], kinds(pit)) == ("31900.00", "31900.00", [])
    assert pit("replay BJ1 1")["shift"] == "2026-06-12/day"


@pytest.mark.parametrize("how", ["close BJ1", "roll BJ1", "log BJ1 off"])
def test_a_round_must_be_finished_first(pit, how):
    pit("shift open swing")
    pit("play BJ1 1=10")
    assert pit.refused(f"table {how} --chips {chips(OPENER)} --sign dan") == "mid-round"


def test_a_table_that_reopens_has_a_new_opener_and_a_new_box(pit):
    pit("buy-in BJ1 --seat 1 --cash 100")
    pit(f"play BJ1 {WIN}")
    pit(f"table close BJ1 --chips {chips(OPENER - 200)} --sign dan")
    assert "last closer" in pit.open("bj1", "dan", "--rules vegas --min 10 --max 500")["warnings"][0]
    assert pit(f"play BJ1 {WIN}")["round"] == 2
    pit(f"table close BJ1 --chips {chips(OPENER - 100)} --sign dan")
    for cash in (100, 0):
        assert pit(f"drop count BJ1 --cash {cash} --as cora --sign cole")["box_variance"] == "0.00"
    assert [(row["table"], row["opening"], row["box"]) for row in pit("report shift")["tables"]] == [
        ("BJ1", 1, "100.00"),
        ("BJ1", 2, "0.00"),
    ]
    assert kinds(pit) == ["opener-differs", "rules-change", "limits-change"]


def test_a_spot_count_places_a_loss_between_two_counts(pit):
    pit(f"play BJ1 {WIN}")
    pit("dealer rotate BJ1=eve")
    pit(f"table count BJ1 --chips {chips(OPENER - 100)} --sign eve")
    pit(f"play BJ1 {WIN}")
    pit(f"play BJ1 {WIN}")
    placed = pit.close(closer=OPENER - 337, dealer="eve")["stretches"][1]
    assert (placed["first_round"], placed["last_round"], placed["dealers"], placed["variance"]) == (
        2,
        3,
        ["eve"],
        "-37.00",
    )


def test_dealers_swap_in_one_step_and_a_round_stays_with_whoever_began_it(pit):
    pit.open("BJ2", "eve")
    pit("play BJ1 1=10 T 9 T")
    assert pit.refused("dealer rotate BJ1=eve") == "dealer-busy"
    pit("dealer rotate BJ1=eve BJ2=dan")
    assert "dealt by eve, not dan" in pit("play BJ1 stand 9 --as dan")["warnings"][0]
    pit(f"play BJ1 {WIN}")
    assert [row["dealer"] for row in pit("rounds BJ1")["rounds"]] == ["dan", "eve"]


def test_a_bet_over_the_limit_needs_a_boss_and_is_then_paid_in_full(pit):
    assert pit.refused("play BJ1 1=500.5") == pit.refused("play BJ1 1=4.5") == "outside-limits"
    assert pit.refused("play BJ1 1=600 --override --as dan") == "signature-needed"
    assert pit("play BJ1 1=600 6 5 5 double 9 T 3 --override --as dan --sign bob")["net"] == {"1": "1200.00"}
    assert pit.refused("play BJ1 same") == "outside-limits"
    assert kinds(pit) == ["override", "large-win"]


def test_a_table_with_no_hand_log_has_a_counted_win_and_no_tray_variance(pit):
    pit.open("BJ2", "eve", "--log none")
    pit("buy-in BJ2 --seat 1 --cash 1000")
    assert pit.refused("play BJ2 1=10") == "no-hand-log"
    sheet = pit.close("BJ2", OPENER - 700, box=900, dealer="eve")
    unknown = ("win_logged", "tray_expected", "tray_variance")
    assert [sheet[name] for name in ("win_counted", "box_variance", "logged_percent", *unknown)] == [
        "200.00",
        "-100.00",
        "0.00",
        None,
        None,
        None,
    ]


def test_a_terminal_down_for_twenty_minutes(pit):
    pit(f"play BJ1 {WIN}")
    pit.wait(minutes=60)
    pit(f"table log BJ1 off --chips {chips(OPENER - 125)} --happened 10:40 --reason Down --sign dan")
    pit(f"table log BJ1 on --chips {chips(OPENER - 325)} --sign dan")
    pit("buy-in BJ1 --seat 2 --cash 500 --happened 10:50")
    pit.wait(minutes=20)
    sheet = pit.close(closer=OPENER - 325, box=500)
    # 25 was short before the log went off. In the stretch, 500 left the tray and 300 was won back.
    assert [sheet[name] for name in ("win_unlogged", "win_logged", "win_counted", "tray_variance")] == [
        "300.00",
        "200.00",
        "175.00",
        "-25.00",
    ]
    assert 74 < float(sheet["logged_percent"]) < 76
    assert kinds(pit) == ["late-entry", "unlogged-stretch", "late-entry"]
    assert pit.refused('buy-in BJ1 --seat 2 --cash 5 --happened "2026-06-13 10:00"') == "outside-time"


def test_a_card_that_the_shoe_cannot_hold_is_recorded_with_a_warning(pit):
    assert pit("play BJ1 " + "burn=AS " * 6)["warnings"] == []
    assert "cannot hold another A♠" in pit("play BJ1 1=10 AS")["warnings"][0]
    assert [alert["kind"] for alert in pit("status")["alerts"]] == kinds(pit) == ["impossible-card"]
    assert pit("play BJ1 shuffle 9 AS")["warnings"] == []


def test_a_table_is_rebuilt_at_any_position_or_time(pit):
    felts = []
    for words in ("1=10", "T 9 T", "stand 9", "same 8"):
        pit.wait(minutes=1)
        felts.append(pit(f"play BJ1 {words}"))
    for felt in felts:
        shown = pit(f"table show BJ1 --at {felt['position']}")
        assert [shown[name] for name in ("round", "boxes", "awaiting")] == [
            felt[name] for name in ("round", "boxes", "awaiting")
        ]
    assert pit("table show BJ1 --at 10:03")["position"] == felts[1]["position"]
    assert pit.refused("table show BJ1 --at 1") == pit.refused("table show BJ1 --at 9999") == "unknown-position"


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
    assert casino.refused("shift open grave --happened 02:30", status=2) == "bad-time"
    assert casino("shift open grave")["shift"] == "2026-10-24/grave"
    assert casino.refused("shift open GRAVE") == "shift-exists"


@pytest.mark.parametrize(
    ("currency", "chip", "bet", "paid"), [("JPY", "100", "500", "800"), ("KWD", "0.125", "0.625", "1.000")]
)
def test_currencies_with_no_decimals_and_with_three(database, currency, chip, bet, paid):
    with Floor(database) as pit:
        pit.found(currency, chip)("shift open day")
        pit(f"table open BJ1 --min {chip} --max 1000 --dealer dan --chips {chip}x100 --sign dan")
        assert pit(f"play BJ1 1={bet} A 9 K")["net"] == {"1": paid}


def test_a_time_that_is_soon_to_come_is_not_taken_for_yesterday(pit):
    assert pit.refused("buy-in BJ1 --seat 1 --cash 100 --happened 10:11") == "outside-time"
    assert "2026-06-12 09:50" in pit("buy-in BJ1 --seat 1 --cash 100 --happened 09:50")["warnings"][0]


def test_status_shows_a_count_that_disagreed(pit):
    pit(f"table count BJ1 --chips {chips(OPENER - 25)} --sign dan")
    assert [alert["detail"] for alert in pit("status")["alerts"]] == ["The tray was 25.00 short at its last count."]
    pit(f"table close BJ1 --chips {chips(OPENER - 25)} --sign dan")
    assert "1: pitbook audit reconcile 2026-06-12/day" in pit.screen("status")


def test_the_opener_is_recounted_only_when_it_is_named(pit):
    recount = f"table recount BJ1 --chips {chips(OPENER + 25)} --reason Slip --sign dan"
    assert pit.refused(recount) == "unknown-count"
    pit(f"{recount} --opener")
    assert pit.sheet()["opener"] == "32025.00"
