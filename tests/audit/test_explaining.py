import pytest

from ledger.simulation.plan import FAULTS, Plan
from ledger.simulation.run import simulate
from ops.studies.suspects import audited
from tests.floor import OPENER, chips

FILL = "fill BJ1 --chips 100x35 --sign cara --sign rick --sign dan"


def suspects(pit, closer, box=0, table="BJ1", dealer="dan"):
    return pit.close(table, closer, box, dealer)["suspects"]


def first(*arguments, **options):
    return suspects(*arguments, **options)[0]["kind"]


def test_tray_and_box_off_by_opposite_amounts_is_an_unlogged_buy_in(pit):
    assert first(pit, OPENER - 300, box=300) == "unlogged-buy-in"


def test_a_buy_in_with_a_zero_too_many(pit):
    pit("buy-in BJ1 --seat 1 --cash 3000")
    assert first(pit, OPENER - 300, box=300) == "miskeyed-buy-in"


def test_a_box_count_with_a_zero_too_many(pit):
    pit("buy-in BJ1 --seat 1 --cash 300")
    assert first(pit, OPENER - 300, box=3000) == "miskeyed-box"


def test_a_large_round_amount_is_an_unlogged_slip(pit):
    assert first(pit, OPENER + 5000) == "unlogged-slip"


def test_a_fill_keyed_twice(pit):
    pit(FILL)
    pit(FILL)
    assert first(pit, OPENER + 3500) == "doubled-slip"


def test_a_mirror_image_next_door_names_the_entry(pit):
    pit.open("BJ2", "eve")
    keyed = pit("buy-in BJ2 --seat 1 --cash 300")["position"]
    pit.close("BJ2", dealer="eve")
    lead = suspects(pit, OPENER - 300, box=300)[0]
    assert (lead["kind"], f"entry {keyed} at BJ2" in lead["detail"]) == ("wrong-table", True)


@pytest.mark.parametrize(
    ("closer", "kind"), [("100x300,25x60", "miscounted-stack"), ("100x300,25x8", "swapped-digits")]
)
def test_a_miscounted_closer(pit, closer, kind):
    pit(f"table close BJ1 --chips {closer} --sign dan")  # 80 chips of 25 would be right
    assert pit.sheet()["suspects"][0]["kind"] == kind


@pytest.mark.parametrize(
    ("words", "due", "paid", "mistake"),
    [("1=35 T 9 7 stand 9", -35, 35, "a loser paid"), ("1=35 T 9 9 stand T", 0, 35, "a push paid"),
     ("1=35 T 9 9 stand T", 0, -35, "a push taken"), ("1=35 A 9 K", 52.5, 35, "a blackjack paid even money")],
)  # fmt: skip
def test_a_mispaid_round_is_looked_for_between_the_two_counts(pit, words, due, paid, mistake):
    pit(f"play BJ1 {words}")
    pit(f"table count BJ1 --chips {chips(OPENER - due)} --sign dan")
    pit(f"play BJ1 {words}")
    lead = suspects(pit, OPENER - due - paid)[0]
    assert (lead["kind"], lead["rounds"], mistake in lead["detail"]) == ("mispaid-round", [2], True)


def test_nothing_in_the_log_explains_this_is_an_answer(pit):
    assert suspects(pit, OPENER + 37) == []
    pit("shift close")
    assert "Nothing in the log explains this." in pit.screen("audit reconcile")


def test_planted_faults_are_found_and_clean_tables_have_no_suspects(tmp_path):
    planted = simulate(str(tmp_path / "planted.db"), Plan(tables=11, rounds=40, seed=3, faults=FAULTS))
    outcomes, concerns = audited(tmp_path / "planted.db", planted)
    assert sorted(fault.kind for fault in planted) == sorted(FAULTS)
    assert all(each.fault.kind in each.kinds[:3] for each in outcomes if each.fault)
    assert ([(each.line.assessment, each.kinds) for each in outcomes if not each.fault], concerns) == (
        [("exact", [])] * 2,
        0,
    )


def test_an_explained_variance_stays_in_the_figures_and_lets_the_day_be_signed(pit):
    pit.close(closer=OPENER - 37, box=5)
    assert pit.refused("audit sign-off --as ada") == "day-unfinished"
    pit("shift close")
    pit("audit explain BJ1 --tray --note Spilled --as ada")
    pit("audit reconcile", status=4)
    assert "box variance of +5.00" in pit("audit sign-off --as ada", status=3)["error"]["message"]
    pit("audit explain BJ1 --note Found --as ada")
    reconciled = pit("audit reconcile")
    assert [(finding["amount"], finding["explanation"]) for finding in reconciled["findings"]] == [
        ("-37.00", "Spilled"),
        ("5.00", "Found"),
    ]
    pit("audit sign-off 2026-06-12 --as ada")
    assert pit.refused("audit explain BJ1 --note Again --as ada") == "too-late"
    pit("audit note Later --as ada")
    report = pit("report day")
    assert (report["signed_off"], report["notes"][0]["note"]) == (True, "Later")
    assert "signing off again" in pit("shift open swing")["warnings"][0]
    assert pit("report day")["signed_off"] is False
    pit("audit verify")


def test_an_explanation_holds_for_its_amount_only(pit):
    pit.close(closer=OPENER - 37)
    pit("shift close")
    assert pit.refused("audit explain BJ1 --box --note None --as ada") == "nothing-to-explain"
    pit("audit explain BJ1 --note Spilled --as ada")
    pit(f"table recount BJ1 --chips {chips(OPENER - 900)} --reason Again --sign dan")
    (earlier,) = pit("audit reconcile", status=4)["earlier_explanations"]
    assert (earlier["amount"], earlier["note"]) == ("-37.00", "Spilled")
