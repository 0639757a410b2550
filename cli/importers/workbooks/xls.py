"""XLS, the format of Excel 97 to 2003."""

import io
import struct
from collections.abc import Iterator

import xlrd
from xlrd.compdoc import CompDoc, CompDocError

from cli.importers.sheet_cells import UNCALCULATED
from cli.importers.workbooks.look import DAMAGED, LOCKED, Look, Looks, Place, Unreadable

_BOF, _FORMULA, _FILEPASS = 0x0809, 0x0006, 0x002F
_WORKSHEET = b"\x10\x00"


def looks(data: bytes) -> Looks:
    try:
        container = CompDoc(data, logfile=io.StringIO())
        stream = container.get_named_stream("Workbook") or container.get_named_stream("Book") or b""
    except (CompDocError, IndexError, ValueError, AssertionError, struct.error):
        raise Unreadable(DAMAGED) from None
    # An XLSX with a password is kept in the same kind of container as an XLS.
    if any(entry.name == "EncryptedPackage" for entry in container.dirlist) or _FILEPASS in dict(_records(stream)):
        raise Unreadable(LOCKED)
    if not stream:
        raise Unreadable("is an Office document, but not a workbook. Ask for the list as XLSX or CSV.")
    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, on_demand=True, ragged_rows=True, logfile=io.StringIO()
    )
    uncalculated = _uncalculated(stream)
    return lambda name: _look(book, book.sheet_by_name(name), uncalculated)


def _look(book: xlrd.Book, sheet: xlrd.sheet.Sheet, uncalculated: list[tuple[int, Place]]) -> Look:
    look = Look(
        hidden_rows={row for row, info in sheet.rowinfo_map.items() if info.hidden or not info.height},
        hidden_columns={column for column, info in sheet.colinfo_map.items() if info.hidden or not info.width},
    )
    for row in range(sheet.nrows):
        for column, cell in enumerate(sheet.row(row)):
            if cell.ctype == xlrd.XL_CELL_ERROR:
                look.errors[row, column] = xlrd.error_text_from_code.get(int(cell.value), "#N/A")
            elif cell.ctype == xlrd.XL_CELL_NUMBER:
                style = book.xf_list[sheet.cell_xf_index(row, column)]
                look.number((row, column), float(cell.value), book.format_map[style.format_key].format_str or "")
    look.errors |= {place: UNCALCULATED for index, place in uncalculated if index == sheet.number}
    return look


def _uncalculated(stream: bytes) -> list[tuple[int, Place]]:
    """XLS has no mark for it. A program that does not calculate leaves 0 or nothing in every formula."""
    formulas, sheet = [], -1
    for code, record in _records(stream):
        if code == _BOF and record[2:4] == _WORKSHEET:
            sheet += 1
        elif code == _FORMULA:
            row, column, _, result = struct.unpack_from("<HHH8s", record)
            is_empty = result[0] == 3 and result.endswith(b"\xff\xff")
            if any(result) and not is_empty:
                return []
            formulas.append((sheet, (row, column)))
    return formulas


def _records(stream: bytes) -> Iterator[tuple[int, bytes]]:
    """Neither calamine nor xlrd says which cells are formulas."""
    start = 0
    while start + 4 <= len(stream):
        code, size = struct.unpack_from("<HH", stream, start)
        yield code, stream[start + 4 : start + 4 + size]
        start += 4 + size
