"""From a file to its rows under named columns: what every kind of sheet has in common."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from cli.importers.csv_cells import check_no_cell_is_split, read_csv
from cli.importers.currency_signs import check_sign, is_currency
from cli.importers.entry_rows import body, check_one_header, is_total
from cli.importers.file_bytes import label, read_bytes
from cli.importers.file_text import Misread, decode
from cli.importers.gaming_days import looks_like_a_date
from cli.importers.headings import HEAD, Header, Layout
from cli.importers.impostors import check_not_an_impostor
from cli.importers.sheet_cells import MAX_BYTES, UNCALCULATED, Cell, Grid, Row, letters
from cli.importers.workbooks.reading import is_workbook, read_workbook
from engine.refusal import Refusal, listed, quoted

R = TypeVar("R")

_TITLE_CURRENCY = re.compile(r"(?i:(?:amounts|figures|values|cash) in|currency:?) ([A-Z]{3}\b|[^\w\s])")
_SAVED_ERROR = re.compile(r"#N/A|#NAME\?|#(?:DIV/0|VALUE|REF|NUM|NULL|SPILL|CALC)!|Err:\d{3}")


@dataclass(frozen=True)
class Sheet(Generic[R]):
    rows: list[R]
    digest: str
    notes: list[str]


@dataclass(frozen=True)
class Page:
    layout: Layout
    titles: list[Row]
    columns: dict[str, int]
    banknotes: list[Cell]
    ignored: list[Cell]
    rows: list[Row]
    notes: list[str]

    def cell(self, row: Row, field: str) -> Cell:
        return row.at(self.columns.get(field, -1))

    def digest(self, kind: str, rows: Iterable[tuple[object, ...]]) -> str:
        lines = [kind, self.layout.currency.code, *sorted(map(json.dumps, rows))]
        return hashlib.sha256("\n".join(lines).encode()).hexdigest()


def read_sheet(
    path: Path, layout: Layout, encoding: str | None, sheet: str | None, read: Callable[[Page], Sheet[R]]
) -> Sheet[R]:
    def from_text(text: str) -> Sheet[R]:
        return read(_page([read_csv(text, layout)], layout, file))

    data, file = read_bytes(path, MAX_BYTES), label(path)
    if is_workbook(data):
        return read(_page(read_workbook(data, file, sheet), layout, file))
    check_not_an_impostor(data, file)
    if sheet is not None:
        raise Refusal("bad-sheet", f"{file} is a CSV file, which has no sheets. Leave out --sheet.")
    return from_text(decode(data, file, encoding, lambda text: from_text(text).rows))


def _page(grids: list[Grid], layout: Layout, file: str) -> Page:
    grid, header = _choose(grids, layout, file)
    notes = [f"Only the sheet {quoted(grid.name)} was read."] if len(grids) > 1 else []
    at = grid.rows.index(header.row)
    titles, below = grid.rows[:at], grid.rows[at + 1 :]
    columns = _columns(header, below)
    key = columns[layout.key]
    rows = body(below, header.row, key, notes)
    check_one_header(titles, header, rows, layout)

    figures = {cell.column for cell in (*header.banknotes, *header.fields.get(layout.money, ()))}
    used = figures | set(columns.values())
    if grid.delimiter:
        narrowest = min((row.fields for row in rows if not is_total(row, key)), default=0)
        for row in rows:
            check_no_cell_is_split(row, header.row, grid.delimiter, figures, used, narrowest)
    if figures:
        _check_currency(titles, header, rows, layout)
    ignored = [header.row.at(column) for column in sorted({column for row in rows for column in row.cells} - used)]
    if ignored:
        names = [quoted(cell.text) if cell.text else f"{letters(cell.column)} (no heading)" for cell in ignored]
        notes.append(f"Ignored {'columns' if len(names) > 1 else 'column'}: {listed(names)}.")
    # A row with only a running number in it is an empty row of a form.
    rows = [
        row for row in rows if used & row.cells.keys() or row.filled[1:] or not row.filled[0].text.rstrip(".").isdigit()
    ]
    _check_none_hidden("Row", [row.number for row in (header.row, *rows) if row.number in grid.hidden_rows])
    hidden = sorted(used & grid.hidden_columns)
    _check_none_hidden("Column", [letters(column) for column in hidden if any(column in row.cells for row in rows)])
    _check_no_errors(cell for row in rows for cell in row.filled if cell.column in used)
    return Page(layout, titles, columns, header.banknotes, ignored, rows, notes)


def _choose(grids: list[Grid], layout: Layout, file: str) -> tuple[Grid, Header]:
    headed = [(grid, header) for grid in grids if (header := layout.find(grid.rows))]
    filled = [(grid, header) for grid, header in headed if grid.rows[-1] != header.row]
    if len(filled) > 1:
        names = listed([quoted(grid.name) for grid, _ in filled[:20]], "or")
        raise Refusal("bad-sheet", f"{file} has several sheets that could be meant. Give --sheet {names}.")
    if headed:
        return (filled or headed)[0]
    needs = (
        "the columns table and cash, or table and a column for each banknote"
        if layout.has_banknotes
        else "the column id"
    )
    widest = max((row for grid in grids for row in grid.rows[:HEAD]), key=lambda row: len(row.cells), default=None)
    if widest is None:
        raise Refusal("bad-sheet", f"{file} is empty. It needs a header with {needs}, and rows below.")
    raise Misread(
        "bad-sheet",
        f"{file} has no header with {needs}. Row {widest.number} has {widest.spelled}. Add or rename the headings.",
    )


def _columns(header: Header, below: list[Row]) -> dict[str, int]:
    columns = {}
    for field, cells in header.fields.items():
        if field == "day":  # It may hold shifts or weekdays, and is then ignored like any other.
            cells = [cell for cell in cells if any(looks_like_a_date(row.at(cell.column)) for row in below)]
        if len(cells) > 1:
            raise cells[1].refusal(
                f"{quoted(cells[1].text)} and {quoted(cells[0].text)} in column {letters(cells[0].column)} "
                f"can both be the {field} column. Rename or delete one."
            )
        if cells:
            columns[field] = cells[0].column
    return columns


def _check_currency(titles: list[Row], header: Header, rows: list[Row], layout: Layout) -> None:
    for cell in (cell for row in titles for cell in row.filled):
        if (named := _TITLE_CURRENCY.search(cell.text)) and is_currency(named[1]):
            check_sign(named[1], cell, layout.currency)
    for heading in header.fields.get(layout.money, []):
        check_sign(layout.sign_in(heading), heading, layout.currency)
    for cell in (row.at(heading.column) for heading in header.fields.get("currency", []) for row in rows):
        check_sign(cell.text, cell, layout.currency)


def _check_none_hidden(noun: str, places: Sequence[object]) -> None:
    """Whether it was meant to count cannot be known, so it is neither read nor skipped."""
    state = "hidden or filtered out" if noun == "Row" else "hidden"
    if len(places) == 1:
        raise Refusal("bad-sheet", f"{noun} {places[0]} is {state}. Unhide it to import it, or delete it.")
    if places:
        named = listed([*places[:20], f"{len(places) - 20:,} more"] if places[20:] else places)
        raise Refusal("bad-sheet", f"{noun}s {named} are {state}. Unhide them to import them, or delete them.")


def _check_no_errors(cells: Iterable[Cell]) -> None:
    for cell in cells:
        if cell.text == UNCALCULATED:
            raise cell.refusal(
                "its formula has never been calculated. Recalculate the workbook in a spreadsheet and save it as XLSX."
            )
        if cell.kind == "error" or _SAVED_ERROR.fullmatch(cell.text):
            raise cell.refusal(f"{quoted(cell.text)} is a formula's error. Correct the formula, or type the value.")
