"""Rows that would be read wrongly or lost: a second header, entries above the first, and summaries."""

import re

from cli.importers.grid import Grid, Row
from cli.importers.headings import Header, Layout, header_of
from engine.accounting.money import Currency
from engine.refusal import Refusal, listed, quoted

_SUMMARY = re.compile(
    r"(?:^|[\s_.-])(?:count|counta|headcount|number|records|rows|entries|average|avg|mean|median|minimum|maximum|"
    r"highest|lowest|std|stdev|stddev|variance|summary|(?:sub|grand)?totals?|anzahl|mittelwert|durchschnitt|nombre|"
    r"moyenne|recuento|promedio|media|média|conteggio|aantal|gemiddelde|mesatarja|mesatare|среднее|количество|"
    r"平均值?|计数)(?:$|[\s:(_.-])",
    re.IGNORECASE,
)
_ID = re.compile(r"(?!\d+[-.]\w+[-.]\d+$)[\w.-]*\d[\w.-]*")
_ALSO_VALUES = {"excluded", "day"}  # "Barred" and "day" are what a row may well say.


def check_one_header(grid: Grid, header: Header, rows: list[Row], layout: Layout, currency: Currency) -> None:
    """Another header may start another list, so its rows are neither read its way nor the first one's."""
    key = header.fields[layout.key][0].column
    earlier = None
    for row in (row for row in grid.rows if row.number < header.row.number):
        below = row.at(earlier.fields[layout.key][0].column if earlier else -1)
        if earlier and below.kind != "merged" and re.fullmatch(r"[\w.-]+", below.text):
            raise _second_header(header.row, earlier.row)
        if _ID.fullmatch(row.at(key).text) and len(row.cells) >= min(2, len(header.row.cells)):
            raise row.at(key).refusal(
                f"{quoted(row.at(key).text)} looks like an entry, but is above the header in row {header.row.number}. "
                "Move the header to the top, or delete the row if it is a title."
            )
        found = header_of(row, layout, currency)
        earlier = found if found.is_complete(layout) else None
    for row in rows:
        if _ID.fullmatch(row.at(key).text) and not layout.banknotes:
            continue
        found = header_of(row, layout, currency)
        is_an_entry = _ID.fullmatch(row.at(key).text) and not any(note.column == key for note in found.banknotes)
        is_a_total = found.fields.keys() == {layout.money} and not found.banknotes
        if found.fields.keys() - _ALSO_VALUES and not is_an_entry and not is_a_total:
            raise _second_header(row, header.row)


def is_summary(label: str) -> bool:
    return bool(_SUMMARY.search(label)) and not _ID.fullmatch(label)


def check_no_summaries(summaries: list[Row], entry: str, otherwise: str = "") -> None:
    if summaries:
        named = listed(f"{row.number} ({quoted(next(iter(row.cells.values())).text)})" for row in summaries[:10])
        cause = f"Rows {named} look like summaries" if summaries[1:] else f"Row {named} looks like a summary"
        raise Refusal("bad-sheet", f"{cause}, and not like {entry}. Delete such rows.{otherwise}")


def _second_header(second: Row, first: Row) -> Refusal:
    found = listed([quoted(cell.text) for cell in second.cells.values()][:10])
    return Refusal(
        "bad-sheet",
        f"Row {second.number} is a second header, and differs from the one in row {first.number}: it has {found}. "
        "Put all the rows under one header, or import each part from a file of its own.",
    )
