"""PostgreSQL keeps no samples of names, reasons for exclusion or PIN hashes."""

from alembic import op

revision = "0002"
down_revision = "0001"

# The other columns hold what the log holds for good, so a sample of them shows nothing that was erased or replaced.
UNSAMPLED = [("patron_details", "name"), ("patron_details", "exclusion"), ("pins", "hash")]


def upgrade() -> None:
    if op.get_bind().dialect.name == "postgresql":
        _forget_statistics()


def _forget_statistics() -> None:
    for table, column in UNSAMPLED:
        # Only a superuser may delete from pg_statistic. Giving a column the type that it has deletes its samples too,
        # and keeps its rows and its grants.
        op.execute(f"ALTER TABLE {table} ALTER COLUMN {column} TYPE text")
        op.execute(f"ALTER TABLE {table} ALTER COLUMN {column} SET STATISTICS 0")
