"""What the first page of a shift's or a day's report has: the totals, a line a table, and what needs an answer."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from msgspec.structs import asdict

from cli.render.document import Cells, Figures, Grid, columns, rows, subtotalled
from cli.render.layouts import judged
from engine.refusal import listed
from ledger.api.results.sheets import SheetLine
from ledger.reports.shift import InFull, Totals

MOST_TO_ANSWER = 5
_SUMMED = ("fills", "credits", "drop", "markers_repaid_chips", "win_counted")


def headlines(totals: Totals, theoretical: Decimal | None = None) -> Figures:
    items = [("Drop", totals.drop), ("Win", totals.win_counted), ("Hold %", totals.hold_percent)]
    if theoretical is not None:
        items.append(("Theoretical win", theoretical))
    return Figures("", [*items, ("Rounds", totals.rounds)])


def master_sheet(review: InFull, title: str = "Master game sheet") -> Grid:
    """A line for each opening."""
    return _sheet(review, title, rows(review.tables))


def days_sheet(review: InFull) -> Grid:
    """A line for each table, from its first opener to its last closer."""
    tables: dict[tuple[str, str], list[SheetLine]] = {}
    for line in review.tables:
        tables.setdefault((line.table, line.game), []).append(line)
    return _sheet(review, "Master game sheet", list(map(_joined, tables.values())))


def _sum(amounts: Sequence[Decimal | None]) -> Decimal | None:
    known = [amount for amount in amounts if amount is not None]
    return sum(known, Decimal(0)) if len(known) == len(amounts) else None


def _joined(lines: list[SheetLine]) -> Cells:
    sums = {name: _sum([getattr(line, name) for line in lines]) for name in _SUMMED}
    drop, win = sums["drop"], sums["win_counted"]
    known = [line.theoretical for line in lines if line.theoretical is not None]
    return sums | {
        "label": lines[0].table,
        "game": lines[0].game,
        "opener": lines[0].opener,
        "closer": lines[-1].closer,
        "between": sum((was.closer or 0) - now.opener for was, now in pairwise(lines)) + 0 * lines[0].opener,
        "hold_percent": round(100 * win / drop, 2) if drop and win is not None else None,
        "theoretical": sum(known) if known else None,
    }


def _sheet(review: InFull, title: str, lines: list[Cells]) -> Grid:
    shown, note = (
        columns("opener", "fills", "credits", "closer", "drop"),
        "Win is closer - opener + credits - fills + drop",
    )
    if review.totals.markers_repaid_chips:
        shown, note = shown + columns(markers_repaid_chips="Repaid, chips"), f"{note} - markers repaid in chips"
    if any(line.get("between") for line in lines):
        shown, note = shown + columns(between="Between shifts"), f"{note} + what left the tray between shifts"
    shown += columns(win_counted="Win", hold_percent="Hold %", theoretical="Theoretical win")
    whole = _added_up(review.totals, lines)
    sheet = Grid(title, judged.TABLE + shown, lines, whole, f"{note}.", "No table opened.")
    games = [_added_up(each, [line for line in lines if line["game"] == each.game]) for each in review.games]
    return subtotalled(sheet, "game", games)


def _added_up(totals: Totals, lines: list[Cells]) -> Cells:
    sums = {
        name: _sum([line[name] for line in lines])
        for name in ("opener", "closer", "between")
        if lines and name in lines[0]
    }
    known = [line["theoretical"] for line in lines if line["theoretical"] is not None]
    return asdict(totals) | sums | {"theoretical": sum(known) if known else None}


def to_answer(review: InFull) -> tuple[Grid, list[Grid]]:
    """The largest few, for page one. If there are more, then all of them too, for the appendix."""
    lines = [*judged.morning_lines(review), *_waiting(review)]
    shown = columns(amount="At stake", what="What")
    if len(lines) <= MOST_TO_ANSWER:
        return Grid("What needs an answer", shown, lines), []
    note = f"The appendix has {len(lines) - MOST_TO_ANSWER} more."
    rest = Grid("What else needs an answer", shown, lines[MOST_TO_ANSWER:], tab="More to answer")
    return Grid("What needs an answer", shown, lines[:MOST_TO_ANSWER], note=note), [rest]


def _waiting(review: InFull) -> list[Cells]:
    """What stands before the sign-off, and is no matter for an inquiry."""
    found = [each for each in review.findings if each.way_on]
    ordinary = [each for each in found if each.way_on and each.way_on.remedy == "explain-ordinary"]
    said = {
        "Still open": [line.label for line in review.tables if line.closer is None],
        "The box is not counted": [
            line.label for line in review.tables if line.closer is not None and line.box is None
        ],
    }
    lines: list[Cells] = [{"amount": "", "what": f"{what}: {listed(its)}."} for what, its in said.items() if its]
    lines += [{"amount": "", "what": each.detail} for each in found if each.kind == "unfinished-slip"]
    if ordinary:
        tables = listed(dict.fromkeys(each.table for each in ordinary))
        what = f"Keying errors account for the variances of {tables}, which an auditor has yet to explain."
        lines.append({"amount": sum(abs(each.amount or 0) for each in ordinary), "what": what})
    return lines
