"""Finding a round from what someone remembers of it."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from msgspec import Struct

from engine.table.history import History, histories
from engine.table.state import Table, table_of
from ledger.reports.felt import nets
from ledger.reports.model import Grid, Report, Row, columns
from ledger.reports.replay import status_of
from ledger.state.snapshot import Clerk


class Search(Struct, frozen=True, kw_only=True):
    table: str | None = None
    period: str | None = None
    around: str | None = None
    minutes: int = 15
    patron: str | None = None
    dealer: str | None = None
    seat: int | None = None
    won: int | None = None
    lost: int | None = None
    limit: int = 40


def find_rounds(clerk: Clerk, search: Search) -> Report:
    around = None if search.around is None else _moment(clerk, search.around, search.period)
    window = timedelta(minutes=search.minutes)
    patron = search.patron and clerk.pit.patron(search.patron).id
    dealer = search.dealer and clerk.pit.person(search.dealer).name
    found: list[tuple[Table, History]] = []
    for table in _openings(clerk, search, around, window):
        found += [
            (table, history)
            for history in histories(clerk.entries(table.stream)).values()
            if history.calls
            and (history.settled or history.round.boxes)
            and (around is None or abs(_time(history) - around) <= window)
            and dealer in (None, history.dealer)
            and _has_the_seat(table, history, search, patron)
        ]
        if search.table and not around and len(found) > search.limit:
            break
    found.sort(key=lambda each: (_time(each[1]), each[1].number))
    kept = (
        sorted(found, key=lambda each: abs(_time(each[1]) - around))[: search.limit]
        if around
        else found[-search.limit :]
    )
    rows = [_row(clerk, *each) for each in sorted(kept, key=lambda each: (_time(each[1]), each[1].number))]
    near = f" near {clerk.calendar.local(around):%Y-%m-%d %H:%M}" if around else ""
    more = len(found) > len(rows)
    grid = Grid(
        "Rounds",
        columns("table", "round", "time", "dealer", "status", results="Each seat's net"),
        rows,
        "rounds",
        note=("There are more: raise --limit. " if more else "")
        + "`pitbook replay TABLE ROUND` steps through one." * bool(rows),
        empty=f"No round fits{near}. Widen the search with --minutes, or name a day with --in.",
    )
    return clerk.report("Rounds", [grid], {"more": more})


def _moment(clerk: Clerk, typed: str, period: str | None) -> datetime:
    if period is None:
        return clerk.moment(typed)
    opened = clerk.period(period)[1][0].opened_at
    return clerk.calendar.read(typed, opened + timedelta(hours=23))


def _time(history: History) -> datetime:
    return history.calls[0].stamp.time


def _openings(clerk: Clerk, search: Search, around: datetime | None, window: timedelta) -> Iterator[Table]:
    pit = clerk.pit
    tables: Iterable[Table]
    if search.table and search.period is None:
        tables = clerk.openings(search.table)
    else:
        if around and search.period is None:
            day = clerk.calendar.gaming_day(around)
            days = clerk.days(day - timedelta(days=1), day + timedelta(days=1))
            shifts = [shift for each in days for shift in pit.day(each).shifts.values()]
        else:
            shifts = clerk.period(search.period)[1]
        name = search.table and pit.table(search.table).name
        tables = (
            pit.opening(stream)
            for shift in reversed(shifts)
            for stream in shift.openings
            if name in (None, table_of(stream))
        )
    for table in tables:
        if around is None or not (table.closer and table.closer.time < around - window):
            yield table
        elif search.table:
            return


def _has_the_seat(table: Table, history: History, search: Search, patron: str | None) -> bool:
    if not (patron or search.seat or search.won is not None or search.lost is not None):
        return True
    return any(
        patron in (None, table.known_as(history.due[seat].player))
        and search.seat in (None, seat)
        and (search.won is None or net >= search.won)
        and (search.lost is None or -net >= search.lost)
        for seat, net in history.paid.items()
    )


def _row(clerk: Clerk, table: Table, history: History) -> Row:
    return {
        "table": table.name,
        "round": history.number,
        "shift": table.opening.shift,
        "time": clerk.time(_time(history)),
        "dealer": history.dealer,
        "status": status_of(history),
        "players": {str(seat): table.known_as(due.player) for seat, due in history.due.items()},
        "net": nets(history.paid, clerk.currency) if history.settled else None,
        "results": " ".join(f"{seat}:{clerk.currency.signed(net)}" for seat, net in history.paid.items()),
    }
