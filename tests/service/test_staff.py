from pathlib import Path

import pytest

from engine.commands.audit import AddNote
from engine.commands.casino import ChangeSettings
from engine.commands.dealers import RotateDealers
from engine.commands.play import Play
from engine.commands.seating import BuyIn
from engine.commands.shifts import OpenShift
from engine.commands.slips import RaiseSlip
from engine.commands.staff import ChangePin, ChangeRole, Dismiss, Hire, RecoverPin, ResetPin
from engine.commands.tables import CountTray
from ledger.api.credentials import Pin, RecoveryCode
from ledger.api.requests import Private
from tests import queries as q
from tests.service.casino import eur, kinds, stack

BUY_IN = BuyIn("BJ1", 1, eur(100))
NEW_PIN = Private(new_pin="582904")


@pytest.mark.parametrize(
    ("command", "people"),
    [
        (BUY_IN, "ada"),
        (Play("BJ1", "1=10"), "cara"),
        (OpenShift("swing"), "dan"),
        (Hire("sam", "boss"), "bob"),
        (ChangeSettings({"pin_tries": 9}), "bob"),
        (AddNote("Hello"), "mia"),
        (RotateDealers((("BJ1", "eve"),)), "dan"),
        (RaiseSlip("fill", "BJ1", stack(5, 1)), "ada bob"),
    ],
)
def test_each_role_does_only_its_own_work(pit, command, people):
    assert pit.refused(command, *people.split()) == "not-permitted"


def test_a_manager_may_do_what_a_boss_may(pit):
    pit(RaiseSlip("fill", "BJ1", stack(5, 20)), "MIA", "cara", "rick", "dan")
    assert pit.ask(q.ShowSlip(1)).signed == ["mia", "cara", "rick", "dan"]


def test_five_wrong_pins_lock_the_name_for_a_time_on_every_terminal(pit, elsewhere):
    dan = pit.ticket("dan")
    pit(BUY_IN, dan)
    assert [elsewhere.refused(BUY_IN, Pin("dan", "0000")) for _ in range(6)] == ["wrong-pin"] * 5 + ["locked-out"]
    assert pit.refused(BUY_IN, dan) == pit.refused(CountTray("BJ1", stack(5, 1)), "bob", dan) == "locked-out"
    assert kinds(pit.review().exceptions) == ["lock-out"]
    pit.wait(minutes=15)
    pit(BUY_IN, dan)


def test_old_wrong_pins_are_forgiven(pit):
    for _ in range(8):
        assert pit.refused(BUY_IN, Pin("eve", "0000")) == "wrong-pin"
        pit.wait(minutes=4)


def test_a_reset_needs_a_second_signer_and_ends_the_old_pin_everywhere(pit, elsewhere):
    pit(BUY_IN, "dan")
    assert elsewhere.refused(ResetPin("dan"), "mia", private=NEW_PIN) == "signature-needed"
    elsewhere(ResetPin("dan"), "mia", "bob", private=NEW_PIN)
    assert pit.refused(BUY_IN, "dan") == "wrong-pin"
    assert elsewhere(BUY_IN, Pin("dan", "582904")).position


def test_changing_ones_own_pin(pit):
    for bad in ("123", "x" * 65, "\f1234"):
        assert pit.refused(ChangePin(), private=Private(new_pin=bad)) == "bad-pin"
    pit(ChangePin(), private=Private(new_pin="a longer secret"))
    assert pit.refused(BUY_IN) == "wrong-pin"
    assert not any(b"a longer secret" in path.read_bytes() for path in Path(pit.database).parent.iterdir())


def test_the_recovery_code_works_once(casino):
    typed = RecoveryCode("mia", casino.recovery_code.lower().replace("-", " "))
    following = casino(RecoverPin(), typed, private=NEW_PIN).recovery_code
    assert isinstance(following, str)
    assert following != casino.recovery_code
    assert casino.refused(RecoverPin(), typed, private=NEW_PIN) == "wrong-pin"
    casino(OpenShift("day"), Pin("mia", "582904"))


def test_dismissal_and_a_change_of_role_hold_at_once(pit, elsewhere):
    bob = pit.ticket("bob")
    pit(BUY_IN, bob)
    elsewhere(ChangeRole("bob", "runner"), "mia")
    assert pit.refused(BUY_IN, bob) == "not-permitted"
    elsewhere(Dismiss("bob", "Left"), "mia")
    assert pit.refused(BUY_IN, bob) == "dismissed"
    assert pit.refused(Hire("Bob", "boss"), "mia") == "staff-exists"


def test_the_last_manager_and_a_dealer_at_a_table_cannot_be_spared(pit):
    assert pit.refused(Dismiss("mia", "Left"), "mia") == "last-manager"
    assert pit.refused(ChangeRole("dan", "boss"), "mia") == "dealer-busy"
    pit(ChangeRole("bea", "manager"), "mia")
    pit(Dismiss("mia", "Left"), "bea")
    assert pit.refused(ChangeRole("bea", "boss"), "bea") == "last-manager"
