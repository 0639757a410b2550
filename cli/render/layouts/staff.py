"""The staff."""

from cli.render.document import Grid, Outline, columns, particulars, rows
from cli.render.layouts.slips import history_grid
from ledger.api.results.report import Report
from ledger.reports.staff import PersonView, StaffDuties, StaffList


def _staff(staff: StaffList) -> Grid:
    personal = columns("full_name", "licence", licence_expires="Expires", licence_standing="Standing")
    shown = columns("name", "roles", "status", table="Dealing")
    shown += [column for column in personal if any(getattr(line, column.key) for line in staff.staff)]
    return Grid("Staff", shown, rows(staff.staff))


def staff_list(report: Report[StaffList]) -> Outline:
    return Outline("Staff", [_staff(report.figures)])


def staff_duties(report: Report[StaffDuties]) -> Outline:
    duties = Grid("What each role may do", columns("role", "may"), rows(report.figures.roles), tab="Roles")
    return Outline("Staff and what each may do", [_staff(report.figures), duties], ("Manager", "Auditor"))


def person_view(report: Report[PersonView]) -> Outline:
    person = report.figures
    return Outline(person.name, [particulars(person, but=["role", "history"]), history_grid(person.history)])
