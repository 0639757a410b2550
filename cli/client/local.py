"""The service in this process, on a database that this user can open."""

from collections.abc import Callable
from datetime import datetime

from ledger.api.client import Client
from ledger.service.service import Service
from ledger.state import clock

now = clock.now


def connect(address: str, now: Callable[[], datetime]) -> Client:
    return Service(address, now=now, open_to_readers=True)
