"""One opening of a table. It stays small however many rounds are dealt: past rounds are read from the log."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from itertools import takewhile

from msgspec import Struct, field

from engine.blackjack import spots
from engine.blackjack.round import Round
from engine.blackjack.round_events import BetPlaced, SideBetPlaced
from engine.blackjack.settlement import Game
from engine.blackjack.shoe import Shoe
from engine.log import Entry
from engine.money import Chips, value
from engine.table.positions import Player
from engine.table.stays import Stays
from engine.table.table_events import BLACKJACK, CountKind, Flow, PlayEvent, TableOpened, Terms, TermsMended
from engine.table.tallies import Tallies
from engine.text import key

INTO_TRAY: dict[Flow, int] = {
    "fills": 1,
    "credits": -1,
    "buy_ins": -1,
    "markers_issued": -1,
    "markers_repaid_chips": 1,
    "rulings": -1,
    "goodwill": -1,
}
INTO_BOX: tuple[Flow, ...] = ("buy_ins", "markers_repaid_cash")


class Count(Struct):
    """`first` is the total before any recount."""

    position: int
    time: datetime
    chips: Chips
    first: int
    late: bool = False
    by: tuple[str, ...] = ()

    @property
    def total(self) -> int:
        return value(self.chips)

    def came_after(self, happened: datetime | None) -> bool:
        """Paper gives minutes, so what happened in a count's own minute is after it."""
        return happened is not None and happened < self.time.replace(second=0, microsecond=0)

    def came_before(self, entry: Entry) -> bool:
        """The order of keying settles it, unless one of the two was keyed late."""
        if self.position < entry.position:
            return not self.came_after(entry.stamp.happened)
        return self.late and entry.stamp.time >= self.time + timedelta(minutes=1)


class Stretch(Struct):
    """What the log says happened from one count to the next."""

    count: Count
    logged: bool
    dealers: list[str]
    flows: dict[Flow, int] = {}
    won: int = 0
    corrected: int = 0
    """How much of the change in the tray came from corrections."""
    afterthought: int = 0
    """How much of that came after its count, or from keying a round again."""
    first_round: int = 0
    last_round: int = 0
    stakes: dict[int, int] = {}
    """How many boxes had each bet, as first keyed. It is the measure of what a keying error could cost."""
    idle: dict[int, int] = {}
    """How many of those moved no chips, because they pushed or were taken back."""

    def dealt_by(self, dealer: str) -> None:
        if dealer not in self.dealers:
            self.dealers.append(dealer)

    @property
    def tray_change(self) -> int:
        return self.won + sum(INTO_TRAY.get(flow, 0) * amount for flow, amount in self.flows.items())


class Limits(Struct, frozen=True):
    position: int
    minimum: int
    maximum: int
    kept: dict[str, int]
    """As `Table.kept` was when these were set."""


class PlayCall(Struct, frozen=True, gc=False):
    stretch: int
    events: Sequence[PlayEvent]
    by: str
    at: datetime


class Deal(Struct, gc=False):
    """A round as the table knows it: whose it is, who bet, and the calls that `undo` can fold again."""

    number: int
    round: Round
    dealer: str = ""
    bettors: dict[int, str] = {}
    calls: list[PlayCall] = []
    fixed: int = 0
    """How many of the calls lie behind a count or a correction."""
    overridden_by: str = ""
    """A boss who let something in it stand, with no signer."""
    settled: bool = False
    void: bool = False
    reopened: bool = False
    corrected: bool = False
    """It settled once, and if a boss reopened it, all that it pays from here on is part of a correction."""
    taken_back: int = 0
    """What `undo` has moved since then."""
    net: dict[int, int] | None = None
    """The real results, where a correction has made them differ from the round's."""
    keyed_at: datetime | None = None
    """When its last call was, until a count or a signed correction comes."""
    retyped: bool = False
    """A typo reopened it. Keying it again then leaves `keyed_at` alone, or the time for typos would never end."""

    @property
    def over(self) -> bool:
        return self.settled or self.void

    @property
    def running(self) -> bool:
        return bool(self.round.boxes) and not self.over


class Flag(Struct, frozen=True):
    by: str
    note: str | None
    position: int
    time: datetime


class Reassignment(Struct, frozen=True):
    """What the log has under these names was really another player's. Each range includes both of its ends."""

    names: tuple[str, ...]
    really: str
    positions: tuple[int, int]
    rounds: tuple[int, int]


class Seating(Struct):
    guests: int
    """How many the table has numbered."""
    seats: dict[int, str] = {}
    players: dict[str, Player] = {}
    sat: set[str] = set()
    """Everyone who has, so that a search for one player can pass over the other openings."""
    rated: bool = False
    """Whether anyone was, by eye."""
    identified: dict[str, str] = {}
    reassigned: list[Reassignment] = []
    reassigned_entries: dict[int, str] = {}
    kept: dict[str, int] = {}
    """The lower minimum of each player who was seated when it rose."""


class DropBox(Struct):
    cash: int | None = None
    """Once it is counted."""
    first: int = 0
    """Before any recount."""
    corrected: int = 0
    """How much of its variance came from corrections."""
    coupons: int = 0
    counted_by: tuple[str, ...] = ()


class Closing(Struct):
    """What a close has cleared away, until the box is counted and it can no longer be taken back."""

    seats: dict[int, str]
    players: dict[str, Player]
    unseen: dict[str, tuple[int, int]]


class Table(Struct):
    stream: str
    opened: TableOpened
    dealer: str
    dealer_since: datetime
    limits: list[Limits]
    stretches: list[Stretch]
    deal: Deal
    before: Deal
    """The last deal before this one. Its shoe is where `undo` starts from."""
    seating: Seating
    drop_box: DropBox = field(default_factory=DropBox)
    tallies: Tallies = field(default_factory=Tallies)
    stays: Stays = field(default_factory=Stays)
    rounds: int = 0
    shuffled_in: int = 0
    """The round in which the shoe was last shuffled."""
    flags: dict[int, Flag] = {}
    """By round, those that still wait for a boss."""
    reversed: set[int] = set()
    closer: Count | None = None
    rolled_to: str | None = None
    closing: Closing | None = None
    resumed: int = 0
    """The position at which a close was last taken back."""
    mended_terms: list[TermsMended] = []
    reassigned: dict[int, str] = {}
    """The real dealers of the rounds that settled under another's name."""

    @property
    def name(self) -> str:
        return self.opened.table

    @property
    def game(self) -> Game:
        return self.opened.game

    @property
    def logged(self) -> bool:
        return self.stretches[-1].logged

    @property
    def money_only(self) -> bool:
        return self.opened.money_only

    @property
    def terms(self) -> Terms:
        return Terms(self.opened.game_name, self.opened.rules_name, self.game, self.logged, self.money_only)

    def terms_of(self, round: int) -> Terms:
        left_alone = list(takewhile(lambda mend: round in mend.standing, reversed(self.mended_terms)))
        return left_alone[-1].was if left_alone else self.terms

    @property
    def counts(self) -> list[Count]:
        return [stretch.count for stretch in self.stretches] + ([self.closer] if self.closer else [])

    @property
    def next_round(self) -> int:
        return self.deal.number + self.deal.over

    def shoe_after(self, deal: Deal) -> Shoe:
        return Shoe() if self.game.continuous else deal.round.shoe.copy()

    def count_kind(self, number: int) -> CountKind:
        return "opener" if number == 0 else "closer" if number == len(self.stretches) else "count"

    def flow(self, flow: Flow) -> int:
        return sum(stretch.flows.get(flow, 0) for stretch in self.stretches)

    def stretch_of(self, entry: Entry) -> int:
        """A late entry belongs where it happened."""
        for number in range(len(self.stretches) - 1, 0, -1):
            if self.stretches[number].count.came_before(entry):
                return number
        return 0

    def has_been_counted_since(self, entry: Entry) -> bool:
        """A closer that was taken back has shown its variance all the same."""
        return self.stretch_of(entry) < len(self.stretches) - 1 or entry.position < self.resumed

    def hand_to(self, dealer: str, since: datetime, stretch: Stretch) -> None:
        self.dealer, self.dealer_since = dealer, since
        self.tallies.worked.add(dealer)
        stretch.dealt_by(dealer)

    def known_as(self, player: str) -> str:
        return self.seating.identified.get(player, player)

    def whose(self, player: str, position: int) -> str:
        """Who really made the buy-in, or had the rating, that the log has under this name at this position."""
        return self.seating.reassigned_entries.get(position, player)

    def sitter(self, player: str, position: int) -> str:
        """Who really sat where the log has this name at this position."""
        for each in self.seating.reassigned:
            if player in each.names and each.positions[0] <= position <= each.positions[1]:
                player = each.really
        return player

    def bettor(self, player: str, round: int) -> str:
        """Who really bet under this name in this round, as they are known now."""
        return self.known_as(self.reassigned_bettor(player, round))

    def reassigned_bettor(self, player: str, round: int) -> str:
        for each in self.seating.reassigned:
            if player in each.names and each.rounds[0] <= round <= each.rounds[1]:
                player = each.really
        return player

    def seats_of(self, player: str) -> list[int]:
        return sorted(seat for seat, sitter in self.seating.seats.items() if sitter == player)

    def last_bets(self) -> list[BetPlaced | SideBetPlaced]:
        """What `same` repeats. A bet follows a player who moved, and goes with one who left.

        A bet for the dealer and a coupon are for one round only.
        """
        last = self.deal if self.deal.over else self.before
        bets: list[BetPlaced | SideBetPlaced] = []
        taken = set(last.round.boxes)
        for old, box in last.round.boxes.items():
            seats = self.seats_of(self.known_as(last.bettors[old]))
            if seat := old if old in seats else next((seat for seat in seats if seat not in taken), 0):
                taken.add(seat)
                bets += [
                    BetPlaced(seat, box.bet),
                    *(SideBetPlaced(seat, *side) for side in box.sides.items()),
                ]
        for spot, riding in last.round.riders.items():
            stays = self.seating.seats.get(spot) == self.known_as(last.bettors[spot])
            if stays and any(bet.seat == spots.box_of(spot) for bet in bets):
                bets.append(BetPlaced(spot, riding.bet))
        return bets


def by_game(tables: Iterable[Table]) -> dict[str, list[Table]]:
    """Blackjack first, and the other games by name."""
    games: dict[str, list[Table]] = {}
    for table in sorted(tables, key=lambda table: (table.opened.game_name != BLACKJACK, table.opened.game_name)):
        games.setdefault(table.opened.game_name, []).append(table)
    return games


def stream(table: str, shift: str, opening: int) -> str:
    return f"table/{table}/{shift}/{opening}"


def table_of(stream: str) -> str:
    return stream.split("/")[1]


def is_of(stream: str, table: str) -> bool:
    """An earlier opening may spell the name otherwise."""
    return key(table_of(stream)) == key(table)


def shift_of(stream: str) -> str:
    return "/".join(stream.split("/")[2:4])


def opening_of(stream: str) -> int:
    return int(stream.rpartition("/")[2])


def label(stream: str) -> str:
    """A table's name, and which opening it is where it reopened within a shift."""
    opening = opening_of(stream)
    return table_of(stream) + (f" ({opening})" if opening > 1 else "")


def label_in_a_day(stream: str) -> str:
    """With its shift's own name, as in `BJ1 swing`."""
    return f"{label(stream)} {stream.split('/')[3]}"
