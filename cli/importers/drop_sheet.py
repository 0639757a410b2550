"""The soft count's sheet: the cash in each table's drop box."""

import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path

from msgspec import Struct

from cli.importers.amounts import DASHES, Figure, Mark, amount, bounded, count, format_signs, minor
from cli.importers.currency_signs import is_money
from cli.importers.decimal_mark import Values, check_totals, settle, totals_note
from cli.importers.entry_rows import is_summary, is_total, summaries_refusal
from cli.importers.gaming_days import day_in, read_days
from cli.importers.headings import Layout
from cli.importers.page import Page, Sheet, read_sheet
from cli.importers.sheet_cells import Cell, Row, letters
from engine.money import Currency
from engine.refusal import Refusal, quoted
from engine.text import key

_HEADINGS = {
    "table": "table, table name, table id, table no, table number",
    "shift": "shift, shift name, shift id",
    "cash": "cash, cash total, total cash, cash counted, counted cash, cash count, cash amount, cash drop",
    "coupons": "coupons, coupon, coupon value, coupons value, coupon total, coupon amount, match play, "
    "match play coupons",
    "currency": "currency, ccy",
    "date": "gaming day, gaming date, game day, game date, business day, business date, trading day, trading date, "
    "shift date",
    "day": "day",
}
_LOOSE_HEADINGS = {
    "table": "tables",
    "cash": "total, totals, sum, amount, total amount, drop, counted",
    "date": "date, drop date, date time, datum, data, fecha, дата",
}
_DENOMINATION = re.compile(r"0*(?:1|2|25|3|5)0*")
_NOT_MONEY = re.compile(
    r"(?i)\b(?:box|bag|seal|serial|ref|id|no|nr|row|pit|game|date|day|time|by|counter|comments?|remarks?)\b|^#$"
)


class DropRow(Struct, frozen=True):
    row: int
    table: str
    shift: str | None
    cash: int
    day: date | None = None
    coupons: int = 0


def read_drop_sheet(
    path: Path,
    currency: Currency,
    *,
    decimal: Mark | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Sheet[DropRow]:
    layout = Layout(_HEADINGS, _LOOSE_HEADINGS, "cash", currency)
    return read_sheet(path, layout, encoding, sheet, lambda page: _boxes(page, currency, decimal))


def _boxes(page: Page, currency: Currency, decimal: Mark | None) -> Sheet[DropRow]:
    totals = {row.number for row in page.rows if is_total(row, page.columns["table"])}
    # A last row with figures and no words is a total too. One box above it would prove nothing.
    if len(page.rows) > 2 and not any(page.cell(page.rows[-1], field).text for field in ("table", "shift")):
        totals.add(page.rows[-1].number)
    boxes = [row for row in page.rows if row.number not in totals]
    if not boxes:
        raise Refusal("bad-sheet", "The sheet has no counts under its header. Add a row for each drop box.")
    if summaries := [row for row in boxes if is_summary(page.cell(row, "table").text)]:
        raise summaries_refusal(summaries, "a drop box")
    tables = [page.cell(row, "table").identifier("a table's name") for row in boxes]
    if "cash" not in page.columns:
        _check_the_banknotes_alone(page, boxes)

    banknotes = [amount(cell, currency) for cell in page.banknotes]
    figures = {row.number: _figures(page, row, total=row.number in totals) for row in page.rows}

    def add_up(mark: Mark) -> list[tuple[Decimal, Decimal]]:
        worth = _denominations(banknotes, mark)
        values = {row: {cell.column: readings[mark] for cell, readings in each} for row, each in figures.items()}
        coupons = page.columns.get("coupons", -1)
        sums = [
            (_cash(page, row, values[row.number], worth), values[row.number].get(coupons, Decimal(0))) for row in boxes
        ]
        check_totals(page, values, totals, worth)
        return sums

    sums = settle([*banknotes, *(figure for row in figures.values() for figure in row)], decimal, add_up, page.notes)
    rows, content = [], []
    for row, table, (cash, coupons), day in zip(boxes, tables, sums, _days(page, boxes), strict=True):
        shift = page.cell(row, "shift").prose("The shift")
        box = DropRow(
            row.number,
            table,
            shift and re.sub(" ?/ ?", "/", shift),
            minor(cash, _cash_cell(page, row), currency),
            day,
            minor(coupons, page.cell(row, "coupons"), currency),
        )
        rows.append(box)
        # Digests in the log name a table by its cell's value whatever its format, and omit what a row lacks.
        stored = page.cell(row, "table")._replace(shown="").identifier("a table's name")
        optional = filter(None, (day and day.isoformat(), box.coupons))
        content.append((key(stored), box.shift and key(box.shift), box.cash, *optional))
    page.notes.extend(totals_note(row, bool(figures[row])) for row in sorted(totals))
    return Sheet(rows, page.digest("drop", content), page.notes)


def _days(page: Page, boxes: list[Row]) -> Sequence[date | None]:
    columns = [[page.cell(row, field) for row in boxes] for field in ("date", "day")]
    days = [read_days(cells, page.notes) for cells in columns if any(cell.text for cell in cells)]
    for row, *said in zip(boxes, *days, strict=True):
        if len(set(said)) > 1:
            raise page.cell(row, "day").refusal(
                f"the row is dated both {said[0]} and {said[1]}. Keep only the column that has the gaming day."
            )
    return days[0] if days else [day_in(page.titles, page.notes)] * len(boxes)


def _figures(page: Page, row: Row, *, total: bool) -> list[Figure]:
    cash, coupons, currency = page.cell(row, "cash"), page.cell(row, "coupons"), page.layout.currency
    counts = [cell for note in page.banknotes if (cell := row.at(note.column)).text not in ("", *DASHES)]
    if total:
        return [amount(cell, currency) for cell in (*counts, cash, coupons) if re.search(r"[\d#]", cell.text)]
    if not cash.text and ("cash" in page.columns or not counts):
        raise _cash_cell(page, row).refusal(
            "the cash is missing. Write the count, or 0 for an empty box, or delete the row."
        )
    money = [cash] if coupons.text in DASHES else [cash, coupons]
    return [*map(count, counts), *(amount(cell, currency) for cell in money if cell.text)]


def _cash(page: Page, row: Row, values: Values, worth: Values) -> Decimal:
    counts = {column: values[column] for column in worth if column in values}
    if broken := next((row.at(column) for column, notes in counts.items() if notes % 1), None):
        raise broken.refusal(f"{quoted(broken.text)} is not a whole number. Write how many notes there are.")
    cell = _cash_cell(page, row)
    counted = bounded(sum((notes * worth[column] for column, notes in counts.items()), Decimal(0)), cell)
    stated = values[cell.column] if "cash" in page.columns else counted
    if counts and stated != counted:
        raise cell.refusal(
            f"the cash is {stated:,f}, but the banknotes come to {counted:,f}, a difference of "
            f"{abs(stated - counted):,f}. Correct the one that is wrong: a banknote's column counts notes.",
            "totals-differ",
        )
    return stated


def _cash_cell(page: Page, row: Row) -> Cell:
    return page.cell(row, "cash") if "cash" in page.columns else row.at(page.banknotes[0].column)


def _denominations(headings: list[Figure], mark: Mark) -> Values:
    columns: dict[Decimal, int] = {}
    for cell, readings in headings:
        value, shown = readings[mark], quoted(cell.text)
        if not _DENOMINATION.fullmatch(f"{value:f}".replace(".", "")):
            raise cell.refusal(f"no banknote is worth {shown}. Correct the heading, or delete the column.")
        if columns.setdefault(value, cell.column) != cell.column:
            raise cell.refusal(f"column {letters(columns[value])} is for {shown} too. Keep one of them.")
    return {column: value for value, column in columns.items()}


def _check_the_banknotes_alone(page: Page, boxes: list[Row]) -> None:
    """With no cash to check against, an ignored column of money would go unseen, as would €500 read as 500 notes."""
    for heading in page.ignored:
        running_number = not heading.text and heading.column < page.columns["table"]
        numbers = any(re.match(r"\W*\d", row.at(heading.column).text) for row in boxes)
        harmless = _NOT_MONEY.search(heading.text.replace("_", " ")) and not re.search(r"\d", heading.text)
        if numbers and not running_number and not harmless:
            raise heading.refusal(
                f"the heading {quoted(heading.text)} is not a banknote, yet its column may hold money. "
                "Head it with a banknote's value, such as 100, or delete it, or add a cash column."
            )
    for cell in (row.at(note.column) for row in boxes for note in page.banknotes):
        if any(is_money(sign, page.layout.currency) for sign in format_signs(cell)):
            raise cell.refusal(
                f"{quoted(cell.shown)} is formatted as money, but a banknote's column counts notes. "
                "Write how many notes there are, as a plain number, or add a cash column."
            )
