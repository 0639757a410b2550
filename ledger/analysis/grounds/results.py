"""Results must be likely: each keyer's, dealer's and player's, against the odds of the bets that were made."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from math import sqrt

from engine.streams.day import Ground
from engine.table.keyed import Keyed, Line
from ledger.analysis.evidence import Evidence, Run, as_odds, log_ratios
from ledger.analysis.grounds.inquiry import Inquiry, answered

KIND = "unlikely-results"

Subject = tuple[str, str]
"""`keyer`, `dealer` or `player`, and their name."""
Lines = list[tuple[Keyed, Line]]

_EACH_TESTED = 8
"""The e-value that a large amount needs, for each name that is tested. Twice the money needs half of it."""
_MOST_MONEY, _WEAKEST = 10, 3
"""No amount counts for more than so many times large, and no e-value below this counts at all."""


def by_subject(openings: Iterable[Keyed]) -> dict[Subject, Lines]:
    found = defaultdict[Subject, Lines](list)
    for keyed in openings:
        for line in keyed.lines:
            subjects = [("player", line.player)] if line.player else [("keyer", line.keyer), ("dealer", line.dealer)]
            for subject in subjects:
                found[subject].append((keyed, line))
    return found


def add(evidence: Evidence, shift: str, lines: Lines, large: int) -> None:
    ratios = [log_ratios(line.hands, keyed.rules, large) for keyed, line in lines]
    evidence.add(Run(shift, sum(line.hands.rounds for _, line in lines), _net(lines)), sum(ratios[1:], ratios[0]))


def _net(lines: Lines) -> int:
    return sum(line.hands.net for _, line in lines)


def _reach(lines: Lines) -> float:
    """About the most that fair play could win with these bets: four standard deviations."""
    return 4 * sqrt(
        sum(line.hands.together + sum(bet**2 * times for bet, times in line.hands.bets.items()) for _, line in lines)
    )


def stands_out(evidence: Evidence, tested: int, large: int) -> bool:
    times = min(evidence.run.net / large, _MOST_MONEY)
    return times >= 1 and evidence.value >= max(_EACH_TESTED * tested / times, _WEAKEST)


def grounds(inquiry: Inquiry) -> Iterator[Ground]:
    """At most one for each keyer."""
    now, large = by_subject(inquiry.keyed), inquiry.large
    evidence = {subject: Evidence() for subject, lines in now.items() if _net(lines) > 0}
    if not evidence:
        return
    for shift in inquiry.earlier:
        for subject, lines in by_subject(inquiry.keyed_in(shift)).items():
            if subject in evidence:
                add(evidence[subject], shift.name, lines, large)
        seen = {name for ground in answered(shift, KIND) for name in (ground.about, ground.facts["name"])}
        evidence |= {subject: Evidence() for subject in evidence if subject[1] in seen}
    for subject, its in evidence.items():
        add(its, inquiry.shift.name, now[subject], large)
    reaches, found = {name: _reach(lines) for (_, name), lines in now.items()}, dict[str, Ground]()
    for subject in sorted(evidence, key=lambda subject: (-evidence[subject].value, subject[0] != "keyer")):
        # Whoever bet too little to have won as much is no rival for this result.
        tested = max(sum(reach >= _net(now[subject]) for reach in reaches.values()), 1)
        if stands_out(evidence[subject], tested, large):
            ground = _ground(subject, now[subject], evidence[subject])
            found.setdefault(ground.about, ground)
    yield from found.values()


def _ground(subject: Subject, lines: Lines, evidence: Evidence) -> Ground:
    """It is about whoever keyed the most of the gain."""
    (role, name), run, gains = subject, evidence.run, Counter[str]()
    for _, line in lines:
        gains[line.keyer] += line.hands.net
    keyer = max(gains, key=gains.__getitem__)
    keyed, line = max((each for each in lines if each[1].keyer == keyer), key=lambda each: each[1].hands.net)
    odds = as_odds(evidence.value)
    facts: dict[str, int | str] = {"name": name, "rounds": run.rounds, "since": run.since, "odds": odds}
    return Ground(KIND, role, keyer, run.net, keyed.table, facts=facts | {"round": line.hands.best[1]})
