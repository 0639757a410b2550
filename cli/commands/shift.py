from typing import Annotated

from cli.app.arguments import Out, ShiftName, argument, number
from cli.app.options import LATE
from cli.app.reply import Reply
from cli.app.showing import listing, report
from cli.app.verbs import verb
from cli.client.session import Session
from engine.commands.shifts import CloseShift, OpenShift
from ledger.reports.handover import ShowHandOver
from ledger.reports.shifts import ListShifts, ShowShift


@verb("shift open swing --as bob", takes=LATE)
def open_shift(session: Session, name: Annotated[str, argument("NAME", "Such as day, swing or grave.")]) -> Reply:
    """Open a shift. For a boss.

    To change shifts: open the new one, `table roll` each table into it, then `shift close` the old one.
    """
    return Reply.recorded(session.record(OpenShift(name)))


@verb("shift close --as bob", "shift close --sign bea --as bob", takes=LATE)
def close(session: Session, shift: ShiftName = None) -> Reply:
    """Close a shift whose tables have all closed or rolled. Default: the oldest open one.

    The boss who takes over signs too, with --sign.
    """
    return Reply.recorded(session.record(CloseShift(shift)))


@verb("shift handover", "shift handover --out handover.pdf")
def handover(session: Session, out: Out = None) -> Reply:
    """The checklist for a change of shift. Saved, it is one page for both bosses to sign."""
    return report(session, ShowHandOver(), out, in_full=out is None)


@verb("shift list --days 31")
def list_shifts(
    session: Session, days: Annotated[int, number("--days", "N", "How many gaming days back.")] = 7
) -> Reply:
    """List the latest shifts."""
    return listing(session, ListShifts(days))


@verb("shift show swing")
def show(session: Session, shift: ShiftName = None) -> Reply:
    """Show a shift and its tables. Default: the newest. For the money, see `report shift`."""
    return listing(session, ShowShift(shift))
