"""Adding a sheet up: its one decimal mark, which is never guessed, and its totals, which are never imported."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import TypeVar

from cli.importers.amounts import MARKS, Figure, Mark
from cli.importers.entry_rows import is_total
from cli.importers.page import Page
from engine.refusal import Refusal, quoted

T = TypeVar("T")
Values = Mapping[int, Decimal]
"""A row's figures, by column."""


def settle(figures: list[Figure], given: Mark | None, add_up: Callable[[Mark], T], notes: list[str]) -> T:
    """What `add_up` gives under the mark that the option, the figures or else the sheet's own sums show."""
    telling = [figure for figure in figures if len(figure.readings) == 1]
    doubtful = next((figure for figure in figures if figure.doubtful), None)
    if given:
        _agree(telling, given, f"--decimal {given} was given. Correct the cell or the option.")
        return add_up(given)
    if telling:
        (mark,), shown = telling[0].readings, f"{quoted(telling[0].cell.text)} in row {telling[0].cell.row}"
        _agree(telling, mark, f"{shown} goes with a decimal {mark}. Write them all one way.")
        if doubtful:
            notes.append(_note(doubtful, mark, f"{shown} shows"))
        return add_up(mark)
    if not doubtful:
        return add_up("point")

    results, failures = {}, []
    for mark in MARKS:
        try:
            results[mark] = add_up(mark)
        except Refusal as refusal:
            failures.append(refusal)
    if len(results) == 1 and failures[0].code == "totals-differ":
        ((mark, result),) = results.items()
        notes.append(_note(doubtful, mark, "the totals show"))
        return result
    if not results and failures[0].message == failures[1].message:
        raise failures[0]
    raise doubtful.cell.refusal(
        f"{quoted(doubtful.cell.text)} can be {_plain(doubtful, 'point')} or {_plain(doubtful, 'comma')}, "
        "and nothing else in the sheet says which. "
        "Give --decimal point for the first, or --decimal comma for the second.",
        "ambiguous-amount",
    )


def check_totals(page: Page, values: Mapping[int, Values], totals: set[int], worth: Values) -> None:
    """A total is of all the rows, or of those since the last one. Under a banknote it may be their worth."""
    whole = _sums([each for row, each in values.items() if row not in totals])
    section: list[Values] = []
    for row in page.rows:
        if row.number not in totals:
            section.append(values.get(row.number, {}))
            continue
        part, section = _sums(section), []
        for column, claimed in values.get(row.number, {}).items():
            everything = whole.get(column, Decimal(0))
            added = part.get(column, everything)
            if not any(claimed in (each, each * worth.get(column, 1)) for each in (added, everything)):
                is_unnamed = page.layout.has_banknotes and not is_total(row, page.columns["table"])
                raise row.at(column).refusal(
                    f"the total is {claimed:,f}, but the rows add up to {added:,f}, a difference of "
                    f"{abs(claimed - added):,f}. Correct the row that is wrong, or the total."
                    + (f" If row {row.number} is a box, name its table." if is_unnamed else ""),
                    "totals-differ",
                )


def totals_note(row: int, checked: bool) -> str:
    return f"Row {row} is a totals row: {'checked' if checked else 'nothing to check'}, not imported."


def _sums(rows: list[Values]) -> Values:
    columns = {column for row in rows for column in row}
    return {column: sum((row[column] for row in rows if column in row), Decimal(0)) for column in columns}


def _agree(telling: list[Figure], mark: Mark, but: str) -> None:
    for figure in telling:
        if mark not in figure.readings:
            (other,) = figure.readings
            raise figure.cell.refusal(f"{quoted(figure.cell.text)} goes with a decimal {other}, but {but}")


def _note(figure: Figure, mark: Mark, evidence: str) -> str:
    cell = figure.cell
    return f"{cell.place}: {quoted(cell.text)} was read as {_plain(figure, mark)}: {evidence} a decimal {mark}."


def _plain(figure: Figure, mark: Mark) -> str:
    return f"{figure.readings[mark].normalize():f}"
