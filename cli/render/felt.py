"""The felt in the terminal: each hand with its total, stake and result, and what is awaited."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from rich.cells import cell_len
from rich.text import Text

from engine.blackjack.cards import face
from engine.text import harmless
from ledger.reports.felt import Felt

HEADINGS = ("", "Seat", "Player", "Cards", "Total", "Stake", "Result", "Net")
_RIGHT = ("Stake", "Net")
_RESULTS = {"dealer-bust": "win", "dealer-blackjack": "lose", "even-money": "even money"}


def cards(shown: Sequence[str], *, letters: bool) -> Text:
    return Text(" ").join(
        Text(card if letters else face(card), "bold red" if card[1:] in ("H", "D") else "bold") for card in shown
    )


def gain(net: Decimal | str | None) -> Text:
    """A stored answer has its amounts as strings."""
    if net is None:
        return Text()
    amount = Decimal(net)
    return Text(f"{amount:+,}" if amount else f"{amount:,}", "green" if amount > 0 else "red" if amount else "")


def short_name(player: str | None, table: str) -> str:
    """A guest's name has the table where they first sat, which goes without saying unless they have moved."""
    return harmless((player or "").replace(f"guest {table}-", "guest "))


def total(hand: Felt) -> str:
    return f"{'soft ' if hand.get('soft') and hand['total'] < 21 else ''}{hand['total'] or ''}"


def draw_felt(felt: Felt, *, letters: bool = False) -> Text:
    state = "void" if felt["void"] else "settled" if felt["settled"] else "running" if felt["boxes"] else "not begun"
    lines = [Text.assemble((f"{felt['table']} round {felt['round']}", "bold"), f", {state}")]
    if felt["boxes"]:
        lines += _aligned([[Text(heading, "dim") for heading in HEADINGS], *_rows(felt, letters)])
    if felt["net"] and not felt["void"] and any(box["extras"] or len(box["hands"]) > 1 for box in felt["boxes"]):
        lines.append(
            Text("Net: ") + Text(", ").join(Text(f"seat {seat} ") + gain(net) for seat, net in felt["net"].items())
        )
    if felt["prompt"]:
        lines.append(Text(felt["prompt"], "bold cyan"))
    return Text("\n", no_wrap=True, overflow="ignore").join(lines)


def _rows(felt: Felt, letters: bool) -> Iterator[list[Text]]:
    dealer, none = felt["dealer"], Text()
    shown = cards([*dealer["cards"], *(["?"] if dealer["hole_card"] else [])], letters=letters)
    blackjack = dealer["total"] == 21 and len(dealer["cards"]) == 2
    ends = "bust" if dealer["total"] > 21 else "blackjack" if blackjack else ""
    yield [
        none,
        Text("Dealer"),
        Text(short_name(dealer["name"], felt["table"])),
        shown,
        Text(total(dealer)),
        none,
        Text(ends),
        none,
    ]
    for box in felt["boxes"]:
        for number, hand in enumerate(box["hands"], 1):
            yield [
                Text(">" if felt["turn"] == {"seat": box["seat"], "hand": number} else "", "bold cyan"),
                Text(str(box["seat"]) + ("abcd"[number - 1] if len(box["hands"]) > 1 else "")),
                Text(short_name(box["player"], felt["table"]) if number == 1 else ""),
                cards(hand["cards"], letters=letters),
                Text(total(hand)),
                *_money(hand),
            ]
        for extra in box["extras"]:
            yield [none, none, none, Text(extra["bet"], "italic"), none, *_money(extra)]


def _money(bet: Felt) -> list[Text]:
    outcome = bet["outcome"] or ""
    return [Text(f"{Decimal(bet['stake']):,}"), Text(_RESULTS.get(outcome, outcome)), gain(bet["net"])]


def _aligned(rows: list[list[Text]]) -> Iterator[Text]:
    widths = [max(1, *(cell_len(cell.plain) for cell in column)) for column in zip(*rows, strict=True)]
    for row in rows:
        line = Text()
        for heading, cell, width in zip(HEADINGS, row, widths, strict=True):
            gap = " " * (width - cell_len(cell.plain))
            line += (
                Text.assemble(gap, cell, "  ")
                if heading in _RIGHT
                else Text.assemble(cell, gap, "  " if heading else " ")
            )
        line.rstrip()
        yield line
