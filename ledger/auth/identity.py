"""Proving who someone is. Asking and hashing are slow, so they happen before the write lock is taken."""

from collections.abc import Callable

from msgspec.structs import replace

from engine.commands.command import in_good_standing
from engine.commands.staff import RecoverPin, RefusePin
from engine.refusal import Refusal
from engine.streams import staff
from engine.text import key
from ledger.auth import pins
from ledger.auth.private import Private
from ledger.service.receipts import Answer
from ledger.service.writer import Ledger, Proof, Request


def prove(ledger: Ledger, name: str, ask: Callable[[str], str]) -> Proof:
    with ledger.reading() as pit:
        person = in_good_standing(pit.person(name), ledger.now())
        proof, hashed = Proof(person.name, person.pin_set), ledger.store.pin_hash(key(name))
    if not pins.matches(hashed, ask(proof.name)):
        raise _refused(ledger, proof.name, f"That is not {proof.name}'s PIN.")
    return proof


def resume(ledger: Ledger, name: str, token: str) -> Proof | None:
    """The proof that a login gives, while it lasts."""
    with ledger.reading() as pit:
        person, login, now = pit.state(staff.stream(name)), pins.login_of(token), ledger.now()
        return Proof(person.name, person.pin_set, login) if person and person.logins.get(login, now) > now else None


def recover(ledger: Ledger, name: str, code: str, new_pin: Callable[[], str], request_key: str | None) -> Answer:
    """The code works once: the answer has its successor."""
    with ledger.reading() as pit:
        name, hashed = pit.person(name).name, ledger.store.pin_hash(pins.RECOVERY)
    request = Request(RecoverPin(), Proof(name), key=request_key)
    if first := ledger.repeat(request):
        return first | {"recovery_code": None}
    if not pins.matches(hashed, pins.recovery_pin(code)):
        raise _refused(ledger, name, "That is not the recovery code.")
    ledger.rehearse(request)
    return with_a_recovery_code(ledger, request, pins.hash_pin(new_pin()))


def with_a_recovery_code(ledger: Ledger, request: Request, pin_hash: str) -> Answer:
    """Record a request that sets the actor's PIN and a new recovery code. A repeat of it cannot show the code."""
    code = pins.new_recovery_code()
    hashes = {key(request.actor.name): pin_hash, pins.RECOVERY: pins.hash_pin(pins.recovery_pin(code))}
    answer = ledger.record(replace(request, private=Private(hashes)))
    with ledger.reading():
        stored = ledger.store.pin_hash(pins.RECOVERY) == hashes[pins.RECOVERY]
    return answer | {"recovery_code": code if stored else None}


def _refused(ledger: Ledger, name: str, what: str) -> Refusal:
    ledger.record(Request(RefusePin(), Proof(name)))
    with ledger.reading() as pit:
        person, settings = pit.person(name), pit.casino.settings
    left = settings.pin_tries - len(person.wrong_pins)
    then = (
        f"{name} is now locked out for {settings.lock_minutes} minutes."
        if person.locked(ledger.now())
        else f"{left} more will lock the name."
    )
    return Refusal("wrong-pin", f"{what} The attempt is on the record. {then}")
