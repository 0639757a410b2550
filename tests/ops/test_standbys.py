"""A commit waits for the synchronous standbys, for good if they are down."""

import time

import pytest

from tests.floor import Floor
from tests.ops.roles import psql, server_with_roles

ROLES = ("postgres", "pitbook_owner", "podium1", "ada")


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def configure(server, name, value):
    server.sql(f"ALTER SYSTEM SET {name} = '{value}'")
    server.sql("SELECT pg_reload_conf()")
    until(lambda: server.sql(f"SHOW {name}") == [(value,)])


def streaming(server):
    return server.sql("SELECT count(*) FROM pg_stat_replication WHERE state = 'streaming' AND flush_lsn IS NOT NULL")


@pytest.fixture(scope="module")
def server():
    with server_with_roles() as server:
        with Floor(server.url("pitbook", "pitbook_owner")) as owner:
            owner.found()
        psql(server, "pitbook_owner", "grants.sql")
        yield server


@pytest.fixture(scope="module")
def east(server):
    with server.standby(cluster_name="East") as standby:
        until(lambda: streaming(server) == [(1,)])
        yield standby


def wait_for(server, standbys):
    configure(server, "synchronous_standby_names", standbys)
    # The sender reads the setting in its own time.
    expected = [("east" in standbys.lower().replace("eastern", "") or "*" in standbys,)]
    until(lambda: server.sql("SELECT sync_priority > 0 FROM pg_stat_replication") == expected)


def results(server):
    """Of the check, for every role. Only the superuser sees a standby's state."""
    found = set()
    for role in ROLES:
        with Floor(server.url("pitbook", role)) as floor:
            status, answer = floor.attempt("doctor")
        found |= {(status, check["result"]) for check in answer["checks"] if check["name"] == "standbys"}
    return found


@pytest.mark.usefixtures("east")
@pytest.mark.parametrize(
    ("standbys", "enough"),
    [
        ("", True),
        ("*", True),
        ("east", True),
        ('west, "EAST"', True),
        ("first 1 (west, east)", True),
        ('ANY 1 ("a ""b"", (c)", east)', True),
        ("west", False),
        ("eastern", False),
        ("2", False),
        ("2 (east, west)", False),
        ("FIRST 2 (east, east)", False),
        ("ANY 2(*)", False),
    ],
)
def test_doctor_counts_the_standbys_as_the_server_does(server, standbys, enough):
    wait_for(server, standbys)
    assert results(server) == {(0, "ok") if enough else (4, "problem")}


def test_a_synchronous_standby_that_is_down_is_a_problem_until_it_is_back(server, east):
    wait_for(server, "east")
    assert results(east) == {(0, "ok")}
    east.stop()
    try:
        until(lambda: server.sql("TABLE pg_stat_replication") == [])
        assert results(server) == {(4, "problem")}
        # Pitbook's commits do not take `off` for an answer.
        configure(server, "synchronous_commit", "off")
        assert results(server) == {(4, "problem")}
        configure(server, "synchronous_commit", "local")
        assert results(server) == {(0, "warning")}
    finally:
        configure(server, "synchronous_commit", "on")
        east.start()
    until(lambda: streaming(server) == [(1,)])
    assert results(server) == {(0, "ok")}
