"""A report as it is laid out, in any format. Amounts are Decimals, times are the casino's, and None is unknown."""

from collections.abc import Container, Iterable, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from ledger.api.results.report import Head, Verdict

Cell = str | int | float | bool | Decimal | datetime | date | None
Cells = dict[str, Any]
"""One row, by column."""


class Column(Struct, frozen=True):
    key: str
    label: str
    variance: bool = False
    """Anything but zero here is a finding: it is shown with its sign, and stands out."""


class Grid(Struct, frozen=True):
    """A titled table. Rows may hold more than the columns show."""

    title: str
    columns: list[Column]
    rows: list[Cells]
    totals: Cells | None = None
    note: str = ""
    empty: str = "None."
    subtotals: frozenset[int] = frozenset()
    """Which of the rows sum up those above them."""
    tab: str = ""
    """A worksheet's name, where the title is too long for one."""


class Figures(Struct, frozen=True):
    """Labelled values: a report's headline figures, or the particulars of one thing."""

    title: str
    items: list[tuple[str, Cell]]
    note: str = ""


class Chart(Struct, frozen=True):
    """An amount through time."""

    title: str
    points: list[tuple[datetime, Decimal]]
    note: str = ""

    @property
    def daily(self) -> bool:
        return not any(time.hour or time.minute or time.second for time, _ in self.points)


class Spread(Struct, frozen=True):
    label: str
    value: Decimal
    reach: Decimal
    """Its ordinary range goes this far either way from zero."""
    word: str


class Ranges(Struct, frozen=True):
    """Each value, set against its own ordinary range."""

    title: str
    spreads: list[Spread]
    note: str = ""

    @property
    def grid(self) -> Grid:
        """For a format that has no pictures."""
        shown = columns(label="Table", value="Variance", reach="Ordinary, either way", word="Assessment")
        return Grid(self.title, shown, rows(self.spreads), note=self.note)


Section = Grid | Figures | Chart | Ranges


class Outline(Struct, frozen=True):
    title: str
    sections: list[Section]
    signatures: tuple[str, ...] = ()
    """Who signs the paper."""
    signed_by: dict[str, str | None] = {}
    """For those of them whom the log knows, their names on the staff."""
    appendix: list[Section] = []
    """On paper it follows the signatures, on pages of its own."""
    hint: str = ""
    """What to type next. It is only for a terminal."""
    bare: bool = False
    """As CSV it is its first grid and nothing else, for another program to import."""
    missing: str = ""
    """What keeps it from being whole. A bare file could not say so, and is refused."""


class Made(Struct, frozen=True):
    time: datetime
    zone: str


class Document(Outline, frozen=True, kw_only=True):
    casino: str
    currency: str
    training: bool
    relaxed: bool = False
    """The casino has chosen the usual controls, and not strict ones."""
    made: datetime
    zone: str
    head: Head
    verdict: Verdict | None = None
    signers: dict[str, list[str]] = {}
    """What is printed under a signature's line, where its signer is known."""
    data: Cells = {}
    """What it is as JSON."""


def rows(lines: Iterable[Struct]) -> list[Cells]:
    return list(map(asdict, lines))


def subtotalled(grid: Grid, by: str, subtotals: Sequence[Cells]) -> Grid:
    """Each group's rows, and then its subtotal. A single group needs none."""
    if len(subtotals) < 2:
        return grid
    lines, marked = [], set()
    for subtotal in subtotals:
        lines += [row for row in grid.rows if row[by] == subtotal[by]]
        marked.add(len(lines))
        lines.append(subtotal | {grid.columns[0].key: f"All {subtotal[by]}"})
    return replace(grid, rows=lines, subtotals=frozenset(marked))


def without_the_empty(sections: Iterable[Section]) -> list[Section]:
    def says_something(section: Section) -> bool:
        match section:
            case Grid():
                return bool(section.rows)
            case Chart():
                return bool(section.points)
        return True

    return list(filter(says_something, sections))


def columns(*keys: str, **labelled: str) -> list[Column]:
    """Columns in the order given, labelled after their keys unless a label is given."""
    labels = {key: key.replace("_", " ").capitalize() for key in keys} | labelled
    return [Column(key, label, variance="variance" in key) for key, label in labels.items()]


def particulars(line: Struct, but: Container[str] = (), **reworded: Cell) -> Figures:
    cells = asdict(line) | reworded
    return Figures("", [(column.label, cells[column.key]) for column in columns(*cells) if column.key not in but])
