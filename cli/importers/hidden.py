"""Whether a hidden row or column was meant to count cannot be known, so it is neither read nor skipped."""

from collections.abc import Sequence

from cli.importers.grid import Grid, Row, letters
from engine.refusal import Refusal, listed

_MOST_NAMED = 20


def check_nothing_hidden(grid: Grid, header: Row, rows: list[Row], used: set[int]) -> None:
    if numbers := [row.number for row in (header, *rows) if row.number in grid.hidden_rows]:
        raise _refusal("Row", numbers, "hidden or filtered out")
    columns = sorted(column for column in used & grid.hidden_columns if any(column in row.cells for row in rows))
    if columns:
        raise _refusal("Column", [letters(column) for column in columns], "hidden")


def _refusal(noun: str, places: Sequence[object], state: str) -> Refusal:
    if len(places) == 1:
        return Refusal("bad-sheet", f"{noun} {places[0]} is {state}. Unhide it to import it, or delete it.")
    named = list(places[:_MOST_NAMED])
    if len(places) > _MOST_NAMED:
        named.append(f"{len(places) - _MOST_NAMED:,} more")
    return Refusal("bad-sheet", f"{noun}s {listed(named)} are {state}. Unhide them to import them, or delete them.")
