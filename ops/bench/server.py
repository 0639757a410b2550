"""200 terminals through `pitbook serve` on PostgreSQL, on loopback, each with a connection of its own.

The terminals speak bare HTTP from one event loop, so that the load leaves the two cores to the server and its database.
"""

import asyncio
import gc
import os
import ssl
import subprocess
import time
from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path
from random import Random
from unittest import mock

import msgspec
import uvloop

from engine.commands.terminals import AddTerminal, JoinTerminal
from ledger.api.credentials import digest, new_secret
from ledger.api.wire import Token
from ledger.server.keys import keys_for
from ledger.service.service import Service
from ledger.simulation.crew import Crew
from ledger.simulation.plan import PIN
from ops.bench import direct
from ops.bench.rig import AS_BOB, PITBOOK, by_turns, casino, check_the_log, dealt, run
from ops.cluster import Cluster
from ops.figures import Figures, at_least, at_most
from ops.served import Served

TERMINALS, FOLLOWERS, RATE, SECONDS, TURNS = 200, 20, 130, 4, 3
SECRET = "s" * 32


class Terminal:
    def __init__(self, url: str, number: int, first_round: int = 0) -> None:
        self.url, self.table = url, f"BJ{number}"
        self.words: Iterator[str] = chain.from_iterable(dealt(600)[first_round:])
        self.authorization = b64encode(f"t{number}:{SECRET}".encode())

    async def connect(self, name: str = "bob") -> "Terminal":
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        port = int(self.url.rpartition(":")[2])
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", port, ssl=context)
        self.ticket = b"{}"
        self.ticket = await self.post("tickets", msgspec.json.encode({"type": "Pin", "name": name, "pin": PIN}))
        return self

    def send(self, path: str, body: bytes, header: bytes = b"") -> None:
        self.writer.write(
            b"POST /v1/%s HTTP/1.1\r\nHost: bench\r\nAuthorization: Basic %s\r\n%sContent-Length: %d\r\n\r\n%s"
            % (path.encode(), self.authorization, header, len(body), body)
        )

    async def post(self, path: str, body: bytes, header: bytes = b"") -> bytes:
        self.send(path, body, header)
        head = await self.reader.readuntil(b"\r\n\r\n")
        answer = await self.reader.readexactly(int(head.partition(b"content-length: ")[2].split()[0]))
        if not head.startswith(b"HTTP/1.1 200"):
            raise RuntimeError(answer)
        return answer

    async def key(self) -> float:
        """One card or word, as the command line's client sends it. Answers with the seconds that it took."""
        started, command = time.perf_counter(), msgspec.json.encode({"table": self.table, "words": next(self.words)})
        body = b'{"command":%s,"actor":%s,"temporary":true}' % (command, self.ticket)
        await self.post("commands/Play", body, b"Idempotency-Key: retry-%s\r\n" % os.urandom(12).hex().encode())
        return time.perf_counter() - started

    async def follow(self) -> None:
        self.send("streams/FollowEvents", b'{"limit":1}', b"Pitbook-Ticket: %s\r\n" % self.ticket)
        self.followed = 0
        while read := await self.reader.read(2**20):
            self.followed += read.count(b"\ndata: ")

    async def report(self) -> None:
        while True:
            await self.post("queries/ReportWatch", b"{}", b"Pitbook-Ticket: %s\r\n" % self.ticket)


async def at_random(terminals: list[Terminal], rate: float) -> list[float]:
    async def keyed(terminal: Terminal) -> list[float]:
        luck, latencies, end = Random(os.urandom(8)), [], time.monotonic() + SECONDS
        due = time.monotonic()
        while (due := due + luck.expovariate(rate / len(terminals))) < end:
            await asyncio.sleep(due - time.monotonic())
            latencies.append(await terminal.key())
        return latencies

    # A collection in this process would be counted as the server's delay.
    gc.disable()
    latencies = await asyncio.gather(*map(keyed, terminals))
    gc.enable()
    return list(chain.from_iterable(latencies))


async def _flat_out(terminals: list[Terminal], each: int) -> float:
    async def keyed(terminal: Terminal) -> None:
        for _ in range(each):
            await terminal.key()

    started = time.perf_counter()
    await asyncio.gather(*map(keyed, terminals))
    return each * len(terminals) / (time.perf_counter() - started)


def ms(latencies: list[float], percentile: int) -> float:
    return 1000 * sorted(latencies)[len(latencies) * percentile // 100]


def megabytes(server: Served) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(server.process.pid)])) / 1024


async def _load(server: Served, directly: float) -> Figures:
    terminals = [await Terminal(server.url, number).connect() for number in range(1, TERMINALS + 1)]
    await _flat_out(terminals, 5)
    after_a_tenth = megabytes(server)
    most = await _flat_out(terminals, 45)
    memory = megabytes(server) / after_a_tenth
    lone, crowded = list[float](), list[float]()
    for alone in terminals[:TURNS]:
        lone += await at_random([alone], 30)
        followers = [await Terminal(server.url, number).connect("ada") for number in range(1, FOLLOWERS + 1)]
        following = [asyncio.create_task(each.follow()) for each in followers]
        await asyncio.sleep(2)
        crowded += (latencies := await at_random(terminals, RATE))
        await asyncio.sleep(1)
        if min(each.followed for each in followers) < len(latencies):
            raise RuntimeError("A follower missed events.")
        for task, follower in zip(following, followers, strict=True):
            task.cancel()
            follower.writer.close()
    reporting = asyncio.create_task((await Terminal(server.url, 1).connect("ada")).report())
    beside = await at_random(terminals, RATE)
    reporting.cancel()
    with suppress(asyncio.CancelledError):
        await reporting
    return {
        "a lone terminal: median ms": ms(lone, 50),
        "a lone terminal: 99th percentile ms": ms(lone, 99),
        "200 terminals and 20 followers: done a second": len(crowded) / SECONDS / TURNS,
        "200 terminals and 20 followers: median ms": ms(crowded, 50),
        "200 terminals and 20 followers: 99th percentile ms": ms(crowded, 99),
        "that 99th percentile, x a lone terminal's": at_most(3, ms(crowded, 99) / ms(lone, 99)),
        "200 terminals beside endless reports: 99th percentile ms": ms(beside, 99),
        "flat out: done a second": most,
        "that, x eight direct terminals'": at_least(1.5, most / directly),
        f"memory after ten times the commands, x {after_a_tenth:.0f} MB": at_most(1.2, memory),
    }


def enrol(crew: Crew, address: str) -> None:
    keys, names = keys_for(address), [f"t{number}" for number in range(1, TERMINALS + 1)]
    for name in names:
        crew.key(AddTerminal(name, digest(SECRET), server=keys.public), "mia")
    # From the first joining, only the server may record.
    with closing(Service(address, signing_key=keys.signing)) as server:
        for name in names:
            server.record_by_itself(JoinTerminal(name, digest(SECRET), digest(SECRET)), "bench")


def _one_shot(database: str) -> float:
    with casino(database) as crew, Served(database) as server:
        secret, words = new_secret(), chain.from_iterable(dealt(100))
        crew.key(AddTerminal("podium", digest(secret)), "mia")
        token = Token("podium", keys_for(database).public.tls, secret)
        with mock.patch.dict(AS_BOB, os.environ | {"PITBOOK_JOIN_TOKEN": str(token), "PITBOOK_PIN_MIA": PIN}):
            run(PITBOOK, "terminal", "join", server.url)
            run(PITBOOK, "settings", "set", "--writers", "any", "--as", "mia", "--db", server.url)
            took = by_turns(
                7,
                direct=lambda: run(PITBOOK, "play", "BJ1", next(words), "--db", database),
                served=lambda: run(PITBOOK, "play", "BJ1", next(words), "--db", server.url),
            )
    return took["served"] / took["direct"]


def measure(folder: Path) -> Figures:
    own = {f"XDG_{kind}_HOME": str(folder) for kind in ("DATA", "CONFIG", "STATE")}
    with mock.patch.dict(os.environ, own), Cluster() as cluster:
        figures = {
            "a one-shot play through the server, x a direct one on PostgreSQL": at_most(
                0.7, _one_shot(cluster.new_database())
            )
        }
        directly = direct.done_a_second(cluster.new_database())
        with casino(address := cluster.new_database(), TERMINALS) as crew:
            enrol(crew, address)
            with Served(address) as server:
                loaded = uvloop.run(_load(server, directly))
            check_the_log(crew)
    return {**figures, **loaded}
