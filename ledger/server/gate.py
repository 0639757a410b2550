"""Who gets in, and how much they may send. Nothing is read of a request's body until its terminal is known."""

import asyncio
from base64 import b64decode
from collections import defaultdict
from collections.abc import Callable
from typing import TypeVar

from limits import RateLimitItemPerSecond
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from starlette.requests import ClientDisconnect, Request

from engine.refusal import Refusal, quoted
from engine.streams.terminal import Terminal
from engine.text import MAX_NAME
from ledger.api import wire
from ledger.auth import terminals
from ledger.service.service import Service

R = TypeVar("R")

MOST_A_SECOND, STRANGERS_A_SECOND = 300, 10
MOST_BYTES, MOST_BYTES_OF_AN_IMPORT = 2**20, 2**26
BODY_SECONDS = 30


class Gate:
    def __init__(self, service: Service) -> None:
        self._service, self._limiter = service, FixedWindowRateLimiter(MemoryStorage())
        self._of_a_terminal = RateLimitItemPerSecond(MOST_A_SECOND)
        self._of_a_stranger = RateLimitItemPerSecond(STRANGERS_A_SECOND)
        self._known: dict[str, Terminal] = {}
        """This spares a read. The service still checks each terminal's standing with each request."""
        self._turns = defaultdict[str, asyncio.Lock](asyncio.Lock)
        self._hashing = asyncio.Semaphore(2)

    def forget(self) -> None:
        self._known = {}

    async def terminal(self, request: Request) -> str:
        """Its name as it was enrolled."""
        name, secret = _basic(request.headers.get("Authorization", ""))
        known = self._known.get(name)
        if known is None or not terminals.has_the_secret(known, secret):
            if not self._limiter.test(self._of_a_stranger, "stranger", _host(request)):
                raise _too_many(STRANGERS_A_SECOND)
            remembered = self._known
            known = await asyncio.to_thread(self._look_up, name) if name else None
            if known is None or not terminals.has_the_secret(known, secret):
                self.count_a_stranger(request)
                raise terminals.not_enrolled()
            remembered[known.name] = known
        if not self._limiter.hit(self._of_a_terminal, "terminal", known.name):
            raise _too_many(MOST_A_SECOND)
        return known.name

    def _look_up(self, name: str) -> Terminal | None:
        with self._service.snapshot() as pit:
            return terminals.as_logged(pit, name)

    def count_a_stranger(self, request: Request) -> None:
        if not self._limiter.hit(self._of_a_stranger, "stranger", _host(request)):
            raise _too_many(STRANGERS_A_SECOND)

    async def with_secrets(self, terminal: str, work: Callable[[], R]) -> R:
        """A terminal's PINs are checked one by one, or guesses that were sent together would outrun its lock-out."""
        async with self._turns[terminal], self._hashing:
            return await asyncio.to_thread(work)


def check_the_release(request: Request) -> None:
    """Only Pitbook's own command line says which it is. Other programs rely on the route's version."""
    theirs = request.headers.get(wire.CLIENT, wire.RELEASE)
    if theirs.split(".")[:2] != wire.RELEASE.split(".")[:2]:
        raise Refusal(
            "other-release",
            f"The server runs Pitbook {wire.RELEASE}, and this terminal {quoted(theirs)}. Install the server's here.",
        )


async def body(request: Request, most: int) -> bytes:
    too_large = Refusal("too-large", f"A request to this route may have {most // 2**20} MiB at most.")
    if int(request.headers.get("Content-Length", 0)) > most:
        raise too_large
    read = bytearray()
    try:
        async with asyncio.timeout(BODY_SECONDS):
            async for chunk in request.stream():
                read += chunk
                if len(read) > most:
                    raise too_large
    except (TimeoutError, ClientDisconnect):
        raise Refusal("usage", f"The request's body did not arrive within {BODY_SECONDS} seconds.") from None
    return bytes(read)


def _basic(header: str) -> tuple[str, str]:
    scheme, _, encoded = header.partition(" ")
    try:
        name, _, secret = b64decode(encoded).decode().partition(":")
    except ValueError:
        return "", ""
    return (name, secret) if scheme.lower() == "basic" and len(name) <= MAX_NAME else ("", "")


def _host(request: Request) -> str:
    return request.client.host if request.client else ""


def _too_many(most: int) -> Refusal:
    return Refusal("too-many-requests", f"The server takes {most} such requests a second. Wait a second.")
