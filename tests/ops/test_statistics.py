"""The planner's statistics are samples of a column's values, and outlive the rows."""

import shutil
from itertools import count
from pathlib import Path

import pytest

from ledger.store import schema
from tests.floor import Floor, sealed_by
from tests.ops.roles import psql, server_with_roles
from tests.postgres import contents, only_sqlite, sql

FIRST_RELEASE = Path(__file__).parents[1] / "frozen" / "1.0.0"
NUMBERS = count()


@pytest.fixture(scope="module")
def server():
    with server_with_roles() as server:
        yield server


@pytest.fixture
def name(server):
    """Of an empty database."""
    name = f"casino{next(NUMBERS)}"
    server.sql(f"CREATE DATABASE {name}")
    psql(server, "postgres", "roles.sql", name)
    return name


@pytest.fixture
def owner(server, name):
    with Floor(server.url(name, "pitbook_owner")) as floor:
        floor.wait(minutes=30)
        yield floor


@pytest.fixture
def first_release(server, name, owner, tmp_path):
    """The database is as release 1.0.0 left it."""
    owner(f"restore {shutil.copy(FIRST_RELEASE / 'pitbook.db', tmp_path)}")
    psql(server, "pitbook_owner", "grants.sql", name)
    assert sql(owner.database, "TABLE alembic_version") == [("0001",)]


def statistics(address):
    return str(sql(address, "SELECT s::text FROM pg_stats AS s WHERE schemaname = 'public'"))


def shape(address):
    return sql(
        address,
        "SELECT relname, attname, attnum, atttypid, attcollation, attnotnull, attstattarget "
        "FROM pg_attribute JOIN pg_class ON oid = attrelid "
        "WHERE relnamespace = 'public'::regnamespace AND attnum > 0 ORDER BY 1, 2",
    )


@only_sqlite
@pytest.mark.parametrize("how", ["init", "restore", "copy"])
def test_no_name_reason_or_pin_hash_is_sampled(server, name, owner, casino, tmp_path, how):
    if how == "init":
        owner.found()
    elif how == "restore":
        owner(f"restore {casino(f'backup {tmp_path}')['target']}")
    else:
        casino(f"copy {owner.database}")
    psql(server, "pitbook_owner", "grants.sql", name)
    for id in ("P1", "P2"):
        owner(f"patron add {id} --name Zebedee --as mia --id add-{id}")
        owner(f"patron exclude {id} --reason Insolvent --as mia --id exclude-{id}")
    server.sql("ANALYZE", name)
    owner("patron erase P1 --as mia")
    for reader in (server.url(name, "ada"), server.url(name)):
        sampled = statistics(reader)
        assert "details" in sampled
        assert [secret for secret in ("Zebedee", "Insolvent", "argon2") if secret in sampled] == []


@pytest.mark.usefixtures("first_release")
def test_an_upgrade_clears_the_samples_and_keeps_the_rows_and_the_grants(server, name, owner, published_pins):
    auditor, terminal = server.url(name, "ada"), server.url(name, "podium1")
    sql(terminal, "INSERT INTO patron_details SELECT n, 'Zebedee', 'Insolvent' FROM generate_series(1, 2) AS n")
    server.sql("ANALYZE", name)
    sql(terminal, "UPDATE patron_details SET name = NULL, exclusion = NULL WHERE name = 'Zebedee'")
    secrets, kept = ("Zebedee", "Insolvent", "argon2"), ("entries", "requests", "pins")
    before, patrons = contents(owner.database, kept), sql(owner.database, "TABLE patron_details")
    assert [secret for secret in secrets if secret in statistics(auditor)] == ["Zebedee", "Insolvent"]
    assert "argon2" in statistics(terminal)

    assert owner.refused(f"db upgrade --db {terminal}", 5) == "database-read-only"
    assert owner("db upgrade")["revision"] == schema.REVISIONS[-1]

    assert [secret for secret in secrets if secret in statistics(server.url(name))] == []
    assert contents(owner.database, kept) == before
    names = {(f"patron/{id}", "name", name) for id, name, _ in patrons if name}
    reasons = {(f"patron/{id}", "exclusion", reason) for id, _, reason in patrons if reason}
    assert names
    words = {("patron/p1", "word 1", "arta"), ("patron/p1", "word 2", "cela"), ("patron/p2", "word 1", "example")}
    assert set(sql(owner.database, "TABLE details")) == names | reasons | words
    assert owner(f"audit verify {sealed_by(FIRST_RELEASE / 'head.seal')} --db {auditor}")["verified"]
    owner(f"patron add P99 --name Newcomer --as mia --db {terminal}")
    assert "Newcomer" in owner.screen(f"patron list --db {auditor}")


@pytest.mark.usefixtures("first_release")
def test_an_upgraded_database_is_like_a_new_one(server, owner):
    owner("db upgrade")
    with Floor(server.new_database()) as new:
        assert shape(owner.database) == shape(new.found().database)


@pytest.mark.usefixtures("first_release")
def test_an_upgrade_names_a_view_that_is_in_its_way(owner):
    sql(owner.database, "CREATE VIEW guest_list AS SELECT name FROM patron_details")
    assert "guest_list" in owner("db upgrade", 2)["error"]["message"]
    sql(owner.database, "DROP VIEW guest_list")
    assert owner("db upgrade")["upgraded"]
