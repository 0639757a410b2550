"""Mending the game, the rules or the shoe that a table was opened with, and taking back the wrong table's close."""

from typing import Literal

from msgspec.structs import replace

from engine import text
from engine.accounting.reconcile import reconcile
from engine.blackjack import mending, side_bets, spots
from engine.blackjack.play import Call
from engine.blackjack.round import Round
from engine.blackjack.rules import Rules, sound
from engine.blackjack.settlement import Game, ShoeKind
from engine.blackjack.words import spell
from engine.commands.amendments import changes_by, shoe_before
from engine.commands.command import Command, between_rounds
from engine.commands.corrections import correctable, players_of
from engine.commands.dealers import a_dealer
from engine.commands.play import results_of
from engine.commands.tables import Log, not_blackjack, usual_terms
from engine.controls.signatures import FLOOR_STAFF, need, need_beside, need_boss_and_dealer
from engine.log import Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal
from engine.table import table_events as e
from engine.table.history import History, histories
from engine.table.state import Table

Paid = Literal["right", "keyed"]


class MendTerms(Command, frozen=True, tag="MendTerms"):
    """What an open table has really dealt since it opened or rolled. Whatever it does not give stands.

    Where that changes what rounds were due, `paid` says if the dealer paid by the `right` rules, or as was `keyed`.
    """

    roles = FLOOR_STAFF
    table: str
    reason: str
    game: str | None = None
    rules: tuple[str, Rules] | None = None
    shoe: ShoeKind | None = None
    log: Log | None = None
    paid: Paid | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table, reason = correctable(pit, self.table), text.prose(self.reason, "The reason")
        was, terms = table.terms, self._terms(pit, table)
        if terms == was:
            raise Refusal("no-change", f"{table.name} is already open on those terms.", Facts("give-real-terms"))
        between_rounds(table, "change its terms")
        rounds = list(histories(pit.entries(table.stream)).values())
        _check_they_fit(table, terms, rounds)
        amended, standing = _settled_again(pit, table, terms.game, rounds, reason)
        if amended and self.paid is None:
            raise _who_was_paid_what(table, amended)
        if self.paid == "keyed":
            amended, standing = {}, standing + list(amended)
        _check_who_signs(pit, stamp, table, terms, amended)
        mended = e.TermsMended(reason, terms, was, tuple(sorted(standing)))
        return [*(Write(table.stream, [each], n) for n, each in amended.items()), Write(table.stream, [mended])]

    def _terms(self, pit: Pit, table: Table) -> e.Terms:
        was = table.terms
        game = was.game_name if self.game is None else text.game(self.game)
        if game != e.BLACKJACK:
            if self.rules or self.shoe or self.log == "hands":
                raise not_blackjack(game)
            return e.Terms(game, game, replace(was.game, virtual=False), logged=False, money_only=True)
        rules, shoe = (was.rules_name, was.game.rules), was.game.shoe
        log: Log = "money" if was.money_only else "hands" if was.logged else "none"
        if was.game_name != game:
            rules, shoe, log = usual_terms(pit, table, game)
        (name, chosen), shoe, log = self.rules or rules, self.shoe or shoe, self.log or log
        if shoe == "virtual" and log != "hands":
            raise Refusal("virtual-shoe", "A virtual shoe logs every hand, so its hand log cannot be off.")
        dealt = replace(was.game, rules=sound(chosen), virtual=shoe == "virtual", continuous=shoe == "continuous")
        return e.Terms(game, text.prose(name, "The rules' name"), dealt, log == "hands", log == "money")


def _check_they_fit(table: Table, terms: e.Terms, rounds: list[History]) -> None:
    if (table.game.virtual or terms.game.virtual) and (rounds or table.opened.carried):
        said = f"{table.name} has been dealt at, and a virtual shoe's terms cannot change after that."
        raise Refusal("virtual-shoe", said, Facts("close-and-open", table=table.name))
    standing = [each for each in rounds if each.settled and not each.void]
    if standing and not terms.logged and (table.logged or terms.money_only):
        said = f"Round {standing[0].number} was keyed at {table.name}, so it has logged hands of blackjack."
        raise Refusal("too-late", said, Facts("void-or-stop-log", table=table.name))
    for history in standing:
        for side in (side for box in history.round.boxes.values() for side in box.sides):
            if not side_bets.paytable(terms.game.rules, side):
                said = f"Round {history.number} has a side bet, {side}, that these rules do not offer."
                raise Refusal("bad-rules", said, Facts("list-rules"))
    beyond = [seat for seat in table.seating.seats if seat not in spots.SEATS]
    if beyond and terms.game_name == e.BLACKJACK != table.opened.game_name:
        said = f"Someone is in place {beyond[0]}, and blackjack has {len(spots.SEATS)} seats. Move them first."
        raise Refusal("seat-taken", said, Facts("show-table", table=table.name))


def _settled_again(
    pit: Pit, table: Table, game: Game, rounds: list[History], reason: str
) -> tuple[dict[int, e.RoundAmended], list[int]]:
    """The rounds that these rules pay otherwise, and those that cannot have been dealt so under them."""
    amended, standing = {}, []
    for history in (each for each in rounds if each.settled and game.rules != table.game.rules):
        call = None if history.void else _played_again(pit, table, game, history)
        if call and call.round.net != history.round.net:
            players = players_of(history)
            changes, results = changes_by(history, call, players), results_of(call.round, players)
            stretch = table.stretch_of(history.calls[-1])
            amended[history.number] = e.RoundAmended(reason, changes, stretch, tuple(call.events), results)
        elif not call or spell(call.events, game.currency) != spell(history.events, game.currency):
            standing.append(history.number)
    return amended, standing


def _played_again(pit: Pit, table: Table, game: Game, history: History) -> Call | None:
    call = Call(Round(shoe_before(table, history)), game, (), lambda bet: None, pit.revision)
    try:
        mending.again(call, history.events)
    except Refusal:
        return None
    return call if call.settled else None


def _who_was_paid_what(table: Table, amended: dict[int, e.RoundAmended]) -> Refusal:
    gained = sum(change.net for each in amended.values() for change in each.changes)
    rounds = f"round {min(amended)}" if len(amended) == 1 else f"{len(amended)} rounds"
    said = f"These rules pay {rounds} otherwise: {table.game.currency.signed(gained)} for the players."
    return Refusal("usage", said, Facts("say-what-was-paid", table=table.name))


def _check_who_signs(pit: Pit, stamp: Stamp, table: Table, terms: e.Terms, amended: dict[int, e.RoundAmended]) -> None:
    """Rules that pay more, or a game whose tray or box is not checked, would each make a shortage vanish."""
    need_boss_and_dealer(pit, stamp, table.name, table.dealer)
    if amended:
        why = "This changes what rounds paid, so it"
    elif (table.logged and not terms.logged) or (terms.money_only and not table.money_only):
        why = f"This would stop {table.name}'s money being checked as it is now, so it"
    else:
        return
    need(pit, stamp, "manager", why)
    need_beside(pit, stamp, table.dealer, "manager")


class UndoClose(Command, frozen=True, tag="UndoClose"):
    """The table was closed by mistake, and goes on as it was. `dealer` is for when its own has gone elsewhere."""

    roles = FLOOR_STAFF
    table: str
    reason: str
    dealer: str | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table, reason = pit.table(self.table), text.prose(self.reason, "The reason")
        if table.closer is None:
            raise Refusal("table-open", f"{table.name} is open, in {table.opened.shift}.")
        if since := since_the_close(pit, table):
            raise Refusal("too-late", f"{since}, so its close stands.", Facts("open-and-recount", table=table.name))
        dealer = a_dealer(pit, self.dealer or table.dealer)
        if busy := pit.floor.table_dealt_by(dealer):
            raise Refusal("dealer-busy", f"{dealer} is dealing {busy}.", Facts("name-dealer"))
        # Its boss and its dealer have seen the variance, and would be the ones to gain by another try.
        need_boss_and_dealer(pit, stamp, table.name, dealer)
        need(pit, stamp, "manager", "Taking back a close")
        need_beside(pit, stamp, dealer, "manager")
        closer, variance = table.closer, reconcile(table).tray_variance
        return [Write(table.stream, [e.CloseUndone(reason, closer.position, closer.chips, variance, dealer)])]


def since_the_close(pit: Pit, table: Table) -> str | None:
    """What has happened that keeps a close from being taken back."""
    if table.drop_box.cash is not None:
        return f"{table.name}'s box has been counted"
    if table.opened.shift not in pit.shifts.open:
        return f"{table.name}'s shift has closed"
    if pit.floor.tables[text.key(table.name)].float_moved:
        return f"A slip has changed {table.name}'s float"
    return None
