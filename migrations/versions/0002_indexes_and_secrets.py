"""Two small indexes keep a casino's age from showing. PostgreSQL keeps no samples of personal details or hashes."""

from alembic import op

revision = "0002"
down_revision = "0001"

# The other columns hold what the log holds for good, so a sample of them shows nothing that was erased or replaced.
UNSAMPLED = [("patron_details", "name"), ("patron_details", "exclusion"), ("pins", "hash")]


def upgrade() -> None:
    op.execute("CREATE INDEX entries_between_rounds ON entries (position) WHERE round = 0")
    op.execute("CREATE INDEX entries_beginnings ON entries (stream, position) WHERE version = 1")
    if op.get_bind().dialect.name == "postgresql":
        _forget_statistics()


def _forget_statistics() -> None:
    for table, column in UNSAMPLED:
        # Only a superuser may delete from pg_statistic. Giving a column the type that it has deletes its samples too,
        # and keeps its rows and its grants.
        op.execute(f"ALTER TABLE {table} ALTER COLUMN {column} TYPE text")
        op.execute(f"ALTER TABLE {table} ALTER COLUMN {column} SET STATISTICS 0")
