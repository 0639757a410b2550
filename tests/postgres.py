"""Fixtures that run a test on both databases. A folder's conftest imports them."""

import os
import sqlite3
from contextlib import ExitStack, closing
from functools import cache

import psycopg
import pytest

from ops.cluster import Cluster, binaries

REQUIRED = os.environ.get("PITBOOK_TEST_POSTGRES") == "required"
Refused = (sqlite3.Error, psycopg.Error)

only_sqlite = pytest.mark.parametrize("kind", ["sqlite"])
only_postgresql = pytest.mark.parametrize("kind", ["postgresql"])


def new_cluster(**settings):
    if binaries() is None:
        (pytest.fail if REQUIRED else pytest.skip)("PostgreSQL's initdb and postgres are not installed.")
    return Cluster(**settings)


@cache
def _one_a_process(config):
    stack = ExitStack()
    config.add_cleanup(stack.close)
    return stack.enter_context(new_cluster())


@pytest.fixture
def cluster(request):
    return _one_a_process(request.config)


@pytest.fixture(params=["sqlite", "postgresql"])
def kind(request):
    return request.param


@pytest.fixture
def fresh(request, tmp_path_factory):
    """Call it with a kind for the address of another empty database."""
    on_the_server = []

    def make(kind):
        if kind == "sqlite":
            return str(tmp_path_factory.mktemp("db") / "pit.db")
        on_the_server.append(_one_a_process(request.config).new_database())
        return on_the_server[-1]

    yield make
    for url in on_the_server:
        _one_a_process(request.config).sql(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")


@pytest.fixture
def database(kind, fresh):
    return fresh(kind)


def sql(address, *statements):
    """Behind Pitbook's back, on a connection of its own. Answers with the last statement's rows."""
    on_a_server = "://" in address
    connection = (
        psycopg.connect(address, autocommit=True) if on_a_server else sqlite3.connect(address, isolation_level=None)
    )
    with closing(connection):
        for statement in statements:
            cursor = connection.execute(statement)
            rows = cursor.fetchall() if cursor.description else []
    return rows


def drop_guard(address, name):
    sql(address, f"DROP TRIGGER {name}" + " ON entries" * ("://" in address))


def contents(address, tables=("entries", "lookups", "requests", "pins", "details", "alembic_version")):
    return {table: sorted(sql(address, f"SELECT * FROM {table}")) for table in tables}
