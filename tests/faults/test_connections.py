import json
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import pytest

from ledger.state.writer import Writer
from ledger.store import postgres, sqlite
from ledger.store.store import Store
from tests.faults.kit import PUSH, Terminal, buy_in, nothing_lost_or_doubled
from tests.faults.proxy import Proxy
from tests.floor import PITBOOK, Floor
from tests.postgres import only_postgresql, only_sqlite, sql


@pytest.fixture
def quick_to_give_up(monkeypatch):
    monkeypatch.setattr(postgres, "FROZEN_AFTER", 2)
    monkeypatch.setattr(sqlite, "PATIENCE", 0.3)


@contextmanager
def another(pit, address=None):
    """A second terminal that has proved its PIN, so that its next transaction is the command's own."""
    with Floor(address or pit.database) as floor:
        floor.now = pit.now
        floor(buy_in())
        yield floor


def fail_at_the_commit(proxy, monkeypatch, how, **options):
    """Reading ends in a COMMIT too, so the wire is armed only once the entry is appended."""
    append = Store.append

    def arming(store, rows):
        append(store, rows)
        monkeypatch.setattr(Store, "append", append)
        # Once it is a prepared statement, the word itself is no longer sent.
        store.connection.connection.driver_connection.prepare_threshold = None
        proxy.fail(how, b"COMMIT", **options)

    monkeypatch.setattr(Store, "append", arming)


@only_postgresql
@pytest.mark.parametrize(("how", "lands"), [("cut-after", True), ("cut-before", False), ("vanish", False)])
def test_a_terminal_finds_out_what_became_of_a_cut_commit(pit, database, monkeypatch, quick_to_give_up, how, lands):
    with Proxy(database) as proxy, another(pit, proxy.url) as terminal:
        since = pit.head
        fail_at_the_commit(proxy, monkeypatch, how)
        status, answer = terminal.attempt(f"play BJ1 {PUSH}")
        assert proxy.fired.is_set()
        assert status == 0 if lands else answer["error"]["code"] == "database-unreachable"
        following = terminal(f"play BJ1 {PUSH}")
    assert following["round"] == 1 + lands
    nothing_lost_or_doubled(database, since, [answer, following])


@only_postgresql
@pytest.mark.parametrize("how", ["cut-after", "cut-before"])
def test_a_commit_of_unknown_outcome_says_so_and_is_safe_to_repeat(pit, database, monkeypatch, how):
    with Proxy(database) as proxy, another(pit, proxy.url) as terminal:
        since = pit.head
        fail_at_the_commit(proxy, monkeypatch, how, stays_down=True)
        error = terminal(f"{buy_in()} --id k", 5)["error"]
        assert error["code"] == "outcome-unknown"
        assert "Nothing was recorded" not in error["message"]
        assert pit.head == since + (how == "cut-after")
        proxy.down = False
        nothing_lost_or_doubled(database, since, [terminal(f"{buy_in()} --id k")])


@only_postgresql
@pytest.mark.parametrize("how", ["stop", "crash"])
def test_the_server_goes_down_in_mid_shift(pit, database, cluster, how):
    since, script = pit.head, [f"play BJ1 {PUSH} --id {number}" for number in range(60)]
    with Terminal(database) as terminal:
        terminal.send(*script[:-1])
        first = terminal.answers(5)
        getattr(cluster, how)()
        try:
            terminal.send(script[-1])
            first += terminal.answers(len(script) - 5)
        finally:
            cluster.start()
        assert first[-1]["error"]["code"] == "database-unreachable"
        terminal.send(*script)
        again = terminal.answers(len(script))
    assert all(before == after for before, after in zip(first, again, strict=True) if "error" not in before)
    assert [answer["round"] for answer in again] == list(range(1, 61))
    # This terminal was idle throughout, and notices nothing.
    nothing_lost_or_doubled(database, since, [*again, pit(buy_in())])


@only_postgresql
def test_a_terminal_that_outlives_a_restore_forgets_the_lost_entries(pit, database, cluster, tmp_path):
    since, name = pit.head, database.rpartition("/")[2]
    pit(f"backup {tmp_path}/before.db")
    pit("play BJ1 1=100 T 9 T stand T")
    cluster.sql(f"DROP DATABASE {name} WITH (FORCE)")
    cluster.sql(f"CREATE DATABASE {name}")
    with Floor(database) as other:
        other.now = pit.now
        other(f"restore {tmp_path}/before.db")
        answers = [other("play BJ1 1=10"), other("play BJ1 T 9 9")]
    nothing_lost_or_doubled(database, since, [*answers, pit("play BJ1 stand T")])


@contextmanager
def frozen_with_the_lock(terminal, line):
    """Yields the future of its status and answer. It thaws when the block ends."""
    frozen, thaw = Event(), Event()
    with terminal.service.source.pool.lend() as store:
        pass

    def freeze(rows):
        Store.append(store, rows)
        frozen.set()
        thaw.wait(120)

    store.append = freeze
    with ThreadPoolExecutor() as pool:
        attempt = pool.submit(terminal.attempt, line)
        try:
            assert frozen.wait(120)
            yield attempt
        finally:
            thaw.set()


@only_postgresql
def test_the_server_ends_a_frozen_terminal_and_the_pit_plays_on(pit, database, quick_to_give_up):
    with another(pit) as terminal:
        since = pit.head
        with frozen_with_the_lock(terminal, buy_in()) as attempt:
            answer = pit(buy_in())
        assert attempt.result()[1]["error"]["code"] == "database-unreachable"
        nothing_lost_or_doubled(database, since, [answer, terminal(buy_in())])


@only_postgresql
@pytest.mark.parametrize("cue", [b"INSERT INTO entries", b"INSERT INTO lookups"])
def test_the_server_ends_a_terminal_that_froze_while_sending_several_rows(pit, database, quick_to_give_up, cue):
    with ThreadPoolExecutor() as pool, Proxy(database) as proxy, another(pit, proxy.url) as terminal:
        since = pit.head
        proxy.fail("stall", cue)
        attempt = pool.submit(terminal.attempt, "fill BJ1 --chips 5x20")
        try:
            assert proxy.fired.wait(120)
            answer = pit(buy_in())
        finally:
            proxy.resume.set()
        assert attempt.result()[0] == 5
    nothing_lost_or_doubled(database, since, [answer])


def test_a_writer_that_cannot_get_the_lock_gives_up_and_readers_carry_on(pit, database, monkeypatch):
    """On SQLite nothing can end the frozen terminal but an operator."""
    monkeypatch.setattr(postgres, "FROZEN_AFTER", 120)
    with another(pit) as terminal:
        since = pit.head
        monkeypatch.setattr(postgres, "PATIENCE", 0.3)
        monkeypatch.setattr(sqlite, "PATIENCE", 0.3)
        pit.session.close()
        with frozen_with_the_lock(terminal, buy_in()) as attempt:
            assert pit.refused(f"{buy_in()} --id k", 5) == "database-busy"
            assert pit.head == since
    nothing_lost_or_doubled(database, since, [attempt.result()[1], pit(f"{buy_in()} --id k")])


def test_a_writer_waits_out_an_import(pit, database, monkeypatch, tmp_path):
    monkeypatch.setattr(postgres, "PATIENCE", 0.3)
    monkeypatch.setattr(sqlite, "PATIENCE", 0.3)
    pit.session.close()
    (tmp_path / "in.csv").write_text("id,name\nP2,Example\n")
    importing, append = Event(), Writer.append

    def slowly(writer, *arguments):
        if not importing.is_set():
            importing.set()
            time.sleep(1.5)
        return append(writer, *arguments)

    monkeypatch.setattr(Writer, "append", slowly)
    with Floor(database) as office, ThreadPoolExecutor() as pool:
        imported = pool.submit(office, f"patron import {tmp_path}/in.csv --as mia")
        assert importing.wait(30)
        assert pit(buy_in())["position"] > imported.result()["position"]


@only_sqlite
def test_an_erasure_during_a_long_report_is_recorded_all_the_same(pit, database):
    with another(pit) as reader, reader.service.snapshot():
        since = pit.head
        answer = pit("patron erase P1 --as mia")
    assert sql(database, "SELECT DISTINCT value FROM details") == [(None,)]
    nothing_lost_or_doubled(database, since, [answer])


def test_a_clock_that_jumps_back_warns_and_keeps_the_order(pit, database):
    since = pit.head
    answers = [pit(f"play BJ1 {PUSH}")]
    pit.wait(hours=-1)
    answers += [pit(f"play BJ1 {PUSH}"), pit(buy_in())]
    assert "clock" in answers[1]["warnings"][0]
    assert answers[1]["round"] == 2
    nothing_lost_or_doubled(database, since, answers)


@only_postgresql
@pytest.mark.parametrize("script", [False, True])
def test_ctrl_c_in_a_commit_that_hangs_says_that_the_outcome_is_unknown(pit, database, tmp_path, script):
    """The server has the COMMIT, and its answer never comes."""
    (tmp_path / "two.pit").write_text(f"{buy_in()}\n{buy_in()}")
    line = ["run", tmp_path / "two.pit", "--keep-going"] if script else buy_in().split()
    head = pit.head
    with Proxy(database) as proxy:
        proxy.fail("stall", b"COMMIT", after=b"INSERT INTO entries")
        with subprocess.Popen(
            [PITBOOK, *line, "--db", proxy.url, "--as", "bob", "--json"],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as terminal:
            assert proxy.fired.wait(120)
            terminal.send_signal(signal.SIGINT)
            out, err = terminal.communicate(timeout=120)
    assert (terminal.returncode, json.loads(out)["error"]["code"], err) == (5, "outcome-unknown", b"")
    assert pit.head == head + 1
