"""The real `pitbook serve`, killed and stopped under load. PITBOOK_TEST_KILLS=200 makes this the long run."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import cycle
from random import Random
from threading import Event

import pytest

from cli.client import remote
from cli.client.link import Link
from ledger.state import clock
from ops.served import Served
from tests.faults.kit import PUSH, buy_in, nothing_lost_or_doubled, open_tables
from tests.floor import Floor
from tests.postgres import only_postgresql, only_sqlite
from tests.served import enrol

KILLS = int(os.environ.get("PITBOOK_TEST_KILLS", "2"))


@pytest.fixture
def server(pit, database, tmp_path, monkeypatch):
    for kind in ("DATA", "CONFIG"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path))
    monkeypatch.setattr(remote, "PATIENCE", 60)
    pit.tables = open_tables(pit, 4)
    pit.now = clock.now()
    with Served(database) as served:
        enrol(pit, served.url)
        pit.session.close()
        yield served


class Load:
    """Four tables key as fast as they can, with no --id of their own."""

    def __init__(self, address, tables):
        self.answers, self.is_over, self.pool = [], Event(), ThreadPoolExecutor(len(tables))
        self.keying = [self.pool.submit(self._key, address, table) for table in tables]

    def _key(self, address, table):
        with Floor(address) as floor:
            for line in cycle([f"play {table} {PUSH}", buy_in(table), f"fill {table} --chips 5x20"]):
                if self.is_over.is_set():
                    return
                self.answers.append(floor(line))

    def go_on(self, commands=8):
        wanted = len(self.answers) + commands
        while len(self.answers) < wanted:
            assert not [each.result() for each in self.keying if each.done()]
            time.sleep(0.002)

    def close(self):
        self.is_over.set()
        self.pool.shutdown()
        for each in self.keying:
            each.result()


def test_a_server_killed_at_random_instants_loses_and_doubles_nothing(pit, database, server):
    since, luck = pit.head, Random(1)
    with closing(Load(server.url, pit.tables)) as load:
        for _ in range(KILLS):
            load.go_on()
            time.sleep(luck.uniform(0, 0.02))
            server.end(signal.SIGKILL)
            server.start()
        load.go_on()
    nothing_lost_or_doubled(database, since, load.answers)


@only_postgresql
def test_a_second_server_writes_beside_the_first_and_takes_over(pit, database, server):
    since = pit.head
    with Served(database) as second, ExitStack() as stack:
        both = f"{server.url},{second.url.removeprefix('https://')}"
        loads = [stack.enter_context(closing(Load(*each))) for each in ((both, pit.tables[:3]), (second.url, ["BJ4"]))]
        for load in loads:
            load.go_on()
        assert server.end(signal.SIGTERM) == 0
        for load in loads:
            load.go_on(20)
    nothing_lost_or_doubled(database, since, [answer for load in loads for answer in load.answers])


@only_sqlite
def test_a_stopped_server_answers_what_it_has_taken_and_a_lost_answer_is_found_by_its_key(
    pit, database, server, monkeypatch
):
    since = pit.head
    monkeypatch.setattr(remote, "PATIENCE", 0)
    with Floor(server.url) as podium, ThreadPoolExecutor() as pool:
        answers, post = [podium(buy_in())], Link.post

        def unheard(link, path, *more):
            answer = post(link, path, *more)
            if "/commands/" not in path:
                return answer
            raise remote.Refusal("database-unreachable", "The server cannot be reached.")

        with monkeypatch.context() as patch:
            patch.setattr(Link, "post", unheard)
            error = podium(buy_in(), status=5)["error"]
        assert error["code"] == "outcome-unknown"
        answers.append(podium(f"{buy_in()} --id {error['message'].split('--id ')[1].split(',')[0]}"))

        with pit.service.source.writing():
            waiting = pool.submit(podium, f"play BJ1 {PUSH}")
            time.sleep(1)
            ended = pool.submit(server.end, signal.SIGTERM)
            time.sleep(0.5)
        assert ended.result() == 0
        nothing_lost_or_doubled(database, since, [*answers, waiting.result()])
