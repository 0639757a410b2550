"""What every database must do alike."""

import json
from contextlib import closing
from pathlib import Path

import pytest

from engine.refusal import Refusal
from ledger.simulation.plan import Plan
from ledger.simulation.run import simulate
from ledger.store import store as queries
from ledger.store.rows import Kept, Lookup
from ledger.store.store import Store
from tests.floor import Floor
from tests.postgres import only_postgresql, only_sqlite, sql

BUY_IN = "buy-in BJ1 --seat 3 --cash 500"


@pytest.fixture
def store(casino, database):
    with closing(Store.open(database)) as store:
        yield store


def test_a_whole_shift_reconciles_and_verifies(database):
    simulate(database, Plan(tables=2, rounds=30))
    with Floor(database) as floor:
        assert floor("audit reconcile")["status"] == "final"
        floor("audit verify")


def test_the_events_view_has_a_row_an_event(pit, database):
    pit("play BJ1 1=10 T 9 T stand T")
    stored = [
        (position, number, event["type"], event)
        for position, events in sql(database, "SELECT position, events FROM entries ORDER BY position")
        for number, event in enumerate(json.loads(events), 1)
    ]
    viewed = sql(database, "SELECT position, number, type, CAST(data AS text) FROM events ORDER BY position, number")
    assert [(*row[:3], json.loads(row[3])) for row in viewed] == stored


def test_a_reader_keeps_its_snapshot_and_holds_nobody_up(pit, store):
    with store.reading():
        before = store.tip(), store.lookups_of("table/")
        position = pit(BUY_IN)["position"]
        assert (store.tip(), store.lookups_of("table/")) == before
    with store.reading():
        assert store.tip().position == position


@pytest.mark.parametrize("error", [RuntimeError, KeyboardInterrupt])
def test_a_transaction_that_fails_leaves_nothing_and_frees_the_lock(casino, store, error):
    def fail():
        with store.writing():
            store.save_requests([Kept("key", "fingerprint", "{}")])
            raise error

    with pytest.raises(error):
        fail()
    casino("shift open day")
    with store.writing():
        assert store.requests(["key"]) == {}


def test_an_interrupt_inside_the_driver_stays_an_interrupt(store, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    def write():
        with store.writing(), monkeypatch.context() as patch:
            patch.setattr(store.engine.dialect, "do_execute", interrupt)
            store.tip()

    with pytest.raises(KeyboardInterrupt):
        write()
    with store.writing():
        assert store.tip().position


def test_an_id_is_recorded_once_whichever_terminal_repeats_it(pit, database):
    first = pit(f"{BUY_IN} --id k")
    with Floor(database) as other:
        assert other(f"{BUY_IN} --id k") == first
        assert other.refused(f"{BUY_IN}0 --id k") == "id-reused"
        assert other(f"{BUY_IN} --id K")["position"] == first["position"] + 1


def test_a_scan_keeps_its_order_across_batches(store, monkeypatch):
    monkeypatch.setattr(queries, "BATCH", 4)
    with store.reading():
        every = list(range(1, store.tip().position + 1))
        assert [row.position for row in store.scan()] == every
        assert [row.position for row in store.scan(backwards=True)] == every[::-1]
        assert [row.position for row in store.scan(2, 9)] == every[1:9]
        assert store.row(2**63) is store.row(0) is None


def test_names_sort_by_their_bytes_and_a_prefix_is_no_pattern(store):
    names = ["x_/%", "x_/B", "x_/_", "x_/a", "x_/a b", "x_/a'; --", "x_/ab", "x_/é", "x_/\U0001f0a1"]
    with store.writing():
        store.save_lookups([Lookup(name, 1, 1, "old") for name in [*names[::-1], "xy/a", "x_0", "X_/a"]])
        store.save_lookups([Lookup(name, 2**40, 2, name) for name in names])
        assert list(store.lookup_names("x_/")) == names
        assert store.lookups_of("x_/") == [Lookup(name, 2**40, 2, name) for name in names]


def test_odd_text_comes_back_as_it_went_in(pit, database):
    odd = "Zoë O'Hara 100% %s :x \\u0000 李 \U0001f0a1"
    pit(f'patron add P2 --name "{odd}" --as mia --id "{odd}"')
    pit("play BJ1 1=10")
    pit(f'undo BJ1 --reason "{odd}" --sign bea')
    assert sql(database, "SELECT value FROM details WHERE subject = 'patron/p2' AND kind = 'name'") == [(odd,)]
    assert sql(database, "SELECT count(type) = count(*) FROM events") == [(True,)]
    pit("audit verify")


def test_nul_is_bad_input_and_never_reaches_the_log(pit):
    head = pit.head
    for line in ("patron add P2 --name a\0b --as mia", "table show BJ\0", f"{BUY_IN} --id \0"):
        assert pit.refused(line, 2) == "bad-text"
    with pit.service.snapshot() as present:
        assert present.state("staff/\0") is None
    assert pit.head == head


@only_postgresql
def test_nul_is_not_mistaken_for_a_lost_server(store):
    with pytest.raises(Refusal) as refusal, store.reading():
        store.requests(["\0"])
    assert refusal.value.code == "bad-text"


@only_postgresql
def test_a_commit_is_synced_even_where_the_server_would_not(casino, database):
    with closing(Store.open(f"{database}?options=-csynchronous_commit%3Doff")) as store, store.writing():
        assert store.connection.exec_driver_sql("SHOW synchronous_commit").scalar() == "on"


@only_postgresql
def test_reading_keeps_the_prepared_statements(store):
    for _ in range(10):
        with store.reading():
            store.tip()
    assert store.connection.exec_driver_sql("SELECT count(*) FROM pg_prepared_statements").scalar()


@only_sqlite
def test_a_new_database_and_the_files_beside_it_are_private(database):
    with Floor(database) as floor:
        floor.found()
        modes = {file.name: file.stat().st_mode & 0o777 for file in Path(database).parent.iterdir()}
    assert modes == {f"pit.db{end}": 0o600 for end in ("", "-wal", "-shm", "-gate", "-turn", "-long")}


@only_sqlite
def test_the_locks_of_a_shared_database_are_shared_too(casino, database):
    casino.session.close()
    Path(database).chmod(0o660)
    Path(f"{database}-turn").unlink(missing_ok=True)
    casino("shift open day")
    assert Path(f"{database}-turn").stat().st_mode & 0o777 == 0o660


@only_sqlite
def test_an_erasure_leaves_no_trace_in_the_files(pit, database):
    pit("patron erase P1 --as mia")
    pit.session.close()
    assert not any(b"Example Patron" in file.read_bytes() for file in Path(database).parent.iterdir())


def test_details_are_found_by_their_dates(pit, database):
    pit('patron add B1 --name "Max Sample" --born 1965-11-03 --as mia')
    pit("patron exclude B1 --reason Asked --until 2026-06-12 --as mia")
    assert "birth date of B1" in pit('patron add N1 --name "Sample, Max" --born 1965-11-03 --as mia')["warnings"][0]
    pit.wait(days=1)
    pit("seat BJ1 1 --patron B1")
    assert "B1 (at the end of the term)" in str(pit("report shift")["in_view"])
    pit("audit verify")
