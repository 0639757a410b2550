"""The columns of a drop sheet that count banknotes."""

import re
from decimal import Decimal

from cli.importers.figures import Figure, Mark, format_signs
from cli.importers.grid import Row, letters
from cli.importers.sheet import Page
from cli.importers.signs import is_currency, is_own
from cli.importers.totals import Values
from engine.accounting.money import Currency
from engine.refusal import quoted

_DENOMINATION = re.compile(r"0*(?:1|2|25|3|5)0*")
_NOT_MONEY = re.compile(
    r"\b(?:box|bag|seal|serial|ref|id|no|nr|row|pit|game|date|day|time|by|counter|comments?|remarks?)\b|^#$",
    re.IGNORECASE,
)


def denominations(headings: list[Figure], mark: Mark) -> Values:
    columns: dict[Decimal, int] = {}
    for cell, readings in headings:
        value, shown = readings[mark], quoted(cell.text)
        if not _DENOMINATION.fullmatch(f"{value:f}".replace(".", "")):
            raise cell.refusal(f"no banknote is worth {shown}. Correct the heading, or delete the column.")
        if value in columns:
            raise cell.refusal(f"column {letters(columns[value])} is for {shown} too. Keep one of them.")
        columns[value] = cell.column
    return {column: value for value, column in columns.items()}


def check_nothing_left_out(page: Page, boxes: list[Row]) -> None:
    """With no cash column to check against, an ignored column of money would shrink the count unseen."""
    if "cash" in page.columns:
        return
    for heading in page.ignored:
        running_number = not heading.text and heading.column < page.columns["table"]
        numbers = any(re.match(r"\W*\d", row.at(heading.column).text) for row in boxes)
        harmless = _NOT_MONEY.search(heading.text.replace("_", " ")) and not re.search(r"\d", heading.text)
        if numbers and not running_number and not harmless:
            raise heading.refusal(
                f"the heading {quoted(heading.text)} is not a banknote, yet its column may hold money. "
                "Head it with a banknote's value, such as 100, or delete it, or add a cash column."
            )


def check_counts_are_not_money(page: Page, boxes: list[Row], currency: Currency) -> None:
    """With no cash column to check against, €500 under the 100s would be taken for 500 notes."""
    if "cash" in page.columns:
        return
    for cell in (row.at(note.column) for row in boxes for note in page.banknotes):
        if any(is_currency(sign) or is_own(sign, currency) for sign in format_signs(cell)):
            raise cell.refusal(
                f"{quoted(cell.shown)} is formatted as money, but a banknote's column counts notes. "
                "Write how many notes there are, as a plain number, or add a cash column."
            )
