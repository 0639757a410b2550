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
    ink,
    left,
    on,
    padded,
    right,
)
from cli.render.felt import short_name
from engine.blackjack.round import SEATS
from ledger.reports.felt import Felt
from ledger.reports.model import Row

_AROUND_THE_BOXES = 6
"""Rows: two for the dealer, two for a box's frame, and two for its player."""
_ROOMY = 6
_GAUGE = 12


def draw_table(seen: Row, width: int, height: int, letters: bool) -> list[Strip]:
    soft = "HITS SOFT 17" if seen["hits_soft_17"] else "STANDS ON 17"
    legend = f"BLACKJACK PAYS {seen['blackjack_pays']}  ·  DEALER {soft}  ·  INSURANCE PAYS 2:1"
    felt = draw_felt(seen["felt"], seen["seats"], legend, width, height, letters)
    return felt + on(ROOM, padded(list(map(_last_round, seen["last_rounds"][: height - len(felt)])), height), width)


def draw_felt(felt: Felt, seats: dict[int, Row], legend: str, width: int, height: int, letters: bool) -> list[Strip]:
    """It leaves rows over for what comes below, unless the boxes need them."""
    inside, most = min(max(width // len(SEATS), 7), 19) - 2, max(height - _AROUND_THE_BOXES, 2)
    usual, turn = min(most, _ROOMY if most < 3 * _ROOMY else most // 2), felt["turn"] or {}
    contents = {
        box["seat"]: boxes.contents(box, turn["hand"] if turn.get("seat") == box["seat"] else 0, inside, usual, letters)
        for box in felt["boxes"]
    }
    room = min(most, max([usual, *map(len, contents.values())]))
    # A round's boxes are whose they were when it was bet, whoever has sat down since.
    bettors = {box["seat"]: {"player": box["player"]} for box in felt["boxes"]}
    columns = [
        boxes.framed(seat, contents.get(seat, []), inside, room, its_turn=turn.get("seat") == seat)
        + _player(seats.get(seat) or bettors.get(seat, {}), felt["table"], inside + 2)
        for seat in SEATS
    ]
    rows = [centred(ink(*row), width) for row in zip(*columns, strict=True)]
    spare = most - room
    middle = (
        [BLANK, centred(ink((legend, CHALK)), width), BLANK] if spare > 9 else [centred(ink((legend, CHALK)), width)]
    )
    return on(FELT, [*[BLANK] * (spare > 2), *_dealer(felt, width, letters), *middle * (spare > 0), *rows], width)


def _player(sitter: Row, table: str, width: int) -> list[Strip]:
    position = ink((amount(sitter["position"]), CHALK)) if "position" in sitter else BLANK
    return [centred(ink(short_name(sitter.get("player"), table)), width), centred(position, width)]


def _dealer(felt: Felt, width: int, letters: bool) -> list[Strip]:
    dealer, side = felt["dealer"], 20
    cards = [*dealer["cards"], *[boxes.FACE_DOWN] * dealer["hole_card"]]
    ends = "bust" if dealer["total"] > 21 else "blackjack" if (dealer["total"], len(cards)) == (21, 2) else ""
    due = felt["awaiting"] in ("card", "peek") and not felt["turn"]
    count = ink(" ", (f"{dealer['total'] or ''} {ends}".strip(), BOLD))
    top, foot = padded(boxes.tall_cards(cards, width - 2 * side - count.cell_length, letters), 2)
    middle = max(top.cell_length, foot.cell_length)
    hand = [ink(left(top, middle), count), left(foot, middle + count.cell_length)]
    names = [ink(("  ▸ DEALER", GOLD) if due else ("  DEALER", CHALK)), ink("  ", dealer["name"] or "")]
    return [
        ink(left(name, side), centred(cards, width - 2 * side), right(ink(shoe, "  "), side))
        for name, cards, shoe in zip(names, hand, _shoe(felt.get("shoe")), strict=True)
    ]


def _shoe(shoe: Row | None) -> list[Strip]:
    if shoe is None:
        return [BLANK, BLANK]
    remaining = max(shoe["cards"] - shoe["dealt"], 0)
    full = -(-_GAUGE * remaining // shoe["cards"])
    return [
        ink(("SHOE ", CHALK), "■" * full, ("·" * (_GAUGE - full), CHALK)),
        ink(f"{shoe['dealt']} of {shoe['cards']} out"),
    ]


def _last_round(row: Row) -> Strip:
    dealer = "bust" if row["dealer_total"] > 21 else row["dealer_total"] or ""
    status = "" if row["status"] == "settled" else f"{row['status']} "
    seats = [ink((f"{seat}:", MUTED), gain(net), " ") for seat, net in row["net"].items()]
    seats = [left(seat, max(seat.cell_length, 8)) for seat in seats]
    start = f" {row['round']:>4} {row['time']:%H:%M}  dealer "
    return ink((start, MUTED), f"{dealer:<5}", (status, TONES["warn"]), *seats)
