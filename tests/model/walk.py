"""A seeded walk through the command line. The model says beforehand whether each command must pass or be refused."""

from collections import Counter
from random import Random

from ledger.reports.overview import GetOverview
from tests.model.world import Person, World

DEALERS = ("dan", "eve", "fay", "gus")
MANAGER_ABOVE = 1000


class Skip(Exception):
    """This action does not fit the floor as it stands, or was refused. Nothing has changed."""


class Walk:
    def __init__(self, floor, seed):
        self.floor, self.rng, self.world = floor, Random(seed), World()
        self.done = Counter()
        self.head = floor.head
        self.first_counts = {}
        self.do("hire", "staff add gus --role dealer --as mia")
        for id, credit in {"P1": 5000, "P2": 20_000, "P3": 0}.items():
            self.do("patron add", f"patron add {id} --name Example --credit {credit} --as mia")
            self.world.people.append(Person(id, credit))

    def newest(self):
        """The log's head, far quicker than `status` gives it."""
        return self.floor.session.ask(GetOverview()).head.position

    def chance(self, probability):
        return self.rng.random() < probability

    def pick(self, choices):
        if not (choices := list(choices)):
            raise Skip
        return self.rng.choice(choices)

    def table(self, where=lambda opening: True):
        return self.pick(filter(where, self.world.open_tables))

    def do(self, kind, line):
        print(line)  # pytest shows the whole walk when it fails
        answer = self.floor(line)
        assert answer["position"] > self.head
        # Alerts may follow it.
        self.head = self.newest()
        self.done[kind] += 1
        return answer

    def refused(self, code, line):
        """Raise the answer where the refusal ends the action."""
        print(f"{line}  # {code}")
        assert self.floor.refused(line) == code
        if code == "patron-excluded":
            assert self.newest() > self.head
            self.head = self.newest()
        assert self.newest() == self.head
        self.done[f"refused: {code}"] += 1
        return Skip()

    def moved(self, counted, was, now):
        """A recount is measured from the last figure and from the first."""
        return max(abs(now - figure) for figure in (was, self.first_counts.setdefault(id(counted), was)))

    def correct(self, kind, opening, line, *, moves, past_a_count=False):
        """With just the signatures that it needs, after a try with one too few."""
        line += " --reason Mistake"
        last, others = ("mia", " --sign dan") if past_a_count or moves > MANAGER_ABOVE else ("dan", "")
        if self.chance(0.3):
            self.refused("signature-needed", line + others)
        opening.undoable = 0
        return self.do(kind, f"{line}{others} --sign {last}")
