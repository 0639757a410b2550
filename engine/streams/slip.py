"""A fill or a credit, signed in the order that the chips travel."""

from datetime import datetime
from typing import Literal, assert_never

from msgspec import Struct

from engine.event import Event, Quiet
from engine.log import Entry
from engine.money import Chips, value
from engine.streams.staff import Role
from engine.table.state import shift_of

Kind = Literal["fill", "credit"]

ROUTE: dict[Kind, tuple[Role, ...]] = {
    "fill": ("boss", "cashier", "runner", "dealer"),
    "credit": ("boss", "dealer", "runner", "cashier"),
}


class SlipRaised(Quiet, frozen=True, tag="SlipRaised"):
    """A fill or a credit was asked for. `opening` is the table's stream.

    One for the float of a closed table belongs to the shift `closed_in`.
    """

    serial: int
    kind: Kind
    table: str
    chips: Chips
    opening: str
    closed_in: str | None = None


class SlipSigned(Quiet, frozen=True, tag="SlipSigned"):
    """One signature. The dealer's names the opening whose tray moved."""

    serial: int
    role: Role
    name: str
    opening: str | None = None


class FillSent(Event, frozen=True, tag="FillSent"):
    """Chips left the cage."""

    serial: int
    amount: int


class CreditReceived(Event, frozen=True, tag="CreditReceived"):
    """Chips reached the cage: `amount` of the `sent`."""

    serial: int
    amount: int
    sent: int


class FloatMoved(Event, frozen=True, tag="FloatMoved"):
    """Chips reached a closed table's tray, `amount` of the `sent`, or with a minus, left it."""

    serial: int
    table: str
    amount: int
    sent: int


class SlipFinished(Quiet, frozen=True, tag="SlipFinished"):
    """The receiver signed for these chips."""

    serial: int
    received: Chips


class SlipRecounted(Event, frozen=True, tag="SlipRecounted"):
    """What the receiver signed for was miscounted or mis-keyed. `to_cage` is the change in a credit's amount."""

    serial: int
    received: Chips
    was: int
    reason: str
    to_cage: int = 0


class SlipVoided(Event, frozen=True, tag="SlipVoided"):
    """An unfinished slip was cancelled, and `to_cage` went back there."""

    serial: int
    reason: str
    to_cage: int = 0


class SlipCancelled(Event, frozen=True, tag="SlipCancelled"):
    """A finished slip was keyed twice, or its chips never moved. `to_cage` is the change at the cage."""

    serial: int
    reason: str
    to_cage: int


SlipEvent = (
    SlipRaised
    | SlipSigned
    | FillSent
    | CreditReceived
    | FloatMoved
    | SlipFinished
    | SlipRecounted
    | SlipVoided
    | SlipCancelled
)


class Slip(Struct):
    serial: int
    kind: Kind
    table: str
    chips: Chips
    opening: str
    raised: datetime
    signed: list[str] = []
    received: Chips | None = None
    first_received: int = 0
    """Before any recount."""
    void: str | None = None
    closed_in: str | None = None
    position: int = 0
    """Of its first entry."""

    @property
    def shift(self) -> str:
        return self.closed_in or shift_of(self.opening)

    @property
    def amount(self) -> int:
        return value(self.chips)

    @property
    def awaits(self) -> tuple[Role, ...]:
        return () if self.void else ROUTE[self.kind][len(self.signed) :]

    @property
    def in_transit(self) -> int:
        return self.amount if self.awaits and len(self.signed) > 1 else 0

    @property
    def variance(self) -> int | None:
        return None if self.received is None else value(self.received) - self.amount

    @property
    def status(self) -> str:
        if self.awaits:
            return "in transit" if self.in_transit else "raised"
        return "void" if self.void else "finished"


def stream(serial: int) -> str:
    return f"slip/{serial}"


def begin(entry: Entry, event: SlipRaised) -> Slip:
    return Slip(
        event.serial,
        event.kind,
        event.table,
        event.chips,
        event.opening,
        entry.stamp.time,
        closed_in=event.closed_in,
        position=entry.position,
    )


def evolve(slip: Slip, entry: Entry[SlipEvent]) -> None:
    for event in entry.events:
        match event:
            case SlipSigned():
                slip.signed.append(event.name)
                if event.opening:
                    slip.opening, slip.closed_in = event.opening, None
            case SlipFinished():
                slip.received, slip.first_received = event.received, value(event.received)
            case SlipRecounted():
                slip.received = event.received
            case SlipVoided():
                slip.void = event.reason
            case SlipCancelled():
                slip.void, slip.received = event.reason, None
            case SlipRaised() | FillSent() | CreditReceived() | FloatMoved():
                pass
            case _:
                assert_never(event)
