"""The change of shift: all that the boss who leaves must finish, or tell the one who comes. It is of this moment."""

from collections.abc import Iterator
from datetime import timedelta
from decimal import Decimal

from msgspec import Struct

from engine.refusal import listed
from ledger.api.queries import AUDIT, Query
from ledger.api.results.report import Report, Verdict
from ledger.reports.alerts import AlertLine, alert_lines, open_alerts
from ledger.reports.pit_log import PitNoteLine, pit_notes
from ledger.reports.players import ListPlayers, VisitLine
from ledger.reports.slips import SlipLine, slip_lines
from ledger.reports.takings import Takings, in_all, taken_at, takings
from ledger.reports.waiting import ListUnconfirmed, WordLine
from ledger.state.snapshot import Snapshot

MOST_TO_WATCH = 6
JUST_CLOSED = timedelta(hours=1)


class MarkerInPit(Struct):
    patron: str
    name: str | None
    serial: int
    table: str
    amount: Decimal


class HandOver(Struct):
    shift: str
    to: str | None
    """The newer shift, once it is open."""
    closed_by: tuple[str, ...]
    totals: Takings | None
    tables_to_roll: list[str]
    slips: list[SlipLine]
    markers: list[MarkerInPit]
    alerts: list[AlertLine]
    to_confirm: list[WordLine]
    players: list[VisitLine]
    """The largest of those who are seated, and owe money or have a large result or buy-in."""
    notes: list[PitNoteLine]


class ShowHandOver(Query[Report[HandOver]], frozen=True):
    """Of the older of two open shifts, or the only one. For an hour after a close, it is that shift's."""

    roles = AUDIT
    tailored = True
    cost = "brief"

    def answer(self, pit: Snapshot) -> Report[HandOver]:
        shift = pit.shift(_handed_over(pit))
        pit.prefetch(shift.openings)
        tables = list(map(pit.opening, shift.openings))
        found = HandOver(
            shift=shift.name,
            to=next((name for name in pit.shifts.open if name != shift.name), None),
            closed_by=shift.closed_by,
            totals=takings(pit, in_all(map(taken_at, tables))) if pit.viewer.sees_estimates else None,
            tables_to_roll=[table.name for table in tables if not table.closer],
            slips=slip_lines(pit, pit.floor.unfinished),
            markers=list(_markers(pit)),
            alerts=alert_lines(pit, open_alerts(pit)),
            to_confirm=[each for each in ListUnconfirmed().answer(pit).figures.people if each.due],
            players=_to_watch(pit),
            notes=pit_notes(pit, [shift]),
        )
        return pit.report(found, _verdict(found))


def _handed_over(pit: Snapshot) -> str | None:
    still_open, last = pit.shifts.open, pit.floor.last_closed
    closed_at = pit.shift(last).closed_at if last else None
    is_fresh = closed_at is not None and pit.now - closed_at < JUST_CLOSED
    return still_open[0] if len(still_open) > 1 or (still_open and not is_fresh) else last


def _markers(pit: Snapshot) -> Iterator[MarkerInPit]:
    for debtor in map(pit.patron, sorted(pit.floor.borrowers)):
        for marker in debtor.markers.values():
            if marker.in_pit:
                name = pit.details(debtor.id).name
                yield MarkerInPit(debtor.id, name, marker.serial, marker.table, pit.money(marker.in_pit))


def _to_watch(pit: Snapshot) -> list[VisitLine]:
    large = pit.money(pit.casino.settings.large)
    return [
        each
        for each in ListPlayers(most=MOST_TO_WATCH).answer(pit).figures.players
        if each.owes or max(each.bought or Decimal(), abs(each.result or Decimal())) >= large
    ]


def _verdict(found: HandOver) -> Verdict:
    counts = {
        "{} table{} to roll or close": len(found.tables_to_roll),
        "{} slip{} in transit": len(found.slips),
        "{} marker{} in the pit": len(found.markers),
        "{} open alert{}": len(found.alerts),
        "{} sum{} to confirm": len(found.to_confirm),
    }
    left = [said.format(count, "" if count == 1 else "s") for said, count in counts.items() if count]
    return (
        Verdict("warn", f"Left to see to: {listed(left)}.") if left else Verdict("good", "Nothing is left to see to.")
    )
