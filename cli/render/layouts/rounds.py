"""Rounds that were found."""

from msgspec.structs import asdict

from cli.render.cells import show
from cli.render.document import Grid, Outline, columns
from ledger.api.results.report import Report
from ledger.reports.rounds import RoundList, SeatLine


def round_list(report: Report[RoundList], *, by_seat: bool = False) -> Outline:
    found = report.figures
    lines = [
        asdict(line) | {"status": line.status + (", by result" if line.logged_by == "result" else "")}
        for line in found.rounds
    ]
    shown = columns("table", "round", "time", "dealer", "status")
    if by_seat:
        shown = columns("day") + shown + columns("seat", "player", "stake", "net")
        lines = [row | asdict(seat) for row, line in zip(lines, found.rounds, strict=True) for seat in line.seats]
    else:
        shown += columns(told="Seat:stake/net")
        for row, line in zip(lines, found.rounds, strict=True):
            row["told"] = " ".join(_told(seat, found.patron) for seat in line.seats)
    more = " There are more: raise --limit, or save them all with --out." if found.more else ""
    grid = Grid(
        "Rounds",
        shown,
        lines,
        note=f"Searched {found.searched}.{more}"
        + (" `pitbook replay TABLE ROUND` steps through one." if lines else ""),
        empty="No round fits. Widen the search with --minutes, or name a day or a period with --in.",
    )
    return Outline("Rounds", [grid])


def _told(seat: SeatLine, patron: str | None) -> str:
    whose = f"({patron})" if seat.player == patron and patron else ""
    return f"{seat.seat}{whose}:{seat.stake:,}" + ("" if seat.net is None else f"/{show(seat.net, signed=True)}")
