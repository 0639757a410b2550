"""A round as it stands on the record, after its corrections."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain

from msgspec import Struct

from engine.blackjack.round import Round, fold
from engine.blackjack.round_events import AnyRoundEvent, BoxResolved, RiderSettled, RoundEvent
from engine.log import Entry
from engine.table import table_events as e


class History(Struct):
    number: int
    entries: list[Entry] = []
    calls: list[Entry] = []
    """The play calls that were not taken back."""
    amended: e.RoundAmended | None = None
    replaced: int = 0
    """How many of the calls the amendment stands for. A running round goes on after it."""
    dealer: str | None = None
    due: dict[int, e.Result] = {}
    mispaid: dict[int, int] = {}
    """The real result of each seat that did not get what was due."""
    void: bool = False

    @property
    def settled(self) -> bool:
        return bool(self.due)

    @property
    def keyed(self) -> list[AnyRoundEvent]:
        return _of_the_round(self.calls)

    @property
    def events(self) -> list[AnyRoundEvent]:
        return [*self.amended.events, *_of_the_round(self.calls[self.replaced :])] if self.amended else self.keyed

    @property
    def round(self) -> Round:
        return fold(self.events)

    @property
    def by_result(self) -> bool:
        amended = self.amended.events if self.amended else ()
        return BoxResolved in map(type, chain(amended, *(call.events for call in self.calls[self.replaced :])))

    @property
    def boxed(self) -> Counter[int]:
        """What each rider really put into the toke box or the drop box."""
        boxed = Counter[int]()
        for event in chain.from_iterable(entry.events for entry in self.entries):
            if isinstance(event, RiderSettled):
                boxed[event.seat] += event.boxed
            elif isinstance(event, e.RoundCorrection):
                boxed.update({change.seat: change.boxed for change in event.changes})
        return boxed

    @property
    def paid(self) -> dict[int, int]:
        """What each seat really gained, once the round is settled."""
        return {seat: 0 if self.void else self.mispaid.get(seat, due.net) for seat, due in self.due.items()}

    def add(self, entry: Entry) -> None:
        self.entries.append(entry)
        first, last = entry.events[0], entry.events[-1]
        match first:
            case e.CallUndone():
                self.calls.pop()
                self.due = {}
            case e.RoundAmended():
                self.amended, self.due = first, {result.seat: result for result in first.results}
                self.replaced = len(self.calls)
            case e.RoundVoided():
                self.void = True
            case e.RoundMispaid():
                self.mispaid[first.seat] = first.paid
            case _:
                self.calls.append(entry)
        if isinstance(last, e.RoundSettled):
            self.dealer, self.due = last.dealer, {result.seat: result for result in last.results}
        if self.mispaid:
            self.mispaid = {
                seat: paid for seat, paid in self.mispaid.items() if seat in self.due and paid != self.due[seat].net
            }


def _of_the_round(calls: Iterable[Entry[e.TableEvent]]) -> list[AnyRoundEvent]:
    return [event for call in calls for event in call.events if isinstance(event, RoundEvent)]


def histories(entries: Iterable[Entry]) -> dict[int, History]:
    """By round number, for the entries of one table."""
    found: dict[int, History] = {}
    for entry in entries:
        if entry.round:
            if entry.round not in found:
                found[entry.round] = History(entry.round)
            found[entry.round].add(entry)
        elif type(mended := entry.events[0]) is e.RotationMended:
            for number in mended.reassigned.keys() & found.keys():
                found[number].dealer = mended.reassigned[number]
    return found
