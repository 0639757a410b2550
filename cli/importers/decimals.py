"""Which decimal mark a sheet uses. One mark holds for the whole sheet, and it is never guessed."""

from collections.abc import Callable
from typing import TypeVar

from cli.importers.figures import MARKS, Figure, Mark
from engine.refusal import Refusal, quoted

T = TypeVar("T")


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
