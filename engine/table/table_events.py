"""What happens at a table, apart from the cards."""

from datetime import date, datetime
from typing import Literal, assert_never

from msgspec import Struct

from engine.blackjack import spots
from engine.blackjack.round_events import AnyRoundEvent, BetPlaced, SideBetPlaced
from engine.blackjack.settlement import Game
from engine.cards import Card
from engine.event import Event, Quiet
from engine.money import Chips, value
from engine.table.positions import Player

BLACKJACK = "blackjack"

Flow = Literal[
    "fills", "credits", "buy_ins", "markers_issued", "markers_repaid_chips", "markers_repaid_cash", "tokes",
    "rulings", "goodwill", "coupons", "coupon_wins",
]  # fmt: skip
CountKind = Literal["opener", "count", "closer"]


class Result(Struct, frozen=True, gc=False, omit_defaults=True):
    """A spot's gain from the tray, and what a rider put into the toke box or the drop box."""

    seat: int
    player: str
    net: int
    boxed: int = 0

    @property
    def to_the_player(self) -> int:
        return self.net - self.boxed if spots.RIDER_AT.get(self.seat) == "toke" else self.net


class CarriedOver(Struct, frozen=True):
    """What stays at a table when it rolls."""

    seats: dict[int, str]
    players: dict[str, Player]
    seen: dict[Card, int]
    unseen: int
    last_bets: tuple[BetPlaced | SideBetPlaced, ...]
    dealer_since: datetime
    kept: dict[str, int] = {}


class TableOpened(Event, frozen=True, tag="TableOpened"):
    """The opener, and the whole of the terms that the table deals under. `previous` is its last opening.

    At a table that is `money_only`, the counted box is the drop, and what was keyed is only its floor. `float_moved` is
    what slips brought to the tray since its last closer, less what they took.
    """

    table: str
    shift: str
    rules_name: str
    game: Game
    revision: int
    logged: bool
    minimum: int
    maximum: int
    dealer: str
    chips: Chips
    next_round: int = 1
    guests: int = 0
    previous: str | None = None
    carried: CarriedOver | None = None
    game_name: str = BLACKJACK
    money_only: bool = False
    float_moved: int = 0


class TrayCounted(Quiet, frozen=True, tag="TrayCounted"):
    """A spot count. `logged` is whether hands are logged from here on.

    A count that is keyed late takes `flows` and `won` over from the stretch before: they were keyed first, and
    happened after it.
    """

    chips: Chips
    logged: bool
    reason: str | None = None
    flows: dict[Flow, int] = {}
    won: int = 0


class TableClosed(Event, frozen=True, tag="TableClosed"):
    """The closer. After a roll, it is also the opener of `rolled_to`."""

    chips: Chips
    rolled_to: str | None = None


class BoxCounted(Event, frozen=True, tag="BoxCounted"):
    """The soft count. `sheet` is the digest of the imported sheet that it came from, and `row` its row there."""

    cash: int
    sheet: str | None = None
    row: int | None = None
    coupons: int = 0


class DealerChanged(Quiet, frozen=True, tag="DealerChanged"):
    """A rotation. A running round stays with the dealer who began it."""

    dealer: str
    was: str


class LimitsChanged(Event, frozen=True, tag="LimitsChanged"):
    """New limits for bets. `kept` is each seated player who keeps a lower minimum, until they leave."""

    minimum: int
    maximum: int
    reason: str | None = None
    kept: dict[str, int] = {}


class LimitOverridden(Event, frozen=True, tag="LimitOverridden"):
    """A boss let a bet outside the limits stand."""

    seat: int
    amount: int
    reason: str | None = None


class PlayerSeated(Quiet, frozen=True, tag="PlayerSeated"):
    """A patron or a guest took a box. `new_guest` used up a guest number; `cash` came with a guest who moved."""

    seat: int
    player: str
    brought: int = 0
    new_guest: bool = False
    cash: dict[date, int] = {}
    in_for: int | None = None


class GuestIdentified(Quiet, frozen=True, tag="GuestIdentified"):
    """A guest turned out to be a patron or a described guest, who takes over the boxes, position and cash."""

    guest: str
    patron: str
    brought: int = 0


class GuestDescribed(Quiet, frozen=True, tag="GuestDescribed"):
    """A guest was given a description, which is outside the log, or was known `again` by it."""

    player: str
    again: bool = False


class PlayerMoved(Quiet, frozen=True, tag="PlayerMoved"):
    """A player changed seats at one table."""

    player: str
    seat: int
    was: int


class PlayerLeft(Quiet, frozen=True, tag="PlayerLeft"):
    """A player gave up boxes. `position` is by the log, `seen` is the chips seen leaving, and `to` another table.

    Where nobody knows what they carried there, `in_for` is what their visit has put in so far.
    """

    player: str
    seats: tuple[int, ...]
    position: int
    seen: int | None = None
    to: str | None = None
    in_for: int | None = None


class PlayerRated(Quiet, frozen=True, tag="PlayerRated"):
    """A boss's estimate of a player's bet. A sitting's first one holds from its start, and a later one from now on."""

    player: str
    average: int
    paused: bool = False


class VisitMended(Event, frozen=True, tag="VisitMended"):
    """The real average bet of a sitting, or its chips at the end. It began at the position `sitting`."""

    player: str
    sitting: int
    reason: str
    average: int | None = None
    seen: int | None = None


class GuestCashTallied(Event, frozen=True, tag="GuestCashTallied"):
    """A change to the cash that a guest moved here with: a buy-in at another table was reversed."""

    player: str
    day: date
    amount: int


class LargeCashAlerted(Event, frozen=True, tag="LargeCashAlerted"):
    """This transaction took a player's cash in for the gaming day across the threshold."""

    player: str
    day: date
    total: int


class ChipsBought(Event, frozen=True, tag="ChipsBought"):
    """Cash went into the box, and chips out of the tray. Seat 0 is no seat."""

    seat: int
    player: str
    amount: int


class TokeGiven(Event, frozen=True, tag="TokeGiven"):
    """A player's chips went into the toke box. Seat 0 is no seat."""

    seat: int
    player: str
    amount: int


class ColouredUp(Quiet, frozen=True, tag="ColouredUp"):
    """A player changed small chips for these. The tray is worth what it was."""

    seat: int
    player: str
    chips: Chips


class ColourUpReversed(Event, frozen=True, tag="ColourUpReversed"):
    """The colour-up at position `of` was mis-keyed."""

    player: str
    of: int
    chips: Chips
    reason: str


Reassignable = ChipsBought | TokeGiven | ColouredUp | PlayerRated


class SittingReassigned(Event, frozen=True, tag="SittingReassigned"):
    """The sitting of this number at this opening was really another player's, with all that happened in it."""

    player: str
    really: str
    sitting: int
    reason: str


class EntryReassigned(Event, frozen=True, tag="EntryReassigned"):
    """What was `keyed` at position `of` was really another player's. `time` and `day` are that entry's."""

    player: str
    really: str
    of: int
    keyed: Reassignable
    time: datetime
    day: date
    reason: str


class MarkerIssued(Event, frozen=True, tag="MarkerIssued"):
    """Chips left the tray on a patron's credit."""

    serial: int
    player: str
    amount: int


class MarkerRepaid(Event, frozen=True, tag="MarkerRepaid"):
    """A repayment, and how much of it went to each marker's serial."""

    player: str
    amount: int
    paid_in: Literal["chips", "cash"]
    markers: tuple[tuple[int, int], ...]


class PlayerPaid(Event, frozen=True, tag="PlayerPaid"):
    """Chips left the tray outside a round, on a manager's word. `table`, `round` and `seat` are what it was for."""

    player: str
    amount: int
    kind: Literal["ruling", "goodwill"]
    reason: str
    table: str
    round: int | None = None
    seat: int | None = None


class FillReceived(Event, frozen=True, tag="FillReceived"):
    """Chips reached the tray: `amount` of the `sent`."""

    serial: int
    amount: int
    sent: int


class CreditSent(Event, frozen=True, tag="CreditSent"):
    """Chips left the tray for the cage."""

    serial: int
    amount: int


class CreditReturned(Event, frozen=True, tag="CreditReturned"):
    """The chips of a voided credit came back to the tray."""

    serial: int
    amount: int


class RoundSettled(Event, frozen=True, tag="RoundSettled"):
    """The round is over. It sums up the payouts before it, and moves no money itself."""

    dealer: str
    results: tuple[Result, ...]


class RoundFlagged(Quiet, frozen=True, tag="RoundFlagged"):
    """Someone asks a boss to look at a round, and play goes on."""

    round: int
    note: str | None = None


class FlagCleared(Event, frozen=True, tag="FlagCleared"):
    """A boss has looked at a flagged round, and it stands."""

    round: int
    note: str | None = None


class Correction(Event, frozen=True):
    reason: str


class RoundCorrection(Correction, frozen=True):
    """`changes` is what each seat gains by it. `stretch` is which stretch between counts it belongs to."""

    changes: tuple[Result, ...]
    stretch: int


class CallUndone(RoundCorrection, frozen=True, tag="CallUndone"):
    """The last play call was taken back. `reopened` if it had settled the round. A `typo` is its keyer's own."""

    words: str
    reopened: bool = False
    typo: bool = False


class RoundAmended(RoundCorrection, frozen=True, tag="RoundAmended"):
    """The round as it was really played, and the cards by which the present shoe differs.

    A round that is still running has no `results`.
    """

    events: tuple[AnyRoundEvent, ...]
    results: tuple[Result, ...]
    shoe: dict[Card, int] = {}
    typo: bool = False


class RoundVoided(RoundCorrection, frozen=True, tag="RoundVoided"):
    """The round is cancelled, and its number is not used again."""

    was_settled: bool


class RoundMispaid(RoundCorrection, frozen=True, tag="RoundMispaid"):
    """A seat's real result. When it equals what was due, the money has been put right."""

    seat: int
    due: int
    paid: int


class EntryReversed(Correction, frozen=True, tag="EntryReversed"):
    """The buy-in, marker, repayment, payment or toke at position `of` was mis-keyed."""

    of: int
    flow: Flow
    player: str
    amount: int
    day: date
    stretch: int


class TrayRecounted(Correction, frozen=True, tag="TrayRecounted"):
    """A miscount mended. Counts are numbered from the opener, 0, to the closer."""

    count: int
    chips: Chips
    was: int
    of: CountKind


class FillRecounted(Correction, frozen=True, tag="FillRecounted"):
    """The tray's side of a slip's recount or cancellation: it holds `more` than was signed for."""

    serial: int
    more: int
    stretch: int
    flow: Literal["fills", "credits"] = "fills"


class BoxRecounted(Correction, frozen=True, tag="BoxRecounted"):
    """A miscounted box mended."""

    cash: int
    was: int
    coupons: int = 0
    coupons_were: int = 0


class Terms(Struct, frozen=True):
    """What a table deals, and how much of it is keyed."""

    game_name: str
    rules_name: str
    game: Game
    logged: bool
    money_only: bool


class TermsMended(Correction, frozen=True, tag="TermsMended"):
    """The table was opened with the wrong terms. The rounds that are `standing` keep the rules that they had."""

    terms: Terms
    was: Terms
    standing: tuple[int, ...] = ()


class CloseUndone(Correction, frozen=True, tag="CloseUndone"):
    """The close at position `of` was a mistake, and the table goes on. Its count showed `variance`, and is dropped."""

    of: int
    chips: Chips
    variance: int | None
    dealer: str


class AsSettled(Struct, frozen=True):
    """A round as it settled, and what corrections changed after that."""

    keyer: str
    events: tuple[AnyRoundEvent, ...]
    bettors: dict[int, str]
    changes: tuple[Result, ...]


class RoundDealt(Struct, frozen=True, omit_defaults=True):
    """Who really dealt a round. Only one that settled has `won`, and `settled` too if it changes hands."""

    number: int
    dealer: str
    was: str
    won: int | None = None
    void: bool = False
    settled: AsSettled | None = None


class RotationMended(Correction, frozen=True, tag="RotationMended"):
    """The change at position `of`, from `was` to `dealer`, came just before `first_round`, or else has not come.

    Whoever has the table now has had it `since`. `rounds` run from the first that changes hands to the latest.
    """

    of: int
    dealer: str
    was: str
    since: datetime
    rounds: tuple[RoundDealt, ...]
    first_round: int | None = None
    never_there: bool = False
    """`dealer` has had no other turn at this tray since its last count."""

    @property
    def reassigned(self) -> dict[int, str]:
        """A running round's own settlement will name its dealer."""
        over = (each for each in self.rounds if each.void or each.won is not None)
        return {each.number: each.dealer for each in over if each.dealer != each.was}


Movement = ChipsBought | TokeGiven | MarkerIssued | MarkerRepaid | PlayerPaid
"""What passes between a player and the table outside a round, and can be reversed."""

PlayEvent = AnyRoundEvent | PlayerSeated | LimitOverridden | RoundSettled
"""All that a play call can cause."""


SlipMovement = FillReceived | CreditSent | CreditReturned


AnyRoundCorrection = CallUndone | RoundAmended | RoundVoided | RoundMispaid


TableMend = TermsMended | CloseUndone | RotationMended


AnyCorrection = AnyRoundCorrection | TableMend | EntryReversed | TrayRecounted | FillRecounted | BoxRecounted


Happening = (
    TableOpened
    | TrayCounted
    | TableClosed
    | BoxCounted
    | DealerChanged
    | LimitsChanged
    | LimitOverridden
    | PlayerSeated
    | GuestIdentified
    | GuestDescribed
    | ColouredUp
    | ColourUpReversed
    | SittingReassigned
    | EntryReassigned
    | PlayerMoved
    | PlayerLeft
    | PlayerRated
    | VisitMended
    | GuestCashTallied
    | LargeCashAlerted
    | RoundSettled
    | RoundFlagged
    | FlagCleared
    | Movement
    | SlipMovement
)
"""All that happens at a table, but for the cards and the corrections."""


TableEvent = AnyRoundEvent | Happening | AnyCorrection


def is_a_typo(event: Event) -> bool:
    return isinstance(event, CallUndone | RoundAmended) and event.typo


def moved_by(correction: AnyCorrection) -> int:
    match correction:
        case RoundCorrection():
            return sum(abs(change.net) for change in correction.changes)
        case TrayRecounted():
            return abs(value(correction.chips) - correction.was)
        case BoxRecounted():
            return abs(correction.cash - correction.was) + abs(correction.coupons - correction.coupons_were)
        case EntryReversed():
            return correction.amount
        case FillRecounted():
            return abs(correction.more)
        case CloseUndone():
            return abs(correction.variance or 0)
        case TermsMended() | RotationMended():
            return 0
        case _:
            assert_never(correction)


def flow_of(event: Movement | SlipMovement) -> Flow:
    match event:
        case ChipsBought():
            return "buy_ins"
        case TokeGiven():
            return "tokes"
        case MarkerIssued():
            return "markers_issued"
        case MarkerRepaid():
            return "markers_repaid_chips" if event.paid_in == "chips" else "markers_repaid_cash"
        case PlayerPaid():
            return "rulings" if event.kind == "ruling" else "goodwill"
        case FillReceived():
            return "fills"
        case CreditSent() | CreditReturned():
            return "credits"
        case _:
            assert_never(event)


def amount_of(event: Movement | SlipMovement) -> int:
    return -event.amount if isinstance(event, CreditReturned) else event.amount
