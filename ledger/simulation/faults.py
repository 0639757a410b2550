"""The ways in which the log and the floor come apart."""

from collections.abc import Iterator

from engine.blackjack.round import Round
from engine.commands.seating import BuyIn
from engine.money import Chips, stacked, value
from ledger.simulation.any_table import SimulatedTable
from ledger.simulation.crew import EURO
from ledger.simulation.plan import Fault

AT_THE_COUNT: tuple[Fault, ...] = ("miscounted-stack", "swapped-digits")


def after_a_round(
    fault: Fault, table: SimulatedTable, neighbour: SimulatedTable, round: Round
) -> tuple[int, str | None]:
    """Answers with its amount and what it did, or with None if it must wait."""
    luck, show = table.luck, EURO.show
    cash, chips = luck.choice((5_000, 10_000, 20_000, 30_000, 50_000, 100_000)), table.some_chips()
    if fault == "mispaid-round":
        mistakes = list(_mispayments(round))
        if not mistakes:
            return 0, None
        overpaid, detail = luck.choice(mistakes)
        table.tray -= overpaid
        return overpaid, detail
    if fault == "chips-missing":
        taken = table.plan.shortage or luck.choice(
            (2_500 * luck.randint(8, 40), 10_000 * luck.randint(2, 20), 50_000 * luck.randint(1, 4))
        )
        table.tray -= taken
        return taken, f"{show(taken)} in chips was taken from the tray."
    if fault == "unlogged-slip":
        kind = luck.choice(("fill", "credit"))
        table.tray += value(chips) if kind == "fill" else -value(chips)
        return value(chips), f"A {kind} of {show(value(chips))} was never keyed."
    if fault == "doubled-slip":
        table.slip("fill", chips)
        table.slip("fill", chips, moves=False)
        return value(chips), f"A fill of {show(value(chips))} was keyed twice."
    if fault == "wrong-table" and luck.random() < 0.5:
        neighbour.slip("fill", chips, moves=False)
        table.tray += value(chips)
        return value(chips), f"A fill of {show(value(chips))} was keyed at {neighbour.name}."
    table.tray -= cash
    table.box += cash
    if fault == "wrong-table":
        table.crew.key(BuyIn(neighbour.name, min(neighbour.punters, default=1), cash), "bob")
        return cash, f"A buy-in of {show(cash)} was keyed at {neighbour.name}."
    return cash, f"A buy-in of {show(cash)} was never keyed."


def _mispayments(round: Round) -> Iterator[tuple[int, str]]:
    for seat, box in round.boxes.items():
        for hand in box.hands:
            outcome = hand.settled.outcome if hand.settled else None
            if outcome == "lose":
                yield 2 * hand.stake, f"Seat {seat} lost {EURO.show(hand.stake)}, and was paid as a winner."
            elif outcome == "push":
                yield hand.stake, f"Seat {seat}'s push was paid."
                yield -hand.stake, f"Seat {seat}'s push was taken."
            elif outcome == "blackjack" and hand.settled and hand.settled.net > hand.stake:
                yield hand.stake - hand.settled.net, f"Seat {seat}'s blackjack was paid even money."


def at_the_count(fault: Fault, table: SimulatedTable, chips: Chips) -> tuple[Chips, str]:
    """The closer as it is keyed."""
    luck, counts = table.luck, dict(chips)
    if fault == "swapped-digits":
        swaps = [(chip, swapped) for chip, count in chips if (swapped := _swapped(count)) != count]
        chip, keyed = luck.choice(swaps)
    else:
        chip = luck.choice(chips)[0]
        keyed = counts[chip] + (20 if counts[chip] < 20 else luck.choice((-20, 20)))
    return stacked(counts | {chip: keyed}), f"{counts[chip]} chips of {EURO.word(chip)} were keyed as {keyed}."


def _swapped(count: int) -> int:
    digits = str(count)
    return int(digits[:-2] + digits[-2:][::-1])
