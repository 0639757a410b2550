"""A program: it makes the server's reports, one by one. Its standard input is a socket, with a message a line."""

import os
import socket
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from threading import Lock, Thread
from typing import Any

import msgspec

from engine.refusal import Refusal
from ledger.api import queries as q
from ledger.api import wire
from ledger.api.errors import Failure, a_bug, where
from ledger.reports.catalogue import AnyQuestion
from ledger.service.service import Service
from ledger.state.snapshot import Viewer

RESULT, END, REFUSAL = b"r", b"e", b"x"
PULSE_SECONDS = 5


class Order(msgspec.Struct):
    """The server has already checked who asks."""

    address: str
    now: datetime
    question: AnyQuestion
    viewer: Viewer


class _Attendant:
    def __init__(self) -> None:
        self._server, self._sending = socket.socket(fileno=0), Lock()
        self._service: Service | None = None

    def _send(self, message: bytes) -> None:
        with self._sending:
            self._server.sendall(message + b"\n")

    def _pulse(self) -> None:
        """An empty line tells a long report from a frozen one. It also finds out that the server is gone."""
        with suppress(OSError):
            while True:
                time.sleep(PULSE_SECONDS)
                self._send(b"")
        os._exit(0)

    def attend(self) -> None:
        Thread(target=self._pulse, daemon=True).start()
        for line in self._server.makefile("rb"):
            try:
                for result in self._results(msgspec.json.decode(line, type=Order)):
                    self._send(RESULT + wire.encode(result))
            except Refusal as refusal:
                self._send(REFUSAL + msgspec.json.encode((Failure.of(refusal), "")))
            except Exception as error:
                self._send(REFUSAL + msgspec.json.encode((Failure.of(a_bug(error)), where(error))))
            else:
                self._send(END)

    def _results(self, order: Order) -> Iterator[object]:
        if self._service is None or self._service.source.named != order.address:
            if self._service:
                self._service.close()
            self._service = Service(order.address, open_to_readers=True)
        self._service.now = lambda: order.now
        question: Any = order.question
        if isinstance(question, q.Query):
            return iter([self._service.answer(question, order.viewer)])
        return self._service.subscribe(question, "reader")


if __name__ == "__main__":
    os.nice(10)
    with suppress(ConnectionError):
        _Attendant().attend()
