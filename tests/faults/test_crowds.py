from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from threading import Event

import pytest

from tests.faults.kit import PUSH, Terminal, buy_in, nothing_lost_or_doubled, open_tables
from tests.postgres import sql

AHEAD, ENDLESS = 20, 10_000


def at_once(terminals, scripts):
    for terminal, script in zip(terminals, scripts, strict=True):
        terminal.send(*script)
    return [
        answer for terminal, script in zip(terminals, scripts, strict=True) for answer in terminal.answers(len(script))
    ]


def test_eight_terminals_at_once(pit, database):
    tables, since = open_tables(pit, 8), pit.head
    with ExitStack() as stack:
        terminals = [stack.enter_context(Terminal(database)) for _ in tables]
        apart = at_once(terminals, [[f"play {table} {PUSH}"] * 10 for table in tables])
        together = at_once(terminals, [[f"play BJ1 {PUSH}"] * 10] * 8)
        fills = at_once(terminals, [[f"fill {table} --chips 5x20"] * 3 for table in tables])
        race = at_once(terminals, [["marker issue BJ1 --patron P1 --amount 5000 --sign dan"]] * 8)
        repeated = at_once(terminals, [[f"{buy_in()} --id one"]] * 8)

    assert [answer["round"] for answer in apart] == list(range(1, 11)) * 8
    assert sorted(answer["round"] for answer in together) == list(range(11, 91))
    assert sorted(int(answer["serial"]) for answer in fills) == list(range(1, 25))
    assert [answer["error"]["code"] for answer in race if "error" in answer] == ["over-credit-limit"] * 7
    assert repeated == repeated[:1] * 8
    nothing_lost_or_doubled(database, since, apart + together + fills + race + repeated[:1])


@contextmanager
def playing_flat_out(database, line, count=1):
    """Terminals that always have more lines waiting. Yields a list that has their answers once the block ends."""
    done, answers = Event(), []

    def play(terminal):
        terminal.send(*[line] * AHEAD)
        for _ in range(ENDLESS):
            answers.extend(terminal.answers(1))
            if done.is_set():
                return answers.extend(terminal.answers(AHEAD - 1))
            terminal.send(line)
        raise AssertionError("The others got nothing done while this terminal played.")

    with ExitStack() as stack:
        terminals = [stack.enter_context(Terminal(database)) for _ in range(count)]
        answers += at_once(terminals, [[line]] * count)
        with ThreadPoolExecutor() as pool:
            playing = [pool.submit(play, terminal) for terminal in terminals]
            try:
                yield answers
            finally:
                done.set()
        for each in playing:
            each.result()


@pytest.mark.long
def test_busy_writers_do_not_starve_another(pit, database):
    since = pit.head
    with playing_flat_out(database, buy_in(), 3) as theirs:
        mine = [pit(buy_in()) for _ in range(20)]
    nothing_lost_or_doubled(database, since, mine + theirs)


def test_a_backup_and_a_report_taken_during_play_are_each_one_snapshot(pit, database, tmp_path):
    since = pit.head
    with playing_flat_out(database, f"play BJ1 {PUSH}") as answers:
        taken = [(pit(f"backup {tmp_path}/{number}.db"), pit("report shift")) for number in range(3)]
    for backup, report in taken:
        head = backup["head"]
        assert sql(database, f"SELECT hash FROM entries WHERE position = {head['position']}") == [(head["hash"],)]
        nothing_lost_or_doubled(backup["target"], since, answers[: head["position"] - since])
        assert report["tables"][0]["rounds"] == report["head"]["position"] - since
    nothing_lost_or_doubled(database, since, answers)


def test_two_terminals_that_found_a_casino_at_once_make_one(database):
    with Terminal(database) as one, Terminal(database) as other:
        at_once([one, other], [["status"]] * 2)
        line = "init --casino C --currency EUR --timezone UTC --chips 1,5 --manager mia"
        answers = at_once([one, other], [[line]] * 2)
    assert [answer["error"]["code"] for answer in answers if "error" in answer] == ["already-exists"]
    nothing_lost_or_doubled(database, 0, answers)
