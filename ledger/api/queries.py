"""Everything that can be asked. Each query names the type of its result, and the roles that may ask it.

Days, shifts and times are as they were typed, because only the service knows the casino's calendar.
"""

from typing import ClassVar, Generic, Literal, TypeVar

from msgspec import Struct

from engine.commands.printing import Subject
from engine.streams.staff import ROLES, Role
from ledger.api.results import books, floor, log, paper, people, players, review, rounds, variances
from ledger.api.results.receipts import UsedKey
from ledger.api.results.report import Head, Report

R = TypeVar("R")

AUDIT: tuple[Role, ...] = ("auditor", "boss")
PERSONAL: tuple[Role, ...] = ("auditor", "boss", "cashier")
PROOF: tuple[Role, ...] = ("auditor", "manager")


class Question(Struct, frozen=True, tag=True, omit_defaults=True, forbid_unknown_fields=True):
    roles: ClassVar[tuple[Role, ...]] = ()
    """Empty where anyone at a terminal may ask."""


class Query(Question, Generic[R], frozen=True):
    """It has one result."""


class Subscription(Question, Generic[R], frozen=True):
    """It has one result after another."""


# The floor


class GetOverview(Query[floor.Overview], frozen=True):
    pass


class ListNames(Query[list[str]], frozen=True):
    """For completion."""

    kind: Literal["table", "staff", "patron"]


class ShowFloor(Query[Report[floor.FloorView]], frozen=True):
    pass


class ListTables(Query[Report[floor.TableList]], frozen=True):
    pass


class ShowTable(Query[Report[floor.TableView]], frozen=True):
    table: str
    at: str | None = None
    """A position or a time."""


class WatchTable(Query[floor.LiveTable], frozen=True):
    """It costs no more as a shift grows."""

    table: str
    since: int = 0


class ListCounts(Query[Report[floor.CountList]], frozen=True):
    table: str
    shift: str | None = None


class ListShifts(Query[Report[floor.ShiftList]], frozen=True):
    days: int = 7


class ShowShift(Query[Report[floor.ShiftView]], frozen=True):
    shift: str | None = None


class WasRecorded(Query[bool], frozen=True):
    """Whether the request with this key went through. It waits for any commit that is still on its way."""

    key: str


class ListKeys(Query[list[UsedKey]], frozen=True):
    prefix: str


# Paper and people


class ListSlips(Query[Report[paper.SlipList]], frozen=True):
    everything: bool = False


class ShowSlip(Query[Report[paper.SlipView]], frozen=True):
    serial: int


class ListMarkers(Query[Report[paper.MarkerList]], frozen=True):
    roles = PERSONAL
    everything: bool = False


class ShowMarker(Query[Report[paper.MarkerView]], frozen=True):
    roles = PERSONAL
    serial: int


class GetForm(Query[Report[paper.Form]], frozen=True):
    roles = ROLES
    subject: Subject


class ListStaff(Query[Report[people.StaffList]], frozen=True):
    pass


class ShowStaff(Query[Report[people.PersonView]], frozen=True):
    roles = AUDIT
    name: str


class ListPatrons(Query[Report[people.PatronList]], frozen=True):
    roles = PERSONAL
    search: str | None = None
    excluded: bool = False


class ShowPatron(Query[Report[people.PatronView]], frozen=True):
    roles = PERSONAL
    patron: str
    days: int = 31


class ShowSettings(Query[Report[people.SettingsView]], frozen=True):
    pass


# Past rounds, and the log


class FindRounds(Query[Report[rounds.RoundList]], frozen=True, kw_only=True):
    table: str | None = None
    period: str | None = None
    around: str | None = None
    minutes: int = 15
    patron: str | None = None
    dealer: str | None = None
    seat: int | None = None
    won: int | None = None
    lost: int | None = None
    limit: int = 40


class ReplayRound(Query[Report[rounds.Replay]], frozen=True):
    table: str
    round: int
    seat: int | None = None
    """Only this spot and the dealer, with nothing that names another player."""


class EventFilter(Struct, frozen=True, kw_only=True, omit_defaults=True):
    table: str | None = None
    round: int | None = None
    by: str | None = None
    patron: str | None = None
    period: str | None = None
    types: tuple[str, ...] = ()
    money: bool = False
    first: int | None = None
    """Where to start. Without it, the latest events are meant."""
    last: int | None = None


class ListEvents(Query[Report[log.EventList]], frozen=True):
    roles = AUDIT
    wanted: EventFilter = EventFilter()
    limit: int = 40


class FollowEvents(Subscription[log.LoggedEvent], frozen=True):
    """The latest `limit`, or all from the filter's `first`, and then each new one. It never ends."""

    roles = AUDIT
    wanted: EventFilter = EventFilter()
    limit: int = 40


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
    days: int = 1
    patron: str | None = None


class ReportWatch(Query[Report[players.GameProtection]], frozen=True):
    roles = AUDIT
    period: str | None = None
    days: int = 1


class ReportVariances(Query[Report[variances.Variances]], frozen=True):
    roles = AUDIT
    period: str | None = None
    days: int = 1


# Proof


class Verify(Subscription[log.Progress], frozen=True, kw_only=True):
    roles = PROOF
    shift: str | None = None
    after: int = 0
    """What lies up to this position is taken on trust."""
    kept: tuple[Head, ...] = ()
    """Heads from elsewhere, which the log must still hold."""


class CheckHead(Query[log.CheckedHead], frozen=True):
    roles = PROOF


class ExportDay(Query[log.DayExport], frozen=True):
    roles = PROOF
    day: str | None = None


class ReadEntries(Subscription[str], frozen=True):
    """Each entry as it is stored, as a line of JSON."""

    roles = PROOF
    first: int
    last: int


SnapshotQuery = (
    ListNames | ShowFloor | ListTables | ShowTable | WatchTable | ListCounts | ListShifts | ShowShift
    | ListSlips | ShowSlip | ListMarkers | ShowMarker | ListStaff | ShowStaff | ListPatrons | ShowPatron | ShowSettings
    | GetForm | FindRounds | ReplayRound | ListEvents
    | ReportShift | ReportDay | Reconcile | ReportExceptions | ReportHold | ReportSlips | ReportCash | ReportBalance
    | ReportJournal | SummariseJournal | ReportMarkers
    | ReportStaff | ReportRatings | ReportWatch | ReportVariances | CheckHead | ExportDay
)  # fmt: skip
AnyQuery = GetOverview | WasRecorded | ListKeys | SnapshotQuery
AnySubscription = FollowEvents | Verify | ReadEntries
