"""Large chips."""

from cli.render.document import Grid, Outline, columns, rows
from ledger.api.results.report import Report
from ledger.reports.chips import LargeChips

_OUT = (
    "Out is the opener and the fills, less the credits and the closer. What no colour-up accounts for went out in "
    "buy-ins, markers or payouts. A minus means that more came in, as when a player loses large chips."
)


def large_chips(report: Report[LargeChips]) -> Outline:
    found = report.figures
    taken = columns("shift", "table", "player", "name", "chips", "amount")
    trays = columns("shift", "table", "chip", "out", "coloured_up", "unaccounted", unaccounted_value="Worth")
    return Outline(
        f"Large chips, {found.period}",
        [
            Grid("Who took them", taken, rows(found.taken), empty="No colour-up gave out a large chip."),
            Grid("By tray", trays, rows(found.trays), note=_OUT if found.trays else ""),
        ],
    )
