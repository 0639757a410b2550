"""The last head that this user saw at each address. A log that no longer has it has gone back."""

import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec

from engine.refusal import Refusal
from ledger.api import private_files
from ledger.api.client import Client
from ledger.api.results.report import Head
from ledger.reports.overview import GetOverview

EVERY_SECONDS = 1


class Heads:
    def __init__(self) -> None:
        self.used: Client | None = None
        """By the running command."""
        self._put_off: Client | None = None
        self._due = 0.0

    def drop(self) -> None:
        """A client that is lost would only keep the reply waiting."""
        self.used = self._put_off = None

    def compare(self, terminal: str, *, at_last: bool = False) -> list[str]:
        """A warning, once, if the log has gone back. Among many quick commands, only a few pay for the look."""
        client, self.used = self.used or (self._put_off if at_last else None), None
        if client is None:
            return []
        if time.monotonic() < self._due and not at_last:
            self._put_off = client
            return []
        self._put_off, self._due = None, time.monotonic() + EVERY_SECONDS
        seen = _read(client)
        try:
            overview = client.query(GetOverview(seen), terminal)
        except Refusal:
            return []
        if overview.training:
            return []
        if overview.head != seen:
            _remember(client, overview.head)
        if seen is None or not overview.went_back:
            return []
        return [
            f"The log has gone back: this terminal saw entry {seen.position}, and {client.address} no longer has it. "
            "A backup may have been restored. Tell a manager, and check that what was keyed here is still there."
        ]


def _path(client: Client) -> Path:
    from platformdirs import user_state_path

    return user_state_path("pitbook") / "heads" / sha256(client.identity.encode(errors="replace")).hexdigest()


def _read(client: Client) -> Head | None:
    with suppress(OSError, ValueError):
        return msgspec.json.decode(_path(client).read_bytes(), type=Head)
    return None


def forget(client: Client) -> None:
    """For a new casino at an old address."""
    with suppress(OSError):
        _path(client).unlink()


def _remember(client: Client, head: Head) -> None:
    """A home that cannot be written must not stop a table."""
    with suppress(OSError):
        _path(client).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        private_files.write(_path(client), msgspec.json.encode(head), replace=True)
