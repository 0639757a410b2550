"""PITBOOK_TEST_KILLS=200 makes this the long run."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from random import Random

from tests.faults.kit import PUSH, Terminal, buy_in, nothing_lost_or_doubled, open_tables

KILLS = int(os.environ.get("PITBOOK_TEST_KILLS", "4"))
KILLS_A_SCRIPT = 5


def killed_and_run_again(database, table, key, kills):
    luck = Random(key)
    # A round, a buy-in, and a fill, which writes to several streams.
    script = [f"play {table} {PUSH}", buy_in(table), f"fill {table} --chips 5x20"] * 10 * kills
    heard = []
    for _ in range(kills):
        with Terminal(database, "--id", key) as terminal:
            terminal.send(*script)
            answers = terminal.answers(min(len(heard) + luck.randint(1, 6), len(script)))
            time.sleep(luck.uniform(0, 0.01))
            answers += terminal.kill()
        assert answers[: len(heard)] == heard
        heard = answers
    with Terminal(database, "--id", key) as terminal:
        terminal.send(*script)
        answers = terminal.answers(len(script))
    assert answers[: len(heard)] == heard
    assert not [answer for answer in answers if "error" in answer]
    return answers


def test_writers_killed_at_random_instants_do_each_line_once(pit, database):
    tables, since = open_tables(pit, 2), pit.head
    # With no other connection open, SQLite has to recover its write-ahead log when both writers are dead.
    pit.session.close()

    def writer(table):
        each = -(-KILLS // len(tables))
        return [
            answer
            for done in range(0, each, KILLS_A_SCRIPT)
            for answer in killed_and_run_again(database, table, f"{table}-{done}", min(KILLS_A_SCRIPT, each - done))
        ]

    with ThreadPoolExecutor() as pool:
        answers = [answer for some in pool.map(writer, tables) for answer in some]
    nothing_lost_or_doubled(database, since, answers)
