"""ODS, LibreOffice's own format. Each cell is saved with the text that it shows."""

from itertools import product
from xml.etree.ElementTree import Element

from cli.importers.sheet_cells import UNCALCULATED
from cli.importers.workbooks.look import LOCKED, Limits, Look, Looks, Place, Unreadable, elements

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_PARAGRAPH = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}p"
_CALC_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_NUMBERS = ("float", "currency", "percentage")


def looks(parts: dict[str, bytes], limits: Limits) -> Looks:
    if b"encryption-data" in parts.get("META-INF/manifest.xml", b""):
        raise Unreadable(LOCKED)
    found, look, row, column = {}, Look(), 0, 0
    for name, element in elements(parts["content.xml"], "table", "table-column", "table-row"):
        hidden = element.get(_TABLE + "visibility") in ("collapse", "filter")
        if name == "table":
            found[element.get(_TABLE + "name", "")] = look
            look, row, column = Look(), 0, 0
        elif name == "table-column":
            columns, column = _run(element, "columns", column, limits.columns)
            if hidden:
                look.hidden_columns.update(columns)
        else:
            rows, row = _run(element, "rows", row, limits.rows)
            if hidden:
                look.hidden_rows.update(rows)
            _row(look, element, rows, limits)
    return lambda name: found[name]


def _run(element: Element, unit: str, start: int, limit: int) -> tuple[range, int]:
    """The rows or columns that one element stands for, and where the next begins."""
    end = start + int(element.get(f"{_TABLE}number-{unit}-repeated", 1))
    return range(min(start, limit + 1), min(end, limit + 2)), end


def _row(look: Look, element: Element, rows: range, limits: Limits) -> None:
    column = 0
    for cell in element:
        columns, column = _run(cell, "columns", column, limits.columns)
        if len(cell) or _TABLE + "formula" in cell.attrib:
            if len(rows) * len(columns) > limits.cells:
                raise MemoryError
            for place in product(rows, columns):
                _cell(look, place, cell)


def _cell(look: Look, place: Place, cell: Element) -> None:
    paragraphs = cell.findall(_PARAGRAPH)
    text = " ".join("".join(paragraph.itertext()) for paragraph in paragraphs)
    is_number = cell.get(_OFFICE + "value-type") in _NUMBERS
    is_formula = _TABLE + "formula" in cell.attrib
    if cell.get(_CALC_TYPE) == "error" or (is_formula and text.startswith(("#", "Err:")) and _is_void(cell)):
        look.errors[place] = text or "#N/A"
    elif is_formula and _is_void(cell) and (not paragraphs or (text and _OFFICE + "value-type" not in cell.attrib)):
        look.errors[place] = UNCALCULATED
    elif is_number:
        look.shown[place] = text
    if (spanned := int(cell.get(_TABLE + "number-rows-spanned", 1))) > 1:
        look.merged.append((place, (place[0] + spanned - 1, place[1])))


def _is_void(cell: Element) -> bool:
    values = (cell.get(f"{_OFFICE}{kind}value") for kind in ("", "string-", "date-", "time-", "boolean-"))
    return all(value in (None, "", "0", "0.0") for value in values)
