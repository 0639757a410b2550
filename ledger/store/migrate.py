"""Creating and upgrading a schema, with the migrations that ship in the package."""

from pathlib import Path

from alembic import command
from alembic.config import Config

import migrations
from ledger.store import schema
from ledger.store.database import Database


def configuration() -> Config:
    config = Config()
    # By the package's own place: the working folder may have a `migrations` of its own.
    config.set_main_option("script_location", str(Path(migrations.__file__).parent).replace("%", "%%"))
    return config


def migrate(database: Database) -> None:
    revision = database.revision()
    if revision is not None and revision not in schema.REVISIONS:
        raise database.unknown(revision)
    if revision == schema.REVISIONS[-1]:
        return
    with database.explained():
        database.backend.prepare(database.connection)
    with database.writing():
        config = configuration()
        config.attributes["connection"] = database.connection
        command.upgrade(config, "head")
