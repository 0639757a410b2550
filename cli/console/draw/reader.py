"""The reader's row: whether it is there, and the cards that wait. A hole card is never shown."""

from textual.strip import Strip

from cli.console.card_queue import CardQueue, Drawn
from cli.console.draw.styles import ALARM, BADGE, BOLD, MUTED, TONES, styled
from cli.reader.signals import Alarm, CardRead, Unread
from engine.cards import face
from ledger.api.results.felt import Felt


def reader_rows(queue: CardQueue, felt: Felt) -> list[Strip]:
    if not queue.link.up:
        state = styled(
            (" NO READER ", ALARM), (f" {queue.link.why}. Trying again: key the cards by hand. ", TONES["bad"])
        )
    elif queue.was_lost:
        state = styled((" READER ", BADGE), (" Back. Key any card that was drawn meanwhile. ", TONES["warn"]))
    else:
        state = styled((" READER ", BADGE), (" waiting: " if queue.waiting else " ready", MUTED))
    cards = styled((" ".join(map(_shown, queue.waiting)), BOLD))
    if queue.link.up and not queue.was_lost:
        rows = [styled(state, cards)]
    else:
        rows = [state, styled(" ", cards)] if queue.waiting else [state]
    due = queue.due(felt) or next(iter(queue.waiting), None)
    if isinstance(due, Unread | Alarm):
        rows.append(styled((f" Key ?? by hand when it is due, or Del if it was no card: {due.why}", TONES["warn"])))
    elif queue.paused and due:
        rows.append(
            styled((" Paused. Enter deals the next card, a keyed one takes its place, Del drops it.", TONES["warn"]))
        )
    return rows


def _shown(drawn: Drawn) -> str:
    return face(drawn.card) if isinstance(drawn, CardRead) else "??" if isinstance(drawn, Unread | Alarm) else "burn"
