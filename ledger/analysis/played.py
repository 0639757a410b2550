"""A period's openings, boiled down to what ratings and game protection are drawn from."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct

from engine.accounting.reconcile import reconcile, spans
from engine.blackjack import spots
from engine.blackjack.round_events import AnyRoundEvent, BetPlaced
from engine.blackjack.settlement import Game
from engine.cards import Card
from engine.log import Entry
from engine.streams.casino import Settings
from engine.streams.day import PitNoted, Shift, day_of
from engine.table import table_events as e
from engine.table.history import History, histories
from engine.table.positions import in_the_end
from engine.table.sittings import Sitting, sittings
from engine.table.state import Table
from ledger.state.snapshot import Snapshot

MishapKind = Literal["void", "mispay"]

_MISHAPS: dict[MishapKind, type[e.RoundCorrection]] = {"void": e.RoundVoided, "mispay": e.RoundMispaid}


class Mishap(Struct, frozen=True, gc=False):
    """A round's void, or its mispays. `amount` is what the players gained by it in the end."""

    kind: MishapKind
    signers: tuple[str, ...]
    amount: int


class Played(Struct, frozen=True, gc=False):
    """A round after its corrections. One that is void or still running has its cards, and no players."""

    number: int
    began: datetime
    ended: datetime
    dealer: str
    events: Sequence[AnyRoundEvent]
    seats: Mapping[str, list[int]]
    """By player: their boxes and their bets behind. A coupon and a bet for the dealer are not their own play."""
    paid: Mapping[int, int]
    mishaps: Sequence[Mishap] = ()
    after_a_gap: bool = False
    """The hand log was off since the round before."""
    by_result: bool = False
    position: int = 0
    """Of its last call."""


class Counted(Struct, frozen=True):
    """A count that had a figure to meet, and who dealt since the one before."""

    of: Literal["tray", "box"]
    dealers: Sequence[str]
    signers: tuple[str, ...]
    variance: int


class PlayedTable(Struct, frozen=True):
    table: str
    shift: str
    game: Game
    rounds: Sequence[Played]
    counts: Sequence[Counted] = ()
    seen: Mapping[Card, int] = {}
    """What was out of the shoe when the table rolled into this shift."""
    game_name: str = e.BLACKJACK
    rated: Sequence[Sitting] = ()
    """The sittings that a boss rated by eye."""
    unlogged: Sequence[tuple[datetime, datetime]] = ()
    settings: Settings | None = None
    """As they were at its sign-off, or are now."""
    ratings_end: bool = True
    last_rated: Mapping[str, datetime] = {}
    """When a boss last rated each player who rolled in with a rating."""


def as_played(pit: Snapshot, table: Table) -> PlayedTable:
    """With only the names that were given at this opening."""
    return _opening(pit, table, pit.shift(table.opened.shift), table.seating.identified)


def rated_openings(pit: Snapshot, shift: Shift) -> Iterator[tuple[Table, PlayedTable]]:
    """Those at which a boss rated someone by eye."""
    rated = [table for table in map(pit.opening, shift.openings) if table.seating.rated]
    identified = _identified(pit, [shift]) if rated else {}
    return ((table, _opening(pit, table, shift, identified)) for table in rated)


def openings(pit: Snapshot, shifts: Sequence[Shift], patron: str | None = None) -> Iterator[PlayedTable]:
    """One at a time, so that a long period is never in memory whole. With a patron, only those where they sat."""
    identified = _identified(pit, shifts)
    names = {patron, *(guest for guest, known in identified.items() if known == patron)}
    for shift in shifts:
        for table in map(pit.opening, shift.openings):
            if patron is None or names & table.seating.sat:
                yield _opening(pit, table, shift, identified)


def _opening(pit: Snapshot, table: Table, shift: Shift, identified: Mapping[str, str]) -> PlayedTable:
    entries, carried = pit.entries(table.stream), table.opened.carried
    in_time = [note.said for note in shift.pit_log if note.position < (shift.signed_off_at or note.position + 1)]
    rulings = [note for note in in_time if note.paid and note.table == table.name]
    times = [*(count.time for count in table.counts), pit.now]
    return PlayedTable(
        table.name,
        shift.name,
        table.game,
        list(_rounds(table, entries, identified, rulings)),
        list(_counts(table, entries)),
        carried.seen if carried else {},
        table.opened.game_name,
        [sitting for sitting in sittings(table, entries, identified) if sitting.averages]
        if table.seating.rated
        else [],
        [(times[number], times[number + 1]) for number, each in enumerate(table.stretches) if not each.logged],
        pit.casino.settings_at(shift.signed_off_at),
        pit.revision_of(shift).ends_ratings,
        _last_rated(pit, table, identified),
    )


def _last_rated(pit: Snapshot, table: Table, identified: Mapping[str, str]) -> dict[str, datetime]:
    carried, found = table.opened.carried, dict[str, datetime]()
    rated = [name for name, player in carried.players.items() if player.average] if carried else []
    wanted = {identified.get(name, name) for name in (table.sitter(each, table.counts[0].position) for each in rated)}
    while wanted - found.keys() and table.opened.carried and table.opened.previous:
        table = pit.opening(table.opened.previous)
        for entry in reversed(pit.entries(table.stream, round=0)):
            if isinstance(rating := entry.events[-1], e.PlayerRated):
                name = table.whose(rating.player, entry.position)
                found.setdefault(identified.get(name, table.known_as(name)), entry.stamp.time)
    return {name: found[name] for name in wanted & found.keys()}


def _identified(pit: Snapshot, shifts: Sequence[Shift]) -> dict[str, str]:
    """A guest may give a name only after a move or a roll, as late as the next gaming day."""
    near = pit.shifts_of(day_of(shifts[0].name), day_of(shifts[-1].name) + timedelta(days=1)) if shifts else []
    streams = [stream for shift in near for stream in shift.openings]
    pit.prefetch(streams)
    return in_the_end({guest: name for each in streams for guest, name in pit.opening(each).seating.identified.items()})


def _rounds(
    table: Table, entries: Sequence[Entry], identified: Mapping[str, str], rulings: Sequence[PitNoted]
) -> Iterator[Played]:
    found, dealer, gap = histories(entries), table.opened.dealer, not table.opened.logged
    for entry in entries:
        first = entry.events[0]
        if isinstance(first, e.DealerChanged | e.CloseUndone):
            dealer = first.dealer
        elif isinstance(first, e.RotationMended) and first.first_round is None:
            dealer = first.was
        elif isinstance(first, e.TrayCounted):
            gap = gap or not first.logged
        elif entry.round in found and (history := found[entry.round]).calls and entry is history.calls[-1]:
            seats: dict[str, list[int]] = {}
            for seat, due in () if history.void else history.due.items():
                if spots.seat_of(seat) == seat:
                    player = table.bettor(due.player, history.number)
                    seats.setdefault(identified.get(player, player), []).append(seat)
            paid = history.paid
            for ruling in rulings:
                if ruling.round == history.number and ruling.seat in paid:
                    paid[ruling.seat] += ruling.paid
            # A shuffle may be keyed long before the round that it is filed under.
            began = next((call for call in history.calls if _has_a_bet(call)), entry).stamp.time
            yield Played(
                history.number,
                began,
                max(began, entry.stamp.time),
                history.dealer or dealer,
                history.events,
                seats,
                paid,
                list(_mishaps(history)),
                gap,
                history.by_result,
                entry.position,
            )
            gap = False


def _has_a_bet(call: Entry) -> bool:
    return any(isinstance(event, BetPlaced) for event in call.events)


def _mishaps(history: History) -> Iterator[Mishap]:
    for kind, correction in _MISHAPS.items():
        if made := [entry for entry in history.entries if isinstance(entry.events[0], correction)]:
            yield Mishap(kind, made[0].stamp.people, _gained(made))


def _gained(corrections: Iterable[Entry]) -> int:
    events = (event for entry in corrections for event in entry.events if isinstance(event, e.RoundCorrection))
    return sum(change.net for event in events for change in event.changes)


def _counts(table: Table, entries: Sequence[Entry]) -> Iterator[Counted]:
    signers = {entry.position: entry.stamp.people for entry in entries if not entry.round}
    for span in spans(table):
        if span.stretch.logged:
            yield Counted("tray", span.stretch.dealers, signers[span.end.position], span.swing)
    if (variance := reconcile(table).box_variance) is not None:
        dealers = sorted({dealer for stretch in table.stretches for dealer in stretch.dealers})
        count = next(entry for entry in entries if isinstance(entry.events[0], e.BoxCounted))
        yield Counted("box", dealers, count.stamp.people, variance)
