"""The steps of docs/operations.md, on a real server."""

import time
from datetime import timedelta

import psycopg
import pytest

from ledger.store.postgres import WRITE_LOCK
from tests.floor import Floor
from tests.ops.roles import psql, server_with_roles
from tests.postgres import contents, sql
from tests.served import enrol, serving, stop


@pytest.fixture(scope="module")
def server():
    with server_with_roles() as server:
        psql(server, "postgres", "roles.sql")
        server.sql(f"CREATE ROLE stranger LOGIN PASSWORD '{server.password}'")
        with Floor(server.url("pitbook", "pitbook_owner")) as owner:
            owner.found()
        for _ in range(2):
            psql(server, "pitbook_owner", "grants.sql")
        yield server


@pytest.fixture(scope="module")
def terminal(server):
    """It has played a whole shift."""
    with Floor(server.url("pitbook", "podium1")) as floor:
        floor.wait(hours=1)
        floor("staff reset-pin eve --as mia --sign bob")
        floor("patron add P1 --name Patron --credit 5000 --as mia")
        floor("patron rename P1 --name Renamed --as mia")
        floor("shift open day")
        floor.open("BJ1", "dan")
        floor("play BJ1 1=10 T 9 9 stand T --id k")
        floor("fill BJ1 --chips 100x1 --sign cara --sign rick --sign dan")
        floor.close(closer=32_100)
        floor("shift close")
        yield floor


def refused(address, *statements):
    for statement in statements:
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            sql(address, statement)


def audits(floor):
    for line in ("audit verify", "audit reconcile", "report shift", "report day", "log", "patron list", "doctor"):
        floor(line)
    assert sql(floor.database, "SELECT count(*) > 0 FROM events") == [(True,)]


def test_a_terminal_cannot_change_the_log_or_its_guards(terminal):
    refused(
        terminal.database,
        "UPDATE entries SET actor = 'eve'",
        "DELETE FROM entries",
        "TRUNCATE entries",
        "DROP TABLE entries",
        "DROP TRIGGER entries_no_update ON entries",
        "ALTER TABLE entries DISABLE TRIGGER entries_next_only",
        "CREATE TRIGGER more BEFORE INSERT ON entries EXECUTE FUNCTION refuse_change()",
        "DROP FUNCTION refuse_gap CASCADE",
        "SET session_replication_role = replica",
        "CREATE TABLE mine (a int)",
        "CREATE TEMPORARY TABLE entries (position int)",
        "DELETE FROM requests",
        "UPDATE alembic_version SET version_num = ''",
    )
    assert {check["name"]: check["result"] for check in terminal("doctor")["checks"]}["permissions"] == "ok"


def test_the_same_role_is_all_that_the_server_needs(server, terminal, tmp_path, monkeypatch):
    for kind in ("DATA", "CONFIG"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path))
    with serving(terminal.database, lambda: terminal.now) as served, Floor(served.address) as podium:
        enrol(terminal, served.address)
        for writers in ("server", "any"):
            podium(f"settings set --writers {writers} --as mia")
        served.service.forget_retries(timedelta(days=-1))
        stop(served)
    with Floor(server.url("pitbook", "ada")) as auditor:
        assert auditor("audit verify")["verified"]


def test_an_auditor_reads_all_but_the_pins_and_signs_at_a_terminal(server, terminal, tmp_path):
    with Floor(server.url("pitbook", "ada"), "ada") as auditor:
        audits(auditor)
        auditor(f"audit seal --out {tmp_path}")
        for line in ("audit note Seen", f"backup {tmp_path}/all.db"):
            assert auditor.refused(line, 5) == "database-read-only"
        refused(
            auditor.database,
            "SELECT hash FROM pins",
            "INSERT INTO entries SELECT * FROM entries",
            "UPDATE lookups SET state = ''",
            f"SELECT pg_advisory_lock({WRITE_LOCK})",
            f"SELECT pg_advisory_xact_lock({WRITE_LOCK})",
        )
        assert "argon2" not in str(
            [sql(auditor.database, f"TABLE {name}") for name in ("entries", "requests", "lookups")]
        )
    terminal("audit note Seen --as ada")
    terminal("audit review --as ada")
    terminal("audit sign-off --as ada")


def test_an_auditor_works_from_a_replica(server, terminal):
    with server.standby() as replica, Floor(replica.url("pitbook", "ada"), "ada") as auditor:
        position, deadline = terminal("audit note Replicated --as ada")["position"], time.monotonic() + 60
        while auditor.head < position and time.monotonic() < deadline:
            time.sleep(0.02)
        assert auditor.head == position
        audits(auditor)
        assert "replica" in auditor.screen("doctor")
        assert auditor.refused(f"audit note No --db {replica.url('pitbook', 'podium1')}", 5) == "database-read-only"


def test_the_backup_role_backs_up_and_the_owner_rebuilds(server, terminal, tmp_path):
    nightly, owner = server.url("pitbook", "nightly"), server.url("pitbook", "pitbook_owner")
    assert contents(terminal(f"backup {tmp_path} --db {nightly}")["target"]) == contents(owner)
    refused(nightly, "DELETE FROM pins")
    terminal(f"rebuild --db {owner}")
    terminal(f"db upgrade --db {owner}")
    assert terminal.refused(f"status --db {server.url('pitbook', 'stranger')}", 5) == "database-unreachable"
