"""One table for everyone's personal details. The states have new fields too, so the upgrade remakes the lookups."""

import sqlalchemy as sa
from alembic import op

from ledger.api.details import Detail, word_by_word

revision = "0003"
down_revision = "0002"

Name = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

POSTGRESQL = [
    # The planner's samples of a column would outlive an erasure.
    "ALTER TABLE details ALTER COLUMN value SET STATISTICS 0",
    # Whoever could use the old table can use the new one.
    "DO $$DECLARE was record; BEGIN "
    "FOR was IN SELECT privilege_type, grantee::regrole AS role FROM pg_class, aclexplode(relacl) "
    "WHERE oid = 'patron_details'::regclass AND grantee <> 0 LOOP "
    "EXECUTE 'GRANT ' || was.privilege_type || ' ON details TO ' || was.role; END LOOP; END$$",
]


def upgrade() -> None:
    details = op.create_table(
        "details",
        sa.Column("subject", Name, primary_key=True),
        sa.Column("kind", Name, primary_key=True),
        sa.Column("value", Name),
    )
    op.execute("CREATE INDEX details_by_date ON details (kind, value) WHERE kind IN ('born', 'excluded_until')")
    op.execute("CREATE INDEX details_by_word ON details (value, subject) WHERE substr(kind, 1, 5) = 'word '")
    for statement in POSTGRESQL if op.get_bind().dialect.name == "postgresql" else ():
        op.execute(statement)
    for kind in ("name", "exclusion"):
        op.execute(
            f"INSERT INTO details SELECT 'patron/' || patron, '{kind}', {kind} FROM patron_details WHERE {kind} <> ''"
        )
    names = op.get_bind().execute(sa.select(details).where(details.c.kind == "name")).all()
    op.bulk_insert(details, [word._asdict() for name in names for word in word_by_word(Detail(*name))])
    op.drop_table("patron_details")
