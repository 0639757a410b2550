"""A table: the dealer, the shoe, seven boxes with their players, and the last rounds."""

from textual.strip import Strip

from cli.console.draw import box as boxes
from cli.console.draw.styles import (
    BLANK,
    BOLD,
    CHALK,
    FELT,
    GOLD,
    MUTED,
    ROOM,
    TONES,
    amount,
    centred,
    gain,
    left,
    on,
    padded,
    right,
    styled,
)
from cli.render.felt import ending, short_name
from engine.blackjack.spots import SEATS
from engine.table.table_events import BLACKJACK
from ledger.api.results.felt import Felt, RoundFelt, ShoeDepth, WhoseTurn
from ledger.reports.live import LiveTable, RecentRound, Sitter

_AROUND_THE_BOXES = 6
"""Rows: two for the dealer, two for a box's frame, and two for its player."""
_ROOMY = 6
_GAUGE = 12
_PLACE = 40


def draw_table(live: LiveTable, last_rounds: list[RecentRound], width: int, height: int, letters: bool) -> list[Strip]:
    if live.line.game != BLACKJACK:
        return on(FELT, padded(_another_game(live, width, height), height), width)
    soft = "HITS SOFT 17" if live.hits_soft_17 else "STANDS ON 17"
    legend = f"BLACKJACK PAYS {live.blackjack_pays}  ·  DEALER {soft}  ·  INSURANCE PAYS 2:1"
    felt = draw_felt(live.felt, live.felt.table, live.seats, legend, width, height, letters)
    return felt + on(ROOM, padded(list(map(_last_round, last_rounds[: height - len(felt)])), height), width)


def _another_game(live: LiveTable, width: int, height: int) -> list[Strip]:
    """Only its money is kept, so it has a dealer and players, and no boxes."""
    rows, players = max(height - 7, 1), [_at_a_place(*each, live.line.table) for each in sorted(live.seats.items())]
    most = rows * (width // _PLACE)
    if len(players) > most:
        players[most - 1 :] = [styled((f"    and {len(players) - most + 1} more: `table show`", CHALK))]
    lines = [styled(*(left(each, _PLACE) for each in players[row::rows])) for row in range(min(rows, len(players)))]
    return [
        BLANK,
        styled(("  DEALER", CHALK)),
        styled("  ", live.line.dealer or ""),
        centred(styled((live.line.game.upper(), GOLD)), width),
        centred(styled(("NO HANDS ARE KEYED", CHALK)), width),
        BLANK,
        *(lines or [centred(styled("Nobody is seated."), width)]),
    ]


def _at_a_place(place: int, sitter: Sitter, table: str) -> Strip:
    name = left(styled(short_name(sitter.name or sitter.player, table)), 20)
    chips = "" if sitter.position is None else f"in for {amount(sitter.position)}"
    return styled((f"  {place:>2} ", BOLD), name, (chips, CHALK))


def draw_felt(
    felt: RoundFelt, table: str, seats: dict[int, Sitter], legend: str, width: int, height: int, letters: bool
) -> list[Strip]:
    """It leaves rows over for what comes below, unless the boxes need them."""
    inside, most = min(max(width // len(SEATS), 7), 19) - 2, max(height - _AROUND_THE_BOXES, 2)
    usual, turn = min(most, _ROOMY if most < 3 * _ROOMY else most // 2), felt.turn or WhoseTurn(0, 0)
    contents = {
        box.seat: boxes.contents(box, turn.hand if turn.seat == box.seat else 0, inside, usual, letters)
        for box in felt.boxes
    }
    room = min(most, max([usual, *map(len, contents.values())]))
    bettors = {box.seat: box.player for box in felt.boxes}
    columns = [
        boxes.framed(seat, contents.get(seat, []), inside, room, its_turn=turn.seat == seat)
        + _player(seats.get(seat), bettors.get(seat), table, inside + 2)
        for seat in SEATS
    ]
    rows = [centred(styled(*row), width) for row in zip(*columns, strict=True)]
    spare, words = most - room, centred(styled((legend, CHALK)), width)
    middle = [BLANK, words, BLANK] if spare > 9 else [words] if spare > 0 else []
    return on(FELT, [*([BLANK] if spare > 2 else []), *_dealer(felt, width, letters), *middle, *rows], width)


def _player(sitter: Sitter | None, bettor: str | None, table: str, width: int) -> list[Strip]:
    """A box whose player has left is still named for whoever bet on it."""
    position = styled((amount(sitter.position), CHALK)) if sitter and sitter.position is not None else BLANK
    return [
        centred(styled(short_name((sitter.name or sitter.player) if sitter else bettor, table)), width),
        centred(position, width),
    ]


def _dealer(felt: RoundFelt, width: int, letters: bool) -> list[Strip]:
    dealer, side = felt.dealer, 20
    cards = [*dealer.cards, *([boxes.FACE_DOWN] if dealer.hole_card else [])]
    due = felt.awaiting in ("card", "peek") and not felt.turn
    count = styled(" ", (f"{dealer.total or ''} {ending(dealer)}".strip(), BOLD))
    top, foot = padded(boxes.tall_cards(cards, width - 2 * side - count.cell_length, letters), 2)
    middle = max(top.cell_length, foot.cell_length)
    hand = [styled(left(top, middle), count), left(foot, middle + count.cell_length)]
    names = [styled(("  ▸ DEALER", GOLD) if due else ("  DEALER", CHALK)), styled("  ", dealer.name or "")]
    return [
        styled(left(name, side), centred(cards, width - 2 * side), right(styled(shoe, "  "), side))
        for name, cards, shoe in zip(names, hand, _shoe(felt.shoe if isinstance(felt, Felt) else None), strict=True)
    ]


def _shoe(shoe: ShoeDepth | None) -> list[Strip]:
    if shoe is None:
        return [BLANK, BLANK]
    if shoe.kind == "continuous":
        return [styled(("SHUFFLER", CHALK)), BLANK]
    remaining = max(shoe.cards - shoe.dealt, 0)
    full = -(-_GAUGE * remaining // shoe.cards)
    return [
        styled(("SHOE ", CHALK), "■" * full, ("·" * (_GAUGE - full), CHALK)),
        styled(f"{shoe.dealt} of {shoe.cards} out"),
    ]


def _last_round(row: RecentRound) -> Strip:
    dealer = "bust" if row.dealer_total > 21 else row.dealer_total or "-"
    status = "" if row.status == "settled" else f"{row.status} "
    seats = [styled((f"{seat}:", MUTED), gain(net), " ") for seat, net in row.net.items()]
    seats = [left(seat, max(seat.cell_length, 8)) for seat in seats]
    start = f" {row.round:>4} {row.time:%H:%M}  dealer "
    return styled((start, MUTED), f"{dealer:<5}", (status, TONES["warn"]), *seats)
