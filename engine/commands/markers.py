"""Markers, from their issue at a table to their settlement at the cage."""

from collections.abc import Mapping
from datetime import date
from typing import Literal

from engine.any_event import AnyEvent
from engine.commands.command import Command
from engine.commands.fields import Amount, Number, Spot
from engine.commands.seating import admitted, cash_in, sitter_of
from engine.controls.signatures import FLOOR_STAFF, need, need_apart, need_boss_and_dealer
from engine.log import Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal
from engine.streams import patron
from engine.streams.patron import Marker, Patron
from engine.table import table_events as e
from engine.table.positions import is_guest
from engine.table.state import Table

Place = Literal["in the pit", "at the cage"]


def _debtor(table: Table, id: str, seat: int) -> str:
    """A command names a patron or, with an empty id, the seat that they are in."""
    if not seat:
        return id
    if id:
        raise Refusal("usage", "Name a seat or a patron, not both.")
    if is_guest(sitter := sitter_of(table, seat)):
        raise Refusal("unknown-patron", f"{sitter} is in that seat, and only a patron has credit.", Facts("add-patron"))
    return sitter


class IssueMarker(Command, frozen=True, tag="IssueMarker"):
    roles = FLOOR_STAFF
    table: str
    patron: str
    amount: Amount
    seat: Spot = 0

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table = pit.open_table(self.table)
        debtor = admitted(pit, _debtor(table, self.patron, self.seat), table, "marker")
        amount = pit.casino.in_chips(self.amount)
        check_the_credit(pit, debtor, amount, stamp.day)
        need_boss_and_dealer(pit, stamp, table.name, table.dealer)
        serial = pit.floor.markers + 1
        return [
            Write(
                patron.stream(debtor.id),
                [patron.MarkerSigned(debtor.id, serial, amount, debtor.owed + amount, table.name)],
            ),
            Write(table.stream, [e.MarkerIssued(serial, debtor.id, amount)]),
        ]


class RepayMarker(Command, frozen=True, tag="RepayMarker"):
    roles = FLOOR_STAFF
    table: str
    patron: str
    amount: Amount
    paid_in: Literal["chips", "cash"]
    serial: Number | None = None
    seat: Spot = 0

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table = pit.open_table(self.table)
        debtor = pit.patron(_debtor(table, self.patron, self.seat))
        amount = pit.casino.in_chips(self.amount) if self.paid_in == "chips" else self.amount
        parts = _oldest_first(pit, debtor, "in the pit", self.serial, amount)
        need_boss_and_dealer(pit, stamp, table.name, table.dealer)
        reduced: list[AnyEvent] = [
            patron.MarkerReduced(debtor.id, *part, debtor.owed - amount) for part in parts.items()
        ]
        tally, alert = cash_in(pit, table, debtor.id, stamp.day, amount) if self.paid_in == "cash" else ([], [])
        return [
            Write(patron.stream(debtor.id), reduced + [event for write in tally for event in write.events]),
            Write(table.stream, [e.MarkerRepaid(debtor.id, amount, self.paid_in, tuple(parts.items())), *alert]),
        ]


class TransferMarkers(Command, frozen=True, tag="TransferMarkers"):
    roles = ("boss", "cashier")
    patron: str
    serial: Number | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        debtor = pit.patron(self.patron)
        parts = _oldest_first(pit, debtor, "in the pit", self.serial, None)
        need(pit, stamp, "boss")
        need(pit, stamp, "cashier")
        need_apart(pit, stamp, ("boss",), ("cashier",))
        _check_the_time(pit, stamp, debtor, parts, "in the pit")
        dated = cage_day(pit, stamp)
        transferred = [patron.MarkerTransferred(debtor.id, *part, debtor.owed, dated=dated) for part in parts.items()]
        return [Write(patron.stream(debtor.id), transferred)]


class SettleMarkers(Command, frozen=True, tag="SettleMarkers"):
    roles = ("cashier",)
    patron: str
    amount: Amount | None = None
    serial: Number | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        debtor = pit.patron(self.patron)
        parts = _oldest_first(pit, debtor, "at the cage", self.serial, self.amount)
        _check_the_time(pit, stamp, debtor, parts, "at the cage")
        owed, dated = debtor.owed - sum(parts.values()), cage_day(pit, stamp)
        settled = [patron.MarkerSettled(debtor.id, *part, owed, dated=dated) for part in parts.items()]
        return [Write(patron.stream(debtor.id), settled)]


def check_the_credit(pit: Pit, debtor: Patron, amount: int, day: date) -> None:
    credit, show = debtor.credit_on(day), pit.casino.currency.show
    if debtor.owed + amount > credit:
        raise Refusal(
            "over-credit-limit",
            f"{debtor.id} owes {show(debtor.owed)} of a limit of {show(credit)}, which leaves "
            f"{show(max(credit - debtor.owed, 0))}, not {show(amount)}.",
            Facts("raise-credit", patron=debtor.id, expected=max(credit - debtor.owed, 0), given=amount),
        )


def cage_day(pit: Pit, stamp: Stamp) -> date | None:
    return pit.first_open_day(stamp.day) if pit.revision.dates_the_cage else None


def _check_the_time(pit: Pit, stamp: Stamp, debtor: Patron, parts: Mapping[int, int], where: Place) -> None:
    """Booked before the marker got there, a payment would leave less than nothing owed."""
    if not (stamp.happened and pit.revision.dates_the_cage):
        return
    # Paper gives minutes, so all of that minute counts.
    time = stamp.happened.replace(second=59, microsecond=999_999)
    for serial, amount in parts.items():
        then = debtor.markers[serial].at(time)
        if then.issued > time or _owed(then, where) < amount:
            said = f"At that time marker {serial} was not yet {where}. Check the time."
            raise Refusal("outside-time", said)


def _owed(marker: Marker, where: Place) -> int:
    return marker.in_pit if where == "in the pit" else marker.at_cage


def _oldest_first(
    pit: Pit,
    debtor: Patron,
    where: Place,
    serial: int | None,
    amount: int | None,
) -> Mapping[int, int]:
    """How an amount, or all that is owed there, spreads over the patron's markers."""
    if serial is not None and serial not in debtor.markers:
        raise Refusal("unknown-marker", f"{debtor.id} has no marker {serial}.", Facts("list-markers", patron=debtor.id))
    if amount == 0:
        raise Refusal("not-in-chips", "A repayment must be more than nothing.")
    owed = {
        marker.serial: _owed(marker, where) for marker in debtor.markers.values() if serial in (None, marker.serial)
    }
    left = sum(owed.values()) if amount is None else amount
    if not 0 < left <= sum(owed.values()):
        show = pit.casino.currency.show
        raise Refusal(
            "not-owed",
            f"{debtor.id} owes {show(sum(owed.values()))} {where}{f' on marker {serial}' if serial else ''}"
            f"{f', not {show(left)}' if left else ''}.",
            Facts("list-markers", patron=debtor.id, expected=sum(owed.values()), given=left),
        )
    parts = {}
    for each, balance in owed.items():
        if part := min(balance, left):
            parts[each], left = part, left - part
    return parts
