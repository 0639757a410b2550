"""What a person sees in a sheet, and calamine does not report."""

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from operator import eq, ge, gt, le, lt, ne
from typing import NamedTuple
from xml.etree.ElementTree import Element, iterparse

Place = tuple[int, int]
"""A row and a column, both counted from 0."""

SAVE_AGAIN = "Open it in a spreadsheet, and save it as XLSX or CSV."
DAMAGED = "is damaged, or was cut short. Copy or save it again."
LOCKED = "has a password. Save a copy with no password, and import that."

_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?[\d.]+)\]")
_HOLDS = {"<": lt, "<=": le, ">": gt, ">=": ge, "=": eq, "<>": ne}
_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|General|.', re.IGNORECASE)
_DIGITS = ("0", "#", "?")


class Limits(NamedTuple):
    unpacked: int
    memory: int
    rows: int
    columns: int
    cells: int


class Unreadable(Exception):
    """Its message goes on from the file's name."""


@dataclass
class Look:
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    shown: dict[Place, str] = field(default_factory=dict)
    """Numbers, with the zeros and signs that their formats add."""
    errors: dict[Place, str] = field(default_factory=dict)
    merged: list[tuple[Place, Place]] = field(default_factory=list)

    def number(self, place: Place, value: float, code: str) -> None:
        if pattern := _pattern(_section_for(value, code)):
            self.shown[place] = _filled(pattern, f"{abs(value):.0f}")


Looks = Callable[[str], Look]
"""Gives the look of a sheet by its name."""


def elements(part: bytes, *names: str) -> Iterator[tuple[str, Element]]:
    """The XML elements of these names. Each is emptied after use, so a large sheet takes little memory."""
    for _, element in iterparse(io.BytesIO(part)):
        if (name := element.tag.rpartition("}")[2]) in names:
            yield name, element
            element.clear()


def _section_for(value: float, code: str) -> str:
    """A format such as [<1000]000;0000 has a section for each range of numbers."""
    condition = _CONDITION.search(code.partition(";")[0])
    if condition and not _HOLDS[condition[1]](value, float(condition[2])):
        return _section_for(value, code.partition(";")[2])
    return code


@cache
def _pattern(code: str) -> tuple[str, ...]:
    """The digits and literals of an Excel format for positive numbers. It is empty if the format adds nothing."""
    tokens = _TOKEN.findall(code)
    if re.search("[0#]E[-+]", code, re.IGNORECASE):
        return ()
    pattern, fraction = [], False
    for token in tokens:
        if token == ";":
            break
        if token == ".":
            fraction = True
        elif token in _DIGITS or token.casefold() in ("general", "@"):
            if not fraction:
                pattern.append("0" if token == "0" else "#")
        elif literal := _literal(token):
            pattern.append("\\" + literal)
    plain = set(pattern) <= {"0", "#"} and pattern.count("0") <= 1
    return () if plain else tuple(pattern)


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if token[0] in "[_*,":
        return ""
    return token.strip('"').removeprefix("\\")


@cache
def _filled(pattern: tuple[str, ...], digits: str) -> str:
    first = next((index for index, token in enumerate(pattern) if token in _DIGITS), None)
    text = ""
    for index, token in reversed(list(enumerate(pattern))):
        if token not in _DIGITS:
            text = token[1:] + text
            continue
        taken, digits = (digits, "") if index == first else (digits[-1:], digits[:-1])
        text = (taken or token.strip("#")) + text
    return text
