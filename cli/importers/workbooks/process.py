"""A program: a workbook on standard input, its cells as JSON on standard output. Any failure ends it."""

import gc
import io
import json
import re
import resource
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from cli.importers.workbooks import ods, xlsx
from cli.importers.workbooks.look import DAMAGED, SAVE_AGAIN, Limits, Look, Unreadable
from cli.importers.workbooks.package import unpacked

Looks = Callable[[list[str]], dict[str, Look]]


def opened(data: bytes, limits: Limits) -> tuple[bytes, Looks]:
    """What calamine is to read, and how to learn the rest about the sheets of some names."""
    if not data.startswith(b"PK"):
        from cli.importers.workbooks import xls

        return xls.for_calamine(data), lambda names: xls.looks(data, names)
    parts = unpacked(data, limits.unpacked)
    if ods.is_ods(parts):
        return ods.for_calamine(data, parts), lambda names: ods.looks(parts, limits)
    names = "\n".join(parts).replace("\\", "/").casefold()
    if "xl/workbook.bin" in names:
        raise Unreadable(f"is a binary workbook (XLSB), which Pitbook does not read. {SAVE_AGAIN}")
    if "index/document.iwa" in names:
        raise Unreadable("is in the format of Apple's Numbers. Export it from there as Excel or CSV.")
    if not re.search("^xl/", names, re.MULTILINE):
        raise Unreadable(
            "is a ZIP archive or a document, and not a workbook. Take the sheet out of it, and import that."
        )
    return xlsx.for_calamine(parts), lambda names: xlsx.looks(parts, names, limits)


def cells(sheet: CalamineSheet, look: Look, limits: Limits) -> Iterator[tuple[int, int, str, str, str]]:
    if any(row >= limits.rows or column >= limits.columns for row, column in [sheet.end or (0, 0), *look.errors]):
        raise MemoryError
    values = sheet.to_python(skip_empty_area=False)
    found = {
        (row, column): spelled(value)
        for row, line in enumerate(values)
        for column, value in enumerate(line)
        if value != ""
    }
    found |= {place: (text, "error") for place, text in look.errors.items()}
    if len(found) > limits.cells:
        raise MemoryError
    for (row, column), (text, kind) in found.items():
        yield row + 1, column, text, kind, look.shown.get((row, column), "") if kind == "number" else ""
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or look.merged:
        text, _ = found.get((top, left), ("", ""))
        for row in range(top + 1, min(bottom + 1, len(values))):
            yield row + 1, left, text, "merged", look.shown.get((top, left), "")


def spelled(value: object) -> tuple[str, str]:
    if isinstance(value, str | bool):
        return str(value), "text"
    if isinstance(value, int | float):
        return str(value).removesuffix(".0"), "number"
    return str(value), "date"


def main() -> None:
    gc.disable()  # Nothing here makes cycles, and looking for them among a million cells takes seconds.
    wanted, most = json.loads(sys.argv[1])
    limits = Limits(*most)
    for kind, limit in (resource.RLIMIT_CORE, 0), (resource.RLIMIT_AS, limits.memory):
        with suppress(ValueError, OSError):  # The limit is already lower, or the system has none.
            resource.setrlimit(kind, (limit, limit))
    data, looks = opened(sys.stdin.buffer.read(), limits)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    tabs = [tab for tab in book.sheets_metadata if tab.typ == SheetTypeEnum.WorkSheet]
    if wanted is None:
        chosen = [tab.name for tab in tabs if tab.visible == SheetVisibleEnum.Visible]
    else:
        chosen = [tab.name for tab in tabs if tab.name.strip().casefold() == wanted.strip().casefold()]
    seen, sheets, count = looks(chosen), [], 0
    for name in chosen:
        look = seen[name]
        found = list(cells(book.get_sheet_by_name(name), look, limits))
        count += len(found)
        if count > limits.cells:
            raise MemoryError
        sheets.append((name, found, list(look.hidden_rows), list(look.hidden_columns)))
    print(json.dumps([[tab.name for tab in tabs], sheets]))


def cause(error: BaseException) -> str:
    if isinstance(error, Unreadable):
        return str(error)
    if isinstance(error, BadZipFile | zlib.error | EOFError | ParseError):
        return DAMAGED
    said = ascii(str(error)[:100])
    return f"is a workbook, but the library that reads them cannot open this one: {said}. {SAVE_AGAIN}"


if __name__ == "__main__":
    try:
        main()
    except BaseException as error:  # A panic in calamine is no Exception.
        print(cause(error))
        raise
