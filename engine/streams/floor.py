"""The floor at a glance, folded from every stream: what a command needs to know beyond its own."""

from datetime import date, datetime

from msgspec import Struct, field
from msgspec.structs import replace

from engine.event import Event
from engine.log import Entry
from engine.streams import casino, day, patron, slip, staff
from engine.table import table_events as table
from engine.table.state import table_of
from engine.text import key

NAME = "floor"
SHEETS_REMEMBERED = 100


class Post(Struct, frozen=True):
    """A table's latest opening, and its dealer while it is open."""

    opening: str
    dealer: str | None
    float_moved: int = 0
    """By slips, since it closed."""


class Shifts(Struct):
    open: list[str] = []
    """Oldest first."""
    newest: str | None = None
    by_name: dict[str, str] = {}
    """`swing` to the latest swing shift."""
    began: dict[str, datetime] = {}

    def add(self, shift: str, time: datetime, *, late: bool) -> None:
        """Only one that is keyed late can be older than another, whatever the terminals' clocks say."""

        def follows(other: str | None) -> bool:
            # Paper gives minutes, so what happened in another's own minute is after it.
            return other is None or not late or time >= self.began[other].replace(second=0, microsecond=0)

        name = key(day.name_of(shift))
        self.open.insert(sum(map(follows, self.open)), shift)
        self.newest = shift if follows(self.newest) else self.newest
        if follows(self.by_name.get(name)):
            self.by_name[name] = shift
        still_named = {*self.open, self.newest, *self.by_name.values()}
        self.began = {each: at for each, at in (self.began | {shift: time}).items() if each in still_named}


class Floor(Struct):
    shifts: Shifts = field(default_factory=Shifts)
    shifts_as_keyed: Shifts = field(default_factory=Shifts)
    """What the entries of revision 1 were decided on."""
    last_closed: str | None = None
    last_signed: date = date.min
    tables: dict[str, Post] = {}
    uncounted: list[str] = []
    """The closed openings whose boxes wait, oldest first."""
    sheets: list[str] = []
    slips: int = 0
    unfinished: list[int] = []
    markers: int = 0
    borrowers: set[str] = set()
    managers: set[str] = set()
    changes: dict[str, list[int]] = {}
    """Where roles, settings or PINs changed, for each shift that is not signed off. Under "" they await a shift."""

    @property
    def table_names(self) -> list[str]:
        return [table_of(post.opening) for post in self.tables.values()]

    def table_dealt_by(self, dealer: str) -> str | None:
        return next((table_of(post.opening) for post in self.tables.values() if post.dealer == dealer), None)


def evolve(floor: Floor, entry: Entry) -> bool:
    """Whether the entry concerned the floor. No entry of a round does."""
    return sum(_evolve(floor, entry, event) for event in entry.events) > 0


def _evolve(floor: Floor, entry: Entry, event: Event) -> bool:
    stream, stamp = entry.stream, entry.stamp
    match event:
        case day.ShiftOpened():
            floor.shifts.add(event.shift, stamp.time, late=stamp.happened is not None)
            floor.shifts_as_keyed.add(event.shift, stamp.time, late=False)
            floor.changes[event.shift] = floor.changes.pop("", [])
        case day.DaySignedOff():
            floor.last_signed = max(floor.last_signed, event.day)
            floor.changes = {shift: changes for shift, changes in floor.changes.items() if shift not in event.shifts}
        case casino.SettingsChanged() | staff.PinChanged(how="reset"):
            _changed(floor, entry)
        case slip.FloatMoved():
            post = floor.tables[key(event.table)]
            floor.tables[key(event.table)] = replace(post, float_moved=post.float_moved + event.amount)
        case day.ShiftClosed():
            floor.shifts.open.remove(event.shift)
            floor.shifts_as_keyed.open.remove(event.shift)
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
            _include(floor.managers, event.name, "manager" in (event.role, *event.also))
            if isinstance(event, staff.RoleChanged):
                _changed(floor, entry)
        case staff.StaffDismissed():
            floor.managers.discard(event.name)
        case _:
            return False
    return True


def _changed(floor: Floor, entry: Entry) -> None:
    """What is set up before the first shift concerns nobody."""
    if newest := floor.shifts.newest:
        floor.changes.setdefault(newest if newest in floor.changes else "", []).append(entry.position)


def _include(names: set[str], name: str, included: bool) -> None:
    if included:
        names.add(name)
    else:
        names.discard(name)
