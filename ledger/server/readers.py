"""Reports are made in other processes, at a lower priority. In a thread, a year's would slow every table."""

import asyncio
import os
import signal
import traceback
from collections import defaultdict
from collections.abc import AsyncGenerator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, suppress
from datetime import datetime
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import Any

import msgspec

from engine.refusal import Refusal
from ledger.api import queries as q
from ledger.api import telemetry, wire
from ledger.api.errors import Failure
from ledger.reports.catalogue import AnyQuestion
from ledger.server.problems import a_bug
from ledger.service.service import Service
from ledger.state.snapshot import NOBODY, Viewer

AT_ONCE = 3
_RESULT, _END, _REFUSAL = b"r", b"e", b"x"
_MOST_TOGETHER = 1000


class _Order(msgspec.Struct):
    address: str
    now: datetime
    question: AnyQuestion
    viewer: Viewer


class Reader:
    """One process, which takes one question after another. The server has already checked who asks."""

    def __init__(self) -> None:
        context = get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_attend, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()

    def receive(self) -> list[bytes]:
        messages = [self.pipe.recv_bytes()]
        while messages[-1].startswith(_RESULT) and len(messages) < _MOST_TOGETHER and self.pipe.poll():
            messages.append(self.pipe.recv_bytes())
        return messages

    def end(self) -> None:
        self.process.kill()


class Readers:
    def __init__(self, service: Service, idle: list[Reader]) -> None:
        self._service, self._idle = service, idle
        self._threads, self._free = ThreadPoolExecutor(2 * AT_ONCE, "reader"), asyncio.Semaphore(AT_ONCE)
        self._turns = defaultdict[str, asyncio.Lock](asyncio.Lock)

    async def results(
        self, question: q.Question, terminal: str, viewer: Viewer = NOBODY
    ) -> AsyncGenerator[list[bytes]]:
        """As JSON, some at a time. A terminal has one reader at most, so none can keep the others waiting."""
        loop = asyncio.get_running_loop()
        async with self._turns[terminal], self._free:
            order = msgspec.json.encode(_Order(self._service.source.named, self._service.now(), question, viewer))
            reader, last = await loop.run_in_executor(self._threads, self._asked, order), _RESULT
            try:
                while last.startswith(_RESULT):
                    messages = await loop.run_in_executor(self._threads, reader.receive)
                    last = messages[-1]
                    yield [message[1:] for message in messages if message.startswith(_RESULT)]
            except (EOFError, OSError):
                raise Refusal("too-large", "The server could not finish this report. Ask for less.") from None
            finally:
                if last.startswith(_RESULT):
                    reader.end()
                else:
                    self._idle.append(reader)
        if last.startswith(_REFUSAL):
            failure, where = msgspec.json.decode(last[1:], type=tuple[Failure, str])
            if where:
                telemetry.warn("bug", where=where)
            raise failure.refusal()

    async def result(self, query: q.Query[Any], terminal: str, viewer: Viewer) -> bytes:
        async with aclosing(self.results(query, terminal, viewer)) as results:
            return b"".join([result async for some in results for result in some])

    def _asked(self, order: bytes) -> Reader:
        with suppress(IndexError):
            while True:
                reader = self._idle.pop()
                with suppress(OSError):
                    reader.pipe.send_bytes(order)
                    return reader
        reader = Reader()
        reader.pipe.send_bytes(order)
        return reader

    def close(self) -> None:
        self._threads.shutdown(wait=False)


def _attend(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(10)
    service: Service | None = None
    with suppress(EOFError, BrokenPipeError, ConnectionResetError):
        while True:
            order = msgspec.json.decode(pipe.recv_bytes(), type=_Order)
            try:
                if service is None or service.source.named != order.address:
                    if service:
                        service.close()
                    service = Service(order.address, open_to_readers=True)
                for result in _results(service, order):
                    pipe.send_bytes(_RESULT + wire.encode(result))
            except Refusal as refusal:
                pipe.send_bytes(_REFUSAL + msgspec.json.encode((Failure.of(refusal), "")))
            except Exception as error:
                where = "".join(traceback.format_tb(error.__traceback__))
                pipe.send_bytes(_REFUSAL + msgspec.json.encode((Failure.of(a_bug(error)), where)))
            else:
                pipe.send_bytes(_END)


def _results(service: Service, order: _Order) -> Iterator[object]:
    service.now = lambda: order.now
    question: Any = order.question
    if isinstance(question, q.Query):
        return iter([service.answer(question, order.viewer)])
    return service.subscribe(question, "reader")
