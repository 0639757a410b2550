"""One cell's number, under each decimal mark that can read it."""

import re
from decimal import Decimal
from typing import Literal, NamedTuple

from cli.importers.currency_signs import check_sign, is_money, is_own
from cli.importers.file_text import Misread
from cli.importers.sheet_cells import Cell
from engine.money import MAX_AMOUNT, Currency
from engine.refusal import quoted

Mark = Literal["point", "comma"]
MARKS: tuple[Mark, Mark] = ("point", "comma")
DASHES = ("-", "–", "—")

_MAX_LENGTH = 60
_SIGN = r"[^\d\s.,'()+−–—-][^\d\s,()+−–—-]*"
_WRITTEN = re.compile(rf"\+?({_SIGN})? ?([.,]?\d(?:[\d.,'’ ]*\d)?|[-–—])(?:[.,][-–—]{{1,2}})? ?({_SIGN})?")
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?[Ee][-+]?\d\d?")
_NEGATIVE = re.compile(r"\D*[-−–(]\D*\d.*|.*\d ?-")


def _number(decimal: str, thousands: str) -> re.Pattern[str]:
    western = rf"(?!0)\d{{1,3}}(?P<gap>[{thousands}'’ ])\d{{3}}(?:(?P=gap)\d{{3}})*"
    indian = r"|(?!0)\d{1,2}(?:,\d\d)+,\d{3}" if thousands == "," else ""
    return re.compile(rf"(?P<whole>\d*|{western}{indian})(?:[{decimal}](?P<fraction>\d+))?")


_NUMBERS = {"point": _number(".", ","), "comma": _number(",", ".")}


class Figure(NamedTuple):
    cell: Cell
    readings: dict[Mark, Decimal]

    @property
    def doubtful(self) -> bool:
        return len(set(self.readings.values())) > 1


def amount(cell: Cell, currency: Currency) -> Figure:
    for sign in format_signs(cell):
        if not is_own(sign, currency):
            raise cell.refusal(
                f"the cell's format shows {quoted(sign)}, and the casino's currency is {currency.code}. "
                f"Give the amount in {currency.code}, formatted as {currency.code} or as a plain number."
            )
    readings = _readings(cell, currency, "an amount")
    figure = Figure(cell, {mark: _without_noise(value, currency.digits) for mark, value in readings.items()})
    # Nobody writes three decimals in a currency that has none.
    return _as_thousands(figure) if figure.doubtful and not currency.digits else figure


def count(cell: Cell) -> Figure:
    readings = _readings(cell, None, "a count of notes")
    figure = Figure(cell, {mark: _without_noise(value, 0) for mark, value in readings.items()})
    return _as_thousands(figure) if figure.doubtful and min(readings.values()) % 1 else figure


def format_signs(cell: Cell) -> list[str]:
    """What a number's format shows beside its digits. A column that is too narrow shows ###."""
    if not cell.shown or _SCIENTIFIC.fullmatch(cell.shown):
        return []
    return re.findall(_SIGN, re.sub(r"(?<=\d)\W(?=\d)", "", cell.shown.strip("#")))


def minor(value: Decimal, cell: Cell, currency: Currency) -> int:
    units = value.scaleb(currency.digits)
    if units % 1:
        raise cell.refusal(
            f"{quoted(cell.text)} is finer than {currency.code}, which has {currency.digits} decimals. "
            "Round it in the sheet."
        )
    return int(units)


def bounded(value: Decimal, cell: Cell) -> Decimal:
    if value > MAX_AMOUNT:
        raise cell.refusal(f"this is past the limit of {MAX_AMOUNT:,}. Correct the figure.", "too-large")
    return value


def _readings(cell: Cell, currency: Currency | None, what: str) -> dict[Mark, Decimal]:
    text = cell.text
    if cell.kind == "number" and text[0].isdigit():
        return dict.fromkeys(MARKS, bounded(Decimal(text), cell))
    if cell.kind == "text" and _SCIENTIFIC.fullmatch(text):
        value = Decimal(text.replace(",", "."))
        # 1.25E+03 is how a narrow column shows 1,253.40, so the digits must reach the minor unit.
        if int(value.as_tuple().exponent) <= -(currency.digits if currency else 0):
            return dict.fromkeys(MARKS, bounded(value, cell))
    readings: dict[Mark, Decimal] = {}
    if cell.kind == "text" and len(text) <= _MAX_LENGTH and (written := _WRITTEN.fullmatch(text)):
        signs = [sign for sign in (written[1], written[3]) if sign]
        for sign in signs:
            if not currency or not is_money(sign, currency):
                raise Misread("bad-sheet", f"{cell.place}: {_fault(cell, what)}")
            check_sign(sign, cell, currency)
        if written[2] in DASHES and signs:  # The accounting format's zero.
            return dict.fromkeys(MARKS, Decimal(0))
        for mark in MARKS:
            if number := _NUMBERS[mark].fullmatch(written[2]):
                whole = re.sub(r"\D", "", number["whole"])
                readings[mark] = bounded(Decimal(f"0{whole}.{number['fraction'] or ''}"), cell)
    if not readings:
        raise Misread("bad-sheet", f"{cell.place}: {_fault(cell, what)}")
    return readings


def _fault(cell: Cell, what: str) -> str:
    shown = quoted(cell.text)
    if cell.kind == "merged":
        return f"{shown} is merged over several rows. Give each row its own figure."
    if cell.kind == "date":
        return f"{shown} is a date or a time, not {what}. Format the cell as a number and type it again."
    if _SCIENTIFIC.fullmatch(cell.text):
        return f"{shown} may have lost its last digits. Format the cell as a plain number, and save the sheet again."
    if _NEGATIVE.fullmatch(cell.text[:_MAX_LENGTH]):
        return f"{shown} is negative, which {what} cannot be. Correct the figure."
    return f"{shown} is not {what}. Write it in plain digits, such as 1250, or 0 for none."


def _without_noise(value: Decimal, digits: int) -> Decimal:
    """A spreadsheet's 0.1 + 0.2 is 0.30000000000000004, and some exports keep it so."""
    rounded = round(value, digits)
    return rounded if abs(value - rounded) <= max(Decimal("1e-8"), value.scaleb(-16) * 4) else value


def _as_thousands(figure: Figure) -> Figure:
    mark = max(figure.readings, key=figure.readings.__getitem__)
    return Figure(figure.cell, {mark: figure.readings[mark]})
