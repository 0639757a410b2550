from typing import Annotated

from msgspec.structs import replace

from cli.app.arguments import DayName, MaybeTable, Out, ShiftName, ShiftOption, argument, flag, number, option
from cli.app.options import reads, writes
from cli.app.reply import Reply
from cli.app.showing import report
from cli.client.session import Podium
from engine.commands.shifts import AddNote, Explain, SignOff
from engine.refusal import Status
from ledger.reports.shift import reconciliation
from ledger.state.clock import read_day


@reads("audit reconcile", "audit reconcile 2026-12-25/swing")
def reconcile(podium: Podium, shift: ShiftName = None, out: Out = None) -> Reply:
    """Set the counts against the log, and say what could explain a variance. Default: the newest closed shift.

    Ends with status 4 on an unexplained variance, an uncounted box or an unfinished slip.
    """
    reply = report(podium, lambda clerk: reconciliation(clerk, shift), out)
    return reply if reply.data and reply.data["reconciled"] else replace(reply, status=Status.FINDING)


@writes(
    'audit explain BJ1 --note "Surveillance: a loser was paid in round 41" --as ada',
    'audit explain --slip 7 --note "A stack was left at the cage" --as ada',
)
def explain(
    podium: Podium,
    note: Annotated[str, option("--note", "TEXT", "What happened. It stays in the log for good.")],
    table: MaybeTable = None,
    tray: Annotated[bool, flag("--tray", "Only the tray's variance.")] = False,
    box: Annotated[bool, flag("--box", "Only the box's.")] = False,
    slip: Annotated[int | None, number("--slip", "SERIAL", "A slip's variance, in place of a table's.")] = None,
    shift: ShiftOption = None,
) -> Reply:
    """Explain a variance. It stays in the figures, and no longer fails `audit reconcile`. For an auditor.

    Default shift: the newest closed one.
    """
    return Reply.recorded(
        podium.record(Explain(note, table, slip, None if tray == box else "tray" if tray else "box", shift))
    )


@writes('audit note "Asked surveillance for BJ1 at 23:40" --as ada')
def note(podium: Podium, text: Annotated[str, argument("TEXT", "The note.")], shift: ShiftOption = None) -> Reply:
    """Add a note to a shift's report, before or after its sign-off. For an auditor."""
    return Reply.recorded(podium.record(AddNote(text, shift)))


@writes("audit sign-off 2026-12-25 --as ada")
def sign_off(podium: Podium, day: DayName = None) -> Reply:
    """Sign off a gaming day whose shifts are final and whose findings are explained. It then takes only notes."""
    return Reply.recorded(podium.record(SignOff(None if day is None else read_day(day))))
