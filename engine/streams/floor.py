"""The floor at a glance, folded from every stream: what a command needs to know beyond its own."""

from msgspec import Struct

from engine.log import Entry, Event
from engine.streams import day, patron, slip, staff
from engine.table import events as table
from engine.table.state import table_of
from engine.text import key

NAME = "floor"
SHEETS_REMEMBERED = 100


class Post(Struct, frozen=True):
    """A table's latest opening, and its dealer while it is open."""

    opening: str
    dealer: str | None


class Floor(Struct):
    open_shifts: list[str] = []
    newest_shift: str | None = None
    last_closed: str | None = None
    shifts_by_name: dict[str, str] = {}
    """`swing` to the latest swing shift."""
    tables: dict[str, Post] = {}
    uncounted: list[str] = []
    """The closed openings whose boxes wait, oldest first."""
    sheets: list[str] = []
    slips: int = 0
    unfinished: list[int] = []
    markers: int = 0
    borrowers: set[str] = set()
    managers: set[str] = set()

    @property
    def table_names(self) -> list[str]:
        return [table_of(post.opening) for post in self.tables.values()]

    def table_dealt_by(self, dealer: str) -> str | None:
        return next((table_of(post.opening) for post in self.tables.values() if post.dealer == dealer), None)


def evolve(floor: Floor, entry: Entry) -> bool:
    """Whether the entry concerned the floor. No entry of a round does."""
    return sum(_evolve(floor, entry.stream, event) for event in entry.events) > 0


def _evolve(floor: Floor, stream: str, event: Event) -> bool:
    match event:
        case day.ShiftOpened():
            floor.open_shifts.append(event.shift)
            floor.newest_shift = floor.shifts_by_name[key(day.name_of(event.shift))] = event.shift
        case day.ShiftClosed():
            floor.open_shifts.remove(event.shift)
            floor.last_closed = event.shift
        case table.TableOpened() | table.DealerChanged():
            floor.tables[key(table_of(stream))] = Post(stream, event.dealer)
        case table.TableClosed():
            floor.tables[key(table_of(stream))] = Post(stream, None)
            floor.uncounted.append(stream)
        case table.BoxCounted():
            floor.uncounted.remove(stream)
            if event.sheet and event.sheet not in floor.sheets:
                floor.sheets = [*floor.sheets, event.sheet][-SHEETS_REMEMBERED:]
        case slip.SlipRaised():
            floor.slips = event.serial
            floor.unfinished.append(event.serial)
        case slip.SlipFinished() | slip.SlipVoided():
            floor.unfinished.remove(event.serial)
        case patron.MarkerEvent():
            floor.markers = max(floor.markers, event.serial)
            _include(floor.borrowers, event.patron, event.owed > 0)
        case staff.StaffHired() | staff.RoleChanged():
            _include(floor.managers, event.name, event.role == "manager")
        case staff.StaffDismissed():
            floor.managers.discard(event.name)
        case _:
            return False
    return True


def _include(names: set[str], name: str, included: bool) -> None:
    if included:
        names.add(name)
    else:
        names.discard(name)
