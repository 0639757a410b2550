import json
import shlex
from decimal import Decimal
from random import Random

import pytest
from python_calamine import CalamineWorkbook

from cli.app.registry import paths
from cli.render.save import FORMATS
from engine.accounting import books
from ledger.log.codec import to_entry
from tests.floor import OPENER, Floor

REPORTS = [path for path in paths() if path.startswith("report ")] + ["audit reconcile"]
HOSTILE = "=cmd|'/c calc'!A1 <script>alert(1)</script> [bold red]#x$ Çështje 筹码"


@pytest.mark.parametrize("report", REPORTS)
def test_every_report_comes_in_every_format_and_fits_80_columns(day, tmp_path, report):
    for suffix in FORMATS:
        answer = day(f"{report} --out {tmp_path / f'report{suffix}'}")
    assert json.loads((tmp_path / "report.json").read_text())["head"] == answer["head"] == day("status")["head"]
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
    assert all(
        answer["head"]["hash"] in (tmp_path / f"report{suffix}").read_text() for suffix in (".csv", ".html", ".txt")
    )
    assert max(map(len, day.screen(report).splitlines())) <= 80


def test_what_was_typed_as_a_reason_stays_text(pit, tmp_path):
    pit("play BJ1 1=10")
    pit(f"void BJ1 --round 1 --reason {shlex.quote(HOSTILE)} --sign dan")
    pit(f"audit note {shlex.quote(HOSTILE)} --shift day --as ada")
    for suffix in FORMATS:
        pit(f"report shift --out {tmp_path / f'report{suffix}'}")
    assert "<script>alert" not in (tmp_path / "report.html").read_text()
    assert ",=cmd" not in (tmp_path / "report.csv").read_text().replace('"', "")
    workbook = CalamineWorkbook.from_path(tmp_path / "report.xlsx")
    assert HOSTILE in [
        cell for name in workbook.sheet_names for row in workbook.get_sheet_by_name(name).to_python() for cell in row
    ]
    assert all(
        "[bold red]#x$" in " ".join(pit.screen(line).split()) for line in ("report shift", "replay BJ1 1", "log")
    )


def test_a_report_never_writes_over_a_database(pit, tmp_path):
    (tmp_path / "report.json").symlink_to(pit.database)
    assert pit.refused(f"report shift --out {tmp_path / 'report.json'}", status=2) == "cannot-write"


def test_the_trial_balance_of_a_day_worked_by_hand(day):
    balances = {row["account"]: row["balance"] for row in day("report balance")["accounts"] if row["balance"] != "0.00"}
    assert balances == {"cage": "-1000.00", "count room": "500.00", "table floats": "410.00", "win": "90.00"}
    journal = [(row["debit"], row["credit"], row["amount"]) for row in day("report journal --table BJ1")["journal"]]
    assert journal == [
        ("tray", "table floats", "32000.00"),
        ("drop box", "tray", "500.00"),
        ("tray", "win", "10.00"),
        ("win", "tray", "100.00"),
        ("tray", "chips in transit", "1000.00"),
        ("chips in transit", "cage", "1000.00"),
        ("table floats", "tray", "32410.00"),
        ("count room", "drop box", "500.00"),
    ]


def test_hold_for_the_day_the_month_and_the_year(casino):
    for wait, win in ((0, 100), (30, -50), (1, 300), (1, 999)):
        casino.wait(days=wait)
        casino("shift open day")
        casino.open("BJ1", "dan", "--log none")
        casino.close(closer=OPENER - 1000 + win, box=1000)
        casino("shift close")
    totals = casino("report hold 2026-07-13")["totals"]
    assert [
        (totals[period]["drop"], totals[period]["win"], totals[period]["hold_percent"])
        for period in ("day", "month", "year")
    ] == [
        ("1000.00", "300.00", "30.00"),
        ("2000.00", "250.00", "12.50"),
        ("3000.00", "350.00", "11.67"),
    ]


def test_a_gap_in_the_serials_is_reported(day, tamper):
    day("shift open swing")
    day.open("BJ1", "dan")
    for _ in range(3):
        day("fill BJ1 --chips 100x1")
    tamper("DELETE FROM entries WHERE stream = 'slip/3'")
    assert day("report slips")["gaps"] == [3]


def test_the_chart_ends_at_the_logged_win(day):
    assert [point["amount"] for point in day("report shift")["win_through_time"]] == ["0.00", "-90.00"]


def test_a_disputed_hand_is_found_from_what_is_remembered(pit):
    pit.open("BJ2", "eve")
    pit("seat BJ2 4 --patron P1")
    for line in (
        "BJ1 1=10 T 9 T stand 9",
        "BJ2 4=200 A 9 K",
        "BJ2 4=50 5=500 T T 9 7 T stand stand 9",
        "BJ1 1=10 T 9 7 stand 9",
    ):
        pit.wait(minutes=20)
        pit(f"play {line}")

    def rounds(search):
        return [(row["table"], row["round"]) for row in pit(f"rounds {search}")["rounds"]]

    assert rounds("BJ1 --around 11:15") == [("BJ1", 2)]
    assert rounds("--around 10:50") == rounds("--patron p1") == rounds("--dealer EVE") == [("BJ2", 1), ("BJ2", 2)]
    assert (rounds("--patron P1 --won 300"), rounds("--won 301"), rounds("--seat 4 --lost 50")) == (
        [("BJ2", 1)],
        [("BJ2", 2)],
        [("BJ2", 2)],
    )
    assert rounds("BJ1 --limit 1") == [("BJ1", 2)]


def test_a_replay_says_who_keyed_what_and_marks_a_departure_from_basic_strategy(pit):
    pit("play BJ1 1=100 T 6 T --as dan")
    pit("play BJ1 hit 5")
    steps = pit("replay BJ1 1")["steps"]
    assert [(step["by"], step["kind"]) for step in steps] == [
        ("dan", "bet"),
        *[("dan", "card")] * 3,
        ("bob", "decision"),
        ("bob", "card"),
        ("bob", "payout"),
    ]
    # Standing on 20 against a 6 is worth about +0.70 of the bet, and hitting it about -0.85.
    assert steps[4]["departure"]["best"] == "stand"
    assert 150 < float(steps[4]["departure"]["cost"]) < 160
    assert steps[-1]["why"] == "25 is over 21: 100.00 is lost"


def test_a_virtual_round_replays_on_a_live_table(pit):
    pit.open("V1", "eve", "--shoe virtual --rules vegas")
    pit.open("L1", "fay", "--rules vegas")
    luck = Random(1)
    for number in range(1, 16):
        felt = pit("play V1 1=10 2=25 go")
        while not felt["settled"]:
            felt = pit(f"play V1 {luck.choice(felt['moves'] or ['go'])}")
        assert pit("play L1 " + " ".join(pit(f"replay V1 {number}")["words"]))["net"] == felt["net"]
    pit("audit verify")


def test_the_log_lists_raw_events_with_filters(day):
    def types(options):
        return [event["type"] for event in day(f"log {options}")["events"]]

    assert types("--money --table bj1") == ["ChipsBought", "FillReceived"]
    assert types("--by cole") == ["BoxCounted"]
    assert types("--from 1 --limit 2") == ["CasinoFounded", "StaffHired"]
    assert day("log --round 2 --type handsettled")["events"][0]["stored"] == {
        "type": "HandSettled",
        "seat": 1,
        "net": 10000,
        "outcome": "win",
    }


def test_a_simulated_day_is_seeded_marked_and_balances(tmp_path):
    heads = []
    for name in ("one.db", "two.db"):
        with Floor(str(tmp_path / name)) as floor:
            heads.append(
                floor(
                    "simulate --tables 2 --rounds 30 --shifts 3 --seed 5 --day 2026-06-01 "
                    "--rules vegas --poor 30 --counters 20"
                )["head"]
            )
    assert heads[0] == heads[1]
    with Floor(str(tmp_path / name)) as floor:
        assert floor.refused("simulate --tables 1 --rounds 1") == "already-exists"
        report = floor("report day")
        assert (report["training"], report["status"], report["findings"], report["totals"]["rounds"]) == (
            True,
            "final",
            [],
            180,
        )
        assert Decimal(report["totals"]["win_counted"]) == Decimal(report["totals"]["win_logged"])
        assert all("TRAINING DATA" in floor.screen(line) for line in [*REPORTS, "replay BJ1 1", "status"])
        floor("audit verify")
        with floor.service.snapshot() as snapshot:
            postings = [books.postings(event) for row in snapshot.rows() for event in to_entry(row).events]
        assert {sum(amount for _, amount in each) for each in postings if each} == {0}


@pytest.mark.long
def test_two_hundred_tables(tmp_path):
    with Floor(str(tmp_path / "big.db")) as floor:
        floor("simulate --tables 200 --rounds 1")
        assert len(floor(f"report shift --out {tmp_path / 'big.pdf'}")["tables"]) == 200
        assert max(map(len, floor.screen("report shift").splitlines())) <= 80


@pytest.mark.parametrize("rules", ["house", "vegas"])
def test_a_hurried_simulation_ends_with_the_same_money_and_verifies(tmp_path, rules):
    sheets = []
    for hurried in (0, 60):
        with Floor(str(tmp_path / f"{hurried}.db")) as floor:
            floor(f"simulate --tables 2 --rounds 80 --day 2026-06-01 --rules {rules} --hurried {hurried}")
            floor("audit verify")
            report = floor("report shift")
        sheets.append([(line["win_logged"], line["tray_variance"]) for line in report["tables"]])
    assert sheets[0] == sheets[1]
    assert report["typos_by_keyer"]
    assert all(line["hand_log"]["rounds_by_result"] for line in report["tables"])
