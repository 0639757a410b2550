"""The staff, the patrons and the settings."""

from cli.render.document import Figures, Grid, Outline, columns, particulars, rows
from cli.render.layouts.floor import pit_log
from cli.render.layouts.paper import history_grid, marker_grid
from cli.render.layouts.players import visit_grid
from ledger.api.results.people import (
    PatronList,
    PatronView,
    PersonView,
    SettingsView,
    ShownSettings,
    StaffDuties,
    StaffList,
    TerminalList,
)
from ledger.api.results.report import Report


def _staff(staff: StaffList) -> Grid:
    return Grid("Staff", columns("name", "roles", "status", table="Dealing"), rows(staff.staff))


def staff_list(report: Report[StaffList]) -> Outline:
    return Outline("Staff", [_staff(report.figures)])


def staff_duties(report: Report[StaffDuties]) -> Outline:
    duties = Grid("What each role may do", columns("role", "may"), rows(report.figures.roles), tab="Roles")
    return Outline("Staff and what each may do", [_staff(report.figures), duties], ("Manager", "Auditor"))


def person_view(report: Report[PersonView]) -> Outline:
    person = report.figures
    return Outline(person.name, [particulars(person, but=["role", "history"]), history_grid(person.history)])


def terminal_list(report: Report[TerminalList]) -> Outline:
    found, shown = report.figures, columns("name", "status", "read_only", "added_by")
    note = f"The server's fingerprint is {found.fingerprint}" if found.fingerprint else ""
    empty = "None. `pitbook terminal add NAME` adds one."
    return Outline("Terminals", [Grid("Terminals", shown, rows(found.terminals), note=note, empty=empty)])


def patron_list(report: Report[PatronList]) -> Outline:
    shown = columns("patron", "name", "credit", "owed", "excluded")
    return Outline("Patrons", [Grid("Patrons", shown, rows(report.figures.patrons))])


def patron_view(report: Report[PatronView]) -> Outline:
    patron = report.figures
    left_out = ["markers", "visits", "pit_log", *(["credit_today"] if patron.credit_today == patron.credit else [])]
    return Outline(
        patron.patron,
        [
            particulars(patron, but=left_out),
            marker_grid("Open markers", patron.markers),
            visit_grid(patron.visits, columns("day", "tables")),
            *pit_log(patron.pit_log),
        ],
    )


def settings_view(report: Report[SettingsView]) -> Outline:
    settings = report.figures
    fixed = particulars(settings, but=ShownSettings.__struct_fields__).items
    changeable = [(name.replace("_", "-"), getattr(settings, name)) for name in ShownSettings.__struct_fields__]
    return Outline(
        "Settings",
        [
            Figures(report.casino, [("Currency", report.currency), *fixed]),
            Figures("Settings", changeable, "`pitbook settings set --help` explains each."),
        ],
    )
