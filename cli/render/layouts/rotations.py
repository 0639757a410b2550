"""The rotation board."""

from cli.render.document import Cells, Grid, Outline, Section, columns
from ledger.api.results.report import Report
from ledger.reports.rotations import DealerLine, RotationBoard


def _row(line: DealerLine) -> Cells:
    nobody = "(closed)" if line.table else "(nobody)"
    return {
        "stop": line.table or "Break",
        "dealer": line.dealer or nobody,
        "since": f"{line.since:%H:%M}" if line.since else None,
        "minutes": line.minutes,
        "next": line.next,
    }


def rotation_board(report: Report[RotationBoard]) -> Outline:
    board, shown = report.figures, columns("stop", "dealer", "since", "minutes")
    sections: list[Section] = [
        Grid(f"Rotation {each.rotation}", shown + columns("next"), list(map(_row, each.stops)))
        for each in board.rotations
    ]
    if board.others or not sections:
        title = "In no rotation" if sections else "Dealers"
        sections.append(Grid(title, shown, list(map(_row, board.others)), empty="No table is open."))
    return Outline("The rotations", sections)
