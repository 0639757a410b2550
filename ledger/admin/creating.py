"""Making a database."""

from contextlib import closing

from ledger.store.database import backend_for
from ledger.store.migrate import migrate
from ledger.store.store import Store


def check_the_address(address: str) -> None:
    backend_for(address)


def create(address: str) -> None:
    """Give it the schema, unless it has that already."""
    with closing(Store(backend_for(address, create=True))) as store:
        migrate(store)
