"""What the server needs, two small indexes that keep a casino's age from showing, and no samples of secrets."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

Name = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
Position = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

# The other columns hold what the log holds for good, so a sample of them shows nothing that was erased or replaced.
UNSAMPLED = [("patron_details", "name"), ("patron_details", "exclusion"), ("pins", "hash")]


def upgrade() -> None:
    op.execute("CREATE INDEX entries_between_rounds ON entries (position) WHERE round = 0")
    op.execute("CREATE INDEX entries_beginnings ON entries (stream, position) WHERE version = 1")
    op.create_table(
        "signed_heads",
        sa.Column("since", Position, primary_key=True, autoincrement=False),
        sa.Column("position", Position, nullable=False),
        sa.Column("hash", sa.Text, nullable=False),
        sa.Column("signature", sa.Text, nullable=False),
    )
    op.create_table(
        "retries",
        sa.Column("key", Name, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("fingerprint", "answer", "at")),
    )
    op.create_index("retries_by_time", "retries", ["at"])
    if op.get_bind().dialect.name == "postgresql":
        _forget_statistics()


def _forget_statistics() -> None:
    for table, column in UNSAMPLED:
        # Only a superuser may delete from pg_statistic. Giving a column the type that it has deletes its samples too,
        # and keeps its rows and its grants.
        op.execute(f"ALTER TABLE {table} ALTER COLUMN {column} TYPE text")
        op.execute(f"ALTER TABLE {table} ALTER COLUMN {column} SET STATISTICS 0")
