"""Entries that got in while the server was the only writer, and that it did not write.

It reads only the casino's own stream and one signature for each stretch with an only writer, so it takes no time.
"""

from collections.abc import Callable, Iterable, Iterator

from engine.fold import fold
from engine.log import Entry
from engine.streams import casino
from ledger.narration.phrases import entries as these

STRAY = "stray-entries"


def strays(entries: Iterable[Entry], head: int, vouched: Callable[[int, str], int]) -> Iterator[tuple[int, int, str]]:
    """The first and the last position of each run, and what is known of it. `entries` are the casino's."""
    state: casino.Casino | None = None
    since, key = None, ""
    for entry in entries:
        state = fold(casino.STREAM, [entry], state)
        for event in entry.events:
            if isinstance(event, casino.StrayEntriesFound):
                yield event.first, event.last, f"The server did not write {these(event.first, event.last)}."
        if state.server_only_since == since:
            continue
        if since and (signed := vouched(since, key)) < entry.position:
            how = (
                "set its keys again" if isinstance(entry.events[0], casino.ServerKeysSet) else "let anyone write again"
            )
            yield signed + 1, entry.position, f"{_unsigned(signed, entry.position)} Entry {entry.position} {how}."
        # A key that comes later in the stretch counts for nothing: whoever forged it could sign with it.
        since, key = state.server_only_since, state.server.signing if state.server else ""
    if since and (signed := vouched(since, key)) < head:
        yield signed + 1, head, _unsigned(signed, head)


def _unsigned(signed: int, last: int) -> str:
    return f"Only the server could write, and it has not signed {these(signed + 1, last)}."
