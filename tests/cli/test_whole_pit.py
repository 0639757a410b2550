"""Other games, coupons and the pit log, as a boss keys them and reads them."""

import pytest

from tests.floor import OPENER, chips

COUNTERS = "--as cora --sign cole"


@pytest.fixture(autouse=True)
def verified(pit):
    yield
    assert pit("audit verify")["findings"] == []


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("play AR1 1=10", "no-hand-log"),
        ("table log AR1 on --chips 5x1 --sign eve", "no-hand-log"),
        ("table open AR2 --game craps --rules vegas --min 1 --max 5 --dealer fay --chips 5x1 --sign fay", "usage"),
        ("table open AR2 --game ' ' --min 1 --max 5 --dealer fay --chips 5x1 --sign fay", "bad-text"),
        ("table open AR2 --dealer fay --chips 5x1 --sign fay", "usage"),
        ("seat BJ1 8", "usage"),
        ("seat AR1 100", "usage"),
        ("seat AR1 1.behind", "usage"),
        ("seat BJ1 1.toke", "usage"),
        ("buy-in AR1 --seat 1 --patron P1 --cash 5", "usage"),
        ("rate AR1 1 --average 50", "seat-empty"),
        ("rate AR1 1", "usage"),
        ("rate AR1 --patron P1 --average 5 --reason Late", "seat-empty"),
        ("settings set --game craps --pace 30 --as mia", "bad-setting"),
        ("settings set --game craps --pace 30 --edge 1,4 --as mia", "bad-setting"),
        ("settings set --pace 30 --as mia", "usage"),
        ("note Look --round 1", "usage"),
        ("note Look --table BJ1 --round 1", "unknown-round"),
        ("note Look --as cara", "not-permitted"),
        ("pay BJ1 --amount 5 --reason Owed --sign dan --sign mia", "usage"),
        ("dealer rotate", "usage"),
        ("dealer rotate --store BJ1 BJ1", "usage"),
        ("dealer rotate --store BJ1 break=eve", "dealer-busy"),
        ("patron credit P1 100 --today --as mia", "usage"),
        ("staff add gus --role boss --role chef --as mia", "usage"),
    ],
)
def test_bad_input_is_refused_with_nothing_recorded(pit, line, code):
    pit.open("AR1", "eve", "--game roulette")
    head = pit.head
    assert (pit.attempt(line)[1]["error"]["code"], pit.head) == (code, head)


def test_a_shifts_report_totals_each_game(pit):
    pit.open("AR1", "eve", "--game Roulette")
    pit.close("AR1", closer=29_000, box=4000, dealer="eve")
    assert "All roulette" in pit.screen("report shift")


def test_a_count_sheet_has_coupons_apart_from_cash(pit, tmp_path):
    pit("play BJ1 1=20 1.match=25 lose")
    pit(f"table close BJ1 --chips {chips(OPENER + 20)} --sign dan")
    (tmp_path / "drop.csv").write_text("Table;100;50;Match play\nBJ1;2;1;25,00\nTotal;2;1;25,00\n")
    pit(f"drop import {tmp_path}/drop.csv {COUNTERS}")
    assert [pit.sheet()[name] for name in ("box", "coupons", "coupon_variance")] == ["250.00", "25.00", "0.00"]


def test_the_status_has_the_latest_ten_notes_and_the_shift_has_them_all(pit):
    for number in range(1, 13):
        pit(f'note "Note {number}"')
    status = pit("status")
    assert [each["note"] for each in status["pit_log"]] == [f"Note {number}" for number in range(3, 13)]
    assert (status["earlier_notes"], len(pit("shift show day")["pit_log"])) == (2, 12)
    assert "Earlier notes" in pit.screen("status")


def test_a_note_is_seen_in_the_replay_in_the_report_and_by_the_next_boss(pit):
    pit("play BJ1 1=20 lose")
    pit('note "Says it was 20" --table bj1 --round 1 --patron p1 --as dan')
    assert "Says it was 20" in pit("shift open swing --as bea")["message"]
    for line in ("replay BJ1 1", "report shift day", "status", "patron show P1", "shift show day"):
        assert "Says it was 20" in pit.screen(line), line
    assert pit("report shift swing")["pit_log"] == []
