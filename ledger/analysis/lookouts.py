"""Every kind of lead, over one reading of a period."""

from collections.abc import Iterable

from engine.money import Currency
from ledger.analysis.counting import Counting
from ledger.analysis.decks import Decks
from ledger.analysis.incidents import Incidents
from ledger.analysis.leads import Lookout, Sifted, sift
from ledger.analysis.played import PlayedTable
from ledger.analysis.winning import Winning


def keep_watch(floor: Iterable[PlayedTable], currency: Currency) -> dict[Lookout, Sifted]:
    lookouts: list[Lookout] = [Counting(currency), Winning(currency), Incidents(currency), Decks()]
    for opening in floor:
        for lookout in lookouts:
            lookout.add(opening)
    return {lookout: sift(lookout.trials()) for lookout in lookouts}
