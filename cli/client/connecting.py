"""From an address to a client. Each kind is imported only when it is used."""

from collections.abc import Callable
from datetime import datetime

from ledger.api.client import Client
from ledger.state import clock

now = clock.now


def is_a_server(address: str) -> bool:
    return address.lower().startswith(("https://", "http://"))


def connect(address: str, now: Callable[[], datetime], patience: float | None = None) -> Client:
    if is_a_server(address):
        from cli.client.remote import Remote

        return Remote(address, patience)
    from ledger.service.service import Service

    return Service(address, now=now, open_to_readers=True)
