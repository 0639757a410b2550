"""Guests whom the floor knows by a description. The description itself stays outside the log."""

from engine.commands.command import Command
from engine.commands.fields import Amount, Spot
from engine.commands.seating import a_seat, identified, new_guest
from engine.controls.signatures import FLOOR_STAFF
from engine.log import Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal
from engine.streams import patron
from engine.table import table_events as e
from engine.table.positions import Player, is_guest
from engine.table.state import Table


class Describe(Command, frozen=True, tag="Describe"):
    """The guest in a seat, or a new one in an empty seat. The request's details have the description, under `a guest`.

    Where another guest of the day has that description, this is that guest.
    """

    roles = FLOOR_STAFF
    table: str
    seat: Spot
    brought: Amount = 0

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table, brought = pit.open_table(self.table), pit.casino.in_chips(self.brought, may_be_zero=True)
        sitter, known = table.seating.seats.get(a_seat(table, self.seat)), recognised(pit)
        if sitter and not is_guest(sitter):
            said = f"{sitter} is in that seat, and only a guest is described."
            raise Refusal("seat-taken", said, Facts("reassign", table=table.name, seat=self.seat))
        if known and sitter == known:
            raise Refusal("no-change", f"{known} already has that description.")
        if known and sitter:
            *others, here = identified(pit, table, sitter, known, brought)
            return [*others, Write(table.stream, [e.GuestDescribed(known, again=True), *here.events])]
        if known:
            return [Write(table.stream, [e.GuestDescribed(known, True), e.PlayerSeated(self.seat, known, brought)])]
        if sitter and brought:
            raise Refusal("usage", f"{sitter} is already seated, so leave out the chips that they brought.")
        seated = [] if sitter else [new_guest(table, self.seat, brought=brought)]
        guest = sitter or seated[0].player
        return [described(pit, table, guest), Write(table.stream, [*seated, e.GuestDescribed(guest)])]


def recognised(pit: Pit) -> str | None:
    """The guest who has the description that came with the command."""
    guest = pit.givens.guest
    record = pit.record(guest) if guest and is_guest(guest) else None
    if guest and not (record and record.described and not record.named):
        raise Refusal("unknown-patron", f"{guest} is not known by a description.")
    return guest


def described(pit: Pit, table: Table, guest: str) -> Write:
    """From here on, their cash is added up in their own stream."""
    cash = {} if pit.holds_cash(guest) else table.seating.players.get(guest, Player()).cash
    tallied = [patron.CashTallied(guest, day, amount) for day, amount in sorted(cash.items()) if amount]
    return Write(patron.stream(guest), [patron.DetailsChanged(guest), *tallied])
