"""The one write path: take the lock, read what is new, decide, append, save what goes with it, commit."""

import time
from collections.abc import Callable, Sequence
from datetime import datetime

from engine.commands.casino import FoundCasino
from engine.commands.command import decide
from engine.commands.patrons import ImportPatrons
from engine.log import Recorded, Stamp
from engine.refusal import Refusal, Status
from ledger.api.errors import InterruptedCommit
from ledger.api.requests import Request
from ledger.api.results.receipts import Answer, Receipt
from ledger.auth.identity import Principal
from ledger.auth.private import Prepared
from ledger.log.codec import to_json
from ledger.service import repeats
from ledger.service.logging import Logged
from ledger.service.receipts import answer
from ledger.state.clock import Calendar, zone
from ledger.state.present import Present
from ledger.state.source import Source
from ledger.state.writer import Writer


def record(
    source: Source,
    request: Request,
    principals: Sequence[Principal],
    private: Prepared,
    now: Callable[[], datetime],
    logged: Logged | None = None,
) -> Answer:
    """`principals` is empty only for the commands that the service gives by itself."""
    asked, committing = time.perf_counter(), False
    founding, at_length = isinstance(request.command, FoundCasino), isinstance(request.command, ImportPatrons)
    try:
        with source.writing(founding=founding, at_length=at_length) as pit:
            if logged:
                logged.waited(pit.lock_taken - asked)
            if first := repeats.first_answer(pit, request):
                return first
            at = now()
            for principal in principals:
                principal.check_it_holds(pit, at)
            outcome = _carry_out(pit, request, private, stamp_of(request, pit, at))
            repeats.keep(pit, request, outcome)
            committing = True
    except KeyboardInterrupt:
        if committing:
            raise InterruptedCommit from None
        raise
    if isinstance(outcome, Refusal):
        raise outcome
    if private.recovery_code and isinstance(outcome, Receipt):
        outcome.recovery_code = private.recovery_code
    return outcome


def _carry_out(pit: Writer, request: Request, private: Prepared, stamp: Stamp) -> Answer | Refusal:
    """A refusal is answered, not raised, where there is something of it to commit."""
    command, previous_time = request.command, pit.tip.at
    try:
        writes = decide(command, pit, stamp)
    except Recorded as refusal:
        pit.append(refusal.writes, stamp, to_json(command), request.terminal)
        return refusal
    except Refusal as refusal:
        if not request.key or refusal.status != Status.REFUSED or refusal.code == "locked-out":
            raise
        return refusal
    private.save(pit, writes)
    said = answer(pit, command, lambda: pit.append(writes, stamp, to_json(command), request.terminal))
    if pit.tip.at < previous_time:
        said.warnings += _clock_warning(stamp.at, datetime.fromisoformat(previous_time))
    return said


def stamp_of(request: Request, pit: Present, now: datetime) -> Stamp:
    command = request.command
    if isinstance(command, FoundCasino):
        return Stamp(request.actor.name, (), now, Calendar(zone(command.timezone), command.day_starts).gaming_day(now))
    actor, *signers = dict.fromkeys(pit.person(each.name).name for each in request.people)
    calendar = Calendar.of(pit.casino)
    happened = None if request.happened is None else calendar.read_past(request.happened, now)
    return Stamp(actor, tuple(signers), now, calendar.gaming_day(happened or now), happened)


def _clock_warning(now: datetime, previous: datetime) -> list[str]:
    """Terminals' clocks differ a little, and that is no news."""
    minutes = int((previous - now).total_seconds() // 60)
    warning = (
        f"This terminal's clock is {minutes} minutes behind the entry before. The log's order holds; check the clock."
    )
    return [warning] if minutes else []
