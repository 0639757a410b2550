"""A casino that tests drive through the service, with typed commands and real PINs, on a clock of their own."""

import shutil
from copy import copy
from datetime import UTC, datetime, time, timedelta
from decimal import Decimal

import msgspec
import pytest
from msgspec.structs import replace

from engine.blackjack.rules import PRESETS
from engine.commands.casino import FoundCasino
from engine.commands.drop import CountBoxes
from engine.commands.drop_sheets import BoxCount
from engine.commands.play import Play
from engine.commands.staff import Hire
from engine.commands.tables import CloseTable, CountTray, OpenTable
from engine.money import Currency, stacked
from engine.refusal import Refusal, Status
from engine.streams.casino import Settings
from ledger.api.credentials import Pin
from ledger.api.requests import Private, Request
from ledger.service.founding import found
from ledger.service.service import Service
from tests import queries as q
from tests.floor import OPENER, STAFF

TERMINAL = "podium-1"
EURO = Currency("EUR", 2)


def eur(amount):
    """In minor units."""
    return int(Decimal(str(amount)) * 100)


def chips(total):
    """Any tray that is worth this much."""
    hundreds, rest = divmod(eur(total), eur(100))
    return stacked({eur(100): hundreds, eur(0.5): rest // eur(0.5)})


def stack(chip, count):
    return stacked({eur(chip): count})


def count_box(cash, table="BJ1", shift=None):
    return CountBoxes((BoxCount(table, eur(cash), shift),))


def pin(name):
    """Everyone's is different, so that one cannot pass for another's."""
    return Pin(name, f"{name.lower()}-secret")


def in_cents(result):
    """A Decimal equals 100 however it is spelled, so the spelling is checked here: two places, and never -0.00."""
    left = [msgspec.to_builtins(result, builtin_types=[Decimal])]
    while left:
        match left.pop():
            case Decimal() as amount:
                assert str(amount) == f"{amount:z.2f}", result
            case dict() as fields:
                left += fields.values()
            case [*items]:
                left += items
    return result


def kinds(lines):
    return [line.kind for line in lines]


class Casino:
    """Call it with a command, which must succeed, then who acts and who signs. bob acts by default.

    Commands take minor units, as `eur` gives them. Results, and the methods here, are in euros.
    """

    def __init__(self, database):
        self.database, self.now = database, datetime(2026, 6, 12, 8, tzinfo=UTC)  # 10:00 at the casino
        settings = Settings.usual(EURO, tuple(map(eur, (0.5, 1, 2.5, 5, 25, 100, 500, 1000))))
        founding = FoundCasino("Example Casino", EURO, "Europe/Tirane", time(6), settings, "mia")
        self.recovery_code = found(database, founding, pin("mia").pin, TERMINAL, now=lambda: self.now).recovery_code
        self.service = self.connect()
        for name, role in list(STAFF.items())[1:]:
            self(Hire(name, role), "mia", private=Private(new_pin=pin(name).pin))

    def copy_to(self, database):
        """Once it is closed."""
        other = copy(self)
        other.database = shutil.copy(self.database, database)
        other.service = other.connect()
        return other

    def connect(self):
        return Service(self.database, now=lambda: self.now, open_to_readers=True)

    def ticket(self, name):
        """What a terminal holds once this person has given their PIN."""
        return self.service.authenticate(pin(name), TERMINAL)

    def wait(self, **time):
        self.now += timedelta(**time)

    def request(self, command, actor="bob", *signers, **more):
        """A name stands for that person's own PIN."""
        actor, *signers = (pin(each) if isinstance(each, str) else each for each in (actor, *signers))
        return Request(command=command, actor=actor, signers=tuple(signers), **{"terminal": TERMINAL} | more)

    def __call__(self, command, *people, **more):
        self.wait(seconds=1)
        return in_cents(self.service.execute(self.request(command, *people, **more)))

    def refusal(self, command, *people, **more):
        with pytest.raises(Refusal) as refused:
            self(command, *people, **more)
        return refused.value

    def refused(self, command, *people, **more):
        """The refusal's code."""
        return self.refusal(command, *people, **more).code

    def status(self, command, *people, **more):
        """How a command ends, for a test that names no code."""
        try:
            self(command, *people, **more)
        except Refusal as refusal:
            return refusal.status
        return Status.DONE

    def ask(self, query):
        """A report's figures, or else the result itself."""
        result = in_cents(self.service.query(query, TERMINAL))
        return getattr(result, "figures", result)

    def play(self, words, *people, table="BJ1", **more):
        return self(Play(table, words), *people, **more)

    def open(self, table, dealer, rules="house", **more):
        usual = OpenTable(table, rules, PRESETS[rules], eur(5), eur(500), dealer, chips(OPENER))
        return self(replace(usual, **more), "bob", dealer)

    def count(self, total, table="BJ1", dealer="dan"):
        """A spot count."""
        return self(CountTray(table, chips(total)), "bob", dealer)

    def close(self, table="BJ1", closer=OPENER, box=0, dealer="dan"):
        """Close a table, count its box, and answer with its line of the shift's report."""
        shift = self(CloseTable(table, chips(closer)), "bob", dealer).shift
        self(count_box(box, table, shift), "cora", "cole")
        return self.sheet(table, shift)

    def table(self, table="BJ1", at=None):
        return self.ask(q.ShowTable(table, at))

    def review(self, shift=None):
        return self.ask(q.ReportShift(shift))

    def sheet(self, table="BJ1", shift=None):
        return [line for line in self.review(shift).tables if line.table == table][-1]

    def reconcile(self, *, reconciled):
        """The newest closed shift's reconciliation, which must come out as stated."""
        found = self.ask(q.Reconcile())
        assert found.reconciled == reconciled, found.findings
        return found

    def balances(self):
        """A debit is positive."""
        report = self.ask(q.ReportBalance())
        assert report.balanced
        return {line.account: line.balance for line in report.accounts}

    @property
    def head(self):
        return self.ask(q.GetOverview()).head.position

    def flaws(self, *kept):
        *_, last = self.service.subscribe(q.Verify(kept=kept), TERMINAL)
        return last.outcome.findings
