"""A program: a workbook on standard input, its cells as JSON on standard output. Any failure ends it."""

import io
import json
import re
import resource
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

_ERROR = re.compile(rb"""(<(?:\w+:)?c\s[^<>]*\bt=["'])e(["'])""")
_FORMULA = re.compile(rb"<c\b([^<>]*)>\s*<f\b[^<>]*(?:/>|>[^<]*</f>)\s*(?:<v\s*/>|<v>([^<]*)</v>)?\s*</c>")


def repacked(data: bytes, limit: int) -> io.BytesIO:
    """Calamine reads errors and uncalculated formulas as empty or as 0, so they are made text first."""
    source, copy = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    if sum(member.file_size for member in source.infolist()) > limit:
        raise MemoryError
    parts = {member.filename: source.open(member).read(member.file_size) for member in source.infolist()}
    never_calculated = b'fullCalcOnLoad="1"' in parts["xl/workbook.xml"]

    def exposed(formula: re.Match[bytes]) -> bytes:
        attributes, value = formula.groups()
        missing = not value and b't="str"' not in attributes
        if not (missing or (never_calculated and value == b"0")):
            return formula[0]
        return b'<c%s t="str"><v>#UNCALCULATED</v></c>' % re.sub(rb'\st="\w+"', b"", attributes)

    with zipfile.ZipFile(copy, "w") as target:
        for name, part in parts.items():
            is_sheet = name.startswith("xl/worksheets/")
            target.writestr(name, _FORMULA.sub(exposed, _ERROR.sub(rb"\1str\2", part)) if is_sheet else part)
    copy.seek(0)
    return copy


def cells(sheet: CalamineSheet, rows: int, columns: int) -> Iterator[tuple[int, int, str, str]]:
    if sheet.end and (sheet.end[0] >= rows or sheet.end[1] >= columns):
        raise MemoryError
    values = sheet.to_python(skip_empty_area=False)
    for row, line in enumerate(values):
        for column, value in enumerate(line):
            if value != "":
                yield row + 1, column, *spelled(value)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        for row in range(top + 1, min(bottom + 1, len(values))):
            if left < len(values[top]):
                yield row + 1, left, spelled(values[top][left])[0], "merged"


def spelled(value: object) -> tuple[str, str]:
    if isinstance(value, str | bool):
        return str(value), "text"
    if isinstance(value, int | float):
        return str(value).removesuffix(".0"), "number"
    return str(value), "date"


def main() -> None:
    wanted, unpacked, memory, rows, columns, most_cells = json.loads(sys.argv[1])
    for kind, most in (resource.RLIMIT_CORE, 0), (resource.RLIMIT_AS, memory):
        with suppress(ValueError, OSError):  # The limit is already lower, or the system has none.
            resource.setrlimit(kind, (most, most))
    book = CalamineWorkbook.from_filelike(repacked(sys.stdin.buffer.read(), unpacked))
    tabs = [tab for tab in book.sheets_metadata if tab.typ == SheetTypeEnum.WorkSheet]
    if wanted is None:
        chosen = [tab.name for tab in tabs if tab.visible == SheetVisibleEnum.Visible]
    else:
        chosen = [tab.name for tab in tabs if tab.name.strip().casefold() == wanted.strip().casefold()]
    sheets = [(name, list(cells(book.get_sheet_by_name(name), rows, columns))) for name in chosen]
    if sum(len(found) for _, found in sheets) > most_cells:
        raise MemoryError
    print(json.dumps([[tab.name for tab in tabs], sheets]))


if __name__ == "__main__":
    main()
