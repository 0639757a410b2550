"""What happens at a table, apart from the cards."""

from collections.abc import Sequence
from typing import assert_never

from engine.blackjack import spots
from engine.blackjack.words import spell
from engine.money import Currency, value
from engine.refusal import listed
from engine.table import table_events as table
from engine.table.positions import ANYONE
from engine.table.state import shift_of
from ledger.narration.phrases import arrived, because, off_by


def _flow(flow: table.Flow) -> str:
    match flow:
        case "buy_ins":
            return "buy-in"
        case "markers_issued":
            return "marker"
        case "markers_repaid_chips":
            return "repayment in chips"
        case "markers_repaid_cash":
            return "repayment in cash"
        case "tokes" | "fills" | "credits" | "coupons" | "coupon_wins":
            return flow.removesuffix("s").replace("_", " ")
        case "rulings" | "goodwill":
            return f"{flow.removesuffix('s')} payment"
        case _:
            assert_never(flow)


def of_a_correction(event: table.AnyCorrection, currency: Currency) -> str:
    show, signed = currency.show, currency.signed
    moved = ""
    if isinstance(event, table.RoundCorrection):
        moved = f" Change: {_results(event.changes, currency)}." if event.changes else " No money moves."
    match event:
        case table.CallUndone() if event.reopened:
            return f"Taken back: {event.words}. The round reopens.{moved}"
        case table.CallUndone():
            return f"Taken back: {event.words}.{moved if event.changes else ''}"
        case table.RoundAmended():
            return f"Amended to: {' '.join(spell(event.events, currency))}.{moved}"
        case table.RoundVoided():
            return f"The round is void.{moved}"
        case table.RoundMispaid() if event.paid == event.due:
            return f"Seat {spots.name(event.seat)} is put right, at {signed(event.due)}.{moved}"
        case table.RoundMispaid():
            return f"Seat {spots.name(event.seat)} was due {signed(event.due)}, and really got {signed(event.paid)}."
        case table.EntryReversed():
            whose = f"{'to' if event.flow in ('rulings', 'goodwill') else 'by'} {event.player}"
            return f"The {_flow(event.flow)} of {show(event.amount)} {whose}, entry {event.of}, is reversed."
        case table.TrayRecounted():
            return f"The {event.of} is recounted: {show(value(event.chips))}, not {show(event.was)}."
        case table.FillRecounted():
            paper = f"{_flow(event.flow).capitalize()} {event.serial}"
            return f"{paper} is recounted, which changes the tray by {signed(event.more)}."
        case table.BoxRecounted():
            now, was = _box(event.cash, event.coupons, currency), _box(event.was, event.coupons_were, currency)
            return f"The box is recounted: {now}, not {was}."
        case table.TermsMended():
            standing = f" The earlier rules stand for {_rounds(event.standing)}." if event.standing else ""
            return f"The opening is mended: {_terms(event.terms)}. It was keyed as {_terms(event.was)}.{standing}"
        case table.CloseUndone():
            showed = f", {off_by(event.variance, currency)}," if event.variance else ""
            return (
                f"The close of entry {event.of} is taken back, and {event.dealer} deals on. "
                f"Its count of {show(value(event.chips))}{showed} is dropped."
            )
        case table.RotationMended():
            return _of_a_mended_rotation(event)
        case _:
            assert_never(event)


def _of_a_mended_rotation(event: table.RotationMended) -> str:
    moved = [each for each in event.rounds if each.dealer != each.was]
    dealt = f" {moved[0].dealer} dealt {_rounds([each.number for each in moved])}." if moved else ""
    if event.first_round is None:
        return f"{event.dealer} has not taken over, and {event.was} still deals.{dealt}"
    return f"{event.dealer} really took over from {event.was} at round {event.first_round}.{dealt}"


def _rounds(numbers: Sequence[int]) -> str:
    if len(numbers) == 1:
        return f"round {numbers[0]}"
    is_a_run = len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1
    return f"rounds {numbers[0]} to {numbers[-1]}" if is_a_run else f"rounds {listed(map(str, numbers))}"


def of_a_table(event: table.Happening, currency: Currency) -> str:
    show = currency.show
    match event:
        case table.TableOpened():
            return (
                f"Opens in {event.shift} with {show(value(event.chips))}: {_terms(event)}, "
                f"{show(event.minimum)} to {show(event.maximum)}, dealt by {event.dealer}."
            )
        case table.TrayCounted():
            log = "" if event.logged else " The hand log is off."
            return f"The tray is counted: {show(value(event.chips))}.{log}{because(event.reason)}"
        case table.TableClosed():
            rolls = f"Rolls into {shift_of(event.rolled_to)}" if event.rolled_to else "Closes"
            return f"{rolls} with {show(value(event.chips))}."
        case table.BoxCounted():
            return f"The box is counted: {_box(event.cash, event.coupons, currency)}."
        case table.DealerChanged():
            return f"{event.dealer} takes over from {event.was}."
        case table.LimitsChanged():
            kept = f" These keep a lower minimum until they leave: {', '.join(event.kept)}." if event.kept else ""
            return f"The limits are now {show(event.minimum)} to {show(event.maximum)}.{kept}{because(event.reason)}"
        case table.RoundFlagged():
            return f"Round {event.round} is flagged for a boss.{because(event.note)}"
        case table.FlagCleared():
            return f"A boss has looked at round {event.round}, and it stands.{because(event.note)}"
        case table.LimitOverridden():
            return f"Seat {spots.name(event.seat)}'s bet of {show(event.amount)} stands, outside the limits." + because(
                event.reason
            )
        case table.RoundSettled():
            return f"Settled: {_results(event.results, currency)}."
        case table.FillReceived():
            return f"Fill {event.serial} reaches the tray: {arrived(event.amount, event.sent, currency)}."
        case table.CreditSent():
            return f"Credit {event.serial} leaves the tray: {show(event.amount)}."
        case table.CreditReturned():
            return f"Credit {event.serial} comes back to the tray: {show(event.amount)}."
        case table.PlayerSeated():
            return f"Seat {spots.name(event.seat)} goes to {event.player}" + (
                f", who brings {show(event.brought)}." if event.brought else "."
            )
        case table.GuestIdentified():
            return f"The player known as {event.guest} is {event.patron}, who takes over that position and cash."
        case table.GuestDescribed(again=True):
            return f"That description is {event.player}'s, whose cash and visit go on."
        case table.GuestDescribed():
            return f"{event.player} is given a description."
        case table.ColouredUp():
            return f"{_in_a_seat(event)} colours up {show(value(event.chips))}: {currency.spell_chips(event.chips)}."
        case table.ColourUpReversed():
            what = f"{event.player}'s colour-up of {show(value(event.chips))}, entry {event.of},"
            return f"{what} is reversed.{because(event.reason)}"
        case table.SittingReassigned():
            return f"The sitting that was keyed as {event.player}'s was {event.really}'s.{because(event.reason)}"
        case table.EntryReassigned():
            what = f"{_keyed(event.keyed, currency)}, entry {event.of},"
            return f"{what} was {event.really}'s, and not {event.player}'s.{because(event.reason)}"
        case table.PlayerMoved():
            return f"{event.player} moves from seat {spots.name(event.was)} to seat {spots.name(event.seat)}."
        case table.PlayerLeft():
            seen = "" if event.seen is None else f", and is seen with {show(event.seen)}"
            if event.in_for is not None:
                return f"{event.player} leaves for {event.to}. Nobody noted their chips."
            return (
                f"{event.player} leaves seat {', '.join(map(spots.name, event.seats))} at "
                f"{show(event.position)} by the log{seen}."
            )
        case table.ChipsBought():
            return f"{_in_a_seat(event)} buys in for {show(event.amount)}."
        case table.TokeGiven():
            return f"{_in_a_seat(event)} tips {show(event.amount)}."
        case table.MarkerIssued():
            return f"{event.player} draws {show(event.amount)} on marker {event.serial}."
        case table.MarkerRepaid():
            return f"{event.player} repays {show(event.amount)} in {event.paid_in}."
        case table.PlayerPaid():
            kind = "on a ruling" if event.kind == "ruling" else "as goodwill"
            about = f", for {event.table} round {event.round}" if event.round else ""
            return f"{show(event.amount)} is paid to {event.player} {kind}{about}.{because(event.reason)}"
        case table.PlayerRated() if event.paused:
            return f"{event.player}'s rating is paused."
        case table.PlayerRated():
            return f"{event.player} is rated at an average bet of {show(event.average)}."
        case table.VisitMended():
            facts = [] if event.average is None else [f"an average bet of {show(event.average)}"]
            facts += [] if event.seen is None else [f"{show(event.seen)} in chips at the end"]
            return f"{event.player}'s last sitting here is mended: {' and '.join(facts)}.{because(event.reason)}"
        case table.GuestCashTallied():
            return f"{event.player}'s cash in for {event.day}: {currency.signed(event.amount)}."
        case table.LargeCashAlerted():
            return f"Large cash: {event.player} has brought {show(event.total)} in cash on {event.day}."
        case _:
            assert_never(event)


def _box(cash: int, coupons: int, currency: Currency) -> str:
    return currency.show(cash) + (f" and {currency.show(coupons)} in coupons" if coupons else "")


def _terms(opening: table.TableOpened | table.Terms) -> str:
    if opening.game_name != table.BLACKJACK:
        return f"{opening.game_name}, for its money only"
    shoe = f"a {opening.game.shoe} shoe" if opening.logged else "no hand log"
    return f"{opening.rules_name} rules, {'for its money only' if opening.money_only else shoe}"


def _keyed(event: table.Reassignable, currency: Currency) -> str:
    match event:
        case table.ChipsBought():
            return f"The buy-in of {currency.show(event.amount)}"
        case table.TokeGiven():
            return f"The tip of {currency.show(event.amount)}"
        case table.ColouredUp():
            return f"The colour-up of {currency.show(value(event.chips))}"
        case table.PlayerRated():
            return "The pause" if event.paused else f"The rating at {currency.show(event.average)}"
        case _:
            assert_never(event)


def _in_a_seat(event: table.ChipsBought | table.TokeGiven | table.ColouredUp) -> str:
    who = event.player.capitalize() if event.player == ANYONE else event.player
    return f"{who}, in seat {spots.name(event.seat)}," if event.seat else who


def _results(results: tuple[table.Result, ...], currency: Currency) -> str:
    return ", ".join(f"seat {spots.name(result.seat)} {currency.signed(result.net)}" for result in results)
