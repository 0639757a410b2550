"""The tables."""

from msgspec.structs import asdict

from cli.render.document import Figures, Grid, Outline, columns, rows
from ledger.api.results.report import Report
from ledger.reports.tables import CountList, TableList, TableView


def table_list(report: Report[TableList]) -> Outline:
    shown = columns("table", "status", "shift", "dealer", "limits", "game", "rules", "log")
    grid = Grid("Tables", shown, rows(report.figures.tables), empty="None yet. `pitbook table open` opens one.")
    return Outline("Tables", [grid])


def table_view(report: Report[TableView]) -> Outline:
    view = report.figures
    shoe = view.shoe
    depth = f"{shoe.kind}, {shoe.dealt} of {shoe.cards} cards out"
    game = f"{view.game}, for its money only" if view.log == "money" else f"{view.rules} rules"
    figures = Figures(
        f"{view.table}, {view.status}" + (f", as it was at entry {view.position}" if view.past else ""),
        [("Shift", view.shift), ("Game", f"{game}, {view.limits}, dealt by {view.last_dealer}")],
    )
    if view.log != "money":
        figures.items.append(("Shoe", depth if view.log == "hands" else "the hand log is off"))
        figures.items.append(("Rounds", str(view.rounds)))
        figures.items.append(("Win by the log", "unknown" if view.win_logged is None else f"{view.win_logged:,}"))
    shown = columns("seats", "player", "brought", "bought", "won", "tipped", "repaid", position="Chips, by the log")
    if any(player.average for player in view.players):
        shown += columns(average="Rated at", paused="Paused")
    players = [
        asdict(player) | {"seats": [*player.seats, *(f"{seat}.behind" for seat in player.behind)]}
        for player in view.players
    ]
    return Outline(view.table, [figures, Grid("Players", shown, players, empty="Nobody is seated.")])


def count_list(report: Report[CountList]) -> Outline:
    counts = report.figures
    title = f"Counts of {counts.table} in {counts.shift}"
    shown = columns(position="Entry") + columns("time", "count", "total", "variance", stacks="Chips")
    return Outline(
        title, [Grid(title, shown, rows(counts.counts), note="Each variance is since the count before.", tab="Counts")]
    )
