"""From a file to its rows under named columns: what every kind of sheet has in common."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from cli.importers.body import body, check_fields
from cli.importers.days import looks_like_a_date
from cli.importers.delimited import read_csv
from cli.importers.grid import MAX_BYTES, UNCALCULATED, Cell, Grid, Row, letters
from cli.importers.headings import HEAD, Header, Layout, find_header, named_currency
from cli.importers.hidden import check_nothing_hidden
from cli.importers.impostors import check_not_an_impostor
from cli.importers.signs import check_sign, is_currency
from cli.importers.source import label, read_bytes
from cli.importers.strays import check_one_header
from cli.importers.text import Misread, decode
from cli.importers.workbook import is_workbook, read_workbook
from engine import text
from engine.accounting.money import Currency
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
    columns: dict[str, int]
    banknotes: list[Cell]
    ignored: list[Cell]
    titles: list[Row]
    rows: list[Row]
    notes: list[str]

    def cell(self, row: Row, field: str) -> Cell:
        return row.at(self.columns.get(field, -1))


def read_sheet(
    path: Path,
    layout: Layout,
    currency: Currency,
    encoding: str | None,
    sheet: str | None,
    read: Callable[[Page], Sheet[R]],
) -> Sheet[R]:
    def score(rows: list[Row]) -> int:
        header = find_header(rows, layout, currency)
        return header.size if header else 0

    def from_text(content: str) -> Sheet[R]:
        return read(_page([read_csv(content, score, HEAD)], layout, currency, file))

    data, file = read_bytes(path, MAX_BYTES), label(path)
    if is_workbook(data):
        return read(_page(read_workbook(data, file, sheet), layout, currency, file))
    check_not_an_impostor(data, file)
    if sheet is not None:
        raise Refusal("bad-sheet", f"{file} is a CSV file, which has no sheets. Leave out --sheet.")
    return from_text(decode(data, file, encoding, lambda content: from_text(content).rows))


def _page(grids: list[Grid], layout: Layout, currency: Currency, file: str) -> Page:
    notes: list[str] = []
    grid, header = _choose(grids, layout, currency, file)
    if len(grids) > 1:
        notes.append(f"Only the sheet {quoted(grid.name)} was read.")
    header = _without_false_day(header, grid)
    columns = header.columns()
    rows = body(grid, header.row, columns[layout.key], notes)
    check_one_header(grid, header, rows, layout, currency)

    figures = {note.column for note in header.banknotes} | {columns.get(layout.money, -1)} - {-1}
    used = figures | set(columns.values())
    check_fields(grid, header.row, rows, columns[layout.key], figures, used)
    if figures:
        _check_currency(grid, header, rows, layout, currency)
    spare = sorted({column for row in rows for column in row.cells} - used)
    ignored = [header.row.at(column) for column in spare]
    if ignored:
        names = [quoted(cell.text) if cell.text else f"{letters(cell.column)} (no heading)" for cell in ignored]
        notes.append(f"Ignored {'columns' if len(names) > 1 else 'column'}: {listed(names)}.")
    # A row with only a running number or a remark in it is an empty row of a form.
    rows = [row for row in rows if used & row.cells.keys() or not _is_blank_form_row(row)]
    check_nothing_hidden(grid, header.row, rows, used)
    _check_no_errors(rows, used)
    titles = [row for row in grid.rows if row.number < header.row.number]
    return Page(columns, header.banknotes, ignored, titles, rows, notes)


def identifier(cell: Cell, what: str) -> str:
    if not cell.text:
        raise cell.refusal(f"{what} is missing. Fill it in, or delete the row.")
    if cell.kind == "date" or (cell.kind == "number" and not re.fullmatch(r"\d{1,15}", cell.text)):
        raise cell.refusal(
            f"the spreadsheet has made {what} into {quoted(cell.text)}. Format the cell as text and type it again."
        )
    return _placed(text.name, cell._replace(text=re.sub(r"^(\d+)\.00?$", r"\1", _as_shown(cell))), what)


def prose(cell: Cell, what: str) -> str | None:
    return _placed(text.prose, cell, what) if cell.text else None


def digest(kind: str, currency: Currency, rows: Iterable[tuple[object, ...]]) -> str:
    return hashlib.sha256("\n".join([kind, currency.code, *sorted(map(json.dumps, rows))]).encode()).hexdigest()


def _placed(check: Callable[[str, str], str], cell: Cell, what: str) -> str:
    try:
        return check(cell.text, what)
    except Refusal as refusal:
        raise cell.refusal(refusal.message, refusal.code) from None


def _as_shown(cell: Cell) -> str:
    """The 004217 or P-4217 that a format makes of 4217, but not its 4,217.00 or €4217."""
    shown = re.sub(r"[.,]00?$", "", cell.shown)
    digits = re.sub(r"\D", "", shown)
    if digits.endswith(cell.text) and (digits != cell.text or re.fullmatch(r"[\w-]+", shown)):
        return shown
    return cell.text


def _check_no_errors(rows: list[Row], used: set[int]) -> None:
    for cell in (cell for row in rows for cell in row.cells.values() if cell.column in used):
        if cell.text == UNCALCULATED:
            raise cell.refusal(
                "its formula has never been calculated. Recalculate the workbook in a spreadsheet and save it as XLSX."
            )
        if cell.kind == "error" or _SAVED_ERROR.fullmatch(cell.text):
            raise cell.refusal(f"{quoted(cell.text)} is a formula's error. Correct the formula, or type the value.")


def _is_blank_form_row(row: Row) -> bool:
    return len(row.cells) == 1 and all(cell.text.rstrip(".").isdigit() for cell in row.cells.values())


def _choose(grids: list[Grid], layout: Layout, currency: Currency, file: str) -> tuple[Grid, Header]:
    headed = [(grid, header) for grid in grids if (header := find_header(grid.rows, layout, currency))]
    filled = [(grid, header) for grid, header in headed if grid.rows[-1].number > header.row.number]
    if len(filled) > 1:
        names = listed([quoted(grid.name) for grid, _ in filled[:20]], "or")
        raise Refusal("bad-sheet", f"{file} has several sheets that could be meant. Give --sheet {names}.")
    if headed:
        return (filled or headed)[0]
    top = [row for grid in grids for row in grid.rows[:HEAD]]
    if not top:
        raise Refusal("bad-sheet", f"{file} is empty. It needs a header with {layout.needs}, and rows below.")
    widest = max(top, key=lambda row: len(row.cells))
    found = listed([quoted(cell.text) for cell in widest.cells.values()][:10])
    raise Misread(
        "bad-sheet",
        f"{file} has no header with {layout.needs}. Row {widest.number} has {found}. Add or rename the headings.",
    )


def _without_false_day(header: Header, grid: Grid) -> Header:
    """A column headed "day" may hold shifts or weekdays, and is then ignored like any other."""
    below = [row for row in grid.rows if row.number > header.row.number]
    dated = [
        heading
        for heading in header.fields.get("day", [])
        if any(looks_like_a_date(row.at(heading.column)) for row in below)
    ]
    return header._replace(fields={field: cells for field, cells in (header.fields | {"day": dated}).items() if cells})


def _check_currency(grid: Grid, header: Header, rows: list[Row], layout: Layout, currency: Currency) -> None:
    for cell in (cell for row in grid.rows if row.number < header.row.number for cell in row.cells.values()):
        if (named := _TITLE_CURRENCY.search(cell.text)) and is_currency(named[1]):
            check_sign(named[1], cell, currency)
    for heading in header.fields.get(layout.money, []):
        if sign := named_currency(heading, currency):
            check_sign(sign, heading, currency)
    for heading in header.fields.get("currency", []):
        for cell in (row.cells[heading.column] for row in rows if heading.column in row.cells):
            check_sign(cell.text, cell, currency)
