"""Who gets in, and how much they may send. Nothing is read of a request's body until its terminal is known."""

import asyncio
import time
from base64 import b64decode
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import TypeVar

from starlette.requests import ClientDisconnect, Request

from engine.refusal import Refusal, quoted
from engine.streams.terminal import Terminal
from engine.text import MAX_NAME
from ledger.api import wire
from ledger.auth import terminals
from ledger.server.revoked import Revoked
from ledger.service.service import Service

R = TypeVar("R")

MOST_A_SECOND, STRANGERS_A_SECOND, MOST_AT_ONCE = 300, 10, 64
MOST_BYTES, MOST_BYTES_OF_AN_IMPORT, MOST_BYTES_OF_A_STRANGER = 2**20, 2**26, 2**12
BODY_SECONDS = 30


class Rate:
    """So many a second for each sender, by a clock that nobody can set back."""

    def __init__(self, most: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._most, self._clock = most, clock
        self._second, self._counts = 0, Counter[str]()

    def check(self, sender: str) -> None:
        if self._second != (second := int(self._clock())):
            self._second, self._counts = second, Counter()
        if self._counts[sender] >= self._most:
            raise Refusal("too-many-requests", f"The server takes {self._most} such requests a second. Wait a second.")

    def count(self, sender: str) -> None:
        self.check(sender)
        self._counts[sender] += 1


class Gate:
    def __init__(self, service: Service, revoked: Revoked) -> None:
        self._service, self._revoked = service, revoked
        self._of_a_terminal, self._of_a_stranger = Rate(MOST_A_SECOND), Rate(STRANGERS_A_SECOND)
        self._known: dict[str, Terminal] = {}
        """This spares a read. The service still checks each terminal's standing with each request."""
        self._under_way = defaultdict[str, set[object]](set)
        self._turns = defaultdict[str, asyncio.Lock](asyncio.Lock)
        self._hashing = asyncio.Semaphore(2)

    def forget(self) -> None:
        self._known = {}

    async def terminal(self, request: Request, *, writes: bool = False) -> str:
        """Its name as it was enrolled."""
        return await self.admit(*_basic(request.headers.get("Authorization", "")), peer_of(request), writes=writes)

    async def admit(self, name: str, secret: str, peer: str, *, writes: bool = False) -> str:
        known = self._known.get(name)
        if known is None or not terminals.has_the_secret(known, secret):
            self._of_a_stranger.check(peer)
            remembered = self._known
            known = await asyncio.to_thread(self._look_up, name) if 0 < len(name) <= MAX_NAME else None
            if known is None or not terminals.has_the_secret(known, secret):
                self.count_a_stranger(peer)
                raise terminals.not_enrolled()
            remembered[known.name] = known
        self._of_a_terminal.count(known.name)
        if writes:
            terminals.check_it_writes(known)
        self._make_room(self._under_way[known.name])
        return known.name

    def _look_up(self, name: str) -> Terminal | None:
        with self._service.snapshot() as pit:
            known = terminals.as_logged(pit, name)
        return None if known and self._revoked.keeps_out(known) else known

    @staticmethod
    def _make_room(under_way: set[object]) -> None:
        """Each request is a task of its own, and may hold its body until it ends."""
        if len(under_way) >= MOST_AT_ONCE:
            raise Refusal("too-many-requests", f"A terminal may have {MOST_AT_ONCE} requests under way. Wait for one.")
        if task := asyncio.current_task():
            under_way.add(task)
            task.add_done_callback(under_way.discard)

    def count_a_stranger(self, peer: str) -> None:
        self._of_a_stranger.count(peer)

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


def length(request: Request) -> int:
    """As far as it is declared."""
    return int(request.headers.get("Content-Length", 0))


async def body(request: Request, most: int) -> bytes:
    too_large = Refusal("too-large", f"A request to this route may have {most:,} bytes at most.")
    if length(request) > most:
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
    return (name, secret) if scheme.lower() == "basic" else ("", "")


def peer_of(request: Request) -> str:
    return request.client.host if request.client else ""
