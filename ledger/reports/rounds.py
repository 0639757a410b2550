"""Finding a round from what someone remembers of it."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta
from decimal import Decimal

from msgspec import Struct

from engine.blackjack import spots
from engine.commands.fields import Amount, Number
from engine.refusal import listed
from engine.streams.day import day_of
from engine.streams.staff import SEES_ROUNDS
from engine.table.history import History, histories
from engine.table.state import Table, is_of
from ledger.api.queries import Limit, Query
from ledger.api.results.felt import Nets
from ledger.api.results.report import Report
from ledger.reports.felt import nets
from ledger.reports.replay import LoggedBy, RoundStatus, status_of
from ledger.state.snapshot import Snapshot


class SeatLine(Struct):
    seat: str
    player: str | None
    stake: Decimal
    net: Decimal | None


class RoundLine(Struct):
    day: date
    table: str
    round: int
    shift: str
    time: datetime
    dealer: str | None
    status: RoundStatus
    players: dict[str, str]
    net: Nets | None
    results: str
    seats: list[SeatLine]
    logged_by: LoggedBy


class RoundList(Struct):
    rounds: list[RoundLine]
    more: bool
    searched: str
    around: datetime | None
    patron: str | None


class FindRounds(Query[Report[RoundList]], frozen=True, kw_only=True):
    roles = SEES_ROUNDS
    table: str | None = None
    period: str | None = None
    around: str | None = None
    minutes: Number = 15
    patron: str | None = None
    dealer: str | None = None
    seat: Number | None = None
    won: Amount | None = None
    lost: Amount | None = None
    limit: Limit = 40

    def answer(self, pit: Snapshot) -> Report[RoundList]:
        around = None if self.around is None else _moment(pit, self.around, self.period)
        window = timedelta(minutes=self.minutes)
        patron = self.patron and pit.patron(self.patron).id
        dealer = self.dealer and pit.person(self.dealer).name
        found: list[tuple[Table, History]] = []
        for table in _openings(pit, self, around, window):
            found += [
                (table, history)
                for history in histories(pit.entries(table.stream)).values()
                if history.calls
                and (history.settled or history.round.boxes)
                and (around is None or abs(_time(history) - around) <= window)
                and dealer in (None, history.dealer)
                and _has_the_seat(table, history, self, patron)
            ]
            if self.table and not around and len(found) > self.limit:
                break
        found.sort(key=lambda each: (_time(each[1]), each[1].number))
        kept = (
            sorted(found, key=lambda each: abs(_time(each[1]) - around))[: self.limit]
            if around
            else found[-self.limit :]
        )
        lines = [_line(pit, *each) for each in sorted(kept, key=lambda each: (_time(each[1]), each[1].number))]
        return pit.report(
            RoundList(lines, len(found) > len(lines), _searched(pit, self, around), pit.time(around), patron)
        )


def _searched(pit: Snapshot, search: FindRounds, around: datetime | None) -> str:
    show, said = pit.currency.show, [pit.table(search.table).name if search.table else "every table"]
    if search.period is not None or not (search.table or around):
        said.append(f"in {pit.period(search.period).name}")
    if around:
        said.append(f"within {search.minutes} minutes of {pit.time(around):%Y-%m-%d %H:%M}")
    elif search.table and search.period is None:
        said.append("back from its latest round")
    wanted = {
        "patron": search.patron and pit.patron(search.patron).id,
        "dealer": search.dealer,
        "seat": search.seat and spots.name(search.seat),
        "a win of at least": None if search.won is None else show(search.won),
        "a loss of at least": None if search.lost is None else show(search.lost),
    }
    filters = listed(f"{name} {value}" for name, value in wanted.items() if value)
    return " ".join(said) + (f", for {filters}" if filters else "")


def _moment(pit: Snapshot, typed: str, period: str | None) -> datetime:
    if period is None:
        return pit.moment(typed)
    opened = next((shift.opened_at for shift in pit.period(period).shifts), pit.now)
    return pit.calendar.read(typed, opened + timedelta(hours=23))


def _time(history: History) -> datetime:
    return history.calls[0].stamp.time


def _openings(pit: Snapshot, search: FindRounds, around: datetime | None, window: timedelta) -> Iterator[Table]:
    tables: Iterable[Table]
    if search.table and search.period is None:
        tables = pit.openings_backwards(search.table)
    else:
        if around and search.period is None:
            day = pit.calendar.gaming_day(around)
            shifts = pit.shifts_of(day - timedelta(days=1), day + timedelta(days=1))
        else:
            shifts = pit.period(search.period).shifts
        name = search.table and pit.table(search.table).name
        tables = (
            pit.opening(stream)
            for shift in reversed(shifts)
            for stream in shift.openings
            if name is None or is_of(stream, name)
        )
    for table in tables:
        if around is None or not (table.closer and table.closer.time < around - window):
            yield table
        elif search.table and search.period is None:
            return


def _has_the_seat(table: Table, history: History, search: FindRounds, patron: str | None) -> bool:
    if not (patron or search.seat or search.won is not None or search.lost is not None):
        return True
    return any(
        patron in (None, table.bettor(history.due[seat].player, history.number))
        and search.seat in (None, seat)
        and (search.won is None or net >= search.won)
        and (search.lost is None or -net >= search.lost)
        for seat, net in history.paid.items()
    )


def _line(pit: Snapshot, table: Table, history: History) -> RoundLine:
    paid, players = history.paid, {spot: table.bettor(due.player, history.number) for spot, due in history.due.items()}
    return RoundLine(
        day=day_of(table.opened.shift),
        seats=[
            SeatLine(spots.name(spot), players.get(spot), pit.money(each.bet), pit.money(paid.get(spot)))
            for spot, each in history.round.spots.items()
        ],
        table=table.name,
        round=history.number,
        shift=table.opened.shift,
        time=pit.time(_time(history)),
        dealer=history.dealer,
        status=status_of(history),
        players={spots.name(seat): table.bettor(due.player, history.number) for seat, due in history.due.items()},
        net=nets(history.paid, pit.currency) if history.settled else None,
        results=" ".join(f"{spots.name(seat)}:{pit.currency.signed(net)}" for seat, net in history.paid.items()),
        logged_by="result" if history.by_result else "cards",
    )
