"""The one write path: take the lock, read what is new, decide, append, save what goes with it, commit."""

import time
from collections.abc import Callable, Sequence
from datetime import datetime

from msgspec import Struct, field
from msgspec.structs import replace

from engine.blackjack import spots
from engine.commands.casino import FoundCasino
from engine.commands.command import decide
from engine.commands.guests import Describe
from engine.commands.patrons import EraseDetails, ImportPatrons
from engine.commands.reassigning import Reassign
from engine.commands.staff import BindPin, EraseStaffDetails
from engine.controls.signatures import check_role
from engine.log import SERVER, Entry, Recorded, Stamp, Write
from engine.refusal import Facts, Refusal, Status
from ledger.api.errors import InterruptedCommit
from ledger.api.requests import BY_THE_SERVER, Provided, Request
from ledger.api.results.receipts import Answer, RecoveryReceipt
from ledger.auth import binding, terminals
from ledger.auth.identity import Principal
from ledger.auth.private import Prepared
from ledger.log.codec import to_json
from ledger.reports.guests import described_as
from ledger.service import details, exclusions, repeats
from ledger.service.judging import Judgement
from ledger.service.logging import Logged
from ledger.service.only_writer import OnlyWriter, record_in_passing
from ledger.service.receipts import answer
from ledger.service.warnings import of_the_clock
from ledger.service.watching import watch
from ledger.state.clock import Calendar, zone
from ledger.state.present import Present
from ledger.state.source import Source
from ledger.state.writer import Writer

Outcome = Answer | Refusal


class Job(Struct, frozen=True):
    """A request whose slow checks are done. `principals` is empty only for what the service gives by itself."""

    request: Request
    principals: Sequence[Principal] = ()
    private: Prepared = Prepared()
    logged: Logged | None = None
    enrolled: bool = False
    """It came through a server, so its terminal must be in good standing."""
    judgement: Judgement | None = None
    offered: details.Offered = {}
    asked: float = field(default_factory=time.perf_counter)


def settled(outcome: Outcome) -> Answer:
    if isinstance(outcome, Refusal):
        raise outcome
    return outcome


def record(source: Source, jobs: Sequence[Job], only_writer: OnlyWriter, now: Callable[[], datetime]) -> list[Outcome]:
    """In one commit. A job that is refused leaves the others standing, and whatever is raised leaves none."""
    commands, committing = [job.request.command for job in jobs], False
    founding = isinstance(commands[0], FoundCasino)
    at_length = any(isinstance(command, ImportPatrons) for command in commands)
    try:
        with source.writing(founding=founding, at_length=at_length) as pit:
            pit.prefetch_answers([key for job in jobs for key in repeats.keys_of(job.request)])
            is_a_new_day = not founding and exclusions.is_a_new_day(pit, now())
            only_writer.begin(pit, now())
            if is_a_new_day and only_writer.may_write(pit):
                exclusions.end_those_that_are_over(pit, now())
            outcomes = []
            for job in jobs:
                outcomes.append(_outcome(pit, job, only_writer, now()))
                only_writer.follow(pit)
            only_writer.sign(pit)
            committing = True
    except KeyboardInterrupt:
        if committing:
            raise InterruptedCommit from None
        raise
    return outcomes


def _outcome(pit: Writer, job: Job, only_writer: OnlyWriter, now: datetime) -> Outcome:
    request, position = job.request, pit.position
    if job.logged:
        job.logged.waited(pit.lock_taken - job.asked)
    try:
        if job.enrolled:
            terminals.check_it_writes(terminals.enrolled(pit, request.terminal))
            if request.resumes and request.command.roles:
                # Only the gist has to agree, so it must not be a way to read others' answers.
                check_role(pit.person(request.actor.name), request.command.roles)
        if first := repeats.first_answer(pit, request):
            return first
        only_writer.check(pit, request.command)
        for principal in job.principals:
            principal.check_it_holds(pit, now)
        outcome = _carry_out(pit, job, stamp_of(request, pit, now))
    except Refusal as refusal:
        if pit.position != position or refusal.status == Status.UNAVAILABLE:
            raise
        return refusal
    repeats.keep(pit, request, outcome, now)
    if job.private.recovery_code and isinstance(outcome, RecoveryReceipt):
        outcome.recovery_code = job.private.recovery_code
    return outcome


def _carry_out(pit: Writer, job: Job, stamp: Stamp) -> Outcome:
    """A refusal is answered, not raised, where there is something of it to keep."""
    request, previous_time = job.request, pit.tip.at
    command, pit.givens = request.command, job.judgement.givens if job.judgement else job.private.givens
    if job.judgement:
        job.judgement.check_it_holds(pit)
    offer = details.Offer(pit, command, job.offered)
    pit.givens = replace(pit.givens, fuller=offer.fuller)
    if isinstance(command, Describe) or (isinstance(command, Reassign) and command.described):
        guest = described_as(pit, details.description_in(job.offered), stamp.time, stamp.day)
        pit.givens = replace(pit.givens, guest=guest)
    if request.provided:
        _check_it_is_still_so(pit, request.provided)
    try:
        writes = decide(command, pit, stamp)
    except Recorded as refusal:
        _append(pit, refusal.writes, stamp, request)
        return refusal
    except Refusal as refusal:
        if not request.key or refusal.status != Status.REFUSED or refusal.code == "locked-out":
            raise
        return refusal
    changed = offer.changes(writes, stamp.at)
    job.private.save(pit, writes)
    pit.keep_details(changed, erases=isinstance(command, EraseDetails | EraseStaffDetails))
    for principal in job.principals:
        if writes and principal.unbound and not binding.logged_digest(pit, principal.name):
            record_in_passing(pit, BindPin(principal.name, principal.unbound), stamp.at)
    noticed = of_the_clock(stamp.at, previous_time) if writes else []
    return answer(pit, command, lambda: _append(pit, writes, stamp, request), noticed)


def _check_it_is_still_so(pit: Present, provided: Provided) -> None:
    table = pit.open_table(provided.table)
    for seat, player in provided.seats.items():
        if table.seating.seats.get(seat) != (player and table.known_as(player)):
            said = f"Seat {spots.name(seat)} at {table.name} has just changed hands."
            raise Refusal("changed-meanwhile", said, Facts(table=table.name, seat=seat))
    if provided.round is not None and (provided.round != table.next_round or table.deal.running):
        said = f"Someone else has just keyed round {provided.round} at {table.name}."
        raise Refusal("changed-meanwhile", said, Facts(table=table.name, round=provided.round))


def _append(pit: Writer, writes: Sequence[Write], stamp: Stamp, request: Request) -> list[Entry]:
    entries = pit.append(writes, stamp, to_json(request.command), request.terminal)
    watch(pit, entries)
    return entries


def stamp_of(request: Request, pit: Present, now: datetime) -> Stamp:
    command = request.command
    if isinstance(command, FoundCasino):
        return Stamp(request.actor.name, (), now, Calendar(zone(command.timezone), command.day_starts).gaming_day(now))
    calendar = Calendar.of(pit.casino)
    if isinstance(command, BY_THE_SERVER):
        return Stamp(SERVER, (), now, calendar.gaming_day(now))
    actor, *signers = dict.fromkeys(pit.person(each.name).name for each in request.people)
    happened = None if request.happened is None else calendar.read_past(request.happened, now)
    return Stamp(actor, tuple(signers), now, calendar.gaming_day(happened or now), happened)
