"""An excluded person who may be back under another id: someone with the same name and the same birth date."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

from engine.log import Entry
from engine.streams import patron
from ledger.api.details import words_of
from ledger.state.present import Present

_MAY_MAKE_A_PAIR = (patron.PatronRegistered, patron.DetailsChanged, patron.PatronExcluded)


def _is_one_name(ours: set[str], theirs: set[str]) -> bool:
    """In any order, with or without accents or a middle name."""
    shorter, longer = sorted((ours, theirs), key=len)
    return shorter <= longer and len(shorter) >= min(len(longer), 2) > 0


def namesakes(pit: Present, entries: Sequence[Entry]) -> Iterator[tuple[str, str]]:
    """Each patron who may play, and the excluded one whom they match, where these entries are about either.

    Only those who share a birth date are read, through an index.
    """
    about = {
        entry.stream
        for entry in entries
        if not entry.round and any(isinstance(event, _MAY_MAKE_A_PAIR) for event in entry.events)
    }
    if not about:
        return
    details = {stream: its for stream, its in pit.details_of(sorted(about)).items() if its.born}
    details |= pit.details_of(sorted({*pit.born_on({its.born for its in details.values() if its.born})} - about))
    pit.prefetch(list(details))
    barred = defaultdict[date | None, list[str]](list)
    for stream in sorted(details):
        if pit.state(stream).excluded:
            barred[details[stream].born].append(stream)
    for stream, its in sorted(details.items()):
        for other in () if pit.state(stream).excluded else barred[its.born]:
            if about & {stream, other} and _is_one_name(words_of(its.name), words_of(details[other].name)):
                yield pit.state(stream).id, pit.state(other).id
