"""Creating and upgrading a schema, with the migrations that ship in the package."""

from pathlib import Path

from alembic import command
from alembic.config import Config

import migrations
from ledger.store.database import Database


def configuration() -> Config:
    config = Config()
    # By the package's own place: the working folder may have a `migrations` of its own.
    config.set_main_option("script_location", str(Path(migrations.__file__).parent).replace("%", "%%"))
    return config


def migrate(database: Database) -> None:
    """Give an empty database the schema. An older one is left to `db upgrade`, which also remakes the lookups."""
    if database.revision() is not None:
        database.check_revision()
        return
    prepare(database)
    with database.writing_at_length():
        run_migrations(database)


def prepare(database: Database) -> None:
    with database.explained():
        database.backend.prepare(database.connection)


def run_migrations(database: Database, revision: str = "head") -> None:
    """Inside the caller's write transaction."""
    config = configuration()
    config.attributes["connection"] = database.connection
    command.upgrade(config, revision)
