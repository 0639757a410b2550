"""Since when each dealer has been dealing, at whichever tables, or has been on a break."""

from datetime import datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace

from engine.log import Entry

SHORTEST_BREAK = timedelta(minutes=5)
"""Less than this is the walk to the next table."""
GONE_HOME = timedelta(hours=4)


class Duty(Struct, frozen=True, array_like=True, gc=False):
    """A dealer's latest spell without a break. It began at the entry `position`."""

    since: datetime
    position: int
    relieved: datetime | None = None
    """When their break began, while they are on it."""
    rested_from: datetime | None = None
    """When the break before this spell began."""


Duties = dict[str, Duty]


def begin(duties: Duties, dealer: str, entry: Entry) -> None:
    last, time = duties.get(dealer), entry.stamp.time
    if last and (last.relieved is None or time - last.relieved < SHORTEST_BREAK):
        duties[dealer] = replace(last, relieved=None)
    else:
        duties[dealer] = Duty(time, entry.position, rested_from=last.relieved if last else None)


def end(duties: Duties, dealer: str, time: datetime) -> None:
    duties[dealer] = replace(duties[dealer], relieved=time)


def still_at_work(duties: Duties, time: datetime) -> Duties:
    return {name: duty for name, duty in duties.items() if duty.relieved is None or time - duty.relieved < GONE_HOME}
