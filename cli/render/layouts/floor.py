"""The floor, its tables, its shifts and its rounds."""

from msgspec.structs import asdict

from cli.render.cells import runs_of, show
from cli.render.document import Figures, Grid, Outline, columns, particulars, rows
from ledger.api.results.floor import CountList, FloorView, ShiftLine, ShiftList, ShiftView, TableList, TableView
from ledger.api.results.notes import PitNoteLine
from ledger.api.results.report import Report
from ledger.api.results.rounds import RoundList, SeatLine

_LATEST_NOTES = 10


def standing(shift: ShiftLine) -> str:
    """In the JSON, `final` says only that everything has been counted."""
    return "signed off" if shift.signed_off_by else "counted" if shift.status == "final" else shift.status


def pit_log(notes: list[PitNoteLine]) -> list[Grid]:
    """Nothing, where there are no notes."""
    lines = [
        asdict(note)
        | {"about": [each for each in (note.table, note.round and f"round {note.round}", note.patron) if each]}
        for note in notes
    ]
    return [Grid("Pit log", columns("time", "by", "about", "note"), lines)] if notes else []


def floor_view(report: Report[FloorView]) -> Outline:
    floor = report.figures
    figures = Figures(report.casino, [("Open shifts", ", ".join(floor.shifts) or "none")])
    if floor.uncounted_boxes:
        figures.items.append(("Boxes to count", ", ".join(floor.uncounted_boxes)))
    if floor.not_signed_off:
        figures.items.append(("Not signed off", runs_of(floor.not_signed_off)))
    if floor.rotation:
        figures.items.append(("Rotation", floor.rotation))
    for shift, count in floor.unexplained.items():
        figures.items.append(("Unexplained variances", f"{count}: pitbook audit reconcile {shift}"))
    games = ["game"] if len({line.game for line in floor.tables}) > 1 else []
    shown = columns("table", *games, "dealer", "players", "limits", "rounds")
    shown += columns(pace="An hour", drop_estimate="Drop, about", win_logged="Win")
    way_on = "`pitbook table open` opens one." if floor.shifts else "`pitbook shift open day` starts a shift."
    tables = Grid("Open tables", shown, rows(floor.tables), empty=f"None. {way_on}")
    alerts = Grid("Alerts", columns("table", "detail"), rows(floor.alerts))
    return Outline("The floor", [figures, tables, alerts, *pit_log(floor.pit_log[-_LATEST_NOTES:])])


def table_list(report: Report[TableList]) -> Outline:
    shown = columns("table", "status", "shift", "dealer", "limits", "game", "rules", "log")
    grid = Grid("Tables", shown, rows(report.figures.tables), empty="None yet. `pitbook table open` opens one.")
    return Outline("Tables", [grid])


def table_view(report: Report[TableView]) -> Outline:
    view = report.figures
    line, shoe = view.line, view.felt.shoe
    depth = f"{shoe.kind}, {shoe.dealt} of {shoe.cards} cards out"
    game = f"{line.game}, for its money only" if line.log == "money" else f"{line.rules} rules"
    figures = Figures(
        f"{line.table}, {line.status}" + (f", as it was at entry {view.position}" if view.past else ""),
        [("Shift", line.shift), ("Game", f"{game}, {line.limits}, dealt by {view.last_dealer}")],
    )
    if line.log != "money":
        figures.items.append(("Shoe", depth if line.log == "hands" else "the hand log is off"))
        figures.items.append(("Rounds", str(line.rounds)))
        figures.items.append(("Logged win", "unknown" if line.win_logged is None else f"{line.win_logged:,}"))
    shown = columns("seats", "player", "brought", "bought", "won", "tipped", "repaid", position="Chips, by the log")
    if any(player.average for player in view.players):
        shown += columns(average="Rated at", paused="Paused")
    players = [
        asdict(player) | {"seats": [*player.seats, *(f"{seat}.behind" for seat in player.behind)]}
        for player in view.players
    ]
    return Outline(line.table, [figures, Grid("Players", shown, players, empty="Nobody is seated.")])


def count_list(report: Report[CountList]) -> Outline:
    counts = report.figures
    title = f"Counts of {counts.table} in {counts.shift}"
    shown = columns(position="Entry") + columns("time", "count", "total", "variance", stacks="Chips")
    return Outline(
        title, [Grid(title, shown, rows(counts.counts), note="Each variance is since the count before.", tab="Counts")]
    )


def shift_list(report: Report[ShiftList]) -> Outline:
    shown = columns("shift", "status", "opened", "closed", "tables", "signed_off_by")
    shifts = [asdict(shift) | {"status": standing(shift)} for shift in report.figures.shifts]
    grid = Grid("Shifts", shown, shifts, empty="None yet. `pitbook shift open day` opens one.")
    return Outline("Shifts", [grid])


def shift_view(report: Report[ShiftView]) -> Outline:
    shift = report.figures
    shown = columns("table", "status", "dealer", "rounds", "box_counted", win_logged="Logged win")
    return Outline(
        shift.shift,
        [
            particulars(shift, but=["tables", "pit_log"], status=standing(shift)),
            Grid("Tables", shown, rows(shift.tables)),
            *pit_log(shift.pit_log),
        ],
    )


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
