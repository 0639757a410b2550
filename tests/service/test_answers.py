"""An answer names no command: each warning has a code and its facts, and the door words the way on."""

from cli.render.ways_on import worded_answer
from engine.commands.patrons import Reinstate
from engine.commands.slips import RaiseSlip
from engine.commands.tables import CountTray
from engine.refusal import Facts
from ledger.api.results.receipts import Receipt, answer_type
from ledger.api.warning_codes import CodedWarning
from tests.floor import OPENER
from tests.service.casino import chips, stack


def test_a_warning_has_its_code_and_its_facts_and_a_repeat_has_them_too(pit):
    short = RaiseSlip("fill", "BJ1", stack(25, 20), stack(25, 18))
    first, again = (pit(short, "bob", "cara", "rick", "dan", key="a") for _ in range(2))
    assert first == again
    assert first.warnings == ["Slip 1 arrived 50.00 short."]
    assert first.coded_warnings == [
        CodedWarning("slip-variance", first.warnings[0], Facts("recount-received", serial=1))
    ]
    assert worded_answer(first).warnings == ["Slip 1 arrived 50.00 short. If that is mis-keyed: pitbook slip recount 1"]


def test_a_way_on_follows_its_own_line_of_the_message(pit):
    counted = pit(CountTray("BJ1", chips(OPENER - 25)), "bob", "dan")
    assert counted.message.splitlines()[1:] == ["BJ1: The tray is 25.00 short."]
    assert counted.ways_on == {1: Facts("recount-tray", table="BJ1")}
    assert worded_answer(counted).message.endswith("short. If that is a miscount: pitbook table recount BJ1")


def test_a_command_that_is_not_listed_gets_a_plain_receipt():
    assert answer_type(Reinstate) is Receipt
