"""What has left the house on one person's word, net and by person, until a second person confirms it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator

from engine.streams.day import Ground, Shift, day_of
from engine.streams.staff import WordConfirmed
from engine.table import table_events as e
from engine.table.keyed import Keyed
from engine.table.tallies import Outlay, Word
from ledger.analysis.estimates import estimated
from ledger.analysis.grounds.inquiry import Inquiry, answered
from ledger.analysis.played import rated_openings
from ledger.state.snapshot import Snapshot

KIND = "one-word"

_CARRIED: tuple[Outlay, ...] = ("results", "overrides", "corrections", "adjustments")
"""These go both ways, so an honest person's stay near nothing however long they run. The rest start afresh each day."""

Words = defaultdict[str, Counter[Outlay]]


class Reckoning:
    """Each person's word, as shifts are added in their order."""

    def __init__(self, pit: Snapshot) -> None:
        self.pit = pit
        self.running: Words = defaultdict(Counter)
        self.so_far = defaultdict[str, dict[str, Word]](dict)
        self.grew: set[str] = set()
        """Those who added to theirs in the last shift."""

    def add(self, shift: Shift, openings: Iterable[Keyed], *, in_full: bool) -> None:
        self.grew = set()
        for name, word in _words(self.pit, shift, openings, with_comps=in_full).items():
            person = self.pit.person(name)
            if shift.signed_off and shift.signed_off.position < person.confirmed:
                continue
            if not shift.signed_off:
                self.so_far[name][shift.name] = dict(word)
            word.subtract(person.confirmed_so_far.get(shift.name, {}))
            added = Counter({outlay: amount for outlay, amount in word.items() if in_full or outlay in _CARRIED})
            # A counter keeps nothing below zero: what the house wins is never saved up against a later loss.
            self.running[name] += added
            if +added:
                self.grew.add(name)
        for ground in answered(shift, KIND):
            self.running.pop(ground.about, None)

    def add_settlements(self, positions: range) -> None:
        for position, settled in self.pit.floor.unwitnessed.items():
            if position < positions.stop:
                self.running[settled.cashier]["settlements"] += settled.amount
            if position in positions:
                self.grew.add(settled.cashier)

    def to_confirm(self, name: str) -> WordConfirmed:
        return WordConfirmed(name, self.running[name].total(), self.so_far[name])


def _reckoned(inquiry: Inquiry, in_full: Callable[[Shift], bool]) -> Reckoning:
    reckoning = Reckoning(inquiry.pit)
    for shift in inquiry.earlier:
        openings = inquiry.keyed_in(shift) if shift.closed else Inquiry(inquiry.pit, shift).keyed
        reckoning.add(shift, openings, in_full=in_full(shift))
    reckoning.add(inquiry.shift, inquiry.keyed, in_full=in_full(inquiry.shift))
    reckoning.add_settlements(inquiry.positions)
    return reckoning


def unconfirmed(inquiry: Inquiry) -> Reckoning:
    """All that a second person would vouch for, in any shift up to this one that is not signed off."""
    return _reckoned(inquiry, lambda shift: not shift.signed_off)


def grounds(inquiry: Inquiry) -> Iterator[Ground]:
    reckoning = _reckoned(inquiry, lambda shift: day_of(shift.name) == inquiry.day)
    for name in sorted(reckoning.grew):
        if (word := reckoning.running[name]).total() > inquiry.limit:
            yield ground_of(inquiry, name, word)


def ground_of(inquiry: Inquiry, name: str, word: Counter[Outlay]) -> Ground:
    tables = [(sum(keyed.word[name].values()), keyed.table) for keyed in inquiry.keyed if name in keyed.word]
    sums: dict[str, int] = dict(word.most_common())
    return Ground(KIND, "", name, word.total(), max(tables)[1] if tables else None, sums)


def _words(pit: Snapshot, shift: Shift, tables: Iterable[Keyed], *, with_comps: bool) -> Words:
    words: Words = defaultdict(Counter)
    for keyed in tables:
        for name, word in keyed.word.items():
            words[name].update(word)
    day = day_of(shift.name)
    for each in pit.casino.adjustments:
        if each.said.dated == day and (entry := pit.entry(each.position)) and pit.shift_then(day, entry) == shift.name:
            words[each.by[0]]["adjustments"] -= each.said.amount
    if with_comps:
        for name, comps in _comps(pit, shift):
            words[name]["comps"] += comps
    return words


def _comps(pit: Snapshot, shift: Shift) -> Iterator[tuple[str, int]]:
    """Those of each sitting that was rated by eye, under the boss who gave its highest average."""
    settings = pit.casino.settings
    for table, opening in rated_openings(pit, shift):
        ratings = [
            (
                event.average or 0,
                table.known_as(table.whose(event.player, entry.position)),
                entry.stamp.actor,
            )
            for entry in pit.entries(table.stream, round=0)
            for event in entry.events
            if isinstance(event, e.PlayerRated | e.VisitMended)
        ]
        raters = {player: boss for _, player, boss in sorted(ratings)}
        for visit in estimated(opening, settings, pit.now):
            # A rating that rolled in is on the word of whoever rolled the table.
            boss = raters.get(visit.patron, table.counts[0].by[0])
            yield boss, round((visit.theoretical or 0) * settings.comp_percent / 100)
