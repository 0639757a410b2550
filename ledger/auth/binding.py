"""A PIN's hash is outside the log, and its digest is inside. So a hash that is swapped is of no use."""

from engine.refusal import Facts, Refusal
from engine.streams import staff
from ledger.api.credentials import digest
from ledger.auth import pins
from ledger.log.codec import to_entry
from ledger.state.present import Present
from ledger.state.snapshot import Snapshot

_SETS_A_PIN = (staff.StaffHired, staff.PinChanged, staff.PinBound)


def logged_digest(pit: Present, name: str) -> str | None:
    """From the entries, because a lookup could be swapped too. None for a PIN from before the log kept digests."""
    for row in pit.store.rows_backwards(staff.stream(name)):
        if any(kind.__name__ in row.events for kind in _SETS_A_PIN):
            event = to_entry(row).events[0]
            if isinstance(event, _SETS_A_PIN):
                return event.pin
    return None


def pin_hash(pit: Snapshot, name: str) -> str | None:
    return _checked(pit.pin_hash(name), logged_digest(pit, name), f"{name}'s PIN", Facts("reset-pin", name=name))


def recovery_hash(pit: Snapshot) -> str | None:
    rows = pit.rows(rounds=False, prefix="staff/", backwards=True, having=['"recovery":'])
    digests = (getattr(to_entry(row).events[0], "recovery", None) for row in rows)
    return _checked(pit.pin_hash(pins.RECOVERY), next(filter(None, digests), None), "the recovery code", Facts())


def _checked(hashed: str | None, logged: str | None, what: str, facts: Facts) -> str | None:
    if logged and digest(hashed or "") != logged:
        said = f"What the database holds for {what} is not what the log says was set. Someone has changed it."
        raise Refusal("pin-swapped", f"{said} Tell an auditor.", facts)
    return hashed
