"""The rows of a sheet, told apart: entries, totals, summaries, remarks, and headers that should not be there."""

import re

from cli.importers.headings import Header, Layout
from cli.importers.sheet_cells import Row
from engine.refusal import Refusal, listed, quoted

_TOTAL = re.compile(
    r"(?i)(?:^|\s)(?:(?:sub|grand)-?)?(?:total[seti]?|totaal|sum|summe|suma|somme|gesamt|gjithsej|итого|всего|合计|合計)"
    r"(?:$|[\s:(])"
)
_SUMMARY = re.compile(
    r"(?i)(?:^|[\s_.-])(?:count|counta|headcount|number|records|rows|entries|average|avg|mean|median|minimum|maximum|"
    r"highest|lowest|std|stdev|stddev|variance|summary|(?:sub|grand)?totals?|anzahl|mittelwert|durchschnitt|nombre|"
    r"moyenne|recuento|promedio|media|média|conteggio|aantal|gemiddelde|mesatarja|mesatare|среднее|количество|"
    r"平均值?|计数)(?:$|[\s:(_.-])"
)
_RULE = re.compile(r"[-=_+:]{2,}")
_ID = re.compile(r"(?!\d+[-.]\w+[-.]\d+$)[\w.-]*\d[\w.-]*")  # It has a digit, and is no date.
_ALSO_VALUES = {"excluded", "day"}  # "Barred" and "day" are what an entry may well say.


def body(below: list[Row], header: Row, key: int, notes: list[str]) -> list[Row]:
    """Without repeated headers, ruled lines, and the remarks at the foot."""
    headings = _texts(header)
    rows = [
        row for row in below if _texts(row) != headings and not all(_RULE.fullmatch(cell.text) for cell in row.filled)
    ]
    foot = len(rows)
    while foot > 1 and _is_remark(rows[foot - 1], key):
        foot -= 1
    # With nothing to set it apart, a remark may be an entry that was mistyped.
    while foot < len(rows) and not _is_apart(rows[foot - 1], rows[foot], key):
        foot += 1
    notes += [f"Row {row.number} was ignored as a remark: {quoted(row.filled[0].text)}." for row in rows[foot:]]
    return rows[:foot]


def is_total(row: Row, key: int) -> bool:
    return any(_TOTAL.search(cell.text) for cell in ([row.cells[key]] if key in row.cells else row.filled))


def is_summary(label: str) -> bool:
    return bool(_SUMMARY.search(label)) and not _ID.fullmatch(label)


def summaries_refusal(rows: list[Row], entry: str, otherwise: str = "") -> Refusal:
    named = listed(f"{row.number} ({quoted(row.filled[0].text)})" for row in rows[:10])
    cause = f"Rows {named} look like summaries" if rows[1:] else f"Row {named} looks like a summary"
    return Refusal("bad-sheet", f"{cause}, and not like {entry}. Delete such rows.{otherwise}")


def check_one_header(titles: list[Row], header: Header, rows: list[Row], layout: Layout) -> None:
    """Another header may start another list, so its rows are read neither its way nor the first one's."""
    for earlier, row in zip(map(layout.header, titles), titles[1:], strict=False):
        below = row.at(earlier.fields[layout.key][0].column) if earlier.size else None
        if below and below.kind != "merged" and re.fullmatch(r"[\w.-]+", below.text):
            raise _second_header(header.row, earlier.row)
    key = header.fields[layout.key][0].column
    for row in titles:
        if _ID.fullmatch(row.at(key).text) and len(row.cells) >= min(2, len(header.row.cells)):
            raise row.at(key).refusal(
                f"{quoted(row.at(key).text)} looks like an entry, but is above the header in row {header.row.number}. "
                "Move the header to the top, or delete the row if it is a title."
            )
    for row in rows:
        if _is_a_header(row, key, layout):
            raise _second_header(row, header.row)


def _is_a_header(row: Row, key: int, layout: Layout) -> bool:
    if _ID.fullmatch(row.at(key).text):
        return layout.has_banknotes and any(note.column == key for note in layout.header(row).banknotes)
    return bool(layout.header(row).fields.keys() - _ALSO_VALUES - {layout.money})  # "Total" heads the cash too.


def _second_header(second: Row, first: Row) -> Refusal:
    return Refusal(
        "bad-sheet",
        f"Row {second.number} is a second header, and differs from the one in row {first.number}: it has "
        f"{second.spelled}. Put all the rows under one header, or import each part from a file of its own.",
    )


def _is_remark(row: Row, key: int) -> bool:
    first = row.filled[0]
    if is_total(row, key) and len(row.cells) > 1:
        return False
    if key in row.cells and first.column != key:
        return first.text.endswith(":")
    is_a_sentence = len(row.cells) == 1 and first.text.count(" ") >= 2 and first.column <= key
    is_an_entry_in_one_cell = re.match(r"[^\W\d]*\d+,? ", first.text)
    is_labelled = re.match(r"(?i)#(?![^\W_])|\D+(?::| by\b)", first.text)
    return bool(is_labelled or (is_a_sentence and not is_an_entry_in_one_cell))


def _is_apart(above: Row, row: Row, key: int) -> bool:
    return row.number > above.number + 1 or is_total(above, key) or row.filled[0].text.startswith("#")


def _texts(row: Row) -> dict[int, str]:
    return {cell.column: cell.text.casefold() for cell in row.filled}
