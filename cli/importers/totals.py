"""A totals row is checked, never imported."""

from collections.abc import Iterable, Mapping
from decimal import Decimal

from cli.importers.grid import Cell, Row

Values = Mapping[int, Decimal]
"""A row's figures, by column."""


def check_totals(rows: Iterable[tuple[Row, Values]], totals: set[int], worth: Values) -> None:
    """A total is of all the rows, or of those since the last one. Under a banknote it may be their worth."""
    whole: dict[int, Decimal] = {}
    section: dict[int, Decimal] = {}
    claims: list[tuple[Cell, Decimal, Decimal | None]] = []
    for row, values in rows:
        if row.number in totals:
            claims += [(row.at(column), value, section.get(column)) for column, value in values.items()]
            section = {}
            continue
        for column, value in values.items():
            whole[column] = whole.get(column, 0) + value
            section[column] = section.get(column, 0) + value
    for cell, claimed, part in claims:
        everything = whole.get(cell.column, Decimal(0))
        sums = [everything] if part is None else [part, everything]
        if not any(claimed in (each, each * worth.get(cell.column, 1)) for each in sums):
            raise cell.refusal(
                f"the total is {claimed:,f}, but the rows add up to {sums[0]:,f}, "
                f"a difference of {abs(claimed - sums[0]):,f}. Correct the row that is wrong, or the total.",
                "totals-differ",
            )


def totals_note(row: int, checked: bool) -> str:
    return f"Row {row} is a totals row: {'checked' if checked else 'nothing to check'}, not imported."
