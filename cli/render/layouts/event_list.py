"""Events."""

from msgspec.structs import asdict

from cli.render.document import Grid, Outline, columns
from ledger.api.results.report import Report
from ledger.reports.event_list import EventList


def event_list(report: Report[EventList]) -> Outline:
    shown = columns(position="Entry") + columns(
        "time", "table", "round", "type", "by", text="What", happened="Late, for"
    )
    lines = [
        {name: "" if value is None else value for name, value in asdict(event).items()}
        | {"by": (event.actor, *event.signers), "time": f"{event.time:%Y-%m-%d %H:%M:%S}"}
        for event in report.figures.events
    ]
    return Outline("The log", [Grid("Events", shown, lines)])
