"""Shortages that are made to reconcile. The opener is 32,000, and a correction above 1,000 needs a manager."""

import pytest

from tests.floor import OPENER, chips

SLIP = "--sign cara --sign rick --sign dan"
PUSH = "play BJ1 1=100 T 9 9 stand T --as dan"


@pytest.fixture(autouse=True)
def verified(pit):
    yield
    assert pit("audit verify")["findings"] == []


def count(short, verb="count BJ1"):
    return f"table {verb} --chips {chips(OPENER - short)} --sign dan"


@pytest.fixture
def pit(casino):
    casino("settings set --controls usual --as mia")
    casino('patron add P1 --name "Example Patron" --credit 5000 --as mia')
    casino("shift open day")
    casino.open("BJ1", "dan")
    return casino


def concerns(pit, short=0):
    pit.close(closer=OPENER - short)
    pit("shift close")
    return [(each["kind"], each["table"], each["amount"]) for each in pit("audit reconcile")["concerns"]]


def mispaid(round):
    return f"mispay BJ1 --round {round} --seat 1 --net 600 --reason Wrong --sign dan"


def test_a_late_entry_or_a_recount_that_makes_a_shortage_vanish_is_a_concern(pit):
    pit.wait(minutes=10)
    pit(count(300))
    pit(f"credit BJ1 --chips 100x3 {SLIP} --happened 10:05")
    pit("buy-in BJ1 --seat 1 --cash 500")
    pit.close(closer=OPENER - 1000, box=400)
    pit(f"table recount BJ1 --chips {chips(OPENER - 800)} --reason Again --sign dan")
    pit("drop recount BJ1 --cash 500 --reason Stuck --as cora --sign cole")
    assert [(each["kind"], each["amount"]) for each in pit("report shift")["concerns"]] == [
        ("shortage-vanished", "600.00")
    ]


def test_honest_play_and_its_corrections_leave_the_verdict_green(pit):
    pit("seat BJ1 1 --patron P1")
    pit("marker issue BJ1 --patron P1 --amount 400 --sign dan")
    pit("play BJ1 1=500 win --as dan")
    pit("play BJ1 1=500 win --as dan")
    pit("amend BJ1 --round 1 1=400 win --reason Stake --sign dan")
    pit("settings set --controls strict --comp-percent 20 --as mia")
    assert concerns(pit, 1300) == []
    assert "✓ Reconciled: every count agrees" in pit.screen("audit reconcile")


def reopened(pit, opener):
    warnings = pit(f"table open BJ1 --dealer dan --chips {chips(opener)} --sign dan")["warnings"]
    pit.close(closer=opener)
    pit("shift close")
    return warnings, {row["account"]: row["balance"] for row in pit("report balance")["accounts"]}


def test_chips_that_go_between_a_closer_and_the_next_opener_are_a_finding(pit):
    pit.close()
    warnings, balances = reopened(pit, OPENER - 4000)
    assert ("That is a finding" in warnings[0], balances["over and short"], balances["table floats"]) == (
        True, "4000.00", "-4000.00",
    )  # fmt: skip
    (finding,) = pit("audit reconcile", status=4)["findings"]
    assert (finding["kind"], finding["table"], finding["amount"]) == ("opener-variance", "BJ1", "-4000.00")
    assert pit.refused("audit sign-off --as ada") == "day-unfinished"
    pit("audit explain BJ1 --note Reported --as ada")
    pit("audit sign-off --as ada")


def test_slips_change_a_closed_tables_float_with_no_finding(pit):
    pit.close()
    assert pit.refused(f"credit BJ1 --chips 100x320 {SLIP}") == "table-closed"
    assert pit.refused(f"credit BJ1 --closed --chips 100x321 {SLIP}") == "not-in-chips"
    pit("credit BJ1 --closed --chips 100x1 --sign bea")
    pit("slip void 1 --reason Wrong --as cara --sign mia")
    pit(f"credit BJ1 --closed --chips 100x320 {SLIP}")
    pit("fill BJ1 --closed --chips 100x200 --sign cara --sign rick")
    pit("slip sign 3 --as eve")
    warnings, balances = reopened(pit, 20_000)
    assert (warnings, pit("audit reconcile")["findings"], pit("report exceptions")["exceptions"][2:]) == ([], [], [])
    assert (balances["cage"], balances["table floats"], balances["chips in transit"]) == (
        "12000.00",
        "-12000.00",
        "0.00",
    )


def test_a_variance_within_the_tolerance_needs_no_explanation_and_stays_in_the_books(pit):
    pit.close(closer=OPENER - 5)
    pit("shift close")
    pit("audit reconcile", status=4)
    pit("settings set --tolerance 5 --as mia")
    assert [each["kind"] for each in pit("audit sign-off --as ada")["concerns"]] == ["within-tolerance", "grant"]
    pit("settings set --tolerance 0 --as mia")
    assert pit("audit reconcile")["findings"][0]["tolerated"]
    assert {row["account"]: row["balance"] for row in pit("report balance")["accounts"]}["over and short"] == "5.00"


def test_strict_controls_make_refusals_of_the_concerns(pit):
    assert "chosen the usual" in pit.screen("doctor")
    pit("settings set --controls strict --as mia")
    pit("staff role bob --role boss --role auditor --as mia")
    for line in (PUSH, PUSH, mispaid(1)):
        pit(line)
    assert pit.refused(mispaid(2)) == "signature-needed"
    pit(f"{mispaid(2)} --sign mia")
    assert [kind for kind, *_ in concerns(pit, 1200)] == ["unlikely-results", "grant", "auditor-worked"]
    pit("audit review --as ada")
    assert pit.refused("audit explain --concern dan --note Mine") == "not-permitted"
    assert pit.refused("audit sign-off") == "not-permitted"
    pit("audit explain --concern dan --note Brought --as ada")
    assert "auditor-worked" in pit("audit sign-off --as ada", status=3)["error"]["message"]
    pit("audit explain --concern auditor-worked --note Not-auditing --as ada")
    assert [each["answer"] for each in pit("audit sign-off --as ada")["concerns"]] == ["Brought", "Not-auditing"]
    pit("staff role bob --role boss --as mia")
    assert len(pit("audit reconcile")["concerns"]) == 2


def test_a_boss_sees_what_waits_and_confirms_it(pit):
    pit("buy-in BJ1 --seat 1 --cash 500 --as dan")
    for _ in range(5):
        pit("play BJ1 1=500 double-win --as dan")
    assert "5,000.00 in results with no cards" in " ".join(pit.screen("confirm").split())
    assert "5,000.00 on dan's word is confirmed." in pit.screen("confirm dan")
    assert pit("confirm")["people"] == []
    assert "bob confirmed the word of dan (5,000.00)." in pit.screen("audit review --list")


def test_a_whole_day_is_reconciled_and_its_ordinary_variances_explained_at_once(pit):
    for shift in ("day", "swing"):
        pit("seat BJ1 1 --brought 500")
        for word in ("win", "lose") * 60:
            pit(f"play BJ1 1=5 {word} --as dan")
        pit.close(closer=OPENER - 5 if shift == "day" else OPENER - 10)
        pit("shift close")
        if shift == "day":
            pit("shift open swing")
            pit(f"table open BJ1 --dealer dan --chips {chips(OPENER - 5)} --sign dan")
    found = pit("audit reconcile 2026-06-12", status=4)
    assert [(each["label"], each["assessment"]) for each in found["tables"]] == [
        ("BJ1 day", "ordinary"),
        ("BJ1 swing", "ordinary"),
    ]
    pit("audit explain --ordinary 2026-06-12 --as ada")
    assert pit("audit reconcile 2026-06-12")["reconciled"]
