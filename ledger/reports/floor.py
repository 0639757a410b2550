"""How the floor is doing, by table, by game and by hour, while it plays or after."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from engine.accounting.reconcile import reconcile, spans
from engine.commands.audit import shifts_under_audit
from engine.money import percent
from engine.refusal import Facts, Refusal
from engine.streams import day as days
from engine.streams.day import Shift, day_of, name_of
from engine.table.state import Table, by_game, label, label_in_a_day
from engine.table.tallies import hour_of
from ledger.analysis.estimates import estimated
from ledger.analysis.odds import odds_of
from ledger.analysis.played import as_played
from ledger.api.queries import AUDIT, Query
from ledger.api.results.report import Report
from ledger.reports.takings import Basis, Taken, Takings, in_all, roughly, taken_at, takings
from ledger.state.snapshot import Snapshot

USUAL_WEEKS = 4
MOST_HOURS = 48


class FloorFigures(Takings):
    theoretical: Decimal | None
    """Unknown where no hand was logged and nobody was rated."""
    players: int
    """Seated now."""


class FloorTable(FloorFigures):
    table: str
    label: str
    game: str
    status: Literal["open", "closed"]


class FloorGame(FloorFigures):
    game: str


class FloorHour(Struct):
    """Where no hand is logged, the win is in the hour of the count that showed it."""

    hour: datetime
    drop: Decimal
    win: Decimal
    theoretical: Decimal
    heads: int
    """The sum of the most that each table had."""
    basis: Basis


class Usual(Struct):
    """The mean of the same whole shifts on this weekday, in as many of the last few `weeks` as were counted."""

    weeks: int
    drop: Decimal
    win: Decimal
    hold: Decimal | None


class FloorReport(Struct):
    shift: str
    totals: FloorFigures
    usual: Usual | None
    tables: list[FloorTable]
    games: list[FloorGame]
    hours: list[FloorHour]


def _in_play(pit: Snapshot) -> Shift:
    """At a change of shift, the new one has no tables until the first is rolled."""
    return next((shift for shift in map(pit.shift, reversed(pit.shifts.open)) if shift.openings), None) or pit.shift()


class ReportFloor(Query[Report[FloorReport]], frozen=True):
    roles = AUDIT
    cost = "brief"
    shift: str | None = None
    """Or a gaming day. By default, the newest open shift that has tables."""

    def answer(self, pit: Snapshot) -> Report[FloorReport]:
        shifts = shifts_under_audit(pit, self.shift) if self.shift else [_in_play(pit)]
        streams = [stream for shift in shifts for stream in shift.openings]
        pit.prefetch(streams)
        parts = {stream: _Part.of(pit, pit.opening(stream)) for stream in streams}
        if not pit.viewer.sees_estimates and not all(each.taken.is_counted for each in parts.values()):
            said = "Until every box is counted, this is for a boss or an auditor who gives their PIN."
            raise Refusal("no-actor", said, Facts("name-actor", roles=AUDIT))
        tables = [each.table for each in parts.values()]
        return pit.report(
            FloorReport(
                shifts[0].name if len(shifts) == 1 else str(day_of(shifts[0].name)),
                _figures(pit, list(parts.values())),
                _usual(pit, shifts),
                [_line(pit, each, several_shifts=len(shifts) > 1) for each in parts.values()],
                [
                    FloorGame(**asdict(_figures(pit, [parts[table.stream] for table in its])), game=game)
                    for game, its in by_game(tables).items()
                ],
                list(_hours(pit, list(parts.values()))),
            )
        )


class _Part(Struct, frozen=True):
    table: Table
    taken: Taken
    theoretical: float | None

    @classmethod
    def of(cls, pit: Snapshot, table: Table) -> "_Part":
        return cls(table, taken_at(table), theoretical_of(pit, table))


def theoretical_of(pit: Snapshot, table: Table) -> float | None:
    parts = []
    if table.tallies.stints:
        odds = odds_of(table.game.rules)
        parts.append(odds.edge * sum(hour.staked for hour in table.tallies.hours.values()))
        for hands in (hands for crew in table.tallies.crews for hands in crew.players.values() if hands.sides):
            for side, amounts in hands.sides.items():
                parts.append(odds.side_edges[side] * sum(amount * times for amount, times in amounts.items()))
    if table.seating.rated and not all(stretch.logged for stretch in table.stretches):
        visits = estimated(as_played(pit, table), pit.casino.settings, pit.now)
        parts += [visit.theoretical for visit in visits if visit.theoretical is not None]
    return sum(parts) if parts or table.logged else None


def _figures(pit: Snapshot, parts: Sequence[_Part]) -> FloorFigures:
    known = [round(each.theoretical) for each in parts if each.theoretical is not None]
    return FloorFigures(
        **asdict(takings(pit, in_all(each.taken for each in parts))),
        theoretical=pit.money(sum(known)) if known else None,
        players=sum(len(each.table.seating.players) for each in parts),
    )


def _line(pit: Snapshot, part: _Part, *, several_shifts: bool) -> FloorTable:
    table = part.table
    return FloorTable(
        **asdict(_figures(pit, [part])),
        table=table.name,
        label=label_in_a_day(table.stream) if several_shifts else label(table.stream),
        game=table.opened.game_name,
        status="closed" if table.closer else "open",
    )


def _hours(pit: Snapshot, parts: Sequence[_Part]) -> Iterator[FloorHour]:
    drop, win, theoretical = Counter[int](), Counter[int](), Counter[int]()
    heads = Counter[tuple[int, str]]()
    for part in parts:
        table, hours = part.table, part.table.tallies.hours
        staked = sum(hour.staked for hour in hours.values())
        for number, hour in hours.items():
            drop[number] += hour.drop
            win[number] += hour.won
            theoretical[number] += round((part.theoretical or 0) * hour.staked / (staked or 1))
        for span in spans(table):
            win[hour_of(span.end.time)] += span.swing
        if table.closer and part.taken.is_counted:
            sheet, closed = reconcile(table), hour_of(table.closer.time)
            unkeyed = (sheet.buy_ins_unkeyed or 0) + (sheet.box_variance or 0)
            drop[closed] += unkeyed
            win[closed] += unkeyed
        for number, most in _heads(table, pit.now):
            heads[number, table.name] = max(heads[number, table.name], most)
    total, on_the_floor = in_all(each.taken for each in parts), Counter[int]()
    for (number, _), most in heads.items():
        on_the_floor[number] += most
    for number in sorted(on_the_floor.keys() | win.keys())[-MOST_HOURS:]:
        taken = Taken(drop[number], win[number])
        if not total.is_counted:
            # Drops that were each rounded to two figures would add up to more than the total gives away.
            taken = Taken(roughly(taken.drop, like=total.drop), roughly(taken.win))
        yield FloorHour(
            pit.time(datetime.fromtimestamp(3600 * number, UTC)),
            pit.money(taken.drop),
            pit.money(taken.win),
            pit.money(theoretical[number]),
            on_the_floor[number],
            "counted" if total.is_counted else "estimated",
        )


def _heads(table: Table, now: datetime) -> Iterator[tuple[int, int]]:
    """For each hour that it was open. One with no entry has those who were seated before it."""
    hours, seated = table.tallies.hours, 0
    last = hour_of(table.closer.time if table.closer else now)
    for number in range(max(min(hours), last - MOST_HOURS), last + 1):
        if number in hours:
            seated = hours[number].seated
        yield number, hours[number].heads if number in hours else seated


def _usual(pit: Snapshot, shifts: Sequence[Shift]) -> Usual | None:
    names, today, weeks = {name_of(each.name) for each in shifts}, day_of(shifts[0].name), []
    for back in range(1, USUAL_WEEKS + 1):
        day = pit.state(days.stream(today - timedelta(weeks=back)))
        same = [each for each in day.shifts.values() if name_of(each.name) in names] if day else []
        summaries = [summary for each in same for summary in pit.summaries_in(each)]
        if summaries and all(each.drop is not None for each in summaries):
            weeks.append(in_all(Taken(each.drop or 0, each.win or 0) for each in summaries))
    if not weeks:
        return None
    total, whole = in_all(weeks), pit.currency.whole(1)
    drop, win = (whole * round(amount / len(weeks) / whole) for amount in (total.drop, total.win))
    return Usual(len(weeks), pit.money(drop), pit.money(win), percent(total.win, total.drop))
