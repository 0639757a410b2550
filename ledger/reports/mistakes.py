"""The latest entries, each with what could have been wrong, what must be asked, and the commands that mend it."""

from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import Annotated

from msgspec import Meta, Struct

from engine.blackjack.words import spell
from engine.catalogue import COMMANDS
from engine.commands.fields import Number
from engine.log import Entry
from engine.refusal import Refusal
from engine.table.history import History
from engine.table.positions import is_guest
from engine.table.state import Table
from engine.table.turns import turns
from ledger.api.queries import Query
from ledger.api.results.mistakes import Mistake
from ledger.api.results.report import Report
from ledger.narration.telling import tell
from ledger.reports.replay import status_of
from ledger.reports.wrong_entries import chief_event, with_an_entry
from ledger.reports.wrong_rounds import with_a_round
from ledger.state.snapshot import Snapshot

ROUNDS_SHOWN = 3


class LatestEntry(Struct):
    """A round is one, however many calls it took."""

    position: int
    time: datetime
    table: str
    round: int | None
    by: str
    told: str
    mistakes: list[Mistake]


class LatestEntries(Struct):
    entries: list[LatestEntry]
    """The newest first. Only what the asker's role could mend is here."""


class ListMistakes(Query[Report[LatestEntries]], frozen=True):
    """Of the whole floor, or one table, or one round.

    A table's opening, its latest rotation and the seating of each patron who is there are listed beyond the `limit`.
    """

    roles = ("boss", "dealer", "counter")
    cost = "brief"
    table: str | None = None
    round: Number | None = None
    limit: Annotated[int, Meta(ge=1, le=200)] = 9

    def answer(self, pit: Snapshot) -> Report[LatestEntries]:
        if self.round is not None:
            if self.table is None:
                raise Refusal("usage", "Each table numbers its own rounds, so name the table too.")
            return pit.report(LatestEntries(_mendable([_of_a_round(pit, *pit.round(self.table, self.round))])))
        if self.table is None:
            lines = [line for table in _busiest(pit, self.limit) for line in _lines(pit, table, 1, self.limit)]
            return pit.report(LatestEntries(_mendable(lines)[: self.limit]))
        return pit.report(LatestEntries(_mendable(_lines(pit, pit.table(self.table), ROUNDS_SHOWN, self.limit))))


def _mendable(lines: list[LatestEntry]) -> list[LatestEntry]:
    return sorted((line for line in lines if line.mistakes), key=lambda line: line.position, reverse=True)


def _busiest(pit: Snapshot, most: int) -> list[Table]:
    """The openings that were written to last. A box may wait from before its table's latest."""
    streams = list(dict.fromkeys([*(post.opening for post in pit.floor.tables.values()), *pit.floor.uncounted]))
    pit.prefetch(streams)
    return list(map(pit.opening, sorted(streams, key=lambda stream: pit.slot(stream).position)[-most:]))


def _lines(pit: Snapshot, table: Table, most_rounds: int, limit: int) -> list[LatestEntry]:
    if pit.shift(table.opened.shift).signed_off:
        return []
    entries = pit.entries(table.stream, round=0)
    rounds = [_of_a_round(pit, table, history) for history in islice(_rounds_backwards(pit, table), most_rounds)]
    latest_turn = turns(table, entries)[-1].position
    seatings = (stay.first for stay in table.stays.running.values() if not is_guest(stay.player))
    lasting = {entries[0].position, latest_turn, *seatings}
    lines: list[LatestEntry] = []
    for entry in reversed(entries):
        if len(lines) + len(rounds) < limit or entry.position in lasting:
            found = with_an_entry(pit, table, entry, is_latest_turn=entry.position == latest_turn)
            told = tell(table.opened if entry is entries[0] else chief_event(entry), pit.casino)
            if (line := _line(pit, table, entry, told, found)).mistakes:
                lines.append(line)
    return rounds + lines


def _rounds_backwards(pit: Snapshot, table: Table) -> Iterator[History]:
    for number in range(table.deal.number, table.opened.next_round - 1, -1):
        if (history := pit.history(table, number)) and history.calls and not history.void:
            yield history


def _of_a_round(pit: Snapshot, table: Table, history: History) -> LatestEntry:
    told = f"Round {history.number}, {status_of(history)}: {' '.join(spell(history.events, pit.currency))}"
    latest = (history.calls or history.entries)[-1]
    return _line(pit, table, latest, told, with_a_round(pit, table, history))


def _line(pit: Snapshot, table: Table, entry: Entry, told: str, found: Iterator[Mistake]) -> LatestEntry:
    mistakes = [each for each in found if all(pit.viewer.may_be(*COMMANDS[step.command].roles) for step in each.steps)]
    time = pit.time(entry.stamp.time)
    return LatestEntry(entry.position, time, table.name, entry.round or None, entry.stamp.actor, told, mistakes)
