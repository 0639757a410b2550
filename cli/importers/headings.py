"""Finding the header among a sheet's first rows, and what each of its columns is."""

import re
from typing import NamedTuple

from cli.importers.grid import Cell, Row, letters
from cli.importers.signs import is_currency, is_own
from engine.accounting.money import Currency
from engine.refusal import quoted

HEAD = 50  # rows with something in them, among which the header must be

_MAX_HEADING = 60
_WORD = re.compile(r"[^\W\d_]{0,2}\$|[^\W_]+|[^\w\s.:#*?/()\[\],'’\"°-]")
_DATE_HINT = re.compile(r"\(?\b[dmy]{1,4}[-/.][dmy]{1,4}[-/.][dmy]{1,4}\b\)?")
_NOTE_WORDS = re.compile(
    r"\b(?:(?:bank ?)?notes?|bills?|coins?|count|qty|pcs|(?:number|no\.?) of)\b"
    r"|(?<=\d)['’]?s\b|^[x×#]|[x×]$|[()]",
    re.IGNORECASE,
)
_BANKNOTE = re.compile(r"([^\d\s]*) ?\d[\d.,'’ ]*(?:[.,]-)? ?([^\d\s]*)")


class Layout(NamedTuple):
    """A kind of sheet. A `loose` heading, such as Total for the cash, gives way to a plain one."""

    plain: dict[str, str]
    loose: dict[str, str]
    key: str
    money: str
    banknotes: bool
    needs: str


class Header(NamedTuple):
    row: Row
    fields: dict[str, list[Cell]]
    banknotes: list[Cell]

    @property
    def size(self) -> int:
        return len(self.fields) + len(self.banknotes)

    def is_complete(self, layout: Layout) -> bool:
        has_money = layout.money in self.fields or bool(self.banknotes)
        return layout.key in self.fields and (has_money or not layout.banknotes)

    def columns(self) -> dict[str, int]:
        for field, (first, *others) in self.fields.items():
            if others:
                raise others[0].refusal(
                    f"{quoted(others[0].text)} and {quoted(first.text)} in column {letters(first.column)} "
                    f"can both be the {field} column. Rename or delete one."
                )
        return {field: cells[0].column for field, cells in self.fields.items()}


def spellings(fields: dict[str, str]) -> dict[str, str]:
    """From each field's headings, listed with commas, to each heading's field."""
    return {name.replace(" ", ""): field for field, names in fields.items() for name in names.split(",")}


def find_header(rows: list[Row], layout: Layout, currency: Currency) -> Header | None:
    """The row that names most columns: a title may well say "Table" or "Patron" too."""
    headers = [header_of(row, layout, currency) for row in rows[:HEAD]]
    complete = [header for header in headers if header.is_complete(layout)]
    return max(complete, key=lambda header: header.size, default=None)


def named_currency(cell: Cell, currency: Currency) -> str | None:
    """The `EUR` of a heading such as `Cash (EUR)`."""
    words: list[str] = _WORD.findall(cell.text)
    ends = (words[-1], words[0]) if len(words) > 1 else ()
    return next((word for word in ends if is_currency(word) or is_own(word, currency)), None)


def header_of(row: Row, layout: Layout, currency: Currency) -> Header:
    cells = [cell for cell in row.cells.values() if len(cell.text) <= _MAX_HEADING]
    names = [(cell, _name(cell, layout, currency)) for cell in cells]
    fields: dict[str, list[Cell]] = {}
    for known in layout.loose, layout.plain:
        found: dict[str, list[Cell]] = {}
        for cell, name in names:
            if name in known:
                found.setdefault(known[name], []).append(cell)
        fields |= found
    notes = map(_banknote, cells) if layout.banknotes and layout.key in fields else ()
    return Header(row, fields, [note for note in notes if note and _signed_as_money(note, currency)])


def _name(cell: Cell, layout: Layout, currency: Currency) -> str:
    words = _WORD.findall(_DATE_HINT.sub("", cell.text.casefold()))
    name = "".join(words)
    if name in layout.plain or name in layout.loose:
        return name
    if any(layout.money == known.get(word) for known in (layout.plain, layout.loose) for word in words):
        sign = (named_currency(cell, currency) or "").casefold()
        return "".join(word for word in words if word not in (sign, "in"))
    return name


def _banknote(cell: Cell) -> Cell | None:
    text = _NOTE_WORDS.sub("", cell.text.replace("_", " ")).strip()
    kind = "text" if cell.kind == "merged" else cell.kind
    shown = _NOTE_WORDS.sub("", cell.shown)
    return cell._replace(text=text, kind=kind, shown=shown) if _BANKNOTE.fullmatch(text) else None


def _signed_as_money(note: Cell, currency: Currency) -> bool:
    signs = re.findall(r"[^\d\s.,'’-][^\d\s]*", note.text)
    return all(is_currency(sign) or is_own(sign, currency) for sign in signs)
