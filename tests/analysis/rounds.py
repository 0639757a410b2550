"""Rounds with known results, as words and as the lookouts get them."""

from engine.blackjack.play import Call
from engine.blackjack.round import Round
from engine.blackjack.virtual import as_recorded
from engine.blackjack.words import read_words
from ledger.analysis.leads import sift
from ledger.analysis.played import Played, PlayedTable
from ledger.simulation.crew import EURO
from ops.studies.watch import HOUSE, SHIFT, TIME

WINS, LOSES = "T 9 T stand 9", "T T 9 stand T"
"""One box, played by the book: 20 against 18, and 19 against 20."""


def played(words, dealer="dan", game=HOUSE, **more):
    """Seat 1 is P1's, seat 2 is P2's, and so on."""
    call = Call(Round(), game, (), lambda bet: None)
    call.play(read_words(words, EURO), as_recorded(()))
    assert call.settled
    seats = {f"P{seat}": [seat] for seat in call.round.boxes}
    return Played(1, TIME, TIME, dealer, call.events, seats, call.round.net, **more)


def opening(rounds, game=HOUSE, **more):
    return PlayedTable("BJ1", SHIFT, game, rounds, **more)


def sifted(lookout, *openings):
    for each in openings:
        lookout.add(each)
    return sift(lookout.trials())


def subjects(found):
    return [lead.trial.subject for lead in found.leads]
