"""A player's time at one opening of a table, from seat to leave, with the chips that they put in and took away."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Literal

from msgspec import Struct

from engine.blackjack.round_events import RoundEvent
from engine.log import Entry
from engine.table import table_events as e
from engine.table.state import Table
from engine.table.staying import PUT_IN


class Sitting(Struct):
    player: str
    first: int
    """The position at which it began."""
    began: datetime
    put_in: int
    averages: list[tuple[datetime, int]] = []
    """Each rating and its time. A pause is 0."""
    rolled_in: bool = False
    last: int | None = None
    ended: datetime | None = None
    ending: Literal["left", "moved", "rolled", "closed"] | None = None
    took: int | None = None
    """The chips that they left with. Where play goes on at another opening, it is what that one starts from."""

    def holds(self, position: int) -> bool:
        return self.first <= position <= (self.last or position)

    def end(self, entry: Entry, ending: Literal["left", "moved", "rolled", "closed"], took: int | None) -> None:
        self.last, self.ended, self.ending, self.took = entry.position, entry.stamp.time, ending, took


def sittings(table: Table, entries: Iterable[Entry], identified: Mapping[str, str] | None = None) -> list[Sitting]:
    """A guest's are the patron's whom they turned out to be, here or in `identified`."""
    book = _Book(table, table.seating.identified | dict(identified or {}))
    for entry in entries:
        for event in entry.events:
            if not isinstance(event, RoundEvent):
                book.add(entry, event)
    for player, position, amount in book.put_in:
        for sitting in book.sittings:
            if sitting.player == player and sitting.holds(position):
                sitting.put_in += amount
    return book.sittings


class _Book:
    def __init__(self, table: Table, identified: Mapping[str, str]) -> None:
        self.table, self.identified = table, identified
        self.put_in: list[tuple[str, int, int]] = []
        """By player and position. A buy-in that was reassigned may belong to a sitting that begins after it."""
        self.sittings: list[Sitting] = []
        self.seated: dict[str, Sitting] = {}
        self.seats: dict[int, str] = {}

    def known(self, player: str) -> str:
        return self.identified.get(player, player)

    def sitter(self, player: str, entry: Entry) -> str:
        return self.known(self.table.sitter(player, entry.position))

    def sit(self, entry: Entry, player: str, brought: int) -> Sitting:
        name = self.sitter(player, entry)
        if name not in self.seated:
            self.seated[name] = Sitting(name, entry.position, entry.stamp.time, 0)
            self.sittings.append(self.seated[name])
        self.seated[name].put_in += brought
        return self.seated[name]

    def add(self, entry: Entry, event: object) -> None:
        time = entry.stamp.time
        match event:
            case e.TableOpened(carried=e.CarriedOver() as carried):
                self.seats = {seat: self.sitter(name, entry) for seat, name in carried.seats.items()}
                for name, player in carried.players.items():
                    sitting = self.sit(entry, name, player.position + (player.in_for or 0))
                    sitting.rolled_in = True
                    if player.average:
                        sitting.averages = [(time, 0 if player.paused else player.average)]
            case e.PlayerSeated():
                self.seats[event.seat] = self.sit(entry, event.player, event.brought + (event.in_for or 0)).player
            case e.GuestIdentified():
                self.sit(entry, event.patron, event.brought)
            case e.PlayerMoved():
                self.seats[event.seat] = self.seats.pop(event.was)
            case e.PlayerRated():
                rated = self.known(self.table.whose(event.player, entry.position))
                self.seated[rated].averages.append((time, 0 if event.paused else event.average))
            case e.PlayerLeft():
                self._left(entry, event)
            case e.TableClosed():
                for sitting in self.seated.values():
                    sitting.end(entry, "rolled" if event.rolled_to else "closed", None)
            case e.CloseUndone():
                for sitting in self.seated.values():
                    sitting.last = sitting.ended = sitting.ending = sitting.took = None
            case e.ChipsBought() | e.TokeGiven() | e.MarkerIssued() | e.MarkerRepaid() | e.PlayerPaid():
                self._staked(event.player, entry.position, PUT_IN.get(e.flow_of(event), 0) * event.amount)
            case e.EntryReversed():
                self._staked(event.player, event.of, -PUT_IN.get(event.flow, 0) * event.amount)
            case e.VisitMended():
                self._mended(entry, event)

    def _left(self, entry: Entry, event: e.PlayerLeft) -> None:
        name = self.sitter(event.player, entry)
        self.seats = {seat: sitter for seat, sitter in self.seats.items() if seat not in event.seats}
        if name not in self.seats.values():
            took = event.seen
            if event.to and took is None:
                took = max(event.position, 0) if event.in_for is None else event.in_for
            self.seated.pop(name).end(entry, "moved" if event.to else "left", took)

    def _staked(self, player: str, position: int, amount: int) -> None:
        stay = self.table.stays.with_movement(position)
        player = self.known(self.table.whose(player, position))
        self.put_in.append((player, max(position, stay.first) if stay else position, amount))

    def _mended(self, entry: Entry, event: e.VisitMended) -> None:
        """A name that was given later may have joined the sitting to one that began before it."""
        player = self.known(self.table.whose(event.player, entry.position))
        sitting = next((each for each in self.sittings if each.player == player and each.holds(event.sitting)), None)
        if sitting is None:
            return
        if event.average:
            paused_or_not = sitting.averages or [(sitting.began, event.average)]
            sitting.averages = [(time, average and event.average) for time, average in paused_or_not]
        if event.seen is not None:
            sitting.took = event.seen
