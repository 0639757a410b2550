"""A program: a workbook on standard input, and its sheets as JSON on standard output, or else why it has none."""

import gc
import io
import json
import sys
import zlib
from contextlib import suppress
from resource import RLIMIT_AS, RLIMIT_CORE, RLIMIT_CPU, setrlimit
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

import msgspec
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from cli.importers.sheet_cells import Cell, Grid, Row, tidy
from cli.importers.workbooks import ods, xls, xlsx
from cli.importers.workbooks.look import DAMAGED, SAVE_AGAIN, Limits, Look, Looks, Unreadable

# Only for a library that loops on a damaged file. It is the processor's time, which a busy machine does not use up,
# and the largest workbook within the limits takes a small part of it.
_STUCK_SECONDS = 300


def opened(data: bytes, limits: Limits) -> tuple[bytes, Looks]:
    """What calamine is to read, and how to learn the rest."""
    if not data.startswith(b"PK"):
        return data, xls.looks(data)
    archive = ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > limits.unpacked:
        raise MemoryError
    parts = {member.filename: archive.open(member).read(member.file_size) for member in archive.infolist()}
    if b"opendocument.spreadsheet" in parts.get("mimetype", b""):
        return data, ods.looks(parts, limits)
    return xlsx.for_calamine(parts), xlsx.looks(parts, limits)


def grid(sheet: CalamineSheet, look: Look, limits: Limits) -> Grid:
    if any(row >= limits.rows or column >= limits.columns for row, column in [sheet.end or (0, 0), *look.errors]):
        raise MemoryError
    values = sheet.to_python(skip_empty_area=False)
    if sum(len(line) - line.count("") for line in values) > limits.cells:
        raise MemoryError
    cells = {
        (row, column): cell(row + 1, column, value, look.shown.get((row, column), ""))
        for row, line in enumerate(values)
        for column, value in enumerate(line)
        if value != ""
    }
    cells |= {(row, column): Cell(row + 1, column, tidy(text), "error") for (row, column), text in look.errors.items()}
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or look.merged:
        if first := cells.get((top, left)):
            lower = range(top + 1, min(bottom + 1, len(values)))
            cells |= {(row, left): first._replace(row=row + 1, kind="merged") for row in lower}
    rows: dict[int, Row] = {}
    for each in sorted(each for each in cells.values() if each.text):
        rows.setdefault(each.row, Row(each.row, {})).cells[each.column] = each
    filled = [row for row in rows.values() if any(each.kind != "merged" for each in row.filled)]
    return Grid(filled, sheet.name, "", frozenset(row + 1 for row in look.hidden_rows), frozenset(look.hidden_columns))


def cell(row: int, column: int, value: object, shown: str) -> Cell:
    if isinstance(value, str | bool):
        return Cell(row, column, tidy(str(value)))
    if isinstance(value, int | float):
        return Cell(row, column, str(value).removesuffix(".0"), "number", tidy(shown))
    return Cell(row, column, str(value), "date")


def read(data: bytes, wanted: str | None, limits: Limits) -> tuple[list[str], list[Grid]]:
    data, look_of = opened(data, limits)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    tabs = [tab for tab in book.sheets_metadata if tab.typ == SheetTypeEnum.WorkSheet]
    if wanted is None:
        chosen = [tab.name for tab in tabs if tab.visible == SheetVisibleEnum.Visible]
    else:
        chosen = [tab.name for tab in tabs if tab.name.strip().casefold() == wanted.strip().casefold()]
    grids = []
    for name in chosen:
        look = look_of(name)
        grids.append(grid(book.get_sheet_by_name(name), look, limits))
        if sum(len(row.cells) for each in grids for row in each.rows) > limits.cells:
            raise MemoryError
    return [tab.name for tab in tabs], grids


def cause(error: BaseException) -> str:
    if isinstance(error, Unreadable):
        return str(error)
    if isinstance(error, BadZipFile | zlib.error | EOFError | ParseError):
        return DAMAGED
    return f"is a workbook, but the library that reads them cannot open this one: {str(error)[:100]!a}. {SAVE_AGAIN}"


def main() -> None:
    gc.disable()  # Nothing here makes cycles, and looking for them among a million cells takes seconds.
    wanted, most = json.loads(sys.argv[1])
    limits = Limits(*most)
    for kind, limit in (RLIMIT_CORE, 0), (RLIMIT_AS, limits.memory), (RLIMIT_CPU, _STUCK_SECONDS):
        with suppress(ValueError, OSError):  # The limit is already lower, or the system has none.
            setrlimit(kind, (limit, limit))
    try:
        sys.stdout.buffer.write(msgspec.json.encode(read(sys.stdin.buffer.read(), wanted, limits)))
    except BaseException as error:  # A panic in calamine is no Exception.
        print(cause(error))
        raise


if __name__ == "__main__":
    main()
