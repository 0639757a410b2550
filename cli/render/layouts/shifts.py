"""The shifts."""

from msgspec.structs import asdict

from cli.render.document import Grid, Outline, columns, particulars, rows
from cli.render.layouts.pit_log import pit_log
from ledger.api.results.report import Report
from ledger.reports.shifts import ShiftList, ShiftView


def standing(status: str, signed_off: object) -> str:
    """In the JSON, `final` says only that everything has been counted."""
    return "signed off" if signed_off else "counted" if status == "final" else status


def shift_list(report: Report[ShiftList]) -> Outline:
    shown = columns("shift", "status", "opened", "closed", "tables", "signed_off_by")
    shifts = [
        asdict(shift) | {"status": standing(shift.status, shift.signed_off_by)} for shift in report.figures.shifts
    ]
    grid = Grid("Shifts", shown, shifts, empty="None yet. `pitbook shift open day` opens one.")
    return Outline("Shifts", [grid])


def shift_view(report: Report[ShiftView]) -> Outline:
    shift = report.figures
    shown = columns("table", "status", "dealer", "rounds", "box_counted", win_logged="Win by the log")
    return Outline(
        shift.shift,
        [
            particulars(shift, but=["tables", "pit_log"], status=standing(shift.status, shift.signed_off_by)),
            Grid("Tables", shown, rows(shift.tables)),
            *pit_log(shift.pit_log),
        ],
    )
