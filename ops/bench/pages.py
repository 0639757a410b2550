"""50 live pages beside 200 terminals, through `pitbook serve` on loopback. Each asks as a browser's script does."""

import asyncio
import os
import re
import time
from collections.abc import Awaitable, Callable
from itertools import count
from pathlib import Path
from unittest import mock

import uvloop

from ledger.simulation.plan import PIN
from ops.bench.floor import in_play
from ops.bench.rig import casino
from ops.bench.server import RATE, SECRET, TERMINALS, Terminal, at_random, enrol, megabytes, ms
from ops.figures import Figures, at_most
from ops.served import Served

PAGES, TURNS = 50, 3
FIRST_LOAD = ("/floor", "/static/web.css", "/static/pictures.css", "/static/web.js", "/static/icon.svg")


class Tablet(Terminal):
    async def unlock(self, number: int) -> "Tablet":
        await self.connect()
        self.host = self.url.removeprefix("https://")
        self.cookies = f"__Host-pitbook-device-{self.host.rpartition(':')[2]}=t{number}:{SECRET}"
        head, _ = await self.fetch("/unlock", body=f"name=bob&pin={PIN}")
        self.cookies = "; ".join(re.findall(r"set-cookie: ([^;]+)", head))
        return self

    def ask(self, writer: asyncio.StreamWriter, path: str, script: str = "", body: str = "") -> None:
        headers = f"Host: {self.host}\r\nCookie: {self.cookies}\r\nContent-Length: {len(body)}\r\n"
        headers += f"Pitbook-Script: {script}\r\n" if script else ""
        writer.write(f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\n{headers}\r\n{body}".encode())

    async def fetch(self, path: str, script: str = "", body: str = "") -> tuple[str, bytes]:
        self.ask(self.writer, path, script, body)
        head = (await self.reader.readuntil(b"\r\n\r\n")).decode()
        page = await self.reader.readexactly(int(head.partition("content-length: ")[2].split()[0]))
        if head.split()[1] != ("303" if body else "200"):
            raise RuntimeError(head)
        return head, page

    async def stay_live(self, table: str, stop: asyncio.Event) -> int:
        """Answers with how often it was redrawn."""
        news, redrawn = await Terminal(self.url, 1).connect(), 0
        self.ask(news.writer, f"/news?table={table}")
        while not stop.is_set():
            if b"event: news" in await news.reader.read(2**16):
                await self.fetch(f"/table/{table}" if table else "/floor", "refreshes")
                redrawn += 1
        news.writer.close()
        return redrawn


async def _median_seconds(work: Callable[[], Awaitable[object]]) -> float:
    times = []
    for _ in range(11):
        started = time.perf_counter()
        await work()
        times.append(time.perf_counter() - started)
    return sorted(times)[5]


async def _against_its_queries(tablet: Tablet, path: str, **queries: bytes) -> float:
    async def ask() -> None:
        for name, body in queries.items():
            await tablet.post(f"queries/{name}", body, b"Pitbook-Ticket: %s\r\n" % tablet.ticket)

    return await _median_seconds(lambda: tablet.fetch(path)) / await _median_seconds(ask)


async def _load(server: Served) -> Figures:
    terminals = [await Terminal(server.url, number, first_round=5).connect() for number in range(1, TERMINALS + 1)]
    tablets = [await Tablet(server.url, number).unlock(number) for number in range(1, PAGES + 1)]
    floor = {"ShowFloor": b"{}", "ReportFloor": b"{}", "ListPlayers": b'{"most":6}'}
    table = {"ShowTable": b'{"table":"BJ1"}', "WatchTable": b'{"table":"BJ1"}'}
    first_load = sum([len((await tablets[0].fetch(each))[1]) for each in FIRST_LOAD]) / 1000
    figures = {
        "the floor's page, x its queries": at_most(2, await _against_its_queries(tablets[0], "/floor", **floor)),
        "a table's page, x its queries": at_most(2, await _against_its_queries(tablets[0], "/table/BJ1", **table)),
        "a first load of 200 tables, KB": at_most(300, first_load),
    }
    alone, beside, sizes, redrawn = list[float](), list[float](), list[float](), 0
    for _ in range(TURNS):
        alone += await at_random(terminals, RATE)
        # Half of them watch the whole floor, and the others one table each.
        stop, tables = asyncio.Event(), (f"BJ{number}" if number % 2 else "" for number in count(1))
        live = asyncio.gather(*(each.stay_live(table, stop) for each, table in zip(tablets, tables, strict=False)))
        await asyncio.sleep(3)
        beside += await at_random(terminals, RATE)
        stop.set()
        redrawn += sum(await live)
        sizes.append(megabytes(server))
    return {
        **figures,
        "200 terminals: 99th percentile ms": ms(alone, 99),
        "the same beside 50 live pages, x that": at_most(1.5, ms(beside, 99) / ms(alone, 99)),
        "times that each page was redrawn in a turn": redrawn / PAGES / TURNS,
        "the server's memory after the last turn, x after the first": sizes[-1] / sizes[0],
    }


def measure(folder: Path) -> Figures:
    own = {f"XDG_{kind}_HOME": str(folder) for kind in ("DATA", "CONFIG", "STATE")}
    with mock.patch.dict(os.environ, own), casino(address := str(folder / "pages.db"), TERMINALS) as crew:
        in_play(crew, TERMINALS)
        enrol(crew, address)
        with Served(address) as server:
            return uvloop.run(_load(server))
