"""The ways in which a real round reaches the log when its keyer is rushed. Each ends with the truth."""

from random import Random

from engine.blackjack.round import Round
from engine.commands.amendments import Amend
from engine.commands.corrections import Flag, Undo
from engine.commands.play import Play
from ledger.api.results.receipts import Played
from ledger.simulation.crew import EURO, Crew

_A_CHIP = 500


def in_a_hurry(crew: Crew, table: str, dealer: str, words: list[str], round: Round, haste: Random) -> None:
    def play(*words: str) -> int:
        felt = crew.key(Play(table, " ".join(words)), dealer)
        return felt.round if isinstance(felt, Played) else 0

    first_card = next(index for index, word in enumerate(words) if word != "shuffle" and "=" not in word)
    bets, rest = words[:first_card], words[first_card:]
    seat = haste.choice(list(round.boxes))
    stake = round.boxes[seat].bet
    wrong = f"{seat}={EURO.word(stake + _A_CHIP if stake == _A_CHIP else stake - _A_CHIP)}"
    match haste.choice(("by result", "changed bet", "sat out", "typo", "wrong stake", "flag")):
        case "by result":
            play(*bets, *(f"{each}.net={EURO.word(net)}" for each, net in round.net.items()))
        case "changed bet":
            play(*bets, wrong)
            play(f"{seat}={EURO.word(stake)}", *rest)
        case "sat out":
            play(*bets)
            play(f"{seat}=0")
            play(f"{seat}={EURO.word(stake)}", *rest)
        case "typo":
            play(*bets, *rest[:-1])
            play("burn")
            crew.key(Undo(table, "A keying error"), dealer)
            play(rest[-1])
        case "wrong stake":
            number = play(*bets, wrong, rest[0])
            crew.key(Amend(table, number, "", "", seat=seat, stake=stake), dealer)
            play(*rest[1:])
        case _:
            play(*words)
            crew.key(Flag(table), dealer)
            crew.key(Flag(table, clear=True), "bob")
