"""Ways round the controls that ordinary commands must not offer."""

import pytest

from tests.floor import OPENER, Floor, chips

SIGNED = "--reason Slip --sign dan"


@pytest.fixture(autouse=True)
def the_log_still_verifies(pit):
    yield
    pit("audit verify")


def test_a_dry_run_does_not_give_the_blind_figure_away(pit, tmp_path):
    pit("buy-in BJ1 --seat 1 --cash 8700")
    pit(f"table close BJ1 --chips {chips(OPENER)} --sign dan")
    (tmp_path / "drop.csv").write_text("table,cash\nBJ1,0")
    assert "8,700" not in pit.screen(f"drop import {tmp_path / 'drop.csv'} --dry-run --as cora --sign cole")
    assert pit("table show BJ1")["drop_estimate"] is None


def test_a_large_settled_round_cannot_be_undone_in_pieces_without_a_manager(pit):
    pit("play BJ1 1=500 2=500 3=500 4=5 T T T T 7 6 6 6 7 hit T hit T hit T")
    pit("play BJ1 stand T")
    pit(f"undo BJ1 {SIGNED}")
    assert pit.refused(f"undo BJ1 {SIGNED}") == "signature-needed"
    pit("undo BJ1 --reason Slip --sign mia")


@pytest.mark.parametrize(
    ("line", "first", "second"),
    [
        (f"mispay BJ1 --round 1 --seat 1 {SIGNED} --net", "1000", "2000"),
        (f"table recount BJ1 --opener {SIGNED} --chips", chips(OPENER + 1000), chips(OPENER + 2000)),
        ("slip recount 1 --reason Slip --sign cara --received", "100x20", "100x10"),
        ("drop recount BJ2 --reason Slip --as cora --sign cole --cash", "1000", "2000"),
    ],
)
def test_the_managers_threshold_cannot_be_taken_in_slices(pit, line, first, second):
    pit("play BJ1 1=10 T 9 9 stand T")
    pit("credit BJ1 --chips 100x30 --sign dan --sign rick --sign cara")
    pit.open("BJ2", "eve")
    pit.close("BJ2", dealer="eve")
    pit(f"{line} {first}")
    assert pit.refused(f"{line} {second}") == "signature-needed"


def test_a_late_entry_cannot_make_a_counted_shortage_vanish_from_the_report(pit):
    pit.wait(minutes=30)
    pit(f"table count BJ1 --chips {chips(OPENER - 600)} --sign dan")
    pit("play BJ1 1=500 T 9 T stand 9 --happened 10:15 --as dan")
    pit("buy-in BJ1 --seat 1 --cash 100 --happened 10:15 --as dan")
    sheet = pit.close(closer=OPENER - 600, box=100)
    assert (sheet["tray_variance_before"], sheet["tray_variance"]) == ("-600.00", "0.00")


def test_cash_cannot_be_moved_to_a_day_on_which_the_table_was_not_open(pit):
    assert pit.refused('buy-in BJ1 --seat 1 --cash 9000 --happened "2026-06-11 12:00"') == "outside-time"


def test_the_cage_signs_for_a_correction_of_what_it_holds(pit):
    issued = pit("marker issue BJ1 --patron P1 --amount 1000 --sign dan")["position"]
    pit("marker transfer --patron P1 --sign cara")
    settled = pit("marker settle --patron P1 --as cara")["position"]
    assert pit.refused(f"reverse {settled} {SIGNED}") == "signature-needed"
    assert pit(f"reverse {settled} --reason Slip --as cara --sign bob")["owed"] == "1000.00"
    assert pit.refused(f"reverse {settled} --reason Slip --sign cara") == "not-reversible"
    assert pit.refused(f"reverse {issued} {SIGNED}") == "signature-needed"
    pit(f"reverse {issued} {SIGNED} --sign cara")
    pit.close()
    assert {row["balance"] for row in pit("report balance")["accounts"]} == {"0.00"}


def test_an_impossible_card_in_an_amendment_is_an_exception(pit):
    pit.open("BJ2", "eve", "--rules single-deck")
    pit("play BJ2 1=10 TS 9S TH stand 9H")
    pit("play BJ2 1=10 TD 9D TC stand 9C")
    assert "another T♦" in pit(f"amend BJ2 --round 1 1=10 TD 9S TH stand 9H {SIGNED}")["warnings"][0]
    assert "impossible-card" in [row["kind"] for row in pit("report shift")["exceptions"]]


def test_a_round_that_was_undone_keeps_its_replay_after_a_roll(pit):
    pit("play BJ1 1=10 A 9 K")
    pit(f"undo BJ1 {SIGNED}")
    pit("shift open swing")
    pit(f"table roll BJ1 --chips {chips(OPENER - 500)} --sign dan")
    pit(f"table recount BJ1 --chips {chips(OPENER)} {SIGNED}")
    assert (pit("play BJ1 1=10")["round"], len(pit("replay BJ1 1")["corrections"])) == (2, 1)
    assert pit("report day")["corrections_by_signer"][0] == {"name": "bob", "corrections": 2, "moved": "515.00"}


def test_why_an_exclusion_was_lifted_can_be_erased(pit):
    pit("patron exclude P1 --reason Asked")
    pit("patron reinstate P1 --reason Therapy --as mia")
    assert (pit("patron show P1")["exclusion_reason"], "Therapy" in pit.screen("log")) == ("Therapy", False)


def test_a_retry_gets_its_first_answer_whatever_has_happened_since(pit, monkeypatch):
    monkeypatch.setenv("PITBOOK_NEW_PIN", "5678")
    lines = ["buy-in BJ1 --seat 1 --cash 100 --happened 10:00 --as eve --id a", "staff pin --as cara --id b"]
    first = [pit(line) for line in lines]
    pit("staff dismiss eve --reason Left --as mia")
    with Floor(pit.database) as later:
        later.wait(hours=25)
        assert [later(line) for line in lines] == first


def test_a_key_is_not_reused_for_another_name(pit):
    first = pit("patron rename P1 --name One --id a")
    assert pit.refused("patron rename P1 --name Two --id a") == "id-reused"
    pit("patron rename P1 --name Two")
    assert pit("patron rename P1 --name One --id a") == first


def test_a_recount_on_a_later_day_says_when_it_was(pit):
    pit.close()
    pit.wait(days=3)
    pit(f"table recount BJ1 --chips {chips(OPENER + 5)} {SIGNED}")
    assert pit("report exceptions")["exceptions"][0]["detail"].startswith("On 2026-06-15: The closer is recounted")


def test_a_running_round_replays_with_its_dealer(pit):
    pit("play BJ1 1=10 T")
    assert (pit("replay BJ1 1")["dealer"], pit("replay BJ1 1")["status"]) == ("dan", "running")
