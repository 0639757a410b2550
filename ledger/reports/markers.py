"""Markers: what is owed, where, and for how long."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import asdict

from engine.commands.fields import Number
from engine.refusal import Facts, Refusal, listed
from engine.streams import patron as patrons
from engine.streams.patron import Marker, Patron
from engine.table.state import table_of
from engine.table.table_events import MarkerRepaid
from ledger.api.queries import PERSONAL, Query
from ledger.api.results.report import Report, Verdict
from ledger.reports.history import HistoryLine, history
from ledger.reports.periods import reported
from ledger.state.periods import Period, read_days
from ledger.state.snapshot import Snapshot

OVERDUE = timedelta(hours=24)


_AGES = {
    "Up to 7 days": range(-1, 8),
    "8 to 30 days": range(8, 31),
    "31 to 60 days": range(31, 61),
    "61 to 90 days": range(61, 91),
    "Over 90 days": range(91, 10**7),
}


class MarkerLine(Struct):
    serial: int
    patron: str
    table: str
    day: date
    issued: datetime
    amount: Decimal
    in_pit: Decimal
    at_cage: Decimal
    status: str
    overdue: bool
    age_days: int


class Repayment(Struct):
    """A reversed one is followed by its negative."""

    position: int
    time: datetime
    amount: Decimal
    paid_in: str | None
    """Chips or cash. The cage does not say."""
    place: str
    by: tuple[str, ...]


class MarkerView(MarkerLine):
    repayments: list[Repayment]
    history: list[HistoryLine]


class AgeBand(Struct):
    age: str
    markers: int
    owed: Decimal


class MarkerList(Struct):
    markers: list[MarkerLine]
    ageing: list[AgeBand]
    as_of: date | None = None


def marker_line(pit: Snapshot, debtor: Patron, marker: Marker, at: datetime | None = None) -> MarkerLine:
    now = at or pit.now
    state = "in the pit" if marker.in_pit else "at the cage" if marker.at_cage else "paid"
    return MarkerLine(
        serial=marker.serial,
        patron=debtor.id,
        table=marker.table,
        day=pit.calendar.gaming_day(marker.issued),
        issued=pit.time(marker.issued),
        amount=pit.money(marker.amount),
        in_pit=pit.money(marker.in_pit),
        at_cage=pit.money(marker.at_cage),
        status="reversed" if marker.cancelled else state,
        overdue=bool(marker.in_pit) and now - marker.issued > OVERDUE,
        age_days=(pit.calendar.gaming_day(now) - pit.calendar.gaming_day(marker.issued)).days,
    )


def marker_lines(pit: Snapshot, markers: Iterable[tuple[Patron, Marker]]) -> list[MarkerLine]:
    return sorted((marker_line(pit, *each) for each in markers), key=lambda line: line.serial)


def open_markers(pit: Snapshot) -> list[MarkerLine]:
    debtors = map(pit.patron, pit.floor.borrowers)
    return marker_lines(pit, ((debtor, each) for debtor in debtors for each in debtor.markers.values() if each.owed))


class ListMarkers(Query[Report[MarkerList]], frozen=True):
    roles = PERSONAL
    cost = "brief"
    everything: bool = False

    def answer(self, pit: Snapshot) -> Report[MarkerList]:
        if self.everything:
            debtors = pit.saved_states("patron/")
            lines = marker_lines(pit, ((debtor, marker) for debtor in debtors for marker in debtor.markers.values()))
        else:
            lines = open_markers(pit)
        return pit.report(MarkerList(lines, _ageing(pit, lines)), _on_overdue(lines))


class ReportMarkers(Query[Report[MarkerList]], frozen=True):
    roles = PERSONAL
    day: str

    def answer(self, pit: Snapshot) -> Report[MarkerList]:
        """At the end of a gaming day or a period, or at its sign-off if that came first."""
        name, first, last = read_days(self.day)
        period = Period(name, first, last, pit.shifts_of(first, last))
        pit = pit.as_signed(pit.shifts_of(last, last))
        end = min(pit.calendar.start_of(last + timedelta(days=1)) - timedelta(milliseconds=1), pit.now)
        lines = [
            marker_line(pit, debtor, then, end)
            for debtor in pit.debtors(pit.position_before(last))
            for marker in debtor.markers.values()
            if marker.issued <= end and (then := marker.at(end)).owed
        ]
        lines.sort(key=lambda line: line.serial)
        return reported(pit, period, MarkerList(lines, _ageing(pit, lines), last), _on_overdue(lines))


def _ageing(pit: Snapshot, lines: list[MarkerLine]) -> list[AgeBand]:
    bands = []
    for age, days in _AGES.items():
        owed = [line.in_pit + line.at_cage for line in lines if line.age_days in days and (line.in_pit or line.at_cage)]
        bands.append(AgeBand(age, len(owed), sum(owed, pit.money(0))))
    return bands


def _on_overdue(lines: list[MarkerLine]) -> Verdict:
    overdue = [line.serial for line in lines if line.overdue]
    return (
        Verdict("warn", f"Still in the pit after 24 hours: marker {listed(overdue)}.")
        if overdue
        else Verdict("good", "No marker has been in the pit for more than 24 hours.")
    )


def debtor_of(pit: Snapshot, serial: int) -> Patron:
    debtor: Patron | None = next((debtor for debtor in pit.saved_states("patron/") if serial in debtor.markers), None)
    if debtor is None:
        raise Refusal("unknown-marker", f"There is no marker {serial}.", Facts("list-all-markers"))
    return debtor


class ShowMarker(Query[Report[MarkerView]], frozen=True):
    cost = "tiny"
    roles = PERSONAL
    serial: Number

    def answer(self, pit: Snapshot) -> Report[MarkerView]:
        debtor = debtor_of(pit, self.serial)
        line = marker_line(pit, debtor, debtor.markers[self.serial])
        told, repaid = history(pit, patrons.stream(debtor.id), self.serial), list(_repayments(pit, debtor, self.serial))
        return pit.report(MarkerView(**asdict(line), repayments=repaid, history=told))


def _repayments(pit: Snapshot, debtor: Patron, serial: int) -> Iterator[Repayment]:
    for entry in pit.entries(patrons.stream(debtor.id)):
        time, by = pit.time(entry.stamp.time), entry.stamp.people
        for event in (each for each in entry.events if isinstance(each, patrons.MarkerEvent) and each.serial == serial):
            if isinstance(event, patrons.MarkerSettled | patrons.SettlementReversed):
                amount = event.amount if isinstance(event, patrons.MarkerSettled) else -event.amount
                yield Repayment(entry.position, time, pit.money(amount), None, "the cage", by)
            # The table's entry, which has the money, follows the patron's.
            elif isinstance(event, patrons.MarkerReduced) and (there := pit.entry(entry.position + 1)):
                paid = there.events[0]
                how = paid.paid_in if isinstance(paid, MarkerRepaid) else "reversed"
                yield Repayment(there.position, time, pit.money(event.amount), how, table_of(there.stream), by)
