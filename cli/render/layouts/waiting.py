"""What waits for a second person."""

from cli.render.document import Grid, Outline, columns, rows
from ledger.api.results.report import Report
from ledger.reports.waiting import OpenGrants, Unconfirmed


def open_grants(report: Report[OpenGrants]) -> Outline:
    title, empty = "Grants of authority", "None waits for review."
    return Outline(title, [Grid(title, columns(detail="Grant"), rows(report.figures.grants), empty=empty)])


def unconfirmed(report: Report[Unconfirmed]) -> Outline:
    title, found = "On one person's word", report.figures
    note = f"Past {found.limit:,}, a second person confirms it with `pitbook confirm NAME`."
    shown = columns("name", "amount", "due", detail="Of which")
    return Outline(title, [Grid(title, shown, rows(found.people), note=note, empty="Nothing waits.")])
