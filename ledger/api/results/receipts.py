"""What a command that records says back. `position` is its last entry's, or None if there was nothing to write."""

from datetime import date, datetime
from decimal import Decimal

from msgspec import UNSET, Struct, UnsetType

from engine.commands.command import Command
from engine.commands.corrections import Undo
from engine.commands.play import Play
from engine.streams.staff import Role
from ledger.api.results.checks import CheckToMake
from ledger.api.results.felt import Felt, Nets
from ledger.api.results.sheets import ConcernLine


class Played(Felt, omit_defaults=True):
    """The felt after a play call, or after an undo, which also says what it took back."""

    position: int | None
    warnings: list[str]
    message: str | None = None
    shift: str | None = None


class RowBox(Struct):
    """Where a row of a count sheet went."""

    row: int | None
    table: str
    shift: str
    opening: int
    cash: Decimal
    skipped: bool
    """The box had already been counted, at this very amount."""


class Receipt(Struct, omit_defaults=True):
    """It has the fields of whatever the command touched. Where None means unknown, UNSET means not touched."""

    position: int | None
    message: str
    warnings: list[str]

    day: date | None = None
    concerns: list[ConcernLine] | None = None
    shift: str | None = None
    table: str | None = None
    seat: int | None = None
    player: str | None = None

    round: int | None = None
    net: Nets | UnsetType | None = UNSET
    changes: Nets | None = None

    counted: Decimal | None = None
    tray_variance: Decimal | UnsetType | None = UNSET
    box: Decimal | None = None
    box_variance: Decimal | UnsetType | None = UNSET
    boxes: list[RowBox] | None = None

    serial: int | None = None
    amount: Decimal | None = None
    status: str | None = None
    awaits: tuple[Role, ...] | None = None
    reprint: int | None = None
    """0 for the original."""

    checks: list[CheckToMake] | None = None
    check: int | None = None
    difference: Decimal | None = None
    """How much more the log gave the players than the tape did."""

    patron: str | None = None
    owed: Decimal | None = None
    unknown: list[str] | None = None
    """The ids that an import registered only to exclude them."""

    name: str | None = None
    role: Role | None = None
    terminal: str | None = None
    token_id: str | None = None
    expires: datetime | None = None
    fingerprint: str | None = None
    recovery_code: str | UnsetType | None = UNSET
    """It is shown once. A repeat of the request has None."""


class UsedKey(Struct):
    key: str
    fingerprint: str
    position: int | None
    gist: str | None
    """Of the command that it recorded. None where that was refused, or had nothing to write."""


Answer = Played | Receipt


def answer_type(command: type[Command]) -> type[Answer]:
    return Played if issubclass(command, Play | Undo) else Receipt
