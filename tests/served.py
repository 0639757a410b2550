"""A real server on loopback, in a thread of this process, so that it keeps the test's clock."""

import os
from contextlib import contextmanager
from threading import Thread
from unittest import mock

import pytest
import structlog
from structlog.testing import LogCapture

from ledger.server.serving import Server

_READERS = []
"""Their processes are slow to start, so one server hands them to the next."""

direct_only = pytest.mark.parametrize("client", ["direct"])
"""For a test of the database's file, of the service's insides, or of what has nothing to do with the client."""


@contextmanager
def serving(database, now, port=0, names=(), pages=None):
    captured = LogCapture()
    log = structlog.wrap_logger(None, [captured]).bind()
    server = Server(database, ("127.0.0.1", port), log, now, _READERS, names, pages)
    server.logged, server.address = captured.entries, server.url
    server.thread = Thread(target=server.serve_until_stopped, daemon=True)
    server.thread.start()
    try:
        yield server
    finally:
        server.should_exit = True
    assert not (bugs := [line for line in captured.entries if line["event"] == "bug"]), bugs


def stop(server):
    server.should_exit = True
    server.thread.join(60)
    assert not server.thread.is_alive()


def enrol(floor, url, name="podium1", options=""):
    token = floor(f"terminal add {name} {options} --as mia")["token"]
    with mock.patch.dict(os.environ, PITBOOK_JOIN_TOKEN=token):
        return floor(f"terminal join {url}")
