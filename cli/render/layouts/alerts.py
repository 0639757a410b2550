"""The alerts."""

from msgspec.structs import asdict

from cli.render.document import Grid, Outline, columns
from ledger.api.results.report import Report
from ledger.reports.alerts import AlertLine, AlertList


def alert_grid(lines: list[AlertLine], note: str = "") -> Grid:
    shown = [asdict(line) | {"alert": str(line.alert or ""), "time": line.time or ""} for line in lines]
    return Grid("Alerts", columns(alert="No.") + columns("time", "table", "detail"), shown, note=note if lines else "")


def alert_list(report: Report[AlertList]) -> Outline:
    found = report.figures
    answered = [
        asdict(line) | {"alert": str(line.alert), "by": line.by or "put right", "note": line.note or ""}
        for line in found.answered
    ]
    shown = columns(alert="No.") + columns("time", "table", "detail", "by", note="Done")
    waiting = alert_grid(found.alerts, "`pitbook alert ack NUMBER --note TEXT` answers one.")
    return Outline("Alerts", [waiting, Grid("Answered", shown, answered)] if answered else [waiting])
