"""The end-of-shift report, the day's, the reconciliation and the exceptions: four views of one review."""

from collections.abc import Sequence
from decimal import Decimal

from engine.accounting.money import percent
from engine.commands.shifts import shift_under_audit
from engine.streams.day import Shift
from ledger.analysis.luck import Luck
from ledger.reports.model import Chart, Column, Figures, Grid, Report, Row, Section, Verdict, columns
from ledger.reports.paper import marker_grid, marker_row, slip_grid
from ledger.reports.review import Review
from ledger.reports.verdict import findings_grid, verdict
from ledger.state.snapshot import Clerk

_SUMMED = (
    "opener", "fills", "credits", "closer", "box", "drop", "win_counted", "win_logged",
    "win_unlogged", "markers_issued", "markers_repaid_chips", "markers_repaid_cash", "tokes",
)  # fmt: skip
_TABLE = [Column("label", "Table")]
_STATUSES = ("open", "provisional", "final")


def shift_report(clerk: Clerk, name: str | None) -> Report:
    shift = clerk.pit.shift(name)
    review, sections = _in_full(clerk, [shift])
    facts = review.row_of(review.shifts[0]) | {"totals": _totals(review)}
    signatures = ["Pit boss", "Shift manager", "Auditor"]
    return clerk.report(f"Shift report, {shift.name} ({facts['status']})", sections, facts, verdict(review), signatures)


def day_report(clerk: Clerk, typed: str | None) -> Report:
    day = clerk.day(typed)
    review, sections = _in_full(clerk, list(day.shifts.values()))
    shifts = [review.row_of(shift) | _totals(review, shift) for shift in review.shifts]
    shown = columns(
        "shift", "status", "rounds", "drop", win_counted="Win", hold_percent="Hold %", signed_off_by="Signed off"
    )
    sections.insert(1, Grid("Shifts", shown, shifts, "shifts"))
    status = min((shift["status"] for shift in shifts), key=_STATUSES.index)
    facts = {"day": day.day, "status": status, "signed_off": day.signed_off, "totals": _totals(review)}
    return clerk.report(
        f"Day report, {day.day} ({status})", sections, facts, verdict(review), ["Casino manager", "Auditor"]
    )


def reconciliation(clerk: Clerk, name: str | None) -> Report:
    review = Review(clerk, [shift_under_audit(clerk.pit, name)])
    shift = review.shifts[0]
    trays = Grid(
        "What each tray should hold",
        _TABLE
        + columns(
            opener="Opener",
            fills="+ Fills",
            credits="- Credits",
            buy_ins="- Buy-ins",
            markers_issued="- Markers",
            markers_repaid_chips="+ Repaid",
            win_logged="+ Win",
            tray_expected="= Expected",
        ),
        review.tables,
        "tables",
    )
    boxes = Grid(
        "What each box should hold",
        _TABLE + columns(buy_ins="Buy-ins", markers_repaid_cash="+ Repaid in cash", box_expected="= Expected"),
        review.tables,
        note="Counts are blind: an expected figure is shown once its count is stored.",
    )
    sections = [_variances(review), *_explaining(review), trays, boxes]
    facts = review.row_of(shift) | {"reconciled": not review.outstanding}
    return clerk.report(f"Reconciliation, {shift.name} ({facts['status']})", sections, facts, verdict(review))


def exceptions_report(clerk: Clerk, period: str | None) -> Report:
    name, shifts = clerk.period(period)
    exceptions = Review(clerk, shifts).exceptions
    found = len(exceptions.rows)
    said = (
        Verdict("warn", f"{found} to read.")
        if found
        else Verdict("good", "No exceptions. Any variances are in `pitbook audit reconcile`.")
    )
    return clerk.report(f"Exceptions, {name}", exceptions.grids(), {"period": name}, said, ["Auditor"])


def _totals(review: Review, shift: Shift | None = None) -> Row:
    """A total with an unknown part is unknown. Variances have no total: they can cancel."""
    rows = [row for row in review.tables if shift is None or row["shift"] == shift.name]
    zero, digits = review.clerk.currency.decimal(0), review.clerk.currency.digits
    totals: dict[str, Decimal | None] = {
        part: None if any(row[part] is None for row in rows) else sum((row[part] for row in rows), zero)
        for part in _SUMMED
    }
    win, drop = totals["win_counted"], totals["drop"]
    hold = None if win is None or drop is None else percent(int(win.scaleb(digits)), int(drop.scaleb(digits)))
    return {**totals, "hold_percent": hold, "rounds": sum(row["rounds"] for row in rows)}


def _in_full(clerk: Clerk, shifts: Sequence[Shift]) -> tuple[Review, list[Section]]:
    luck = Luck(clerk)
    review = Review(clerk, shifts, luck.add)
    totals, pit = _totals(review), clerk.pit
    headlines = {
        "Drop": "drop",
        "Win, counted": "win_counted",
        "Win, logged": "win_logged",
        "Hold %": "hold_percent",
        "Rounds": "rounds",
    }
    repaid = {"markers_repaid_chips": "Repaid, chips"} if totals["markers_repaid_chips"] else {}
    master = Grid(
        "Master game sheet",
        _TABLE
        + columns("opener", "fills", "credits", "closer", "drop", **repaid, win_counted="Win", hold_percent="Hold %"),
        review.tables,
        "tables",
        totals,
        "Win is closer - opener + credits - fills + drop, less markers repaid in chips.",
        empty="No table opened.",
    )
    play = Grid(
        "Play and credit",
        _TABLE
        + columns(
            rounds="Rounds",
            logged_percent="Logged %",
            win_logged="Logged win",
            win_unlogged="By count",
            markers_issued="Markers",
            markers_repaid_chips="Repaid, chips",
            markers_repaid_cash="Repaid, cash",
            tokes="Tokes",
        ),
        review.tables,
        totals=totals,
        note="By count is the win of any time when the hand log was off. It is part of the logged win.",
    )
    markers = [marker_row(clerk, pit.patron(id), pit.patron(id).markers[serial]) for id, serial in review.markers]
    notes = [
        {"time": clerk.time(note.at), "by": note.by, "note": note.text}
        for shift in review.shifts
        for note in shift.notes
    ]
    return review, [
        Figures("", [(label, totals[part]) for label, part in headlines.items()]),
        master,
        _variances(review),
        *_explaining(review),
        Chart(
            "The win through time",
            review.win_through_time(),
            "win_through_time",
            "By the log, and by the counts where it was off.",
        ),
        play,
        slip_grid(clerk, review.slips),
        marker_grid("Markers, as they stand now", markers),
        *review.exceptions.grids(),
        *luck.sections(),
        Grid("Auditor's notes", columns("time", "by", "note"), notes, "notes"),
    ]


def _variances(review: Review) -> Grid:
    shown = columns(
        tray_expected="Tray expected",
        closer="Closer",
        tray_variance="Tray variance",
        box_expected="Box expected",
        box="Box",
        box_variance="Box variance",
    )
    return Grid(
        "Counts against the log",
        _TABLE + shown,
        review.tables,
        note="A minus is short. Variances are never netted.",
    )


def _explaining(review: Review) -> list[Section]:
    """Only the grids that have something to say, beside the findings."""
    corrected = [
        row
        for row in review.tables
        if (row["tray_variance_before"], row["box_variance_before"]) != (row["tray_variance"], row["box_variance"])
    ]
    placed = [
        {
            **row,
            **stretch,
            "rounds": f"{stretch['first_round']} to {stretch['last_round']}" if stretch["first_round"] else "none",
        }
        for row in review.tables
        for stretch in row["stretches"]
        if stretch["variance"]
    ]
    leads = [
        {**row, **suspect}
        for row in review.tables
        if row["tray_variance"] or row["box_variance"]
        for suspect in row["suspects"] or [{"kind": "", "detail": "Nothing in the log explains this."}]
    ]
    before = columns(
        tray_variance_before="Tray, before",
        tray_variance="Tray, after",
        box_variance_before="Box, before",
        box_variance="Box, after",
    )
    grids = [
        Grid("Variances before and after corrections", _TABLE + before, corrected),
        Grid("Between which counts", _TABLE + columns("from", "to", "rounds", "dealers", "variance"), placed),
        Grid(
            "Leads",
            _TABLE + columns("kind", detail="What would fit"),
            leads,
            note="Best first. A lead fits the figures: it is no proof, and accuses nobody.",
        ),
    ]
    return [*(grid for grid in grids if grid.rows), findings_grid(review)]
