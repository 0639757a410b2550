"""Whether a database, and the machine that uses it, are fit to hold money. It changes nothing."""

import platform
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from datetime import datetime, timedelta
from importlib.metadata import version

from msgspec import Struct

from engine.refusal import Refusal, listed
from engine.streams import casino, floor
from engine.streams.casino import CasinoFounded
from ledger.admin import key_folder as files
from ledger.api.results.report import Head
from ledger.log.codec import to_entry
from ledger.log.lookups import to_state
from ledger.state import clock
from ledger.state.view import LOOKUP_EVERY
from ledger.store import bulk, health, schema
from ledger.store.health import Check, Result, check
from ledger.store.store import Store

CLOCKS_MAY_DIFFER = timedelta(minutes=1)
NOTICE_OF_AN_END = timedelta(days=30)
_CERTIFICATES = {
    "certificate": (files.TLS_CERTIFICATE, "Renew it with the same key. A server renews one of its own as it runs."),
    "browsers": (files.BROWSER_CERTIFICATE, "Renew it, with any key."),
    "authority": (
        files.AUTHORITY,
        f"Delete {files.RENEWALS}, restart the server, and install the new one on each tablet.",
    ),
}


class Checkup(Struct, frozen=True):
    database: str
    head: Head
    result: Result
    verdict: str
    checks: list[Check]


def examine(address: str, now: Callable[[], datetime]) -> Checkup:
    with closing(Store.open(address)) as store, store.reading():
        head = store.tip().head
        if not head.position:
            raise store.backend.no_database()
        checks = [
            check("pitbook", f"Pitbook {version('pitbook')} on Python {platform.python_version()}."),
            check("schema", f"Revision {schema.REVISIONS[-1]}, the newest."),
            *health.checks(store),
            _guards(store),
            _clock(store, now),
            _zone(store),
            _log(store, head),
            _lookups(store, head),
            _controls(store),
            *_certificates(store),
        ]
    problems, warnings = ([each.name for each in checks if each.result == result] for result in ("problem", "warning"))
    verdict = f"Not fit for use: see {listed(problems)}." if problems else "Fit for use."
    if warnings:
        verdict += f" Look {'also at' if problems else 'at'} {listed(warnings)}."
    result: Result = "problem" if problems else "warning" if warnings else "ok"
    return Checkup(store.backend.address, head, result, verdict, checks)


def _guards(store: Store) -> Check:
    if broken := store.backend.broken_guards(store.connection):
        return check("guards", "", problem=f"Missing, altered or switched off: {listed(broken)}.", remedy="copy-anew")
    return check("guards", "The log refuses changes, deletions and gaps.")


def _clock(store: Store, now: Callable[[], datetime]) -> Check:
    server, here, advice = health.server_time(store), now(), "One of the clocks is wrong. Set both from a time server."
    try:
        behind = datetime.fromisoformat(store.tip().at) - here
    except (ValueError, TypeError):
        return check("clock", "", problem="The newest entry's time cannot be read.", remedy="verify")
    if behind > CLOCKS_MAY_DIFFER:
        return check("clock", f"This clock is {_span(behind)} behind the newest entry.", warning=advice)
    if server and abs(server - here) > CLOCKS_MAY_DIFFER:
        return check("clock", f"This clock is {_span(abs(server - here))} from the server's.", warning=advice)
    return check("clock", "This clock is not behind the newest entry.")


def _zone(store: Store) -> Check:
    found = f"The rules are tzdata {clock.ZONE_RULES}. Every terminal needs the same."
    try:
        founded = next((to_entry(row).events[0] for row in store.scan(1, 1)), None)
    except Refusal:
        founded = None
    if isinstance(founded, CasinoFounded) and founded.timezone not in clock.zone_names():
        advice = f"They have no {founded.timezone}, so each machine uses its own. Check that all of them agree."
        return check("time zone", found, warning=advice)
    return check("time zone", found)


def _span(span: timedelta) -> str:
    return str(timedelta(seconds=int(span.total_seconds())))


def _log(store: Store, head: Head) -> Check:
    if damage := health.damage(store):
        return check("log", f"The file is damaged: {damage[0][:120]}.", problem="Keep it, and restore a backup.")
    try:
        for row in store.scan(head.position):
            to_entry(row)
    except Refusal as refusal:
        return check("log", "", problem=refusal.message, remedy="verify")
    return check("log", f"The newest entry, {head.position}, matches its hash.", remedy="verify-all")


def _lookups(store: Store, head: Head) -> Check:
    wrong = set(store.streams_ahead_of_their_lookups(LOOKUP_EVERY))
    if not store.lookup(floor.NAME):
        wrong.add(floor.NAME)
    for batch in bulk.batches(store, schema.lookups):
        wrong.update(name for name, position, _, state in batch if not _sound(name, position, state, head))
    if wrong:
        found = f"{len(wrong):,} missing, stale or unreadable, such as {min(wrong)[:60]}."
        return check("lookups", "", problem=found, remedy="rebuild")
    return check("lookups", "All are there, readable and up to date.")


def _controls(store: Store) -> Check:
    """It is advice and no warning, because the choice is the casino's."""
    saved = store.lookup(casino.STREAM)
    with suppress(Refusal):
        if saved and to_state(saved.name, saved.state).settings.controls == "strict":
            return check("controls", "They are strict.")
    return check("controls", "A manager has chosen the usual ones. Strict ones are advised.")


def _certificates(store: Store) -> Iterator[Check]:
    """Those of a server on this machine. Terminals pin a key and mind no date, so none of this is a problem."""
    from cryptography import x509

    folder, now = files.folder_of("".join(str(row.hash) for row in store.scan(1, 1))), clock.now()
    for name, (file, advice) in _CERTIFICATES.items():
        try:
            found = x509.load_pem_x509_certificates((folder / file).read_bytes())[0]
        except OSError:
            continue
        except ValueError:
            yield check(name, f"{folder / file} cannot be read.", warning="It must be a certificate in PEM.")
            continue
        start, end = found.not_valid_before_utc, found.not_valid_after_utc
        if now < start:
            yield check(name, f"{folder / file} begins only on {start.date()}.", warning="Check this clock.")
        else:
            said = f"{folder / file} {'ends' if now < end else 'ended'} on {end.date()}."
            yield check(name, said, warning=advice if end - now < NOTICE_OF_AN_END else "")


def _sound(name: str, position: object, state: str, head: Head) -> bool:
    try:
        to_state(name, state)
    except Refusal:
        return False
    return isinstance(position, int) and position <= head.position
