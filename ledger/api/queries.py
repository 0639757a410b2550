"""Everything that can be asked. Each query names the type of its result, and the roles that may ask it.

Days, shifts and times are as they were typed, because only the service knows the casino's calendar.
"""

from typing import Annotated, Any, ClassVar, Generic, Literal, TypeVar, get_args

from msgspec import Meta, Struct

from engine.commands.fields import Amount, Number, Position
from engine.commands.printing import Subject
from engine.streams.staff import ROLES, Role
from ledger.api.requests import MAX_KEY
from ledger.api.results import books, floor, log, paper, people, players, review, rounds, variances
from ledger.api.results.receipts import UsedKey
from ledger.api.results.report import Head, Report

R = TypeVar("R")

AUDIT: tuple[Role, ...] = ("auditor", "boss")
PERSONAL: tuple[Role, ...] = ("auditor", "boss", "cashier")
SEES_NAMES: tuple[Role, ...] = (*PERSONAL, "dealer")
"""Of the patrons at a table, or on a marker."""
ON_THE_FLOOR: tuple[Role, ...] = (*AUDIT, "dealer")
"""They see the pit log, and each player's chips. Whoever counts a box must not."""

Days = Annotated[int, Meta(ge=1, le=366)]
Limit = Annotated[int, Meta(ge=1, le=2**31 - 1)]


class Question(Struct, frozen=True, tag=True, omit_defaults=True, forbid_unknown_fields=True):
    roles: ClassVar[tuple[Role, ...]] = ()
    """Empty where anyone at a terminal may ask."""
    tailored: ClassVar[bool] = False
    """Anyone may ask, and some see more than others."""
    cost: ClassVar[Literal["tiny", "brief", "long"]] = "long"
    """A server answers a tiny one beside the tables' commands, and never keeps a brief one waiting for a long one."""


class Query(Question, Generic[R], frozen=True):
    """It has one result."""


class Subscription(Question, Generic[R], frozen=True):
    """It has one result after another."""


# The floor


class GetOverview(Query[floor.Overview], frozen=True):
    cost = "tiny"


class ListNames(Query[list[str]], frozen=True):
    """For completion."""

    cost = "brief"
    kind: Literal["table", "staff", "patron"]


class ShowFloor(Query[Report[floor.FloorView]], frozen=True):
    tailored = True
    cost = "brief"


class ListTables(Query[Report[floor.TableList]], frozen=True):
    tailored = True
    cost = "brief"


class ShowTable(Query[Report[floor.TableView]], frozen=True):
    tailored = True
    cost = "tiny"
    table: str
    at: str | None = None
    """A position or a time."""


class WatchTable(Query[floor.LiveTable], frozen=True):
    """It costs no more as a shift grows."""

    tailored = True
    cost = "tiny"
    table: str
    since: Position = 0


class ListCounts(Query[Report[floor.CountList]], frozen=True):
    cost = "tiny"
    table: str
    shift: str | None = None


class ListShifts(Query[Report[floor.ShiftList]], frozen=True):
    days: Limit = 7


class ShowShift(Query[Report[floor.ShiftView]], frozen=True):
    tailored = True
    cost = "tiny"
    shift: str | None = None


class WasRecorded(Query[bool], frozen=True):
    """Whether the request with this key went through. If it did not, it never will: the key is used up."""

    cost = "tiny"
    key: Annotated[str, Meta(pattern=r"^[^\x00]*$", max_length=MAX_KEY)]


class ListKeys(Query[list[UsedKey]], frozen=True):
    """Those of one script. Its --id must be known, so nobody can leaf through them all."""

    roles = ROLES
    cost = "brief"
    prefix: Annotated[str, Meta(pattern=r"^[^\x00]+:$", max_length=MAX_KEY + 1)]


# Paper and people


class ListSlips(Query[Report[paper.SlipList]], frozen=True):
    cost = "brief"
    everything: bool = False


class ShowSlip(Query[Report[paper.SlipView]], frozen=True):
    cost = "tiny"
    serial: Number


class ListMarkers(Query[Report[paper.MarkerList]], frozen=True):
    roles = PERSONAL
    cost = "brief"
    everything: bool = False


class ShowMarker(Query[Report[paper.MarkerView]], frozen=True):
    cost = "tiny"
    roles = PERSONAL
    serial: Number


class GetForm(Query[Report[paper.Form]], frozen=True):
    cost = "tiny"
    roles = ROLES
    subject: Subject


class ListStaff(Query[Report[people.StaffList]], frozen=True):
    cost = "tiny"


class ShowStaff(Query[Report[people.PersonView]], frozen=True):
    roles = AUDIT
    cost = "brief"
    name: str


class ListTerminals(Query[Report[people.TerminalList]], frozen=True):
    cost = "tiny"


class ListPatrons(Query[Report[people.PatronList]], frozen=True):
    roles = PERSONAL
    search: str | None = None
    excluded: bool = False


class FindPatrons(Query[list[people.NamedPatron]], frozen=True):
    """To seat someone by name: the best few matches, with nothing but their ids and names.

    A dealer is given only an id, and only where one patron fits.
    """

    roles = SEES_NAMES
    cost = "brief"
    name: str


class ShowPatron(Query[Report[people.PatronView]], frozen=True):
    roles = PERSONAL
    patron: str
    days: Days = 31


class ShowSettings(Query[Report[people.SettingsView]], frozen=True):
    cost = "tiny"


# Past rounds, and the log


class FindRounds(Query[Report[rounds.RoundList]], frozen=True, kw_only=True):
    roles = ROLES
    table: str | None = None
    period: str | None = None
    around: str | None = None
    minutes: Number = 15
    patron: str | None = None
    dealer: str | None = None
    seat: Number | None = None
    won: Amount | None = None
    lost: Amount | None = None
    limit: Limit = 40


class ReplayRound(Query[Report[rounds.Replay]], frozen=True):
    roles = ROLES
    cost = "tiny"
    table: str
    round: Number
    seat: Number | None = None
    """Only this spot and the dealer, with nothing that names another player."""


class EventFilter(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    table: str | None = None
    round: Number | None = None
    by: str | None = None
    patron: str | None = None
    period: str | None = None
    types: tuple[str, ...] = ()
    money: bool = False
    first: Position | None = None
    """Where to start. Without it, the latest events are meant."""
    last: Position | None = None


class ListEvents(Query[Report[log.EventList]], frozen=True):
    roles = AUDIT
    wanted: EventFilter = EventFilter()
    limit: Limit = 40


class FollowEvents(Subscription[log.LoggedEvent], frozen=True):
    """The latest `limit`, or all from the filter's `first`, and then each new one. It never ends."""

    roles = AUDIT
    wanted: EventFilter = EventFilter()
    limit: Limit = 40


class FollowNews(Subscription[log.News], frozen=True):
    """The head at once, and then word of each change. It shows no event, so it needs no role. It never ends."""


# Reports


class ReportShift(Query[Report[review.ShiftReport]], frozen=True):
    roles = AUDIT
    shift: str | None = None


class ReportDay(Query[Report[review.DaysReport]], frozen=True):
    roles = AUDIT
    day: str | None = None


class Reconcile(Query[Report[review.Reconciliation]], frozen=True):
    roles = AUDIT
    shift: str | None = None


class ReportExceptions(Query[Report[review.ExceptionList]], frozen=True):
    roles = AUDIT
    period: str | None = None


class ReportHold(Query[Report[books.Hold]], frozen=True):
    roles = AUDIT
    day: str | None = None


class ReportSlips(Query[Report[paper.SlipSeries]], frozen=True):
    roles = AUDIT
    period: str | None = None


class ReportCash(Query[Report[books.LargeCash]], frozen=True):
    roles = PERSONAL
    day: str | None = None
    everyone: bool = False


class ReportBalance(Query[Report[books.TrialBalance]], frozen=True):
    roles = AUDIT
    period: str | None = None


class ReportJournal(Query[Report[books.Journal]], frozen=True):
    roles = AUDIT
    period: str | None = None
    table: str | None = None


class SummariseJournal(Query[Report[books.SummarisedJournal]], frozen=True):
    roles = AUDIT
    period: str | None = None


class ReportMarkers(Query[Report[paper.MarkerList]], frozen=True):
    roles = PERSONAL
    day: str


class ReportStaff(Query[Report[people.StaffDuties]], frozen=True):
    roles = AUDIT


class ReportRatings(Query[Report[players.Ratings]], frozen=True):
    roles = AUDIT
    period: str | None = None
    days: Days = 1
    patron: str | None = None


class ReportWatch(Query[Report[players.GameProtection]], frozen=True):
    roles = AUDIT
    period: str | None = None
    days: Days = 1


class ReportVariances(Query[Report[variances.Variances]], frozen=True):
    roles = AUDIT
    period: str | None = None
    days: Days = 1


# Proof


class Verify(Subscription[log.Progress], frozen=True, kw_only=True):
    roles = AUDIT
    shift: str | None = None
    after: Position = 0
    """What lies up to this position is taken on trust."""
    kept: tuple[Head, ...] = ()
    """Heads from elsewhere, which the log must still hold."""
    known: tuple[Head, ...] = ()
    """The last entry of each run of stray entries that has been looked into."""


class CheckHead(Query[log.CheckedHead], frozen=True):
    cost = "tiny"
    roles = AUDIT


class ExportDay(Query[log.DayExport], frozen=True):
    roles = AUDIT
    day: str | None = None


class ReadEntries(Subscription[str], frozen=True):
    """Each entry as it is stored, as a line of JSON."""

    roles = AUDIT
    first: Position
    last: Position


def result_type(kind: type[Question]) -> Any:
    return get_args(vars(kind)["__orig_bases__"][0])[0]


SnapshotQuery = (
    ListNames | ShowFloor | ListTables | ShowTable | WatchTable | ListCounts | ListShifts | ShowShift
    | ListSlips | ShowSlip | ListMarkers | ShowMarker | ListStaff | ShowStaff | ListPatrons | ShowPatron | ShowSettings
    | ListTerminals | FindPatrons | GetForm | FindRounds | ReplayRound | ListEvents
    | ReportShift | ReportDay | Reconcile | ReportExceptions | ReportHold | ReportSlips | ReportCash | ReportBalance
    | ReportJournal | SummariseJournal | ReportMarkers
    | ReportStaff | ReportRatings | ReportWatch | ReportVariances | CheckHead | ExportDay
)  # fmt: skip
AnyQuery = GetOverview | WasRecorded | ListKeys | SnapshotQuery
AnySubscription = FollowEvents | FollowNews | Verify | ReadEntries
