"""Ending the exclusions whose term is over. The date is a personal detail, so the log has only the ending."""

from datetime import datetime

from engine.commands.patrons import EndExclusion
from ledger.api.details import Detail
from ledger.service.only_writer import record_in_passing
from ledger.state.clock import Calendar
from ledger.state.writer import Writer


def is_a_new_day(pit: Writer, now: datetime) -> bool:
    """Nothing has been recorded on this gaming day yet."""
    calendar = Calendar.of(pit.casino)
    return calendar.gaming_day(datetime.fromisoformat(pit.tip.at)) < calendar.gaming_day(now)


def end_those_that_are_over(pit: Writer, now: datetime) -> None:
    for stream in pit.excluded_until_before(Calendar.of(pit.casino).gaming_day(now)):
        if pit.state(stream).for_a_term:
            record_in_passing(pit, EndExclusion(pit.state(stream).id), now)
            pit.keep_details([Detail(stream, "exclusion", None), Detail(stream, "excluded_until", None)])
