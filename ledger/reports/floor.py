"""The floor and its tables as they stand. Counts are blind, so nothing here adds up to an expected figure."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from decimal import Decimal

from msgspec.structs import asdict

from engine.accounting.findings import Finding, findings, status
from engine.accounting.reconcile import reconcile, spans, tray_is_low, variance_so_far
from engine.blackjack import spots
from engine.commands.command import a
from engine.refusal import Refusal
from engine.streams.day import Shift, day_of
from engine.table.positions import is_guest
from engine.table.state import Table, label, shift_of
from ledger.api.queries import AUDIT, ON_THE_FLOOR
from ledger.api.results.floor import (
    Alert,
    CountLine,
    CountList,
    FloorView,
    ListedShift,
    PlayerLine,
    ShiftLine,
    ShiftList,
    ShiftTable,
    ShiftView,
    TableLine,
    TableList,
    TableView,
)
from ledger.api.results.report import Report
from ledger.narration.of_the_pit import spelled_rotation
from ledger.narration.phrases import because, left_open, off_by
from ledger.reports.felt import table_felt
from ledger.reports.pit_log import pit_notes
from ledger.state.snapshot import Snapshot

BREAK_AFTER = timedelta(minutes=60)


def _roughly(amount: int) -> int:
    """To two figures: enough to run a pit by, and nothing to copy onto a count sheet."""
    return round(amount, 2 - len(str(abs(amount))))


def _box_waits(pit: Snapshot, table: Table) -> bool:
    """Whatever moment the table is shown at."""
    return table.stream in pit.floor.uncounted


def shows_chips(pit: Snapshot, table: Table) -> bool:
    """The players' buy-ins add up to what the box should hold."""
    return pit.viewer.may_be(*ON_THE_FLOOR) and not _box_waits(pit, table)


def table_line(pit: Snapshot, table: Table, at: datetime | None = None) -> TableLine:
    limits, until = table.limits[-1], table.closer.time if table.closer else at or pit.now
    hours = max((until - table.counts[0].time).total_seconds(), 600) / 3600
    return TableLine(
        table=table.name,
        status="closed" if table.closer else "open",
        shift=table.opened.shift,
        dealer=None if table.closer else table.dealer,
        players=len(table.seating.players),
        minimum=pit.money(limits.minimum),
        maximum=pit.money(limits.maximum),
        limits=f"{pit.currency.word(limits.minimum)}-{pit.currency.word(limits.maximum)}",
        rules=table.opened.rules_name,
        game=table.opened.game_name,
        shoe_kind=table.game.shoe,
        log="hands" if table.logged else "money" if table.money_only else "none",
        rounds=table.rounds,
        pace=round(table.rounds / hours),
        drop_estimate=None
        if table.closer or _box_waits(pit, table) or not pit.viewer.sees_estimates
        else pit.money(_roughly(table.flow("buy_ins") + table.flow("markers_issued"))),
        win_logged=pit.money(reconcile(table).win_logged) if pit.viewer.may_be(*AUDIT) else None,
    )


def alerts(pit: Snapshot, only: Table | None = None) -> Iterator[Alert]:
    settings, today = pit.casino.settings, pit.calendar.gaming_day(pit.now)
    for shift in map(pit.shift, pit.shifts.open):
        if shift.is_stale(pit.now, today) and (only is None or only.opened.shift == shift.name):
            yield Alert(only.name if only else "", "stale-shift", left_open(shift.name))
    for table in pit.open_tables() if only is None else [] if only.closer else [only]:
        for number, flag in table.flags.items():
            yield Alert(table.name, "flag", f"{flag.by} flagged round {number} for a boss.{because(flag.note)}")
        if tray_is_low(table, settings.low_tray_percent):
            yield Alert(table.name, "low-tray", "The tray is running low.")
        if table.deal.round.shoe.overdrawn(table.game.rules.decks):
            yield Alert(table.name, "impossible-card", "This shoe has shown a card that it cannot hold.")
        if (dealt := pit.now - table.dealer_since) >= BREAK_AFTER:
            yield Alert(
                table.name, "break-due", f"{table.dealer} has dealt for {dealt // timedelta(minutes=1)} minutes."
            )
        if pit.person(table.dealer).locked(pit.now):
            yield Alert(table.name, "locked-out", f"{table.dealer} is locked out, and cannot key or sign.")
        if variance := variance_so_far(table):
            yield Alert(table.name, "variance", f"The tray was {off_by(variance, pit.currency)} at its last count.")
        if not table.logged and table.opened.logged:
            yield Alert(table.name, "log-off", "The hand log is off.")
        for name, player in table.seating.players.items() if pit.viewer.may_be(*ON_THE_FLOOR) else ():
            if settings.is_large(player.cash_on(today) if is_guest(name) else pit.patron(name).cash.get(today, 0)):
                yield Alert(table.name, "large-cash", f"{name} is past the large-cash threshold today.")
            if not is_guest(name) and pit.patron(name).excluded:
                seat = spots.name(table.seats_of(name)[0])
                yield Alert(table.name, "excluded-patron", f"{name}, in seat {seat}, is excluded, and cannot bet.")
    for slip in map(pit.slip, pit.floor.unfinished):
        if only and slip.table != only.name:
            continue
        yield Alert(
            slip.table, "waiting-slip", f"{slip.kind.capitalize()} {slip.serial} waits for {a(slip.awaits[0])}."
        )


def floor_view(pit: Snapshot) -> Report[FloorView]:
    floor = pit.floor
    recent = [pit.shift(name) for name in dict.fromkeys(filter(None, [floor.last_closed, *floor.shifts.open]))]
    unexplained = {
        shift.name: sum(bool(found.amount) and found.is_open for found in findings(pit, shift)) for shift in recent
    }
    view = FloorView(
        shifts=list(floor.shifts.open),
        uncounted_boxes=[f"{label(stream)} of {shift_of(stream)}" for stream in floor.uncounted],
        tables=[table_line(pit, table) for table in pit.open_tables()],
        alerts=list(alerts(pit)),
        not_signed_off=sorted({day_of(shift) for shift in floor.changes if shift and shift not in floor.shifts.open}),
        rotation=spelled_rotation(pit.casino.rotation) or None,
        pit_log=pit_notes(pit, recent),
        unexplained={shift: count for shift, count in unexplained.items() if count},
    )
    return pit.report(view)


def table_list(pit: Snapshot) -> Report[TableList]:
    return pit.report(TableList([table_line(pit, pit.opening(post.opening)) for post in pit.floor.tables.values()]))


def table_at(pit: Snapshot, name: str, at: str | None) -> tuple[Table, int]:
    """The table after a position or at a time, replayed from the log, and the position that it stands at."""
    by_time = at is not None and not (at.isascii() and at.isdigit())
    head = pit.position
    last = head if at is None or by_time else int(at[:19])
    if last > head:
        raise Refusal("unknown-position", f"The log ends at position {head}.")
    # A time that is typed to the second or the minute takes in that whole second.
    by = pit.moment(at) + timedelta(milliseconds=999) if at is not None and by_time else None

    def had_begun(table: Table) -> bool:
        opened = pit.entry(table.counts[0].position)
        return opened is not None and (opened.stamp.at <= by if by else opened.position <= last)

    opening = pit.last_opening(name, had_begun)
    if opening is None:
        first = pit.last_opening(name, lambda table: table.opened.previous is None) or pit.table(name)
        raise Refusal(
            "unknown-position",
            f"{first.name} had not opened by then: it first opened at entry {first.counts[0].position}.",
        )
    last = pit.last_position_of(opening.stream, by) if by else last
    return pit.state_at(opening.stream, last), last


def _players(pit: Snapshot, table: Table) -> list[PlayerLine]:
    def money(amount: int | None) -> Decimal | None:
        return pit.money(amount) if shows_chips(pit, table) else None

    return [
        PlayerLine(
            seats=[seat for seat in table.seats_of(name) if seat not in spots.RIDER_AT],
            behind=[spots.box_of(seat) for seat in table.seats_of(name) if seat in spots.RIDER_AT],
            player=name,
            brought=money(player.brought),
            bought=money(player.bought),
            won=money(player.won),
            tipped=money(player.tipped),
            repaid=money(player.repaid),
            position=money(player.position),
            average=money(player.average or None),
            paused=player.paused,
        )
        for name, player in sorted(table.seating.players.items(), key=lambda seated: table.seats_of(seated[0]))
    ]


def table_view(pit: Snapshot, name: str, at: str | None) -> Report[TableView]:
    table, position = table_at(pit, name, at)
    then = None if at is None else pit.entry(position)
    line = table_line(pit, table, then.stamp.at if then else None)
    return pit.report(TableView(line, table_felt(table), _players(pit, table), table.dealer, position, at is not None))


def count_list(pit: Snapshot, name: str, shift: str | None) -> Report[CountList]:
    tables = [pit.table(name)] if shift is None else pit.openings(name, pit.shift(shift))
    lines = []
    for table in tables:
        swings = [None, *(span.swing if span.stretch.logged else None for span in spans(table))]
        lines += [
            CountLine(
                position=count.position,
                time=pit.time(count.time),
                count=table.count_kind(number),
                total=pit.money(count.total),
                variance=pit.money(swings[number]),
                chips=pit.currency.spell_chips(count.chips),
                stacks=pit.currency.spell_chips(count.chips).split(","),
            )
            for number, count in enumerate(table.counts)
        ]
    return pit.report(CountList(tables[0].name, tables[0].opened.shift, lines))


def shift_line(pit: Snapshot, shift: Shift, found: list[Finding]) -> ShiftLine:
    signed_off_by = shift.signed_off.by if shift.signed_off else None
    return ShiftLine(
        shift.name, status(shift, found), pit.time(shift.opened_at), pit.time(shift.closed_at), signed_off_by
    )


def shift_list(pit: Snapshot, days: int) -> Report[ShiftList]:
    lines = [
        ListedShift(**asdict(shift_line(pit, shift, findings(pit, shift))), tables=len(shift.openings))
        for day in pit.days()[-days:]
        for shift in pit.day(day).shifts.values()
    ]
    return pit.report(ShiftList(lines))


def shift_view(pit: Snapshot, name: str | None) -> Report[ShiftView]:
    shift = pit.shift(name)
    tables = [
        ShiftTable(**asdict(table_line(pit, table)), box_counted=table.drop_box.cash is not None)
        for table in map(pit.opening, shift.openings)
    ]
    line = shift_line(pit, shift, findings(pit, shift))
    return pit.report(ShiftView(**asdict(line), tables=tables, pit_log=pit_notes(pit, [shift])))
