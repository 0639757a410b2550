"""Starting a casino: the only way, beside a restore or a copy, that a database comes to be."""

from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from typing import cast

from babel.numbers import get_currency_precision, is_currency

from engine.commands.casino import FoundCasino
from engine.givens import Givens
from engine.money import Currency
from engine.refusal import Facts, Refusal, quoted
from ledger.admin.creating import check_the_address, create
from ledger.api.credentials import Name
from ledger.api.requests import Private, Request
from ledger.api.results.receipts import RecoveryReceipt
from ledger.auth import pins
from ledger.auth.private import Prepared
from ledger.service.logging import Logged
from ledger.service.only_writer import OnlyWriter
from ledger.service.recording import Job, record, settled
from ledger.state import clock
from ledger.state.source import Source

MOST_DIGITS = 3


def currency(code: str, digits: int | None = None) -> Currency:
    """The digits are looked up once, and then live in the log."""
    # XXX is the code for no currency at all.
    if not is_currency(code.upper()) or code.upper() == "XXX":
        raise Refusal("bad-setting", f"{quoted(code)} is not a currency. Give its ISO 4217 code, such as EUR or USD.")
    digits = get_currency_precision(code.upper()) if digits is None else digits
    if not 0 <= digits <= MOST_DIGITS:
        raise Refusal("bad-setting", f"A currency has 0 to {MOST_DIGITS} decimals.", Facts("give-decimals"))
    return Currency(code.upper(), digits)


def check(command: FoundCasino, address: str) -> None:
    """All that can be wrong with the command, before a PIN is asked for or a file is made."""
    check_the_address(address)
    command.founding(Givens())
    clock.check_zone(command.timezone)


def found(
    address: str,
    command: FoundCasino,
    pin: str,
    terminal: str,
    *,
    key: str | None = None,
    resumes: bool = False,
    now: Callable[[], datetime] = clock.now,
    strength: pins.Strength | None = None,
) -> RecoveryReceipt:
    """Nobody can prove a PIN yet, so it is for whoever may create the database."""
    check(command, address)
    request = Request(
        command=command,
        actor=Name(command.manager),
        terminal=terminal,
        key=key,
        resumes=resumes,
        private=Private(new_pin=pin),
    )
    with Logged.of("execute", request) as logged:
        private = Prepared.of(request, strength or pins.STRONG)
        private.check_the_pin(training=command.training)
        create(address)
        with closing(Source(address)) as source:
            (outcome,) = record(source, [Job(request, (), private, logged)], OnlyWriter(), now)
            return cast(RecoveryReceipt, logged.answered(settled(outcome)))
