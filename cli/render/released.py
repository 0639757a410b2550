"""A result as `--json` has it. Its fields are promised, so those that only a layout needs are left out."""

from msgspec import Struct
from msgspec.structs import asdict

from cli.render.document import Cells
from ledger.api.results.floor import CountList, FloorView, TableView
from ledger.api.results.players import Ratings
from ledger.api.results.report import Report
from ledger.api.results.review import (
    DayReport,
    DaysReport,
    InFull,
    PeriodReport,
    Reconciliation,
    ShiftReport,
    ShiftTotals,
)
from ledger.api.results.rounds import Replay, RoundList

_ONLY_FOR_THE_LAYOUT: dict[type, tuple[str, ...]] = {
    CountList: ("table", "shift"),
    FloorView: ("unexplained",),
    InFull: ("luck",),
    Ratings: ("total", "only", "absence_hours"),
    Replay: ("zone", "felts"),
    RoundList: ("around", "patron"),
}


def released(report: Report[Struct]) -> Cells:
    heading: Cells = {
        "casino": report.casino,
        "currency": report.currency,
        "training": report.training,
        "controls": report.controls,
        "head": report.head,
    }
    if report.covers:
        heading |= {"not_signed_off": report.covers.not_signed_off, "added": report.covers.added}
    return _fields(report.figures) | heading | ({"verdict": report.verdict.text} if report.verdict else {})


def _fields(figures: Struct) -> Cells:
    match figures:
        case TableView():
            return (
                asdict(figures.line) | asdict(figures.felt) | {"players": figures.players, "position": figures.position}
            )
        case ShiftReport():
            return asdict(figures.shift) | _fields(figures.review)
        case Reconciliation():
            return asdict(figures) | asdict(figures.shift)
        case DaysReport():
            return _fields(figures.day or figures.period or Struct())
        case DayReport():
            day = {"day": figures.day, "status": figures.status, "signed_off": figures.signed_off}
            return day | {"shifts": _shifts(figures.shifts)} | _fields(figures.review)
        case PeriodReport():
            days = [
                {"day": each.day, "status": each.status, "signed_off": each.signed_off} | asdict(each.totals)
                for each in figures.days
            ]
            return asdict(figures) | {"days": days, "shifts": _shifts(figures.shifts)}
    left_out = _ONLY_FOR_THE_LAYOUT.get(type(figures), ())
    return {name: value for name, value in asdict(figures).items() if name not in left_out}


def _shifts(shifts: list[ShiftTotals]) -> list[Cells]:
    return [asdict(each.shift) | asdict(each.totals) for each in shifts]
