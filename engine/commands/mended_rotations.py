"""Mending a rotation that was keyed too soon or too late. Each round goes to the dealer who really dealt it."""

from collections.abc import Iterator
from itertools import count, dropwhile

from engine import text
from engine.commands.command import Command
from engine.commands.corrections import correctable, is_past_a_count, players_of
from engine.commands.dealers import a_dealer, dealing, kept_up
from engine.commands.fields import Number
from engine.controls.signatures import FLOOR_STAFF, need, need_correction_signed, signed_as
from engine.log import Entry, Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal
from engine.streams.casino import RotationSet
from engine.streams.duties import SHORTEST_BREAK
from engine.table import table_events as e
from engine.table.history import History, histories
from engine.table.state import Table, table_of
from engine.table.turns import turns

MOST_ROUNDS = 300


class MendRotation(Command, frozen=True, tag="MendRotation"):
    """A table's latest change of dealer really came just before `first_round`.

    With no round it has not happened yet, and is taken back with all that was keyed in the same step.
    """

    roles = FLOOR_STAFF
    table: str
    reason: str
    first_round: Number | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        change, reason = _Change(pit, correctable(pit, self.table)), text.prose(self.reason, "The reason")
        if self.first_round is None:
            return _taken_back(pit, stamp, change, reason)
        mended = change.retimed(self.first_round, stamp, reason)
        _check_who_signs(pit, stamp, [(change, mended)])
        return [Write(change.table.stream, [mended])]


class _Change:
    """A table's latest change of dealer, and the rounds of the turns on either side of it."""

    def __init__(self, pit: Pit, table: Table) -> None:
        entries = pit.entries(table.stream)
        self.table, self.turns = table, turns(table, entries)
        if len(self.turns) < 2:
            said = (
                f"{table.name} has had no change of dealer since it {'rolled' if table.opened.carried else 'opened'}."
            )
            raise Refusal("no-change", said, Facts("rotate", table=table.name))
        self.old, self.new = self.turns[-2:]
        self.rounds = list(dropwhile(self._is_earlier, filter(_has_bets, histories(entries).values())))

    def _is_earlier(self, history: History) -> bool:
        if self.old.first_round:
            return history.number < self.old.first_round
        return history.calls[-1].position < self.old.position or self._dealer(history) not in (
            self.old.dealer,
            self.new.dealer,
        )

    def _dealer(self, history: History) -> str:
        running = self.table.deal.dealer if history.number == self.table.deal.number else None
        keyed_under = self.new if history.calls[-1].position > self.new.position else self.old
        return running or history.dealer or keyed_under.dealer

    def taken_back(self, reason: str) -> e.RotationMended:
        table, carried = self.table, self.table.opened.carried
        since = carried.dealer_since if carried and len(self.turns) == 2 else self.old.since
        counted = table.counts[-1].position
        ends = (turn.position for turn in self.turns[1:])
        was_there = counted > self.new.position or any(
            turn.dealer == self.new.dealer and end > counted for turn, end in zip(self.turns, ends, strict=False)
        )
        rounds = self._dealt(table.next_round + 1)
        return e.RotationMended(
            reason, self.new.position, self.new.dealer, self.old.dealer, since, rounds, never_there=not was_there
        )

    def retimed(self, first_round: int, stamp: Stamp, reason: str) -> e.RotationMended:
        table, began = self.table, {each.number: each.calls[0].stamp.time for each in self.rounds}
        began[table.deal.number + bool(table.deal.round.boxes)] = stamp.time
        if first_round not in began:
            raise Refusal(
                "unknown-round",
                f"{self.new.dealer} cannot have taken over at round {first_round}: it is one of {min(began)} to "
                f"{max(began)}.",
                Facts("list-rounds", table=table.name),
            )
        if not (rounds := self._dealt(first_round)):
            raise Refusal("no-change", f"{self.new.dealer}'s rounds already begin with round {first_round}.")
        since = max(began[first_round], self.old.since)
        return e.RotationMended(reason, self.new.position, self.new.dealer, self.old.dealer, since, rounds, first_round)

    def _dealt(self, first_round: int) -> tuple[e.RoundDealt, ...]:
        """From the first round that changes hands."""
        really = [(each, (self.old if each.number < first_round else self.new).dealer) for each in self.rounds]
        since = list(dropwhile(lambda pair: self._dealer(pair[0]) == pair[1], really))
        if len(since) > MOST_ROUNDS:
            said = f"That is {len(since)} rounds ago, and a rotation is mended within {MOST_ROUNDS}."
            raise Refusal("too-late", said, Facts("note-in-the-log", table=self.table.name))
        return tuple(_round_dealt(history, dealer, self._dealer(history)) for history, dealer in since)


def _has_bets(history: History) -> bool:
    return bool(history.calls) and (history.settled or bool(history.round.boxes))


def _as_settled(history: History) -> e.AsSettled | None:
    so_far, settled, later = History(history.number), None, list[e.Result]()
    for entry in history.entries:
        so_far.add(entry)
        if isinstance(entry.events[-1], e.RoundSettled):
            settled, later = (so_far.calls[-1].stamp.actor, tuple(so_far.events), players_of(so_far)), []
        elif isinstance(correction := entry.events[0], e.RoundCorrection):
            later += correction.changes
    return e.AsSettled(*settled, tuple(later)) if settled else None


def _round_dealt(history: History, dealer: str, was: str) -> e.RoundDealt:
    won = -sum(history.paid.values()) if history.settled else None
    tallied = _as_settled(history) if history.settled and dealer != was else None
    return e.RoundDealt(history.number, dealer, was, won, history.void, tallied)


def _taken_back(pit: Pit, stamp: Stamp, named: _Change, reason: str) -> list[Write]:
    changes, rotations = [], {}
    for entry in _step(pit, named.new.position):
        if isinstance(entry.events[0], e.DealerChanged):
            table = pit.opening(entry.stream)
            change = None if table.closer or entry.position in table.reversed else _Change(pit, table)
            if change is None or change.new.position != entry.position:
                said = f"{table_of(entry.stream)} was in the same rotation, and has closed, rolled or rotated since."
                raise Refusal("too-late", said, Facts("retime-rotation", table=named.table.name))
            changes.append(change)
        for event in entry.events:
            if isinstance(event, RotationSet) and event.was and pit.casino.rotations.get(event.number) == event.stops:
                rotations[event.number] = event.was
    changes = changes or [named]
    back = {change.table.name: a_dealer(pit, change.old.dealer) for change in changes}
    for other, dealer in dealing(pit).items():
        if other not in back and dealer in back.values():
            raise Refusal("dealer-busy", f"{dealer} is dealing {other} now.", Facts("rotate", table=other))
    mends = [(change, change.taken_back(reason)) for change in changes]
    _check_who_signs(pit, stamp, mends)
    return [*(Write(change.table.stream, [mended]) for change, mended in mends), *kept_up(pit, rotations)]


def _step(pit: Pit, position: int) -> Iterator[Entry]:
    """The entries of one rotation follow each other, under one stamp."""
    keyed = pit.entry(position)

    def part(at: int) -> Entry | None:
        entry = pit.entry(at)
        is_one = keyed and entry and entry.stamp == keyed.stamp
        return entry if is_one and entry and isinstance(entry.events[0], e.DealerChanged | RotationSet) else None

    first = next(at for at in count(position, -1) if not part(at - 1))
    while entry := part(first):
        yield entry
        first += 1


def _check_who_signs(pit: Pit, stamp: Stamp, mends: list[tuple[_Change, e.RotationMended]]) -> None:
    """Rounds are evidence about their dealer, so nobody is given any behind their back."""
    need(pit, stamp, "boss", "A correction")
    for change, mended in mends:
        moved = {each.number: each.dealer for each in mended.rounds if each.dealer != each.was}
        for dealer in dict.fromkeys(moved.values()):
            if dealer not in stamp.people and not signed_as(pit, stamp, "manager"):
                said = f"Rounds at {change.table.name} become {dealer}'s, so {dealer} or a manager signs."
                raise Refusal("signature-needed", said, Facts("add-signer", name=dealer, roles=("dealer",)))
        if moved or stamp.time - change.new.since >= SHORTEST_BREAK:
            counted = any(is_past_a_count(change.table, each) for each in change.rounds if each.number in moved)
            need_correction_signed(pit, stamp, 0, past_a_count=counted)
