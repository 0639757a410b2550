"""Starting a casino: the only way, beside a restore or a copy, that a database comes to be."""

from collections.abc import Callable
from datetime import datetime

from babel.numbers import get_currency_precision, is_currency

from engine.accounting.money import Currency
from engine.commands.casino import FoundCasino
from engine.refusal import Refusal, quoted
from ledger.auth import pins
from ledger.auth.identity import with_a_recovery_code
from ledger.service.receipts import Answer
from ledger.service.writer import Ledger, Proof, Request
from ledger.state import clock
from ledger.store.database import backend_for
from ledger.store.migrate import migrate
from ledger.store.store import Store

MOST_DIGITS = 3


def currency(code: str, digits: int | None = None) -> Currency:
    """The digits are looked up once, and then live in the log."""
    if not is_currency(code.upper()):
        raise Refusal("bad-setting", f"{quoted(code)} is not a currency. Give its ISO 4217 code, such as EUR or USD.")
    digits = get_currency_precision(code.upper()) if digits is None else digits
    if not 0 <= digits <= MOST_DIGITS:
        raise Refusal("bad-setting", f"A currency has 0 to {MOST_DIGITS} decimals. Say how many with --decimals.")
    return Currency(code.upper(), digits)


def create(address: str) -> Store:
    """A database with the schema in it, new or not."""
    store = Store(backend_for(address, create=True))
    try:
        migrate(store)
    except BaseException:
        store.close()
        raise
    return store


def found(
    address: str,
    command: FoundCasino,
    ask_pin: Callable[[], str],
    terminal: str,
    *,
    key: str | None = None,
    now: Callable[[], datetime] = clock.now,
) -> Answer:
    # All that can be wrong with the command comes out before a file is made.
    command.founding()
    clock.zone(command.timezone)
    pin_hash = pins.hash_pin(ask_pin())
    ledger = Ledger(create(address), terminal, now)
    try:
        return with_a_recovery_code(ledger, Request(command, Proof(command.manager), key=key), pin_hash)
    finally:
        ledger.close()
