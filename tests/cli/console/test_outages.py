from contextlib import closing
from pathlib import Path

import pytest

from ledger.api.credentials import Name
from ledger.service.service import Service
from ledger.state.source import Source
from ledger.store.database import CommitUnknown
from tests.served import direct_only


def test_a_lost_database_shows_plainly_and_the_console_carries_on(pit, sit):
    console = sit(quick=True)
    console.type("1=10\nt")
    here = Path(pit.file)
    away = here.rename(here.with_name("away.db"))
    console.sees("NO DATABASE")
    console.type("79")
    assert console.line == "79"
    away.rename(here)
    assert "NO DATABASE" not in console.sees("The database is back")
    assert "Seat 1 may" in console.press("enter")
    assert pit("replay BJ1 1")["words"] == ["1=10", "T", "7", "9"]


@pytest.mark.parametrize("landed", [True, False])
@direct_only
def test_a_commit_whose_answer_was_lost_is_neither_doubled_nor_dropped(pit, sit, monkeypatch, landed):
    pit("play BJ1 1=10")
    console, record = sit(quick=True, db=f"sqlite:///{pit.database}"), Service.execute

    def cut_off(service, request):
        if isinstance(request.actor, Name):
            return record(service, request)
        monkeypatch.setattr(Service, "execute", record)
        if landed:
            record(service, request)
        raise CommitUnknown("outcome-unknown", "The connection was lost during the commit.")

    monkeypatch.setattr(Service, "execute", cut_off)
    console.type("t79")
    assert console.line == ("" if landed else "t79")
    console.press("enter")
    assert pit("replay BJ1 1")["words"] == ["1=10", "T", "7", "9"]


def test_keys_wait_in_order_while_another_terminal_holds_the_lock(pit, sit):
    console = sit(quick=True)
    console.type("1=10\n")
    with closing(Source(pit.file)) as source, source.writing():
        console.send(*"t79")
        console.until(lambda: "Keys in the queue: 2" in console.screen)
    assert "Seat 1 may" in console.settle()
