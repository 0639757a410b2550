from pathlib import Path

import pytest

from tests.floor import OPENER, chips


def players(pit, table="BJ1"):
    return {player["player"]: (player["seats"], player["position"]) for player in pit(f"table show {table}")["players"]}


def test_a_position_is_brought_and_bought_and_won_less_tipped_and_repaid(pit):
    pit("seat BJ1 1 --patron p1 --brought 50")
    pit("seat BJ1 2 --patron P1")
    pit("buy-in BJ1 --seat 1 --cash 200")
    pit("marker issue BJ1 --patron P1 --amount 1000 --sign dan")
    pit("play BJ1 1=100 2=25 T T 9 T 7 stand stand 9")
    pit("toke BJ1 --seat 2 --amount 5")
    pit("marker repay BJ1 --patron P1 --amount 300 --in chips --sign dan")
    pit("marker repay BJ1 --patron P1 --amount 100 --in cash --sign dan")
    assert players(pit) == {"P1": ([1, 2], "1020.00")}
    assert "1,020.00 by the log, and is seen with 900.00" in pit("leave BJ1 2 --with 900")["message"]
    assert players(pit) == {}


def test_same_follows_a_player_who_moved_and_drops_one_who_left(pit):
    pit("play BJ1 1=10 2=20 T T 9 T T stand")
    assert pit.refused("leave BJ1 1") == pit.refused("move BJ1 1 5") == "mid-round"
    pit("play BJ1 stand 9")
    assert pit.refused("move BJ1 1 2") == "seat-taken"
    pit("move BJ1 1 5")
    pit("leave BJ1 2")
    assert [(box["seat"], box["hands"][0]["stake"]) for box in pit("play BJ1 same")["boxes"]] == [(5, "10.00")]


@pytest.mark.parametrize(
    ("setting", "alerts"), [("more-than", [False, False, True, False]), ("at-least", [False, True, False, False])]
)
def test_large_cash_is_summed_over_all_tables_and_alerts_on_the_crossing(pit, setting, alerts):
    pit(f"settings set --large-cash 2000 --large-cash-when {setting} --as mia")
    pit.open("BJ2", "eve")
    pit("seat BJ1 1 --patron P1")
    pit("seat BJ2 1 --patron P1")
    pit("marker issue BJ1 --patron P1 --amount 3000 --sign dan")
    lines = [
        "buy-in BJ1 --seat 1 --cash 1500",
        "marker repay BJ2 --patron P1 --amount 500 --in cash --sign eve",
        *["buy-in BJ2 --seat 1 --cash 1"] * 2,
    ]
    assert [bool(pit(line)["warnings"]) for line in lines] == alerts
    assert [(row["player"], row["cash_in"], row["tables"]) for row in pit("report cash")["players"]] == [
        ("P1", "2002.00", ["BJ1", "BJ2"])
    ]
    pit.wait(hours=20)
    assert pit("buy-in BJ1 --seat 1 --cash 1999")["warnings"] == []


def test_a_guests_cash_goes_with_them_to_another_table_and_to_their_name(pit):
    pit.open("BJ2", "eve")
    pit("buy-in BJ1 --seat 1 --cash 6000")
    pit("move BJ1 1 4 --to BJ2")
    assert "Large cash" in pit("buy-in BJ2 --seat 4 --cash 4001")["warnings"][0]
    pit("seat BJ2 4 --patron P1")
    assert players(pit, "BJ2") == {"P1": ([4], "10001.00")}
    assert [(row["player"], row["cash_in"]) for row in pit("report cash")["players"]] == [("P1", "10001.00")]


def test_the_credit_limit_holds_across_tables_until_the_cage_is_paid(pit):
    pit.open("BJ2", "eve")
    assert pit("marker issue BJ1 --patron P1 --amount 3000 --sign dan")["serial"] == 1
    assert pit("marker issue BJ2 --patron P1 --amount 2000 --sign eve")["serial"] == 2
    assert pit.refused("marker issue BJ1 --patron P1 --amount 0.5 --sign dan") == "over-credit-limit"
    assert pit.refused("marker repay BJ2 --patron P1 --amount 5000.5 --in chips --sign eve") == "not-owed"
    pit("marker repay BJ2 --patron P1 --amount 3500 --in chips --sign eve")
    assert [(row["serial"], row["in_pit"]) for row in pit("marker list")["markers"]] == [(2, "1500.00")]
    assert pit.refused("marker transfer --patron P1") == "signature-needed"
    assert pit.refused("marker settle --patron P1 --as cara") == "not-owed"
    pit("marker transfer --patron P1 --sign cara")
    assert pit("patron show P1")["available"] == "3500.00"
    pit("marker settle --patron P1 --amount 500 --as cara")
    assert pit("marker show 2")["at_cage"] == "1000.00"
    assert pit("marker settle --patron P1 --as cara")["owed"] == "0.00"
    assert pit("report markers")["markers"] == []
    assert (pit.sheet("BJ1")["markers_repaid_chips"], pit.sheet("BJ2")["markers_repaid_chips"]) == ("0.00", "3500.00")


def test_a_marker_still_in_the_pit_after_a_day_is_an_exception(pit):
    pit("marker issue BJ1 --patron P1 --amount 100 --sign dan")
    pit.wait(hours=23, minutes=59)
    assert pit("report exceptions")["exceptions"] == []
    pit.wait(minutes=2)
    assert [row["kind"] for row in pit("report exceptions")["exceptions"]] == ["overdue-marker"]


def test_an_excluded_patrons_attempts_are_refused_and_on_the_record(pit):
    pit("seat BJ1 1 --patron P1")
    assert "still in seat 1" in pit("patron exclude P1 --reason Own-request")["warnings"][0]
    for line in (
        "seat BJ1 2 --patron P1",
        "buy-in BJ1 --seat 1 --cash 100",
        "marker issue BJ1 --patron P1 --amount 100 --sign dan",
    ):
        assert pit.refused(line) == "patron-excluded"
    assert [row["kind"] for row in pit("report shift")["exceptions"]] == ["excluded-patron"] * 3
    assert players(pit) == {"P1": ([1], "0.00")}
    pit("audit verify")
    assert pit.refused("patron reinstate P1 --reason Over") == "not-permitted"
    pit("patron reinstate P1 --reason Over --as mia")
    pit("buy-in BJ1 --seat 1 --cash 100")


def test_erasing_leaves_no_trace_in_the_files_and_the_chain_whole(pit):
    pit('patron add P2 --name "Zoë Exampleton" --id add-2')
    pit('patron exclude P2 --reason "Asked by Exampleton senior" --id bar-2')
    assert pit("patron list zoë")["patrons"][0]["name"] == "Zoë Exampleton"
    head = pit("status")["head"]
    pit("patron erase P2 --as mia")
    shown = pit("patron show P2")
    assert (shown["name"], shown["exclusion_reason"], shown["excluded"]) == (None, None, True)
    assert not any(b"Exampleton" in path.read_bytes() for path in Path(pit.database).parent.iterdir())
    pit(f"audit verify --head {head['position']}:{head['hash']}")


def test_credit_is_a_managers_to_give(pit):
    assert pit.refused("patron add P2 --name Example --credit 100") == "signature-needed"
    assert pit.refused("patron credit P1 9000") == "not-permitted"
    assert pit.refused("patron add p1 --name Example") == "patron-exists"


def test_a_drop_sheet_counts_all_of_its_boxes_or_none_and_never_twice(pit, tmp_path):
    sheet, counters = tmp_path / "drop.csv", "--as cora --sign cole"
    pit.open("BJ2", "eve")
    pit("shift open swing")
    pit(f"table roll BJ1 --chips {chips(OPENER)} --sign dan")
    sheet.write_bytes(
        "Count room\r\nTABLE;Cash\r\nbj1;1.250,50 €\r\nBJ2;300,00 €\r\nTotal;1.550,50 €\r\n".encode("cp1252")
    )
    head = pit.head
    assert "Row 4: BJ2 has no uncounted box" in pit(f"drop import {sheet} {counters}", status=3)["error"]["message"]
    assert pit.head == head
    head = pit(f"table roll BJ2 --chips {chips(OPENER)} --sign eve")["position"]
    assert (pit(f"drop import {sheet} {counters} --dry-run")["rows"], pit.head) == (2, head)
    pit(f"drop import {sheet} {counters}")
    assert [row["box"] for row in pit("report shift day")["tables"]] == ["1250.50", "300.00"]
    assert pit(f"drop import {sheet} {counters}")["position"] is None
    for table, dealer in (("BJ1", "dan"), ("BJ2", "eve")):
        pit(f"table close {table} --chips {chips(OPENER)} --sign {dealer}")
    assert pit.refused(f"drop import {sheet} {counters}") == "no-change"
    pit("audit verify")


def test_an_exclusion_list_registers_and_excludes_and_a_second_import_adds_nothing(pit, tmp_path):
    sheet = tmp_path / "barred.csv"
    sheet.write_text("ID,Name\nP1,Another Name\nX9,Arta Çela\n", encoding="utf-16")
    pit(f"patron import {sheet} --exclude --as mia")
    assert pit(f"patron import {sheet} --exclude --as mia")["position"] is None
    assert [(row["patron"], row["name"], row["credit"]) for row in pit("patron list --excluded")["patrons"]] == [
        ("P1", "Example Patron", "5000.00"),
        ("X9", "Arta Çela", "0.00"),
    ]
