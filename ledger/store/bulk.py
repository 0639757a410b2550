"""Whole tables, a batch at a time. They are read as the database has them, so an older schema is copied too."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import MetaData, Table, func, select, tuple_

from ledger.store import schema
from ledger.store.database import Database
from ledger.store.store import BATCH


def tables(database: Database) -> list[Table]:
    found = MetaData()
    found.reflect(database.connection)
    return [table for table in found.sorted_tables if table.name != schema.alembic_version.name]


def count(database: Database, table: Table) -> int:
    with database.explained():
        return database.connection.scalar(select(func.count()).select_from(table)) or 0


def batches(database: Database, table: Table) -> Iterator[Sequence[Any]]:
    """In the order of the first columns, which are the key."""
    key = list(table.primary_key)
    query = first = select(table).order_by(*key).limit(BATCH)
    # The caller may be inside another database's transaction, which would take this one's failure for its own.
    with database.explained():
        while batch := database.connection.execute(query).all():
            yield batch
            query = first.where(tuple_(*key) > batch[-1][: len(key)])


def insert(database: Database, table: Table, batch: Sequence[Any]) -> None:
    names = table.c.keys()
    database.connection.execute(table.insert(), [dict(zip(names, row, strict=True)) for row in batch])
