"""Refusals as HTTP has them."""

import msgspec
from starlette.responses import Response

from engine.refusal import CODES, Facts, Refusal, Status
from ledger.api import telemetry
from ledger.api.errors import a_bug, where
from ledger.api.wire import Problem

MEDIA_TYPE = "application/problem+json"

_BY_STATUS = {
    Status.BUG: 500,
    Status.BAD_INPUT: 400,
    Status.REFUSED: 409,
    Status.FINDING: 409,
    Status.UNAVAILABLE: 503,
}
_BY_CODE = {
    "not-enrolled": 401,
    **dict.fromkeys(("no-actor", "pin-needed", "wrong-pin", "locked-out", "dismissed", "not-permitted"), 403),
    **dict.fromkeys(("bad-token", "read-only-terminal", "terminal-locked"), 403),
    "no-route": 404,
    "too-large": 413,
    "id-reused": 422,
    "too-many-requests": 429,
    "other-release": 400,
    "report-failed": 503,
}
_HEADERS = {
    401: {"WWW-Authenticate": 'Basic realm="Pitbook", charset="UTF-8"', "Connection": "close"},
    429: {"Retry-After": "1"},
}


def problem(refusal: Refusal, status: int | None = None) -> Problem:
    code, title = refusal.code, CODES[refusal.status][refusal.code]
    # Its own words would tell a terminal where the database is, and the server's login.
    is_of_the_database = refusal.status == Status.UNAVAILABLE and code not in _BY_CODE
    return Problem(
        type=f"urn:pitbook:refusal:{code}",
        title=title,
        status=status or _BY_CODE.get(code, _BY_STATUS[refusal.status]),
        detail=f"The server cannot use its database, and its log says why. {title}"
        if is_of_the_database
        else refusal.message,
        code=code,
        exit_status=int(refusal.status),
        facts=Facts() if is_of_the_database else refusal.facts,
    )


def refused(refusal: Refusal, status: int | None = None) -> Response:
    said = problem(refusal, status)
    return Response(msgspec.json.encode(said), said.status, _HEADERS.get(said.status), MEDIA_TYPE)


def noted(error: Exception, route: str) -> Refusal:
    """What a client is told of a failure. The operator's log has the rest."""
    if not isinstance(error, Refusal):
        telemetry.error("bug", route=route, error=type(error).__name__, where=where(error))
        return a_bug(error)
    if error.status == Status.UNAVAILABLE and error.code not in ("too-many-requests", "other-release"):
        telemetry.error("unavailable", route=route, outcome=error.code, cause=error.message, remedy=error.facts.remedy)
    return error
