"""Recording, replaying and verifying, beside the peers."""

import json
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

from msgspec.structs import replace

from engine.blackjack.rules import PRESETS
from engine.blackjack.settlement import Game
from engine.blackjack.spots import SEATS
from engine.commands.play import Play
from ledger.log.codec import to_entry
from ledger.simulation.any_table import MAXIMUM, MINIMUM
from ledger.simulation.crew import CHIPS, EURO, Crew
from ledger.simulation.dealing import LiveShoe
from ledger.simulation.punters import Punter
from ops.bench.peers import Peer, Raw
from ops.bench.rig import AS_BOB, PITBOOK, by_turns, casino, check_the_log, dealt
from ops.figures import Figures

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


def _varied(rounds: int) -> list[str]:
    """One to seven boxes, with bets that change and a shuffle before each round."""
    luck = Random(2)
    shoe = LiveShoe(Game(replace(PRESETS["house"], penetration=0.001), EURO, CHIPS[0]), luck)
    seated = (luck.sample(SEATS, luck.choice(SEATS)) for _ in range(rounds))
    return [" ".join(shoe.deal({seat: Punter(MINIMUM, "random") for seat in seats}, MAXIMUM)[0]) for seats in seated]


def measure(folder: Path) -> Figures:
    rounds, varied = [" ".join(words) for words in dealt(ROUNDS)], _varied(ROUNDS)
    with (
        casino(folder / "rounds.db", durable=False) as by_round,
        casino(folder / "words.db", durable=False) as by_word,
        casino(folder / "service.db") as crew,
        casino(folder / "run.db"),
        casino(folder / "varied.db"),
        casino(folder / "sizes.db", durable=False) as sizes,
    ):
        for words in dealt(ROUNDS):
            by_round.key(Play("BJ1", " ".join(words)), "dan")
            for word in words:
                by_word.key(Play("BJ1", word), "dan")
        for each in varied:
            sizes.key(Play("BJ1", each), "dan")
        commits, varied_commits = _commits(by_round), _commits(sizes)
        varied_peer = Peer(folder / "peer-varied.db")
        peer, raw = Peer(folder / "peer.db"), Raw(folder / "raw.db")
        writing = by_turns(
            TURNS,
            peer=lambda: peer.record(commits),
            raw=lambda: raw.record(commits),
            service=lambda: [crew.key(Play("BJ1", words), "dan") for words in rounds],
            run=_script(folder / "run.pit", rounds),
            varied_peer=lambda: varied_peer.record(varied_commits),
            varied=_script(folder / "varied.pit", varied),
        )
        peer, raw = Peer(folder / "peer-read.db"), Raw(folder / "raw-read.db")
        peer.record(commits)
        raw.record(commits)
        reading = by_turns(
            5,
            peer=peer.replay,
            raw=raw.replay,
            rounds=_replay(by_round),
            words=_replay(by_word),
            verify=lambda: check_the_log(by_round),
        )
    events = sum(commits)
    return {
        "events a round": events / ROUNDS,
        "peer: events replayed a second": events / reading["peer"],
        "replay, a round an entry, x the peer's (target 10)": reading["peer"] / reading["rounds"],
        "replay, a word an entry, x the peer's (target 4)": reading["peer"] / reading["words"],
        "audit verify, x the peer's replay (target 3)": reading["peer"] / reading["verify"],
        "raw sqlite3 reading, x the peer's replay": reading["peer"] / reading["raw"],
        "peer: commits a second": ROUNDS / writing["peer"],
        "recording through the service, x the peer's (target 1)": writing["peer"] / writing["service"],
        "recording through run, x the peer's (target 1)": writing["peer"] / writing["run"],
        "the same with varied rounds and shuffles, x the peer's (target 1)": writing["varied_peer"] / writing["varied"],
        "raw sqlite3 commits, x the peer's": writing["peer"] / writing["raw"],
        "bytes an event, a round an entry (target 200)": (folder / "rounds.db").stat().st_size / events,
    }
