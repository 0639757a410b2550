"""A list of patrons, which may be an exclusion list."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from cli.importers.amounts import DASHES, Mark, amount, minor
from cli.importers.dates import AN_END, BIRTH, Dated, read_dates
from cli.importers.decimal_mark import check_totals, settle, totals_note
from cli.importers.entry_rows import is_summary, is_total, summaries_refusal
from cli.importers.headings import Layout
from cli.importers.page import Page, Sheet, read_sheet
from cli.importers.sheet_cells import Cell, Row
from engine.money import Currency
from engine.refusal import Refusal, listed, quoted
from engine.text import key

_HEADINGS = {
    "id": "id, patron id, patron no, patron number, player id, player no, player number, member id, member no, "
    "member number, customer id",
    "name": "name, full name, patron name, player name, member name, customer name",
    "first name": "first name, given name, forename",
    "middle name": "middle name",
    "last name": "last name, family name, surname",
    "birth date": "born, born on, birth date, date of birth, dob, birthday, birth",
    "document": "document, identity document, id document, document no, document number, id document no, "
    "id document number, doc no",
    "document type": "document type, id type, id document type, doc type",
    "exclusion end": "excluded until, exclusion end, exclusion ends, exclusion end date, end of exclusion, "
    "exclusion until, exclusion expires, exclusion expiry, self excluded until, banned until, barred until",
    "credit": "credit, credit limit, credit line",
    "excluded": "excluded, exclude, exclusion, is excluded, self excluded, self exclusion, banned, barred",
    "reason": "reason, exclusion reason, reason for exclusion",
    "currency": "currency, ccy",
}
_LOOSE_HEADINGS = {
    "id": "patron, player, member, card no, card number",
    "first name": "first",
    "last name": "last",
    "credit": "limit",
    "document": "passport, passport no, passport number, id card, id card no, id card number, national id",
}
# On any other sheet these could be a membership's end, or a passport's.
_ON_AN_EXCLUSION_LIST = {"exclusion end": "until, end, ends, end date"}
_BLANK = {"", *DASHES, "n/a", "none", "null", "unknown"}
_NO_END = {"never", "indefinite", "indefinitely", "permanent", "life", "lifetime", "for life"}
_YES = {"yes", "y", "true", "t", "1", "x", "✓", "✔", "excluded", "banned", "barred"}
_YES |= {"po", "ja", "oui", "si", "sí", "sì", "да", "wahr", "vrai", "vero", "verdadero"}
_NO = {"no", "n", "false", "f", "0", *DASHES, "jo", "nein", "non", "нет", "falsch", "faux", "falso"}
_EXCLUSION = re.compile(
    r"\b(?:self)?exclu(?:ded|sions?)\b|\b(?:banned|barred|blocked|black ?list(?:ed)?)\b", re.IGNORECASE
)
_NAME_OR_SUMMARY = {"min", "max", "sum", "mode", "range"}
# What is left of letters that a code page lacked, and of UTF-8 that was read as one and saved again.
_GARBLED = re.compile(r"\ufffd|\?\?|\?[^\W\d]|[ÂÃ][\xa1-\xbf]")


class PatronRow(Struct, frozen=True):
    row: int
    patron: str
    name: str | None
    credit: int | None
    excluded: bool | None
    reason: str | None
    born: date | None = None
    document: str | None = None
    until: date | None = None


def read_patron_sheet(
    path: Path,
    currency: Currency,
    *,
    exclude: bool = False,
    decimal: Mark | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Sheet[PatronRow]:
    """With `exclude`, the sheet is an exclusion list."""
    layout = Layout(
        _HEADINGS, (_LOOSE_HEADINGS | _ON_AN_EXCLUSION_LIST) if exclude else _LOOSE_HEADINGS, "credit", currency
    )
    return read_sheet(path, layout, encoding, sheet, lambda page: _patrons(page, exclude, decimal))


def without_ended_exclusions(sheet: Sheet[PatronRow], today: date) -> list[PatronRow]:
    """A list from elsewhere keeps those whose term is over, and they may play."""
    ended = {row.row for row in sheet.rows if row.until and row.until < today}
    if doubtful := next((row for row in sheet.rows if row.until and row.until >= today and not row.excluded), None):
        said = "it says that the patron is not excluded, but their exclusion has not ended. Correct one or the other."
        raise Refusal("bad-sheet", f"Row {doubtful.row}: {said}")
    if passed := [str(row.row) for row in sheet.rows if row.row in ended and row.excluded]:
        more = [f"{len(passed) - 20:,} more"] if passed[20:] else []
        sheet.notes.append(f"The exclusion has already ended in row {listed([*passed[:20], *more])}, and bars nobody.")
    return [replace(row, excluded=False, until=None) if row.row in ended else row for row in sheet.rows]


def _patrons(page: Page, exclude: bool, decimal: Mark | None) -> Sheet[PatronRow]:
    totals = {row.number for row in page.rows if _is_total(page, row)}
    people = [row for row in page.rows if row.number not in totals]
    if not people:
        raise Refusal("bad-sheet", "The sheet has no patrons under its header. Add a row for each patron.")
    if summaries := list(_summaries(page, people)):
        raise summaries_refusal(summaries, "a patron", " Register a patron of such an id with `pitbook patron add`.")
    if not exclude and "excluded" not in page.columns:
        _check_no_exclusions(page, people)
    ids = _ids(page, people)
    credits = _credits(page, totals, decimal)
    born = _dates(page, people, "birth date", BIRTH, _BLANK)
    until = _dates(page, people, "exclusion end", AN_END, _BLANK | _NO_END)
    rows = [
        PatronRow(
            row.number,
            id,
            _name(page, row),
            minor(credits[row.number], page.cell(row, "credit"), page.layout.currency)
            if row.number in credits
            else None,
            _excluded(page.cell(row, "excluded"), page.cell(row, "exclusion end"), exclude=exclude),
            page.cell(row, "reason").prose("The reason"),
            born.get(row.number),
            _document(page, row),
            until.get(row.number),
        )
        for row, id in zip(people, ids, strict=True)
    ]
    page.notes.extend(totals_note(row, row in credits) for row in sorted(totals))
    # Personal details stay out: a digest outlives their erasure, and could confirm a guess at them.
    return Sheet(
        rows, page.digest("patrons", ((key(row.patron), row.credit, row.excluded) for row in rows)), page.notes
    )


def _ids(page: Page, people: list[Row]) -> list[str]:
    ids, seen = [], dict[str, int]()
    for cell in (page.cell(row, "id") for row in people):
        ids.append(cell.identifier("a patron's id"))
        if (first := seen.setdefault(key(ids[-1]), cell.row)) != cell.row:
            raise cell.refusal(f"the id {quoted(ids[-1])} is in row {first} too. Keep one row for each patron.")
    return ids


def _is_total(page: Page, row: Row) -> bool:
    """Sum is a surname too, so a row that says anything else about a person is no total."""
    credit = page.cell(row, "credit")
    words = [cell.text for cell in row.filled if cell.text[0].isalpha() and cell != credit]
    if len(words) != 1 or not is_total(row, page.columns["id"]):
        return False
    return bool(page.cell(row, "id").text) or "total" in words[0].casefold()


def _summaries(page: Page, people: list[Row]) -> Iterator[Row]:
    """Told by their words or, in any language, by being unlike the patrons above them."""
    ids = [page.cell(row, "id").text for row in people]
    is_numbered = sum(map(_has_digits, ids)) >= max(2, len(ids) / 2)
    is_apart = False
    for index, (row, id) in enumerate(zip(people, ids, strict=True)):
        follows_a_gap = index > 0 and row.number > people[index - 1].number + 1
        is_apart = follows_a_gap or (is_apart and not _has_digits(id))
        if _has_digits(id):
            counts_the_others = id == str(index) and ids[index - 1] != str(index - 1)
            if counts_the_others and (is_apart or any(is_summary(cell.text) for cell in row.filled)):
                yield row
        elif is_summary(id or row.filled[0].text):
            yield row
        elif id[:1].isalpha():
            is_doubtful = id.casefold().rstrip(".:") in _NAME_OR_SUMMARY
            is_unlike = is_apart or (_is_named(page, people[0]) and not _is_named(page, row))
            if sum((is_numbered, is_doubtful, is_unlike)) >= 2:
                yield row


def _has_digits(id: str) -> bool:
    return any(map(str.isdigit, id))


def _is_named(page: Page, row: Row) -> bool:
    return any(map(str.isalpha, _name(page, row) or ""))


def _check_no_exclusions(page: Page, people: list[Row]) -> None:
    """With no column for them and no --exclude, barred people would be registered as free to play."""
    titles = [cell for row in page.titles for cell in row.filled]
    unread = [row.at(heading.column) for heading in page.ignored for row in people]
    signs = [cell for cell in (*titles, *page.ignored, *unread) if _EXCLUSION.search(cell.text.replace("_", " "))]
    if "credit" not in page.columns:
        signs += [cell for row in people if (cell := page.cell(row, "reason")).text]
    if signs:
        raise signs[0].refusal(
            f"{quoted(signs[0].text)} suggests an exclusion, but this import would exclude nobody. "
            "Give --exclude if the sheet is an exclusion list, or add a column headed excluded, with yes or no."
        )


def _credits(page: Page, totals: set[int], decimal: Mark | None) -> dict[int, Decimal]:
    cells = [cell for row in page.rows if (cell := page.cell(row, "credit")).text]
    figures = [amount(cell._replace(text="0") if cell.text in DASHES else cell, page.layout.currency) for cell in cells]

    def add_up(mark: Mark) -> dict[int, Decimal]:
        check_totals(page, {cell.row: {cell.column: readings[mark]} for cell, readings in figures}, totals, {})
        return {cell.row: readings[mark] for cell, readings in figures}

    return settle(figures, decimal, add_up, page.notes)


def _name(page: Page, row: Row) -> str | None:
    whole, first, middle, last = (page.cell(row, f"{part}name") for part in ("", "first ", "middle ", "last "))
    for cell in (whole, first, middle, last):
        if _GARBLED.search(cell.text):
            raise cell.refusal(
                f"the name {quoted(cell.text)} lost some letters when the file was saved. "
                "Save the original as XLSX or as CSV UTF-8, or type the name again."
            )
    # Beside a Surname column and no First name, Name is the first name.
    if whole.text and ("first name" in page.columns or f" {key(last.text)} " in f" {key(whole.text)} "):
        return whole.prose("The name")
    parts = [cell for cell in (whole, first, middle, last) if cell.text]
    return parts[0]._replace(text=" ".join(cell.text for cell in parts)).prose("The name") if parts else None


def _dates(page: Page, people: list[Row], field: str, of: Dated, none: set[str]) -> dict[int, date]:
    cells = [cell for row in people if (cell := page.cell(row, field)).text.casefold() not in none]
    return {cell.row: day for cell, day in zip(cells, read_dates(cells, of, page.notes), strict=True)}


def _document(page: Page, row: Row) -> str | None:
    kind, cell = page.cell(row, "document type"), page.cell(row, "document")
    if cell.text.casefold() in _BLANK:
        return None
    if re.fullmatch(r"\d[.,]\d+E\+\d+", cell.text):
        raise cell.refusal("the spreadsheet has cut the document's number short. Format it as text and type it again.")
    number = cell.text if cell.kind == "text" else cell.identifier("a document's number")
    return cell._replace(text=f"{kind.text} {number}").prose("The document")


def _excluded(cell: Cell, end: Cell, *, exclude: bool) -> bool | None:
    word = cell.text.casefold().removesuffix(".0")
    if word and word not in _YES and word not in _NO:
        raise cell.refusal(f"{quoted(cell.text)} does not say whether the patron is excluded. Write yes or no.")
    if exclude and word in _NO:
        raise cell.refusal(
            f"{quoted(cell.text)} says that the patron is not excluded, but --exclude excludes everyone on the sheet. "
            "Delete the row, or leave out --exclude to exclude only those whose rows say yes."
        )
    if exclude:
        return True
    if not word and end.text.casefold() not in _BLANK:
        raise end.refusal(
            "this is the end of an exclusion, but the row would exclude nobody. "
            "Give --exclude if the sheet is an exclusion list, or write yes or no in a column headed excluded."
        )
    return word in _YES if word else None
