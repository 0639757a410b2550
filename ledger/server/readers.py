"""Reports are made in other processes, at a lower priority. In a thread, a year's would slow every table."""

import asyncio
import socket
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import AsyncGenerator
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, suppress
from threading import Thread
from typing import Any

import msgspec

from engine.refusal import Refusal
from ledger.api import queries as q
from ledger.api import telemetry
from ledger.api.errors import Failure
from ledger.server import reading
from ledger.server.reading import REFUSAL, RESULT, Order
from ledger.service.service import Service
from ledger.state.snapshot import NOBODY, Viewer

AT_ONCE = 3
FROZEN_SECONDS, LONGEST_SECONDS = 30, 1800
"""Without a pulse, and without a result."""


class Reader:
    def __init__(self) -> None:
        self.socket, theirs = socket.socketpair()
        self.socket.settimeout(FROZEN_SECONDS)
        self._unread = b""
        with theirs:
            # -P keeps the working folder's modules out, and a group of its own keeps Ctrl-C out. In a session of its
            # own, Linux would give it an equal share of the cores, however low its priority.
            command = [sys.executable, "-P", "-m", reading.__name__]
            self.process = subprocess.Popen(command, stdin=theirs.fileno(), stdout=subprocess.DEVNULL, process_group=0)

    def receive(self) -> list[bytes]:
        """All the whole messages that have come, and one at least."""
        deadline = time.monotonic() + LONGEST_SECONDS
        while time.monotonic() < deadline:
            pieces = [self._unread]
            while b"\n" not in pieces[-1]:
                pieces.append(self.socket.recv(2**18))
                if not pieces[-1]:
                    raise ConnectionResetError
            *lines, self._unread = b"".join(pieces).split(b"\n")
            if messages := list(filter(None, lines)):
                return messages
        raise TimeoutError

    def end(self) -> None:
        self.process.kill()
        Thread(target=self._clear_away, daemon=True).start()

    def _clear_away(self) -> None:
        self.process.wait()
        self.socket.close()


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
            order = msgspec.json.encode(Order(self._service.source.named, self._service.now(), question, viewer))
            reader, last = self._a_reader(), RESULT
            try:
                await loop.run_in_executor(self._threads, reader.socket.sendall, order + b"\n")
                while last.startswith(RESULT):
                    messages = await loop.run_in_executor(self._threads, reader.receive)
                    last = messages[-1]
                    yield [message[1:] for message in messages if message.startswith(RESULT)]
            except OSError as error:
                how = "took too long" if isinstance(error, TimeoutError) else "was ended, perhaps for lack of memory"
                said = f"The server's process for this report {how}. Ask again, or for a shorter period."
                raise Refusal("report-failed", said) from None
            finally:
                if last.startswith(RESULT):
                    reader.end()
                else:
                    self._idle.append(reader)
        if last.startswith(REFUSAL):
            failure, where = msgspec.json.decode(last[1:], type=tuple[Failure, str])
            if where:
                telemetry.error("bug", where=where)
            raise failure.refusal()

    async def result(self, query: q.Query[Any], terminal: str, viewer: Viewer) -> bytes:
        async with aclosing(self.results(query, terminal, viewer)) as results:
            return b"".join([result async for some in results for result in some])

    def _a_reader(self) -> Reader:
        with suppress(IndexError):
            while (reader := self._idle.pop()).process.poll() is not None:
                reader.socket.close()
            return reader
        return Reader()

    def close(self) -> None:
        self._threads.shutdown(wait=False)
