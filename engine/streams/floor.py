"""The floor at a glance, folded from every stream: what a command needs to know beyond its own."""

from datetime import date, datetime

from msgspec import Struct, field
from msgspec.structs import replace

from engine.event import Event
from engine.log import Entry
from engine.money import value
from engine.streams import casino, day, duties, patron, slip, staff
from engine.streams.duties import Duties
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
    closer: int = 0
    closed: datetime | None = None


class Appointment(Struct, frozen=True):
    """When someone became an auditor, or last had their PIN set by others. The casino's first is at position 0."""

    position: int
    at: datetime


class Settlement(Struct, frozen=True):
    cashier: str
    amount: int
    time: datetime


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
    respelt: set[str] = set()
    """The spellings that tables no longer have."""
    duties: Duties = {}
    """By dealer. Each open table's is here."""
    uncounted: list[str] = []
    """The closed openings whose boxes wait, oldest first."""
    sheets: list[str] = []
    slips: int = 0
    unfinished: list[int] = []
    markers: int = 0
    borrowers: set[str] = set()
    managers: set[str] = set()
    unsigned: list[str] = []
    """The shifts that are not signed off, in the order in which they were keyed."""
    began: int = 0
    """The position at which the first shift opened."""
    reviewed: int = 0
    """The position up to which the grants of authority have been."""
    auditors: dict[str, Appointment] = {}
    has_had_an_auditor: bool = False
    unwitnessed: dict[int, Settlement] = {}
    """By position, the markers that a cashier settled alone, until a second person vouches for them."""

    @property
    def established(self) -> list[str]:
        """The auditors whose own appointment needs no more review."""
        return [name for name, appointment in self.auditors.items() if appointment.position <= self.reviewed]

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
            floor.unsigned.append(event.shift)
            floor.began = floor.began or entry.position
            floor.duties = duties.still_at_work(floor.duties, stamp.time)
        case day.DaySignedOff():
            _signed_off(floor, entry, event)
        case casino.RotationSet():
            for resting in filter(None, (stop.resting for stop in event.stops)):
                duties.wait(floor.duties, resting, stamp.time)
        case casino.GrantsReviewed():
            floor.reviewed = max(floor.reviewed, min(event.through, entry.position))
        case staff.PinChanged(how="reset" | "recovered") if event.name in floor.auditors:
            floor.auditors[event.name] = Appointment(entry.position, stamp.at)
        case staff.WordConfirmed():
            _witnessed(floor, event.name, entry.position)
        case slip.FloatMoved():
            post = floor.tables[key(event.table)]
            floor.tables[key(event.table)] = replace(post, float_moved=post.float_moved + event.amount)
        case day.ShiftClosed():
            floor.shifts.open.remove(event.shift)
            floor.shifts_as_keyed.open.remove(event.shift)
            floor.last_closed = event.shift
        case table.TableOpened() | table.DealerChanged():
            _posted(floor, entry, Post(stream, event.dealer))
        case table.TableClosed():
            _posted(floor, entry, Post(stream, None, closer=value(event.chips), closed=stamp.time))
            floor.uncounted.append(stream)
        case table.CloseUndone():
            closed, duty = floor.tables[key(table_of(stream))].closed, floor.duties.get(event.dealer)
            if duty and duty.relieved == closed:
                duties.never_left(floor.duties, event.dealer)
            _posted(floor, entry, Post(stream, event.dealer))
            floor.uncounted.remove(stream)
        case table.RotationMended():
            if event.first_round is None:
                duties.never_left(floor.duties, event.was)
                _posted(floor, entry, Post(stream, event.was))
            duties.mend(floor.duties, event)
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
            if isinstance(event, patron.MarkerSettled) and event.dated and not stamp.signers:
                part = floor.unwitnessed.get(entry.position, Settlement(stamp.actor, 0, stamp.time))
                floor.unwitnessed[entry.position] = replace(part, amount=part.amount + event.amount)
            elif isinstance(event, patron.SettlementReversed):
                floor.unwitnessed.pop(event.of, None)
        case staff.StaffHired() | staff.RoleChanged():
            _include(floor.managers, event.name, "manager" in (event.role, *event.also))
            _appointed(floor, entry, event)
        case staff.StaffDismissed():
            floor.managers.discard(event.name)
            floor.auditors.pop(event.name, None)
        case _:
            return False
    return True


def _posted(floor: Floor, entry: Entry, post: Post) -> None:
    name = key(table_of(entry.stream))
    before, floor.tables[name] = floor.tables.get(name), post
    if before and table_of(before.opening) != table_of(post.opening):
        floor.respelt.add(table_of(before.opening))
    if post.dealer:
        duties.begin(floor.duties, post.dealer, entry)
    # A step is an entry for each table, so they may be at their next one already.
    if before and before.dealer and not floor.table_dealt_by(before.dealer):
        duties.end(floor.duties, before.dealer, entry.stamp.time)


def _signed_off(floor: Floor, entry: Entry, event: day.DaySignedOff) -> None:
    floor.last_signed = max(floor.last_signed, event.day)
    floor.unsigned = [shift for shift in floor.unsigned if shift not in event.shifts]
    floor.reviewed = max(floor.reviewed, entry.position if event.reviewed is None else event.reviewed)
    for ground in (ground for concern in event.concerns or () for ground in concern.grounds):
        if "settlements" in ground.sums:
            _witnessed(floor, ground.about, floor.reviewed)


def _witnessed(floor: Floor, cashier: str, through: int) -> None:
    floor.unwitnessed = {at: each for at, each in floor.unwitnessed.items() if each.cashier != cashier or at > through}


def _appointed(floor: Floor, entry: Entry, event: staff.StaffHired | staff.RoleChanged) -> None:
    if "auditor" not in (event.role, *event.also):
        floor.auditors.pop(event.name, None)
    elif event.name not in floor.auditors:
        floor.auditors[event.name] = Appointment(entry.position if floor.has_had_an_auditor else 0, entry.stamp.at)
        floor.has_had_an_auditor = True


def _include(names: set[str], name: str, included: bool) -> None:
    if included:
        names.add(name)
    else:
        names.discard(name)
