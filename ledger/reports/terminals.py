"""The terminals that may reach the server."""

from typing import Literal

from msgspec import Struct

from ledger.api.queries import Query
from ledger.api.results.entrance import Entrance
from ledger.api.results.report import Report
from ledger.state.snapshot import Snapshot


class TerminalLine(Struct):
    name: str
    status: Literal["enrolled", "waiting", "expired", "locked", "revoked", "outdated"]
    """An outdated one pinned a key that the server no longer has."""
    read_only: bool
    added_by: str


class TerminalList(Struct):
    terminals: list[TerminalLine]
    fingerprint: str | None
    """Of the server's TLS key."""
    entrance: Entrance | None = None
    """Only when the server itself is asked."""


class ListTerminals(Query[Report[TerminalList]], frozen=True):
    cost = "tiny"

    def answer(self, pit: Snapshot) -> Report[TerminalList]:
        fingerprint, lines = pit.casino.server.tls if pit.casino.server else None, []
        for each in pit.saved_states("terminal/"):
            line = TerminalLine(each.name, "enrolled", each.added.read_only, each.added_by)
            if each.revoked:
                line.status = "revoked"
            elif not each.joined:
                line.status = "expired" if pit.now > each.added.until else "waiting"
            elif each.joined.server != fingerprint:
                line.status = "outdated"
            elif each.locked(pit.now):
                line.status = "locked"
            lines.append(line)
        return pit.report(TerminalList(lines, fingerprint, pit.entrance))
