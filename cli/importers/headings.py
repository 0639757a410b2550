"""Finding the header among a sheet's first rows, and what each of its columns is."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from cli.importers.currency_signs import is_money
from cli.importers.sheet_cells import Cell, Row
from engine.money import Currency

HEAD = 50  # rows with something in them, among which the header must be

_MAX_HEADING = 60
_WORD = re.compile(r"[^\W\d_]{0,2}\$|[^\W_]+|[^\w\s.:#*?/()\[\],'’\"°-]")
_DATE_HINT = re.compile(r"\(?\b[dmy]{1,4}[-/.][dmy]{1,4}[-/.][dmy]{1,4}\b\)?")
_NOTE_WORDS = re.compile(
    r"(?i)\b(?:(?:bank ?)?notes?|bills?|coins?|count|qty|pcs|(?:number|no\.?) of)\b|(?<=\d)['’]?s\b|^[x×#]|[x×]$|[()]"
)
_BANKNOTE = re.compile(r"([^\d\s]*) ?\d[\d.,'’ ]*(?:[.,]-)? ?([^\d\s]*)")


class Header(NamedTuple):
    row: Row
    fields: dict[str, list[Cell]]
    banknotes: list[Cell]
    size: int
    """How many columns it names, or 0 if it lacks one that is needed."""


class Layout:
    """A kind of sheet, from each field's headings. A loose heading, such as Total for cash, yields to a plain one."""

    def __init__(self, plain: Mapping[str, str], loose: Mapping[str, str], money: str, currency: Currency) -> None:
        self._plain, self._loose = (
            {name.replace(" ", ""): field for field, names in fields.items() for name in names.split(",")}
            for fields in (plain, loose)
        )
        self.key, self.money, self.currency = next(iter(plain)), money, currency
        self.has_banknotes = money == "cash"

    def find(self, rows: list[Row]) -> Header | None:
        """The row that names most columns: a title may well say "Table" or "Patron" too."""
        headers = [header for header in map(self.header, rows[:HEAD]) if header.size]
        return max(headers, key=lambda header: header.size, default=None)

    def header(self, row: Row) -> Header:
        """The row, taken as a header."""
        named = {cell: self._name(cell) for cell in row.cells.values() if len(cell.text) <= _MAX_HEADING}
        fields: dict[str, list[Cell]] = {}
        for known in self._loose, self._plain:
            for field in dict.fromkeys(known[name] for name in named.values() if name in known):
                fields[field] = [cell for cell, name in named.items() if known.get(name) == field]
        if self.key not in fields:
            return Header(row, fields, [], 0)
        if not self.has_banknotes:
            return Header(row, fields, [], len(fields))
        notes = [note for note in map(self._banknote, named) if note]
        return Header(row, fields, notes, len(fields) + len(notes) if notes or self.money in fields else 0)

    def sign_in(self, heading: Cell) -> str:
        """The `EUR` of a heading such as `Cash (EUR)`."""
        words: list[str] = _WORD.findall(heading.text)
        ends = (words[-1], words[0]) if len(words) > 1 else ()
        return next((word for word in ends if is_money(word, self.currency)), "")

    def _name(self, cell: Cell) -> str:
        words = _WORD.findall(_DATE_HINT.sub("", cell.text.casefold()))
        if any(self.money in (self._plain.get(word), self._loose.get(word)) for word in words):
            words = [word for word in words if word not in (self.sign_in(cell).casefold(), "in")]
        return "".join(words)

    def _banknote(self, cell: Cell) -> Cell | None:
        text = _NOTE_WORDS.sub("", cell.text.replace("_", " ")).strip()
        signs = re.findall(r"[^\d\s.,'’-][^\d\s]*", text)
        if not _BANKNOTE.fullmatch(text) or not all(is_money(sign, self.currency) for sign in signs):
            return None
        kind = "text" if cell.kind == "merged" else cell.kind
        return cell._replace(text=text, kind=kind, shown=_NOTE_WORDS.sub("", cell.shown))
