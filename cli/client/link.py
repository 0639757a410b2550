"""One connection to a server whose key is pinned, and the patience to outlast its restart."""

import select
import socket
import ssl
import time
from base64 import b64encode
from collections import deque
from collections.abc import Callable
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from urllib.parse import urlsplit

import msgspec

from cli.client.enrolments import Enrolment
from engine.refusal import Facts, Refusal, Status
from ledger.api import wire

Headers = dict[str, str]

CONNECT_SECONDS = 5
SILENCE, STREAM_SILENCE = 20, 45
"""Seconds after which the link is taken for dead. The server sends something meanwhile, however long a report takes."""
LONGEST_WAIT = 600
"""For a command, which may be waiting behind a long import."""
_PASSING = ("too-many-requests", "database-unreachable", "outcome-unknown")
_AT_THE_DOOR = (
    "not-enrolled", "wrong-server", "read-only-terminal", "terminal-locked", "pin-needed", "wrong-pin", "locked-out",
    "dismissed", "not-permitted",
)  # fmt: skip
_KEEPALIVES = {"TCP_KEEPIDLE": 10, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 3}


def servers_of(address: str) -> tuple[str, ...]:
    """Each as HOST:PORT."""
    scheme, _, listed = address.partition("://")
    try:
        parts = [urlsplit(f"//{each}") for each in listed.removesuffix("/").split(",")]
        if scheme.lower() != "https" or any(part[2:] != ("", "", "") or "@" in part.netloc for part in parts):
            raise ValueError
        hosts = [(part.hostname or "").encode("idna").decode() for part in parts]
        if not all(host and host.isprintable() and " " not in host for host in hosts):
            raise ValueError
        return tuple(
            f"{f'[{host}]' if ':' in host else host}:{part.port or wire.PORT}"
            for host, part in zip(hosts, parts, strict=True)
        )
    except ValueError:
        raise Refusal(
            "usage", "A server's address is https://HOST:PORT, or with a standby https://HOST:PORT,HOST:PORT."
        ) from None


class Link:
    def __init__(self, servers: tuple[str, ...], enrolments: Callable[[], list[Enrolment]], patience: float) -> None:
        self._servers, self._enrolments, self._patience = deque(servers), enrolments, patience
        self._connection: HTTPSConnection | None = None
        self._authorization = ""
        self.unanswered = False
        """The latest request was sent at least once with no word of what became of it."""

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close()

    def post(self, path: str, body: bytes, headers: Headers) -> bytes:
        """It is sent again after a failure or a silence, so it must be safe to repeat."""
        # A large import takes the server a while to think over.
        content = self._persist(path, body, headers, SILENCE + len(body) // 2**16, whole=True)[1].lstrip()
        if content.startswith(wire.LATE_REFUSAL):
            raise _refusal(content.removeprefix(wire.LATE_REFUSAL), 200)
        return content

    def open(self, path: str, body: bytes, headers: Headers) -> HTTPResponse:
        return self._persist(path, body, headers, STREAM_SILENCE, whole=False)[0]

    def _persist(
        self, path: str, body: bytes, headers: Headers, silence: float, *, whole: bool
    ) -> tuple[HTTPResponse, bytes]:
        began = time.monotonic()
        deadline, pause, self.unanswered, tries = began + self._patience, 0.02, False, 0
        while True:
            is_sent = False
            try:
                connection = self._connected(silence)
                is_sent, was_unanswered, self.unanswered = True, self.unanswered, True
                connection.request("POST", path, body, {"Authorization": self._authorization, **_USUAL, **headers})
                response = connection.getresponse()
                content = response.read() if whole or response.status != 200 else b""
                if response.status == 200:
                    return response, content
                failure = _refusal(content, response.status)
                self.unanswered = was_unanswered or failure.code == "outcome-unknown"
                if failure.code not in _PASSING:
                    raise failure
            except (OSError, HTTPException) as error:
                why = _why(error)
                failure = Refusal(
                    "database-unreachable",
                    f"The server at {self._servers[0]} cannot be reached ({why}). Check it, and try again.",
                )
                if is_sent:
                    # It was there until now, so the wait for its return starts now.
                    deadline = min(time.monotonic() + self._patience, began + self._longest(path, error))
            except BaseException as error:
                if not isinstance(error, Refusal) or error.code == "too-large":
                    self.close()
                raise
            if failure.code != "too-many-requests":
                self.close()
                self._servers.rotate(-1)
            tries += 1
            if time.monotonic() > deadline and tries >= len(self._servers):
                raise failure
            time.sleep(pause)
            pause = min(2 * pause, 0.5)

    def _longest(self, path: str, error: Exception) -> float:
        may_be_waiting = path.startswith("/v1/commands/") and isinstance(error, TimeoutError)
        return LONGEST_WAIT if may_be_waiting else 4 * self._patience

    def _connected(self, silence: float) -> HTTPSConnection:
        if self._connection and not _is_open(self._connection):
            self.close()
        self._connection = self._connection or self._connect(self._servers[0])
        self._connection.sock.settimeout(silence)
        return self._connection

    def _connect(self, server: str) -> HTTPSConnection:
        """The pin takes the place of an authority and a host's name. Nothing is sent before it has been checked."""
        enrolments = self._enrolments()
        if not enrolments:
            raise _not_enrolled(server)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        connection = HTTPSConnection(server, timeout=CONNECT_SECONDS, context=context)
        connection.auto_open = 0
        try:
            # With no host named, the server shows the pinned key, and never one that it keeps for browsers.
            HTTPConnection.connect(connection)
            connection.sock = context.wrap_socket(connection.sock)
            enrolment = _pinned(server, wire.fingerprint(connection.sock.getpeercert(True) or b""), enrolments)
        except BaseException:
            connection.close()
            raise
        connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for option, value in _KEEPALIVES.items():
            if hasattr(socket, option):
                connection.sock.setsockopt(socket.IPPROTO_TCP, getattr(socket, option), value)
        self._authorization = "Basic " + b64encode(f"{enrolment.terminal}:{enrolment.secret}".encode()).decode()
        return connection


_USUAL = {"Content-Type": "application/json", wire.CLIENT: wire.RELEASE}


def _why(error: Exception) -> str:
    if isinstance(error, ssl.SSLError):
        return "what is there does not answer in TLS"
    return getattr(error, "strerror", None) or "it does not answer"


def _is_open(connection: HTTPSConnection) -> bool:
    """Between requests, a server sends nothing but its goodbye."""
    if connection.sock is None:
        return False
    poll = select.poll()
    poll.register(connection.sock, select.POLLIN)
    return not poll.poll(0)


def _pinned(server: str, fingerprint: str, enrolments: list[Enrolment]) -> Enrolment:
    joined_here = [each for each in enrolments if server in each.servers]
    for enrolment in joined_here or enrolments:
        if enrolment.fingerprint == fingerprint:
            return enrolment
    if not joined_here:
        raise _not_enrolled(server)
    raise Refusal(
        "wrong-server",
        f"What answers at {server} does not have the key of this terminal's server, so nothing was sent to it. "
        "Tell a manager. If the server's keys were replaced, this terminal must join again.",
    )


def _not_enrolled(server: str) -> Refusal:
    return Refusal("not-enrolled", f"This terminal has not joined the server at {server}.", Facts("join"))


def _refusal(content: bytes, status: int) -> Refusal:
    try:
        return msgspec.json.decode(content, type=wire.Problem).refusal()
    except (ValueError, KeyError):
        code = "database-unreachable" if status >= 500 else "other-release"
        return Refusal(code, f"The server's answer, of status {status}, is not one that Pitbook {wire.RELEASE} knows.")


def is_decided(refusal: Refusal) -> bool:
    """Whether it is sure that the server had looked for the request's key by the time that it refused."""
    return refusal.status == Status.REFUSED and refusal.code not in _AT_THE_DOOR
