from typing import Annotated

from cli.app.arguments import ShiftName, argument
from cli.app.options import writes
from cli.app.reply import Reply
from cli.client.session import Podium
from engine.commands.shifts import CloseShift, OpenShift


@writes("shift open swing --as bob", late=True)
def open_shift(podium: Podium, name: Annotated[str, argument("NAME", "Such as day, swing or grave.")]) -> Reply:
    """Open a shift. For a boss.

    To change shifts: open the new one, `table roll` each table into it, then `shift close` the old one.
    """
    return Reply.recorded(podium.record(OpenShift(name)))


@writes("shift close --as bob", late=True)
def close(podium: Podium, shift: ShiftName = None) -> Reply:
    """Close a shift whose tables have all closed or rolled. Default: the oldest open one."""
    return Reply.recorded(podium.record(CloseShift(shift)))
