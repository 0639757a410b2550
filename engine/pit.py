"""The pit as the log has it at one position: all that a command may be decided on."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from datetime import date, timedelta
from typing import Any, cast

from engine.blackjack.virtual import Draw
from engine.givens import Givens
from engine.log import Entry
from engine.refusal import Facts, Refusal, did_you_mean, quoted
from engine.revisions import CURRENT, REVISIONS, Revision
from engine.streams import alerts, casino, day, floor, patron, slip, staff, terminal
from engine.streams.alerts import Alerts
from engine.streams.casino import Casino, Settings
from engine.streams.day import Day, Shift
from engine.streams.floor import Floor, Shifts
from engine.streams.patron import Patron
from engine.streams.slip import Slip
from engine.streams.staff import Person
from engine.streams.terminal import Terminal
from engine.table.history import History, histories
from engine.table.positions import is_guest
from engine.table.state import Table, is_of
from engine.text import key


class Pit(ABC):
    draw: Draw
    givens = Givens()
    revision = CURRENT
    """These three come from outside the log. The audit sets them to what was recorded."""

    @abstractmethod
    def state(self, name: str) -> Any:
        """The state of a stream or of the floor, or None where there is no such stream."""

    @abstractmethod
    def entry(self, position: int) -> Entry | None: ...

    @abstractmethod
    def entries(self, stream: str, round: int | None = None) -> list[Entry]: ...

    def prefetch(self, streams: list[str]) -> None:  # noqa: B027
        """A hint that these states are about to be asked for, so that they can be fetched together."""

    def names(self, kind: str, among: list[str] | None = None) -> Iterable[str]:
        """Only a refusal or a suggestion may rest on it, because the audit does not have it."""
        return []

    @property
    def casino(self) -> Casino:
        return cast(Casino, self.state(casino.STREAM))

    @property
    def floor(self) -> Floor:
        return cast(Floor, self.state(floor.NAME))

    @property
    def alerts(self) -> Alerts:
        return self.state(alerts.STREAM) or Alerts()

    @property
    def shifts(self) -> Shifts:
        return self.floor.shifts if self.revision.orders_shifts_by_time else self.floor.shifts_as_keyed

    @property
    def settings(self) -> Settings:
        return self.casino.settings if self.revision.strict_by_default else self.casino.as_recorded

    def revision_of(self, shift: Shift) -> Revision:
        """The rules by which it is judged."""
        return REVISIONS[shift.revision] if shift.signed_off else self.revision

    def first_open_day(self, since: date) -> date:
        """On which money can still be booked. A day with no shift closes when a later one is signed off."""
        found: Day | None = self.state(day.stream(since))
        is_closed = found.signed_off if found else self.revision.dates_the_cage and since < self.floor.last_signed
        return self.first_open_day(since + timedelta(days=1)) if is_closed else since

    def person(self, name: str) -> Person:
        found: Person | None = self.state(staff.stream(name))
        if found is None:
            hint = did_you_mean(name, self.names("staff"))
            raise Refusal(
                "unknown-staff",
                f"Nobody on the staff is called {quoted(name)}.{hint}",
                Facts(None if hint else "list-staff"),
            )
        return found

    def terminal(self, name: str) -> Terminal:
        found: Terminal | None = self.state(terminal.stream(name))
        if found is None:
            hint = did_you_mean(name, self.names("terminal"))
            raise Refusal("unknown-terminal", f"There is no terminal {quoted(name)}.{hint}", Facts("list-terminals"))
        return found

    def patron(self, id: str) -> Patron:
        found = None if is_guest(id) else self.record(id)
        if found is None:
            hint = did_you_mean(id, self.names("patron"))
            raise Refusal(
                "unknown-patron",
                f"There is no patron {quoted(id)}.{hint}",
                Facts("add-patron"),
            )
        return found

    def record(self, player: str) -> Patron | None:
        """A patron's own stream, or that of a guest who is followed from table to table."""
        return cast(Patron | None, self.state(patron.stream(player)))

    def holds_cash(self, player: str) -> bool:
        """Whether their own stream adds up their cash. That of a guest with no description goes with their seat."""
        record = self.record(player)
        return record is not None and (record.described or not is_guest(player))

    def cash_of(self, player: str) -> dict[date, int]:
        record = self.record(player)
        return record.cash if record else {}

    def known_as(self, player: str) -> str:
        """A guest may have given a name at another table."""
        record = self.record(player) if is_guest(player) else None
        return self.known_as(record.named) if record and record.named else player

    def slip(self, serial: int) -> Slip:
        found: Slip | None = self.state(slip.stream(serial))
        if found is None:
            raise Refusal("unknown-slip", f"There is no slip {serial}.", Facts("list-slips"))
        return found

    def opening(self, stream: str) -> Table:
        return cast(Table, self.state(stream))

    def table(self, name: str) -> Table:
        """The table's latest opening."""
        post = self.floor.tables.get(key(name))
        if post is None:
            hint = did_you_mean(name, self.floor.table_names)
            raise Refusal(
                "unknown-table", f"There is no table {quoted(name)}.{hint}", Facts(None if hint else "list-tables")
            )
        return self.opening(post.opening)

    def open_table(self, name: str) -> Table:
        table = self.table(name)
        if table.closer:
            raise Refusal("table-closed", f"{table.name} is closed.", Facts("open-table", table=table.name))
        return table

    def open_tables(self) -> list[Table]:
        return [self.opening(post.opening) for post in self.floor.tables.values() if post.dealer]

    def history(self, table: Table, number: int) -> History | None:
        history = histories(self.entries(table.stream, number)).get(number)
        if history:
            history.dealer = table.reassigned.get(number, history.dealer)
        return history

    def openings_backwards(self, table: str) -> Iterator[Table]:
        opening = self.table(table)
        yield opening
        while opening.opened.previous:
            opening = self.opening(opening.opened.previous)
            yield opening

    def last_opening(self, table: str, had_begun: Callable[[Table], bool]) -> Table | None:
        """The latest that had. If one had, so had all before it."""
        return next(filter(had_begun, self.openings_backwards(table)), None)

    def round(self, name: str, number: int) -> tuple[Table, History]:
        """In whichever of the table's openings it was dealt."""
        table = self.last_opening(name, lambda table: table.opened.next_round <= number)
        history = self.history(table, number) if table else None
        if table is None or history is None:
            name = self.table(name).name
            raise Refusal("unknown-round", f"{name} has no round {number}.", Facts("list-rounds", table=name))
        return table, history

    def day(self, when: date) -> Day:
        found: Day | None = self.state(day.stream(when))
        if found is None:
            raise Refusal("unknown-day", f"No shift opened on {when}.", Facts("list-shifts"))
        return found

    def shift(self, name: str | None = None) -> Shift:
        """By its whole name, or the latest of a name such as `swing`. By default, the newest."""
        if name is None and self.shifts.newest is None:
            raise Refusal("unknown-shift", "No shift has opened yet.", Facts("open-shift"))
        wanted = self.shifts.by_name.get(key(name), name) if name is not None else str(self.shifts.newest)
        found: Day | None = self.state(day.stream(wanted)) if re.match(r"\d{4}-\d\d-\d\d/", wanted) else None
        if found and (shift := next((each for each in found.shifts.values() if key(each.name) == key(wanted)), None)):
            return shift
        hint = did_you_mean(wanted, [*self.shifts.by_name, *self.shifts.by_name.values()])
        raise Refusal("unknown-shift", f"There is no shift {quoted(wanted)}.{hint}", Facts("list-shifts"))

    def openings(self, table: str, shift: Shift) -> list[Table]:
        name = self.table(table).name
        found = [self.opening(stream) for stream in shift.openings if is_of(stream, name)]
        if not found:
            raise Refusal("unknown-table", f"{name} was not open in {shift.name}.", Facts("name-shift", table=name))
        return found
