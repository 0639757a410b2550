"""What a command that records says back. A field that is added needs a default: kept answers are read again."""

from datetime import date, datetime
from decimal import Decimal

from msgspec import UNSET, Struct, UnsetType

from engine.commands.adjustments import Adjust
from engine.commands.amendments import Amend
from engine.commands.audit import AddNote, Explain, SignOff
from engine.commands.casino import FoundCasino
from engine.commands.command import Command
from engine.commands.corrections import Flag, Mispay, Undo, Void
from engine.commands.dealers import RotateDealers
from engine.commands.drop import CountBoxes, RecountBox
from engine.commands.guests import Describe
from engine.commands.markers import IssueMarker, RepayMarker, SettleMarkers, TransferMarkers
from engine.commands.mended_openings import MendTerms, UndoClose
from engine.commands.mended_rotations import MendRotation
from engine.commands.patrons import Exclude, ImportPatrons, Register, SetCredit
from engine.commands.pit_log import NotePit, Pay
from engine.commands.play import Play
from engine.commands.printing import PrintPaper
from engine.commands.ratings import MendVisit, Rate
from engine.commands.reassigning import Reassign
from engine.commands.recounts import CancelSlip, RecountSlip, RecountTray
from engine.commands.reversals import Reverse
from engine.commands.seating import BuyIn, ColourUp, Leave, Move, Seat, Toke
from engine.commands.shifts import CloseShift, OpenShift
from engine.commands.slips import RaiseSlip, SignSlip, VoidSlip
from engine.commands.staff import ChangeRole, Hire, RecoverPin
from engine.commands.tables import ChangeLimits, CloseTable, CountTray, OpenTable, ReopenTable, RollTable
from engine.commands.tape import CheckTape, SampleTape
from engine.commands.terminals import AddTerminal, RevokeTerminal
from engine.refusal import Facts
from engine.streams.staff import Role
from ledger.api.results.checks import CheckToMake
from ledger.api.results.felt import Felt, Nets
from ledger.api.results.sheets import ConcernLine
from ledger.api.warning_codes import CodedWarning


class Played(Felt, omit_defaults=True):
    """The felt after a play call, or after an undo, which also says what it took back."""

    position: int | None
    warnings: list[str]
    coded_warnings: list[CodedWarning] = []
    message: str | None = None
    shift: str | None = None


class Receipt(Struct, omit_defaults=True):
    """`position` is its last entry's, or None if there was nothing to write."""

    position: int | None
    message: str
    warnings: list[str]
    coded_warnings: list[CodedWarning] = []
    ways_on: dict[int, Facts] = {}
    """What can be done about a line of the message, by the line's number from 0."""


class ShiftReceipt(Receipt, kw_only=True):
    shift: str


class TableReceipt(ShiftReceipt, kw_only=True):
    table: str


class SeatReceipt(TableReceipt, kw_only=True):
    seat: int | None = None
    player: str | None = None


class PaymentReceipt(TableReceipt, kw_only=True):
    player: str
    amount: Decimal
    round: int | None = None


class FlagReceipt(TableReceipt, kw_only=True):
    round: int


class CorrectionReceipt(SeatReceipt, kw_only=True):
    """It has a seat and a player where an amendment seated a guest."""

    round: int
    net: Nets | None
    changes: Nets


class TrayReceipt(TableReceipt, kw_only=True):
    """A preview leaves the variance out."""

    counted: Decimal
    tray_variance: Decimal | UnsetType | None = UNSET


class RowBox(Struct):
    """Where a row of a count sheet went."""

    row: int | None
    table: str
    shift: str
    opening: int
    cash: Decimal
    skipped: bool
    """The box had already been counted, at this very amount."""


class BoxReceipt(Receipt, kw_only=True):
    """Of the last box that was counted, if any was. A preview leaves the variance out."""

    table: str | None = None
    shift: str | None = None
    box: Decimal | None = None
    box_variance: Decimal | UnsetType | None = UNSET
    boxes: list[RowBox] | None = None


class SlipReceipt(Receipt, kw_only=True):
    """It has a shift where a tray has changed."""

    serial: int
    table: str
    amount: Decimal
    status: str
    awaits: tuple[Role, ...]
    shift: str | None = None


class DebtReceipt(Receipt, kw_only=True):
    """It has a table unless it was at the cage, and a marker unless something else was reversed."""

    table: str | None = None
    shift: str | None = None
    patron: str | None = None
    serial: int | None = None
    owed: Decimal | None = None


class PatronReceipt(Receipt, kw_only=True):
    """`unknown` has the ids that an import registered only to exclude them."""

    patron: str | None = None
    unknown: list[str] | None = None


class SignOffReceipt(Receipt, kw_only=True):
    day: date
    concerns: list[ConcernLine] | None = None


class SampleReceipt(Receipt, kw_only=True):
    """A preview leaves the checks out, because a draw is secret until it is stored."""

    checks: list[CheckToMake] | None = None


class CheckReceipt(Receipt, kw_only=True):
    check: int | None = None
    difference: Decimal | None = None
    """How much more the log gave the players than the tape did. A preview leaves both out."""


class AdjustmentReceipt(Receipt, kw_only=True):
    day: date
    amount: Decimal
    table: str | None = None


class PrintReceipt(Receipt, kw_only=True):
    reprint: int
    """0 for the original."""


class StaffReceipt(Receipt, kw_only=True):
    name: str
    role: Role


class RecoveryReceipt(Receipt, kw_only=True):
    """The code is shown once, and a repeat of the request has None. A founding also has its manager."""

    name: str | None = None
    role: Role | None = None
    recovery_code: str | UnsetType | None = UNSET


class TerminalReceipt(Receipt, kw_only=True):
    terminal: str


class TokenReceipt(TerminalReceipt, kw_only=True):
    token_id: str
    expires: datetime
    fingerprint: str


Answer = Played | Receipt

_ANSWERS: dict[type[Answer], tuple[type[Command], ...]] = {
    Played: (Play, Undo),
    ShiftReceipt: (OpenShift, CloseShift, NotePit, Explain, AddNote),
    TableReceipt: (OpenTable, ReopenTable, ChangeLimits, RotateDealers, Leave, MendTerms, UndoClose, MendRotation),
    SeatReceipt: (Seat, Move, BuyIn, Toke, Rate, MendVisit, Describe, ColourUp, Reassign),
    PaymentReceipt: (Pay,),
    FlagReceipt: (Flag,),
    CorrectionReceipt: (Amend, Void, Mispay),
    TrayReceipt: (CountTray, CloseTable, RollTable, RecountTray),
    BoxReceipt: (CountBoxes, RecountBox),
    SlipReceipt: (RaiseSlip, SignSlip, VoidSlip, RecountSlip, CancelSlip),
    DebtReceipt: (IssueMarker, RepayMarker, TransferMarkers, SettleMarkers, Reverse),
    PatronReceipt: (Register, SetCredit, Exclude, ImportPatrons),
    SignOffReceipt: (SignOff,),
    SampleReceipt: (SampleTape,),
    CheckReceipt: (CheckTape,),
    AdjustmentReceipt: (Adjust,),
    PrintReceipt: (PrintPaper,),
    StaffReceipt: (Hire, ChangeRole),
    RecoveryReceipt: (FoundCasino, RecoverPin),
    TerminalReceipt: (RevokeTerminal,),
    TokenReceipt: (AddTerminal,),
}


def answer_type(command: type[Command]) -> type[Answer]:
    """A command that is not listed gets a plain receipt."""
    return next((kind for kind, commands in _ANSWERS.items() if command in commands), Receipt)
