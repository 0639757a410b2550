"""What every report is made of. Amounts are Decimals, times are the casino's, and None is unknown."""

from datetime import date, datetime
from decimal import Decimal
from typing import Any, Literal

from msgspec import Struct

from ledger.log.chain import Head

Cell = str | int | float | bool | Decimal | datetime | date | None
Row = dict[str, Any]
Tone = Literal["good", "warn", "bad"]


class Column(Struct, frozen=True):
    key: str
    label: str
    variance: bool = False
    """Anything but zero here is a finding: it is shown with its sign, and stands out."""


class Grid(Struct, frozen=True):
    """A titled table. Rows may hold more than the columns show; the JSON has all of it, under `key`."""

    title: str
    columns: list[Column]
    rows: list[Row]
    key: str | None = None
    totals: Row | None = None
    note: str = ""
    empty: str = "None."


class Figures(Struct, frozen=True):
    """Labelled values: a report's headline figures, or the particulars of one thing."""

    title: str
    items: list[tuple[str, Cell]]
    note: str = ""


class Chart(Struct, frozen=True):
    """An amount through time."""

    title: str
    points: list[tuple[datetime, Decimal]]
    key: str | None = None
    note: str = ""


Section = Grid | Figures | Chart


class Verdict(Struct, frozen=True):
    tone: Tone
    text: str


class Report(Struct, frozen=True, kw_only=True):
    title: str
    casino: str
    currency: str
    training: bool
    made: datetime
    head: Head
    sections: list[Section]
    verdict: Verdict | None = None
    facts: Row = {}
    """The JSON's own fields, beside those of the sections."""
    signatures: list[str] = []
    """Who signs the paper."""

    def json(self) -> Row:
        fields = {
            "casino": self.casino,
            "currency": self.currency,
            "training": self.training,
            "head": self.head,
        }
        if self.verdict:
            fields["verdict"] = self.verdict.text
        for section in self.sections:
            if isinstance(section, Grid) and section.key:
                fields[section.key] = section.rows
            elif isinstance(section, Chart) and section.key:
                fields[section.key] = [{"time": time, "amount": amount} for time, amount in section.points]
        return self.facts | fields


def columns(*keys: str, **labelled: str) -> list[Column]:
    """Columns in the order given, labelled after their keys unless a label is given."""
    labels = {key: key.replace("_", " ").capitalize() for key in keys} | labelled
    return [Column(key, label, variance="variance" in key) for key, label in labels.items()]


def particulars(facts: Row, title: str = "") -> Figures:
    return Figures(title, [(column.label, facts[column.key]) for column in columns(*facts)])
