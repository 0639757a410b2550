"""Recording, replaying and verifying, beside the peer."""

import json
import subprocess
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path

from engine.commands.play import Play
from ledger.log.codec import to_entry
from ledger.simulation.crew import Crew
from ops.bench.peers import Peer
from ops.bench.rig import AS_BOB, PITBOOK, by_turns, casino, check_the_log, dealt, key_in_bulk
from ops.figures import Figures, at_least, at_most

ROUNDS, TURNS = 5000, 3


def _stream(crew: Crew) -> str:
    with crew.service.snapshot() as pit:
        return pit.table("BJ1").stream


def _commits(crew: Crew) -> list[int]:
    """How many events each of the table's calls wrote."""
    with crew.service.snapshot() as pit:
        return [len(to_entry(row).events) for row in pit.store.rows_of(_stream(crew)) if row.round]


def _replay(crew: Crew) -> Callable[[], None]:
    stream = _stream(crew)

    def replay() -> None:
        with crew.service.snapshot() as pit:
            pit.state_at(stream, pit.position)

    return replay


def _script(path: Path, rounds: Sequence[str]) -> Callable[[], None]:
    """Runs it into the database of the same name, and reads every answer as a caller would."""
    path.write_text("".join(f"play BJ1 {words}\n" for words in rounds))
    command = [PITBOOK, "run", str(path), "--json", "--db", str(path.with_suffix(".db"))]

    def run() -> None:
        with subprocess.Popen(command, env=AS_BOB, stdout=subprocess.PIPE) as process:
            settled = sum(json.loads(line)["settled"] for line in process.stdout or ())
        if settled != len(rounds):
            raise RuntimeError("The benchmark's own script was refused.")

    return run


def measure(folder: Path) -> Figures:
    rounds = [" ".join(words) for words in dealt(ROUNDS)]
    with (
        casino(folder / "rounds.db", durable=False) as by_round,
        casino(folder / "words.db", durable=False) as by_word,
        casino(folder / "run.db"),
    ):
        key_in_bulk(by_round, (Play("BJ1", whole) for whole in rounds), "dan")
        key_in_bulk(by_word, (Play("BJ1", word) for word in chain.from_iterable(dealt(ROUNDS))), "dan")
        commits = _commits(by_round)
        written, read = Peer(folder / "peer.db"), Peer(folder / "peer-read.db")
        writing = by_turns(TURNS, peer=lambda: written.record(commits), run=_script(folder / "run.pit", rounds))
        read.record(commits)
        reading = by_turns(
            5,
            peer=read.replay,
            rounds=_replay(by_round),
            words=_replay(by_word),
            verify=lambda: check_the_log(by_round),
        )
    events = sum(commits)
    return {
        "events a round": events / ROUNDS,
        "the peer: events replayed a second": events / reading["peer"],
        "replay, a round an entry, x the peer's": at_least(16, reading["peer"] / reading["rounds"]),
        "replay, a word an entry, x the peer's": at_least(4, reading["peer"] / reading["words"]),
        "audit verify on one core, x the peer's replay": at_least(4.5, reading["peer"] / reading["verify"]),
        "the peer: commits a second": ROUNDS / writing["peer"],
        "rounds through run, x the peer's commits": at_least(1.2, writing["peer"] / writing["run"]),
        "bytes an event, a round an entry": at_most(200, (folder / "rounds.db").stat().st_size / events),
    }
