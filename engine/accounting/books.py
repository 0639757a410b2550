"""Double-entry books, as a view of the log: each event's postings follow from the event alone."""

from collections.abc import Iterable, Sequence
from typing import assert_never

from engine.accounting.reconcile import GameSheet
from engine.any_event import AnyEvent
from engine.blackjack import round_events as felt
from engine.blackjack.spots import RIDER_AT
from engine.event import Quiet
from engine.money import value
from engine.streams import casino, patron, printings, slip, staff, terminal
from engine.table import table_events as table

TRAY, BOX, WIN = "tray", "drop box", "win"
FLOAT = "table floats"
"""The trays as counted, while their tables are closed."""
COUNT_ROOM, CAGE, TRANSIT = "count room", "cage", "chips in transit"
PIT_MARKERS, CAGE_MARKERS = "markers in the pit", "markers at the cage"
TOKES, TOKES_OWED = "toke box", "tokes owed to dealers"
OVER_SHORT, PROMOTIONS = "over and short", "promotions"
ACCOUNTS = (
    TRAY, BOX, FLOAT, COUNT_ROOM, CAGE, TRANSIT, PIT_MARKERS, CAGE_MARKERS, TOKES, TOKES_OWED,
    WIN, PROMOTIONS, OVER_SHORT,
)  # fmt: skip
IN_CREDIT = (WIN, TOKES_OWED)
"""The accounts whose balance is normally a credit."""


_NEVER_POSTED = frozenset((felt.BetPlaced, felt.CardDealt, felt.HandHit, felt.HandStood, table.RoundSettled))
"""Four events in five are of these, so they are passed over first."""

Posting = tuple[str, int]
"""An account and an amount. A debit is positive."""
Posted = dict[str, tuple[int, int]]
"""Each account's debits and credits."""


def add_up(posted: Posted, postings: Iterable[Posting]) -> None:
    for account, amount in postings:
        debits, credits = posted.get(account, (0, 0))
        posted[account] = (debits + amount, credits) if amount > 0 else (debits, credits - amount)


def transfer(debit: str, credit: str, amount: int) -> list[Posting]:
    return [(debit, amount), (credit, -amount)] if amount else []


def _flow(flow: table.Flow, amount: int) -> list[Posting]:
    match flow:
        case "buy_ins":
            return transfer(BOX, TRAY, amount)
        case "markers_issued":
            return transfer(PIT_MARKERS, TRAY, amount)
        case "markers_repaid_chips":
            return transfer(TRAY, PIT_MARKERS, amount)
        case "markers_repaid_cash":
            return transfer(BOX, PIT_MARKERS, amount)
        case "tokes":
            return transfer(TOKES, TOKES_OWED, amount)
        case "fills":
            return transfer(TRAY, TRANSIT, amount)
        case "credits":
            return transfer(TRANSIT, TRAY, amount)
        case "rulings":
            return transfer(WIN, TRAY, amount)
        case "goodwill" | "coupon_wins":
            return transfer(PROMOTIONS, TRAY, amount)
        case "coupons":
            return []  # A coupon is worth nothing to the house, which printed it.
        case _:
            assert_never(flow)


def _results(results: Sequence[felt.RiderSettled | table.Result]) -> list[Posting]:
    on_coupons = sum(each.net for each in results if RIDER_AT.get(each.seat) == "match")
    return (
        transfer(WIN, TRAY, sum(each.net for each in results) - on_coupons)
        + _flow("coupon_wins", on_coupons)
        + _flow("tokes", sum(each.boxed for each in results if RIDER_AT.get(each.seat) == "toke"))
    )


def all_postings(events: Iterable[AnyEvent]) -> list[Posting]:
    return [posting for event in events if type(event) not in _NEVER_POSTED for posting in postings(event)]


def postings(event: AnyEvent) -> list[Posting]:
    if type(event) is felt.HandSettled:
        return transfer(WIN, TRAY, event.net)
    match event:
        case table.RoundSettled() | felt.CardDealt() | felt.BetPlaced() | felt.Decision() | felt.BettingClosed():
            return []
        case felt.RiderSettled():
            return _results([event])
        case felt.Payout():
            return transfer(WIN, TRAY, event.net)
        case table.RoundCorrection():
            return _results(event.changes)
        case table.ChipsBought() | table.TokeGiven() | table.MarkerIssued() | table.MarkerRepaid() | table.PlayerPaid():
            return _flow(table.flow_of(event), event.amount)
        case table.EntryReversed():
            return _flow(event.flow, -event.amount)
        case table.TableOpened():
            return transfer(TRAY, FLOAT, value(event.chips))
        case table.TableClosed():
            return transfer(FLOAT, TRAY, value(event.chips))
        case table.CloseUndone():
            return transfer(TRAY, FLOAT, value(event.chips))
        case table.TrayRecounted():
            sign = {"opener": 1, "count": 0, "closer": -1}[event.of]
            return transfer(TRAY, FLOAT, sign * (value(event.chips) - event.was))
        case table.BoxCounted():
            return transfer(COUNT_ROOM, BOX, event.cash)
        case table.BoxRecounted():
            return transfer(COUNT_ROOM, BOX, event.cash - event.was)
        case slip.FillSent():
            return transfer(TRANSIT, CAGE, event.amount)
        case table.FillReceived():
            return _flow("fills", event.amount) + transfer(OVER_SHORT, TRANSIT, event.sent - event.amount)
        case table.FillRecounted():
            return transfer(TRAY, OVER_SHORT, event.more)
        case casino.Adjusted():
            account = COUNT_ROOM if event.kind == "box" else CAGE
            return transfer(account, WIN if event.unlogged else OVER_SHORT, event.amount)
        case slip.SlipRecounted() | slip.SlipCancelled():
            return transfer(CAGE, OVER_SHORT, event.to_cage)
        case table.CreditSent():
            return _flow("credits", event.amount)
        case slip.CreditReceived():
            return transfer(CAGE, TRANSIT, event.amount) + transfer(OVER_SHORT, TRANSIT, event.sent - event.amount)
        case table.CreditReturned():
            return transfer(TRAY, TRANSIT, event.amount)
        case slip.FloatMoved():
            return transfer(FLOAT, TRANSIT, event.amount) + transfer(OVER_SHORT, TRANSIT, event.sent - event.amount)
        case slip.SlipVoided():
            return transfer(CAGE, TRANSIT, event.to_cage)
        case patron.MarkerTransferred():
            return transfer(CAGE_MARKERS, PIT_MARKERS, event.amount)
        case patron.MarkerSettled():
            return transfer(CAGE, CAGE_MARKERS, event.amount)
        case patron.SettlementReversed():
            return transfer(CAGE_MARKERS, CAGE, event.amount)
        case patron.MarkerCancelled():
            return transfer(PIT_MARKERS, CAGE_MARKERS, event.at_cage)
        case (
            # A stake is the player's until it is settled.
            felt.SideBetPlaced() | felt.BetWithdrawn() | felt.InsuranceTaken() | felt.EvenMoneyTaken()
            | felt.BetFollowed() | felt.BetDeclined()
            # The table's own event posts these.
            | patron.MarkerSigned() | patron.MarkerReduced() | patron.CashTallied() | table.GuestCashTallied()
            # These move no money.
            | table.TermsMended() | table.RotationMended()
            | table.ColourUpReversed() | table.SittingReassigned() | table.EntryReassigned()
            | Quiet()
            | felt.InsuranceClosed() | felt.PeekCleared() | felt.CardBurned() | felt.ShoeShuffled()
            | felt.DiscardsShuffled() | felt.RuleWaived() | table.FlagCleared() | table.LimitsChanged()
            | table.LimitOverridden() | table.LargeCashAlerted() | patron.PatronTurnedAway() | staff.PinChanged()
            | staff.LockedOut() | casino.SettingsChanged() | table.VisitMended() | printings.PaperPrinted()
            | patron.CreditExtended() | casino.ServerKeysSet() | casino.StrayEntriesFound() | terminal.TerminalAdded()
            | terminal.TerminalRevoked() | terminal.WrongPinAtTerminal() | casino.SealKeyRecorded()
        ):  # fmt: skip
            return []
        case _:
            assert_never(event)


def closing_postings(sheet: GameSheet, opener_variance: int = 0) -> list[Posting]:
    """What only the counts can say. They bring a counted tray and a counted box to zero."""
    return (
        _flow("buy_ins", sheet.buy_ins_unkeyed or 0)
        + transfer(TRAY, WIN, sheet.win_unlogged)
        + transfer(TRAY, OVER_SHORT, sheet.tray_variance or 0)
        + transfer(BOX, OVER_SHORT, sheet.box_variance or 0)
        + transfer(FLOAT, OVER_SHORT, opener_variance)
    )
