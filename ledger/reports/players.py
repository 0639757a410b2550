"""Who is playing, and how each visit stands. It is made from saved totals, and replays nothing."""

from collections import defaultdict
from datetime import datetime, timedelta
from decimal import Decimal

from msgspec import Struct

from engine.blackjack import spots
from engine.money import value
from engine.streams import patron
from engine.table.state import Table
from engine.visits import Visit, visit_of
from ledger.api.details import Details
from ledger.api.queries import ON_THE_FLOOR, PERSONAL, SEES_NAMES, Limit, Query
from ledger.api.results.report import Report
from ledger.reports.guests import GuestLine, guest_lines
from ledger.state.snapshot import Snapshot

SEATLESS_FOR = timedelta(hours=1)
"""How long a patron who bought in with no seat is taken to be at that table."""


class VisitLine(Struct):
    """A figure is null for whoever may not see it. So is a result that waits for the player's chips to be seen."""

    player: str
    name: str | None
    """A patron's name, or a guest's description."""
    seats: list[str]
    tables: list[str]
    """All of the visit's."""
    began: datetime
    minutes: int
    estimated: bool
    """Some of its play was not logged, so the average bet is a boss's and the result rests on chips that were seen."""
    excluded: bool | None = None
    owes: Decimal | None = None
    bought: Decimal | None = None
    result: Decimal | None = None
    average_bet: Decimal | None = None
    large_chips: Decimal | None = None
    """What they were given in colour-ups."""


class PlayerList(Struct):
    players: list[VisitLine]
    guests_away: list[GuestLine]
    """Described guests who have no seat just now."""


class ListPlayers(Query[Report[PlayerList]], frozen=True):
    tailored = True
    cost = "brief"
    table: str | None = None
    most: Limit | None = None

    def answer(self, pit: Snapshot) -> Report[PlayerList]:
        only = self.table and pit.open_table(self.table).name
        pit.prefetch([post.opening for post in pit.floor.tables.values() if post.dealer])
        everyone = _on_the_floor(pit)
        where = {name: at for name, at in everyone.items() if not only or any(each.name == only for each in at)}
        streams = [patron.stream(name) for name in where]
        pit.prefetch(streams)
        known = [stream for stream in streams if pit.state(stream) and pit.viewer.may_be(*SEES_NAMES)]
        details = pit.details_of(known) if known else {}
        sees_chips = pit.viewer.may_be(*ON_THE_FLOOR)
        lines = [
            _line(pit, name, tables, visit, details.get(stream), sees_chips=sees_chips)
            for stream, (name, tables) in zip(streams, where.items(), strict=True)
            if (visit := visit_of(pit, tables[0], name, *tables[1:]))
        ]
        lines.sort(key=_size, reverse=True)
        away = [guest for guest in guest_lines(pit) if guest.player not in everyone] if sees_chips and not only else []
        return pit.report(PlayerList(lines[: self.most], away))


def _on_the_floor(pit: Snapshot) -> dict[str, list[Table]]:
    where, since = defaultdict[str, list[Table]](list), pit.now - SEATLESS_FOR
    for table in pit.open_tables():
        standing = [
            stay.player
            for stay in table.stays.ended
            if stay.totals.seatless and stay.totals.bought and stay.totals.began > since
            if table.stays.of(stay.player)[-1] is stay
        ]
        for name in (*table.seating.players, *standing):
            where[name].append(table)
    return where


def _size(line: VisitLine) -> Decimal:
    """By the figures that are shown, so that the order tells nobody more than they may see."""
    return max(line.bought or Decimal(), line.owes or Decimal(), abs(line.result or Decimal()))


def _line(
    pit: Snapshot, name: str, tables: list[Table], visit: Visit, details: Details | None, *, sees_chips: bool
) -> VisitLine:
    line = VisitLine(
        player=name,
        name=details.called if details else None,
        seats=[f"{table.name} {'+'.join(map(spots.name, table.seats_of(name)))}".strip() for table in tables],
        tables=visit.tables,
        began=pit.time(visit.began),
        minutes=visit.time(pit.now) // timedelta(minutes=1),
        estimated=visit.estimated,
    )
    record = pit.record(name)
    if pit.viewer.may_be(*PERSONAL):
        line.owes, line.excluded = pit.money(record.owed if record else 0), bool(record and record.excluded)
    if sees_chips:
        line.bought, line.result = pit.money(visit.bought), pit.money(visit.result)
        line.average_bet = pit.money(visit.average_bet(pit.now))
        line.large_chips = pit.money(value(pit.casino.settings.large_among(visit.coloured)))
    return line
