"""Where the chips and the cash really are. Nothing here comes from the product.

The product finds a variance by adding up the log. The model knows it directly: it is whatever moved and was never
keyed, or was keyed and never moved, and whatever was miscounted.
"""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal

thing = dataclass(eq=False)


def new(kind):
    return field(default_factory=kind)


def gaming_day(at):
    """In summer, the casino's 06:00 is 04:00 UTC."""
    return (at - timedelta(hours=4)).date()


def hold(win, drop):
    return (100 * Decimal(win) / drop).quantize(Decimal("0.01"), "ROUND_HALF_UP") if drop else None


@thing
class Person:
    id: str | None = None
    credit: int = 0
    excluded: datetime | None = None
    """Since when."""
    cash: Counter = new(Counter)
    turned_out_to_be: "Person | None" = None


@thing
class Sitting:
    position: Decimal = 0
    bought: Decimal = 0


@thing
class Count:
    real: Decimal
    keyed: Decimal
    position: int = 0

    @property
    def error(self):
        return self.keyed - self.real


@thing
class Call:
    stretch: int
    paid: dict
    parts: list
    guests: dict
    dealt: bool = False
    """By a virtual shoe."""


@thing
class Round:
    number: int
    bets: dict
    to_come: list
    players: dict = new(dict)
    calls: list = new(list)
    due: dict = new(dict)
    mispaid: dict = new(dict)
    settled: bool = False
    void: bool = False
    has_riders: bool = False

    @property
    def paid(self):
        return {seat: 0 if self.void else self.mispaid.get(seat, due) for seat, due in self.due.items()}


@thing
class Opening:
    name: str
    shift: str
    dealer: str
    virtual: bool
    tray: Decimal
    counts: list
    logged: list
    """For each stretch between two counts."""
    first_round: int
    limits: tuple = (5, 500)
    money_only: bool = False
    last_closer: Count | None = None
    coupons: Decimal = 0
    taken_back: dict = new(dict)
    """By the number of each round that settled and was reopened: what undoing it has moved."""
    retyped: dict = new(dict)
    """By the number of each round that was reopened: whether that was as a typo."""
    untold: Counter = new(Counter)
    """By stretch: how much more is in the tray than anyone keyed."""
    box: Decimal = 0
    box_untold: Decimal = 0
    box_count: Decimal | None = None
    keyed: Counter = new(Counter)
    seats: dict = new(dict)
    sittings: dict = new(dict)
    identified: dict = new(dict)
    rounds: list = new(list)
    undoable: int = 0
    closed: bool = False

    @property
    def stretch(self):
        return len(self.logged) - 1

    @property
    def running(self):
        return self.rounds[-1] if self.rounds and not (self.rounds[-1].settled or self.rounds[-1].void) else None

    @property
    def next_round(self):
        return self.first_round + len(self.rounds)

    @property
    def round_after_the_close(self):
        return self.next_round + (self.next_round in self.taken_back)

    def really(self, tray=0, box=0):
        self.tray += tray
        self.box += box
        self.untold[self.stretch] += tray
        self.box_untold += box

    def told(self, stretch, tray=0, box=0):
        self.untold[stretch] -= tray
        self.box_untold -= box

    def sit(self, seat, person, brought=0):
        self.seats[seat] = person
        self.sittings.setdefault(person, Sitting()).position += brought

    def vacate(self, seats):
        for seat in seats:
            del self.seats[seat]
        self.sittings = {person: each for person, each in self.sittings.items() if person in self.seats.values()}

    def seats_of(self, person):
        return sorted(seat for seat, sitter in self.seats.items() if sitter is person)

    def sitting(self, person):
        return self.sittings.get(person) or self.sittings.get(self.identified.get(person)) or Sitting()

    def surprise(self, *, logged):
        """What the counts show beyond what was keyed, over the stretches with the log on, or off."""
        return sum(
            self.untold[stretch] + end.error - self.counts[stretch].error
            for stretch, end in enumerate(self.counts[1:])
            if self.logged[stretch] == logged
        )

    @property
    def unkeyed_drop(self):
        return max(self.box_untold + self.box_count - self.box, 0) if self.money_only else 0

    @property
    def won(self):
        """After all that was paid from the tray."""
        keyed = self.keyed
        return keyed["win"] - keyed["rulings"] - keyed["goodwill"] + self.surprise(logged=False) + self.unkeyed_drop

    def sheet(self):
        keyed, opener, box = self.keyed, self.counts[0].keyed, self.box_count
        closer = self.counts[-1].keyed if self.closed else None
        flows = ("fills", "credits", "markers_issued", "markers_repaid_chips", "markers_repaid_cash")
        blind = ("win_logged", "tray_variance", "tray_expected", "box_variance", "box_expected", "drop", "win_counted")
        sheet = {name: keyed[name] for name in flows} | dict.fromkeys((*blind, "hold_percent"))
        sheet |= {"opener": opener, "closer": closer, "box": box}
        sheet |= {name: keyed[name] for name in ("tokes", "rulings", "goodwill", "coupon_wins")}
        sheet["opener_variance"] = opener - self.last_closer.keyed if self.last_closer else None
        sheet["rounds"] = sum(round.settled and not round.void for round in self.rounds)
        if any(self.logged):
            sheet["win_logged"] = self.won
            if self.closed:
                variance = self.surprise(logged=True)
                sheet |= {"tray_variance": variance, "tray_expected": closer - variance}
        if box is not None:
            variance = self.box_untold + box - self.box - self.unkeyed_drop
            drop = box + keyed["markers_issued"] - keyed["markers_repaid_cash"]
            win = closer - opener + keyed["credits"] - keyed["fills"] + drop - keyed["markers_repaid_chips"]
            sheet |= {"box_variance": variance, "box_expected": box - variance, "drop": drop, "win_counted": win}
            sheet |= {"coupons": self.coupons, "coupon_variance": 0}
            sheet["hold_percent"] = hold(win, drop)
        return sheet


@thing
class Slip:
    serial: int
    kind: str
    amount: int
    opening: Opening
    shifts: set
    signed: int = 0
    short: int = 0
    void: bool = False

    @property
    def waits(self):
        return self.signed < 4 and not self.void

    @property
    def variance(self):
        return -self.short if self.signed == 4 else None

    @property
    def in_transit(self):
        return self.amount if self.waits and self.signed >= 2 else 0


@thing
class Marker:
    serial: int
    patron: Person
    amount: int
    in_pit: int
    at_cage: int = 0


@thing
class World:
    shifts: dict = new(dict)
    """Whether each is open."""
    openings: list = new(list)
    people: list = new(list)
    slips: list = new(list)
    markers: list = new(list)
    movements: list = new(list)
    papers: list = new(list)
    """What happened, and waits to be keyed late."""
    explained: dict = new(dict)
    cage: Decimal = 0
    owed_at_the_cage: Counter = new(Counter)
    """How it changed on each gaming day. The cage also works on days that have no shift."""

    @property
    def open_shifts(self):
        return [name for name, is_open in self.shifts.items() if is_open]

    @property
    def days(self):
        return sorted({name[:10] for name in self.shifts})

    @property
    def tables(self):
        return {opening.name: opening for opening in self.openings}

    @property
    def open_tables(self):
        return [opening for opening in self.openings if not opening.closed]

    @property
    def patrons(self):
        return [person for person in self.people if person.id]

    def guest(self):
        self.people.append(Person())
        return self.people[-1]

    def within(self, *shifts):
        return [opening for opening in self.openings if opening.shift in shifts]

    def variances(self, shift):
        found = {slip: slip.variance for slip in self.slips if slip.opening.shift == shift}
        for opening in self.within(shift):
            found |= {
                (opening, kind): opening.sheet()[kind] for kind in ("opener_variance", "tray_variance", "box_variance")
            }
        return {subject: amount for subject, amount in found.items() if amount}

    def unexplained(self, shift):
        return [subject for subject, amount in self.variances(shift).items() if self.explained.get(subject) != amount]

    def status(self, shift):
        uncounted = any(opening.box_count is None for opening in self.within(shift))
        unfinished = any(slip.waits and shift in slip.shifts for slip in self.slips)
        return "open" if self.shifts[shift] else "provisional" if uncounted or unfinished else "final"
