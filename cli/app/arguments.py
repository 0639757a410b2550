"""The arguments and options that several commands take."""

import re
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import typer

from cli.client.session import Options, Session
from engine.blackjack import spots
from engine.refusal import Refusal, quoted
from ledger.api.wire import PORT
from ledger.reports.overview import ListNames

MOST = 2**31 - 1


def table_names(context: typer.Context) -> list[str]:
    with closing(Session()) as session:
        session.options = Options(db=context.params.get("db"))
        try:
            return session.ask(ListNames("table"))
        except Refusal:
            return []


def within(least: int, most: int) -> Callable[[int | None], int | None]:
    """Typer's own `min` and `max` would fill the help with the ten digits of each bound."""

    def check(value: int | None) -> int | None:
        if value is not None and not least <= value <= most:
            raise typer.BadParameter(f"it goes from {least} to {most:,}.")
        return value

    return check


def argument(metavar: str, help: str, **more: Any) -> Any:
    return typer.Argument(metavar=metavar, help=help, show_default=False, **more)


def option(flag: str, metavar: str, help: str, **more: Any) -> Any:
    return typer.Option(flag, metavar=metavar, help=help, **more)


def flag(name: str, help: str) -> Any:
    return typer.Option(name, help=help, metavar="")


def number(flag: str, metavar: str, help: str, least: int = 1, most: int = MOST) -> Any:
    return typer.Option(flag, metavar=metavar, help=help, callback=within(least, most))


def a_seat(typed: str) -> int:
    if not (spot := spots.read(typed)):
        raise typer.BadParameter("it is a seat's number, or a spot such as 3.behind.")
    return spot


def seat_or_patron(seat: int | None, patron: str | None) -> int:
    """As the engine takes it, with seat 0 for a patron."""
    if seat is None and patron is None:
        raise Refusal("usage", "Name a seat or a patron.")
    return seat or 0


def seat_option(flag: str, help: str) -> Any:
    return typer.Option(flag, metavar="SEAT", help=help, parser=a_seat)


_SEAT = "The seat, such as 3, or 3.behind."
_TABLE = argument("TABLE", "The table, such as BJ1.", autocompletion=table_names)
_CHIPS = option("--chips", "CHIPS", "Denomination x count, with no spaces: 100x200,25x400,2.5x40.")
_REASON = option("--reason", "TEXT", "Why. It stays in the log for good.")

TableName = Annotated[str, _TABLE]
MaybeTable = Annotated[str | None, _TABLE]
TableFilter = Annotated[str | None, option("--table", "TABLE", "Only this table.", autocompletion=table_names)]
SeatNumber = Annotated[int, argument("SEAT", _SEAT, parser=a_seat)]
Sitter = Annotated[int | None, argument("SEAT", "The seat, such as 3, or the id of the patron in it.", parser=a_seat)]
SitterOption = Annotated[str | None, option("--patron", "ID", "Who, in place of a seat.")]
SeatOption = Annotated[int, seat_option("--seat", _SEAT)]
RoundOption = Annotated[int, number("--round", "NUMBER", "The round's number.")]
Serial = Annotated[int, argument("SERIAL", "The serial number.", callback=within(1, MOST))]
PatronId = Annotated[str, argument("PATRON", "The patron's id, such as P1.")]
PatronOption = Annotated[str, option("--patron", "ID", "The patron's id.")]
Description = Annotated[
    str | None, option("--guest", "TEXT", "A guest, by a description. It is kept outside the log, and can be erased.")
]
StaffName = Annotated[str, argument("NAME", "The name on the staff.")]
Amount = Annotated[str, option("--amount", "AMOUNT", "The amount, such as 500 or 12.50.")]
ChipsOption = Annotated[str, _CHIPS]
Reason = Annotated[str, _REASON]
MaybeReason = Annotated[str | None, _REASON]
ShiftName = Annotated[str | None, argument("SHIFT", "2026-12-25/swing, or swing for the latest of that name.")]
ShiftOption = Annotated[
    str | None, option("--shift", "SHIFT", "2026-12-25/swing, or swing for the latest of that name.")
]
DayName = Annotated[str | None, argument("DAY", "A gaming day, such as 2026-12-25. Default: the newest.")]
Everything = Annotated[bool, flag("--all", "List the finished ones too.")]
Out = Annotated[Path | None, option("--out", "FILE", "Save it as .html, .pdf, .xlsx, .csv, .json or .txt.")]
_DAYS = "A gaming day, a month such as 2026-06, or 2026-06-01..2026-06-15"
Days = Annotated[str | None, argument("DAY", f"{_DAYS}. Default: the newest day.")]
Period = Annotated[str | None, argument("DAY|SHIFT", f"{_DAYS}; or one shift. Default: the newest day.")]
Words = Annotated[list[str], argument("WORD...", "The words of a round, in the order of the felt.")]
Override = Annotated[
    bool, flag("--override", "A boss lets stand a bet outside the limits or, with --reason, play outside the rules.")
]
Denominations = option("--chips", "LIST", "The denominations: 0.5,1,2.5,5,25,100.")
ShiftOrDay = Annotated[str | None, argument("SHIFT|DAY", "A shift, such as swing, or a whole gaming day.")]


def listening_at(typed: str) -> tuple[str, int]:
    place = re.fullmatch(r"\[?([^\s\[\]]+?)\]?:([0-9]{1,5})", typed)
    if not place or int(place[2]) > 65_535:
        raise Refusal("usage", f"{quoted(typed)} is not an address to listen on. Write it like 127.0.0.1:{PORT}.")
    return place[1], int(place[2])
