import pytest

from engine.commands.audit import Explain
from engine.commands.recounts import RecountSlip
from engine.commands.seating import BuyIn
from engine.commands.shifts import CloseShift, OpenShift
from engine.commands.slips import RaiseSlip, SignSlip, VoidSlip
from engine.commands.staff import ChangeRole
from engine.commands.tables import RollTable
from engine.refusal import Status
from ledger.reports.unusual import SignerLine
from tests import queries as q
from tests.service.casino import OPENER, chips, count_box, eur, kinds, stack

EVERYONE = ("bob", "dan", "rick", "cara")
FILL, CREDIT = RaiseSlip("fill", "BJ1", chips(1000)), RaiseSlip("credit", "BJ1", chips(1000))


def figures(pit, *names):
    sheet = pit.sheet()
    return [getattr(sheet, name) for name in names]


def test_fills_and_credits_share_one_series_without_gaps(pit):
    assert pit(FILL, *EVERYONE).serial == 1
    assert pit.status(FILL, "bob", "dan") == Status.REFUSED
    assert pit(RaiseSlip("credit", "BJ1", chips(500))).serial == 2
    pit(VoidSlip(2, "Twice"), "cara", "bea")
    assert pit(FILL).serial == 3
    assert pit.ask(q.ReportSlips()).gaps == []


def test_a_fill_is_in_transit_from_the_cashiers_signature_to_the_dealers(pit):
    pit(FILL)
    seen = []
    for name in ("cara", "rick", "dan"):
        seen.append((pit.ask(q.ListSlips()).slips[0].waits_for, *figures(pit, "fills_in_transit", "fills")))
        pit(SignSlip(1), name)
    assert seen == [("cashier", 0, 0), ("runner", 1000, 0), ("dealer dan", 1000, 0)]
    assert figures(pit, "fills_in_transit", "fills") == [0, 1000]
    assert pit.refused(VoidSlip(1, "Late"), "cara", "bea") == "slip-finished"


def test_a_credit_leaves_the_tray_at_the_dealers_signature(pit):
    pit(CREDIT, "bob", "dan")
    assert figures(pit, "credits", "credits_in_transit") == [1000, 1000]
    pit(SignSlip(1), "cara", "rick")
    assert figures(pit, "credits", "credits_in_transit") == [1000, 0]


@pytest.mark.parametrize(
    ("people", "received"), [("rick", None), ("dan", None), ("bob", None), ("cara dan", None), ("cara", chips(900))]
)
def test_signatures_come_in_the_order_that_the_chips_travel(pit, people, received):
    pit(FILL)
    assert pit.refused(SignSlip(1, received), *people.split()) == "signature-needed"


def test_only_the_tables_own_dealer_signs_and_nobody_signs_twice(pit):
    pit(FILL, "bob", "cara")
    pit(ChangeRole("cara", "runner"), "mia")
    assert pit.refused(SignSlip(1), "cara") == "signature-needed"
    assert pit.refused(SignSlip(1), "rick", "eve") == "signature-needed"


def test_a_fill_that_arrives_short_is_a_transit_variance_and_not_the_trays(pit):
    pit(FILL, "bob", "cara", "rick")
    pit(SignSlip(1, received=chips(900)), "dan")
    assert pit.close(closer=OPENER + 900).tray_variance == 0
    pit(CloseShift())
    (finding,) = pit.reconcile(reconciled=False).findings
    assert (finding.kind, finding.amount) == ("transit-variance", -100)
    balances = pit.balances()
    assert [balances[account] for account in ("cage", "chips in transit", "over and short")] == [-1000, 0, 100]
    pit(Explain("Found", slip=1), "ada")
    pit.reconcile(reconciled=True)


def test_a_void_needs_a_cashier_and_someone_not_on_the_slip_and_sends_the_chips_back(pit):
    pit(CREDIT, "bob", "dan")
    for people in (["cara"], ["cara", "bob"], ["bea", "mia"], ["cara", "ada"]):
        assert pit.refused(VoidSlip(1, "Wrong"), *people) == "signature-needed"
    pit(VoidSlip(1, "Wrong"), "cara", "bea")
    assert figures(pit, "credits", "credits_in_transit") == [0, 0]
    assert kinds(pit.ask(q.ReportExceptions()).exceptions) == ["voided-slip"]


def test_a_fill_moves_the_tray_in_the_shift_that_the_table_is_in_then(pit):
    pit(FILL, "bob", "cara")
    pit(OpenShift("swing"))
    pit(RollTable("BJ1", chips(OPENER)), "bob", "dan")
    assert "Slip 1 is not finished" in pit(CloseShift()).warnings[0]
    pit(count_box(0), "cora", "cole")
    assert pit.reconcile(reconciled=False).status == "provisional"
    pit(SignSlip(1), "rick", "dan")
    assert pit.reconcile(reconciled=True).status == "final"
    assert (pit.sheet(shift="day").fills, pit.sheet(shift="swing").fills) == (0, 1000)


def test_a_warning_when_the_tray_runs_low(pit):
    assert pit(BuyIn("BJ1", 1, eur(9600))).warnings == pit(BuyIn("BJ1", 2, eur(9600))).warnings == []
    assert "running low" in pit(BuyIn("BJ1", 3, eur(0.5))).warnings[0]  # under 40% of 32,000
    pit(RaiseSlip("fill", "BJ1", chips(10_000)), *EVERYONE)
    assert pit.ask(q.ShowFloor()).alerts == []


def test_a_mis_keyed_delivery_is_recounted(pit):
    assert "Slip 1 arrived" in pit(RaiseSlip("fill", "BJ1", stack(25, 20), stack(25, 2)), *EVERYONE).warnings[0]
    pit(RaiseSlip("credit", "BJ1", chips(500), received=chips(400)), *EVERYONE)
    assert pit.close().tray_variance == 450
    fill, credit = RecountSlip(1, stack(25, 20), "Typo"), RecountSlip(2, chips(500), "Typo")
    assert pit.refused(fill, "bob", "dan") == "signature-needed"  # past the closer
    assert pit.refused(credit, "bob", "dan") == "signature-needed"  # no cashier
    pit(fill, "bob", "mia")
    pit(credit, "bob", "cara")
    assert figures(pit, "fills", "tray_variance_before", "tray_variance") == [500, 450, 0]
    pit(CloseShift())
    assert pit.reconcile(reconciled=True).findings == []
    assert set(pit.balances().values()) == {0}
    assert pit.review().corrections_by_signer[0] == SignerLine("bob", corrections=2, moved=550)
