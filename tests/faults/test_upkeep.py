"""`rebuild`, `db upgrade` and `restore` may take their time, and still lose PostgreSQL's lock if they stop."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Event

import pytest

from ledger.admin import copies, rebuild
from ledger.store import postgres
from ledger.store.rows import Lookup
from ledger.store.store import Store
from tests.faults.proxy import Proxy
from tests.floor import Floor
from tests.postgres import sql

FIRST_RELEASE = Path(__file__).parents[1] / "frozen" / "1.0.0" / "pitbook.db"


@pytest.fixture
def database(fresh):
    return fresh("postgresql")


@pytest.fixture
def backup(tmp_path):
    return shutil.copy(FIRST_RELEASE, tmp_path)


@pytest.fixture
def soon_ended(monkeypatch):
    monkeypatch.setattr(postgres, "UPKEEP_FROZEN_AFTER", 2)


def run(address, *lines):
    with Floor(address) as floor:
        return [floor.attempt(line) for line in lines][-1]


@contextmanager
def stopped(address, line, has_stopped, resume):
    """The command runs until it stops. When the block ends it resumes, and finds that it has lost its connection."""
    with ThreadPoolExecutor() as pool:
        attempt = pool.submit(run, address, line)
        try:
            assert has_stopped.wait(30)
            yield
        finally:
            resume.set()
    assert attempt.result()[1]["error"]["code"] == "database-unreachable"


def under_the_lock(patch, work):
    patch.setattr(rebuild._Remade, "save", lambda remade, names: work(remade.store))


def wait_for_the_lock(database):
    sql(database, "SET lock_timeout = '60s'", f"SELECT pg_advisory_xact_lock({postgres.WRITE_LOCK})")


@pytest.mark.usefixtures("soon_ended")
@pytest.mark.parametrize("command", ["restore", "db upgrade", "rebuild"])
def test_the_server_ends_upkeep_that_stopped_between_statements(database, backup, monkeypatch, command):
    lines = [f"restore {backup}", "db upgrade", "rebuild", "audit verify"]
    step = next(number for number, line in enumerate(lines) if line.startswith(command))
    for line in lines[:step]:
        assert run(database, line)[0] == 0
    has_stopped, resume = Event(), Event()

    def stop(store, *_):
        has_stopped.set()
        resume.wait(120)
        return store.tip()

    with monkeypatch.context() as patch:
        patch.setattr(copies, "checked_head", stop)
        under_the_lock(patch, stop)
        with stopped(database, lines[step], has_stopped, resume):
            wait_for_the_lock(database)
    for line in lines[step:]:
        assert run(database, line)[0] == 0


@pytest.mark.usefixtures("soon_ended")
@pytest.mark.parametrize("cue", [b"INSERT INTO entries", b"Example Casino"], ids=["statement", "rows"])
def test_the_server_ends_a_restore_that_stopped_while_sending(database, backup, cue):
    with Proxy(database) as proxy:
        proxy.fail("stall-within", cue)
        with stopped(proxy.url, f"restore {backup}", proxy.fired, proxy.resume):
            wait_for_the_lock(database)
    assert run(database, f"restore {backup}")[0] == 0


@pytest.mark.usefixtures("soon_ended")
def test_the_server_ends_a_rebuild_that_stopped_halfway_through_its_rows(casino, database, monkeypatch):
    large = [Lookup(f"large/{number}", 1, 1, "halfway" * 100_000) for number in range(2)]
    under_the_lock(monkeypatch, lambda store: store.save_lookups(large))
    with Proxy(database) as proxy:
        proxy.fail("stall-within", b"halfway")
        with stopped(proxy.url, "rebuild", proxy.fired, proxy.resume):
            wait_for_the_lock(database)
    casino("shift open day")


def test_the_server_ends_a_rebuild_that_stopped_reading_a_long_result(casino, database, monkeypatch):
    """The server is not idle then. It waits to send, and only its TCP timeout ends that."""
    monkeypatch.setitem(postgres.KEEPALIVES, "tcp_user_timeout", 2000)
    query = "SELECT repeat('x', 1000) FROM generate_series(1, 100000)"
    under_the_lock(monkeypatch, lambda store: store.connection.exec_driver_sql(query))
    with Proxy(database) as proxy:
        proxy.fail("stall", b"generate_series")
        with stopped(proxy.url, "rebuild", proxy.fired, proxy.resume):
            wait_for_the_lock(database)
    casino("shift open day")


@pytest.mark.usefixtures("casino")
def test_the_server_probes_each_connection(database):
    names = ("tcp_keepalives_idle", "tcp_keepalives_interval", "tcp_keepalives_count", "tcp_user_timeout")
    with closing(Store.open(database)) as store, store.reading():
        found = [store.connection.exec_driver_sql(f"SHOW {name}").scalar() for name in names]
    assert found == ["10", "5", "3", "30000"]
