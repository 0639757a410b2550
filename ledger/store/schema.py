"""The tables as the queries see them. The migrations create them."""

from sqlalchemy import BigInteger, Column, Integer, MetaData, Table, Text

from ledger.log.chain import StoredEntry

REVISIONS = ("0001", "0002", "0003")
"""Every migration, oldest first. Opening a database compares with this, and never imports Alembic."""

metadata = MetaData()

entries = Table(
    "entries",
    metadata,
    Column("position", BigInteger, primary_key=True, autoincrement=False),
    *(Column(name, Integer if StoredEntry.__annotations__[name] is int else Text) for name in StoredEntry._fields[1:]),
)
lookups = Table(
    "lookups",
    metadata,
    Column("name", Text, primary_key=True),
    Column("position", BigInteger),
    Column("version", Integer),
    Column("state", Text),
)
requests = Table(
    "requests", metadata, Column("key", Text, primary_key=True), Column("fingerprint", Text), Column("answer", Text)
)
retries = Table(
    "retries",
    metadata,
    Column("key", Text, primary_key=True),
    *(Column(name, Text) for name in ("fingerprint", "answer", "at")),
)
signed_heads = Table(
    "signed_heads",
    metadata,
    Column("since", BigInteger, primary_key=True, autoincrement=False),
    Column("position", BigInteger),
    Column("hash", Text),
    Column("signature", Text),
)
pins = Table("pins", metadata, Column("name", Text, primary_key=True), Column("hash", Text))
details = Table(
    "details",
    metadata,
    Column("subject", Text, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("value", Text),
)
alembic_version = Table("alembic_version", metadata, Column("version_num", Text))

EVER_OURS = {*metadata.tables, "patron_details"}
"""An earlier release's backup is copied as it is."""
