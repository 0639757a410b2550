"""Each route reads a typed request, gives it to the service, and encodes the result."""

import asyncio
import re
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import aclosing, suppress
from functools import cache, partial
from typing import Any, TypeVar, get_args
from urllib.parse import unquote_to_bytes

import msgspec
from msgspec.structs import asdict
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sse_starlette import EventSourceResponse
from starlette.requests import Request as Http
from starlette.responses import Response

from engine.catalogue import stored_name
from engine.commands.patrons import ImportPatrons
from engine.commands.terminals import JoinTerminal, RevokeTerminal
from engine.refusal import Facts, Refusal, did_you_mean, quoted
from ledger.api import queries as q
from ledger.api import wire
from ledger.api.credentials import Login, Pin, Ticket, digest
from ledger.api.requests import Private, Request
from ledger.api.results.receipts import Answer
from ledger.api.results.report import Head
from ledger.reports.catalogue import QUERIES
from ledger.reports.overview import GetOverview
from ledger.server import gate, slow
from ledger.server.committer import Committer
from ledger.server.feed import Feed
from ledger.server.metrics import Metrics
from ledger.server.readers import Reader, Readers
from ledger.server.revoked import Revoked
from ledger.server.streams import Cursor, Stream, read_cursor
from ledger.service.logging import Logged
from ledger.service.recording import Job, Outcome
from ledger.service.service import Service

T = TypeVar("T")

COMMANDS = {stored_name(kind): kind for kind in sorted(wire.ROUTED_COMMANDS, key=stored_name)}
SUBSCRIPTIONS = {stored_name(kind): kind for kind in get_args(q.AnySubscription)}

MOST_LATEST = 5000
UNREAD_SECONDS = 600
"""For a stream, on a system that does not drop a connection by itself once it takes no data."""


class Routes:
    def __init__(self, service: Service, revoked: Revoked, idle_readers: list[Reader]) -> None:
        self.service, self.revoked = service, revoked
        self.gate, self.metrics = gate.Gate(service, revoked), Metrics()
        self.committer, self.readers = Committer(self._record), Readers(service, idle_readers)
        self.brief_readers = Readers(service, idle_readers)
        self.feed = Feed(service, self.readers, self._access_changed)
        self.metrics.position.set_function(lambda: self.feed.news.position)

    def _record(self, jobs: Sequence[Job]) -> list[Outcome]:
        self.metrics.grouped.observe(len(jobs))
        return self.service.record(jobs)

    async def _access_changed(self) -> None:
        await asyncio.to_thread(self._note_the_revoked)
        self.gate.forget()

    def _note_the_revoked(self) -> None:
        with self.service.snapshot() as pit:
            self.revoked.note(pit)

    # Open to anyone

    async def health(self, http: Http) -> Response:
        self.gate.count_a_stranger(gate.peer_of(http))
        await asyncio.to_thread(self._head)
        return _json(wire.Health("ok", wire.RELEASE))

    async def join(self, http: Http) -> Response:
        self.gate.count_a_stranger(gate.peer_of(http))
        join = await _read(http, wire.Join, gate.MOST_BYTES_OF_A_STRANGER)
        return _json(await self.joined(join.token, join.secret))

    async def joined(self, typed: str, secret: str) -> wire.Joined:
        token = wire.Token.read(typed)
        command = JoinTerminal(token.terminal, digest(token.secret), digest(secret))
        # A stranger must not get as far as the write lock.
        name, casino, read_only = await asyncio.to_thread(self._invited, command)
        with Logged("join", "JoinTerminal", name, None) as logged:
            answer = await self.committer.in_turn(partial(self.service.record_by_itself, command, name))
            return wire.Joined(name, casino, read_only, logged.answered(answer).position)

    def _invited(self, command: JoinTerminal) -> tuple[str, str, bool]:
        with self.service.snapshot() as pit:
            invited = command.invited(pit)
            if self.revoked.keeps_out(invited):
                raise Refusal("bad-token", "The token was withdrawn.", Facts("add-terminal"))
            return invited.name, pit.casino.name, invited.added.read_only

    # For enrolled terminals

    async def scrape(self, http: Http) -> Response:
        terminal = await self.gate.terminal(http)
        await asyncio.to_thread(self.service.check_asker, GetOverview(), terminal, None)
        return Response(generate_latest(self.metrics.registry), media_type=CONTENT_TYPE_LATEST)

    async def ticket(self, http: Http) -> Response:
        terminal = await self.gate.terminal(http)
        offered: Pin | Login = await _read(http, Pin | Login)
        ticket = await self.gate.with_secrets(terminal, partial(self.service.authenticate, offered, terminal))
        return Response(wire.for_a_header(ticket), media_type="application/json")

    async def withdrawal(self, http: Http) -> Response:
        terminal = await self.gate.terminal(http, writes=True)
        withdrawal = await _read(http, wire.Withdrawal)
        return _json(await self.committer.in_turn(partial(self.service.withdraw, withdrawal.key, terminal)))

    async def command(self, http: Http) -> Response:
        return _json(await self.executed(await self._request(http)))

    async def executed(self, request: Request) -> Answer:
        with Logged.of("execute", request) as logged:
            admit = partial(self.service.admit, request, logged)
            is_quick = request.private == Private() and all(isinstance(each, Ticket) for each in request.people)
            job = admit() if is_quick else await self.gate.with_secrets(request.terminal, admit)
            answer = logged.answered(await self.committer.commit(job) if isinstance(job, Job) else job)
        if isinstance(request.command, RevokeTerminal):
            await self._access_changed()
        return answer

    async def preview(self, http: Http) -> Response:
        return _json(await asyncio.to_thread(self.service.preview, await self._request(http)))

    async def _request(self, http: Http) -> Request:
        terminal, kind = await self.gate.terminal(http, writes=True), _named(http, COMMANDS, "command")
        most = gate.MOST_BYTES
        if kind is ImportPatrons and (gate.length(http) > most or wire.TICKET in http.headers):
            await asyncio.to_thread(self.service.check_sender, kind, terminal, _asker(http))
            most = gate.MOST_BYTES_OF_AN_IMPORT
        return Request(**asdict(await _read(http, call_of(kind), most)), terminal=terminal, key=_key(http))

    async def query(self, http: Http) -> Response:
        terminal, asker = await self.gate.terminal(http), _asker(http)
        query = await _read(http, _named(http, QUERIES, "query"))
        if query.cost == "tiny":
            return _json(await asyncio.to_thread(self.service.query, query, terminal, asker))
        return await slow.response(http, self._from_a_reader(http, query, terminal, asker))

    async def _from_a_reader(self, http: Http, query: q.Query[Any], terminal: str, asker: Ticket | None) -> bytes:
        with Logged.asking("query", query, terminal, asker):
            viewer = await asyncio.to_thread(self.service.check_asker, query, terminal, asker)
            return await slow.while_connected(http, self.readers_for(query).result(query, terminal, viewer))

    def readers_for(self, query: q.Query[Any]) -> Readers:
        return self.brief_readers if query.cost == "brief" else self.readers

    async def subscription(self, http: Http) -> Response:
        terminal = await self.gate.terminal(http)
        return await self._streamed(http, terminal, await _read(http, _named(http, SUBSCRIPTIONS, "stream")))

    async def events(self, http: Http) -> Response:
        terminal, given = await self.gate.terminal(http), http.query_params
        try:
            fields = {**given, "types": given.getlist("types")}
            wanted = msgspec.convert(fields, q.EventFilter, strict=False)
        except msgspec.ValidationError as error:
            raise _unreadable(error) from None
        return await self._streamed(http, terminal, q.FollowEvents(wanted))

    async def _streamed(self, http: Http, terminal: str, subscription: q.AnySubscription) -> Response:
        asker, after = _asker(http), read_cursor(http.headers.get("Last-Event-ID"))
        if isinstance(subscription, q.FollowEvents) and subscription.limit > MOST_LATEST:
            raise Refusal(
                "too-large", f"A stream begins with {MOST_LATEST:,} events at most. Start it from a position."
            )
        check = partial(self.service.check_asker, subscription, terminal, asker)
        with Logged.asking("subscribe", subscription, terminal, asker):
            # The head is read first, so that all up to it was recorded while this subscriber was still allowed.
            head = await asyncio.to_thread(self._head)
            await asyncio.to_thread(check)
            if isinstance(subscription, q.FollowEvents):
                await asyncio.to_thread(self._check_the_start, subscription.wanted, after)
        messages = Stream(self.feed, self.readers, terminal, check).messages(subscription, after, head)
        return EventSourceResponse(self._counted(messages), sep="\n", send_timeout=UNREAD_SECONDS)

    async def _counted(self, messages: AsyncGenerator[bytes]) -> AsyncIterator[bytes]:
        with self.metrics.streams.track_inprogress():
            async with aclosing(messages):
                async for message in messages:
                    yield message

    def _head(self) -> Head:
        with self.service.snapshot() as pit:
            return pit.tip.head

    def _check_the_start(self, wanted: q.EventFilter, after: Cursor | None) -> None:
        with self.service.snapshot() as pit:
            pit.check_a_start(wanted.first, wanted.hash)
            if after:
                pit.check_it_reached(after.position, after.hash)


def _named(http: Http, kinds: dict[str, T], what: str) -> T:
    name = http.path_params["name"]
    if name not in kinds:
        hint = did_you_mean(name, kinds) or " /v1/openapi.json lists them."
        raise Refusal("no-route", f"Pitbook {wire.RELEASE} has no {what} {quoted(name)}.{hint}")
    return kinds[name]


@cache
def call_of(kind: Any) -> Any:
    return wire.Call[kind]


@cache
def _decoder(kind: Any) -> Any:
    return msgspec.json.Decoder(kind)


async def _read(http: Http, kind: Any, most: int = gate.MOST_BYTES) -> Any:
    return _decoded(await gate.body(http, most) or b"{}", kind)


def _key(http: Http) -> str | None:
    if (header := http.headers.get(wire.KEY)) is None:
        return None
    try:
        return unquote_to_bytes(re.sub(r'^"(.*)"$', r"\1", header).encode("latin-1")).decode()
    except UnicodeError:
        raise Refusal("usage", f"{wire.KEY} is not UTF-8. Write % and anything but ASCII as in a URL.") from None


def _asker(http: Http) -> Ticket | None:
    header = http.headers.get(wire.TICKET, "")
    # curl sends a header's letters in UTF-8, and browsers send them in Latin-1. The signature tells if that was right.
    with suppress(UnicodeError):
        header = header.encode("latin-1").decode()
    return _decoded(unquote_to_bytes(header), Ticket) if header else None


def _decoded(json: bytes, kind: Any) -> Any:
    try:
        return _decoder(kind).decode(json)
    except (ValueError, RecursionError) as error:
        raise _unreadable(error) from None


def _unreadable(error: Exception) -> Refusal:
    return Refusal("usage", f"The request cannot be read: {str(error)[:300]}. /v1/openapi.json describes it.")


def _json(result: object) -> Response:
    return Response(wire.encode(result), media_type="application/json")
