"""The alerts that wait for an answer, and the notices that need none."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import islice

from msgspec import Struct

from engine.accounting.reconcile import tray_is_low, variance_so_far
from engine.blackjack import spots
from engine.controls.signatures import a
from engine.log import SERVER
from engine.streams import alerts
from engine.streams.alerts import Alert, AlertAnswered, Raised
from engine.table.positions import is_guest
from engine.table.state import Table
from ledger.api.queries import AUDIT, ON_THE_FLOOR, Query
from ledger.api.results.report import Report
from ledger.narration.of_alerts import of_an_alert
from ledger.narration.phrases import because, left_open, off_by
from ledger.state.snapshot import Snapshot

MOST_ANSWERED = 50
_OF_PLAYERS = (
    "large-win",
    "large-loss",
    "large-cash",
    "left-with-marker",
    "excluded-patron",
    "turned-away",
    "excluded-twin",
)


class AlertLine(Struct):
    """With no number in `alert`, it is a notice, which goes when its cause does."""

    table: str
    kind: str
    detail: str
    alert: int | None = None
    time: datetime | None = None
    who: str | None = None
    amount: Decimal | None = None


class AnsweredLine(AlertLine, kw_only=True):
    by: str | None
    """Nobody, where its cause was put right."""
    note: str | None


def open_alerts(pit: Snapshot, only: Table | None = None) -> list[Raised]:
    """The newest first."""
    raised = [each for each in pit.alerts.open.values() if only is None or each.alert.table == only.name]
    answered = set(pit.alerts.answered)
    overdue = [each for each in _waits(pit, only) if each.time <= pit.now and each.number not in answered]
    return sorted([*raised, *overdue], key=lambda each: (each.time, each.number), reverse=True)


def _tables(pit: Snapshot, only: Table | None) -> list[Table]:
    if only is None:
        return pit.open_tables()
    return [] if only.closer else [only]


def _waits(pit: Snapshot, only: Table | None) -> Iterator[Raised]:
    """Each with the time at which it becomes an alert. Doing what it waits for is its answer."""
    settings = pit.casino.settings
    wait, stint = timedelta(minutes=settings.wait_minutes), timedelta(minutes=settings.break_minutes)
    for table in _tables(pit, only):
        for number, flag in table.flags.items():
            flagged = Alert("flag", f"{table.stream} {number}", table.name, flag.by, of=str(number))
            yield Raised(flag.position, flag.time + wait, flagged)
        duty = pit.floor.duties[table.dealer]
        if (due := duty.since + stint) <= pit.now:
            yield Raised(duty.position, due, Alert("break-due", table.stream, table.name, table.dealer))
    for slip in map(pit.slip, pit.floor.unfinished):
        if only is None or slip.table == only.name:
            paper = f"{slip.kind.capitalize()} {slip.serial}"
            waiting = Alert("waiting-slip", str(slip.serial), slip.table, a(slip.awaits[0]), of=paper)
            yield Raised(slip.position, slip.raised + wait, waiting)


def _line(pit: Snapshot, raised: Raised) -> AlertLine:
    alert, detail = raised.alert, of_an_alert(raised.alert, pit.currency)
    if alert.kind == "break-due":
        minutes = (pit.now - raised.time) // timedelta(minutes=1) + pit.casino.settings.break_minutes
        detail = f"{alert.who} has dealt for {minutes} minutes."
    elif alert.kind == "flag" and (flag := pit.opening(alert.subject.split()[0]).flags.get(int(str(alert.of)))):
        detail += because(flag.note)
    who = None if alert.kind == "waiting-slip" else alert.who
    return AlertLine(
        alert.table or "", alert.kind, detail, raised.number, pit.time(raised.time), who, pit.money(alert.amount)
    )


def alert_lines(pit: Snapshot, raised: Iterable[Raised]) -> list[AlertLine]:
    sees_players = pit.viewer.may_be(*ON_THE_FLOOR)
    return [_line(pit, each) for each in raised if sees_players or each.alert.kind not in _OF_PLAYERS]


def alerts_and_notices(pit: Snapshot, only: Table | None = None, most: int | None = None) -> list[AlertLine]:
    """A notice is left out where an alert says the same."""
    lines = alert_lines(pit, open_alerts(pit, only)[:most])
    told = {(line.table, "variance" if line.kind == "shortage" else line.kind) for line in lines}
    answered = set(pit.alerts.answered)
    early = [each for each in _waits(pit, only) if each.time > pit.now or each.number in answered]
    waiting = [AlertLine(line.table, line.kind, line.detail) for line in alert_lines(pit, early)]
    return [*lines, *(each for each in _notices(pit, only) if (each.table, each.kind) not in told), *waiting]


def _notices(pit: Snapshot, only: Table | None) -> Iterator[AlertLine]:
    today = pit.calendar.gaming_day(pit.now)
    for shift in map(pit.shift, pit.shifts.open):
        if shift.is_stale(pit.now, today) and (only is None or only.opened.shift == shift.name):
            yield AlertLine(only.name if only else "", "stale-shift", left_open(shift.name))
    for table in _tables(pit, only):
        if tray_is_low(table, pit.casino.settings.low_tray_percent):
            yield AlertLine(table.name, "low-tray", "The tray is running low.")
        if table.deal.round.shoe.overdrawn(table.game.rules.decks):
            yield AlertLine(table.name, "impossible-card", "This shoe has shown a card that it cannot hold.")
        if pit.person(table.dealer).locked(pit.now):
            yield AlertLine(table.name, "locked-out", f"{table.dealer} is locked out, and cannot key or sign.")
        if variance := variance_so_far(table):
            yield AlertLine(table.name, "variance", f"The tray was {off_by(variance, pit.currency)} at its last count.")
        if not table.logged and table.opened.logged:
            yield AlertLine(table.name, "log-off", "The hand log is off.")
        if not pit.viewer.may_be(*ON_THE_FLOOR):
            continue
        for name in table.seating.players:
            if not is_guest(name) and pit.patron(name).excluded:
                seat = spots.name(table.seats_of(name)[0])
                yield AlertLine(table.name, "excluded-patron", f"{name}, in seat {seat}, is excluded, and cannot bet.")


class AlertList(Struct):
    alerts: list[AlertLine]
    answered: list[AnsweredLine]


class ListAlerts(Query[Report[AlertList]], frozen=True):
    roles = AUDIT
    cost = "brief"
    answered: bool = False
    """The latest of those too."""

    def answer(self, pit: Snapshot) -> Report[AlertList]:
        answered = list(islice(_answered(pit), MOST_ANSWERED)) if self.answered else []
        return pit.report(AlertList(alert_lines(pit, open_alerts(pit)), answered))


def _answered(pit: Snapshot) -> Iterator[AnsweredLine]:
    for entry in pit.entries_backwards(alerts.STREAM):
        if isinstance(event := entry.events[0], AlertAnswered):
            alert, by = event.alert, entry.stamp.actor
            yield AnsweredLine(
                alert.table or "",
                alert.kind,
                of_an_alert(alert, pit.currency),
                event.number,
                pit.time(entry.stamp.time),
                by=None if by == SERVER else by,
                note=event.note,
            )
