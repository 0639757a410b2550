import pytest

from tests.floor import OPENER, chips

EVERYONE = "--sign dan --sign rick --sign cara"


def figures(pit, *names, shift=""):
    sheet = pit.sheet(shift=shift)
    return [sheet[name] for name in names]


def test_fills_and_credits_share_one_series_without_gaps(pit):
    assert pit(f"fill BJ1 --chips 100x10 {EVERYONE}")["serial"] == 1
    pit.refused("fill BJ1 --chips 100x10 --sign dan")
    assert pit("credit BJ1 --chips 100x5")["serial"] == 2
    pit("slip void 2 --reason Twice --as cara --sign bea")
    assert pit("fill BJ1 --chips 100x10")["serial"] == 3
    assert pit("report slips")["gaps"] == []


def test_a_fill_is_in_transit_from_the_cashiers_signature_to_the_dealers(pit):
    pit("fill BJ1 --chips 100x10")
    seen = []
    for name in ("cara", "rick", "dan"):
        seen.append((pit("slip list")["slips"][0]["waits_for"], *figures(pit, "fills_in_transit", "fills")))
        pit(f"slip sign 1 --as {name}")
    assert seen == [("cashier", "0.00", "0.00"), ("runner", "1000.00", "0.00"), ("dealer dan", "1000.00", "0.00")]
    assert figures(pit, "fills_in_transit", "fills") == ["0.00", "1000.00"]
    assert pit.refused("slip void 1 --reason Late --as cara --sign bea") == "slip-finished"


def test_a_credit_leaves_the_tray_at_the_dealers_signature(pit):
    pit("credit BJ1 --chips 100x10 --sign dan")
    assert figures(pit, "credits", "credits_in_transit") == ["1000.00", "1000.00"]
    pit("slip sign 1 --as cara --sign rick")
    assert figures(pit, "credits", "credits_in_transit") == ["1000.00", "0.00"]


@pytest.mark.parametrize(
    "line", ["--as rick", "--as dan", "--as bob", "--as cara --sign dan", "--as cara --received 100x9"]
)
def test_signatures_come_in_the_order_that_the_chips_travel(pit, line):
    pit("fill BJ1 --chips 100x10")
    assert pit.refused(f"slip sign 1 {line}") == "signature-needed"


def test_only_the_tables_own_dealer_signs_and_nobody_signs_twice(pit):
    pit("fill BJ1 --chips 100x10 --sign cara")
    pit("staff role cara --role runner --as mia")
    assert pit.refused("slip sign 1 --as cara") == "signature-needed"
    assert pit.refused("slip sign 1 --as rick --sign eve") == "signature-needed"


def test_a_fill_that_arrives_short_is_a_transit_variance_and_not_the_trays(pit):
    pit("fill BJ1 --chips 100x10 --sign cara --sign rick")
    pit("slip sign 1 --received 100x9 --as dan")
    assert pit.close(closer=OPENER + 900)["tray_variance"] == "0.00"
    pit("shift close")
    (finding,) = pit("audit reconcile", status=4)["findings"]
    assert (finding["kind"], finding["amount"]) == ("transit-variance", "-100.00")
    balances = {row["account"]: row["balance"] for row in pit("report balance")["accounts"]}
    assert [balances[account] for account in ("cage", "chips in transit", "over and short")] == [
        "-1000.00",
        "0.00",
        "100.00",
    ]
    pit("audit explain --slip 1 --note Found --as ada")
    pit("audit reconcile")


def test_a_void_needs_a_cashier_and_someone_not_on_the_slip_and_sends_the_chips_back(pit):
    pit("credit BJ1 --chips 100x10 --sign dan")
    for signers in ("--as cara", "--as cara --sign bob", "--as bea --sign mia", "--as cara --sign ada"):
        assert pit.refused(f"slip void 1 --reason Wrong {signers}") == "signature-needed"
    pit("slip void 1 --reason Wrong --as cara --sign bea")
    assert figures(pit, "credits", "credits_in_transit") == ["0.00", "0.00"]
    assert [row["kind"] for row in pit("report exceptions")["exceptions"]] == ["voided-slip"]


def test_a_fill_moves_the_tray_in_the_shift_that_the_table_is_in_then(pit):
    pit("fill BJ1 --chips 100x10 --sign cara")
    pit("shift open swing")
    pit(f"table roll BJ1 --chips {chips(OPENER)} --sign dan")
    assert "Slip 1 is not finished" in pit("shift close")["warnings"][0]
    pit("drop count BJ1 --cash 0 --as cora --sign cole")
    assert pit("audit reconcile", status=4)["status"] == "provisional"
    pit("slip sign 1 --as rick --sign dan")
    assert pit("audit reconcile")["status"] == "final"
    assert (figures(pit, "fills", shift="day"), figures(pit, "fills", shift="swing")) == (["0.00"], ["1000.00"])


def test_a_warning_when_the_tray_runs_low(pit):
    assert (
        pit("buy-in BJ1 --seat 1 --cash 9600")["warnings"] == pit("buy-in BJ1 --seat 2 --cash 9600")["warnings"] == []
    )
    assert "running low" in pit("buy-in BJ1 --seat 3 --cash 0.5")["warnings"][0]  # under 40% of 32,000
    pit(f"fill BJ1 --chips 100x100 {EVERYONE}")
    assert pit("status")["alerts"] == []


def test_a_mis_keyed_delivery_is_recounted(pit):
    assert "slip recount 1" in pit(f"fill BJ1 --chips 25x20 {EVERYONE} --received 25x2")["warnings"][0]
    pit(f"credit BJ1 --chips 100x5 {EVERYONE} --received 100x4")
    assert pit.close()["tray_variance"] == "450.00"
    assert (
        pit.refused("slip recount 1 --received 25x20 --reason Typo --sign dan") == "signature-needed"
    )  # past the closer
    assert pit.refused("slip recount 2 --received 100x5 --reason Typo --sign dan") == "signature-needed"  # no cashier
    pit("slip recount 1 --received 25x20 --reason Typo --sign mia")
    pit("slip recount 2 --received 100x5 --reason Typo --sign cara")
    assert figures(pit, "fills", "tray_variance_before", "tray_variance") == ["500.00", "450.00", "0.00"]
    pit("shift close")
    assert pit("audit reconcile")["findings"] == []
    assert {row["balance"] for row in pit("report balance")["accounts"]} == {"0.00"}
    assert pit("report shift")["corrections_by_signer"][0] == {"name": "bob", "corrections": 2, "moved": "550.00"}
    pit("audit verify")
