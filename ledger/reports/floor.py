"""The floor and its tables as they stand. Counts are blind, so nothing here adds up to an expected figure."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from engine.accounting.findings import Finding, findings, status
from engine.accounting.reconcile import reconcile, spans, tray_is_low, variance_so_far
from engine.commands.command import a
from engine.refusal import Refusal
from engine.streams.day import Shift
from engine.streams.fold import fold
from engine.table.players import is_guest
from engine.table.state import Table, label, shift_of
from ledger.log.codec import instant, to_entry
from ledger.narration.phrases import off_by
from ledger.reports.felt import table_felt
from ledger.reports.model import Figures, Grid, Report, Row, columns, particulars
from ledger.state.snapshot import Clerk

BREAK_AFTER = timedelta(minutes=60)


def _roughly(amount: int) -> int:
    """To two figures: enough to run a pit by, and nothing to copy onto a count sheet."""
    return round(amount, 2 - len(str(abs(amount))))


def table_row(clerk: Clerk, table: Table, at: datetime | None = None) -> Row:
    limits, until = table.limits[-1], table.closer.time if table.closer else at or clerk.now
    hours = max((until - table.counts[0].time).total_seconds(), 600) / 3600
    return {
        "table": table.name,
        "status": "closed" if table.closer else "open",
        "shift": table.opening.shift,
        "dealer": None if table.closer else table.dealer,
        "players": len(table.players),
        "minimum": clerk.money(limits.minimum),
        "maximum": clerk.money(limits.maximum),
        "limits": f"{clerk.currency.word(limits.minimum)}-{clerk.currency.word(limits.maximum)}",
        "rules": table.opening.rules_name,
        "log": "hands" if table.logged else "none",
        "rounds": table.rounds,
        "pace": round(table.rounds / hours),
        "drop_estimate": None
        if table.closer
        else clerk.money(_roughly(table.flow("buy_ins") + table.flow("markers_issued"))),
        "win_logged": clerk.money(reconcile(table).win_logged),
    }


def alerts(clerk: Clerk, only: Table | None = None) -> Iterator[Row]:
    pit, settings, today = clerk.pit, clerk.casino.settings, clerk.calendar.gaming_day(clerk.now)

    def alert(table: str, kind: str, detail: str) -> Row:
        return {"table": table, "kind": kind, "detail": detail}

    for table in pit.open_tables() if only is None else [] if only.closer else [only]:
        if tray_is_low(table, settings.low_tray_percent):
            yield alert(table.name, "low-tray", "The tray is running low.")
        if table.deal.round.shoe.overdrawn(table.game.rules.decks):
            yield alert(table.name, "impossible-card", "This shoe has shown a card that it cannot hold.")
        if (dealt := clerk.now - table.dealer_since) >= BREAK_AFTER:
            yield alert(
                table.name, "break-due", f"{table.dealer} has dealt for {dealt // timedelta(minutes=1)} minutes."
            )
        if pit.person(table.dealer).locked(clerk.now):
            yield alert(table.name, "locked-out", f"{table.dealer} is locked out, and cannot key or sign.")
        if variance := variance_so_far(table):
            yield alert(table.name, "variance", f"The tray was {off_by(variance, clerk.currency)} at its last count.")
        if not table.logged and table.opening.logged:
            yield alert(table.name, "log-off", "The hand log is off.")
        for name, player in table.players.items():
            if settings.is_large(player.cash_on(today) if is_guest(name) else pit.patron(name).cash.get(today, 0)):
                yield alert(table.name, "large-cash", f"{name} is past the large-cash threshold today.")
    for slip in map(pit.slip, pit.floor.unfinished):
        if only and slip.table != only.name:
            continue
        yield alert(
            slip.table, "waiting-slip", f"{slip.kind.capitalize()} {slip.serial} waits for {a(slip.awaits[0])}."
        )


def floor_status(clerk: Clerk) -> Report:
    floor = clerk.pit.floor
    rows = [table_row(clerk, table) for table in clerk.pit.open_tables()]
    boxes = [f"{label(stream)} of {shift_of(stream)}" for stream in floor.uncounted]
    figures = Figures(clerk.casino.name, [("Open shifts", ", ".join(floor.open_shifts) or "none")])
    if boxes:
        figures.items.append(("Boxes to count", ", ".join(boxes)))
    recent = dict.fromkeys(filter(None, [floor.last_closed, *floor.open_shifts]))
    for shift in map(clerk.pit.shift, recent):
        if unexplained := sum(bool(found.amount) and not found.explanation for found in findings(clerk.pit, shift)):
            figures.items.append(("Unexplained variances", f"{unexplained}: pitbook audit reconcile {shift.name}"))
    tables = Grid(
        "Open tables",
        columns(
            "table",
            "dealer",
            "players",
            "limits",
            "rounds",
            pace="An hour",
            drop_estimate="Drop, about",
            win_logged="Win",
        ),
        rows,
        "tables",
        empty="None. `pitbook table open` opens one."
        if floor.open_shifts
        else "None. `pitbook shift open day` starts a shift.",
    )
    waiting = Grid("Alerts", columns("table", "detail"), list(alerts(clerk)), "alerts")
    return clerk.report(
        "The floor", [figures, tables, waiting], {"shifts": list(floor.open_shifts), "uncounted_boxes": boxes}
    )


def table_list(clerk: Clerk) -> Report:
    rows = [table_row(clerk, clerk.pit.opening(post.opening)) for post in clerk.pit.floor.tables.values()]
    shown = columns("table", "status", "shift", "dealer", "limits", "rules", "log")
    return clerk.report(
        "Tables", [Grid("Tables", shown, rows, "tables", empty="None yet. `pitbook table open` opens one.")]
    )


def table_at(clerk: Clerk, name: str, at: str | None) -> tuple[Table, int]:
    """The table after a position or at a time, replayed from the log, and the position that it stands at."""
    by_time = at is not None and not (at.isascii() and at.isdigit())
    head = clerk.pit.position
    last = head if at is None or by_time else int(at[:19])
    if last > head:
        raise Refusal("unknown-position", f"The log ends at position {head}.")
    for opening in clerk.openings(name):
        if at is not None and by_time:
            # A time that is typed to the second or the minute takes in that whole second.
            last = clerk.store.last_position_of(
                opening.stream, by=instant(clerk.moment(at) + timedelta(milliseconds=999))
            )
        if opening.counts[0].position <= last:
            return fold(opening.stream, map(to_entry, clerk.store.rows_of(opening.stream, last=last))), last
    raise Refusal(
        "unknown-position",
        f"{opening.name} had not opened by then: it first opened at entry {opening.counts[0].position}.",
    )


def players_of(clerk: Clerk, table: Table) -> list[Row]:
    return [
        {
            "seats": table.seats_of(name),
            "player": name,
            **{
                part: clerk.money(getattr(player, part))
                for part in ("brought", "bought", "won", "tipped", "repaid", "position")
            },
        }
        for name, player in sorted(table.players.items(), key=lambda seated: table.seats_of(seated[0]))
    ]


def table_view(clerk: Clerk, name: str, at: str | None) -> Report:
    table, position = table_at(clerk, name, at)
    then = None if at is None else clerk.pit.entry(position)
    row, felt, shoe = table_row(clerk, table, then.stamp.at if then else None), table_felt(table), table.deal.round.shoe
    kind = "virtual" if table.game.virtual else "live"
    figures = Figures(
        f"{table.name}, {row['status']}" + (f", as it was at entry {position}" if at is not None else ""),
        [
            ("Shift", table.opening.shift),
            ("Game", f"{row['rules']} rules, {row['limits']}, dealt by {table.dealer}"),
            (
                "Shoe",
                f"{kind}, {shoe.dealt} of {felt['shoe']['cards']} cards out" if table.logged else "the hand log is off",
            ),
            ("Rounds", str(table.rounds)),
            ("Logged win", "unknown" if row["win_logged"] is None else f"{row['win_logged']:,}"),
        ],
    )
    seated = Grid(
        "Players",
        columns("seats", "player", "brought", "bought", "won", "tipped", "repaid", "position"),
        players_of(clerk, table),
        "players",
        empty="Nobody is seated.",
    )
    return clerk.report(table.name, [figures, seated], row | felt | {"position": position})


def count_list(clerk: Clerk, name: str, shift: str | None) -> Report:
    tables = [clerk.pit.table(name)] if shift is None else clerk.pit.openings(name, clerk.pit.shift(shift))
    rows = []
    for table in tables:
        swings = [None, *(span.swing if span.stretch.logged else None for span in spans(table))]
        rows += [
            {
                "position": count.position,
                "time": clerk.time(count.time),
                "count": table.count_kind(number),
                "total": clerk.money(count.total),
                "variance": clerk.money(swings[number]),
                "chips": clerk.currency.spell_chips(count.chips),
                "stacks": clerk.currency.spell_chips(count.chips).split(","),
            }
            for number, count in enumerate(table.counts)
        ]
    title = f"Counts of {tables[0].name} in {tables[0].opening.shift}"
    shown = columns(position="Entry") + columns("time", "count", "total", "variance", stacks="Chips")
    return clerk.report(title, [Grid(title, shown, rows, "counts", note="Each variance is since the count before.")])


def shift_row(clerk: Clerk, shift: Shift, found: list[Finding]) -> Row:
    return {
        "shift": shift.name,
        "status": status(shift, found),
        "opened": clerk.time(shift.opened_at),
        "closed": clerk.time(shift.closed_at),
        "signed_off_by": shift.signed_off.by if shift.signed_off else None,
    }


def shift_list(clerk: Clerk, days: int) -> Report:
    rows = [
        shift_row(clerk, shift, findings(clerk.pit, shift)) | {"tables": len(shift.openings)}
        for day in clerk.days()[-days:]
        for shift in clerk.pit.day(day).shifts.values()
    ]
    shown = columns("shift", "status", "opened", "closed", "tables", "signed_off_by")
    return clerk.report(
        "Shifts", [Grid("Shifts", shown, rows, "shifts", empty="None yet. `pitbook shift open day` opens one.")]
    )


def shift_view(clerk: Clerk, name: str | None) -> Report:
    shift = clerk.pit.shift(name)
    facts = shift_row(clerk, shift, findings(clerk.pit, shift))
    rows = [
        table_row(clerk, table) | {"box_counted": table.box is not None}
        for table in map(clerk.pit.opening, shift.openings)
    ]
    shown = columns("table", "status", "dealer", "rounds", "box_counted", win_logged="Logged win")
    return clerk.report(shift.name, [particulars(facts), Grid("Tables", shown, rows, "tables")], facts)
