from contextlib import closing

import pytest
from sqlalchemy import inspect

from ledger.log.chain import StoredEntry
from ledger.store import schema
from ledger.store.migrate import configuration
from ledger.store.store import Store
from tests.postgres import Refused, contents, drop_guard, only_postgresql, only_sqlite, sql


def like_the_first(position, stream="stream", verb="INSERT", log="entries"):
    rest = ", ".join(StoredEntry._fields[2:])
    return f"{verb} INTO {log} SELECT {position}, {stream}, {rest} FROM {log} WHERE position = 1"


def broken(database):
    with closing(Store.open(database)) as store, store.reading():
        return store.backend.broken_guards(store.connection)


def test_the_log_refuses_every_change_and_every_gap(casino, database, kind):
    before, following = contents(database), casino.head + 1
    own = {
        "sqlite": [like_the_first(1, verb="REPLACE"), like_the_first(following, verb="INSERT OR REPLACE")],
        "postgresql": ["TRUNCATE entries", "SET session_replication_role = replica; DELETE FROM entries"],
    }
    for statement in [
        "UPDATE entries SET actor = 'eve' WHERE position = 2",
        f"DELETE FROM entries WHERE position = {following - 1}",
        "DELETE FROM entries",
        like_the_first(following + 1, "'new'"),
        like_the_first(0, "'new'"),
        like_the_first(1) + " ON CONFLICT (position) DO UPDATE SET actor = 'eve'",
        *own[kind],
    ]:
        with pytest.raises(Refused, match="append-only"):
            sql(database, statement)
    with pytest.raises(Refused):
        sql(database, like_the_first(following))
    assert contents(database) == before


@only_postgresql
def test_a_temporary_table_cannot_stand_in_for_the_log(casino, database):
    with pytest.raises(Refused, match="append-only"):
        sql(
            database,
            "CREATE TEMPORARY TABLE entries AS SELECT 998 AS position",
            like_the_first(999, "'new'", log="public.entries"),
        )


def test_a_missing_guard_is_named(casino, database):
    assert broken(database) == []
    drop_guard(database, "entries_no_delete")
    assert broken(database) == ["entries_no_delete"]
    assert casino.attempt("audit verify")[0] == 4


@only_sqlite
def test_a_guard_that_does_nothing_is_named(casino, database):
    drop_guard(database, "entries_no_update")
    sql(database, "CREATE TRIGGER entries_no_update BEFORE UPDATE ON entries BEGIN SELECT 1; END")
    assert broken(database) == ["entries_no_update"]


@only_postgresql
def test_a_guard_that_is_switched_off_or_hollowed_out_is_named(casino, database):
    sql(database, "ALTER TABLE entries DISABLE TRIGGER entries_no_update")
    sql(database, "ALTER TABLE entries ENABLE TRIGGER entries_no_truncate")
    sql(database, "CREATE OR REPLACE FUNCTION refuse_gap() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END'")
    assert broken(database) == ["entries_no_update", "entries_no_truncate", "entries_next_only"]


def test_the_migrations_make_the_tables_that_the_queries_expect(casino):
    with casino.service.snapshot() as pit:
        made = inspect(pit.store.connection)
        assert set(made.get_table_names()) == set(schema.metadata.tables)
        for name, table in schema.metadata.tables.items():
            columns = [(column["name"], column["type"].python_type) for column in made.get_columns(name)]
            assert columns == [(column.name, column.type.python_type) for column in table.c]
            # A copy pages through each table by its key, which must be its first columns.
            key = table.c.keys()[: len(table.primary_key) or 1]
            assert made.get_pk_constraint(name)["constrained_columns"] == key


def test_every_migration_is_listed():
    from alembic.script import ScriptDirectory

    newest_first = [script.revision for script in ScriptDirectory.from_config(configuration()).walk_revisions()]
    assert tuple(reversed(newest_first)) == schema.REVISIONS
