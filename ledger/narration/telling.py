"""Tells any event, in the casino's money and time."""

from typing import assert_never

from engine.any_event import AnyEvent
from engine.blackjack.round_events import RoundEvent
from engine.streams.alerts import AlertEvent
from engine.streams.casino import Casino, CasinoEvent
from engine.streams.day import DayEvent
from engine.streams.patron import PatronEvent
from engine.streams.printings import PaperPrinted
from engine.streams.sample import SampleEvent
from engine.streams.slip import SlipEvent
from engine.streams.staff import StaffEvent
from engine.streams.tape import SampleListed
from engine.streams.terminal import TerminalEvent
from engine.table.table_events import Correction, Happening
from ledger.narration.of_alerts import of_alerts
from ledger.narration.of_rounds import of_a_round
from ledger.narration.of_tables import of_a_correction, of_a_table
from ledger.narration.of_the_pit import (
    of_a_day,
    of_a_patron,
    of_a_slip,
    of_a_terminal,
    of_paper,
    of_staff,
    of_the_casino,
)
from ledger.narration.of_the_tape import of_the_tape
from ledger.narration.phrases import because
from ledger.state.clock import Calendar


def tell(event: AnyEvent, casino: Casino) -> str:
    currency = casino.currency
    if isinstance(event, RoundEvent):
        return of_a_round(event, currency)
    if isinstance(event, Correction):
        return of_a_correction(event, currency) + because(event.reason)
    if isinstance(event, Happening):
        return of_a_table(event, currency)
    if isinstance(event, SlipEvent):
        return of_a_slip(event, currency)
    if isinstance(event, PatronEvent):
        return of_a_patron(event, currency)
    if isinstance(event, StaffEvent):
        return of_staff(event, Calendar.of(casino), currency)
    if isinstance(event, TerminalEvent):
        return of_a_terminal(event, Calendar.of(casino))
    if isinstance(event, DayEvent):
        return of_a_day(event, currency)
    if isinstance(event, CasinoEvent):
        return of_the_casino(event, currency)
    if isinstance(event, AlertEvent):
        return of_alerts(event, currency)
    if isinstance(event, PaperPrinted):
        return of_paper(event)
    if isinstance(event, SampleEvent | SampleListed):
        return of_the_tape(event, currency)
    assert_never(event)
