"""The service on a server. It imports nothing of the database's."""

import os
from collections.abc import Iterator
from http.client import HTTPException, HTTPResponse
from typing import Any, TypeVar, cast
from urllib.parse import quote

import msgspec

from cli.client import enrolments
from cli.client.enrolments import Enrolment
from cli.client.link import Headers, Link, is_decided, servers_of
from engine.catalogue import stored_name
from engine.refusal import Refusal
from ledger.api import queries as q
from ledger.api import wire
from ledger.api.credentials import Asker, Credential, Login, Pin, Ticket, new_secret
from ledger.api.errors import InterruptedCommit
from ledger.api.requests import Request
from ledger.api.results.receipts import Answer, answer_type

R = TypeVar("R")

PATIENCE = 15
"""Seconds for which a server that is away is tried again."""


class Remote:
    """`ledger.api.client.Client` says what each method does. The server knows which terminal this is."""

    def __init__(self, address: str, patience: float | None = None) -> None:
        self._servers, self._patience = servers_of(address), PATIENCE if patience is None else patience
        self.address = self.identity = f"https://{','.join(self._servers)}"
        self._link = self._new_link()

    def _new_link(self) -> Link:
        return Link(self._servers, enrolments.read, self._patience)

    def close(self) -> None:
        self._link.close()

    def _post(self, path: str, body: object, gives: Any, headers: Headers) -> Any:
        return wire.decode(self._link.post(path, _encoded(body), headers), gives)

    def authenticate(self, credential: Pin | Login, terminal: str) -> Ticket:
        return cast(Ticket, self._post("/v1/tickets", credential, Ticket, {}))

    def execute(self, request: Request) -> Answer:
        key = request.key or f"retry-{os.urandom(12).hex()}"
        try:
            return self._call("commands", request, {wire.KEY: quote(key, safe="")})
        except KeyboardInterrupt:
            raise (InterruptedCommit if self._link.unanswered else KeyboardInterrupt) from None
        except Refusal as refusal:
            if is_decided(refusal) or not self._link.unanswered:
                raise
            raise Refusal(
                "outcome-unknown",
                f"The server was lost before it answered, so this may be recorded. {refusal.message}\n"
                f"When it is back, repeat the command with --id {key}, or look at `pitbook log`.",
            ) from None

    def withdraw(self, key: str, terminal: str) -> bool:
        return cast(bool, self._post("/v1/withdrawals", wire.Withdrawal(key), bool, {}))

    def preview(self, request: Request) -> Answer:
        return self._call("previews", request, {})

    def _call(self, route: str, request: Request, headers: Headers) -> Answer:
        call = wire.Call(
            command=request.command,
            actor=request.actor,
            signers=request.signers,
            happened=request.happened,
            temporary=request.temporary or request.key is None,
            resumes=request.resumes,
            private=request.private,
            provided=request.provided,
        )
        kind = type(request.command)
        headers |= _as(request.actor)
        return cast(Answer, self._post(f"/v1/{route}/{stored_name(kind)}", call, answer_type(kind), headers))

    def query(self, query: q.Query[R], terminal: str, asker: Asker = None) -> R:
        kind = type(query)
        return cast(R, self._post(f"/v1/queries/{stored_name(kind)}", query, q.result_type(kind), _as(asker)))

    def subscribe(self, subscription: q.Subscription[R], terminal: str, asker: Asker = None) -> Iterator[R]:
        """Each has a connection of its own. Only the events are taken up again after a cut."""
        link, kind, headers = self._new_link(), type(subscription), _as(asker)

        def opened() -> HTTPResponse:
            try:
                return link.open(f"/v1/streams/{stored_name(kind)}", _encoded(subscription), headers)
            except BaseException:
                link.close()
                raise

        def results(response: HTTPResponse) -> Iterator[R]:
            decoder = msgspec.json.Decoder(q.result_type(kind))
            try:
                while True:
                    for message in _messages(response):
                        if message.get(b"event") == b"end":
                            return
                        if message.get(b"event") == b"refusal":
                            raise msgspec.json.decode(message[b"data"], type=wire.Problem).refusal()
                        if b"id" in message:
                            headers["Last-Event-ID"] = message[b"id"].decode()
                        if b"data" in message:
                            yield decoder.decode(message[b"data"])
                    if kind is not q.FollowEvents:
                        raise Refusal("database-unreachable", f"The connection to {self.address} was lost. Try again.")
                    link.close()
                    response = opened()
            finally:
                response.close()
                link.close()

        return results(opened())


def join(address: str, token: wire.Token, *, as_default: bool = False) -> wire.Joined:
    kept, servers = enrolments.read(), servers_of(address)
    # A folder that cannot be written must not use up the token.
    enrolments.write(kept)
    new = Enrolment(token.terminal, new_secret(), token.fingerprint, servers, address if as_default else None)
    link = Link(servers, lambda: [new], PATIENCE)
    try:
        answer = link.post("/v1/join", _encoded(wire.Join(str(token), new.secret)), {})
    except Refusal as refusal:
        if refusal.code != "wrong-server":
            raise
        said = "What answers there does not have the key that the token names, so the token was not sent."
        raise Refusal("wrong-server", f"{said} Check the address and the token.") from None
    finally:
        link.close()
    enrolments.write(enrolments.with_another(kept, new))
    return msgspec.json.decode(answer, type=wire.Joined)


def _encoded(body: object) -> bytes:
    try:
        return msgspec.json.encode(body)
    except UnicodeError:
        raise Refusal("bad-text", "Something that was typed is not text. Check that the terminal uses UTF-8.") from None


def _as(asker: Asker | Credential) -> Headers:
    return {wire.TICKET: wire.for_a_header(asker)} if isinstance(asker, Ticket) else {}


def _messages(response: HTTPResponse) -> Iterator[dict[bytes, bytes]]:
    """Server-sent events, until the connection ends. One that was cut short is dropped."""
    fields: dict[bytes, bytes] = {}
    try:
        for line in response:
            if line == b"\n":
                yield fields
                fields = {}
            else:
                name, _, value = line.rstrip(b"\n").partition(b": ")
                fields[name] = value
    except (OSError, HTTPException):
        return
