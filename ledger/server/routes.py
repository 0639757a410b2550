"""Each route reads a typed request, gives it to the service, and encodes the result."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Coroutine, Sequence
from contextlib import aclosing
from functools import cache, partial
from typing import Any, TypeVar, get_args
from urllib.parse import unquote

import msgspec
from msgspec.structs import asdict
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sse_starlette import EventSourceResponse
from starlette.requests import Request as Http
from starlette.responses import Response, StreamingResponse

from engine.catalogue import stored_name
from engine.commands.patrons import ImportPatrons
from engine.commands.terminals import JoinTerminal
from engine.refusal import Refusal, did_you_mean, quoted
from ledger.api import queries as q
from ledger.api import wire
from ledger.api.credentials import Login, Pin, Ticket, digest
from ledger.api.requests import Private, Request
from ledger.reports.catalogue import QUERIES
from ledger.reports.overview import GetOverview
from ledger.server import gate
from ledger.server.committer import Committer
from ledger.server.feed import Feed
from ledger.server.metrics import Metrics
from ledger.server.readers import Reader, Readers
from ledger.server.streams import Stream, read_place
from ledger.service.logging import Logged
from ledger.service.recording import Job, Outcome
from ledger.service.service import Service

T = TypeVar("T")

COMMANDS = {stored_name(kind): kind for kind in sorted(wire.ROUTED_COMMANDS, key=stored_name)}
SUBSCRIPTIONS = {stored_name(kind): kind for kind in get_args(q.AnySubscription)}

STUCK_SECONDS = 30
MOST_LATEST = 5000
_CHUNK = 2**18


class Routes:
    def __init__(self, service: Service, idle_readers: list[Reader]) -> None:
        self.service, self.gate, self.metrics = service, gate.Gate(service), Metrics()
        self.committer, self.readers = Committer(self._record), Readers(service, idle_readers)
        self.brief_readers = Readers(service, idle_readers)
        self.feed = Feed(service, self.readers, self.gate.forget)
        self.metrics.position.set_function(lambda: self.feed.news.position)

    def _record(self, jobs: Sequence[Job]) -> list[Outcome]:
        self.metrics.grouped.observe(len(jobs))
        return self.service.record(jobs)

    # Open to anyone

    async def health(self, http: Http) -> Response:
        self.gate.count_a_stranger(http)
        await asyncio.to_thread(self._head)
        return _json(wire.Health("ok", wire.RELEASE))

    async def join(self, http: Http) -> Response:
        self.gate.count_a_stranger(http)
        join = await _read(http, wire.Join)
        token = wire.Token.read(join.token)
        command = JoinTerminal(token.terminal, digest(token.secret), digest(join.secret))
        # A stranger must not get as far as the write lock.
        name, casino, read_only = await asyncio.to_thread(self._invited, command)
        with Logged("join", "JoinTerminal", name, None) as logged:
            answer = await self.committer.in_turn(partial(self.service.record_by_itself, command, name))
            return _json(wire.Joined(name, casino, read_only, logged.answered(answer).position))

    def _invited(self, command: JoinTerminal) -> tuple[str, str, bool]:
        with self.service.snapshot() as pit:
            invited = command.invited(pit)
            return invited.name, pit.casino.name, invited.added.read_only

    # For enrolled terminals

    async def scrape(self, http: Http) -> Response:
        terminal = await self.gate.terminal(http)
        await asyncio.to_thread(self.service.check_asker, GetOverview(), terminal, None)
        return Response(generate_latest(self.metrics.registry), media_type=CONTENT_TYPE_LATEST)

    async def ticket(self, http: Http) -> Response:
        terminal = await self.gate.terminal(http)
        offered: Pin | Login = await _read(http, Pin | Login)
        return _json(await self.gate.with_secrets(terminal, partial(self.service.authenticate, offered, terminal)))

    async def command(self, http: Http) -> Response:
        request = await self._request(http)
        with Logged.of("execute", request) as logged:
            admit = partial(self.service.admit, request, logged)
            is_quick = request.private == Private() and all(isinstance(each, Ticket) for each in request.people)
            job = admit() if is_quick else await self.gate.with_secrets(request.terminal, admit)
            return _json(logged.answered(await self.committer.commit(job) if isinstance(job, Job) else job))

    async def preview(self, http: Http) -> Response:
        return _json(await asyncio.to_thread(self.service.preview, await self._request(http)))

    async def _request(self, http: Http) -> Request:
        terminal, kind = await self.gate.terminal(http), _named(http, COMMANDS, "command")
        most = gate.MOST_BYTES_OF_AN_IMPORT if kind is ImportPatrons else gate.MOST_BYTES
        call = await _read(http, call_of(kind), most)
        key = http.headers.get(wire.KEY)
        return Request(**asdict(call), terminal=terminal, key=key and unquote(key.strip('"').encode("latin-1")))

    async def query(self, http: Http) -> Response:
        terminal, asker = await self.gate.terminal(http), _asker(http)
        query = await _read(http, _named(http, QUERIES, "query"))
        if query.cost == "tiny":
            run = self.committer.in_turn if isinstance(query, q.WasRecorded) else asyncio.to_thread
            return _json(await run(partial(self.service.query, query, terminal, asker)))
        with Logged.asking("query", query, terminal, asker):
            viewer = await asyncio.to_thread(self.service.check_asker, query, terminal, asker)
            readers = self.brief_readers if query.cost == "brief" else self.readers
            result = await _while_connected(http, readers.result(query, terminal, viewer))
        return StreamingResponse(_in_chunks(result), 200, {"Content-Length": str(len(result))}, "application/json")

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
        asker, after = _asker(http), read_place(http.headers.get("Last-Event-ID"))
        if isinstance(subscription, q.FollowEvents) and subscription.limit > MOST_LATEST:
            raise Refusal(
                "too-large", f"A stream begins with {MOST_LATEST:,} events at most. Start it from a position."
            )
        check = partial(self.service.check_asker, subscription, terminal, asker)
        with Logged.asking("subscribe", subscription, terminal, asker):
            # The head is read first, so that all up to it was recorded while this subscriber was still allowed.
            head = await asyncio.to_thread(self._head)
            await asyncio.to_thread(check)
        messages = Stream(self.feed, self.readers, terminal, check).messages(subscription, after, head)
        return EventSourceResponse(self._counted(messages), sep="\n", send_timeout=STUCK_SECONDS)

    async def _counted(self, messages: AsyncGenerator[bytes]) -> AsyncIterator[bytes]:
        with self.metrics.streams.track_inprogress():
            async with aclosing(messages):
                async for message in messages:
                    yield message

    def _head(self) -> int:
        with self.service.snapshot() as pit:
            return pit.position


async def _while_connected(http: Http, work: Coroutine[None, None, T]) -> T:
    """Once the body has been read, all that can come is word that the client has gone."""
    working, gone = asyncio.create_task(work), asyncio.ensure_future(http.receive())
    try:
        await asyncio.wait([working, gone], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise Refusal("usage", "The terminal did not wait for its answer.")
        return working.result()
    finally:
        working.cancel()
        gone.cancel()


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


def _asker(http: Http) -> Ticket | None:
    header = http.headers.get(wire.TICKET)
    return _decoded(header.encode("latin-1"), Ticket) if header else None


def _decoded(json: bytes, kind: Any) -> Any:
    try:
        return _decoder(kind).decode(json)
    except (ValueError, RecursionError) as error:
        raise _unreadable(error) from None


def _unreadable(error: Exception) -> Refusal:
    return Refusal("usage", f"The request cannot be read: {str(error)[:300]}. /v1/openapi.json describes it.")


def _json(result: object) -> Response:
    return Response(wire.encode(result), media_type="application/json")


async def _in_chunks(result: bytes) -> AsyncIterator[bytes]:
    """Encrypting a large report all at once would hold up everyone."""
    for start in range(0, len(result), _CHUNK):
        yield result[start : start + _CHUNK]
        await asyncio.sleep(0)
