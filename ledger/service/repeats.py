"""A request's key. The same request with the same key gets its first answer again, and records nothing."""

from datetime import datetime

import msgspec

from engine.commands.casino import FoundCasino
from engine.refusal import Facts, Refusal, quoted
from ledger.api.errors import Failure
from ledger.api.requests import Request, gist
from ledger.api.results.receipts import Answer, RecoveryReceipt, answer_type
from ledger.auth.private import makes_a_recovery_code
from ledger.log.codec import to_json
from ledger.reports.keys import KeptAnswer, WasRecorded, gist_at
from ledger.service.details import offers_others
from ledger.state.present import Present
from ledger.state.writer import Writer


def keys_of(request: Request) -> list[str]:
    """Those under which its answer may be kept."""
    return [request.key, _withdrawn(request.key, request.terminal)] if request.key else []


def _withdrawn(key: str, terminal: str) -> str:
    """A request's own key has no tab, so this can stand in the way of no other terminal."""
    return f"{terminal}\t{key}"


def first_answer(pit: Present, request: Request) -> Answer | None:
    """None where the key is new. A first answer that was a refusal is raised."""
    found = next(filter(None, map(pit.kept_answer, keys_of(request))), None)
    if request.key is None or found is None:
        return None
    fingerprint, said = found.fingerprint, found.answer
    kept = msgspec.json.decode(said, type=KeptAnswer)
    if request.resumes:
        same = gist_at(pit, kept.position) == gist(request.command)
    elif isinstance(request.command, FoundCasino):
        # It holds every setting, so its fingerprint changes with each release that adds one.
        founded = kept.position and pit.command_at(kept.position)
        same = isinstance(founded, FoundCasino) and founded.as_typed == request.command.as_typed
    else:
        same = fingerprint == request.fingerprint and not offers_others(request, pit, kept.position)
    if not same:
        raise Refusal("id-reused", f"The key {quoted(request.key)} was used for another request.", Facts("new-key"))
    if kept.error:
        raise kept.error.refusal()
    first = msgspec.json.decode(said, type=answer_type(type(request.command)))
    if isinstance(first, RecoveryReceipt) and makes_a_recovery_code(request.command):
        first.recovery_code = None
    return first


def keep(pit: Writer, request: Request, outcome: Answer | Refusal, now: datetime) -> None:
    if request.key is not None:
        said = {"error": Failure.of(outcome)} if isinstance(outcome, Refusal) else outcome
        pit.keep_answer(request.key, request.fingerprint, to_json(said), now if request.temporary else None)


def withdraw(pit: Writer, key: str, terminal: str, now: datetime) -> bool:
    """The request may still be in a queue or on the wire, and must not be recorded after this has said no."""
    if not pit.kept_answer(key) and not pit.kept_answer(_withdrawn(key, terminal)):
        given_up = Failure("id-reused", "The terminal gave this request up.")
        pit.keep_answer(_withdrawn(key, terminal), "", to_json({"error": given_up}), now)
    return WasRecorded(key).answer(pit)
