"""A player's visit so far, across tables. It is joined from saved totals, and costs the same at any age."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta

from msgspec import Struct

from engine.event import Event
from engine.log import MAX_POSITION, Entry, Stamp, Write, stream_kind
from engine.money import Chips, stacked, total
from engine.pit import Pit
from engine.streams import patron
from engine.table import staying
from engine.table.state import Table, table_of
from engine.table.stays import SittingTotals, last_visit
from engine.table.table_events import Correction


class Visit(Struct, frozen=True):
    """Its sittings, oldest first."""

    sittings: Sequence[SittingTotals]

    @property
    def began(self) -> datetime:
        return self.sittings[0].began

    @property
    def bought(self) -> int:
        """With cash and with markers."""
        return sum(sitting.bought for sitting in self.sittings)

    @property
    def result(self) -> int | None:
        """The player's gain. After play that was not logged, it is unknown until their chips have been seen."""
        return total(map(_result, _runs(self.sittings)))

    @property
    def logged_result(self) -> int:
        """The part of it that keyed hands show, which is always known."""
        return sum(sitting.won for sitting in self.sittings)

    @property
    def estimated(self) -> bool:
        return any(map(_is_by_eye, self.sittings))

    @property
    def tables(self) -> list[str]:
        return list(dict.fromkeys(table_of(sitting.opening) for sitting in self.sittings))

    @property
    def coloured(self) -> Chips:
        return stacked(
            sum((Counter(dict(sitting.coloured)) for sitting in self.sittings if sitting.coloured), Counter())
        )

    def time(self, now: datetime) -> timedelta:
        """In a seat. Time at two tables at once is counted once."""
        time, counted = timedelta(), self.began
        for sitting in self.sittings:
            since, until = max(sitting.began, counted), sitting.ended or now
            if until > since:
                time, counted = time + (until - since), until
        return time

    def average_bet(self, now: datetime) -> int | None:
        """Over the rounds where all were keyed. Where a boss rated some of the play, each part counts by its time."""
        if not any(sitting.averages and not sitting.rounds for sitting in self.sittings):
            rounds = sum(sitting.rounds for sitting in self.sittings)
            return round(sum(sitting.staked for sitting in self.sittings) / rounds) if rounds else None
        parts = [(bet, max(time.total_seconds(), 1)) for each in self.sittings for bet, time in _bets(each, now) if bet]
        return round(sum(bet * time for bet, time in parts) / sum(time for _, time in parts)) if parts else None


def visit_of(pit: Pit, table: Table, player: str, *others: Table) -> Visit | None:
    """Of someone who sits at this table, or has just left it. It reads only the table and the player's own stream.

    A sitting that is still running at another table counts only if that table is among the `others`.
    """
    record = pit.record(player)
    here = (stay.totals for each in (table, *others) for stay in each.stays.of(player))
    sittings = {(each.opening, each.number): each for each in (*(record.sittings if record else ()), *here)}
    return Visit(last_visit(sittings.values())) if sittings else None


def _is_by_eye(sitting: SittingTotals) -> bool:
    return sitting.unlogged or bool(sitting.averages and not sitting.rounds)


def _runs(sittings: Iterable[SittingTotals]) -> list[list[SittingTotals]]:
    """The sittings that one lot of chips went through unseen."""
    runs, waiting = list[list[SittingTotals]](), dict[str, list[SittingTotals]]()
    for sitting in sittings:
        run = None if sitting.seatless else waiting.pop(table_of(sitting.opening), None)
        if run is None:
            runs.append(run := [])
        run.append(sitting)
        if sitting.goes_on and sitting.to:
            waiting[sitting.to] = run
    return runs


def _result(run: Sequence[SittingTotals]) -> int | None:
    if not any(map(_is_by_eye, run)):
        return sum(sitting.won for sitting in run)
    seen = run[-1].seen
    return None if seen is None else seen - run[0].carried - sum(sitting.put_in for sitting in run)


def _bets(sitting: SittingTotals, now: datetime) -> Iterator[tuple[float, timedelta]]:
    ended = sitting.ended or now
    if sitting.rounds:
        yield sitting.staked / sitting.rounds, ended - sitting.began
    elif rated := sorted(sitting.averages):
        starts = [sitting.began, *(time for time, _ in rated[1:])]
        for (_, average), since, until in zip(rated, starts, [*starts[1:], ended], strict=True):
            yield average, until - since


def with_the_sittings(pit: Pit, writes: list[Write], stamp: Stamp) -> list[Write]:
    """Whatever ends a sitting, or corrects one that has ended, also tells the player's own stream."""
    by_table: dict[str, list[Write]] = {}
    for write in writes:
        if stream_kind(write.stream) == "table" and (not write.round or isinstance(write.events[0], Correction)):
            by_table.setdefault(write.stream, []).append(write)
    told = [
        event
        for stream, its in by_table.items()
        if (table := pit.state(stream))
        for event in _changes(pit, table, its, stamp, {write.stream for write in writes})
    ]
    return joined(writes, [Write(patron.stream(event.patron), [event]) for event in told]) if told else writes


def joined(writes: Sequence[Write], more: Sequence[Write] = ()) -> list[Write]:
    """One write for each stream and round, in the order of their last mention. Those that only `more` has go first."""
    events: dict[tuple[str, int], list[Event]] = {(write.stream, write.round): [] for write in more}
    for write in writes:
        events[write.stream, write.round] = [*events.pop((write.stream, write.round), ()), *write.events]
    for write in more:
        events[write.stream, write.round] += write.events
    return [Write(stream, its, round) for (stream, round), its in events.items() if its]


def _changes(
    pit: Pit, table: Table, writes: list[Write], stamp: Stamp, written: set[str]
) -> Iterator[patron.SittingEvent]:
    stays = table.stays.copy()
    for write in writes:
        entry = Entry(MAX_POSITION, write.stream, write.round, stamp, write.events)
        for event in write.events:
            staying.evolve(stays, table, entry, event)
    before, after = (
        {(stay.player, stay.totals.number): stay.totals for stay in each.ended} for each in (table.stays, stays)
    )
    for (player, number), totals in before.items():
        if (player, number) not in after and _is_followed(pit, player, totals, written):
            yield patron.SittingWithdrawn(pit.known_as(player), table.stream, number)
    for (player, number), totals in after.items():
        if before.get((player, number)) != totals and _is_followed(pit, player, totals, written):
            yield patron.SittingTotalled(pit.known_as(player), totals)


def _is_followed(pit: Pit, player: str, sitting: SittingTotals, written: set[str]) -> bool:
    """A guest who only leaves is never heard of again, and needs no stream."""
    return sitting.to is not None or patron.stream(player) in written or pit.record(player) is not None
