"""Reports, streams and links that are slow, stuck or broken."""

import asyncio
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import pytest

from cli.client import link, remote
from engine.refusal import Refusal
from ledger.api import queries as q
from ledger.server import gate, readers, slow
from ledger.server.feed import Feed
from tests.floor import Floor
from tests.served import stop


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def frozen(pit):
    """The next report's process, stopped. No other test gets it."""
    reader = readers.Reader()
    reader.process.send_signal(signal.SIGSTOP)
    pit.server.routes.readers._idle = [reader]
    yield reader
    reader.process.kill()


def test_a_report_whose_process_is_frozen_fails_and_the_process_is_ended(pit, frozen, monkeypatch):
    monkeypatch.setattr(slow, "PULSE_SECONDS", 0.05)
    frozen.socket.settimeout(0.3)
    assert pit.refused("report day", 5) == "report-failed"
    until(lambda: frozen.process.poll() is not None)


def test_a_report_whose_process_is_killed_is_the_servers_failure(pit, program, frozen):
    cage = program()
    with ThreadPoolExecutor() as pool:
        asked = pool.submit(cage, "/v1/queries/ReportDay", {}, cage.asking("ada"))
        until(lambda: not pit.server.routes.readers._idle)
        frozen.process.kill()
        assert (asked.result()[0], asked.result()[1]["code"]) == (503, "report-failed")


def test_a_reports_process_imports_nothing_from_the_working_folder(pit, tmp_path, monkeypatch):
    for name in ("msgspec", "socket", "signal"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    pit.server.routes.readers._idle = []
    pit("report day")


def test_a_client_waits_for_a_slow_report_and_not_on_a_dead_link(pit, monkeypatch):
    result, asked = readers.Readers.result, []

    async def slowly(*arguments):
        asked.append(arguments)
        await asyncio.sleep(1.5)
        return await result(*arguments)

    pit("report day")
    monkeypatch.setattr(readers.Readers, "result", slowly)
    monkeypatch.setattr(link, "SILENCE", 1)
    monkeypatch.setattr(remote, "PATIENCE", 0)
    for pulse, status in ((0.05, 0), (60, 5)):
        monkeypatch.setattr(slow, "PULSE_SECONDS", pulse)
        with Floor(pit.database) as floor:
            floor("report day", status)
    assert len(asked) == 2


def test_a_preview_that_is_never_answered_ends(pit, monkeypatch):
    later = Event()
    monkeypatch.setattr(pit.server.service, "preview", lambda request: later.wait(60))
    monkeypatch.setattr(link, "SILENCE", 0.3)
    monkeypatch.setattr(remote, "PATIENCE", 0)
    monkeypatch.delenv("PITBOOK_PIN_DAN")
    with Floor(pit.database) as floor:
        assert floor.refused("table close BJ1 --chips 100x1 --sign dan", 5) == "database-unreachable"
    later.set()


def test_stopping_waits_for_no_report_and_no_half_sent_request(pit, program, frozen, monkeypatch):
    monkeypatch.setattr("ledger.server.serving.GRACE_SECONDS", 0)
    pit.server.config.timeout_graceful_shutdown = None
    monkeypatch.setattr(gate, "BODY_SECONDS", None)
    frozen.socket.settimeout(None)
    cage = program()
    with (
        closing(cage.connect()) as report,
        closing(cage.connect()) as half,
        socket.create_connection(("127.0.0.1", pit.server.socket.getsockname()[1])),
    ):
        half.request("POST", "/v1/commands/BuyIn", headers=cage.headers | {"Content-Length": "100"})
        report.request("POST", "/v1/queries/ReportDay", "{}", cage.headers | cage.asking("ada"))
        until(lambda: not pit.server.routes.readers._idle)
        stop(pit.server)
    until(lambda: frozen.process.poll() is not None)


def test_a_bug_in_a_stream_is_logged_and_told(pit, monkeypatch):
    monkeypatch.setattr(Feed, "_read", lambda *arguments: 1 / 0)
    pit("log")
    with pytest.raises(Refusal) as ended:
        next(pit.session.follow(q.FollowEvents(q.EventFilter(first=1))))
    (line,) = [line for line in pit.server.logged if line["event"] == "bug"]
    pit.server.logged.remove(line)
    assert (ended.value.code, line["error"]) == ("bug", "ZeroDivisionError")


def test_a_rate_is_for_each_sender_and_starts_afresh_each_second():
    seconds = [100.0]
    rate = gate.Rate(2, lambda: seconds[0])
    for _ in range(2):
        rate.count("podium1"), rate.count("podium1"), rate.count("cage")
        with pytest.raises(Refusal):
            rate.count("podium1")
        seconds[0] += 1


def test_a_wall_clock_that_steps_back_locks_nobody_out(monkeypatch):
    rate = gate.Rate(1)
    rate.count("podium1")
    monkeypatch.setattr(time, "time", lambda: 0.0)
    time.sleep(1 - time.monotonic() % 1)
    rate.count("podium1")
