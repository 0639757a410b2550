"""What Pitbook is measured against: the `eventsourcing` package, on SQLite in WAL with full syncs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event


class PeerTable(Aggregate):
    """It keeps one card of state, and applies no rule."""

    def __init__(self) -> None:
        self.card = ""

    @event("CardDealt")
    def deal(self, card: str, total: int, seat: int) -> None:
        self.card = card


class Peer:
    def __init__(self, path: Path) -> None:
        self.application = Application[UUID](
            env={"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(path)}
        )
        factory: Any = self.application.factory
        with factory.datastore.transaction(commit=False) as cursor:
            cursor.execute("PRAGMA synchronous")
            if cursor.fetchone()[0] != 2:
                raise RuntimeError("The peer does not sync fully here, so it is not equally durable.")
        self.table = PeerTable()
        self.application.save(self.table)

    def record(self, commits: Sequence[int]) -> None:
        """Each number is how many events go in one commit."""
        for events in commits:
            for _ in range(events):
                self.table.deal("KS", 20, 3)
            self.application.save(self.table)

    def replay(self) -> None:
        self.application.repository.get(self.table.id)
