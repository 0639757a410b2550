import pytest
import structlog
from structlog.testing import LogCapture

from engine.commands.patrons import Register
from engine.commands.seating import BuyIn
from ledger.api import telemetry
from ledger.api.credentials import Pin
from ledger.api.requests import Private
from tests import queries as q
from tests.postgres import cluster, database, fresh, only_postgresql, sql  # noqa: F401
from tests.service.casino import TERMINAL, eur

BUY_IN = BuyIn("bj1", 1, eur(100))


@pytest.fixture
def kind():
    return "sqlite"


@pytest.fixture
def lines(pit):
    captured = LogCapture()
    with telemetry.logging_to(structlog.wrap_logger(None, [captured]).bind()):
        yield captured.entries


def test_each_request_is_logged_once_with_its_context(pit, lines):
    position = pit(BUY_IN, "dan").position
    pit.ask(q.ShowTable("BJ1"))
    write, read = lines
    expected = {"event": "request", "kind": "BuyIn", "terminal": TERMINAL, "actor": "dan", "table": "BJ1"}
    assert write.items() >= (expected | {"position": position, "outcome": "done"}).items()
    assert 0 <= write["waited_ms"] <= write["ms"]
    assert (read["kind"], read["waited_ms"], read["request"] == write["request"]) == ("ShowTable", None, False)


def test_no_pin_or_personal_detail_is_logged(pit, lines):
    pit(Register("P2"), private=Private(names={"P2": "Zoë Exampleton"}))
    pit.ask(q.ListPatrons("Exampleton"))
    pit.refused(BUY_IN, Pin("dan", "opensesame"))
    assert [line["outcome"] for line in lines] == ["done", "done", "wrong-pin"]
    assert not any(secret in str(lines) for secret in ("Exampleton", "opensesame", "bob-secret"))


@only_postgresql
def test_the_store_logs_a_reconnection_under_the_request_that_met_it(pit, lines):
    others = "datname = current_database() AND pid <> pg_backend_pid()"
    sql(pit.database, f"SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE {others}")
    pit(BUY_IN)
    assert [(line["event"], line["request"]) for line in lines] == [
        (event, lines[0]["request"]) for event in ("reconnecting", "request")
    ]
