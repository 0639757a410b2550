"""What deserves an alert as it is recorded, and what ends one. Those that only time raises are in reports/alerts.py."""

from collections.abc import Iterator, Sequence

from engine.accounting.reconcile import reconcile, spans, tray_is_low
from engine.commands.alerts import EndAlert, RaiseAlert
from engine.controls.findings import findings, opener_variance
from engine.event import Event
from engine.log import Entry, stream_kind
from engine.pit import Pit
from engine.streams import day, patron
from engine.streams.alerts import Alert, Kind
from engine.table import table_events as e
from engine.table.positions import is_guest
from engine.table.state import Table
from engine.visits import visit_of
from ledger.service.namesakes import namesakes
from ledger.service.only_writer import record_in_passing
from ledger.state.writer import Writer


def watch(pit: Writer, entries: Sequence[Entry]) -> None:
    """After a command's entries, and in the same transaction."""
    for id, barred in list(namesakes(pit, entries)):
        if _is_news(pit, alert := Alert("excluded-twin", f"{id} {barred}", who=id, of=barred)):
            record_in_passing(pit, RaiseAlert(alert), entries[0].stamp.at)
    for entry in entries:
        for alert in list(_alerts(pit, entry)):
            if _is_news(pit, alert):
                record_in_passing(pit, RaiseAlert(alert), entry.stamp.at)
        for key in list(_put_right(pit, entry)):
            if key in pit.alerts.open:
                record_in_passing(pit, EndAlert(key), entry.stamp.at)


def _is_news(pit: Pit, alert: Alert) -> bool:
    """An amount is worth telling again once it has doubled."""
    before = pit.alerts.amounts.get(alert.key)
    return before is None or (alert.amount is not None and alert.amount >= 2 * before > 0)


def _alerts(pit: Pit, entry: Entry) -> Iterator[Alert]:
    kind = stream_kind(entry.stream)
    if kind == "patron":
        for event in entry.events:
            yield from _of_a_patron(pit, entry, event)
    elif kind == "table":
        table = pit.opening(entry.stream)
        # All but the last of a round's events are cards and payouts.
        for event in entry.events[-1:] if entry.round else entry.events:
            yield from _at_a_table(pit, table, event)
        if tray_is_low(table, pit.casino.settings.low_tray_percent):
            yield Alert("low-tray", _since_it_was_filled(table), table.name)


def _since_it_was_filled(table: Table) -> str:
    return f"{table.stream} {len(table.stretches)} {table.flow('fills')}"


def _of_a_patron(pit: Pit, entry: Entry, event: Event) -> Iterator[Alert]:
    if isinstance(event, patron.PatronTurnedAway):
        yield Alert("turned-away", f"{event.patron} {event.table} {entry.stamp.day}", event.table, event.patron)
    elif isinstance(event, patron.PatronExcluded):
        for table in pit.open_tables():
            if event.patron in table.seating.players:
                yield Alert("excluded-patron", f"{table.stream} {entry.position}", table.name, event.patron)


def _at_a_table(pit: Pit, table: Table, event: Event) -> Iterator[Alert]:
    match event:
        case e.RoundSettled():
            for result in event.results:
                if _could_be_large(pit, table, result.player):
                    yield from _result(pit, table, result.player)
        case e.SittingReassigned(really=id) if (record := pit.record(id)) and record.excluded and table.seats_of(id):
            yield Alert("excluded-patron", f"{table.stream} sitting {event.sitting}", table.name, id)
        case e.LargeCashAlerted():
            subject = f"{event.player} {event.day} {table.name} {event.total}"
            yield Alert("large-cash", subject, table.name, event.player)
        case e.PlayerLeft(to=None) if event.player not in table.seating.players:
            chips = max(event.position, 0) if event.seen is None and table.logged else event.seen
            yield from _result(pit, table, event.player)
            yield from _owing(pit, table, event.player, chips)
        case e.TableClosed():
            yield from _shortages(pit, table)
            for number, flag in table.flags.items():
                if flag.position not in pit.alerts.answered:
                    yield Alert("flag", f"{table.stream} {number}", table.name, flag.by, of=str(number))
            if not event.rolled_to:
                for name in sorted(table.seating.sat & pit.floor.borrowers):
                    if not any(name in other.seating.players for other in pit.open_tables()):
                        yield from _owing(pit, table, name, None)
        case e.TableOpened() | e.TrayCounted() | e.BoxCounted() | e.TrayRecounted() | e.BoxRecounted():
            yield from _shortages(pit, table)


def _could_be_large(pit: Pit, table: Table, name: str) -> bool:
    """It is asked after every round, where joining a whole visit would cost too much."""
    player, record = table.seating.players.get(name), pit.record(name)
    earlier = sum(abs(sitting.won) for sitting in record.sittings) if record else 0
    return player is not None and abs(player.won) + earlier >= pit.casino.settings.result_to_alert


def _result(pit: Pit, table: Table, name: str) -> Iterator[Alert]:
    if visit := visit_of(pit, table, name):
        result = visit.logged_result if visit.result is None else visit.result
        if abs(result) >= pit.casino.settings.result_to_alert:
            kind: Kind = "large-win" if result > 0 else "large-loss"
            yield Alert(kind, f"{name} {visit.began.timestamp():.0f}", table.name, name, abs(result))


def _owing(pit: Pit, table: Table, name: str, chips: int | None) -> Iterator[Alert]:
    """What is owed at the cage is no news, unless they walk out with much of the means to pay it."""
    if is_guest(name) or name not in pit.floor.borrowers:
        return
    debtor = pit.patron(name)
    if any(marker.in_pit for marker in debtor.markers.values()) or (chips or 0) >= pit.casino.settings.large:
        subject = f"{name} {max(debtor.markers)} {table.stream}"
        yield Alert("left-with-marker", subject, table.name, name, debtor.owed, chips=chips)


def _short_by(pit: Pit, table: Table) -> dict[str, int]:
    tray = sum(span.swing for span in spans(table) if span.stretch.logged)
    return {"opener": -(opener_variance(pit, table) or 0), "tray": -tray, "box": -(reconcile(table).box_variance or 0)}


def _shortages(pit: Pit, table: Table) -> Iterator[Alert]:
    for place, amount in _short_by(pit, table).items():
        if amount >= pit.casino.settings.shortage_to_alert:
            yield Alert("shortage", f"{table.stream} {place}", table.name, amount=amount, of=place)


def _put_right(pit: Pit, entry: Entry) -> Iterator[str]:
    """The keys of the alerts that this entry has answered."""
    first = entry.events[0]
    if isinstance(first, day.VarianceExplained) and pit.alerts.open:
        for finding in findings(pit, pit.shift(first.shift)):
            if finding.explanation:
                yield f"shortage {finding.opening} {finding.kind.removesuffix('-variance')}"
    elif stream_kind(entry.stream) == "table" and (not entry.round or isinstance(first, e.Correction)):
        table, is_refilled = pit.opening(entry.stream), isinstance(first, e.FillReceived | e.TrayCounted)
        for alert in (each.alert for each in pit.alerts.open.values() if each.alert.table == table.name):
            # If the tray is still low, a new alert has just said so.
            if alert.kind == "low-tray" and is_refilled and alert.subject != _since_it_was_filled(table):
                yield alert.key
            if isinstance(first, e.EntryReversed) and _came_of_a_wrong_entry(pit, table, alert):
                yield alert.key
            if isinstance(first, e.CloseUndone) and _came_of_the_close(table, alert):
                yield alert.key
            if alert.subject == f"{table.stream} {alert.of}" and _short_by(pit, table).get(str(alert.of), 1) <= 0:
                yield alert.key


def _came_of_a_wrong_entry(pit: Pit, table: Table, alert: Alert) -> bool:
    settings, name = pit.casino.settings, str(alert.who)
    if alert.kind == "large-cash" and (pit.holds_cash(name) or name in table.seating.players):
        cash = pit.cash_of(name) if pit.holds_cash(name) else table.seating.players[name].cash
        return not any(settings.is_large(amount) for day, amount in cash.items() if f" {day} " in alert.subject)
    is_this_trays = alert.kind == "low-tray" and alert.subject == _since_it_was_filled(table)
    return is_this_trays and not tray_is_low(table, settings.low_tray_percent)


def _came_of_the_close(table: Table, alert: Alert) -> bool:
    is_back = alert.kind == "left-with-marker" and alert.who in table.seating.players
    return table.stream in alert.subject.split() and (is_back or alert.kind == "flag")
