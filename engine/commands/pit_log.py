"""The pit log: notes, and the payments that a manager allows outside a round."""

from itertools import groupby
from typing import Literal

from msgspec.structs import replace

from engine import text
from engine.blackjack import spots
from engine.commands.command import Command
from engine.commands.fields import Amount, Number, Spot
from engine.commands.seating import sitter_of
from engine.controls.signatures import FLOOR_STAFF, need, need_beside, need_boss_and_dealer
from engine.log import Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal, listed
from engine.streams import day
from engine.table import table_events as e
from engine.table.positions import ANYONE, is_guest


def filed(pit: Pit, note: day.PitNoted) -> list[Write]:
    """Under its own shift, and under its round's, where a replay will look for it."""
    dealt_in = pit.round(note.table, note.round)[0].opened.shift if note.table and note.round else note.shift
    notes = [replace(note, shift=shift) for shift in dict.fromkeys((dealt_in, note.shift))]
    return [Write(stream, list(its)) for stream, its in groupby(notes, key=lambda each: day.stream(each.shift))]


def of_a_payment(pit: Pit, shift: str, payment: e.PlayerPaid, *, reversed: bool = False) -> list[Write]:
    what = f"{payment.kind} payment of {pit.casino.currency.show(payment.amount)}"
    note = f"The {what} was mis-keyed, and is reversed." if reversed else f"A {what}: {payment.reason}"
    patron = None if is_guest(payment.player) else payment.player
    paid = 0 if payment.kind == "goodwill" else -payment.amount if reversed else payment.amount
    return filed(pit, day.PitNoted(shift, note, payment.table, payment.round, patron, payment.seat, paid))


class NotePit(Command, frozen=True, tag="NotePit"):
    roles = FLOOR_STAFF
    note: str
    table: str | None = None
    round: Number | None = None
    patron: str | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        note = text.prose(self.note, "The note")
        table = None if self.table is None else pit.table(self.table)
        if self.round is not None and table is None:
            raise Refusal("usage", "Each table numbers its own rounds, so name the round's table too.")
        shift = table.opened.shift if table and not table.closer else pit.shift().name
        patron = None if self.patron is None else pit.patron(self.patron).id
        return filed(pit, day.PitNoted(shift, note, table.name if table else None, self.round, patron))


class Pay(Command, frozen=True, tag="Pay"):
    """From `table`'s open tray. The round was dealt there, or at `dealt_at`."""

    roles = FLOOR_STAFF
    table: str
    amount: Amount
    reason: str
    round: Number | None = None
    seat: Spot | None = None
    patron: str | None = None
    dealt_at: str | None = None
    goodwill: bool = False

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table, about = pit.open_table(self.table), pit.table(self.dealt_at or self.table)
        amount, reason = pit.casino.in_chips(self.amount), text.prose(self.reason, "The reason")
        # A bound that gives nothing away of what the tray should hold.
        most = max(count.total for count in table.counts) + table.flow("fills")
        if amount > most and pit.revision.bounds_payments:
            show = pit.casino.currency.show
            said = f"{show(amount)} is more than {table.name}'s largest count and its fills together, {show(most)}."
            raise Refusal("over-the-tray", f"{said} Check the amount, or order a fill first.")
        patron = None if self.patron is None else pit.patron(self.patron).id
        if self.round is not None:
            seat, player = self._in_the_round(pit, about.name, self.round, patron)
        elif not self.goodwill and about.logged:
            raise Refusal("usage", "A ruling is about a round.", Facts("name-round", table=about.name))
        elif self.seat is not None:
            seat, player = self.seat, sitter_of(about, self.seat)
        else:
            seat, player = None, ANYONE
        need(pit, stamp, "manager", "A payment outside a round")
        need_boss_and_dealer(pit, stamp, table.name, table.dealer)
        need_beside(pit, stamp, table.dealer, "manager")
        kind: Literal["goodwill", "ruling"] = "goodwill" if self.goodwill else "ruling"
        payment = e.PlayerPaid(patron or player, amount, kind, reason, about.name, self.round, seat)
        return [*of_a_payment(pit, table.opened.shift, payment), Write(table.stream, [payment])]

    def _in_the_round(self, pit: Pit, name: str, number: int, patron: str | None) -> tuple[int, str]:
        table, history = pit.round(name, number)
        if not history.settled:
            raise Refusal("mid-round", f"Round {number} was never settled, so it has no result to rule on.")
        players = {
            spot: table.bettor(due.player, number) for spot, due in history.due.items() if spots.seat_of(spot) == spot
        }
        meant = [spot for spot in players if spot == self.seat or (self.seat is None and players[spot] == patron)]
        if self.seat is None and not meant and len(players) == 1:
            meant = list(players)
        if not meant or not (patron in (None, players[meant[0]]) or is_guest(players[meant[0]])):
            who = listed(f"{player} in seat {spots.name(spot)}" for spot, player in players.items())
            raise Refusal("no-bet", f"Round {number} was played by {who}. Name one of those seats.")
        return meant[0], players[meant[0]]
