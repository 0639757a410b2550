"""What a console reads after every key. None of it costs more as a shift grows."""

from datetime import datetime
from decimal import Decimal

from msgspec import Struct

from engine.blackjack.round_events import BetPlaced
from engine.commands.fields import Position
from engine.log import Entry
from engine.table import table_events as e
from engine.table.history import History, histories
from engine.table.positions import is_guest
from engine.table.state import Table
from ledger.api.queries import Query
from ledger.api.results.felt import Felt, Nets
from ledger.reports.alerts import AlertLine, alerts_and_notices
from ledger.reports.felt import felt_between_calls, nets
from ledger.reports.replay import RoundStatus, status_of
from ledger.reports.tables import TableLine, shows_chips, table_line
from ledger.state.snapshot import Snapshot

ROUNDS_KEPT = 12
MOST_ENTRIES = 400


class Sitter(Struct):
    player: str
    position: Decimal | None
    name: str | None = None


class RecentRound(Struct):
    round: int
    time: datetime
    status: RoundStatus
    dealer_total: int
    net: Nets


class LiveTable(Struct):
    opening: str
    position: int
    line: TableLine
    felt: Felt
    blackjack_pays: str
    hits_soft_17: bool
    seats: dict[int, Sitter]
    rounds: list[RecentRound]
    """Those of the last few that have changed since the position that was asked from."""
    can_roll: bool
    """It is open, and a newer shift is."""
    last_number: int
    last_bets: dict[int, Decimal]
    """The main bets that `same` would repeat, by seat."""
    alerts: list[AlertLine]


class WatchTable(Query[LiveTable], frozen=True):
    """It costs no more as a shift grows."""

    tailored = True
    cost = "tiny"
    table: str
    since: Position = 0

    def answer(self, pit: Snapshot) -> LiveTable:
        table = pit.table(self.table)
        return LiveTable(
            opening=table.stream,
            position=pit.position,
            line=table_line(pit, table),
            felt=felt_between_calls(table),
            blackjack_pays=table.game.rules.blackjack_pays,
            hits_soft_17=table.game.rules.dealer_hits_soft_17,
            seats={seat: _sitter(pit, table, player) for seat, player in table.seating.seats.items()},
            rounds=[_recent(pit, history) for history in _changed_rounds(pit, table, self.since)],
            can_roll=not table.closer and pit.shifts.open[-1] != table.opened.shift,
            last_number=table.deal.number - (not table.deal.round.boxes),
            last_bets={bet.seat: pit.money(bet.amount) for bet in table.last_bets() if isinstance(bet, BetPlaced)},
            alerts=alerts_and_notices(pit, table, most=3),
        )


def _sitter(pit: Snapshot, table: Table, player: str) -> Sitter:
    chips = pit.money(table.seating.players[player].position) if shows_chips(pit, table) else None
    return Sitter(player, chips, None if is_guest(player) else pit.details(player).name)


def _changed_rounds(pit: Snapshot, table: Table, since: int) -> list[History]:
    """Reads back until it has the start of each of them. One whose start lies too far back is left out."""
    changed: set[int] = set()
    tail: list[Entry] = []
    whole_from = oldest = table.deal.number - ROUNDS_KEPT
    for read, entry in enumerate(pit.entries_backwards(table.stream)):
        new = entry.position > since
        if new and entry.round >= max(oldest, 1):
            changed.add(entry.round)
        elif not new and not changed:
            break
        enough = entry.round < (oldest if new else min(changed)) or read >= MOST_ENTRIES
        if enough and entry.round and not isinstance(entry.events[0], e.Correction):
            # Rounds are played in order, so every later one has now been read from its start.
            whole_from = entry.round + 1
            break
        tail.append(entry)
    wanted = {number for number in changed if number >= whole_from}
    return list(histories(entry for entry in reversed(tail) if entry.round in wanted).values())


def _recent(pit: Snapshot, history: History) -> RecentRound:
    return RecentRound(
        round=history.number,
        time=pit.time(history.entries[0].stamp.time),
        status=status_of(history),
        dealer_total=history.round.dealer_total,
        net={} if history.void else nets(history.paid, pit.currency),
    )
