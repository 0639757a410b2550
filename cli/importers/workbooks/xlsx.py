"""XLSX. openpyxl tells hidden rows only once it has loaded every sheet whole, which a large workbook cannot afford."""

import io
import re
from functools import cache
from string import digits
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from cli.importers.sheet_cells import UNCALCULATED
from cli.importers.workbooks.look import SAVE_AGAIN, Limits, Look, Looks, Place, Unreadable, elements

_ERROR = re.compile(rb"""(<(?:\w+:)?c\s[^<>]*\bt=["'])e(["'])""")
_TRUE = ("1", "true")
_PERCENT = {"9": "0%", "10": "0.00%"}  # Of the formats that a file need not spell out, only these add anything certain.


def for_calamine(parts: dict[str, bytes]) -> bytes:
    """Calamine gives up at an error that it does not know, such as #SPILL!, so errors are made text."""
    copy = io.BytesIO()
    with ZipFile(copy, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, _ERROR.sub(rb"\1str\2", part) if "worksheets/" in name else part)
    return copy.getvalue()


def looks(parts: dict[str, bytes], limits: Limits) -> Looks:
    parts = {name.replace("\\", "/").casefold(): part for name, part in parts.items()}
    if "xl/workbook.bin" in parts:
        raise Unreadable(f"is a binary workbook (XLSB), which Pitbook does not read. {SAVE_AGAIN}")
    if "index/document.iwa" in parts:
        raise Unreadable("is in the format of Apple's Numbers. Export it from there as Excel or CSV.")
    main = next((name for name in parts if re.fullmatch(r"xl/workbook\w*\.xml", name)), None)
    if main is None:
        raise Unreadable("is a ZIP archive or a document, and not a workbook. Import the sheet that is in it.")
    book = fromstring(parts[main])
    never_calculated = any(each.get("fullCalcOnLoad") in _TRUE for each in book.iterfind("{*}calcPr"))
    targets = {each.get("Id"): each.get("Target", "") for each in fromstring(parts[f"xl/_rels/{main[3:]}.rels"])}
    formats = _formats(fromstring(parts.get("xl/styles.xml", b"<none/>")))
    paths = {
        sheet.get("name"): "xl/" + targets[value].casefold().removeprefix("/").removeprefix("xl/")
        for sheet in book.iterfind("{*}sheets/{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id") and value in targets
    }
    return lambda name: _look(parts[paths[name]], formats, limits, never_calculated=never_calculated)


def _formats(styles: Element) -> dict[str, str]:
    """The number format of each cell style."""
    codes = _PERCENT | {
        each.attrib["numFmtId"]: each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    cell_styles = styles.iterfind("{*}cellXfs/{*}xf")
    return {str(index): codes.get(style.get("numFmtId", ""), "") for index, style in enumerate(cell_styles)}


def _look(part: bytes, formats: dict[str, str], limits: Limits, *, never_calculated: bool) -> Look:
    look, row = Look(), -1
    for name, element in elements(part, "col", "row"):
        if name == "col":
            if _is_hidden(element, "width"):
                first, last = int(element.attrib["min"]), int(element.attrib["max"])
                look.hidden_columns.update(range(first - 1, min(last, limits.columns)))
            continue
        row, column = int(element.get("r", row + 2)) - 1, -1
        if _is_hidden(element, "ht"):
            look.hidden_rows.add(row)
        for cell in element:
            column = _column(reference.rstrip(digits)) if (reference := cell.get("r")) else column + 1
            if len(cell):
                _cell(look, (row, column), cell, formats, never_calculated=never_calculated)
    return look


def _cell(look: Look, place: Place, cell: Element, formats: dict[str, str], *, never_calculated: bool) -> None:
    children = {child.tag.rpartition("}")[2]: child.text for child in cell}
    kind, value = cell.get("t", "n"), children.get("v")
    missing = not value and kind != "str" and "is" not in children
    if "f" in children and (missing or (never_calculated and value == "0")):
        look.errors[place] = UNCALCULATED
    elif kind == "e":
        look.errors[place] = value or "#N/A"
    elif kind == "n" and value and (code := formats.get(cell.get("s", "0"))):
        look.number(place, float(value), code)


def _is_hidden(element: Element, size: str) -> bool:
    return element.get("hidden") in _TRUE or float(element.get(size) or 1) == 0


@cache
def _column(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1
