"""Who is playing."""

from cli.render.document import Grid, Outline, Section, columns, rows
from ledger.api.results.report import Report
from ledger.reports.players import PlayerList, VisitLine

_ESTIMATED = "* Not all of this play was logged. The average bet is a boss's, and the result needs `leave --with`."
_SHOWN = {
    "name": "Name",
    "seats": "At",
    "bought": "Bought",
    "owes": "Owes",
    "result": "Result",
    "average_bet": "Avg bet",
    "time": "Time",
    "large_chips": "Large chips",
}


def player_list(report: Report[PlayerList]) -> Outline:
    found = report.figures
    lines = [row | _worded(line) for row, line in zip(rows(found.players), found.players, strict=True)]
    always = {
        "seats",
        "time",
        *(("bought", "result") if any(line.bought is not None for line in found.players) else ()),
    }
    shown = {key: label for key, label in _SHOWN.items() if key in always or any(line[key] for line in lines)}
    note = _ESTIMATED if any(line.estimated for line in found.players) else ""
    sections: list[Section] = [Grid("Players", columns("player", **shown), lines, note=note, empty="Nobody is seated.")]
    if found.guests_away:
        away = columns("player", "description", cash_in="Cash today", table="Last at", left="Left")
        sections.append(Grid("Described guests with no seat", away, rows(found.guests_away)))
    return Outline("Players", sections)


def _worded(line: VisitLine) -> dict[str, str]:
    player = f"{line.player} (excluded)" if line.excluded else line.player
    return {"player": f"{player}*" if line.estimated else player, "time": "{}:{:02}".format(*divmod(line.minutes, 60))}
