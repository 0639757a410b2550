"""What a console reads after every key. None of it costs more as a shift grows."""

from engine.log import Entry
from engine.refusal import Refusal
from engine.table import events as e
from engine.table.history import History
from engine.table.state import Table
from ledger.log.codec import to_entry
from ledger.reports.felt import nets, table_felt
from ledger.reports.floor import alerts, floor_status, table_row
from ledger.reports.model import Row
from ledger.reports.replay import status_of
from ledger.state.snapshot import Clerk

ROUNDS_KEPT = 12
ENTRIES_AT_FIRST = 400


class LastRounds:
    """Follows the tail of one opening, and reads each entry once."""

    def __init__(self, stream: str, version: int) -> None:
        self.stream = stream
        self.version = max(0, version - ENTRIES_AT_FIRST)
        self.first = None if self.version else 1
        """The oldest round that is known from its start."""
        self.histories: dict[int, History] = {}
        self.rows: dict[int, Row] = {}

    def read(self, clerk: Clerk) -> list[Row]:
        """Newest first."""
        for row in clerk.store.rows_of(self.stream, after=self.version):
            self.version = row.version
            if row.round:
                self._add(to_entry(row))
        for number, history in self.histories.items():
            if number not in self.rows and (history.settled or history.void):
                self.rows[number] = _round_row(clerk, history)
        return [self.rows[number] for number in sorted(self.rows, reverse=True)]

    def _add(self, entry: Entry) -> None:
        if self.first is None and not isinstance(entry.events[0], e.Correction):
            self.first = entry.round + 1
        if self.first is None or entry.round < self.first:
            return
        self.histories.setdefault(entry.round, History(entry.round)).add(entry)
        self.rows.pop(entry.round, None)
        self.first = max(self.first, entry.round - ROUNDS_KEPT)
        self.histories.pop(self.first - 1, None)
        self.rows.pop(self.first - 1, None)


def _round_row(clerk: Clerk, history: History) -> Row:
    return {
        "round": history.number,
        "time": clerk.time(history.entries[0].stamp.time),
        "status": status_of(history),
        "dealer_total": history.round.dealer_total,
        "net": {} if history.void else nets(history.paid, clerk.currency),
    }


class Watch:
    """The floor or one table, read again only when the log or the minute has moved on."""

    def __init__(self) -> None:
        self._rounds: LastRounds | None = None
        self._moment: object = None
        self._seen: Row = {}

    def look(self, clerk: Clerk, table: str | None) -> Row:
        moment = table, clerk.pit.tip, clerk.now.replace(second=0, microsecond=0)
        if moment != self._moment:
            seen = floor_status(clerk).json() if table is None else self._table(clerk, clerk.pit.table(table))
            self._moment, self._seen = moment, seen | _pit(clerk)
        return self._seen

    def _table(self, clerk: Clerk, table: Table) -> Row:
        version = clerk.pit.slot(table.stream).version
        if not self._rounds or self._rounds.stream != table.stream or not 0 <= version - self._rounds.version < 1000:
            self._rounds = LastRounds(table.stream, version)
        seats = {
            seat: {"player": name, "position": clerk.money(table.players[name].position)}
            for seat, name in table.seats.items()
        }
        return {
            **table_row(clerk, table),
            "felt": table_felt(table),
            "blackjack_pays": str(table.game.rules.blackjack_pays),
            "hits_soft_17": table.game.rules.dealer_hits_soft_17,
            "seats": seats,
            "last_rounds": self._rounds.read(clerk),
            "last_number": table.deal.number - (not table.deal.round.boxes),
            "alerts": list(alerts(clerk, table)),
        }


def _pit(clerk: Clerk) -> Row:
    return {
        "casino": clerk.casino.name,
        "training": clerk.casino.training,
        "time": clerk.time(clerk.now),
        "position": clerk.pit.position,
        "table_names": clerk.pit.floor.table_names,
    }


def names(clerk: Clerk, kind: str) -> list[str]:
    """Of the tables, the staff or the patrons, for completion."""
    return clerk.pit.floor.table_names if kind == "table" else clerk.pit.names(kind)


def dealer_of(clerk: Clerk, table: str | None) -> str | None:
    try:
        return clerk.pit.open_table(table).dealer if table else None
    except Refusal:
        return None
