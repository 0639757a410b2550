"""Who needs a look: each person's shortages, results, tape checks and corrections, on one page."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from engine.refusal import listed
from ledger.api.queries import AUDIT, Days, Query
from ledger.api.results.report import Report, Verdict
from ledger.narration.of_concerns import of_guesses
from ledger.narration.phrases import counted
from ledger.reports.periods import doubled_slips, reported
from ledger.state.snapshot import Snapshot

# The analysis is imported where it is used, because NumPy would slow every start.
if TYPE_CHECKING:
    from ledger.analysis.people import Dossier

_SETTLES = {
    "keying": "Have a second person watch the checks that differ, and their largest wins. Then draw a larger sample.",
    "shortages": "Count the tray before and after their stints, and watch the tape of one that comes out short.",
    "corrections": "Watch the tape of the corrected rounds, which the exceptions report lists.",
    "hole-card": "Watch how their dealers handle the hole card, and what can be seen from the player's seat.",
}


class PersonLookedAt(Struct):
    """A player is listed only when flagged. `grounds` are why: keying, shortages, corrections or hole-card."""

    name: str
    role: str
    flagged: bool
    grounds: list[str]
    evidence: str
    settles: str | None
    """What would settle the matter."""


class People(Struct):
    period: str
    checks: int
    people: list[PersonLookedAt]


class ReportPeople(Query[Report[People]], frozen=True):
    roles = AUDIT
    period: str | None = None
    days: Days = 30

    def answer(self, pit: Snapshot) -> Report[People]:
        """Checks come after the sign-off, so this is always as of now."""
        from ledger.analysis.people import Inquest

        period = pit.period(self.period, self.days)
        inquest = Inquest(pit, period, doubled_slips(pit, period))
        people = [_of_staff(pit, dossier) for dossier in inquest.staff()]
        people += [
            PersonLookedAt(name, "player", True, ["hole-card"], of_guesses(facts), _SETTLES["hole-card"])
            for name, facts in inquest.players()
        ]
        people.sort(key=lambda person: not person.flagged)
        return reported(pit, period, People(period.name, inquest.checks, people), _verdict(people, inquest.checks))


def _verdict(people: list[PersonLookedAt], checks: int) -> Verdict:
    if flagged := [person.name for person in people if person.flagged]:
        return Verdict("bad", f"Take a look at {listed(flagged)}. That accuses nobody.")
    if checks:
        return Verdict("good", f"Nobody stands out, after {counted(checks, 'tape check')}.")
    return Verdict("warn", "Nobody stands out. No tape was checked, so a few false rounds would not have shown.")


def _of_staff(pit: Snapshot, dossier: "Dossier") -> PersonLookedAt:
    evidence = " ".join([*_keying(pit, dossier), *_counts_and_corrections(pit, dossier)])
    settles = " ".join(_SETTLES[ground] for ground in dossier.grounds) or None
    role = pit.person(dossier.name).roles[0]
    return PersonLookedAt(dossier.name, role, bool(dossier.grounds), dossier.grounds, evidence, settles)


def _keying(pit: Snapshot, dossier: "Dossier") -> Iterator[str]:
    show, tape, run = pit.currency.show, dossier.tape, dossier.lucky_run
    if dossier.rounds:
        result = f"{'won' if dossier.net > 0 else 'lost'} {show(abs(dossier.net))}"
        yield f"Players {result} in the {counted(dossier.rounds, 'round')} that they keyed."
    if run and run.rounds < dossier.rounds:
        yield f"They won {show(run.net)} in {counted(run.rounds, 'round')} from {run.since} on."
    if unexplained := tape.for_players + tape.for_the_house:
        differences = f"{counted(unexplained, 'difference')} that the tray does not show"
        yield f"{counted(tape.seen, 'tape check')} found {differences}, with {show(tape.hidden)} for the players."
        yield f"See {'check' if unexplained == 1 else 'checks'} {listed(tape.latest)}."
    elif tape.seen:
        found = f"only {counted(tape.errors, 'keying error')}" if tape.errors else "no difference"
        yield f"{counted(tape.seen, 'tape check')} found {found}."
    if tape.no_tape:
        yield f"There was no tape for {tape.no_tape} of their {counted(tape.seen + tape.no_tape, 'check')}."
    if "keying" in dossier.grounds:
        yield f"Taken together, the evidence that these results are not all fair and true is {dossier.odds:,} to 1."


def _counts_and_corrections(pit: Snapshot, dossier: "Dossier") -> Iterator[str]:
    show = pit.currency.show
    if dossier.swing:
        net = f"{show(abs(dossier.swing))} {'short' if dossier.swing < 0 else 'over'}"
        yield f"Their trays were {net} in all, over {counted(dossier.counts, 'count')}."
    elif dossier.counts:
        yield f"Their trays came out even, over {counted(dossier.counts, 'count')}."
    if dossier.shortages_follow >= 0.5:
        yield f"The probability that shortages follow them is {min(dossier.shortages_follow, 0.99):.0%}."
    if dossier.corrections:
        yield f"They signed {counted(dossier.corrections, 'correction')}."
    if dossier.corrected > 0:
        yield f"The corrections that they keyed gave the players {show(dossier.corrected)}."
