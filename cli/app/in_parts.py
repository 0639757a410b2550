"""A long list of patrons, recorded a part at a time so that the open tables can go on between the parts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import NamedTuple, cast

from msgspec.structs import replace

from cli.app.output import aside
from cli.app.reply import progress
from cli.client.session import Session
from engine.commands.patrons import A_PART, ImportPatrons, Listing
from engine.refusal import Refusal
from engine.text import key
from ledger.api.requests import MAX_KEY, Private
from ledger.api.results.receipts import PatronReceipt


class Part(NamedTuple):
    command: ImportPatrons
    private: Private


def _parts(command: ImportPatrons, private: Private) -> Iterator[Part]:
    """Ids that differ only by case or by leading zeros stay together, because each is checked against the other."""
    twins = defaultdict[str, list[Listing]](list)
    for listing in command.listings:
        twins[key(listing.patron).lstrip("0")].append(listing)
    groups = list(twins.values())
    for start in range(0, len(groups), A_PART):
        listings = tuple(chain.from_iterable(groups[start : start + A_PART]))
        details = {listing.patron: private.details[listing.patron] for listing in listings}
        yield Part(ImportPatrons(listings), Private(details=details))


def in_parts(session: Session, command: ImportPatrons, private: Private, *, dry_run: bool) -> PatronReceipt:
    """Every part is checked before any is recorded."""
    parts, checked = list(_parts(command, private)), []
    for part in _counted("Checking", parts):
        checked.append(cast(PatronReceipt, session.preview(*part)))
    rows = f"{len(command.listings):,} rows"
    if dry_run:
        return _joined(checked, f"Tables are open, so the {rows} would be recorded in {len(parts):,} parts.")
    recorded = _recorded(session, parts)
    if not any(each.position for each in recorded):
        return _joined(recorded, recorded[0].message)
    return _joined(recorded, f"Tables are open, so the {rows} were recorded in {len(parts):,} parts.")


def _counted(label: str, parts: Sequence[Part]) -> Iterator[Part]:
    """The first comes before the bar, because it may ask for a PIN."""
    yield parts[0]
    with progress(label, len(parts)) as advance:
        for done, part in enumerate(parts[1:], 1):
            advance(done)
            yield part


def _recorded(session: Session, parts: Sequence[Part]) -> list[PatronReceipt]:
    receipts = list[PatronReceipt]()
    with _saying_how_far(session, parts, receipts):
        first = None
        for number, part in enumerate(_counted("Recording", parts)):
            if first:
                session.options = replace(session.options, key=f"{first[: MAX_KEY - 8]}+{number}")
                session.doing.resumes = False
            receipts.append(cast(PatronReceipt, session.record(*part)))
            # A script's line has no key until its first part is sent.
            first = first or session.options.key
    return receipts


@contextmanager
def _saying_how_far(session: Session, parts: Sequence[Part], receipts: Sequence[PatronReceipt]) -> Iterator[None]:
    try:
        yield
    except (Refusal, KeyboardInterrupt) as stop:
        if not receipts:
            raise
        rows = sum(len(part.command.listings) for part in parts[: len(receipts)])
        said = f"Only {rows:,} of the rows are known to be recorded. Import the file again to record the rest."
        if isinstance(stop, Refusal):
            raise Refusal(stop.code, f"{said}\n{stop.message}", replace(stop.facts, recorded=True)) from None
        aside(said)
        # Or the exit status would say that all was done.
        session.doing.recorded = None
        raise


def _joined(receipts: Sequence[PatronReceipt], message: str) -> PatronReceipt:
    warned = [warning for each in receipts for warning in each.coded_warnings]
    return PatronReceipt(
        position=max((each.position for each in receipts if each.position), default=None),
        message=message,
        warnings=[warning.message for warning in warned],
        coded_warnings=warned,
        unknown=[id for each in receipts for id in each.unknown or ()],
    )
