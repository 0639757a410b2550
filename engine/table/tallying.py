"""How rounds, corrections and departures change a table's tallies."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from engine.blackjack import spots
from engine.blackjack.round import Box, Riding, fold
from engine.blackjack.round_events import SideBetSettled
from engine.log import Entry, Stamp
from engine.table import table_events as e
from engine.table.hole_cards import boldest_guess
from engine.table.positions import is_guest
from engine.table.state import Deal, PlayCall, Table
from engine.table.tallies import Crew, Hands, Mend, Stint, Tallies

_RIDES = 3
"""A rider shares its box's cards too, which about triples their tendency to win together."""


def settled(table: Table, entry: Entry, stretch: int) -> None:
    deal, stints = table.deal, table.tallies.stints
    stakes, idle = table.stretches[stretch].stakes, table.stretches[stretch].idle
    dealer, hour, lost = deal.dealer or table.dealer, table.tallies.hour(entry.stamp.time), 0
    for box in deal.round.spots.values():
        stakes[box.bet] = stakes.get(box.bet, 0) + 1
        hour.staked += box.bet
        lost += box.net
        if not box.net:
            idle[box.bet] = idle.get(box.bet, 0) + 1
    stint = _latest_stint(stints, dealer, stretch, deal.number)
    stint.rounds += 1
    stint.won -= lost
    hour.won -= lost
    for name, (staked, net) in _count_the_bets(table, deal, 1).items():
        if (player := table.seating.players.get(name)) and player.in_for is None:
            beyond = max(staked + net, 0) - player.position
            if beyond > 0 and beyond > (purse := table.tallies.purse(name)).unbacked:
                purse.unbacked, purse.round = beyond, deal.number


def _latest_stint(stints: list[Stint], dealer: str, stretch: int, round: int) -> Stint:
    if not stints or stints[-1].dealer != dealer or stints[-1].stretch != stretch:
        stints.append(Stint(dealer, stretch, round))
    return stints[-1]


def _stint_of(tallies: Tallies, round: int) -> Stint:
    return next(stint for stint in reversed(tallies.stints) if stint.first_round <= round)


def _count_the_bets(table: Table, deal: Deal, times: int) -> dict[str, tuple[int, int]]:
    """Adds a round, or with a minus takes it away again. Answers with each player's own stakes and gain."""
    keyer, tallies = deal.calls[-1].by, table.tallies
    crew, stakes, so_far = tallies.crew(keyer, deal.dealer or table.dealer), dict[str, tuple[int, int]](), 0
    crew.rounds += times
    for spot, box in deal.round.spots.items():
        name, bet, net = deal.bettors[spot], box.bet, box.net
        is_plain = type(box) is Box and not box.sides
        if deal.overridden_by == keyer:
            tallies.on_the_word_of(keyer, "overrides", times * (net + _called_dead(box)))
        elif not is_plain or deal.round.by_result:
            tallies.on_the_word_of(keyer, "results", times * _unchecked(box))
        if not is_plain and spots.RIDER_AT.get(spot) == "match":
            continue
        if name not in crew.players:
            crew.players[name] = Hands()
        hands, (staked, gained) = crew.players[name], stakes.get(name, (0, 0))
        hands.rounds += 0 if staked else times
        stakes[name] = staked + bet, gained + net
        if not net:
            continue
        hands.net += times * net
        hands.signed += times * (bet if net > 0 else -bet)
        hands.bets[bet] = hands.bets.get(bet, 0) + times
        hands.together += times * 2 * bet * staked
        crew.together += times * 2 * bet * so_far
        so_far += bet
        if net > hands.best[0]:
            hands.best = net, deal.number
        if is_plain:
            continue
        if isinstance(box, Riding):
            crew.together += times * _RIDES * bet * deal.round.boxes[spots.box_of(spot)].bet
            if spots.RIDER_AT[spot] == "toke" and box.settled:
                tallies.on_the_word_of(keyer, "tokes", times * box.settled.boxed)
        else:
            for side, amount in box.sides.items():
                amounts = hands.sides.setdefault(side, {})
                amounts[amount] = amounts.get(amount, 0) + times
    if table.game.rules.hole_card != "none":
        _count_the_guesses(table, deal, crew, times)
    return stakes


def _count_the_guesses(table: Table, deal: Deal, crew: Crew, times: int) -> None:
    boxes = defaultdict[str, list[Box]](list)
    for seat, box in deal.round.boxes.items():
        boxes[deal.bettors[seat]].append(box)
    for name, its in boxes.items():
        if guess := boldest_guess(its, deal.round, table.game.rules):
            (chance, was_right), guesses = guess, crew.players[name].guesses
            kind = chance if was_right else -chance
            guesses[kind] = guesses.get(kind, 0) + times


def _unchecked(box: Box | Riding) -> int:
    """The part of its gain that no cards back, or that a single card or word could have made many times larger."""
    if isinstance(box, Riding) or box.resolved:
        return box.net
    return sum(payout.net for payout in box.payouts if isinstance(payout, SideBetSettled))


def _called_dead(box: Box | Riding) -> int:
    """These stakes went back, though they may have been lost."""
    return sum(hand.stake for hand in box.hands if hand.dead) if isinstance(box, Box) else 0


def overridden(deal: Deal, stamp: Stamp) -> None:
    if not stamp.signers:
        deal.overridden_by = stamp.actor


def correcting(table: Table, entry: Entry, event: e.AnyCorrection) -> None:
    """Before the correction has changed the table."""
    deal, tallies = table.deal, table.tallies
    if entry.stamp.signers:
        tallies.mends.append(Mend(entry.stamp.people, e.moved_by(event)))
    if not isinstance(event, e.RoundCorrection) or not (deal.settled or entry.round < deal.number):
        return
    stint = _stint_of(tallies, entry.round)
    for purse in tallies.purses.values():
        if purse.round == entry.round:
            purse.unbacked = 0
    if isinstance(event, e.CallUndone):
        _reopened(table, entry, stint)
        return
    gained = sum(change.net for change in event.changes)
    stint.rounds -= isinstance(event, e.RoundVoided)
    stint.won -= gained
    tallies.hour(entry.stamp.time).won -= gained
    tallies.on_the_word_of(entry.stamp.actor, "corrections", gained)
    _count_the_changes(table, entry.round, stint.dealer, event.changes, 1)


def _count_the_changes(table: Table, number: int, dealer: str, changes: Sequence[e.Result], times: int) -> None:
    for change in changes:
        name = table.reassigned_bettor(change.player, number)
        crews = [crew for crew in table.tallies.crews if crew.dealer == dealer]
        crew = next((crew for crew in reversed(crews) if name in crew.players), crews[-1])
        crew.players.setdefault(name, Hands()).net += times * change.net


def reassigned(table: Table, rounds: Sequence[e.RoundDealt], at: datetime) -> None:
    """The table's latest rounds are taken out of their stints, and tallied again under their real dealers."""
    tallies = table.tallies
    stints = [stint for stint in tallies.stints if not rounds or stint.first_round < rounds[0].number]
    for each in rounds:
        if each.won is None:
            continue
        was = _stint_of(tallies, each.number)
        for stint, times in ((was, -1), (_latest_stint(stints, each.dealer, was.stretch, each.number), 1)):
            stint.rounds += 0 if each.void else times
            stint.won += times * each.won
        table.stretches[was.stretch].dealt_by(each.dealer)
        if each.settled:
            _changed_hands(table, each, each.settled, at)
    tallies.stints = stints
    for crew in tallies.crews:
        crew.players = {name: hands for name, hands in crew.players.items() if hands.rounds or hands.net}
    tallies.crews = [crew for crew in tallies.crews if crew.rounds or crew.players]


def _changed_hands(table: Table, round: e.RoundDealt, settled: e.AsSettled, at: datetime) -> None:
    bettors = {spot: table.reassigned_bettor(name, round.number) for spot, name in settled.bettors.items()}
    deal = Deal(round.number, fold(settled.events), round.was, bettors, [PlayCall(0, (), settled.keyer, at)])
    _count_the_bets(table, deal, -1)
    _count_the_changes(table, round.number, round.was, settled.changes, -1)
    for hands in table.tallies.crew(settled.keyer, round.was).players.values():
        hands.bets = {bet: times for bet, times in hands.bets.items() if times}
        if hands.best[1] == round.number:
            # The next best is not known, so it points to where that dealer began.
            hands.best = 0, next((each.first_round for each in table.tallies.stints if each.dealer == round.was), 0)
    deal.dealer = round.dealer
    _count_the_bets(table, deal, 1)
    _count_the_changes(table, round.number, round.dealer, settled.changes, 1)


def _reopened(table: Table, entry: Entry, stint: Stint) -> None:
    deal, idle = table.deal, table.stretches[stint.stretch].idle
    stint.rounds -= 1
    stint.won += sum(deal.round.net.values())
    _count_the_bets(table, deal, -1)
    hour = table.tallies.hour(entry.stamp.time)
    for box in deal.round.spots.values():
        hour.staked -= box.bet
        hour.won += box.net
        if box.net:
            idle[box.bet] = idle.get(box.bet, 0) + 1


def moved(table: Table, entry: Entry, player: str, flow: e.Flow, amount: int) -> None:
    """Chips passed between a player and the table outside a round, or with a minus, that was reversed."""
    tallies = table.tallies
    if flow in ("buy_ins", "markers_issued"):
        tallies.hour(entry.stamp.time).drop += amount
    elif flow in ("rulings", "goodwill"):
        tallies.hour(entry.stamp.time).won -= amount
    if flow.startswith("markers"):
        tallies.drawn[player] = tallies.drawn.get(player, 0) + (amount if flow == "markers_issued" else -amount)
    elif flow in ("tokes", "rulings", "goodwill"):
        tallies.on_the_word_of(entry.stamp.actor, "tokes" if flow == "tokes" else "payments", amount)


def count_heads(table: Table, entry: Entry) -> None:
    hour = table.tallies.hour(entry.stamp.time)
    hour.seated = len(table.seating.players)
    hour.heads = max(hour.heads, hour.seated)


def leaving(table: Table, name: str, seen: int | None, by: str | None = None) -> None:
    """With no `by`, the table closed with them still seated."""
    player, tallies = table.seating.players[name], table.tallies
    if not table.logged or player.in_for is not None:
        return
    keyers = [crew.keyer for crew in tallies.crews if name in crew.players]
    witnessed = _coloured_up_before_a_witness(table, name, keyers)
    if seen is not None and (missing := player.position - max(seen, witnessed)) > 0:
        tallies.purse(name).missing += missing
    doubted = min(player.won, max(player.position - witnessed, 0)) if witnessed else player.won
    # The box vouches for a buy-in. Chips that were brought are only the keyer's word.
    if doubted and player.brought > player.bought and by in (None, *keyers):
        tallies.purse(name).on_brought += doubted
    elif doubted > 0 and seen is None and is_guest(name):
        tallies.purse(name).unseen += doubted


def _coloured_up_before_a_witness(table: Table, name: str, keyers: list[str]) -> int:
    """After their last round, and keyed or signed by someone who keyed none of their hands."""
    stay = max(table.stays.of(name), key=lambda stay: stay.last or 0)
    last = stay.last_colour_up
    return last.amount if last and last.after_rounds == stay.totals.rounds and set(last.by) - set(keyers) else 0
