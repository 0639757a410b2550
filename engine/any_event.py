"""The closed set of events. Only these can be written, and whatever matches on them must answer each."""

from engine.streams.alerts import AlertEvent
from engine.streams.casino import CasinoEvent
from engine.streams.day import DayEvent
from engine.streams.patron import PatronEvent
from engine.streams.printings import PaperPrinted
from engine.streams.sample import SampleEvent
from engine.streams.slip import SlipEvent
from engine.streams.staff import StaffEvent
from engine.streams.tape import SampleListed
from engine.streams.terminal import TerminalEvent
from engine.table.table_events import TableEvent

AnyEvent = (
    AlertEvent
    | TableEvent
    | CasinoEvent
    | DayEvent
    | PatronEvent
    | SlipEvent
    | StaffEvent
    | TerminalEvent
    | PaperPrinted
    | SampleEvent
    | SampleListed
)
