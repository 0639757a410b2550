"""CSV, with whichever delimiter makes the best header."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from cli.importers.headings import HEAD, Layout
from cli.importers.sheet_cells import MAX_CELL, MAX_CELLS, MAX_COLUMNS, MAX_ROWS, Cell, Grid, Row, tidy
from engine.refusal import Refusal, quoted

_SPREADSHEET_ROWS = 2**20  # A formatted column is saved with this many empty rows.
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
_SPLIT_FIGURE = re.compile(r"[^\d,]{0,4}\d{1,3},(?:\d{1,3}|\d{3}\.\d+) ?[^\d,]{0,3}")
_KEPT_AS_TEXT = re.compile(r'="(.*)"')  # How exports stop Excel from dropping leading zeros.


def read_csv(text: str, layout: Layout) -> Grid:
    def trial(delimiter: str) -> int:
        rows: list[Row] = []
        with suppress(Refusal):
            rows.extend(islice(_rows(text[: 2**18], delimiter, strict=False), HEAD))
        header = layout.find(rows)
        return header.size if header else 0

    delimiters = ",;\t|"
    if declared := _SEP_LINE.match(text):
        # Excel hides this line, so it has no row number.
        text, delimiters = text[declared.end() :], declared[1].strip('" ') + delimiters
    delimiter = max(delimiters, key=trial)
    return Grid(list(_rows(text, delimiter, strict=True)), delimiter=delimiter)


def check_no_cell_is_split(
    row: Row, header: Row, delimiter: str, figures: set[int], used: set[int], narrowest: int
) -> None:
    """An unquoted 1,250 is two cells, and its first would pass for the amount."""
    if (last := row.filled[-1]).column >= header.fields:
        raise last.refusal(
            f"{quoted(last.text)} is beyond the header's last column. "
            f"Put quotes round a cell that has {delimiter!r} in it, or give the column a heading."
        )
    if delimiter != ",":
        return
    for column in figures:
        figure, uneven = f"{row.at(column).text},{row.at(column + 1).text}", row.fields > narrowest
        spare = column + 1 not in used and (uneven or column + 1 not in header.cells)
        if (spare or (uneven and row.fields > header.fields)) and _SPLIT_FIGURE.fullmatch(figure):
            raise row.at(column).refusal(
                f"{quoted(figure)} may be one figure, split by its comma. "
                "Put quotes round it, or give every row one cell for each heading."
            )


def _rows(text: str, delimiter: str, *, strict: bool) -> Iterator[Row]:
    text = re.sub(f'" +(?={re.escape(delimiter)}|\n|$)', '"', text)
    records = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
    number = filled = 0
    try:
        for number, fields in enumerate(records, 1):
            cells = _cells(number, fields, delimiter) if any(fields) else {}
            filled += len(cells)
            if (cells and number > MAX_ROWS) or filled > MAX_CELLS or number > _SPREADSHEET_ROWS:
                raise Refusal(
                    "too-large",
                    f"Row {number} is past the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells. Split the sheet.",
                )
            if cells:
                yield Row(number, cells, len(fields))
    except csv.Error as error:
        raise (_too_long if "limit" in str(error) else _stray_quote)(number + 1) from None


def _cells(number: int, fields: list[str], delimiter: str) -> dict[int, Cell]:
    if any(fields[MAX_COLUMNS:]):
        raise Refusal("too-large", f"Row {number} has more than {MAX_COLUMNS} columns. Delete the extra ones.")
    cells = {}
    for column, field in enumerate(fields[:MAX_COLUMNS]):
        if len(field) > MAX_CELL:
            raise _too_long(number)
        # Two ditto marks make one quoted cell, which would swallow the row between them.
        if field.startswith(("\n", delimiter)) and "\n" in field and delimiter in field:
            raise _stray_quote(number)
        kept = _KEPT_AS_TEXT.fullmatch(field)
        if text := tidy(kept[1] if kept else field):
            cells[column] = Cell(number, column, text)
    return cells


def _too_long(number: int) -> Refusal:
    return Refusal(
        "too-large",
        f"Row {number} has a cell of more than {MAX_CELL:,} characters. Shorten it, or close its quotation mark.",
    )


def _stray_quote(number: int) -> Refusal:
    return Refusal(
        "bad-sheet",
        f"Row {number} has a quotation mark that does not enclose one cell. Remove it, or close it.",
    )
