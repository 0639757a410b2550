"""Ratings, and game protection."""

from msgspec.structs import asdict

from cli.render.document import Grid, Outline, columns, rows
from ledger.api.results.players import GameProtection, Ratings
from ledger.api.results.report import Report

_NOBODY = "No patron played a logged round. Guests, and tables with no hand log, are not rated."
_RATED = columns("rounds", "average_bet", "result", theoretical="Theo", mistakes_cost="Mistakes", comps="Comps")
_LEADS = (
    "A lead is a reason to look, and shows nobody's intent: luck, habit, training or a keying error may explain it. "
    "The chance given is at most how often a clean floor would give a lead of that kind as strong."
)
_CHECKS = "Too few hands means that no test was made, which clears nobody. --days gathers more."


def ratings(report: Report[Ratings], *, days: int) -> Outline:
    rated = report.figures
    terms = (
        "Average bet is a round's main bets, over all of the patron's boxes. Result is the patron's gain. "
        "Theo is what the house should win against basic strategy, side bets included. Mistakes is what "
        f"departures from it, and insurance, add to that. Comps are {rated.comp_percent}% of theo."
    )
    patrons = Grid(
        "Patrons",
        columns("patron", "visits") + _RATED,
        rows(rated.patrons),
        asdict(rated.total) | {"visits": len(rated.visits)} if rated.total else None,
        note=terms if rated.visits else "",
        empty=_NOBODY if rated.only is None else f"{rated.only} played no logged round.",
    )
    a_visit = f"A visit runs across tables and shifts, until {rated.absence_hours} hours pass without a bet."
    shown = columns("patron", "day" if days > 1 else "began", "minutes") + _RATED
    visits = Grid("Visits", shown, rows(rated.visits), note=a_visit if rated.visits else "")
    return Outline(f"Player ratings, {rated.period}", [patrons, visits])


def game_protection(report: Report[GameProtection]) -> Outline:
    found = report.figures
    leads = Grid("Leads", columns("subject", "evidence"), rows(found.leads), note=_LEADS if found.leads else "")
    shown = columns("check", "tests", "leads", too_few="Too few hands", needs="A test needs")
    return Outline(
        f"Game protection, {found.period}", [leads, Grid("What was tested", shown, rows(found.checks), note=_CHECKS)]
    )
