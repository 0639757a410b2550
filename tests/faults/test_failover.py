"""Terminals whose address lists a primary and its standby."""

import time

import pytest

from ledger.store.store import Store
from tests.faults.kit import buy_in, nothing_lost_or_doubled
from tests.faults.proxy import Proxy
from tests.floor import Floor
from tests.postgres import new_cluster


@pytest.fixture
def primary():
    with new_cluster() as primary:
        yield primary


@pytest.fixture
def database(primary):
    return primary.new_database()


@pytest.fixture
def standby(pit, primary):
    with primary.standby() as standby:
        yield standby


def or_else(address, server):
    start, _, name = address.rpartition("/")
    return f"{start},127.0.0.1:{server.port}/{name}"


def test_a_terminal_follows_the_standby_once_it_is_promoted(pit, database, primary, standby):
    promoted = standby.url(database.rpartition("/")[2])
    with Floor(or_else(database, standby) + "?target_session_attrs=read-write") as terminal:
        terminal.now, since = pit.now, pit.head
        answers, deadline = [terminal(buy_in())], time.monotonic() + 60
        while pit(f"status --db {promoted}")["head"]["position"] < pit.head and time.monotonic() < deadline:
            time.sleep(0.02)
        primary.stop()
        assert terminal.refused(buy_in(), 5) == "database-unreachable"
        standby.sql("SELECT pg_promote()")
        nothing_lost_or_doubled(promoted, since, [*answers, terminal(buy_in())])


def test_a_standby_is_not_asked_what_became_of_a_cut_commit(pit, database, standby, monkeypatch):
    """It may lag, and its word that nothing was recorded would have the command keyed twice."""
    standby.sql("SELECT pg_wal_replay_pause()")
    append = Store.append

    def cut_at_the_commit(store, rows):
        append(store, rows)
        # Once it is a prepared statement, the word itself is no longer sent.
        store.connection.connection.driver_connection.prepare_threshold = None
        proxy.fail("cut-after", b"COMMIT", stays_down=True)

    with Proxy(database) as proxy, Floor(or_else(proxy.url, standby)) as terminal:
        terminal.now = pit.now
        terminal(buy_in())
        since = pit.head
        monkeypatch.setattr(Store, "append", cut_at_the_commit)
        assert terminal.refused(buy_in(), 5) == "outcome-unknown"
        assert "target_session_attrs" in terminal(buy_in(), 5)["error"]["message"]
    assert pit.head == since + 1
