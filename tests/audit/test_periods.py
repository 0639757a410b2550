"""Two days, worked by hand.

| day | cash | markers | hands | tray   | drop  | win |
| 12  |   500 |  1,000 |  +100 | -25    | 1,500 | +75 |  signed off
| 13  | 2,000 |      0 |   -50 | exact  | 2,000 | -50 |
"""

import csv
import json
import re
from decimal import Decimal
from zipfile import ZipFile

import pytest
from python_calamine import CalamineWorkbook

from tests import pdfs
from tests.floor import OPENER, chips

SLIP = "--sign cara --sign rick --sign dan"
CLOSER = OPENER - 500 + 100 + 1000 - 1000 - 25
REPORTS = ("day", "hold", "exceptions", "slips", "markers", "cash --all", "balance", "journal", "ratings", "watch")
ADJUST = "audit adjust 2026-06-12 --reason Found --as ada --sign mia"


def second_day(pit, cash=2000):
    pit.wait(days=1)
    pit("shift open day")
    pit(f"table open BJ1 --dealer dan --chips {chips(CLOSER)} --sign dan")
    pit("seat BJ1 1 --patron P1")
    pit(f"buy-in BJ1 --seat 1 --cash {cash}")
    pit("play BJ1 1=50 T 9 T stand 9")
    pit("play BJ1 1=600 T T T stand T --override --reason Regular")
    pit.close(closer=CLOSER - cash - 50, box=cash)
    pit("shift close")


@pytest.fixture
def signed(pit):
    pit("seat BJ1 1 --patron P1")
    pit("buy-in BJ1 --seat 1 --cash 500")
    pit("play BJ1 1=100 T 9 7 stand 9")
    pit(f"fill BJ1 --chips 100x10 {SLIP}")
    pit("marker issue BJ1 --patron P1 --amount 1000 --sign dan")
    pit("marker transfer --patron P1 --sign cara")
    pit.close(closer=CLOSER, box=500)
    pit("shift close")
    pit("audit explain BJ1 --note Unknown --as ada")
    pit("audit sign-off --as ada")
    return pit


@pytest.fixture
def month(signed):
    second_day(signed)
    return signed


def accounts(pit, period):
    found = pit(f"report balance {period}")
    lines = found["accounts"] + found["unmoved"]
    return {line["account"]: tuple(Decimal(line[each]) for each in ("opening", "balance", "closing")) for line in lines}


def test_a_month_is_the_sum_of_its_days_and_says_which_are_not_signed_off(month):
    for period in ("2026-06", "2026-06-12..2026-06-13"):
        hold = month(f"report hold {period}")
        assert [(day["day"], day["drop"], day["win"]) for day in hold["days"]] == [
            ("2026-06-12", "1500.00", "75.00"),
            ("2026-06-13", "2000.00", "-50.00"),
        ]
        assert (hold["totals"]["day"]["drop"], hold["totals"]["day"]["win"]) == ("3500.00", "25.00")
        totals = month(f"report day {period}")["totals"]
        assert (totals["drop"], totals["win_counted"]) == ("3500.00", "25.00")
    for report in (*REPORTS, "variances"):
        assert month(f"report {report} 2026-06")["not_signed_off"] == ["2026-06-13"], report
    assert "2026-06-13" in month.screen("status")


def test_hold_stands_beside_the_period_before(month):
    before = month("report hold 2026-06-13..2026-06-14")["before"]
    assert (before["period"], before["total"]["win"]) == ("2026-06-11..2026-06-12", "75.00")
    assert month("report hold 2026-06")["before"]["period"] == "2026-05-01..2026-05-31"


@pytest.mark.parametrize(
    ("line", "rows"),
    [
        ("report journal", "journal"),
        ("report cash --all", "transactions"),
        ("report slips", "slips"),
        ("report exceptions", "exceptions"),
        ("report ratings", "visits"),
        ("rounds --in", "rounds"),
    ],
)
def test_a_periods_rows_are_those_of_its_days_and_carry_their_dates(month, line, rows):
    of_each = {day: month(f"{line} {day}")[rows] for day in ("2026-06-12", "2026-06-13")}
    assert all(row["day"] == day for day, its in of_each.items() for row in its)
    assert month(f"{line} 2026-06")[rows] == [row for its in of_each.values() for row in its] != []


@pytest.mark.parametrize(
    ("typed", "code", "status"),
    [
        ("2026-13", "bad-time", 2),
        ("2026-06-13..2026-06-12", "bad-time", 2),
        ("2026-06-12..", "bad-time", 2),
        ("2024-01-01..2026-06-12", "too-large", 2),
        ("2026-05", "unknown-day", 3),
    ],
)
def test_a_period_that_will_not_do(signed, typed, code, status):
    assert signed.refused(f"report day {typed}", status) == code


def test_the_trial_balance_opens_where_the_day_before_closed(month):
    first, second = accounts(month, "2026-06-12"), accounts(month, "2026-06-13")
    assert first["win"] == (0, -100, -100)
    assert first["over and short"] == (0, 25, 25)
    assert second["win"] == (-100, 50, -50)
    assert second["markers at the cage"] == (1000, 0, 1000)
    assert accounts(month, "2026-06")["count room"] == (0, 2500, 2500)
    bridge = [line["amount"] for line in month("report balance 2026-06")["win_bridge"]]
    assert bridge == ["25.00", "25.00", "0.00", "0.00", "50.00"]


def test_a_ledgers_own_codes_come_back_letter_for_letter(month, tmp_path):
    codes = {"win": "4100/01", "count-room": "Assets:Cash & Chips (Café), #2", "over-and-short": "0690"}
    month("settings set --as mia " + " ".join(f"--account '{name}={code}'" for name, code in codes.items()))
    for suffix in ("csv", "xlsx"):
        month(f"report journal 2026-06 --summary --out {tmp_path}/june.{suffix}")
    with (tmp_path / "june.csv").open(encoding="utf-8") as file:
        assert set(codes.values()) <= {cell for row in csv.reader(file) for cell in row}
    book = CalamineWorkbook.from_path(tmp_path / "june.xlsx")
    cells = {cell for name in book.sheet_names for row in book.get_sheet_by_name(name).to_python() for cell in row}
    assert set(codes.values()) <= cells
    for code in ("=1+1", "-4100", "@SUM(A1)", "4100;=A1", "41\u200b00", "41\x1b00"):
        assert month(f"settings set --account 'win={code}' --as mia", status=2)["error"]["code"] == "bad-name"


def test_the_summarised_journal_is_a_bare_csv_with_the_casinos_codes(month, tmp_path):
    month("settings set --account win=4100 --account over-and-short=6900 --as mia")
    month(f"report journal 2026-06 --summary --out {tmp_path}/june.csv")
    with (tmp_path / "june.csv").open(encoding="utf-8-sig") as file:
        rows = [tuple(row) for row in csv.reader(file)]
    assert len({len(row) for row in rows}) == 1
    coded = [row for row in rows if {"4100", "6900"} & set(row)]
    assert [(row[0], *row[-2:]) for row in coded] == [
        ("2026-06-12", "0.00", "100.00"),
        ("2026-06-12", "25.00", "0.00"),
        ("2026-06-13", "50.00", "0.00"),
    ]
    assert sum(Decimal(row[-2]) - Decimal(row[-1]) for row in rows[1:]) == 0


def test_markers_are_as_of_their_day_and_aged(month):
    month("marker settle --patron P1 --amount 400 --as cara")
    month.wait(days=40)
    assert [(line["at_cage"], line["age_days"]) for line in month("report markers 2026-06-12")["markers"]] == [
        ("1000.00", 0)
    ]
    assert [(line["at_cage"], line["age_days"]) for line in month("report markers")["markers"]] == [("600.00", 41)]
    assert [(each["amount"], each["place"]) for each in month("marker show 1")["repayments"]] == [
        ("400.00", "the cage")
    ]


def test_a_signed_off_days_reports_never_change(signed):
    def reports():
        lines = [f"report {name} 2026-06-12" for name in (*REPORTS, "variances")] + ["report shift 2026-06-12/day"]
        return {line: signed(line) | {"head": None, "made": None, "added": None} for line in lines}

    as_signed = reports()
    signed("settings set --large-cash 100 --manager-above 5 --large-win 5 --comp-percent 5 --tolerance 50 --as mia")
    signed("marker settle --patron P1 --amount 400 --as cara")
    signed("staff role dan --role dealer --role auditor --as mia")
    signed("patron credit P1 9000 --as mia")
    second_day(signed)
    signed(f"{ADJUST} --table BJ1 --box 100")
    signed(f"{ADJUST} --slip 1")
    signed("note Disputed --table BJ1 --round 1")
    signed("rebuild")
    for line, now in reports().items():
        assert now == as_signed[line], line
    added = signed("report day 2026-06-12")["added"]
    assert [(each["kind"], each["amount"]) for each in added] == [
        ("adjustment", "100.00"),
        ("adjustment", "1000.00"),
        ("pit-note", None),
    ]


def test_an_adjustment_is_booked_today_and_the_month_has_it(month):
    assert month.refused("audit adjust 2026-06-12 --table BJ1 --box 100 --reason Found --as ada") == "signature-needed"
    assert month.refused(f"{ADJUST.replace('12', '13')} --table BJ1 --box 100") == "day-unfinished"
    month(f"{ADJUST} --table BJ1 --box 100")
    assert accounts(month, "2026-06-12")["count room"] == (0, 500, 500)
    assert accounts(month, "2026-06-13")["count room"] == (500, 2100, 2600)
    assert accounts(month, "2026-06")["over and short"] == (0, -75, -75)
    assert month("audit verify")["verified"]


def test_a_fill_keyed_twice_is_cancelled_at_a_closed_table_cage_and_all(pit):
    for _ in range(2):
        pit(f"fill BJ1 --chips 100x10 {SLIP}")
    assert pit.close(closer=OPENER + 1000)["tray_variance"] == "-1000.00"
    pit("slip void 2 --twice --reason Twice --as cara --sign mia")
    sheet = pit.sheet()
    assert (sheet["fills"], sheet["tray_variance"], sheet["win_counted"]) == ("1000.00", "0.00", "0.00")
    assert accounts(pit, "2026-06-12")["cage"] == (0, -1000, -1000)
    assert pit("audit verify")["verified"]


def test_after_the_sign_off_a_doubled_fill_is_cancelled_once(month):
    month(f"{ADJUST} --slip 1")
    assert accounts(month, "2026-06")["cage"][2] == 0
    assert month.refused(f"{ADJUST} --slip 1") == "not-reversible"


def test_large_cash_lists_each_transaction_however_late_and_those_just_under(pit):
    pit.wait(minutes=30)
    pit("seat BJ1 1 --patron P1")
    pit("buy-in BJ1 --seat 1 --cash 9000")
    wrong = pit("buy-in BJ1 --seat 1 --cash 700")["position"]
    for _ in range(2):
        pit("buy-in BJ1 --seat 3 --cash 9500")
        pit("leave BJ1 3")
    pit.wait(days=9)
    pit('buy-in BJ1 --seat 1 --cash 2000 --happened "2026-06-12 10:10" --as bea')
    pit(f"reverse {wrong} --reason Wrong --sign dan")
    found = pit("report cash 2026-06-12")
    assert [(line["player"], line["cash_in"]) for line in found["players"]] == [("P1", "11000.00")]
    assert [
        (each["amount"], each["table"], each["by"]) for each in found["transactions"] if each["player"] == "P1"
    ] == [
        ("2000.00", "BJ1", ["bea"]),
        ("9000.00", "BJ1", ["bob"]),
        ("700.00", "BJ1", ["bob"]),
        ("-700.00", "BJ1", ["bob", "dan"]),
    ]
    assert [(each["seat"], each["amounts"]) for each in found["just_under"]] == [(3, ["9500.00", "9500.00"])]
    assert pit.refused("patron erase P1 --as mia") == "reason-needed"


def test_erasing_a_debtor_needs_a_reason_and_warns(signed):
    assert signed.refused("patron erase P1 --as mia") == "reason-needed"
    assert "owes 1,000.00" in signed("patron erase P1 --reason Ordered --as mia")["warnings"][0]


def test_a_months_bundle_has_every_report_and_no_name(month, tmp_path):
    month(f"audit export 2026-06 --out {tmp_path}/june.zip --key {tmp_path}/key.pem")
    with ZipFile(tmp_path / "june.zip") as bundle:
        files = {name: bundle.read(name) for name in bundle.namelist()}
    wanted = {f"reports/{name.split()[0]}.json" for name in REPORTS[1:]} | {"reports/period.pdf"}
    assert wanted | {"reports/2026-06-12/day.pdf", "reports/2026-06-13/shift-day.html"} <= files.keys()
    assert not [name for name, data in files.items() if b"Example Patron" in data]
    assert month(f"audit verify --bundle {tmp_path}/june.zip --out {tmp_path}/proof.json")["rounds"] == 3
    assert json.loads((tmp_path / "proof.json").read_text())["verified"]


def test_a_replay_of_one_seat_names_no_other_patron(pit, tmp_path):
    pit("patron add ZQ77 --name Other")
    pit("seat BJ1 1 --patron P1")
    pit("seat BJ1 3 --patron ZQ77")
    pit("play BJ1 1=10 3=35 T T 9 T 7 stand stand 9")
    pit("note Complained --table BJ1 --round 1 --patron ZQ77")
    assert pit("replay BJ1 1 --seat 1")["net"] == {"1": "10.00"}
    for suffix in ("html", "pdf"):
        path = tmp_path / f"seat.{suffix}"
        pit(f"replay BJ1 1 --seat 1 --out {path}")
        text = "".join(pdfs.pages(path)) if suffix == "pdf" else path.read_text()
        assert "P1" in text
        assert "ZQ77" not in text


def test_saved_rounds_have_a_row_a_seat_and_are_not_cut(pit, tmp_path):
    for _ in range(45):
        pit("play BJ1 1=10 3=35 win lose")
    assert len(pit("rounds")["rounds"]) == 40
    pit(f"rounds --out {tmp_path}/rounds.csv")
    assert len(re.findall(r"(?m)^2026-06-12,.*BJ1", (tmp_path / "rounds.csv").read_text())) == 90


def test_the_log_of_one_patron_is_saved(month, tmp_path):
    found = month(f"log --patron P1 --in 2026-06-13 --out {tmp_path}/log.csv")["events"]
    assert [event["type"] for event in found if event["type"] == "ChipsBought"] == ["ChipsBought"]
    assert "2,000.00" in (tmp_path / "log.csv").read_text()


@pytest.mark.parametrize("report", ["day 2026-06-12", "day 2026-06", "hold 2026-06", "balance 2026-06", "cash --all"])
def test_no_tab_has_a_cut_name(month, tmp_path, report):
    month(f"report {report} --out {tmp_path}/out.xlsx")
    assert max(map(len, CalamineWorkbook.from_path(tmp_path / "out.xlsx").sheet_names)) < 25


def test_a_file_for_the_general_ledger_is_whole_or_is_refused(pit, tmp_path):
    pit.open("BJ2", "eve")
    pit.close()
    said = pit(f"report journal --summary --out {tmp_path}/journal.csv", status=3)["error"]["message"]
    assert ("BJ2" in said, (tmp_path / "journal.csv").exists()) == (True, False)
    pit.close("BJ2", dealer="eve")
    pit(f"report journal --summary --out {tmp_path}/journal.csv")
