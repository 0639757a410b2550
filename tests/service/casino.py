"""A casino that tests drive through the service, with typed commands and real PINs, on a clock of their own."""

from datetime import UTC, datetime, time, timedelta
from decimal import Decimal

import pytest

from engine.accounting.money import Currency, stacked
from engine.blackjack.rules import PRESETS
from engine.commands.casino import FoundCasino
from engine.commands.drop import CountBoxes
from engine.commands.drop_sheets import BoxCount
from engine.commands.play import Play
from engine.commands.staff import Hire
from engine.commands.tables import CloseTable, OpenTable
from engine.refusal import Refusal
from engine.streams.casino import Settings
from ledger.api import queries as q
from ledger.api.credentials import Pin
from ledger.api.requests import Private, Request
from ledger.service.founding import found
from ledger.service.service import Service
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


def pin(name):
    """Everyone's is different, so that one cannot pass for another's."""
    return Pin(name, f"{name.lower()}-secret")


class Casino:
    """Call it with a command, which must succeed, then who acts and who signs. bob acts by default."""

    def __init__(self, database):
        self.database, self.now = database, datetime(2026, 6, 12, 8, tzinfo=UTC)  # 10:00 at the casino
        settings = Settings.usual(EURO, tuple(map(eur, (0.5, 1, 2.5, 5, 25, 100, 500, 1000))))
        founding = FoundCasino("Example Casino", EURO, "Europe/Tirane", time(6), settings, "mia")
        self.recovery_code = found(database, founding, pin("mia").pin, TERMINAL, now=lambda: self.now).recovery_code
        self.service = Service(database, now=lambda: self.now, open_to_readers=True)
        for name, role in list(STAFF.items())[1:]:
            self(Hire(name, role), "mia", private=Private(new_pin=pin(name).pin))

    def wait(self, **time):
        self.now += timedelta(**time)

    def request(self, command, actor="bob", *signers, **more):
        """A name stands for that person's own PIN."""
        actor, *signers = (pin(each) if isinstance(each, str) else each for each in (actor, *signers))
        return Request(command=command, actor=actor, signers=tuple(signers), **{"terminal": TERMINAL} | more)

    def __call__(self, command, *people, **more):
        self.wait(seconds=1)
        return self.service.execute(self.request(command, *people, **more))

    def refusal(self, command, *people, **more):
        with pytest.raises(Refusal) as refused:
            self(command, *people, **more)
        return refused.value

    def refused(self, command, *people, **more):
        """The refusal's code."""
        return self.refusal(command, *people, **more).code

    def ask(self, query):
        """A report's figures, or else the result itself."""
        result = self.service.query(query, TERMINAL)
        return getattr(result, "figures", result)

    def play(self, words, *people, table="BJ1", **more):
        return self(Play(table, words), *people, **more)

    def open(self, table, dealer, rules="house", **more):
        return self(
            OpenTable(table, rules, PRESETS[rules], eur(5), eur(500), dealer, chips(OPENER), **more), "bob", dealer
        )

    def close(self, table="BJ1", closer=OPENER, box=0, dealer="dan"):
        """Close a table, count its box, and answer with its line of the shift's report."""
        shift = self(CloseTable(table, chips(closer)), "bob", dealer).shift
        self(CountBoxes((BoxCount(table, eur(box), shift),)), "cora", "cole")
        return self.sheet(table, shift)

    def sheet(self, table="BJ1", shift=None):
        return [line for line in self.ask(q.ReportShift(shift)).review.tables if line.table == table][-1]

    @property
    def head(self):
        return self.ask(q.GetOverview()).head.position

    def flaws(self):
        *_, last = self.service.subscribe(q.Verify(), TERMINAL)
        return last.outcome.findings
