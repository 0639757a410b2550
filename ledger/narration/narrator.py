"""Tells any event, in the casino's money and time."""

from msgspec import Struct

from engine.accounting.money import Currency
from engine.blackjack.events import RoundEvent
from engine.log import Event
from engine.streams.casino import Casino
from engine.table.events import Correction
from ledger.narration.phrases import because
from ledger.narration.pit import of_paper, of_people, of_the_casino
from ledger.narration.round import of_a_round
from ledger.narration.table import of_a_correction, of_a_player, of_a_table
from ledger.state.clock import Calendar


class Narrator(Struct, frozen=True):
    currency: Currency
    calendar: Calendar

    @classmethod
    def of(cls, casino: Casino) -> "Narrator":
        return cls(casino.currency, Calendar.of(casino))

    def tell(self, event: Event) -> str:
        currency = self.currency
        if isinstance(event, RoundEvent):
            return of_a_round(event, currency)
        if isinstance(event, Correction):
            return of_a_correction(event, currency) + because(event.reason)
        return (
            of_a_table(event, currency)
            or of_a_player(event, currency)
            or of_paper(event, currency)
            or of_people(event, currency, self.calendar)
            or of_the_casino(event, currency)
        )
