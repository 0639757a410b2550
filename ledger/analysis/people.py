"""All that a period says about each person. It reads one day at a time, and keeps only sums."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby
from tempfile import SpooledTemporaryFile
from typing import IO

from msgspec import Struct, field, json

from engine.streams import sample
from engine.streams.day import Shift, day_of
from engine.table.keyed import Keyed, keyed_at
from engine.table.positions import is_guest
from engine.table.state import Table
from ledger.analysis.evidence import Run, as_odds
from ledger.analysis.grounds import hole_card
from ledger.analysis.grounds.inquiry import TIMES_LARGE
from ledger.analysis.suspicion import Suspicion
from ledger.analysis.tape.differences import Record
from ledger.analysis.variances.skimming import FLAG_AT, Watched, suspicions, watched_at
from ledger.state.periods import Period
from ledger.state.snapshot import Snapshot


class Dossier(Struct):
    name: str
    grounds: list[str] = []
    odds: int = 0
    """The e-value of their results and their tape checks."""
    rounds: int = 0
    net: int = 0
    """The players', in the rounds that this person keyed."""
    lucky_run: Run | None = None
    tape: Record = field(default_factory=Record)
    counts: int = 0
    swing: int = 0
    shortages_follow: float = 0
    corrections: int = 0
    corrected: int = 0
    """What the players gained by the corrections that this person keyed."""


class _Legs:
    """The search for shortages goes over them several times, so they wait in a file."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def add(self, watched: Watched) -> None:
        self._file.write(json.encode(watched) + b"\n")

    def __iter__(self) -> Iterator[Watched]:
        self._file.seek(0)
        return (json.decode(line, type=Watched) for line in self._file)


class Inquest:
    def __init__(self, pit: Snapshot, period: Period, doubled: Mapping[tuple[str, int], int]) -> None:
        self.pit, self.checks, self._doubled, settings = pit, 0, doubled, pit.casino.settings
        # Raising the setting afterwards must not hide anything.
        self._large = min([settings.large, *(pit.casino.settings_at(each.opened).large for each in period.shifts)])
        self._suspicion, self._dossiers = Suspicion(self._large), dict[str, Dossier]()
        self._guesses, self._guests = defaultdict[str, Counter[int]](Counter), 0
        with SpooledTemporaryFile(2**18) as file:
            self._legs = _Legs(file)
            for day, shifts in groupby(period.shifts, lambda shift: day_of(shift.name)):
                self._add_a_day(sample.stream(day), list(shifts))
            _, self._shortages = suspicions(self._legs, settings.chips, settings.large)

    def _add_a_day(self, its_sample: str, shifts: list[Shift]) -> None:
        pit = self.pit
        with pit.in_passing([its_sample, *(stream for shift in shifts for stream in shift.openings)]):
            for shift in shifts:
                self._add(shift)
            if found := pit.state(its_sample):
                self.checks += self._suspicion.tape.add(pit, found, {shift.name for shift in shifts})

    def _of(self, name: str) -> Dossier:
        return self._dossiers.setdefault(name, Dossier(name))

    def _add(self, shift: Shift) -> None:
        tables = list(map(self.pit.opening, shift.openings))
        openings = [keyed_at(table, with_guests=True) for table in tables]
        self._suspicion.add(shift.name, openings)
        for table, keyed in zip(tables, openings, strict=True):
            self._add_the_sums(table, keyed)
        for player, guesses in hole_card.by_player(openings).items():
            if not is_guest(player) or hole_card.e_value(guesses) >= hole_card.EACH_TESTED:
                self._guesses[player].update(guesses)
            else:
                self._guests += 1

    def _add_the_sums(self, table: Table, keyed: Keyed) -> None:
        for line in keyed.lines:
            if line.player is None:
                self._of(line.keyer).rounds += line.hands.rounds
                self._of(line.keyer).net += line.hands.net
        for watched in watched_at(table, self._doubled):
            self._legs.add(watched)
            for dossier in map(self._of, watched.stints):
                dossier.counts, dossier.swing = dossier.counts + 1, dossier.swing + watched.leg.swing
        for mend in table.tallies.mends:
            for name in mend.people:
                self._of(name).corrections += 1
        for name, word in keyed.word.items():
            if "corrections" in word:
                self._of(name).corrected += word["corrections"]

    def staff(self) -> list[Dossier]:
        """Those with the most evidence against them first."""
        suspicion, e_values = self._suspicion, self._suspicion.e_values()
        for name in sorted(e_values.keys() | self._dossiers.keys()):
            dossier, e_value = self._of(name), e_values.get(name, 0)
            dossier.odds, dossier.tape = as_odds(e_value), suspicion.tape.of(name)
            dossier.shortages_follow = self._shortages.get(name, 0)
            if name in suspicion.results and suspicion.results[name].throughout >= suspicion.enough:
                dossier.lucky_run = suspicion.results[name].run
            stands_out = {
                "keying": e_value > 0 and e_value >= suspicion.enough,
                "shortages": dossier.shortages_follow >= FLAG_AT,
                "corrections": dossier.corrected > TIMES_LARGE * self._large,
            }
            dossier.grounds = [ground for ground, holds in stands_out.items() if holds]
        return sorted(
            self._dossiers.values(), key=lambda each: (-each.odds, -round(each.shortages_follow, 1), each.name)
        )

    def players(self) -> Iterator[tuple[str, dict[str, int | str]]]:
        """Those whose decisions suit the hole card too well, with the facts of it."""
        enough = hole_card.EACH_TESTED * (len(self._guesses) + self._guests)
        for player, guesses in self._guesses.items():
            if hole_card.e_value(guesses) >= enough:
                yield player, hole_card.facts_of(player, guesses)
