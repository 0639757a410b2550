"""Slips and markers: the paper that goes with chips and credit."""

from collections.abc import Iterable
from datetime import timedelta

from engine.refusal import Refusal, listed
from engine.streams import patron as patrons
from engine.streams import slip as slips
from engine.streams.patron import Marker, Patron
from engine.streams.slip import Slip
from engine.table.state import shift_of
from ledger.reports.model import Grid, Report, Row, Verdict, columns, particulars
from ledger.state.snapshot import Clerk

OVERDUE = timedelta(hours=24)


def slip_row(clerk: Clerk, slip: Slip) -> Row:
    awaits = slip.awaits[0] if slip.awaits else None
    return {
        "serial": slip.serial,
        "kind": slip.kind,
        "table": slip.table,
        "shift": shift_of(slip.opening),
        "raised": clerk.time(slip.raised),
        "chips": clerk.currency.spell_chips(slip.chips),
        "amount": clerk.money(slip.amount),
        "status": slip.status,
        "signed": list(slip.signed),
        "waits_for": f"dealer {clerk.pit.table(slip.table).dealer}" if awaits == "dealer" else awaits,
        "variance": clerk.money(slip.variance),
        "void_reason": slip.void,
    }


def slip_grid(clerk: Clerk, serials: Iterable[int]) -> Grid:
    rows = [slip_row(clerk, clerk.pit.slip(serial)) for serial in sorted(serials)]
    shown = columns("serial", "kind", "table", "amount", "status", "variance", signed="Signed by")
    return Grid("Fills and credits", shown, rows, "slips")


def slip_list(clerk: Clerk, *, everything: bool) -> Report:
    floor = clerk.pit.floor
    serials = {*floor.unfinished, *(range(max(floor.slips - 199, 1), floor.slips + 1) if everything else ())}
    rows = [slip_row(clerk, clerk.pit.slip(serial)) for serial in sorted(serials)]
    shown = columns("serial", "kind", "table", "amount", "raised", "status", "waits_for")
    title = "The latest slips" if everything else "Slips that wait"
    return clerk.report(title, [Grid(title, shown, rows, "slips", empty="None. --all lists the finished ones too.")])


def story(clerk: Clerk, stream: str, serial: int | None = None) -> Grid:
    rows = [
        {
            "position": entry.position,
            "time": clerk.time(entry.stamp.time),
            "by": entry.stamp.people,
            "what": clerk.tell(event),
        }
        for entry in clerk.entries(stream)
        for event in entry.events
        if serial is None or (isinstance(event, patrons.MarkerEvent) and event.serial == serial)
    ]
    return Grid("History", columns(position="Entry") + columns("time", "by", "what"), rows[-100:], "history")


def slip_view(clerk: Clerk, serial: int) -> Report:
    row = slip_row(clerk, clerk.pit.slip(serial))
    return clerk.report(f"Slip {serial}", [particulars(row), story(clerk, slips.stream(serial))], row)


def slips_report(clerk: Clerk, period: str | None) -> Report:
    name, shifts = clerk.period(period)
    serials = {serial for shift in shifts for serial in shift.slips}
    # The series is checked against the log itself: another shift's slips may lie between these.
    series = range(min(serials), max(serials) + 1) if serials else range(0)
    gaps = [serial for serial in series if not clerk.store.last_position_of(slips.stream(serial))]
    grid = slip_grid(clerk, serials - set(gaps))
    unfinished = [row["serial"] for row in grid.rows if row["waits_for"]]
    if gaps:
        verdict = Verdict("bad", f"The series has a gap: the log has no slip {listed(gaps)}.")
    else:
        whole = f"Serials {series[0]} to {series[-1]} run without a gap." if serials else "No slips were raised."
        verdict = (
            Verdict("warn", f"{whole} Unfinished: {listed(unfinished)}.") if unfinished else Verdict("good", whole)
        )
    return clerk.report(f"Slips, {name}", [grid], {"period": name, "gaps": gaps}, verdict)


def marker_row(clerk: Clerk, debtor: Patron, marker: Marker) -> Row:
    state = "in the pit" if marker.in_pit else "at the cage" if marker.at_cage else "paid"
    return {
        "serial": marker.serial,
        "patron": debtor.id,
        "table": marker.table,
        "day": clerk.calendar.gaming_day(marker.issued),
        "issued": clerk.time(marker.issued),
        "amount": clerk.money(marker.amount),
        "in_pit": clerk.money(marker.in_pit),
        "at_cage": clerk.money(marker.at_cage),
        "status": "reversed" if marker.cancelled else state,
        "overdue": bool(marker.in_pit) and clerk.now - marker.issued > OVERDUE,
    }


def marker_grid(title: str, rows: list[Row]) -> Grid:
    shown = columns(
        "serial", "patron", "table", "day", "amount", in_pit="In the pit", at_cage="At the cage", status="Status"
    )
    totals = {part: sum(row[part] for row in rows) for part in ("amount", "in_pit", "at_cage")}
    return Grid(title, shown, sorted(rows, key=lambda row: row["serial"]), "markers", totals)


def open_markers(clerk: Clerk) -> list[Row]:
    debtors = map(clerk.pit.patron, clerk.pit.floor.borrowers)
    return [
        marker_row(clerk, debtor, marker) for debtor in debtors for marker in debtor.markers.values() if marker.owed
    ]


def markers_report(clerk: Clerk, *, everything: bool = False) -> Report:
    if everything:
        rows = [
            marker_row(clerk, debtor, marker)
            for debtor in clerk.pit.every("patron")
            for marker in debtor.markers.values()
        ]
    else:
        rows = open_markers(clerk)
    overdue = sorted(row["serial"] for row in rows if row["overdue"])
    verdict = (
        Verdict("warn", f"Still in the pit after 24 hours: marker {listed(overdue)}.")
        if overdue
        else Verdict("good", "No marker has been in the pit for more than 24 hours.")
    )
    title = "Markers" if everything else "Open markers"
    return clerk.report(title, [marker_grid(title, rows)], verdict=verdict)


def marker_view(clerk: Clerk, serial: int) -> Report:
    debtor = next((debtor for debtor in clerk.pit.every("patron") if serial in debtor.markers), None)
    if debtor is None:
        raise Refusal("unknown-marker", f"There is no marker {serial}. `pitbook marker list --all` lists them.")
    row = marker_row(clerk, debtor, debtor.markers[serial])
    return clerk.report(f"Marker {serial}", [particulars(row), story(clerk, patrons.stream(debtor.id), serial)], row)
