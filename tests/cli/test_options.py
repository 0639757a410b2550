"""A command's rarer options reach the service."""

import pytest

from engine.commands.audit import Explain
from engine.commands.casino import ChangeSettings
from engine.commands.drop import RecountBox
from engine.commands.markers import RepayMarker, SettleMarkers, TransferMarkers
from engine.commands.recounts import RecountTray
from engine.commands.seating import Leave, Seat
from ledger.service.service import Service
from tests.served import direct_only
from tests.service.casino import chips, eur

SENT = {
    "seat BJ1 2 --same-as 1": Seat("BJ1", 2, same_as=1),
    "leave BJ1 2 --box-only": Leave("BJ1", 2, box_only=True),
    "table recount BJ1 --chips 100x3 --reason Slip --opener": RecountTray("BJ1", chips(300), "Slip", opener=True),
    "table recount BJ1 --chips 100x3 --reason Slip --count 7": RecountTray("BJ1", chips(300), "Slip", position=7),
    "drop recount BJ1 --cash 5 --reason Slip --opening 2": RecountBox("BJ1", eur(5), "Slip", opening=2),
    "marker repay BJ1 --patron P1 --amount 5 --in cash --serial 2": RepayMarker("BJ1", "P1", eur(5), "cash", serial=2),
    "marker transfer --patron P1 --serial 2": TransferMarkers("P1", serial=2),
    "marker settle --patron P1 --serial 2": SettleMarkers("P1", serial=2),
    "audit explain BJ1 --note Found --tray": Explain("Found", "BJ1", only="tray"),
    "audit explain BJ1 --note Found --box": Explain("Found", "BJ1", only="box"),
    "settings set --large-cash-when at-least": ChangeSettings({"large_cash_when": "at-least"}),
    "settings set --pin-tries 9": ChangeSettings({"pin_tries": 9}),
}


@pytest.fixture
def requests(casino, monkeypatch):
    """Those that the service is sent, whatever it makes of them."""
    sent, execute = [], Service.execute
    monkeypatch.setattr(Service, "execute", lambda service, request: sent.append(request) or execute(service, request))
    return sent


@pytest.mark.parametrize("line", SENT)
@direct_only
def test_an_option_reaches_the_service(casino, requests, line):
    casino.attempt(line)
    assert [request.command for request in requests] == [SENT[line]]


@direct_only
def test_a_shift_can_be_opened_late(casino, requests):
    casino("shift open day --happened 09:30")
    assert [request.happened for request in requests] == ["09:30"]


@direct_only
def test_a_key_goes_with_a_patrons_details(pit):
    first = pit("patron rename P1 --name One --id a")
    assert pit("patron rename P1 --name One --id a") == first
    assert pit.refused("patron rename P1 --name Two --id a") == "id-reused"
