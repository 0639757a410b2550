"""Since when each dealer has been dealing, at whichever tables, or has been on a break."""

from datetime import datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace

from engine.log import Entry
from engine.table.table_events import RotationMended

SHORTEST_BREAK = timedelta(minutes=5)
"""Less than this is the walk to the next table."""
GONE_HOME = timedelta(hours=4)


class Duty(Struct, frozen=True, array_like=True, gc=False):
    """A dealer's latest spell without a break. It began at the entry `position`, which is 0 before their first."""

    since: datetime
    position: int
    relieved: datetime | None = None
    """When their break began, while they are on it."""
    rested_from: datetime | None = None
    """When the break before this spell began."""


Duties = dict[str, Duty]


def begin(duties: Duties, dealer: str, entry: Entry) -> None:
    last, time = duties.get(dealer), entry.stamp.time
    if last and last.position and (last.relieved is None or time - last.relieved < SHORTEST_BREAK):
        duties[dealer] = replace(last, relieved=None)
    else:
        duties[dealer] = Duty(time, entry.position, rested_from=last.relieved if last else None)


def end(duties: Duties, dealer: str, time: datetime) -> None:
    duties[dealer] = replace(duties[dealer], relieved=time)


def wait(duties: Duties, dealer: str, time: datetime) -> None:
    """Someone who has just come to work is on a break from when a rotation names them."""
    duty = duties.get(dealer)
    if duty is None or _has_gone_home(duty, time):
        duties[dealer] = Duty(time, 0, relieved=time)


def never_left(duties: Duties, dealer: str) -> None:
    if duty := duties.get(dealer):
        duties[dealer] = replace(duty, relieved=None)


def mend(duties: Duties, event: RotationMended) -> None:
    """For a change that was taken back, once both dealers are at their posts again."""
    came, went = duties.get(event.dealer), duties.get(event.was)
    if event.first_round is not None:
        if came and came.position == event.of:
            duties[event.dealer] = replace(came, since=event.since)
        if went and went.relieved:
            duties[event.was] = replace(went, relieved=event.since)
    elif came and came.relieved and came.position == event.of:
        if came.rested_from:
            duties[event.dealer] = Duty(came.rested_from, 0, relieved=came.rested_from)
        else:
            del duties[event.dealer]


def still_at_work(duties: Duties, time: datetime) -> Duties:
    return {name: duty for name, duty in duties.items() if not _has_gone_home(duty, time)}


def _has_gone_home(duty: Duty, time: datetime) -> bool:
    return duty.relieved is not None and time - duty.relieved >= GONE_HOME
