"""The sample of the tape. None of it tells what was keyed, because a check is blind."""

from typing import assert_never

from engine.money import Currency
from engine.refusal import listed
from engine.streams.sample import SampleDrawn, SampleEvent, TapeRead
from engine.streams.tape import SampleListed
from ledger.narration.phrases import because, counted


def of_the_tape(event: SampleEvent | SampleListed, currency: Currency) -> str:
    match event:
        case SampleDrawn():
            return f"The draw from {listed(event.lot.exposure)} gives {counted(len(event.keyed), 'tape check')}."
        case TapeRead():
            shows = "there is no tape" if event.net is None else f"the tape shows {currency.signed(event.net)}"
            return f"Check {event.check}{', keyed again' if event.reason else ''}: {shows}.{because(event.reason)}"
        case SampleListed():
            return f"{'Some' if event.waits else 'No'} tape checks of {event.day} wait."
        case _:
            assert_never(event)
