"""The log with its guards, the lookup table, and what is kept outside the log."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

# Names sort by their bytes on both databases, so that a prefix is a range of an index.
Name = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
Position = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

SQLITE = [
    "CREATE TRIGGER entries_no_update BEFORE UPDATE ON entries "
    "BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END",
    "CREATE TRIGGER entries_no_delete BEFORE DELETE ON entries "
    "BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END",
    # INSERT OR REPLACE deletes without firing the trigger above.
    "CREATE TRIGGER entries_next_only BEFORE INSERT ON entries "
    "WHEN NEW.position IS NOT coalesce((SELECT max(position) FROM entries), 0) + 1 "
    "OR EXISTS (SELECT 1 FROM entries WHERE stream = NEW.stream AND version = NEW.version) "
    "BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END",
    "CREATE VIEW events AS SELECT e.position, j.key + 1 AS number, e.stream, e.round, e.at, e.day, e.happened, "
    "e.actor, e.signers, json_extract(j.value, '$.type') AS type, j.value AS data "
    "FROM entries AS e, json_each(e.events) AS j",
]

POSTGRESQL = [
    "CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS "
    "$$BEGIN RAISE EXCEPTION 'the log is append-only'; END$$",
    "CREATE FUNCTION refuse_gap() RETURNS trigger LANGUAGE plpgsql AS "
    "$$BEGIN IF NEW.position <> coalesce((SELECT max(position) FROM entries), 0) + 1 "
    "THEN RAISE EXCEPTION 'the log is append-only'; END IF; RETURN NEW; END$$",
    # A temporary table called `entries` must not stand in for the log, and a plan made while the log was tiny must
    # not go on scanning it.
    "DO $$BEGIN EXECUTE 'ALTER FUNCTION refuse_gap() SET enable_seqscan = off SET search_path = ' "
    "|| quote_ident(current_schema()) || ', pg_temp'; END$$",
    "CREATE TRIGGER entries_no_update BEFORE UPDATE ON entries EXECUTE FUNCTION refuse_change()",
    "CREATE TRIGGER entries_no_delete BEFORE DELETE ON entries EXECUTE FUNCTION refuse_change()",
    "CREATE TRIGGER entries_no_truncate BEFORE TRUNCATE ON entries EXECUTE FUNCTION refuse_change()",
    "CREATE TRIGGER entries_next_only BEFORE INSERT ON entries FOR EACH ROW EXECUTE FUNCTION refuse_gap()",
    # Without ALWAYS, setting session_replication_role switches a trigger off.
    *(
        f"ALTER TABLE entries ENABLE ALWAYS TRIGGER entries_{guard}"
        for guard in ("no_update", "no_delete", "no_truncate", "next_only")
    ),
    "CREATE VIEW events AS SELECT e.position, j.number, e.stream, e.round, e.at, e.day, e.happened, "
    "e.actor, e.signers, j.data ->> 'type' AS type, j.data "
    "FROM entries AS e, json_array_elements(e.events::json) WITH ORDINALITY AS j (data, number)",
]


def upgrade() -> None:
    op.create_table(
        "entries",
        sa.Column("position", Position, primary_key=True, autoincrement=False),
        sa.Column("stream", Name, nullable=False),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("version", "format", "part", "parts", "round")),
        *(
            sa.Column(name, sa.Text, nullable=False)
            for name in (
                "at",
                "day",
                "happened",
                "actor",
                "signers",
                "terminal",
                "command",
                "events",
                "previous",
                "hash",
            )
        ),
    )
    op.create_index("entries_by_stream", "entries", ["stream", "version"], unique=True)
    op.create_table(
        "lookups",
        sa.Column("name", Name, primary_key=True),
        sa.Column("position", Position, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
    )
    op.create_index("lookups_by_position", "lookups", ["position"])
    op.create_table(
        "requests",
        sa.Column("key", Name, primary_key=True),
        sa.Column("fingerprint", sa.Text, nullable=False),
        sa.Column("answer", sa.Text, nullable=False),
    )
    op.create_table("pins", sa.Column("name", Name, primary_key=True), sa.Column("hash", sa.Text, nullable=False))
    op.create_table(
        "patron_details",
        sa.Column("patron", Name, primary_key=True),
        sa.Column("name", sa.Text),
        sa.Column("exclusion", sa.Text),
    )
    for statement in SQLITE if op.get_bind().dialect.name == "sqlite" else POSTGRESQL:
        op.execute(statement)
