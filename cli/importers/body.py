"""The rows under the header, told apart: entries, totals, and remarks at the foot."""

import re

from cli.importers.grid import Cell, Grid, Row
from engine.refusal import quoted

_TOTAL = re.compile(
    r"(?:^|\s)(?:(?:sub|grand)-?)?(?:total[seti]?|totaal|sum|summe|suma|somme|gesamt|gjithsej|итого|всего|合计|合計)"
    r"(?:$|[\s:(])",
    re.IGNORECASE,
)
_RULE = re.compile(r"[-=_+:]{2,}")
_WHOLE = re.compile(r"\D{0,4}\d{1,3}")
_REST = re.compile(r"(?:\d{1,3}|\d{3}\.\d+) ?\D{0,3}")


def body(grid: Grid, header: Row, key: int, notes: list[str]) -> list[Row]:
    headings = _texts(header)
    rows = [
        row
        for row in grid.rows
        if row.number > header.number
        and _texts(row) != headings
        and not all(_RULE.fullmatch(cell.text) for cell in row.cells.values())
    ]
    foot = len(rows)
    while foot > 1 and _is_remark(rows[foot - 1], key):
        foot -= 1
    # With nothing to set it apart, a remark may be an entry that was mistyped.
    while foot < len(rows) and not _is_apart(rows[foot - 1], rows[foot], key):
        foot += 1
    notes += [f"Row {row.number} was ignored as a remark: {quoted(_first(row).text)}." for row in rows[foot:]]
    return rows[:foot]


def is_total(row: Row, key: int) -> bool:
    labels = [row.cells[key]] if key in row.cells else row.cells.values()
    return any(_TOTAL.search(cell.text) for cell in labels)


def check_fields(grid: Grid, header: Row, rows: list[Row], key: int, figures: set[int], used: set[int]) -> None:
    """An unquoted 1,250 is two cells of a CSV, and its first would pass for the amount."""
    if not grid.delimiter:
        return
    narrowest = min((row.fields for row in rows if not is_total(row, key)), default=0)
    for row in rows:
        if max(row.cells) >= header.fields:
            cell = row.cells[max(row.cells)]
            raise cell.refusal(
                f"{quoted(cell.text)} is beyond the header's last column. "
                f"Put quotes round a cell that has {grid.delimiter!r} in it, or give the column a heading."
            )
        for column in figures if grid.delimiter == "," else ():
            whole, rest = row.at(column), row.at(column + 1)
            uneven = row.fields > narrowest
            spare = rest.column not in used and (uneven or rest.column not in header.cells)
            spilled = spare or (uneven and row.fields > header.fields)
            if spilled and _WHOLE.fullmatch(whole.text) and _REST.fullmatch(rest.text):
                raise whole.refusal(
                    f"{quoted(whole.text + ',' + rest.text)} may be one figure, split by its comma. "
                    "Put quotes round it, or give every row one cell for each heading."
                )


def _is_remark(row: Row, key: int) -> bool:
    first = _first(row).text
    if is_total(row, key) and len(row.cells) > 1:
        return False
    if key in row.cells and _first(row).column != key:
        return first.endswith(":")
    if first.startswith("#") and not first[1:2].isalnum():
        return True
    labelled = re.match(r"\D+:", first) or re.match(r"\D+ by\b", first, re.IGNORECASE)
    sentence = len(row.cells) == 1 and first.count(" ") >= 2 and _first(row).column <= key
    # "BJ3 500 EUR" is an entry that was typed into one cell.
    return bool(labelled or (sentence and not re.match(r"[^\W\d]*\d+,? ", first)))


def _is_apart(above: Row, row: Row, key: int) -> bool:
    return row.number > above.number + 1 or is_total(above, key) or _first(row).text.startswith("#")


def _first(row: Row) -> Cell:
    return next(iter(row.cells.values()))


def _texts(row: Row) -> dict[int, str]:
    return {column: cell.text.casefold() for column, cell in row.cells.items()}
