"""The soft count's sheet: the cash in each table's drop box."""

import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from functools import partial
from pathlib import Path

from msgspec import Struct

from cli.importers.banknotes import check_counts_are_not_money, check_nothing_left_out, denominations
from cli.importers.body import is_total
from cli.importers.days import looks_like_a_date, read_days
from cli.importers.decimals import settle
from cli.importers.figures import DASHES, Figure, Mark, amount, bounded, count, minor
from cli.importers.grid import Cell, Row
from cli.importers.headings import Layout, spellings
from cli.importers.sheet import Page, Sheet, digest, identifier, prose, read_sheet
from cli.importers.strays import check_no_summaries, is_summary
from cli.importers.totals import Values, check_totals, totals_note
from engine.accounting.money import Currency
from engine.refusal import Refusal, quoted
from engine.text import key

_LAYOUT = Layout(
    plain=spellings(
        {
            "table": "table, table name, table id, table no, table number",
            "shift": "shift, shift name, shift id",
            "cash": "cash, cash total, total cash, cash counted, counted cash, cash count, cash amount, cash drop",
            "coupons": "coupons, coupon, coupon value, coupons value, coupon total, coupon amount, match play, "
            "matchplay, match play coupons",
            "currency": "currency, ccy",
            "date": "gaming day, gaming date, game day, game date, business day, business date, trading day, "
            "trading date, shift date",
            "day": "day",
        }
    ),
    loose=spellings(
        {
            "table": "tables",
            "cash": "total, totals, sum, amount, total amount, drop, counted",
            "date": "date, drop date, date time, datum, data, fecha, дата",
        }
    ),
    key="table",
    money="cash",
    banknotes=True,
    needs="the columns table and cash, or table and a column for each banknote",
)
_GAMING_DAY = re.compile(r"\b(?:(?:gaming|game|business|trading) da(?:y|te)|shift date)\b[: ]*(.*)", re.IGNORECASE)


class DropRow(Struct, frozen=True):
    row: int
    table: str
    shift: str | None
    cash: int
    day: date | None = None
    coupons: int = 0


class _Sums(Struct, frozen=True):
    cash: Decimal
    coupons: Decimal


def read_drop_sheet(
    path: Path,
    currency: Currency,
    *,
    decimal: Mark | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Sheet[DropRow]:
    return read_sheet(path, _LAYOUT, currency, encoding, sheet, partial(_boxes, currency=currency, decimal=decimal))


def _boxes(page: Page, currency: Currency, decimal: Mark | None) -> Sheet[DropRow]:
    totals = _totals_rows(page)
    boxes = [row for row in page.rows if row.number not in totals]
    if not boxes:
        raise Refusal("bad-sheet", "The sheet has no counts under its header. Add a row for each drop box.")
    check_no_summaries([row for row in boxes if is_summary(page.cell(row, "table").text)], "a drop box")
    tables = [identifier(page.cell(row, "table"), "a table's name") for row in boxes]
    check_nothing_left_out(page, boxes)
    check_counts_are_not_money(page, boxes, currency)

    banknotes = [amount(cell, currency) for cell in page.banknotes]
    figures = {row.number: _figures(page, row, currency, total=row.number in totals) for row in page.rows}
    every = [*banknotes, *(figure for row in figures.values() for figure in row)]
    sums = settle(every, decimal, partial(_add_up, page, banknotes, figures, totals), page.notes)

    rows = [
        DropRow(
            row.number,
            table,
            _shift(page, row),
            minor(sums[row.number].cash, _cash_cell(page, row), currency),
            day,
            minor(sums[row.number].coupons, page.cell(row, "coupons"), currency),
        )
        for row, table, day in zip(boxes, tables, _days(page, boxes), strict=True)
    ]
    page.notes.extend(totals_note(row, bool(figures[row])) for row in sorted(totals))
    # Digests in the log name a table by its cell's value, whatever the format shows.
    stored = [identifier(page.cell(row, "table")._replace(shown=""), "a table's name") for row in boxes]
    content = map(_content, rows, stored)
    return Sheet(rows, digest("drop", currency, content), page.notes)


def _content(row: DropRow, table: str) -> tuple[object, ...]:
    undated = key(table), row.shift and key(row.shift), row.cash
    dated = (*undated, row.day.isoformat()) if row.day else undated
    return (*dated, row.coupons) if row.coupons else dated


def _days(page: Page, boxes: list[Row]) -> Sequence[date | None]:
    columns = [[page.cell(row, field) for row in boxes] for field in ("date", "day")]
    days = [read_days(cells, page.notes) for cells in columns if any(cell.text for cell in cells)]
    for row, *said in zip(boxes, *days, strict=True):
        if len(set(said)) > 1:
            raise page.cell(row, "day").refusal(
                f"the row is dated both {said[0]} and {said[1]}. Keep only the column that has the gaming day."
            )
    return days[0] if days else [_day_in_the_title(page)] * len(boxes)


def _day_in_the_title(page: Page) -> date | None:
    """Only one that is called the gaming day: any other may be the day of the count, or of the printing."""
    for row in page.titles:
        cells = list(row.cells.values())
        for cell, after in zip(cells, [*cells[1:], row.at(-1)], strict=True):
            named = _GAMING_DAY.search(cell.text)
            if named and looks_like_a_date(day := cell._replace(text=named[1]) if named[1] else after):
                page.notes.append(f"{day.place}: {quoted(day.text)} was read as the gaming day of every box.")
                return read_days([day], page.notes)[0]
    return None


def _totals_rows(page: Page) -> set[int]:
    totals = {row.number for row in page.rows if is_total(row, page.columns["table"])}
    # A last row with figures and no words is a total too. One box above it would prove nothing.
    if len(page.rows) > 2 and not any(page.cell(page.rows[-1], field).text for field in ("table", "shift")):
        totals.add(page.rows[-1].number)
    return totals


def _figures(page: Page, row: Row, currency: Currency, *, total: bool) -> list[Figure]:
    cash = page.cell(row, "cash")
    counts = [cell for note in page.banknotes if (cell := row.at(note.column)).text not in ("", *DASHES)]
    coupons = [cell for cell in [page.cell(row, "coupons")] if cell.text not in ("", *DASHES)]
    if total:
        return [amount(cell, currency) for cell in (*counts, cash, *coupons) if re.search(r"[\d#]", cell.text)]
    if not cash.text and ("cash" in page.columns or not counts):
        raise _cash_cell(page, row).refusal(
            "the cash is missing. Write the count, or 0 for an empty box, or delete the row."
        )
    return [*map(count, counts), *(amount(cell, currency) for cell in (cash, *coupons) if cell.text)]


def _add_up(
    page: Page, banknotes: list[Figure], figures: dict[int, list[Figure]], totals: set[int], mark: Mark
) -> dict[int, _Sums]:
    worth = denominations(banknotes, mark)
    values = {row: {each.cell.column: each.readings[mark] for each in cells} for row, cells in figures.items()}
    sums = {
        row.number: _Sums(
            _cash(page, row, values[row.number], worth),
            values[row.number].get(page.columns.get("coupons", -1), Decimal(0)),
        )
        for row in page.rows
        if row.number not in totals
    }
    try:
        check_totals(((row, values[row.number]) for row in page.rows), totals, worth)
    except Refusal as refusal:
        last = page.rows[-1]
        if last.number in totals and not is_total(last, page.columns["table"]):
            raise Refusal(refusal.code, f"{refusal.message} If row {last.number} is a box, name its table.") from None
        raise
    return sums


def _cash(page: Page, row: Row, values: Values, worth: Values) -> Decimal:
    counts = {column: values[column] for column in worth if column in values}
    for column, notes in counts.items():
        if notes % 1:
            cell = row.at(column)
            raise cell.refusal(f"{quoted(cell.text)} is not a whole number. Write how many notes there are.")
    cell = _cash_cell(page, row)
    counted = bounded(sum((notes * worth[column] for column, notes in counts.items()), Decimal(0)), cell)
    if "cash" not in page.columns:
        return counted
    stated = values[cell.column]
    if counts and stated != counted:
        raise cell.refusal(
            f"the cash is {stated:,f}, but the banknotes come to {counted:,f}, a difference of "
            f"{abs(stated - counted):,f}. Correct the one that is wrong: a banknote's column counts notes.",
            "totals-differ",
        )
    return stated


def _cash_cell(page: Page, row: Row) -> Cell:
    return page.cell(row, "cash") if "cash" in page.columns else row.at(page.banknotes[0].column)


def _shift(page: Page, row: Row) -> str | None:
    shift = prose(page.cell(row, "shift"), "The shift")
    return shift and re.sub(" ?/ ?", "/", shift)
