"""A request's key. The same request with the same key gets its first answer again, and records nothing."""

from datetime import datetime

import msgspec

from engine.commands.casino import FoundCasino
from engine.refusal import Refusal, quoted
from ledger.api.errors import Failure
from ledger.api.requests import Request, gist
from ledger.api.results.receipts import Answer, Receipt, answer_type
from ledger.auth.private import makes_a_recovery_code, names_another
from ledger.log.codec import to_json
from ledger.reports.keys import KeptAnswer, gist_at
from ledger.state.present import Present
from ledger.state.writer import Writer


def first_answer(pit: Present, request: Request) -> Answer | None:
    """None where the key is new. A first answer that was a refusal is raised."""
    if request.key is None or (found := pit.kept_answer(request.key)) is None:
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
        same = fingerprint == request.fingerprint and not names_another(request.private, pit, kept.position)
    if not same:
        raise Refusal("id-reused", f"--id {quoted(request.key)} was used for another request. Use a new one.")
    if kept.error:
        raise kept.error.refusal()
    first = msgspec.json.decode(said, type=answer_type(type(request.command)))
    if isinstance(first, Receipt) and makes_a_recovery_code(request.command):
        first.recovery_code = None
    return first


def keep(pit: Writer, request: Request, outcome: Answer | Refusal, now: datetime) -> None:
    if request.key is not None:
        said = {"error": Failure.of(outcome)} if isinstance(outcome, Refusal) else outcome
        pit.keep_answer(request.key, request.fingerprint, to_json(said), now if request.temporary else None)


def was_recorded(pit: Writer, key: str, now: datetime) -> bool:
    """The request may still be in a queue or on the wire, and must not be recorded after this has said no."""
    found = pit.kept_answer(key)
    if found is None:
        given_up = Failure("id-reused", "The terminal gave this request up.")
        pit.keep_answer(key, "", to_json({"error": given_up}), now)
    return found is not None and msgspec.json.decode(found.answer, type=KeptAnswer).error is None
