from typing import Annotated

from cli.app.arguments import ChipsOption, Everything, Reason, Serial, TableName, flag, option
from cli.app.options import LATE, SIGNED
from cli.app.printing import FormOut, shown_or_printed
from cli.app.reply import Reply
from cli.app.showing import listing
from cli.app.verbs import verb
from cli.client.session import Session
from engine.commands.printing import Subject
from engine.commands.recounts import CancelSlip, RecountSlip
from engine.commands.slips import RaiseSlip, SignSlip, VoidSlip
from ledger.reports.slips import ListSlips, ShowSlip

Closed = Annotated[bool, flag("--closed", "It changes a closed table's float. Any dealer or a second boss signs.")]
Received = Annotated[
    str | None, option("--received", "CHIPS", "What really came, if not what was sent. For the last signer.")
]


@verb(
    "fill BJ1 --chips 100x100 --sign cara --sign rick --sign dan --as bob",
    "fill BJ1 --chips 25x200 --as bob",
    takes=LATE,
)
def fill(
    session: Session, table: TableName, chips: ChipsOption, received: Received = None, closed: Closed = False
) -> Reply:
    """Chips from the cage to a tray.

    Boss, cashier, runner and dealer sign, in that order: all now, or one by one with `slip sign`.
    """
    command = RaiseSlip("fill", table, session.chips(chips), session.maybe_chips(received), closed)
    return Reply.recorded(session.record(command))


@verb("credit BJ1 --chips 500x4 --sign dan --sign rick --sign cara --as bob", takes=LATE)
def credit(
    session: Session, table: TableName, chips: ChipsOption, received: Received = None, closed: Closed = False
) -> Reply:
    """Chips from a tray to the cage.

    Boss, dealer, runner and cashier sign, in that order: all now, or one by one with `slip sign`.
    """
    command = RaiseSlip("credit", table, session.chips(chips), session.maybe_chips(received), closed)
    return Reply.recorded(session.record(command))


@verb("slip sign 7 --as cara", "slip sign 7 --received 25x180 --as dan", takes=LATE)
def sign(session: Session, serial: Serial, received: Received = None) -> Reply:
    """Sign a slip that waits for you. If the chips came short, say what came with --received."""
    return Reply.recorded(session.record(SignSlip(serial, session.maybe_chips(received))))


@verb(
    'slip void 7 --reason "Wrong table" --sign mia --as cara',
    'slip void 8 --twice --reason "The same as 7" --sign mia --as cara',
    takes=LATE,
)
def void(
    session: Session,
    serial: Serial,
    reason: Reason,
    twice: Annotated[
        bool, flag("--twice", "It is finished, but was keyed twice. A cashier and a manager sign.")
    ] = False,
) -> Reply:
    """Cancel an unfinished slip, and send its chips back. A cashier and someone not on the slip sign."""
    return Reply.recorded(session.record(CancelSlip(serial, reason) if twice else VoidSlip(serial, reason)))


@verb('slip recount 7 --received 25x180 --reason "Keyed 18 for 180" --sign dan --as bob', takes=SIGNED)
def recount(
    session: Session,
    serial: Serial,
    received: Annotated[str, option("--received", "CHIPS", "What really came.")],
    reason: Reason,
) -> Reply:
    """Mend what a finished slip's receiver signed for, until the day is signed off.

    A boss signs, with a dealer for a fill or a cashier for a credit, and a manager if it is large or past a count.
    """
    return Reply.recorded(session.record(RecountSlip(serial, session.chips(received), reason)))


@verb("slip list")
def list_slips(session: Session, everything: Everything = False) -> Reply:
    """List the slips that wait, and for whom."""
    return listing(session, ListSlips(everything), everything=everything)


@verb("slip show 7", "slip show 7 --out fill-7.pdf --as bob")
def show(session: Session, serial: Serial, out: FormOut = None) -> Reply:
    """Show a slip, with who signed it and when, or print it in its three parts."""
    return shown_or_printed(session, ShowSlip(serial), Subject("slip", serial), out)
