from typing import Annotated, Literal

from cli.app.arguments import (
    Amount,
    Everything,
    PatronOption,
    Serial,
    TableName,
    number,
    option,
    seat_option,
    seat_or_patron,
)
from cli.app.options import LATE
from cli.app.printing import FormOut, shown_or_printed
from cli.app.reply import Reply
from cli.app.showing import listing
from cli.app.verbs import verb
from cli.client.session import Session
from engine.commands.markers import IssueMarker, RepayMarker, SettleMarkers, TransferMarkers
from engine.commands.printing import Subject
from ledger.reports.markers import ListMarkers, ShowMarker

Debtor = Annotated[str | None, option("--patron", "ID", "The patron's id.")]
DebtorsSeat = Annotated[int | None, seat_option("--seat", "The patron's seat, in place of their id.")]
OneMarker = Annotated[int | None, number("--serial", "SERIAL", "Only this marker. Default: the oldest first.")]


@verb("marker issue BJ1 P1 1000 --sign dan --as bob", takes=LATE)
def issue(session: Session, table: TableName, amount: Amount, patron: Debtor = None, seat: DebtorsSeat = None) -> Reply:
    """Give a patron chips on credit, within their limit across all tables. A boss and the dealer sign."""
    command = IssueMarker(table, patron or "", session.amount(amount), seat_or_patron(seat, patron))
    return Reply.recorded(session.record(command))


@verb("marker repay BJ1 P1 500 --in chips --sign dan --as bob", takes=LATE)
def repay(
    session: Session,
    table: TableName,
    amount: Amount,
    paid_in: Annotated[
        Literal["chips", "cash"], option("--in", "chips|cash", "Chips go to the tray, cash to the box.")
    ],
    patron: Debtor = None,
    seat: DebtorsSeat = None,
    serial: OneMarker = None,
) -> Reply:
    """A patron repays markers, or part of one, at any table. A boss and the dealer sign."""
    command = RepayMarker(table, patron or "", session.amount(amount), paid_in, serial, seat_or_patron(seat, patron))
    return Reply.recorded(session.record(command))


@verb("marker transfer P1 --sign cara --as bob", takes=LATE)
def transfer(session: Session, patron: PatronOption, serial: OneMarker = None) -> Reply:
    """Send what a patron still owes from the pit to the cage. A boss and a cashier sign."""
    return Reply.recorded(session.record(TransferMarkers(patron, serial)))


@verb("marker settle P1 2000 --as cara", takes=LATE)
def settle(
    session: Session,
    patron: PatronOption,
    amount: Annotated[str | None, option("--amount", "AMOUNT", "Default: all that is owed at the cage.")] = None,
    serial: OneMarker = None,
) -> Reply:
    """A patron pays at the cage, which frees their limit. For a cashier."""
    return Reply.recorded(session.record(SettleMarkers(patron, session.maybe_amount(amount), serial)))


@verb("marker list")
def list_markers(session: Session, everything: Everything = False) -> Reply:
    """List the markers that are owed, in the pit and at the cage."""
    return listing(session, ListMarkers(everything), everything=everything)


@verb("marker show 3", "marker show 3 --out marker-3.pdf --as bob")
def show(session: Session, serial: Serial, out: FormOut = None) -> Reply:
    """Show a marker, from its issue on, or print it for the patron to sign."""
    return shown_or_printed(session, ShowMarker(serial), Subject("marker", serial), out)
