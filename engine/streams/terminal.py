"""One terminal that may reach the server. The log has the SHA-256 of its token and of its secret, and never either."""

from datetime import datetime
from typing import assert_never

from msgspec import Struct

from engine.event import Event, Quiet
from engine.log import Entry
from engine.text import key


class TerminalAdded(Event, frozen=True, tag="TerminalAdded"):
    """A terminal may join once, with the token whose SHA-256 this is."""

    name: str
    token: str
    until: datetime
    read_only: bool = False


class TerminalJoined(Quiet, frozen=True, tag="TerminalJoined"):
    """It has used its token. `secret` is the SHA-256 of what it shows from now on, and `server` the key it pinned."""

    name: str
    secret: str
    server: str


class TerminalRevoked(Event, frozen=True, tag="TerminalRevoked"):
    """Neither its token nor its secret holds any more."""

    name: str
    reason: str | None = None


class WrongPinAtTerminal(Event, frozen=True, tag="WrongPinAtTerminal"):
    """Wrong ones before `forgiven` no longer count. After too many, it takes no PIN until `locked_until`."""

    name: str
    forgiven: datetime
    locked_until: datetime | None = None


TerminalEvent = TerminalAdded | TerminalJoined | TerminalRevoked | WrongPinAtTerminal


class Terminal(Struct):
    name: str
    added: TerminalAdded
    added_by: str
    joined: TerminalJoined | None = None
    revoked: bool = False
    wrong_pins: list[datetime] = []
    locked_until: datetime | None = None

    @property
    def secret(self) -> str | None:
        """While it is enrolled."""
        return self.joined.secret if self.joined and not self.revoked else None

    def records_at(self, server: str) -> bool:
        return self.joined is not None and self.joined.server == server and not (self.revoked or self.added.read_only)

    def locked(self, now: datetime) -> bool:
        return self.locked_until is not None and now < self.locked_until


def stream(name: str) -> str:
    return f"terminal/{key(name)}"


def begin(entry: Entry, event: TerminalAdded) -> Terminal:
    return Terminal(event.name, event, entry.stamp.actor)


def evolve(terminal: Terminal, entry: Entry[TerminalEvent]) -> None:
    for event in entry.events:
        match event:
            case TerminalAdded():
                terminal.added, terminal.added_by, terminal.joined = event, entry.stamp.actor, None
                terminal.revoked, terminal.wrong_pins, terminal.locked_until = False, [], None
            case TerminalJoined():
                terminal.joined = event
            case TerminalRevoked():
                terminal.revoked = True
            case WrongPinAtTerminal(locked_until=None):
                terminal.wrong_pins = [*(at for at in terminal.wrong_pins if at > event.forgiven), entry.stamp.at]
            case WrongPinAtTerminal():
                terminal.wrong_pins, terminal.locked_until = [], event.locked_until
            case _:
                assert_never(event)
