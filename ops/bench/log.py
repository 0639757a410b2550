"""Recording, replaying and verifying, beside the peers."""

from collections.abc import Callable
from pathlib import Path

from engine.commands.play import Play
from engine.streams.fold import fold
from ledger.audit.verify import verify
from ledger.log.codec import to_entry
from ledger.simulation.crew import Crew
from ops.bench.peers import Peer, Raw
from ops.bench.rig import PITBOOK, Figures, by_turns, casino, dealt, run

ROUNDS, TURNS = 5000, 3


def _stream(crew: Crew) -> str:
    with crew.ledger.reading() as pit:
        return pit.table("BJ1").stream


def _commits(crew: Crew) -> list[int]:
    """How many events each of the table's calls wrote."""
    with crew.ledger.reading() as pit:
        return [len(to_entry(row).events) for row in pit.store.rows_of(_stream(crew)) if row.round]


def _replay(crew: Crew) -> Callable[[], None]:
    stream, store = _stream(crew), crew.ledger.store

    def replay() -> None:
        with store.reading():
            fold(stream, map(to_entry, store.rows_of(stream)))

    return replay


def _verify(crew: Crew) -> None:
    if verify(crew.ledger.store).findings:
        raise RuntimeError("The benchmark's own log does not verify.")


def measure(folder: Path) -> Figures:
    rounds, script = [" ".join(words) for words in dealt(ROUNDS)], folder / "rounds.pit"
    script.write_text("".join(f"play BJ1 {words}\n" for words in rounds))
    with (
        casino(folder / "rounds.db", durable=False) as by_round,
        casino(folder / "words.db", durable=False) as by_word,
        casino(folder / "ledger.db") as crew,
        casino(folder / "run.db"),
    ):
        for words in dealt(ROUNDS):
            by_round.key(Play("BJ1", " ".join(words)), "dan")
            for word in words:
                by_word.key(Play("BJ1", word), "dan")
        commits = _commits(by_round)
        peer, raw = Peer(folder / "peer.db"), Raw(folder / "raw.db")
        writing = by_turns(
            TURNS,
            peer=lambda: peer.record(commits),
            raw=lambda: raw.record(commits),
            ledger=lambda: [crew.key(Play("BJ1", words), "dan") for words in rounds],
            run=lambda: run(PITBOOK, "run", script, "--json", "--db", folder / "run.db"),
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
            verify=lambda: _verify(by_round),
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
        "recording through the ledger, x the peer's (target 1)": writing["peer"] / writing["ledger"],
        "recording through run, x the peer's (target 0.7)": writing["peer"] / writing["run"],
        "raw sqlite3 commits, x the peer's": writing["peer"] / writing["raw"],
        "bytes an event, a round an entry (target 200)": (folder / "rounds.db").stat().st_size / events,
    }
