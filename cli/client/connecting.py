"""From an address to a client. Each kind is imported only when it is used."""

from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING

from ledger.api.client import Client
from ledger.api.results.entrance import Entrance
from ledger.api.wire import is_a_server
from ledger.state import clock

if TYPE_CHECKING:
    from ledger.server.keys import Keys

now = clock.now


def connect(address: str, now: Callable[[], datetime], patience: float | None = None) -> Client:
    if is_a_server(address):
        from cli.client.remote import Remote

        return Remote(address, patience)
    from ledger.service.service import Service

    return Service(address, now=now, open_to_readers=True)


def server_keys(address: str, *, anew: bool = False) -> "Keys":
    from ledger.server.keys import keys_for

    return keys_for(address, anew=anew)


def last_entrance(address: str) -> Entrance | None:
    """As the server on this machine gave it, when it last ran."""
    from ledger.server import entrance, keys

    return entrance.noted(keys.folder_for(address)[0])


def connect_as_the_server(address: str, now: Callable[[], datetime], keys: "Keys") -> Client:
    from ledger.service.service import Service

    return Service(address, now=now, open_to_readers=True, signing_key=keys.signing)
